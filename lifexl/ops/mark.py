"""The mark operation: mark a class's files, and write the table and the feedback. No pupil's file is changed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lifexl.classwork import scheme
from lifexl.classwork.marking.alike import likenesses, with_own_names
from lifexl.classwork.marking.collecting import Found, collect
from lifexl.classwork.marking.marks import Marks
from lifexl.classwork.marking.owners import Owner, owners, superseded
from lifexl.classwork.marking.pupil_file import PupilFile, mark_file, opened
from lifexl.classwork.names import file_names
from lifexl.errors import LifeError, UsageError
from lifexl.messages import Option, Remedy
from lifexl.storage import files, outputs


def mark_files(paths: Sequence[Path], output: Path | None, feedback: Path | None, force: bool) -> Marks:
    found = collect(paths)
    if output:
        _check_output(output, found)
        found = [file for file in found if not files.same_file(file.on_disk, output)]
    work, notes = _pupils_work(found)
    if not work:
        raise UsageError(
            f"There is nothing to mark{''.join(f': {note}' for note in notes[:1])}.",
            "Name the pupils' workbooks, or the folder or the zip that holds them",
        )
    marked = with_own_names([mark_file(file, owner, wants_feedback=bool(feedback)) for file, owner in work])
    marks = Marks(tuple(file.mark for file in marked), (*_paper_notes(marked), *likenesses(marked), *notes))
    if all(pupil.error for pupil in marks.pupils):
        unwritten = [f"{path} was not written, because no file could be marked" for path in (output, feedback) if path]
        return replace(marks, notes=(*marks.notes, *unwritten))
    return _save(marks, marked, list(dict.fromkeys(file.on_disk for file, _ in work)), output, feedback, force)


def _pupils_work(found: Sequence[Found]) -> tuple[list[tuple[Found, Owner]], list[str]]:
    """Return the files that get a row in the marks, with their owners, and notes that name all the others.

    A pupil who handed a platform no workbook gets a row too, for the first of their files.
    """
    earlier = superseded(found)
    own = {file.title for file in found if file.is_wanted and _is_own_feedback(file)}
    rest = [file for file in found if file.title not in earlier and file.title not in own]
    pairs = list(zip(rest, owners(rest), strict=True))
    present, work, others = {(), *(owner.folder for file, owner in pairs if file.is_wanted)}, [], []
    for file, owner in pairs:
        if file.is_wanted or owner.folder not in present:
            present.add(owner.folder)
            work.append((file, owner))
        else:
            others.append(file.title)
    left_out = {"not a workbook": others, "an earlier version": sorted(earlier), "lifexl's own feedback": sorted(own)}
    return work, [f"left out as {why}: {', '.join(titles)}" for why, titles in left_out.items() if titles]


def _is_own_feedback(file: Found) -> bool:
    """Return whether `file` is feedback that is still as and where lifexl wrote it."""
    if file.title == str(file.on_disk) and outputs.is_unchanged_output(file.on_disk):
        with suppress(LifeError), opened(file.read(), file.title) as book:
            return any(name.name == scheme.FEEDBACK for name in book.names())
    return False


def _paper_notes(marked: Sequence[PupilFile]) -> list[str]:
    papers: dict[str, list[str]] = {}
    for file in (file for file in marked if file.paper):
        papers.setdefault(file.paper, []).append(file.mark.file)
    if len(papers) < 2:
        return []
    commonest, other, *_ = sorted(papers.values(), key=len, reverse=True)
    return [f"these are {len(papers)} different worksheets; {other[0]} differs from {commonest[0]}"]


def _check_output(output: Path, found: Sequence[Found]) -> None:
    """Refuse an `output` that is unfit for the marks. They may replace earlier marks, but never a pupil's file."""
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise UsageError(f"The marks go in a workbook or a table of text, so end {output} in .xlsx or .csv.")
    is_pupils = any(file.is_wanted and files.same_file(file.on_disk, output) for file in found)
    with suppress(LifeError), opened(files.read(output), str(output)) as book:
        is_pupils = scheme.is_in(book) or (is_pupils and not any(name.name == scheme.MARKS for name in book.names()))
    if is_pupils:
        raise UsageError(
            "is a worksheet, or one of the files to mark, and the marks would replace it.",
            Remedy("Give them another name, as with ", Option("output", "marks.xlsx")),
            subject=output,
        )


def _save(
    marks: Marks,
    marked: Sequence[PupilFile],
    inputs: Sequence[Path],
    output: Path | None,
    folder: Path | None,
    force: bool,
) -> Marks:
    """Save the table and all the feedback, or nothing. Return `marks` with where each pupil's feedback went."""
    copies = {
        index: (file.owner.stem or file.mark.name, *file.feedback) for index, file in enumerate(marked) if file.feedback
    }
    taken = [(output.stem, output.suffix)] if output and folder and outputs.is_within(output, folder) else []
    names = file_names([*taken, *((stem, suffix) for stem, suffix, _ in copies.values())])[len(taken) :]
    paths = {index: folder / name for index, name in zip(copies, names, strict=True) if folder}
    read = set(map(files.fingerprint, inputs)) - {None}
    if pupils_file := next((path for path in paths.values() if files.fingerprint(path) in read), None):
        raise UsageError(
            "is one of the files to mark, and feedback would replace it.",
            Remedy("Give the feedback a folder of its own, as with ", Option("feedback", "feedback")),
            subject=pupils_file,
        )
    with outputs.making_folder(folder):
        saved = outputs.Outputs([output] if output else [], force, inputs, batch=list(paths.values()))
        notes = saved.save([*([_table(marks, output)] if output else []), *(chunks for *_, chunks in copies.values())])
    pupils = (replace(mark, feedback=str(paths[at])) if at in paths else mark for at, mark in enumerate(marks.pupils))
    return Marks(tuple(pupils), (*marks.notes, *notes))


def _table(marks: Marks, output: Path) -> list[bytes]:
    from lifexl.classwork.marking import table

    return [table.as_csv(marks)] if output.suffix.lower() == ".csv" else table.as_workbook(marks, output)

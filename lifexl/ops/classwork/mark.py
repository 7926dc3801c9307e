"""The mark operation: mark a class's files, and write the table of their marks. No pupil's file is changed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from lifexl.errors import FileError, LifeError, UsageError, first_few
from lifexl.messages import Option, Remedy, Summary
from lifexl.ops.classwork import scheme
from lifexl.ops.classwork.marking import mark_book
from lifexl.ops.classwork.marks import Mark, Marks
from lifexl.sheet.protocol import Book
from lifexl.storage import files
from lifexl.storage.outputs import Outputs
from lifexl.storage.sources import READ_ONLY_SUFFIXES, explaining_damage, source_of

# This defined name identifies a workbook of marks, which a wildcard may include among the pupils' files.
MARKS_NAME = "LifeMarks"

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", *READ_ONLY_SUFFIXES)
_OTHERS_LISTED = 5


def mark_files(paths: Sequence[Path], output: Path | None, force: bool) -> Marks:
    found = [file for path in paths for file in _files_in(path)]
    wanted = {*paths, *(file for file in found if file.suffix.lower() in _WORKBOOK_SUFFIXES)}
    paths = [file for file in found if file in wanted]
    others = [file for file in found if file not in wanted and not (output and files.same_file(file, output))]
    if output:
        _check_output(output, paths)
        paths = [path for path in paths if not files.same_file(path, output)]
    if not paths:
        raise UsageError("There is nothing to mark.", "Name the pupils' workbooks, or the folder that holds them")
    table = Outputs([output] if output else [], force, paths)
    marks = Marks(tuple(map(_mark_file, paths)))
    papers, notes = marks.by_paper(), []
    if others:
        listed = first_few(map(str, others[:_OTHERS_LISTED]), len(others))
        notes.append(
            f"{listed} {'is not a workbook, and was' if len(others) == 1 else 'are not workbooks, and were'} not marked"
        )
    if len(papers) > 1:
        notes.append(
            f"these are {len(papers)} different worksheets; {papers[1][0].file} differs from {papers[0][0].file}"
        )
    if output and papers:
        from lifexl.ops.classwork.table import as_csv, as_workbook

        is_csv = output.suffix.lower() == ".csv"
        notes += table.save([[as_csv(marks)] if is_csv else as_workbook(marks, output, MARKS_NAME)])
    elif output:
        notes.append(f"{output} was not written, because no file could be marked")
    return replace(marks, notes=tuple(notes))


def _files_in(path: Path) -> list[Path]:
    """Return the files in a folder and in its own folders, or `path` itself if it is no folder.

    Some schools' systems give each pupil a folder. The lock files and hidden files that Excel and macOS put beside
    workbooks are left out.
    """
    if not os.path.isdir(path):
        return [path]
    found = (file for file in (*path.glob("*"), *path.glob("[!.]*/*")) if not os.path.isdir(file))
    return sorted(file for file in found if not file.name.startswith(("~$", ".")))


@contextmanager
def _opened(path: Path) -> Iterator[Book]:
    if not os.path.lexists(path):
        raise FileError("matches no file.", "Check the name", subject=path)
    with explaining_damage(path):
        source = source_of(files.read(path), path)
        if not isinstance(source.content, Book):
            raise FileError(f"is {source.kind}, and no worksheet.", "Ask for the workbook", subject=path)
        yield source.content


def _mark_file(path: Path) -> Mark:
    try:
        with _opened(path) as book:
            return mark_book(book)
    except LifeError as error:
        return Mark(str(path), error=Summary([error.message]))


def _check_output(output: Path, paths: Sequence[Path]) -> None:
    """Refuse an `output` that is unfit for the marks. They may replace earlier marks, but never a pupil's file."""
    if output.suffix.lower() not in (".xlsx", ".csv"):
        raise UsageError(f"The marks go in a workbook or a table of text, so end {output} in .xlsx or .csv.")
    is_pupils = any(files.same_file(path, output) for path in paths)
    with suppress(LifeError), _opened(output) as book:
        is_pupils = scheme.is_in(book) or (is_pupils and not any(name.name == MARKS_NAME for name in book.names()))
    if is_pupils:
        raise UsageError(
            "is a worksheet, or one of the files to mark, and the marks would replace it.",
            Remedy("Give them another name, as with ", Option("output", "marks.xlsx")),
            subject=output,
        )

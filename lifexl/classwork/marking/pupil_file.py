"""Marking one file that was handed in: opening it, and making its pupil's feedback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lifexl.classwork.marking.collecting import Found
from lifexl.classwork.marking.marks import Mark
from lifexl.classwork.marking.paper import marked_paper
from lifexl.classwork.scheme import digest
from lifexl.errors import FileError, LifeError
from lifexl.messages import Summary
from lifexl.sheet.protocol import Book
from lifexl.storage import undo
from lifexl.storage.sources import explaining_damage, source_of


class PupilFile(NamedTuple):
    """A file's `mark`, and what is needed to set it beside the rest of the class.

    `contents` and `worksheet` are digests of the file and of its scheme. Files with the same `paper` were set the same
    work. `feedback` is the ending and the bytes of the pupil's copy.
    """

    mark: Mark
    contents: str = ""
    worksheet: str = ""
    paper: str = ""
    made_for: str = ""
    feedback: tuple[str, list[bytes]] | None = None


@contextmanager
def opened(data: bytes, title: str) -> Iterator[Book]:
    with explaining_damage(title):
        source = source_of(data, Path(title))
        if not isinstance(source.content, Book):
            raise FileError(f"is {source.kind}, and no worksheet.", "Ask for the workbook", subject=title)
        yield source.content


def mark_file(found: Found, wants_feedback: bool) -> PupilFile:
    """Mark one file. Its mark has the name that is in the file, which may be none."""
    name = ""
    try:
        if not found.is_wanted:
            raise FileError("is not a workbook, and this pupil handed in none.", "Ask for it", subject=found.title)
        with opened(data := found.read(), found.title) as book:
            paper = marked_paper(book)
            name, scheme, feedback = paper.name, paper.scheme, None
            paper.check_can_be_read()
            if wants_feedback:
                from lifexl.classwork.marking.feedback import with_feedback

                feedback = with_feedback(paper)
    except LifeError as error:
        return PupilFile(Mark(found.title, name, error=Summary([error.message])))
    mark = Mark(found.title, name, tuple(answer.mark for answer in paper.answers), tuple(paper.notes))
    worksheet = digest(scheme.as_text())
    return PupilFile(mark, undo.digest([data]), worksheet, scheme.class_set or worksheet, scheme.made_for, feedback)

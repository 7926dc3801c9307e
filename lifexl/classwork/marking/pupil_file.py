"""Marking one file that was handed in: opening it, naming its pupil, and making that pupil's feedback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from lifexl.classwork.marking.collecting import Found
from lifexl.classwork.marking.marks import Mark
from lifexl.classwork.marking.owners import Owner
from lifexl.classwork.marking.paper import marked_paper
from lifexl.classwork.names import letters_of
from lifexl.classwork.scheme import Scheme, digest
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
    owner: Owner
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


def mark_file(found: Found, owner: Owner, wants_feedback: bool) -> PupilFile:
    name = owner.name
    try:
        if not found.is_wanted:
            raise FileError("is not a workbook, and this pupil handed in none.", "Ask for it", subject=found.title)
        with opened(data := found.read(), found.title) as book:
            paper = marked_paper(book)
            name = paper.name or _untyped_name(paper.scheme, owner)
            paper.check_can_be_read()
            feedback = None
            if wants_feedback:
                from lifexl.classwork.marking.feedback import with_feedback

                feedback = with_feedback(paper)
    except LifeError as error:
        return PupilFile(Mark(found.title, name, error=Summary([error.message])), owner)
    scheme, notes = paper.scheme, paper.notes
    if scheme.made_for and letters_of(scheme.made_for) != letters_of(name):
        notes.append(f"this worksheet was made for {scheme.made_for}")
    mark, worksheet = (
        Mark(found.title, name, tuple(a.mark for a in paper.answers), tuple(notes)),
        digest(scheme.as_text()),
    )
    return PupilFile(
        mark, owner, undo.digest([data]), worksheet, scheme.class_set or worksheet, scheme.made_for, feedback
    )


def _untyped_name(scheme: Scheme, owner: Owner) -> str:
    """Return the owner's name, as the class list spelled it if the worksheet was made for that pupil."""
    is_theirs = letters_of(owner.name) in ("", letters_of(scheme.made_for))
    return scheme.made_for if scheme.made_for and is_theirs else owner.name

"""Marking one pupil's workbook against the scheme that it carries."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

import numpy as np

from lifexl.board.spelling.marks import plain
from lifexl.errors import BoardError
from lifexl.life.grid import Grid
from lifexl.ops.classwork import scheme as schemes
from lifexl.ops.classwork.answers import Drawing, count_entries_between, read_drawing, read_text
from lifexl.ops.classwork.marks import Mark, TaskMark
from lifexl.ops.classwork.places import Finder, Place, finders
from lifexl.ops.classwork.run import Run
from lifexl.ops.classwork.scheme import GIVEN, PUPIL, Scheme, task_name
from lifexl.sheet.area import Area, cell_name
from lifexl.sheet.protocol import Book

_LONGEST_QUOTE = 40


def mark_book(book: Book) -> Mark:
    """Mark one workbook. If the pupil has copied the sheet, the copy with the most answers is marked."""
    scheme = schemes.read(book)
    papers = [_Paper(finder, scheme) for finder in finders(book, PUPIL)]
    paper = max(papers, key=lambda paper: (sum(task.answered for task in paper.marks), bool(paper.name)))
    if paper.marks and len(paper.deleted) == len(paper.marks):
        remedy = "Copy the pupil's answers into a fresh copy" if book.has_names else "Open it, and save it as .xlsx"
        raise BoardError(
            "cannot be marked, because the cells for its tasks cannot be found.", remedy, subject=book.title
        )
    notes = paper.notes
    if len(papers) > 1:
        notes.append(f"it has {len(papers)} copies of the sheet, of which {paper.sheet.name!r} was marked")
    if not paper.sheet.layout.has_paint:
        notes.append("paint cannot be seen in this kind of file; if the pupil painted any cells, save it as .xlsx")
    digest = sha256(scheme.as_text().encode()).hexdigest()
    return Mark(book.title, paper.name, tuple(paper.marks), tuple(notes), paper=digest)


class _Paper:
    """One sheet of a pupil's workbook, which is marked as this object is made."""

    def __init__(self, finder: Finder, scheme: Scheme) -> None:
        self.sheet, self._finder, self._scheme = finder.sheet, finder, scheme
        self._states = scheme.run.world.rule.states if scheme.run else 2
        self.notes: list[str] = []
        self.deleted: list[int] = []
        self._has_noted_empty_board = False
        line = finder.find(scheme.name_line, PUPIL) or finder.find(scheme.name_line.corner, PUPIL)
        self.name = (read_text(self.sheet, line) if line else "") or self._name_beside_label()
        self._check_first_board()
        self.marks = list(self._mark_tasks())

    def _name_beside_label(self) -> str:
        """Return a name that was typed short of a worksheet's line: after the label's colon, or in the next cells."""
        line = self._scheme.name_line
        before = self._finder.find(line._replace(left=2, right=line.left - 1)) if self._scheme.given else None
        if before is None:
            return ""
        label, *others = (read_text(self.sheet, Place(before.rows, [column])) for column in before.columns)
        return " ".join(" ".join([label.partition(":")[2], *others]).split())

    def _check_first_board(self) -> None:
        run, given = self._scheme.run, self._scheme.given
        place = self._finder.find(given, GIVEN) if given else None
        if (
            run
            and place
            and not np.array_equal(read_drawing(self.sheet, place, self._states).cells, run.shown(run.start))
        ):
            self.notes.append(
                "its first board has been changed, and it was marked against the one that it was made with"
            )

    def _mark_tasks(self) -> Iterator[TaskMark]:
        run, tasks = self._scheme.run, self._scheme.tasks
        boards = run.boards(len(tasks)) if run else []
        before: Drawing | None = None
        for number, (area, answer) in enumerate(tasks, 1):
            place, drawing = self._finder.find(area, task_name(number)), None
            if place is None:
                self.deleted.append(number)
                self.notes.append(f"task {number} has no mark, because some of its cells have been deleted")
                yield TaskMark(number, 0, answered=False)
            elif isinstance(answer, int):
                yield self._mark_number(number, answer, place, area)
            else:
                drawing = self._read(number, place)
                if answer is None and run:
                    accepted = [run.shown(boards[number]), *_follow_on_boards(run, boards[number - 1], before)]
                    self._note_empty_board(number, drawing, accepted)
                else:
                    accepted = [np.asarray(answer)]
                yield _mark_board(number, drawing, accepted, place, area)
            before = drawing

    def _note_empty_board(self, number: int, drawing: Drawing, accepted: Sequence[Grid]) -> None:
        """Add a note on the first board that is empty too soon, because the later marks may not be fair."""
        if self._has_noted_empty_board or drawing.cells.any() or drawing.unreadable.any() or not accepted[0].any():
            return
        if drawing.is_touched:
            doubt = "the pupil's board is empty and the right one is not, so check any marks that follow on"
        elif any(not board.any() for board in accepted):
            doubt = "an empty board follows from the pupil's slip, but a board that was not touched earns nothing"
        else:
            return
        self._has_noted_empty_board = True
        self.notes.append(f"in task {number}, {doubt}")

    def _mark_number(self, number: int, answer: int, place: Place, made_at: Area) -> TaskMark:
        text = read_text(self.sheet, place)
        try:
            if float(plain(text) or "nan") == answer:
                return TaskMark(number, 1, answered=True)
        except ValueError:
            self.notes.append(
                f"in task {number}, {place.address(0, 0)} holds {text[:_LONGEST_QUOTE]!r}, which is no number"
            )
        return TaskMark(number, 0, bool(text), wrong=(place.address(0, 0),), slips=(str(made_at),) * bool(text))

    def _read(self, number: int, place: Place) -> Drawing:
        drawing = read_drawing(self.sheet, place, self._states)
        if drawing.unreadable.any():
            self.notes.append(f"in task {number}, {drawing.what_is_unreadable}, which is neither alive nor dead")
        if count_entries_between(self.sheet, place):
            self.notes.append(
                f"in task {number}, entries in a row or a column that was put into the board are left out"
            )
        return drawing


def _follow_on_boards(run: Run, correct: Grid, drawing: Drawing | None) -> list[Grid]:
    """Return the boards that follow from the pupil's previous `drawing`, which should have been `correct`.

    Its unreadable cells have cost a mark already, so they are tried as all dead, as all alive and as correct.
    """
    if drawing is None or not drawing.is_touched:
        return []
    guesses = (0, 1, run.shown(correct)) if drawing.unreadable.any() else (0,)
    return [run.after(correct, np.where(drawing.unreadable, guess, drawing.cells)) for guess in guesses]


def _mark_board(number: int, drawing: Drawing, accepted: Sequence[Grid], place: Place, made_at: Area) -> TaskMark:
    """Give the mark if `drawing` equals any of the `accepted` boards, of which the first is the correct one.

    Otherwise the wrong cells are those that differ from the nearest accepted board.
    """
    differences = [(drawing.cells != board) | drawing.unreadable for board in accepted]
    nearest = min(differences, key=np.count_nonzero) if drawing.is_touched else differences[0]
    wrong = np.argwhere(nearest).tolist()
    slips = [cell_name(made_at.top + row, made_at.left + column) for row, column in wrong if drawing.is_touched]
    return TaskMark(
        number,
        score=int(not wrong),
        answered=drawing.is_touched,
        follows_on=not wrong and nearest is not differences[0],
        wrong=tuple(place.address(row, column) for row, column in wrong),
        slips=tuple(slips),
    )

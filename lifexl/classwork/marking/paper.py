"""Marking one pupil's workbook against the scheme that it carries."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from lifexl.classwork import scheme as schemes
from lifexl.classwork.marking import reasons
from lifexl.classwork.marking.answers import Drawing, Mask, count_entries_between, read_drawings, read_text
from lifexl.classwork.marking.grading import Step, Verdict, grade, is_slip
from lifexl.classwork.marking.marks import TaskMark
from lifexl.classwork.places import Finder, Place, finders
from lifexl.classwork.scheme import GIVEN, PUPIL, Puzzle, Scheme, number_digest, task_name
from lifexl.errors import BoardError
from lifexl.life.engine import advance
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Book
from lifexl.spelling.marks import plain

_LONGEST_QUOTE = 40


class Answer(NamedTuple):
    """One task of a paper. `place` is None if its cells are gone, and only a board has a `drawing` and a `verdict`."""

    mark: TaskMark
    place: Place | None = None
    wrong: Mask = np.zeros((1, 1), bool)
    drawing: Drawing | None = None
    verdict: Verdict | None = None


def marked_paper(book: Book) -> "Paper":
    """Mark one workbook. If the pupil has copied the sheet, the copy with the most answers is marked."""
    scheme = schemes.read(book)
    papers = [Paper(finder, scheme) for finder in finders(book, PUPIL)]
    paper = max(papers, key=lambda paper: (sum(answer.mark.answered for answer in paper.answers), bool(paper.name)))
    if len(papers) > 1:
        paper.notes.append(f"it has {len(papers)} copies of the sheet, of which {paper.sheet.name!r} was marked")
    return paper


class Paper:
    """One sheet of a pupil's workbook, which is marked as this object is made."""

    def __init__(self, finder: Finder, scheme: Scheme) -> None:
        self.sheet, self.scheme, self._finder = finder.sheet, scheme, finder
        self._states = scheme.run.world.rule.states if scheme.run else 2
        self.notes: list[str] = []
        line = finder.find(scheme.name_line, PUPIL) or finder.find(scheme.name_line.corner, PUPIL)
        self.name = (read_text(self.sheet, line) if line else "") or self._name_beside_label()
        self._check_first_board()
        self.answers = _with_mistakes(list(self._answers()))

    def check_can_be_read(self) -> None:
        """Raise if the marks might be wrong, because some of the work is in a form that lifexl cannot read."""
        book = self.sheet.book

        def refuse(why: str, remedy: str) -> BoardError:
            return BoardError(f"cannot be marked, because {why}.", remedy, subject=book.title)

        if self.answers and not any(answer.place for answer in self.answers):
            remedy = "Copy the pupil's answers into a fresh copy" if book.has_names else "Open it, and save it as .xlsx"
            raise refuse("the cells for its tasks cannot be found", remedy)
        for mark, place, _, drawing, verdict in self.answers:
            if not (place and drawing and verdict):
                continue
            if not is_slip(drawing.unreadable, verdict.step.after):
                why = f"task {mark.task} has entries that are neither alive nor dead: {drawing.what_is_unreadable}"
                raise refuse(why, "Mark it by hand")
            readings = product(drawing.others, (verdict.step, *verdict.attempts)) if not mark.score else ()
            if any(np.array_equal(other, step.after) for other, step in readings):
                why = f"task {mark.task} mixes marks or colours, and is right if it is read in another way"
                raise refuse(why, "Mark it by hand")
            if not (mark.score or drawing.cells.any()):
                if book.may_hide_paint:
                    why = f"task {mark.task} may be painted, and paint cannot be seen in this kind of file"
                    raise refuse(why, "Open it, and save it as .xlsx")
                if any(map(place.area.overlap, self.sheet.layout.drawings())):
                    raise refuse(f"task {mark.task} is under a drawing or a picture", "Mark it by hand")

    def _name_beside_label(self) -> str:
        """Return a name that was typed short of a worksheet's line: after the label's colon, or in the next cells."""
        line = self.scheme.name_line
        before = self._finder.find(line._replace(left=2, right=line.left - 1)) if self.scheme.given else None
        if before is None:
            return ""
        label, *others = (read_text(self.sheet, Place(before.rows, [column])) for column in before.columns)
        return " ".join(" ".join([label.partition(":")[2], *others]).split())

    def _check_first_board(self) -> None:
        run, given = self.scheme.run, self.scheme.given
        place = self._finder.find(given, GIVEN) if given else None
        if run and place and read_drawings(self.sheet, [place], self._states)[0].wrong_for(run.shown(run.start)).any():
            self.notes.append(
                "its first board has been changed, and it was marked against the one that it was made with"
            )

    def _answers(self) -> Iterator[Answer]:
        run, tasks = self.scheme.run, dict(enumerate(self.scheme.tasks, 1))
        places = {number: self._finder.find(task.area, task_name(number)) for number, task in tasks.items()}
        boards = {n: place for n, place in places.items() if place and not isinstance(tasks[n].check, str)}
        drawings = dict(zip(boards, read_drawings(self.sheet, list(boards.values()), self._states), strict=True))
        all_drawings = [drawings.get(number) or _untouched(task.area.shape) for number, task in tasks.items()]
        verdicts = grade(run, all_drawings) if run else []
        for (number, (area, check)), drawing in zip(tasks.items(), all_drawings, strict=True):
            if (place := places[number]) is None:
                self.notes.append(f"task {number} has no mark, because some of its cells have been deleted")
                yield Answer(TaskMark(number, 0, answered=False))
            elif isinstance(check, str):
                yield self._number_answer(number, place, area, check)
            else:
                self._note_odd_entries(number, place, drawing)
                verdict = _grade_puzzle(check, drawing) if check else verdicts[number - 1]
                yield _board_answer(number, place, drawing, verdict, is_a_step=not check or bool(check.gens))

    def _number_answer(self, number: int, place: Place, made_at: Area, digest: str) -> Answer:
        text, address = read_text(self.sheet, place), place.address(0, 0)
        try:
            is_right, why = number_digest(float(plain(text) or "nan"), made_at) == digest, "is not the right number"
        except ValueError:
            is_right, why = False, "should hold a number in figures, and nothing else"
            self.notes.append(f"in task {number}, {address} holds {text[:_LONGEST_QUOTE]!r}, which is no number")
        is_wrong = bool(text) and not is_right
        mark = TaskMark(number, int(is_right), bool(text), wrong=(address,) * is_wrong, reasons=(why,) * is_wrong)
        return Answer(mark, place, np.array([[is_wrong]]))

    def _note_odd_entries(self, number: int, place: Place, drawing: Drawing) -> None:
        if drawing.unreadable.any():
            self.notes.append(f"in task {number}, {drawing.what_is_unreadable}, which is neither alive nor dead")
        if count_entries_between(self.sheet, place):
            self.notes.append(
                f"in task {number}, entries in a row or a column that was put into the board are left out"
            )


def _with_mistakes(answers: list[Answer]) -> list[Answer]:
    boards = {at: (it.drawing, it.verdict.attempts) for at, it in enumerate(answers) if it.drawing and it.verdict}
    kinds = dict(zip(boards, reasons.mistakes(list(boards.values())), strict=True))
    return [it._replace(mark=replace(it.mark, kinds=kinds[at])) if at in kinds else it for at, it in enumerate(answers)]


def _untouched(shape: tuple[int, int]) -> Drawing:
    return Drawing(np.zeros(shape, np.uint8), np.zeros(shape, bool), "", is_touched=False)


def _grade_puzzle(puzzle: Puzzle, drawing: Drawing) -> Verdict:
    """Return the verdict on a lesson's board. Only a puzzle of one generation shows how the pupil works."""
    run = puzzle.run()
    step = Step(run, advance(run.start, max(0, (puzzle.gens or 0) - 1), run.world)[0], puzzle.answer())
    wrong = drawing.wrong_for(step.after) & drawing.is_touched
    attempts = [step] if drawing.is_touched and puzzle.gens == 1 else []
    return Verdict(int(drawing.is_touched and not wrong.any()), wrong, step, attempts)


def _board_answer(number: int, place: Place, drawing: Drawing, verdict: Verdict, is_a_step: bool) -> Answer:
    """Return the answer for a board. Unless it `is_a_step` from a board before it, the rule gives no reasons."""
    wrong, step = verdict.wrong, verdict.step
    should_be = [f"should be {'alive' if cell else 'dead'}" for cell in step.after[wrong].tolist()]
    mark = TaskMark(
        number,
        verdict.score,
        drawing.is_touched,
        verdict.follows_on,
        wrong=tuple(place.address(row, column) for row, column in np.argwhere(wrong).tolist()),
        reasons=tuple(reasons.reasons(step, wrong) if is_a_step else should_be),
        board=drawing.cells.tobytes() if drawing.cells.any() and not verdict.score else b"",
    )
    return Answer(mark, place, wrong, drawing, verdict)

"""A worksheet, which is a handout with the later boards left to fill in, and its key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.board.board import Board
from lifexl.classwork import scheme as schemes
from lifexl.classwork.making.fairness import count_worth_marking, run_in_full_view
from lifexl.classwork.scheme import Scheme, Task
from lifexl.errors import UsageError
from lifexl.exports.drawing import draw_name_line
from lifexl.exports.handout import as_numbers, drawn_page, font, rules_in_words, with_boards
from lifexl.exports.page import NAME_LABEL, Page
from lifexl.exports.run import Run
from lifexl.life.grid import Grid
from lifexl.messages import Note, Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block
from lifexl.themes.theme import Theme

_MM_PER_PIXEL, _SMALLEST_TO_WRITE_IN = 25.4 / 96, 5
_TASK = "Fill in each board from the one before it: 1 for alive, and 0 or nothing for dead. If all die, write one 0."


class Worksheet:
    """A worksheet on `gens` generations of `run`, which starts at generation `first`. `data` is its file."""

    def __init__(self, run: Run, gens: int, theme: Theme, first: int = 0) -> None:
        task = (
            _TASK.replace("alive,", "alive, its number for a dying cell,") if run.world.rule.has_dying_cells else _TASK
        )
        instructions, start = f"{rules_in_words(run)} {task}", run.shown(run.start)
        self.page = page = Page.best(start.shape, gens + 1, len(instructions), has_name=True)
        self.scheme = Scheme(page.name_line, tuple(map(Task, page.boards[1:])), run, page.boards[0])
        workbook = drawn_page("Handout", page, theme, ("Game of Life", instructions), first)
        sheet = workbook.worksheets[0]
        label = sheet[str(NAME_LABEL)]
        label.value, label.font = "Name", font(14, page, bold=True)
        draw_name_line(sheet, page.name_line, font(14, page))
        schemes.store(self.scheme, sheet, page.used)
        self.data = with_boards(workbook, page, [start]).finish()

    def opened(self, name: str) -> FileBook:
        """Return a copy of the file, with `name` on its line."""
        book = FileBook(Package(b"".join(self.data), "worksheet.xlsx"))
        book.sheets()[0].write(self.page.name_line.corner, Block.of([[name or None]]))
        return book

    def for_pupil(self, name: str, run: Run, class_set: str) -> list[bytes]:
        """Return the file for one pupil of a class set, whose `run` differs from this one only in its live cells."""
        book = self.opened(name)
        sheet, hidden = book.sheets()
        sheet.write(self.page.boards[0], as_numbers(run.start))
        schemes.store_over(replace(self.scheme, run=run, class_set=class_set, made_for=name), hidden)
        return book.finish()

    def size_notes(self, *remedies: Remedy) -> list[str]:
        """Return a note if the cells print too small to write in."""
        if (millimetres := self.page.printed_cell * _MM_PER_PIXEL) >= _SMALLEST_TO_WRITE_IN:
            return []
        cause = f"the cells print {millimetres:.1f} mm wide, which is small to write in"
        return [Note(cause, Remedy("give fewer ", Option("gens")), *remedies)]


class WorksheetAndKey(NamedTuple):
    """The contents of the two files. `gens` is the number of boards to fill in, which may be fewer than were asked."""

    files: list[list[bytes]]
    gens: int
    notes: list[str]


def worksheet_and_key(board: Board, asked: int, theme: Theme) -> WorksheetAndKey:
    run, first = run_in_full_view(board, asked), board.state.generation
    boards = run.boards(asked)
    if not (gens := count_worth_marking(boards, run.world.rule)):
        if asked:
            raise UsageError("The board is empty, so there is nothing to work out.", "Give it a pattern first")
        raise UsageError("A worksheet needs a board to fill in.", Remedy("Give ", Option("gens", 1), " or more"))
    worksheet = Worksheet(run, gens, theme, first)
    key = drawn_page("Answers", worksheet.page, theme, ("Game of Life: answers", rules_in_words(run)), first)
    notes = _ending_notes(boards, gens, first) + worksheet.size_notes(*_smaller_range(board, run, gens))
    if not board.is_unsized and run.start.shape != board.state.cells.shape:
        notes.append("the boards are larger than the window, so that they show every cell that the answers depend on")
    return WorksheetAndKey([worksheet.data, with_boards(key, worksheet.page, boards).finish()], gens, notes)


def _ending_notes(boards: Sequence[Grid], gens: int, first: int) -> list[str]:
    if gens == len(boards) - 1:
        return []
    why = "repeats an earlier one" if boards[gens].any() else "is empty"
    return [
        f"the worksheet ends at generation {first + gens}, which {why}, because any more boards would be free marks"
    ]


def _smaller_range(board: Board, run: Run, gens: int) -> list[Remedy]:
    """Suggest the part of a workbook's board that the run needs, if that is smaller."""
    area, reach = board.area, run.reach(gens)
    if board.world.is_open or not board.sheet.book.is_writable or reach.size == area.size:
        return []
    needed = Area.at(area.top + reach.top - 1, area.left + reach.left - 1, *reach.shape)
    return [Remedy("take only the cells that the run needs, with ", Option("range", str(needed)))]

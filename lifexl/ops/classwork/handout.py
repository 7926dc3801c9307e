"""Handouts to print: a board and its next generations side by side, or a worksheet with those left to fill in."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import openpyxl
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.board.board import Board
from lifexl.board.stored.words import in_words
from lifexl.errors import UsageError
from lifexl.life.grid import Grid, cropped
from lifexl.life.rules import OPEN, Neighbourhood, Rule
from lifexl.messages import Note, Option, Remedy
from lifexl.ops.classwork import scheme
from lifexl.ops.classwork.drawing import colour_board, draw_board, draw_name_line, set_page, set_sizes
from lifexl.ops.classwork.page import NAME_LABEL, RULES, TITLE, Page
from lifexl.ops.classwork.run import Run
from lifexl.ops.classwork.scheme import MOST_CELLS, MOST_TASKS, Scheme, Task
from lifexl.ops.files.new_workbook import as_file
from lifexl.sheet.area import Area
from lifexl.templates import screen
from lifexl.templates.theme import Theme

_LEAST_ZOOM = 65  # a tall page is scrolled, so that its text can be read
_MM_PER_PIXEL, _SMALLEST_TO_WRITE_IN = 25.4 / 96, 5
_EDGES = {
    "none": "Beyond the edges all cells are dead.",
    "x": "The left edge joins the right.",
    "y": "The top edge joins the bottom.",
    "both": "The left edge joins the right, and the top joins the bottom.",
    OPEN: "The cells go on beyond the edges.",
}
_NEIGHBOURS = {
    Neighbourhood.MOORE: "the 8 cells that touch it, at a side or a corner",
    Neighbourhood.HEXAGONAL: "the 4 cells at its sides, and those at its upper left and lower right corners",
    Neighbourhood.VON_NEUMANN: "the 4 cells at its sides",
}
_TASK = "Fill in each board from the one before it: 1 for alive, and 0 or nothing for dead. If all die, write one 0."


class Choices(NamedTuple):
    """The options of a handout.

    With `blank`, the later boards are left to fill in. With `has_key`, the answers get a file of their own. With
    `trims`, the boards are only as large as the run needs.
    """

    blank: bool = False
    has_key: bool = False
    trims: bool = False


def handout(board: Board, gens: int, theme: Theme, choices: Choices) -> tuple[list[bytes], list[str]]:
    """Return the contents of the files to write, and notes. A second file is the answer key."""
    run = _checked_run(board, gens, choices.trims)
    boards, first = list(map(run.shown, run.boards(gens))), board.state.generation
    rules = _rules_in_words(run.world.rule, OPEN if run.margin else run.world.wrap)
    task = _TASK.replace("alive,", "alive, its number for a dying cell,") if run.world.rule.has_dying_cells else _TASK
    instructions = f"{rules} {task}" if choices.blank else rules
    page, workbooks = Page.best(boards[0].shape, len(boards), len(instructions), choices.blank), [_workbook("Handout")]
    _draw(
        workbooks[0].worksheets[0],
        page,
        theme,
        ("Game of Life", instructions),
        boards[:1] if choices.blank else boards,
        first,
    )
    notes: list[str] = []
    if choices.blank:
        workbooks += [_workbook("Answers")] * choices.has_key
        answers = workbooks[1].worksheets[0] if choices.has_key else workbooks[0].create_sheet("Answers")
        _draw(answers, page, theme, ("Game of Life: answers", rules), boards, first)
        _make_worksheet(workbooks[0].worksheets[0], page, run)
        notes = _notes(page, choices, _needed_area(board, run, gens))
    return [b"".join(as_file(workbook, Path("handout.xlsx")).finish()) for workbook in workbooks], notes


def _checked_run(board: Board, gens: int, trims: bool) -> Run:
    """Return the run to print, or refuse if it has too many generations or cells."""

    def check_room(cells: Grid) -> None:
        if gens > MOST_TASKS or (gens + 1) * cells.size > MOST_CELLS:
            raise UsageError(
                f"A handout holds up to {MOST_TASKS} generations and {MOST_CELLS:,} cells in all.",
                Remedy("Give fewer ", Option("gens"), " or a smaller ", Option("size" if trims else "range")),
            )

    trims = trims and not board.state.out_of_sight
    check_room(cropped(board.state.cells)[0] if trims else board.state.cells)
    run = Run.of(board.state, board.world, gens)
    run = run.trimmed(gens) if trims else run
    check_room(run.shown(run.start))
    return run


def _needed_area(board: Board, run: Run, gens: int) -> Area | None:
    """Return the part of a workbook's board that the run needs, or None if there is no smaller part to suggest."""
    if board.world.is_open or not board.sheet.book.is_writable:
        return None
    area, reach = board.area, run.reach(gens)
    return (
        None if reach.size == area.size else Area.at(area.top + reach.top - 1, area.left + reach.left - 1, *reach.shape)
    )


def _notes(page: Page, choices: Choices, needed: Area | None) -> list[str]:
    notes: list[str] = []
    if not choices.has_key:
        remedy = Remedy("to keep them from the pupils, add ", Option("key", "KEY.xlsx"))
        notes.append(Note("the answers are on the worksheet's second sheet", remedy))
    if (millimetres := page.printed_cell * _MM_PER_PIXEL) < _SMALLEST_TO_WRITE_IN:
        smaller = (
            [Remedy("take only the cells that the run needs, with ", Option("range", str(needed)))] if needed else []
        )
        cause = f"the cells print {millimetres:.1f} mm wide, which is small to write in"
        notes.append(Note(cause, Remedy("give fewer ", Option("gens")), *smaller))
    return notes


def _rules_in_words(rule: Rule, wrap: str) -> str:
    words = f"The rule is {rule}."
    if rule.is_totalistic:
        born = f"is born with {in_words(rule.born)} live neighbours" if rule.born else "stays dead"
        survives = f"survives with {in_words(rule.survives)}, and otherwise dies" if rule.survives else "always dies"
        words = f"A dead cell (0) {born}. A live cell (1) {survives}."
    if rule.has_dying_cells:
        numbers = "a 2, and then" if rule.states == 3 else f"a 2, counts up to {rule.states - 1}, and then becomes"
        words += f" A cell that dies becomes {numbers} a 0. On the way it is no live neighbour, and cannot be born."
    return f"A cell's neighbours are {_NEIGHBOURS[rule.neighbourhood]}. {words} {_EDGES[wrap]}"


def _workbook(title: str) -> openpyxl.Workbook:
    workbook = openpyxl.Workbook()
    workbook.properties.creator, workbook.properties.title = "lifexl", "Game of Life"
    workbook.worksheets[0].title = title
    return workbook


def _font(points: float, page: Page, bold: bool = False) -> Font:
    return Font(name="Calibri", size=round(points * page.scale), bold=bold)


def _draw(
    sheet: Worksheet, page: Page, theme: Theme, words: tuple[str, str], boards: Sequence[Grid], first: int
) -> None:
    """Draw the page. `words` are its title and its rules.

    `boards` begin at generation `first`. If they are fewer than the page has places for, the rest are left blank.
    """
    title, rules = sheet[str(TITLE)], sheet[str(RULES)]
    title.value, rules.value = words
    title.font, rules.font = _font(18, page, bold=True), _font(12, page)
    rules.alignment = Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(str(RULES._replace(right=page.used.right)))
    for number, area in enumerate(page.boards):
        sheet.cell(area.top - 1, area.left, f"Generation {first + number}").font = _font(14, page, bold=True)
        draw_board(sheet, area, page.cell, boards[number] if number < len(boards) else None)
        colour_board(sheet, area, theme)
    set_sizes(sheet, page.widths, page.heights)
    set_page(sheet, page.used, page.is_landscape)
    zoom = screen.zoom(*map(round, page.size))
    sheet.sheet_view.zoomScale = max(zoom, min(round(_LEAST_ZOOM / page.scale), screen.zoom(round(page.size[0]), 1)))


def _make_worksheet(sheet: Worksheet, page: Page, run: Run) -> None:
    """Add the line for the pupil's name, and the marking scheme."""
    label = sheet[str(NAME_LABEL)]
    label.value, label.font = "Name", _font(14, page, bold=True)
    draw_name_line(sheet, page.name_line, _font(14, page))
    given, *tasks = page.boards
    scheme.store(Scheme(page.name_line, tuple(map(Task, tasks)), run, given), sheet, page.used)

"""A workbook to print: a board and its next generations side by side, or blank boards to fill in and the answers."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import openpyxl
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends import openpyxl_styles as styles
from lifexl.board.board import Board
from lifexl.board.state import State
from lifexl.board.stored.words import in_words
from lifexl.errors import UsageError
from lifexl.life.engine import Progress
from lifexl.life.world import World
from lifexl.messages import Option, Remedy
from lifexl.ops.new_workbook import as_file
from lifexl.sheet.area import Area, column_letters
from lifexl.templates.theme import Theme

MOST_GENS, MOST_CELLS = 99, 200_000

_CELL_PIXELS, _NARROWEST = 24, 4  # a board under so many cells wide still gets room for its title
_COLUMNS_ON_A_PAGE = 66  # at 4 mm each, which a pupil can write in
_PAGE_SHAPE = 1.5  # width to height, less the margins
_FIRST_ROW = 5
_EDGES = {
    "none": "Beyond the edges all cells are dead.",
    "x": "The left edge joins the right.",
    "y": "The top edge joins the bottom.",
    "both": "The left edge joins the right, and the top joins the bottom.",
}


def handout(board: Board, gens: int, theme: Theme, blank: bool, progress: Progress | None) -> tuple[bytes, State]:
    """The file's bytes, and the last state."""
    if gens > MOST_GENS or (gens + 1) * board.area.size > MOST_CELLS:
        raise UsageError(
            f"A handout holds up to {MOST_GENS} generations and {MOST_CELLS:,} cells in all.",
            Remedy("Give fewer ", Option("gens"), " or a smaller ", Option("range")),
        )
    states = [board.state]
    for done in range(1, gens + 1):
        states.append(states[-1].advanced(1, board.world))
        if progress:
            progress(done)
    workbook = openpyxl.Workbook()
    workbook.properties.creator, workbook.properties.title = "lifexl", "Game of Life"
    first = workbook.worksheets[0]
    first.title = "Handout"
    _draw(first, "Game of Life", states, board.world, theme, filled=1 if blank else len(states))
    if blank:
        _draw(workbook.create_sheet("Answers"), "Game of Life: answers", states, board.world, theme, len(states))
    return b"".join(as_file(workbook, Path("handout.xlsx")).finish()[0]), states[-1]


def _places(shape: tuple[int, ...], count: int) -> list[Area]:
    """In one row if that can be read on a page, and else in as many as make the cells largest."""
    down, across = shape[0] + 2, max(shape[1], _NARROWEST) + 1

    def size_on_page(per_row: int) -> float:
        return min(_PAGE_SHAPE / (per_row * across), 1 / (_FIRST_ROW + -(-count // per_row) * down))

    per_row = count if count * across <= _COLUMNS_ON_A_PAGE else max(range(1, count + 1), key=size_on_page)
    return [Area.at(_FIRST_ROW + i // per_row * down, 2 + i % per_row * across, *shape) for i in range(count)]


def _draw(sheet: Worksheet, title: str, states: Sequence[State], world: World, theme: Theme, filled: int) -> None:
    """Only the first `filled` boards get their cells. The others take their colours as they are filled in."""
    places = _places(states[0].cells.shape, len(states))
    whole = Area.joined(*places)
    sheet["B1"], sheet["B2"] = title, _rules(world, asks=filled < len(states))
    sheet["B1"].font = Font(name="Calibri", size=16, bold=True)
    sheet["B2"].alignment = Alignment(wrap_text=True, vertical="top")
    right = max(whole.right, 21)
    sheet.merge_cells(str(Area(2, 2, 3, right)))
    line, centred = Side("thin", "FF9AA3AF"), Alignment(horizontal="center", vertical="center")
    border = Border(line, line, line, line)
    for number, (state, place) in enumerate(zip(states, places, strict=True)):
        heading = sheet.cell(place.top - 1, place.left, f"Generation {state.generation}")
        heading.font = Font(name="Calibri", size=11 if whole.width <= _COLUMNS_ON_A_PAGE else 18, bold=True)
        rows = state.cells.tolist()
        for row, column in product(range(place.height), range(place.width)):
            cell = sheet.cell(place.top + row, place.left + column, rows[row][column] if number < filled else None)
            cell.border, cell.alignment = border, centred
    for value, paper, ink in (("1", theme.live, theme.dead), ("0", theme.dead, "9AA3AF")):
        rule = CellIsRule("equal", [value], font=Font(color=f"FF{ink}"), fill=styles.fill(paper))  # type: ignore[no-untyped-call]
        sheet.conditional_formatting.add(" ".join(map(str, places)), rule)

    for column in range(1, right + 2):
        sheet.column_dimensions[column_letters(column)].width = _CELL_PIXELS / 7
    for row in range(2, whole.bottom + 1):
        sheet.row_dimensions[row].height = styles.row_height(_CELL_PIXELS)
    sheet.sheet_view.showGridLines = False
    sheet.sheet_view.zoomScale = max(25, min(100, 5400 // (right + 1)))
    sheet.print_area = str(Area(1, 1, whole.bottom + 1, right + 1))
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.orientation = styles.orientation(landscape=right >= whole.bottom)
    sheet.page_margins.left = sheet.page_margins.right = sheet.page_margins.top = sheet.page_margins.bottom = 0.5


def _rules(world: World, asks: bool) -> str:
    rule = world.rule
    words = f"The rule is {rule}."
    if rule.is_totalistic and rule.born and rule.survives:
        words = (
            f"A dead cell (0) is born with {in_words(rule.born)} live neighbours. "
            f"A live cell (1) survives with {in_words(rule.survives)}, and otherwise dies."
        )
    edges = _EDGES.get(world.wrap, "The cells go on beyond the edges.")
    return f"{words} {edges}{' Fill in each board from the one before it.' if asks else ''}"

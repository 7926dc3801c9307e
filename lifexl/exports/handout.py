"""A handout to print: a board and its next generations side by side. A worksheet and its key are drawn as one too."""

from collections.abc import Sequence

import openpyxl
from openpyxl.styles import Alignment, Font

from lifexl.backends.xlsx.from_openpyxl import as_file, new_openpyxl_workbook
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.board.board import Board
from lifexl.errors import UsageError
from lifexl.exports.drawing import colour_board, draw_board, set_page, set_sizes
from lifexl.exports.page import RULES, TITLE, Page
from lifexl.exports.run import MOST_CELLS, MOST_GENS, Run
from lifexl.life.grid import Grid, cropped
from lifexl.life.rules import OPEN, Neighbourhood
from lifexl.messages import Option, Remedy
from lifexl.sheet.values import Block
from lifexl.themes import screen
from lifexl.themes.theme import Theme
from lifexl.workbook.panel.words import in_words

_LEAST_ZOOM = 65  # a tall page is scrolled, so that its text can be read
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


def handout(board: Board, gens: int, theme: Theme) -> list[bytes]:
    """Return the bytes of a handout of `board` and its next `gens` generations."""
    run = checked_run(board, gens)
    boards, rules = list(map(run.shown, run.boards(gens))), rules_in_words(run)
    page = Page.best(boards[0].shape, len(boards), len(rules), has_name=False)
    workbook = drawn_page("Handout", page, theme, ("Game of Life", rules), board.state.generation)
    return with_boards(workbook, page, boards).finish()


def checked_run(board: Board, gens: int) -> Run:
    """Return the run to print. A pattern that was given no size gets boards that are only as large as it needs."""
    trims, smaller = board.is_unsized and not board.state.out_of_sight, "size" if board.is_unsized else "range"
    check_room((cropped(board.state.cells)[0] if trims else board.state.cells).size, gens, smaller)
    run = Run.of(board.state, board.world, gens)
    run = run.trimmed(gens) if trims else run
    check_room(run.shown(run.start).size, gens, smaller)
    return run


def check_room(cells: int, gens: int, smaller: str) -> None:
    """Refuse boards of so many `cells` that a page cannot hold them. `smaller` is the option that would shrink them."""
    if gens > MOST_GENS or (gens + 1) * cells > MOST_CELLS:
        raise UsageError(
            f"A handout holds up to {MOST_GENS} generations and {MOST_CELLS:,} cells in all.",
            Remedy("Give fewer ", Option("gens"), " or a smaller ", Option(smaller)),
        )


def rules_in_words(run: Run) -> str:
    rule = run.world.rule
    words = f"The rule is {rule}."
    if rule.is_totalistic:
        born = f"is born with {in_words(rule.born)} live neighbours" if rule.born else "stays dead"
        survives = f"survives with {in_words(rule.survives)}, and otherwise dies" if rule.survives else "always dies"
        words = f"A dead cell (0) {born}. A live cell (1) {survives}."
    if rule.has_dying_cells:
        numbers = "a 2, and then" if rule.states == 3 else f"a 2, counts up to {rule.states - 1}, and then becomes"
        words += f" A cell that dies becomes {numbers} a 0. On the way it is no live neighbour, and cannot be born."
    edges = _EDGES[OPEN if run.margin else run.world.wrap]
    return f"A cell's neighbours are {_NEIGHBOURS[rule.neighbourhood]}. {words} {edges}"


def font(points: float, page: Page, bold: bool = False) -> Font:
    return Font(name="Calibri", size=round(points * page.scale), bold=bold)


def drawn_page(name: str, page: Page, theme: Theme, words: tuple[str, str], first: int) -> openpyxl.Workbook:
    """Return a workbook with all of the page but its boards' cells, on a sheet called `name`.

    `words` are the title and the rules, and `first` is the generation of the first board.
    """
    workbook = new_openpyxl_workbook(name)
    sheet = workbook.worksheets[0]
    title, rules = sheet[str(TITLE)], sheet[str(RULES)]
    title.value, rules.value = words
    title.font, rules.font = font(18, page, bold=True), font(12, page)
    rules.alignment = Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(str(RULES._replace(right=page.used.right)))
    draw_board(sheet, page.boards[0].corner, page.cell)
    for number, area in enumerate(page.boards, first):
        sheet.cell(area.top - 1, area.left, f"Generation {number}").font = font(14, page, bold=True)
        colour_board(sheet, area, theme)
    set_sizes(sheet, page.widths, page.heights)
    set_page(sheet, page.used, page.is_landscape)
    zoom = screen.zoom(*map(round, page.size))
    sheet.sheet_view.zoomScale = max(zoom, min(round(_LEAST_ZOOM / page.scale), screen.zoom(round(page.size[0]), 1)))
    return workbook


def with_boards(workbook: openpyxl.Workbook, page: Page, boards: Sequence[Grid]) -> FileBook:
    """Complete a `drawn_page`. If there are fewer `boards` than the page has places for, the rest are left blank."""
    book = as_file(workbook)
    sheet = book.worksheets()[0]
    styler = sheet.styler()
    for area in page.boards:
        styler.repeat_styles(page.boards[0].corner, area)
    for area, cells in zip(page.boards, boards, strict=False):
        sheet.write(area, as_numbers(cells))
    return book


def as_numbers(cells: Grid) -> Block:
    return Block(cells, range(int(cells.max()) + 1))

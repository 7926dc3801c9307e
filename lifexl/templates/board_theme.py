"""Finding a board's theme, and adjusting the board to the template and the kind of its workbook."""

from dataclasses import replace

from lifexl.board.board import Board
from lifexl.board.spelling.hints import Hints
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import read_values
from lifexl.board.spelling.values import ValueSpelling
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.errors import BoardError
from lifexl.life.world import NO_OVERRIDES
from lifexl.messages import Command, Option, Remedy
from lifexl.templates.catalogue import THEMES
from lifexl.templates.formula_ranges import FormulaRanges
from lifexl.templates.kinds import Kind, cannot_run, kind_of
from lifexl.templates.theme import Theme


def stored_theme(name: str | None) -> Theme:
    """Return the theme that a workbook names, or the classic one if this version has no theme of that name."""
    return next((theme for theme in THEMES if theme.name == name), THEMES[0])


def theme_of(board: Board) -> Theme:
    """Return the board's theme. A painted board gets the classic theme in its own colours."""
    if isinstance(board.spelling, PaintSpelling):
        return replace(THEMES[0], dead=board.spelling.dead.colour, live=board.spelling.live.colour)
    return stored_theme(board.record.template if board.record else None)


def with_template(board: Board) -> Board:
    """Return `board` with its template's warnings and spelling. In a workbook of formulas it becomes read-only."""
    theme = theme_of(board)
    if note := theme.cannot_follow(board.world):
        board = replace(board, notes=(*board.notes, note))
    if kind_of(board.sheet) is Kind.FORMULAS:
        return _as_formulas_show_it(board, theme)
    if theme.has_checkboxes and board.where.hints == Hints():  # even if every checkbox was cleared or typed over
        return replace(board, spelling=theme.spelling)
    return board


def resized_copy_remedy(board: Board, template: str | None, size: str = "WxH") -> Remedy:
    """Return advice to make a copy of another size, because a workbook of formulas cannot be resized."""
    options = (
        Option("pattern", board.sheet.book.title),
        Option("size", size),
        Option("template", stored_theme(template).name),
    )
    return Remedy("make one of another size with ", Command("new", ("NEW.xlsx",), (*options, Option("formulas", True))))


def _as_formulas_show_it(board: Board, theme: Theme) -> Board:
    """Return `board` as read-only, at the generation that its formulas show.

    That generation is worked out from the start, so the file need not hold the formulas' cached results.
    """
    refusal = BoardError(
        "is a workbook of formulas, which work out its board from its start.",
        f"Open it and type a number into the Generation cell (named {names.GENERATION}) to see that generation",
        Remedy("change its start with ", Command("stamp"), ", ", Command("toggle"), " or ", Command("fill")),
        resized_copy_remedy(board, theme.name),
        subject=board.sheet.book.title,
    )
    board, ranges = replace(board, read_only=refusal), FormulaRanges.on(board.sheet)
    if not (ranges and board.record and (board.sheet, board.area) == ranges.board):
        if isinstance(board.spelling, ValueSpelling):  # these cells are read from cached results, so check those
            read_values(board.found, board.area, board.spelling, board.subject)
        return board
    world = board.record.world(NO_OVERRIDES).completed()
    start, gens = State(ranges.first_generation()), min(board.state.generation, ranges.horizon)
    if reason := cannot_run(Kind.FORMULAS, world):
        return replace(board, state=start.with_start(), notes=(*board.notes, reason))
    return replace(board, state=(start.with_ages() if theme.keeps_ages else start).advanced(gens, world))

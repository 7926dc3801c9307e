"""What the template that a workbook was made with means for its board."""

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
    """The theme that a workbook names, or the first if it names none that this version has."""
    return next((theme for theme in THEMES if theme.name == name), THEMES[0])


def theme_of(board: Board) -> Theme:
    """A painted board has the classic look in its own colours."""
    if isinstance(board.spelling, PaintSpelling):
        return replace(THEMES[0], dead=board.spelling.dead.colour, live=board.spelling.live.colour)
    return stored_theme(board.record.template if board.record else None)


def with_template(board: Board) -> Board:
    theme = theme_of(board)
    if note := theme.cannot_follow(board.world) or theme.caveat(board.world):
        board = replace(board, notes=(*board.notes, note))
    if kind_of(board.sheet) is Kind.FORMULAS:
        return _as_formulas_show_it(board, theme)
    if theme.has_checkboxes and board.where.hints == Hints():  # even if they have all been cleared or typed over
        return replace(board, spelling=theme.spelling)
    return board


def larger_copy(board: Board, template: str | None, size: str = "WxH") -> Remedy:
    """A workbook of formulas cannot change its size."""
    options = (
        Option("pattern", board.sheet.book.title),
        Option("size", size),
        Option("template", stored_theme(template).name),
    )
    return Remedy("make one of another size with ", Command("new", ("NEW.xlsx",), (*options, Option("formulas", True))))


def _as_formulas_show_it(board: Board, theme: Theme) -> Board:
    """The generation that its formulas show, whether or not the file holds their results."""
    refusal = BoardError(
        "is a workbook of formulas, which work out its board from its start.",
        f"Open it and type a number into the Generation cell (named {names.GENERATION}) to see that generation",
        Remedy("change its start with ", Command("stamp"), ", ", Command("toggle"), " or ", Command("fill")),
        larger_copy(board, theme.name),
        subject=board.sheet.book.title,
    )
    board, ranges = replace(board, read_only=refusal), FormulaRanges.on(board.sheet)
    if not (ranges and board.record and (board.sheet, board.area) == ranges.board):
        if isinstance(board.spelling, ValueSpelling):  # it is read from its results after all, so it must have them
            read_values(board.found, board.area, board.spelling, board.subject)
        return board
    world = board.record.world(NO_OVERRIDES).completed()
    start, gens = State(ranges.first_generation()), min(board.state.generation, ranges.horizon)
    if reason := cannot_run(Kind.FORMULAS, world):
        return replace(board, state=start.with_start(), notes=(*board.notes, reason))
    return replace(board, state=(start.with_ages() if theme.keeps_ages else start).advanced(gens, world))

"""Finding a board's theme, and adjusting the board to the template and the kind of its workbook."""

from dataclasses import replace

from lifexl.board.board import Board
from lifexl.spelling.hints import Hints
from lifexl.spelling.paint import PaintSpelling
from lifexl.spelling.values import BOOLEANS
from lifexl.themes.catalogue import THEMES, stored_theme
from lifexl.themes.theme import Theme
from lifexl.workbook.kinds import Kind


def theme_of(board: Board) -> Theme:
    """Return the board's theme. A painted board gets the classic theme in its own colours."""
    if isinstance(board.spelling, PaintSpelling):
        return replace(THEMES[0], dead=board.spelling.dead.colour, live=board.spelling.live.colour)
    return stored_theme(board.record.template if board.record else None)


def with_template(board: Board) -> Board:
    """Return `board` with its template's warnings and spelling. A workbook of formulas has a class of its own."""
    theme = theme_of(board)
    if note := theme.cannot_follow(board.world):
        board = replace(board, notes=(*board.notes, note))
    if board.kind is Kind.FORMULAS:
        from lifexl.board import formulas  # It loads the patterns, which any other step does without.

        return formulas.opened(board)
    if theme.has_checkboxes and board.where.hints == Hints():  # even if every checkbox was cleared or typed over
        return replace(board, spelling=BOOLEANS)
    return board

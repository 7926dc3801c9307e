"""What the choices of the Pan menu mean, and whether a board's edges can be removed so that it can pan."""

from collections.abc import Callable

from lifexl.board.board import Board, check_obstacles
from lifexl.ops.pan import Shift, parse_shift
from lifexl.sheet.area import Area
from lifexl.workbook import names

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def shift_for(choice: str, board: Area, selected: Callable[[], list[Area]]) -> Shift:
    """Return how far `choice` moves the window.

    A direction moves it by half its size, and "selection" brings the selection to the middle. A macro may also
    give `DX,DY`.
    """
    if choice in _DIRECTIONS:
        across, down = _DIRECTIONS[choice]
        return across * max(1, board.width // 2), down * max(1, board.height // 2)
    if choice not in ("selection", ""):
        return parse_shift(choice)
    top, left, bottom, right = Area.joined(*selected())
    return (left + right - board.left - board.right) // 2, (top + bottom - board.top - board.bottom) // 2


def wrap_cell_to_open(board: Board) -> Area | None:
    """Return the panel's Edges cell, if the board has edges and setting that cell can remove them."""
    record = board.record
    if not record or names.WRAP not in record.places or board.world.is_open or not board.world.rule.has_open_plane:
        return None
    board.check()
    cell = record.places[names.WRAP]
    check_obstacles([*board.sheet.obstacles(cell), *record.formula_obstacles([names.WRAP])], board.subject, force=False)
    return cell

"""The resize operation. The board's top left corner stays where it is."""

from collections.abc import Mapping
from dataclasses import replace

from lifexl.board.board import Board
from lifexl.board.finding.place import How
from lifexl.ops import edit
from lifexl.ops.cells.reframing import clear, reframed, vacated
from lifexl.ops.format import format_board
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.templates.shortcuts import DEFAULT_KEYS


def resize(board: Board, shape: tuple[int, int], keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    board = edit.with_dying_cells(board)
    notes = board.check()
    return store_resized(
        reframed(board, Area.at(board.area.top, board.area.left, *shape), False), board.area, notes, keys
    )


def store_resized(board: Board, former: Area, notes: list[str], keys: Mapping[str, str]) -> Result:
    """A board with no template gets none, but its cells are recorded."""
    if board.record:
        result = format_board(board, None, keys, former)
    else:
        if board.can_be_recorded:
            notes, board = [*notes, *edit.remember(board)], replace(board, how=How.RECORDED)
        result = edit.put(board, board.state)
        clear(board.sheet, vacated(former, board.area))
    return replace(result, notes=tuple(dict.fromkeys((*notes, *result.notes))))

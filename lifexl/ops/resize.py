"""The resize operation. The board's top left corner stays where it is."""

from collections.abc import Mapping
from dataclasses import replace

from lifexl.board.board import Board
from lifexl.board.changing.reframing import clear, reframed, vacated
from lifexl.board.finding.place import How
from lifexl.ops import edit
from lifexl.ops.format import format_board
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.workbook.shortcuts import DEFAULT_KEYS


def resize(board: Board, shape: tuple[int, int], keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    notes = board.check()
    return store_resized(
        reframed(board, Area.at(board.area.top, board.area.left, *shape), takes_in_cells=False), board.area, notes, keys
    )


def store_resized(board: Board, former: Area, notes: list[str], keys: Mapping[str, str]) -> Result:
    """Write a board that has been resized from the range `former`, and clear the cells that it has left.

    A formatted board is formatted again. A board with no template gets none, but its range is recorded if it can be.
    """
    if board.record:
        result = format_board(board, None, keys, former)
    else:
        if board.can_be_recorded:
            notes, board = [*notes, *edit.record_range(board)], replace(board, how=How.RECORDED)
        result = edit.put(board, board.state)
        clear(board.sheet, vacated(former, board.area))
    return replace(result, notes=tuple(dict.fromkeys((*notes, *result.notes))))

"""The resize operation, and a stamp that makes room for itself. The board's top left corner stays where it is."""

from collections.abc import Mapping
from dataclasses import replace

from lifexl.board.board import Board
from lifexl.board.stored import names
from lifexl.life.pattern import Pattern
from lifexl.ops import edit
from lifexl.ops.format import format_board
from lifexl.ops.reframing import clear, reframed, vacated
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.templates.shortcuts import DEFAULT_KEYS


def resize(board: Board, shape: tuple[int, int], keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    notes = board.check()
    return _store(reframed(board, Area.at(board.area.top, board.area.left, *shape), False), board.area, notes, keys)


def stamp_growing(board: Board, pattern: Pattern, at: str | None, keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    shape = edit.shape_for(board, pattern, at)
    if shape == board.area.shape:
        return edit.stamp(board, pattern, at)
    notes = [*board.check(), f"the board has grown to {shape[1]}x{shape[0]}"]
    grown = reframed(board, Area.at(board.area.top, board.area.left, *shape), False)
    state, more = edit.stamped(grown, pattern, at)
    return _store(replace(grown, state=state), board.area, notes + more, keys)


def _store(board: Board, former: Area, notes: list[str], keys: Mapping[str, str]) -> Result:
    """A board with no template gets none."""
    if board.record:
        result = format_board(board, None, keys, former)
    else:
        result = edit.put(board, board.state)
        clear(board.sheet, vacated(former, board.area))
        if names.recorded_board(board.sheet) == former:
            names.define(board.sheet, names.BOARD, board.area)
    return replace(result, notes=tuple(dict.fromkeys((*notes, *result.notes))))

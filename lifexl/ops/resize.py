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

_ROOM = 4  # dead cells between a pattern and a new edge


def resize(board: Board, shape: tuple[int, int], keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    notes = board.check()
    return _store(reframed(board, Area.at(board.area.top, board.area.left, *shape), False), board.area, notes, keys)


def shape_for(board: Board, pattern: Pattern, at: str | None) -> tuple[int, int]:
    """The board's own shape if `pattern` fits it, and else one with room round the pattern."""
    place = edit.stamp_area(board, pattern, at)
    if board.area.covers(place):
        return board.area.shape
    reach = Area(board.area.top, board.area.left, place.bottom, place.right) if at else place
    margin = _ROOM if at else 2 * _ROOM
    height, width = (
        has if needs <= has else needs + margin for has, needs in zip(board.area.shape, reach.shape, strict=True)
    )
    return height, width


def stamp_growing(board: Board, pattern: Pattern, at: str | None, keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    shape = shape_for(board, pattern, at)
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

"""Choosing where the panel goes: on cells that the guard finds free, in columns that are not hidden."""

from functools import cache

import numpy as np

from lifexl.board.board import Board
from lifexl.ops.cells.guard import Guard
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, Area
from lifexl.sheet.protocol import LOCKED

_COLUMNS_AT_ONCE = 64  # because an open Excel is slow to ask about each column


def place_panel(board: Board, guard: Guard, height: int, old: Area | None) -> Area:
    """Return the cells for a panel of `height` rows.

    The panel stays at `old` if there is room. Otherwise it takes the first empty columns to the right of the board or,
    failing that, to its left.
    """
    sheet, area, drawings = board.sheet, board.area, board.sheet.layout.drawings()

    @cache
    def widths(batch: int) -> list[float]:
        return sheet.layout.column_widths(Area.at(1, batch * _COLUMNS_AT_ONCE + 1, 1, _COLUMNS_AT_ONCE))

    def is_hidden(column: int) -> bool:
        batch, index = divmod(column - 1, _COLUMNS_AT_ONCE)
        return not widths(batch)[index]

    def is_free(place: Area) -> bool:
        if place.bottom > LAST_ROW or place.overlap(area.grown()) or not guard.is_free(place):
            return False
        if any(is_hidden(column) for column in range(max(1, place.left - 1), place.right + 1)):
            return False
        return all(obstacle.cause == LOCKED.cause for obstacle in sheet.obstacles(place))

    if old and is_free(place := Area.at(old.top, old.left, height, 2)):
        return place
    used = set(np.unique(guard.values.columns).tolist())
    top = min(area.top, LAST_ROW - height + 1)
    for drawing in drawings:
        if drawing.overlap(Area.at(top, 1, height, LAST_COLUMN)):
            used.update(range(max(1, drawing.left), min(LAST_COLUMN, drawing.right) + 1))
    for left in (*range(area.right + 2, LAST_COLUMN), *range(area.left - 3, 1, -1)):
        if used.isdisjoint((left - 1, left, left + 1)) and is_free(place := Area.at(top, left, height, 2)):
            return place
    raise board.refusal("has no free columns beside it for the panel.", "Clear or unhide three", "move the board")

"""Noticing that a recorded board's cells were moved by a program that left its names behind, and where to."""

import numpy as np

from lifexl.board.spelling.marks import ONE, ZERO, token
from lifexl.board.stored.panel_cells import PanelCells
from lifexl.errors import BoardError
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import Area, label
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells


def check_not_moved(panel: PanelCells, sheet: Sheet, board: Area, has_cells_beside: bool) -> None:
    """Either the panel has moved, or blank lines were put into the board and have pushed some of it out."""
    if panel.shift is None and not has_cells_beside:
        return
    cells = sheet.survey()
    digits = cells.where(np.array([token(value) in (ZERO, ONE) for value in cells.values], bool)[cells.codes])
    if panel.shift is None:
        now = _stretched(digits, board)
        if now == board:
            return
    else:
        now = _shifted(digits.where(~digits.inside(panel.area)) if panel.area else digits, board, *panel.shift)
    raise BoardError(
        f"the cells of {label(sheet.name, board)} or its panel were moved by a program that left their names and "
        "colours behind.",
        Remedy("Record it again with: ", Command("format", (), (Option("range", str(now)),))),
        subject=f"{sheet.book.title}:",
    )


def _shifted(digits: Cells, board: Area, down: int, across: int) -> Area:
    """The board has moved as the panel has, unless the new lines are between the two, or inside the board."""
    moves = ((down, across), (down, 0), (0, across), (0, 0))
    places = [Area.at(max(1, board.top + r), max(1, board.left + c), *board.shape) for r, c in moves]
    best = max(places, key=lambda place: len(digits.window(place).rows))
    if len(digits.window(best).rows) == board.size:
        return best
    if (stretched := _stretched(digits, best)) != best:
        return stretched
    bounds = digits.window(board.joined(*places)).bounds()
    return bounds if bounds and bounds.size >= board.size else best


def _stretched(digits: Cells, board: Area) -> Area:
    """`board`, with as many more rows and columns as it has blank ones, if that makes it whole again."""
    inside = digits.window(board)
    rows, columns = (size - len(np.unique(axis)) for size, axis in zip(board.shape, inside[:2], strict=True))
    stretched = Area.at(board.top, board.left, board.height + rows, board.width + columns)
    now = digits.window(stretched)
    return now.bounds() or board if len(now.rows) == board.size else board

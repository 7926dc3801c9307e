"""Detecting that a program moved a recorded board's cells without updating its names, and finding where they went."""

import numpy as np

from lifexl.errors import BoardError
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import Area, label
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells
from lifexl.spelling.marks import ONE, ZERO, token
from lifexl.workbook.panel.cells import PanelCells


def check_not_moved(panel: PanelCells, sheet: Sheet, board: Area, has_cells_beside: bool) -> None:
    """Raise if the board is no longer where its name says, and suggest the range that it now has.

    There are two signs: the panel has moved, or blank rows or columns inside the board have pushed part of it out.
    """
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
    """Return the board's likely place, given that the panel has moved `down` and `across`.

    The board has moved as far as the panel, unless the new rows or columns lie between the two, or inside the board.
    """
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
    """Extend `board` by as many rows and columns as it has blank ones.

    Return `board` unchanged unless the larger area holds exactly a full board's number of digits.
    """
    inside = digits.window(board)
    rows, columns = (size - len(np.unique(axis)) for size, axis in zip(board.shape, inside[:2], strict=True))
    stretched = Area.at(board.top, board.left, board.height + rows, board.width + columns)
    now = digits.window(stretched)
    return now.bounds() or board if len(now.rows) == board.size else board

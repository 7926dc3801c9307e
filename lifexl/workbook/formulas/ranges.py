"""Reading the named ranges of a workbook of formulas: its start, its list of patterns and its last generation."""

from dataclasses import dataclass

import numpy as np

from lifexl.life.grid import Grid
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import shown
from lifexl.spelling.marks import ONE, token
from lifexl.workbook import names

SheetArea = tuple[Sheet, Area]


@dataclass(frozen=True)
class FormulaRanges:
    """The named ranges of a workbook of formulas.

    `pick` is the Start from cell, and `patterns` holds the boards that it offers. Both are None in a workbook that was
    made before there was such a list.
    """

    board: SheetArea
    start: SheetArea
    frames: SheetArea
    pick: SheetArea | None
    patterns: SheetArea | None

    @classmethod
    def on(cls, sheet: Sheet) -> "FormulaRanges | None":
        """Return the ranges that are named on `sheet`, or None if they are missing or no longer fit together."""
        wanted = (names.BOARD, names.START, names.FRAMES, names.PATTERN, names.PATTERNS)
        board, start, frames, pick, patterns = (names.target(sheet, name) for name in wanted)
        if not (board and start and frames) or board[1].shape != start[1].shape:
            return None
        if frames[1].width != board[1].width + 2 or frames[1].height % (board[1].height + 2):
            return None
        return cls(board, start, frames, pick, patterns)

    @property
    def horizon(self) -> int:
        """The last generation that the formulas work out."""
        return self.frames[1].height // (self.board[1].height + 2) - 1

    def drawing(self) -> Grid:
        """Return the cells that the user has drawn on the start."""
        return _live_cells(*self.start)

    def picked_number(self) -> int:
        """Return the picked pattern's position in the list, counted from 1, or 0 if the drawing is the start."""
        if not (self.pick and self.patterns):
            return 0
        sheet, area = self.patterns
        name = str(shown(self.pick[0].read(self.pick[1]).at(0, 0))).lower()
        listed = [row[0] and str(row[0]).lower() for row in sheet.read(area._replace(right=area.left)).rows()]
        return listed.index(name) + 1 if name in listed else 0

    def picked(self) -> Grid | None:
        """Return the board of the pattern that is picked from the list, or None if the drawing is the start."""
        if not (self.patterns and (number := self.picked_number())):
            return None
        (sheet, area), (height, width) = self.patterns, self.board[1].shape
        return _live_cells(sheet, Area.at(area.top + (number - 1) * height, area.left + 1, height, width))

    def first_generation(self) -> Grid:
        picked = self.picked()
        return self.drawing() if picked is None else picked


def _live_cells(sheet: Sheet, area: Area) -> Grid:
    block = sheet.read(area)
    is_live = np.zeros(len(block.values), np.uint8)
    used = block.used_codes()
    is_live[used] = [shown(block.values[code]) is True or token(block.values[code]) == ONE for code in used]
    cells: Grid = is_live[block.codes]
    return cells

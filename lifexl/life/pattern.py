"""A pattern: cells with a name, and perhaps a rule and edges of their own."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Self

import numpy as np

from lifexl.errors import BoardError, UsageError
from lifexl.life import dying
from lifexl.life.engine import MAX_CELLS, MAX_SIDE, Grid
from lifexl.life.rules import Rule
from lifexl.life.world import UNSAID, PartialWorld
from lifexl.messages import Command, Option, Remedy

if TYPE_CHECKING:
    from lifexl.life.plane.window import Outside

_SMALLEST_BOARD = 30


@dataclass(frozen=True, eq=False)
class Pattern:
    """If `world` has a wrap, `cells` are a whole board. `room` is the margin that the pattern wants.

    With an `outside`, `cells` are a window on the pattern. `notes` say how its file was read.
    """

    cells: Grid
    name: str = "pattern"
    world: PartialWorld = UNSAID
    room: int = 12
    outside: "Outside | None" = None
    notes: tuple[str, ...] = ()

    @property
    def is_sparse(self) -> bool:
        return bool(self.outside and self.outside.population)

    def whole(self) -> Self:
        """With every live cell in `cells`."""
        if not self.outside or not self.is_sparse:
            return self
        plane = self.outside.around(self.cells)
        bounds = plane.bounds()
        assert bounds
        if not fits_a_board(bounds.width, bounds.height):
            raise BoardError(
                f"{self.name} spans {bounds.width:,}x{bounds.height:,} cells, which is more than any board holds.",
                Remedy(
                    "See it through a window, with ", Command("new", (), (Option("pattern"), Option("wrap", "open")))
                ),
            )
        return replace(self, cells=plane.window(bounds), outside=None)

    def under(self, rule: Rule) -> Self:
        """With dead cells, and a note, for dying ones that `rule` does not have."""
        cells, notes = dying.under(rule, self.cells)
        return replace(self, cells=cells, notes=(*self.notes, *notes))

    def within(self, height: int, width: int) -> Grid:
        """The cells, without their dead margin if only so they fit in that size."""
        fits = self.cells.shape[0] <= height and self.cells.shape[1] <= width
        return self.cells if fits else cropped(self.cells)[0]

    def on_board(self, shape: tuple[int, int] | None) -> Grid:
        """Centred on a board of `shape`, or else on its own board or one with room to grow."""
        if self.is_sparse:
            return self.whole().on_board(shape)
        if shape is None:
            shape = self.cells.shape if self.world.wrap else self._roomy()
        cells = self.within(*shape)
        (height, width), board = cells.shape, np.zeros(shape, np.uint8)
        if height > shape[0] or width > shape[1]:
            raise BoardError(
                f"{self.name} needs a board of at least {width}x{height}, and this one is {shape[1]}x{shape[0]}.",
                Remedy("Give a larger ", Option("size"), ", or none to get one that fits"),
                Remedy("make the board a window on it with ", Option("wrap", "open")),
            )
        top, left = (shape[0] - height) // 2, (shape[1] - width) // 2
        board[top : top + height, left : left + width] = cells
        return board

    def _roomy(self) -> tuple[int, int]:
        margin = max(self.room, min(100, max(self.cells.shape) // 2))
        height, width = (min(MAX_SIDE, max(_SMALLEST_BOARD, side + 2 * margin)) for side in self.cells.shape)
        return (height, width) if height * width <= MAX_CELLS else self.cells.shape


def fits_a_board(width: int, height: int) -> bool:
    return max(width, height) <= MAX_SIDE and width * height <= MAX_CELLS


def cropped(cells: Grid) -> tuple[Grid, int, int]:
    """The smallest rectangle that holds the live cells, with its top row and left column."""
    rows, columns = np.flatnonzero(cells.any(axis=1)), np.flatnonzero(cells.any(axis=0))
    if not len(rows):
        return cells[:1, :1], 0, 0
    return cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], int(rows[0]), int(columns[0])


def turned(cells: Grid, rotate: int = 0, flip: str | None = None) -> Grid:
    """Turned clockwise, and then flipped: x swaps left and right, y top and bottom."""
    if not isinstance(rotate, Real) or rotate not in (0, 90, 180, 270):
        raise UsageError(f"A pattern turns by 90, 180 or 270 degrees, not {rotate!r}.")
    if flip not in (None, "x", "y"):
        raise UsageError(f"A flip is x (left for right) or y (top for bottom), not {flip!r}.")
    cells = np.rot90(cells, -int(rotate // 90))
    return cells if flip is None else np.flip(cells, axis=int(flip == "x"))

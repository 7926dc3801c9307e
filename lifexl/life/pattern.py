"""A pattern: cells with a name, and perhaps a rule and edges of their own."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from lifexl.errors import BoardError
from lifexl.life import dying
from lifexl.life.grid import MAX_CELLS, MAX_SIDE, Grid, cropped, fits_a_board
from lifexl.life.rules import Rule
from lifexl.life.world import NO_OVERRIDES, PartialWorld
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
    world: PartialWorld = NO_OVERRIDES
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

    def on_plane(self, shape: tuple[int, int] | None) -> tuple[Grid, "Outside"]:
        """See the pattern through a window of `shape`, or else through its own, or one with room to grow."""
        from lifexl.life.plane.window import Outside, best_view, split

        if self.outside and shape in (None, self.cells.shape):
            return self.cells, self.outside
        if shape is None:
            return self.on_board(None), Outside()
        if not self.is_sparse and all(np.less_equal(self.within(*shape).shape, shape)):
            return self.on_board(shape), Outside()
        plane = (self.outside or Outside()).around(self.cells)
        return split(plane, best_view(plane, shape))

    def _roomy(self) -> tuple[int, int]:
        margin = max(self.room, min(100, max(self.cells.shape) // 2))
        height, width = (min(MAX_SIDE, max(_SMALLEST_BOARD, side + 2 * margin)) for side in self.cells.shape)
        return (height, width) if height * width <= MAX_CELLS else self.cells.shape

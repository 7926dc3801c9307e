"""The generations that a handout shows, and that a worksheet is marked against."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from typing import Self

import numpy as np

from lifexl.life.engine import generations
from lifexl.life.grid import Grid, cropped
from lifexl.life.plane.quadtree import Box
from lifexl.life.rules import wrapped_axes
from lifexl.life.state import State
from lifexl.life.world import World
from lifexl.sheet.area import Area

MOST_GENS, MOST_CELLS = 99, 200_000  # on one handout


@dataclass(frozen=True, eq=False)
class Run:
    """A starting board and a world with edges, from which the generations follow.

    The outer `margin` of `start` is not shown. It stands in for the open plane, and is wide enough that no cell beyond
    it can affect the shown board during the run.
    """

    start: Grid
    world: World
    margin: int = 0

    @classmethod
    def of(cls, state: State, world: World, gens: int, extra: tuple[int, ...] = (0, 0, 0, 0)) -> Self:
        """Return a run of `gens` generations from `state`.

        On the open plane it has a margin, and shows `extra` lines beyond the window: above, left, below and right.
        """
        if not world.is_open:
            return cls(state.cells, world)
        outside, margin, (height, width) = state.outside, gens + 1, state.cells.shape
        above, left, below, right = (margin + lines for lines in extra)
        box = Box(outside.top - above, outside.left - left, above + height + below, left + width + right)
        return cls(outside.whole_plane(state.cells).window(box), World(world.rule), margin)

    def shown(self, cells: Grid) -> Grid:
        """Return a view of `cells` without the margin."""
        return cells[self.margin : -self.margin or None, self.margin : -self.margin or None]

    def boards(self, gens: int) -> list[Grid]:
        """Return the first board and `gens` more, with their margins."""
        return list(islice(generations(self.start, self.world), gens + 1))

    def with_margin(self, shown: Grid, around: Grid) -> Grid:
        """Return the cells `shown`, with the margin of the board `around`."""
        whole = around.copy()
        self.shown(whole)[:] = shown
        return whole

    def ever_alive(self, gens: int) -> Grid:
        """Return a grid that is not 0 where any of the first board and `gens` more has a cell."""
        return reduce(np.bitwise_or, islice(generations(self.start, self.world), gens + 1))

    def reach(self, gens: int) -> Area:
        """Return the part of `start`, counted from 1, that ever has a live cell, with one dead cell all round.

        If a live cell touches an edge that wraps, the part spans the whole board in that direction.
        """
        ever = self.ever_alive(gens)
        live, top, left = cropped(ever)
        whole, area = Area.at(1, 1, *ever.shape), Area.at(top + 1, left + 1, *live.shape).grown()
        joins_x, joins_y = wrapped_axes(self.world.wrap)
        if joins_x and (ever[:, 0].any() or ever[:, -1].any()):
            area = area._replace(left=1, right=whole.right)
        if joins_y and (ever[0].any() or ever[-1].any()):
            area = area._replace(top=1, bottom=whole.bottom)
        return area.overlap(whole) or whole

    def trimmed(self, gens: int) -> Self:
        """Return the same run on a board that is no larger than its reach."""
        return replace(self, start=self.start[self.reach(gens).within(Area.at(1, 1, *self.start.shape))], margin=0)

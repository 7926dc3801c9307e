"""The generations that a handout shows, and that a worksheet is marked against."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from lifexl.board.state import State
from lifexl.life.engine import advance, generations
from lifexl.life.grid import Grid, cropped
from lifexl.life.rules import wrapped_axes
from lifexl.life.world import World
from lifexl.sheet.area import Area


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
    def of(cls, state: State, world: World, gens: int) -> Self:
        """Return a run of `gens` generations from `state`. It has a margin only on the open plane."""
        if not world.is_open:
            return cls(state.cells, world)
        from lifexl.life.plane.quadtree import Box
        from lifexl.life.plane.window import Outside

        outside, margin, (height, width) = state.outside or Outside(), gens + 1, state.cells.shape
        box = Box(outside.top - margin, outside.left - margin, height + 2 * margin, width + 2 * margin)
        return cls(outside.whole_plane(state.cells).window(box), World(world.rule), margin)

    def shown(self, cells: Grid) -> Grid:
        """Return a view of `cells` without the margin."""
        return cells[self.margin : -self.margin or None, self.margin : -self.margin or None]

    def boards(self, gens: int) -> list[Grid]:
        """Return the first board and `gens` more, with their margins."""
        return list(islice(generations(self.start, self.world), gens + 1))

    def after(self, correct: Grid, drawn: Grid) -> Grid:
        """Return the generation after a pupil's `drawn` board, which is given the margin of the `correct` board."""
        whole = correct.copy()
        self.shown(whole)[:] = drawn
        return self.shown(advance(whole, 1, self.world)[0])

    def reach(self, gens: int) -> Area:
        """Return the part of `start`, counted from 1, that ever has a live cell, with one dead cell all round.

        If a live cell touches an edge that wraps, the part spans the whole board in that direction.
        """
        ever = np.zeros_like(self.start)
        for cells in islice(generations(self.start, self.world), gens + 1):
            ever |= cells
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

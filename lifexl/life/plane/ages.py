"""Working out the ages of the cells in a window, after a HashLife jump has skipped the generations in between.

The cells that are alive at the end are watched, and the jump's stages are gone through backwards. A cell's age is known
as soon as it is found dead, and it is then no longer watched. If all the watched cells live right through a square's
jump, that is cached, so a block's 10**12 generations cost no more than the jump itself.
"""

import numpy as np

from lifexl.life.engine import MAX_AGE, Ages
from lifexl.life.plane.hashlife import BASE_LEVEL, HashLife, Jump
from lifexl.life.plane.quadtree import EMPTY, Box, Plane, Quarters, Square, corners, leaf_cells


class AgeCounter:
    """Keeps `ages` up to date for the cells in `box`."""

    def __init__(self, life: HashLife, box: Box, ages: Ages) -> None:
        self._life, self._box = life, box
        self.ages = ages
        self._lived_through = life.table(lambda jump: set())

    def update(self, before: Plane, gens: int, after: Plane) -> None:
        """Update the ages for the `gens` generations that turned `before` into `after`."""
        cells = after.window(self._box)
        self.ages = (np.minimum(self.ages, MAX_AGE) + gens) * cells
        jump, quarters = self._life.jump_for(before, gens)
        watched = Plane.of(cells, self._box.top, self._box.left)
        centre = Plane(watched.root_at(jump.level - 1), jump.level - 1)
        self._survivors(jump, quarters, self._interned(centre.root, centre.level), centre.corner, centre.corner, 0)

    def _interned(self, square: Square, level: int) -> Square:
        """Return this run's own copy of `square`, because the run's tables compare squares by identity."""
        if square is EMPTY:
            return square
        if level < BASE_LEVEL:
            shared: Square = self._life.leaves[square.bits]
        else:
            shared = self._life.joins[tuple(self._interned(quarter, level - 1) for quarter in square.quarters)]
        return shared

    def _survivors(self, jump: Jump, quarters: Quarters, watched: Square, top: int, left: int, later: int) -> Square:
        """Return those of the `watched` cells that live right through the jump, and set the ages of the others.

        `watched` covers the centre of the square `quarters`, and its corner is at (top, left). Its cells are known to
        be alive at the end of the jump, and for `later` generations after that.
        """
        if watched is EMPTY or (quarters, watched) in self._lived_through[jump]:
            return watched
        if jump.level == BASE_LEVEL:
            survivors = self._survivors_in_leaf(jump, quarters, watched, top, left, later)
        else:
            self._life.spend(1)
            parts = zip(jump.halfway(quarters), watched.quarters, corners(top, left, jump.level - 1), strict=True)
            survivors = self._life.joins[
                tuple([self._survivors(jump.second, part, cells, *corner, later) for part, cells, corner in parts])
            ]
            if jump.first.gens:
                earlier = self._life.jump(jump.level, jump.first.gens)
                survivors = self._survivors(earlier, quarters, survivors, top, left, later + jump.second.gens)
        if survivors.population == watched.population:
            self._lived_through[jump].add((quarters, watched))
        return survivors

    def _survivors_in_leaf(
        self, jump: Jump, quarters: Quarters, watched: Square, top: int, left: int, later: int
    ) -> Square:
        bits = watched.bits
        for age, alive in enumerate(reversed(jump.history(quarters)), later):
            if dead := bits & ~alive:
                rows, columns = np.nonzero(leaf_cells(dead))
                self.ages[rows + (top - self._box.top), columns + (left - self._box.left)] = age
                bits ^= dead
        survivors: Square = self._life.leaves[bits]
        return survivors

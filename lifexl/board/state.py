"""Everything about a board that changes as it is stepped or edited."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from lifexl.life.engine import Ages, Progress, advance
from lifexl.life.grid import Grid
from lifexl.life.world import World

if TYPE_CHECKING:
    from lifexl.life.plane.window import Outside


@dataclass(frozen=True, eq=False)
class State:
    """A board's cells, generation, ages and start.

    `ages` is None unless the board keeps them. `start` is the cells at generation 0, if they are known.

    On the open plane `cells` is a window. `outside` is the rest of the plane, and `start_outside` is the rest at
    generation 0.
    """

    cells: Grid
    generation: int = 0
    ages: Ages | None = None
    start: Grid | None = None
    outside: "Outside | None" = None
    start_outside: "Outside | None" = None

    @property
    def visible(self) -> int:
        """The number of cells on the board that are not dead."""
        return int(np.count_nonzero(self.cells))

    @property
    def out_of_sight(self) -> int:
        """The population outside the window."""
        return self.outside.population if self.outside else 0

    @property
    def population(self) -> int:
        return self.visible + self.out_of_sight

    def origin(self, world: World) -> tuple[int, int] | None:
        """Return the window's place on the open plane, as columns right and rows down, or None if there is no plane."""
        if self.outside:
            return self.outside.left, self.outside.top
        return (0, 0) if world.is_open else None

    def advanced(self, gens: int, world: World, progress: Progress | None = None) -> Self:
        """Return the state `gens` generations later. In a world with edges, any cells outside are dropped."""
        if world.is_open:
            from lifexl.life.plane import window

            outside = self.outside or window.Outside()
            cells, outside, ages = window.advance(self.cells, outside, gens, world.rule, self.ages, progress)
        else:
            (cells, ages), outside = advance(self.cells, gens, world, self.ages, progress), None
        return replace(self.with_start(), cells=cells, generation=self.generation + gens, ages=ages, outside=outside)

    def edited(self, cells: Grid, outside: "Outside | None" = None) -> Self:
        """Return the same generation with other cells, and perhaps another outside. New live cells have age 0."""
        ages = None if self.ages is None else self.ages * ((cells == 1) & (self.cells == 1))
        return replace(self, cells=cells, ages=ages, outside=outside or self.outside).with_start()

    def restarted(self, cells: Grid, outside: "Outside | None" = None) -> Self:
        """Return generation 0 with these cells as the start."""
        ages = None if self.ages is None else np.zeros(cells.shape, np.int64)
        return type(self)(cells, 0, ages, cells, outside, outside)

    def with_start(self) -> Self:
        """Return this state with its cells as the start if it is at generation 0, and otherwise unchanged."""
        return self if self.generation else replace(self, start=self.cells, start_outside=self.outside)

    def with_ages(self) -> Self:
        """Return this state with every age 0 if it keeps no ages, and otherwise unchanged."""
        return replace(self, ages=np.zeros(self.cells.shape, np.int64)) if self.ages is None else self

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
    """`ages` is None unless they are kept. `start` is generation 0, if that is known.

    On the open plane `cells` are a window. `outside` is the rest, and `start_outside` was that at generation 0.
    """

    cells: Grid
    generation: int = 0
    ages: Ages | None = None
    start: Grid | None = None
    outside: "Outside | None" = None
    start_outside: "Outside | None" = None

    @property
    def visible(self) -> int:
        return int(np.count_nonzero(self.cells))

    @property
    def out_of_sight(self) -> int:
        return self.outside.population if self.outside else 0

    @property
    def population(self) -> int:
        return self.visible + self.out_of_sight

    def origin(self, world: World) -> tuple[int, int] | None:
        """Where the window is, as columns right and rows down. None if there is no plane."""
        if self.outside:
            return self.outside.left, self.outside.top
        return (0, 0) if world.is_open else None

    def advanced(self, gens: int, world: World, progress: Progress | None = None) -> Self:
        """A world with edges has no outside, so it drops any that there was."""
        if world.is_open:
            from lifexl.life.plane import window

            outside = self.outside or window.Outside()
            cells, outside, ages = window.advance(self.cells, outside, gens, world.rule, self.ages, progress)
        else:
            (cells, ages), outside = advance(self.cells, gens, world, self.ages, progress), None
        return replace(self.with_start(), cells=cells, generation=self.generation + gens, ages=ages, outside=outside)

    def edited(self, cells: Grid, outside: "Outside | None" = None) -> Self:
        """The same generation with other cells, and perhaps another outside. Cells switched on have age 0."""
        ages = None if self.ages is None else self.ages * ((cells == 1) & (self.cells == 1))
        return replace(self, cells=cells, ages=ages, outside=outside or self.outside).with_start()

    def restarted(self, cells: Grid, outside: "Outside | None" = None) -> Self:
        ages = None if self.ages is None else np.zeros(cells.shape, np.int64)
        return type(self)(cells, 0, ages, cells, outside, outside)

    def with_start(self) -> Self:
        """At generation 0, the board is its own start."""
        return self if self.generation else replace(self, start=self.cells, start_outside=self.outside)

    def with_ages(self) -> Self:
        return replace(self, ages=np.zeros(self.cells.shape, np.int64)) if self.ages is None else self

"""Objects: groups of live cells that lie near each other, and what each does when it is left alone.

An object is held either as a grid or as `Points`, the set of its live cells' (row, column) pairs.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from lifexl.life.engine import generations
from lifexl.life.grid import Grid, cropped
from lifexl.life.rules import Rule
from lifexl.life.world import World

Point = tuple[int, int]
Points = frozenset[Point]

# Cells further apart than this share no neighbour, so they cannot affect each other in one generation.
INTERACTION_RANGE = 2
MAX_OBJECT_AREA = 100_000  # an object is not run alone if its bounding box has more cells than this

_MARGIN = 8  # dead cells put round an object, which can then run for as many generations without passing an edge


class Cycle(NamedTuple):
    """One period of an object. After its `phases` it has its first shape again, moved by `down` and `across`."""

    phases: tuple[Grid, ...]
    down: int
    across: int

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def moves(self) -> bool:
        return bool(self.down or self.across)


def points_of(cells: Grid) -> Points:
    return frozenset((row, column) for row, column in np.argwhere(cells).tolist())


def cells_of(points: Points) -> Grid:
    """Return the smallest grid that holds `points`."""
    cells = np.zeros(size_of(points), np.uint8)
    cells[tuple(zip(*at_origin(points), strict=True))] = 1
    return cells


def corner_of(points: Points) -> Point:
    """Return the top row and the left column of the bounding box."""
    return min(row for row, _ in points), min(column for _, column in points)


def size_of(points: Points) -> tuple[int, int]:
    """Return the height and the width of the bounding box."""
    top, left = corner_of(points)
    return max(row for row, _ in points) - top + 1, max(column for _, column in points) - left + 1


def moved(points: Iterable[Point], down: int, across: int) -> Points:
    return frozenset((row + down, column + across) for row, column in points)


def at_origin(points: Points) -> Points:
    top, left = corner_of(points)
    return moved(points, -top, -left)


def orientations(cells: Grid) -> list[Grid]:
    """Return the eight rotations and reflections of `cells`."""
    return [np.rot90(side, turns) for side in (cells, cells.T) for turns in range(4)]


def groups(points: Iterable[Point], reach: int) -> Iterator[Points]:
    """Yield the connected groups, where two cells are connected if they are at most `reach` rows and columns apart."""
    steps = list(product(range(-reach, reach + 1), repeat=2))
    left = set(points)
    while left:
        group = [left.pop()]
        for row, column in group:
            near = left.intersection([(row + down, column + across) for down, across in steps])
            left -= near
            group += near
        yield frozenset(group)


def generations_alone(cells: Grid, rule: Rule) -> Iterator[tuple[Grid, int, int]]:
    """Yield each later generation of `cells` on an empty plane, cropped, with its top row and its left column."""
    top = left = 0
    while True:
        start_top, start_left = top - _MARGIN, left - _MARGIN
        for board in islice(generations(np.pad(cells, _MARGIN), World(rule)), 1, _MARGIN + 1):
            cells, down, across = cropped(board)
            top, left = start_top + down, start_left + across
            yield cells, top, left


def cycle_of_cells(cells: Grid, rule: Rule, longest: int) -> Cycle | None:
    """Run the cropped `cells` alone, and return their cycle if they repeat within `longest` generations."""
    phases = [cells]
    for later, top, left in islice(generations_alone(cells, rule), longest):
        if np.array_equal(later, cells):
            return Cycle(tuple(phases), top, left)
        if later.size > MAX_OBJECT_AREA or not later.any():
            break
        phases.append(later)
    return None


def cycle_of_points(points: Points, rule: Rule, longest: int) -> Cycle | None:
    """Do as `cycle_of_cells` does, for points. The answers for recent shapes are cached."""
    height, width = size_of(points)
    return _cycle_of_shape(at_origin(points), rule, longest) if height * width <= MAX_OBJECT_AREA else None


@lru_cache(maxsize=256)
def _cycle_of_shape(shape: Points, rule: Rule, longest: int) -> Cycle | None:
    return cycle_of_cells(cells_of(shape), rule, longest)

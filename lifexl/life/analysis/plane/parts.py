"""Proving that a pattern has settled: that it is made of parts which repeat, and which will never meet.

The cells that are alive at any time in one period make a trail. Pieces of the trail that lie apart cannot have affected
each other. So a piece that ends the period in the shape that it began with will repeat for good, unless another
disturbs it. None does if the pieces' boxes, each moving at its own speed, never come near each other.
"""

from collections import defaultdict
from itertools import combinations, product
from typing import NamedTuple

from lifexl.life.analysis.census import MOST_CELLS
from lifexl.life.objects import INTERACTION_RANGE, Points, corner_of, groups, moved, size_of
from lifexl.life.plane.hashlife import HashLife
from lifexl.life.plane.quadtree import LEAF_LEVEL, Box, Plane

_MOST_CELL_GENERATIONS = 2_000_000


class Part(NamedTuple):
    """In one period the `cells` stay within `box`, and move by `shift`: rows down and columns across."""

    cells: Points
    box: Box
    shift: tuple[int, int]

    @property
    def moves(self) -> bool:
        return any(self.shift)


def lasting_parts(life: HashLife, plane: Plane, period: int) -> list[Part] | None:
    """Return the parts of `plane` if each repeats after `period` generations and no two ever meet, or else None."""
    if plane.population > MOST_CELLS or plane.population * period > _MOST_CELL_GENERATIONS:
        return None
    trail, later = _trail(life, plane, period)
    if trail.population > 4 * MOST_CELLS:
        return None
    before, after = frozenset(plane.points()), frozenset(later.points())
    parts = []
    for piece in groups(trail.points(), INTERACTION_RANGE):
        start, end = piece & before, piece & after
        if len(start) != len(end):
            return None
        (top, left), (end_top, end_left) = corner_of(start), corner_of(end)
        shift = end_top - top, end_left - left
        if moved(start, *shift) != end:
            return None
        parts.append(Part(start, Box(*corner_of(piece), *size_of(piece)), shift))
    return None if _any_meet(parts) else parts


def _trail(life: HashLife, plane: Plane, gens: int) -> tuple[Plane, Plane]:
    """Return all the cells that are alive at any time in `gens` generations, and the plane after those generations."""
    tiles: dict[tuple[int, int], int] = defaultdict(int)
    for generation in range(gens + 1):
        plane = life.advance(plane, 1) if generation else plane
        for top, left, bits in plane.leaves():
            tiles[top >> LEAF_LEVEL, left >> LEAF_LEVEL] |= bits
    return Plane.of_tiles(tiles), plane


def _any_meet(parts: list[Part]) -> bool:
    """Return whether any two parts will meet. Parts with the same shift keep their distance, so are not compared."""
    by_shift = defaultdict(list)
    for part in parts:
        by_shift[part.shift].append(part)
    return any(_meet(*pair) for fleets in combinations(by_shift.values(), 2) for pair in product(*fleets))


def _meet(a: Part, b: Part) -> bool:
    """Return whether in some later period the two boxes are near each other, in both rows and columns."""
    rows = a.shift[0] - b.shift[0], b.box.top - a.box.bottom, b.box.bottom - a.box.top
    columns = a.shift[1] - b.shift[1], b.box.left - a.box.right, b.box.right - a.box.left
    firsts, lasts = [1], []
    for speed, touches_at, clears_at in (rows, columns):
        low, high = touches_at - INTERACTION_RANGE + 1, clears_at + INTERACTION_RANGE - 1
        if speed < 0:
            speed, low, high = -speed, -high, -low
        if speed:
            firsts.append(-(-low // speed))
            lasts.append(high // speed)
        elif not low <= 0 <= high:
            return False
    return max(firsts) <= min(lasts)

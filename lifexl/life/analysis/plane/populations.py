"""Counting the population in every generation of a HashLife jump, and finding a rhythm in those counts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.life.plane.hashlife import BASE_LEVEL, HashLife, Jump
from lifexl.life.plane.quadtree import EMPTY, Plane, Quarters

Counts = NDArray[np.int64]

_SHORTEST_RHYTHM = 24  # generations, unless the whole run is shorter


class PopulationCounter:
    """Counts in the way that HashLife steps: a square's counts are those of its two stages, end to end, and cached."""

    def __init__(self, life: HashLife) -> None:
        self._life = life
        self._counts = life.table(self._count)

    def during(self, plane: Plane, gens: int) -> Counts:
        """Return `gens` populations: that of `plane`, and those of the generations after it."""
        counts: Counts = self._counts[self._life.jump_for(plane, gens)]
        return counts

    def _count(self, key: tuple[Jump, Quarters]) -> Any:
        jump, quarters = key
        if quarters.count(EMPTY) == 4:
            return np.zeros(jump.gens, np.int64)
        if jump.level == BASE_LEVEL:
            return np.array([bits.bit_count() for bits in jump.history(quarters)], np.int64)
        self._life.spend(1 + jump.gens // 50)  # long counts take memory
        nw, ne, sw, se = (self._counts[jump.second, part] for part in jump.halfway(quarters))
        counts = nw + ne + sw + se
        if not jump.first.gens:
            return counts
        return np.concatenate((self._counts[self._life.jump(jump.level, jump.first.gens), quarters], counts))


class Rhythm(NamedTuple):
    """From generation `since`, the population changes by the same amount in each `period`. The amount may be 0."""

    period: int
    since: int


def rhythm(populations: Counts) -> Rhythm | None:
    """Return the rhythm that reaches furthest back from the end, or None if none has held for three periods.

    The change in a period may depend on the phase: a lightweight spaceship has 9 cells and 12 by turns.
    """
    last = len(populations) - 1

    def breaks(start: Any, period: Any) -> Any:
        return populations[start] - 2 * populations[start + period] + populations[start + 2 * period] != 0

    periods = np.arange(1, last // 3 + 1)
    for back in range(min(_SHORTEST_RHYTHM, last // 3 + 1)):
        periods = periods[~breaks(last - back - 2 * periods, periods)]
    best = None
    for period in periods.tolist():
        if best and (best.since == 0 or (best.since + 2 * period <= last and breaks(best.since - 1, period))):
            continue
        broken = np.flatnonzero(breaks(np.arange(last - 2 * period + 1), period))
        since = int(broken[-1]) + 1 if len(broken) else 0
        if last - since >= 3 * period and (best is None or since < best.since):
            best = Rhythm(period, since)
    return best

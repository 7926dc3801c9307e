"""What becomes of a pattern on the open plane: it dies, repeats, moves, settles or grows.

The pattern is run in stretches, and after each its populations are searched for a rhythm. That is only a hint, since
a glider on its way to a block has a steady population too. Repeating is then proved from the cells. Growth is checked
by a jump far ahead, to well after anything in the pattern could have crossed it.
"""

from bisect import bisect_left
from contextlib import suppress

import numpy as np

from lifexl.life import census
from lifexl.life.analysis import Fate, Motion
from lifexl.life.census import MOST_CELLS
from lifexl.life.engine import Progress
from lifexl.life.objects import INFLUENCE, Point, cycle_of, groups, moved
from lifexl.life.plane.hashlife import HashLife, TooMuchWork
from lifexl.life.plane.parts import Part, lasting_parts
from lifexl.life.plane.populations import Counts, PopulationCounter, Rhythm, rhythm
from lifexl.life.plane.quadtree import Plane
from lifexl.life.rules import Rule

GUN, PUFFER = "gun", "puffer"

_SHORTEST_STRETCH, _LONGEST_STRETCH = 128, 4096
# The cells may take several periods of the population to repeat: a glider has 5 cells in each of its 4 phases.
_MULTIPLES = (4, 60, 56)
_SLOWEST_SPEED = 16  # generations for a cell, allowed for whatever may cross a growing pattern
_LONGEST_FIRED_PERIOD = 32
_MOST_COUNTED = 10**15


def follow(start: Plane, rule: Rule, gens: int, progress: Progress | None = None) -> Fate:
    """Look up to `gens` generations ahead, or as far as the bound on work allows."""
    with HashLife(rule, progress) as life:
        run = _Run(life, rule, start)
        with suppress(TooMuchWork):
            while life.done < gens and start.population < _MOST_COUNTED:
                run.go_on(gens - life.done)
                if fate := run.verdict():
                    return fate
        return Fate("unknown", run.populations.tolist(), objects=run.objects())


class _Run:
    """`plane` is the last generation in `populations`."""

    def __init__(self, life: HashLife, rule: Rule, start: Plane) -> None:
        self.life, self.rule = life, rule
        self.start = self.plane = start
        self.counter = PopulationCounter(life)
        self.populations: Counts = np.array([start.population])

    def go_on(self, most: int) -> None:
        length = min(most, _LONGEST_STRETCH, max(_SHORTEST_STRETCH, 1 << (self.life.done // 8).bit_length()))
        counts, plane = self.counter.during(self.plane, length), self.life.advance(self.plane, length)
        self.plane, self.populations = plane, np.concatenate((self.populations[:-1], counts, [plane.population]))
        self.life.passed(length, plane)

    def objects(self) -> census.Census:
        return census.find(frozenset(self.plane.points()), self.rule) if self.plane.population <= MOST_CELLS else {}

    def verdict(self) -> Fate | None:
        if not self.plane.population:
            empty_at = int(self.populations.argmin())
            return Fate("dies", [*self.populations[:empty_at].tolist(), 0, 0], 1, empty_at)
        beat = rhythm(self.populations)
        if beat is None:
            return None
        gains = self.populations[-beat.period :] - self.populations[-2 * beat.period : -beat.period]
        if gains.min() > 0:
            return self._growing(beat, int(gains.min()))
        if gains.any():
            return None
        for period in (beat.period * multiple for multiple in _MULTIPLES):
            if self.life.advance(self.plane, period).same(self.plane):
                return self._standing(period)
        for period in (beat.period * multiple for multiple in _MULTIPLES):
            if parts := lasting_parts(self.life, self.plane, period):
                return self._flying(parts, period)
        return None

    def _standing(self, multiple: int) -> Fate:
        period = next(n for n in _divisors(multiple) if self.life.advance(self.plane, n).same(self.plane))
        since = self._repeats_from(period, (0, 0))
        objects = {}
        if self.plane.population <= MOST_CELLS:
            objects = census.find(frozenset(self.plane.points()), self.rule, period)
        name = "still" if period == 1 else "oscillates"
        return Fate(name, self._counted(since + period), period, since, objects=objects)

    def _flying(self, parts: list[Part], multiple: int) -> Fate:
        period = next(n for n in _divisors(multiple) if self._all_repeat(parts, multiple // n, n))
        objects, escaped = (
            census.total(census.find(part.cells, self.rule, period) for part in chosen)
            for chosen in (parts, [part for part in parts if part.moves])
        )
        if len({part.shift for part in parts}) == 1:
            down, across = (distance * period // multiple for distance in parts[0].shift)
            since = self._repeats_from(period, (down, across))
            motion = Motion(across, down, period, since)
            return Fate("moves", self._counted(since + period), period, since, motion, objects, escaped)
        since = self._population_repeats_from(period)
        return Fate("settles", self._counted(since + period), period, since, None, objects, escaped)

    def _all_repeat(self, parts: list[Part], times: int, period: int) -> bool:
        """Whether each part makes its move in `times` equal steps of `period` generations."""
        if any(distance % times for part in parts for distance in part.shift):
            return False
        expected = {cell for cells, _, (down, across) in parts for cell in moved(cells, down // times, across // times)}
        return expected == set(self.life.advance(self.plane, period).points())

    def _counted(self, gens: int) -> list[int]:
        """The populations up to generation `gens`, which may lie a little ahead."""
        more = gens - self.life.done
        ahead = self.counter.during(self.plane, more + 1)[1:].tolist() if more > 0 else []
        return [*self.populations[: gens + 1].tolist(), *ahead]

    def _population_repeats_from(self, period: int) -> int:
        populations = np.array(self._counted(self.life.done + period))
        return int(np.flatnonzero(populations[period:] != populations[:-period]).max(initial=-1)) + 1

    def _repeats_from(self, period: int, shift: Point) -> int:
        """The first generation whose very cells come back after `period`, moved by `shift`."""

        def comes_back(generation: int) -> bool:
            plane = self.life.advance(self.start, generation)
            later = self.life.advance(plane, period)
            return moved(plane.points(), *shift) == set(later.points()) if any(shift) else later.same(plane)

        first = self._population_repeats_from(period)
        return first if comes_back(first) else bisect_left(range(self.life.done), True, first, key=comes_back)

    def _growing(self, beat: Rhythm, gain: int) -> Fate | None:
        bounds = self.plane.bounds()
        assert bounds
        periods = 8 + _SLOWEST_SPEED * max(bounds.height, bounds.width) // beat.period
        expected = self.plane.population + periods * int(self.populations[-1] - self.populations[-1 - beat.period])
        if self.life.advance(self.plane, periods * beat.period).population != expected:
            return None
        kind, times = self._source(beat.period)
        populations, period = self.populations.tolist(), beat.period * times
        return Fate("grows", populations, period, objects=self.objects(), gain=gain * times, kind=kind)

    def _source(self, period: int) -> tuple[str | None, int]:
        """What makes the growth, and in how many periods of the population that repeats.

        A period later, a gun and its stream have all the cells that they had, and some more at the stream's head.
        Failing that, as when a stray glider is about, all but the ships must be as it was. In a puffer the engine,
        which does not repeat when alone, has moved on.
        """
        later = {times: self.life.advance(self.plane, times * period) for times in (1, 2, 3, 4)}
        if not self.life.advance(self.plane, 1).holds(self.plane):
            for times, plane in later.items():
                if plane.holds(self.plane):
                    return GUN, times
        if self.plane.population > MOST_CELLS:
            return None, 1
        debris, engine = self._without_ships(self.plane)
        for times, plane in later.items():
            later_debris, later_engine = self._without_ships(plane)
            if (later_debris, later_engine) == (debris, engine):
                return GUN, times
        return PUFFER if engine - later_engine else None, 1

    def _without_ships(self, plane: Plane) -> tuple[set[Point], set[Point]]:
        """The cells of what repeats in its place, and of what does not repeat."""
        debris, engine = set[Point](), set[Point]()
        for group in groups(plane.points(), INFLUENCE):
            cycle = cycle_of(group, self.rule, _LONGEST_FIRED_PERIOD)
            if cycle is None or not cycle.moves:
                (debris if cycle else engine).update(group)
        return debris, engine


def _divisors(number: int) -> list[int]:
    return [n for n in range(1, number + 1) if number % n == 0]

"""Counting the objects on a board: by name if they have one, and else by apgcode."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from lifexl.life import library
from lifexl.life.engine import Grid, generations
from lifexl.life.formats import apgcode
from lifexl.life.objects import INFLUENCE, Points, at_origin, cycle_of, groups, moved, orientations, points_of
from lifexl.life.pattern import cropped
from lifexl.life.rules import CONWAY, Rule, wrapped_axes
from lifexl.life.world import World

OTHER = "other"
MOST_CELLS = 100_000

# Some objects fall into pieces in some phases, so wide groups are tried before narrow ones.
_REACHES, _WIDE_REACHES = (2, 1), (12, 7, 2, 1)
_MOST_CELLS_FOR_WIDE = 3000
_MOST_CELLS_FOR_CODES = 20_000
_MOST_CELLS_IN_A_CODE = 60
_LONGEST_PERIOD = 200

# The common still lifes that are not built in.
_STILL_LIFES = {
    "xs6_39c": "aircraft-carrier",
    "xs8_25ak8": "long-barge",
    "xs8_35ac": "long-ship",
    "xs8_69ic": "mango",
    "xs10_g8o652z01": "boat-tie",
    "xs12_g8o653z11": "ship-tie",
    "xs14_69bqic": "paperclip",
    "xs14_g88m952z121": "half-bakery",
}


def census(cells: Grid, world: World, period: int | None = None) -> dict[str, int]:
    """The objects on a bounded board, which has that `period` if it repeats."""
    wrap_x, wrap_y = wrapped_axes(world.wrap)
    for axis, wraps in enumerate((wrap_y, wrap_x)):
        if wraps:
            cells = np.roll(cells, -_quietest_line(cells.any(axis=1 - axis)), axis)
    return count(points_of(cells), world.rule, period)


def count(points: Points, rule: Rule, period: int | None = None) -> dict[str, int]:
    """How many there are of each object, commonest first.

    Under Conway's rule the common ones are known by sight. Given a `period` within which all repeat, the others are
    run alone, under any rule, to find their apgcodes.
    """
    longest = min(period, _LONGEST_PERIOD) if period and len(points) <= _MOST_CELLS_FOR_CODES else 0
    if not rule.has_open_plane or (rule != CONWAY and not longest):
        return {}
    reaches = _WIDE_REACHES if len(points) <= _MOST_CELLS_FOR_WIDE else _REACHES
    names = list(_names(points, reaches, rule, longest))
    if None in names and rule == CONWAY and (guns := list(_guns(points))):
        rest = points.difference(*(cells for _, cells in guns))
        names = [*(name for name, _ in guns), *_names(rest, reaches, rule, longest)]
    return total([Counter(name or OTHER for name in names)])


def total(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    together = Counter[str]()
    for some in counts:
        together.update(some)
    return dict(sorted(together.items(), key=lambda item: (item[0] == OTHER, -item[1], item[0])))


def _quietest_line(used: ArrayLike) -> int:
    """The middle of the widest empty band: where to cut a wrapped board without cutting an object."""
    lines = np.flatnonzero(used)
    if not len(lines):
        return 0
    gaps = np.diff(lines, append=lines[0] + np.size(used))
    return int(lines[gaps.argmax()] + (gaps.max() + 1) // 2)


def _names(points: Points, reaches: tuple[int, ...], rule: Rule, longest: int) -> Iterator[str | None]:
    """A name for each object, and None for each piece that is none."""
    for group in groups(points, reaches[0]):
        if rule == CONWAY and (known := _known().get(at_origin(group))):
            yield known[0]
            continue
        pieces = list(_names(group, reaches[1:], rule, longest)) if len(reaches) > 1 else [None]
        name = _name_by_running(group, rule, longest) if longest and None in pieces else None
        yield from [name] if name else pieces


def _name_by_running(group: Points, rule: Rule, longest: int) -> str | None:
    cycle = cycle_of(group, rule, longest)
    if cycle is None:
        return None
    name, period = _known().get(at_origin(group), (OTHER, 0))
    if period == cycle.period:
        return name
    if len(group) > _MOST_CELLS_IN_A_CODE:
        return OTHER
    prefix = f"xq{cycle.period}" if cycle.moves else f"xp{cycle.period}" if cycle.period > 1 else f"xs{len(group)}"
    return apgcode.write(prefix, (form for phase in cycle.phases for form in orientations(phase)))


def _phases(cells: Grid, count: int, room: int) -> list[Grid]:
    return list(islice(generations(np.pad(cells, room), World()), count))


@cache
def _known() -> dict[Points, tuple[str, int]]:
    """Each form of each named object, with its name and period."""
    objects = [(name, apgcode.read(code, name).cells, 1) for code, name in _STILL_LIFES.items()]
    objects += [(c.name, c.cells, c.period) for c in library.CLASSICS if c.period and c.kind != library.GUN]
    return {
        at_origin(points_of(form)): (name, period)
        for name, cells, period in objects
        for phase in _phases(cells, period, 8)
        for form in orientations(cropped(phase)[0])
    }


def _guns(points: Points) -> Iterator[tuple[str, Points]]:
    """The built-in guns among `points`. Each is looked for by the few cells that it has in all of its phases."""
    if len(points) > _MOST_CELLS_FOR_WIDE:
        return
    for gun in (classic for classic in library.CLASSICS if classic.kind == library.GUN):
        for turn, fixed in enumerate(orientations(np.logical_and.reduce(_gun_phases(gun)))):
            (top, left), *others = sorted(points_of(fixed))
            for down, across in moved(points, -top, -left):
                if all((row + down, column + across) in points for row, column in others):
                    placed = (moved(phase, down, across) for phase in _gun_alone(gun, turn))
                    if cells := max(filter(points.issuperset, placed), key=len, default=None):
                        yield gun.name, cells


@cache
def _gun_phases(gun: library.Classic) -> list[Grid]:
    """Two periods, since the first may lack a glider that is on its way out."""
    assert gun.period
    return _phases(gun.cells, 2 * gun.period, gun.period // 2 + 8)


@cache
def _gun_alone(gun: library.Classic, turn: int) -> set[Points]:
    """The gun's phases in one orientation, without the gliders that have come clear."""
    phases = (groups(points_of(orientations(phase)[turn]), INFLUENCE) for phase in _gun_phases(gun))
    return {
        frozenset().union(*(group for group in phase if _known().get(at_origin(group)) != ("glider", 4)))
        for phase in phases
    }

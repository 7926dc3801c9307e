"""Counting the objects on a board: by name if they have one, and otherwise by apgcode.

Live cells are grouped by how near they lie, and each group is looked up among the shapes of the named objects. A group
that is not there is split into narrower groups, or run alone to see whether it repeats.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lifexl.life import library
from lifexl.life.engine import generations
from lifexl.life.formats import apgcode
from lifexl.life.grid import Grid, cropped
from lifexl.life.objects import (
    INTERACTION_RANGE,
    MAX_OBJECT_AREA,
    Points,
    at_origin,
    cells_of,
    corner_of,
    cycle_of_points,
    generations_alone,
    groups,
    moved,
    orientations,
    points_of,
    size_of,
)
from lifexl.life.rules import CONWAY, Rule, wrapped_axes
from lifexl.life.world import World

OTHER = "other"
MOST_CELLS = 100_000  # callers take no census of a larger population

# Some objects fall into pieces in some phases, so wide groups are tried before narrow ones.
_REACHES, _WIDE_REACHES = (2, 1), (12, 7, 2, 1)
_MOST_CELLS_FOR_WIDE = 3000
_MOST_CELLS_FOR_CODES = 20_000
_MOST_CELLS_IN_A_CODE = 60
_LONGEST_PERIOD = 200
_MOST_CELL_GENERATIONS = 500_000

# The common still lifes that are not in library.py, by apgcode.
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


class ObjectKind(NamedTuple):
    """One kind of object in a census.

    `name` is the object's name, its apgcode, or OTHER. An object with no name may have a `description`, in which {}
    marks the place for the s of a plural.
    """

    name: str = OTHER
    description: str = ""


Census = dict[ObjectKind, int]


def census(cells: Grid, world: World, period: int | None = None) -> Census:
    """Count the objects on a bounded board. `period` is the board's period, if it is known to repeat."""
    wrap_x, wrap_y = wrapped_axes(world.wrap)
    for axis, wraps in enumerate((wrap_y, wrap_x)):
        if wraps:
            cells = np.roll(cells, -_middle_of_widest_gap(cells.any(axis=1 - axis)), axis)
    return find(points_of(cells), world.rule, period)


def find(points: Points, rule: Rule, period: int | None = None) -> Census:
    """Count each kind of object among `points`, commonest first.

    Under Conway's rule the common objects are looked up by their shapes. If the caller gives a `period` within which
    all the objects repeat, the others are run alone, under any rule, to find their apgcodes.
    """
    longest = min(period, _LONGEST_PERIOD) if period and len(points) <= _MOST_CELLS_FOR_CODES else 0
    if not rule.has_open_plane or (rule != CONWAY and not longest):
        return {}
    reaches = _WIDE_REACHES if len(points) <= _MOST_CELLS_FOR_WIDE else _REACHES
    found = list(_objects(points, reaches, rule, longest))
    if None in found and period and len(points) * period <= _MOST_CELL_GENERATIONS:
        parts = _independent_parts(points, rule, period)
        found = [each for part in parts for each in _whole_or_pieces(part, reaches, rule, period)] or found
    if None in found and rule == CONWAY and (guns := list(_guns(points))):
        rest = points.difference(*(cells for _, cells in guns))
        found = [*(ObjectKind(name) for name, _ in guns), *_objects(rest, reaches, rule, longest)]
    return total([Counter(each or ObjectKind() for each in found)])


def total(counts: Iterable[Census]) -> Census:
    """Add up several censuses. The commonest object comes first, and OTHER last."""
    together = Counter[ObjectKind]()
    for some in counts:
        together.update(some)
    return dict(sorted(together.items(), key=lambda item: (item[0].name == OTHER, -item[1], item[0])))


def by_name(found: Census) -> dict[str, int]:
    names = Counter[str]()
    for each, count in found.items():
        names[each.name] += count
    return dict(names)


def _middle_of_widest_gap(used: ArrayLike) -> int:
    """Return the middle of the widest empty band, where a wrapped board can be cut without cutting an object."""
    lines = np.flatnonzero(used)
    if not len(lines):
        return 0
    gaps = np.diff(lines, append=lines[0] + np.size(used))
    return int(lines[gaps.argmax()] + (gaps.max() + 1) // 2)


def _objects(points: Points, reaches: tuple[int, ...], rule: Rule, longest: int) -> Iterator[ObjectKind | None]:
    """Yield each object among `points`, and None for each piece that is not recognised as one.

    Cells are grouped by the first of `reaches`, and an unknown group is split by the next. `longest` is the longest
    period to look for by running a group alone, or 0 for no running.
    """
    for group in groups(points, reaches[0]):
        if rule == CONWAY and (known := _known_shapes().get(at_origin(group))):
            yield ObjectKind(known[0])
            continue
        pieces = list(_objects(group, reaches[1:], rule, longest)) if len(reaches) > 1 else [None]
        whole = _identify_by_running(group, rule, longest) if longest and None in pieces else None
        yield from [whole] if whole else pieces


def _whole_or_pieces(part: Points, reaches: tuple[int, ...], rule: Rule, period: int) -> list[ObjectKind | None]:
    """Return the objects in `part`. If some piece is not recognised, take the whole part as one object."""
    pieces = list(_objects(part, reaches, rule, min(period, _LONGEST_PERIOD)))
    return [_identify_by_running(part, rule, period)] if None in pieces else pieces


def _independent_parts(points: Points, rule: Rule, period: int) -> list[Points]:
    """Split `points` into groups that never come near each other within a period.

    A gun, its gliders and their eater make one group. The list is empty if the cells are spread too widely to be run.
    """
    if np.prod(size_of(points), dtype=object) > MAX_OBJECT_AREA:
        return []
    trail, (top, left) = set(points), corner_of(points)
    for cells, down, across in islice(generations_alone(cells_of(points), rule), period):
        if cells.size > MAX_OBJECT_AREA:
            return []
        trail |= moved(points_of(cells), top + down, left + across)
    return [piece & points for piece in groups(trail, INTERACTION_RANGE)]


def _identify_by_running(group: Points, rule: Rule, longest: int) -> ObjectKind | None:
    """Run `group` alone, and name or describe it. Return None if it does not repeat within `longest` generations."""
    cycle = cycle_of_points(group, rule, longest)
    if cycle is None:
        return None
    name, period = _known_shapes().get(at_origin(group), (OTHER, 0))
    if period == cycle.period:
        return ObjectKind(name)
    kind, prefix = ("spaceship", "xq") if cycle.moves else ("oscillator", "xp")
    kind, prefix = f"period-{cycle.period} {kind}", f"{prefix}{cycle.period}"
    if cycle.period == 1 and not cycle.moves:
        kind, prefix = "still life", f"xs{len(group)}"
    description = f"{kind}{{}} of {min(int(phase.sum()) for phase in cycle.phases):,} cells"
    if len(group) > _MOST_CELLS_IN_A_CODE or cycle.period > _LONGEST_PERIOD or not rule.is_isotropic:
        return ObjectKind(OTHER, description)
    return ObjectKind(
        apgcode.write(prefix, (form for phase in cycle.phases for form in orientations(phase))), description
    )


def _phases(cells: Grid, count: int, room: int) -> list[Grid]:
    return list(islice(generations(np.pad(cells, room), World()), count))


@cache
def _known_shapes() -> dict[Points, tuple[str, int]]:
    """Map each phase and orientation of each named object to its name and period."""
    objects = [(name, apgcode.read(code, name).cells, 1) for code, name in _STILL_LIFES.items()]
    objects += [(c.name, c.cells, c.period) for c in library.CLASSICS if c.period and c.kind in library.REPEATING]
    return {
        at_origin(points_of(form)): (name, period)
        for name, cells, period in objects
        for phase in _phases(cells, period, 8 + period // 2)
        for form in orientations(cropped(phase)[0])
    }


def _guns(points: Points) -> Iterator[tuple[str, Points]]:
    """Yield the name and the cells of each built-in gun among `points`.

    A gun is looked for by the few cells that are alive in all of its phases.
    """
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
    """Return two periods of the gun, because the first may lack a glider that is on its way out."""
    assert gun.period
    return _phases(gun.cells, 2 * gun.period, gun.period // 2 + 8)


@cache
def _gun_alone(gun: library.Classic, turn: int) -> set[Points]:
    """Return the gun's phases in orientation number `turn`, without the gliders that have come clear of it."""
    phases = (groups(points_of(orientations(phase)[turn]), INTERACTION_RANGE) for phase in _gun_phases(gun))
    return {
        frozenset().union(*(group for group in phase if _known_shapes().get(at_origin(group)) != ("glider", 4)))
        for phase in phases
    }

"""The stamp operation: placing a pattern on a board, which may grow to take it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.board.changing import changes
from lifexl.board.changing.reframing import reframed
from lifexl.board.finding.place import Where
from lifexl.life import library
from lifexl.life.engine import advance
from lifexl.life.grid import Grid, cropped, turned
from lifexl.life.library import Classic
from lifexl.life.pattern import Pattern
from lifexl.life.rules import CONWAY, OPEN
from lifexl.life.state import State
from lifexl.life.world import World
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops import edit
from lifexl.ops.resize import store_resized
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.storage.targets import load_pattern
from lifexl.themes import screen
from lifexl.workbook.kinds import Kind
from lifexl.workbook.shortcuts import DEFAULT_KEYS

_ROOM = 4  # dead cells between a pattern and a new edge
_TRIAL_GENS, _LARGEST_TRIAL = 600, 100_000  # generations, and cells


def stamp_source(board: Board, source: object, at: str | None, rotate: int, flip: str | None, grow: bool) -> Result:
    """Load the pattern in `source`, turn and flip it, and stamp it."""
    found = load_pattern(source, Where(), board.world.rule).whole()
    return (stamp_growing if grow else stamp)(board, replace(found, cells=turned(found.cells, rotate, flip)), at)


def stamp(board: Board, pattern: Pattern, at: str | None = None) -> Result:
    """Replace the cells under `pattern`. Its top left corner goes at the cell `at`, and by default it is centred.

    If the workbook stores the open plane, the pattern may reach outside the window.
    """
    board = edit.editable(board, [at] if at else [])
    state, notes = _stamped(board, pattern, at)
    return edit.put(replace(board, notes=(*board.notes, *notes)), state)


def stamp_growing(board: Board, pattern: Pattern, at: str | None, keys: Mapping[str, str] = DEFAULT_KEYS) -> Result:
    """Stamp `pattern`, and first enlarge the board if the pattern does not fit."""
    shape, at = room_for(board, pattern, at)
    if shape == board.area.shape:
        return stamp(board, pattern, at)
    notes = [*board.check(), f"the board has grown to {shape[1]}x{shape[0]}"]
    grown = reframed(board, Area.at(board.area.top, board.area.left, *shape), takes_in_cells=False)
    state, more = _stamped(grown, pattern, at)
    return store_resized(replace(grown, state=state), board.area, notes + more, keys)


def room_for(board: Board, pattern: Pattern, at: str | None) -> tuple[tuple[int, int], str | None]:
    """Return the shape that the board needs to hold `pattern`, and the cell where the pattern then goes.

    If the pattern already fits, they are the board's own shape and `at`.
    """
    area, place = board.area, _pattern_area(board, pattern, at)
    if area.covers(place):
        return area.shape, at
    if at:
        return _at_least(area, place.bottom - area.top + 1 + _ROOM, place.right - area.left + 1 + _ROOM), at
    shape, classic = _at_least(area, place.height + 2 * _ROOM, place.width + 2 * _ROOM), library.lookup(pattern.name)
    if not (classic and classic.kind == library.GUN and np.array_equal(classic.cells, pattern.cells)):
        return shape, None
    if _edges_break(classic, screen.laid_out(classic, shape), board.world):
        shape = _at_least(area, *screen.laid_out(classic, None).shape)
    _, down, across = cropped(screen.laid_out(classic, shape))
    return shape, str(Area.at(area.top + down, area.left + across))


def _at_least(area: Area, height: int, width: int) -> tuple[int, int]:
    return max(area.height, height), max(area.width, width)


def _pattern_area(board: Board, pattern: Pattern, at: str | None) -> Area:
    """Return the cells that `pattern` would cover. They may reach outside the board."""
    area = board.area
    height, width = pattern.whole().fitted_to(*area.shape).shape
    if at is None:
        return Area.at(area.top + (area.height - height) // 2, area.left + (area.width - width) // 2, height, width)
    return Area.at(*edit.on_board(board, at)[:2], height, width)


def _stamped(board: Board, pattern: Pattern, at: str | None) -> tuple[State, list[str]]:
    """Return the board's state with `pattern` on it, and notes."""
    area, pattern = board.area, pattern.whole().for_rule(board.world.rule)
    target = _pattern_area(board, pattern, at)
    can_overhang = board.world.is_open and board.record is not None
    if not area.covers(target) and not can_overhang:
        needed = Area(area.top, area.left, target.bottom, target.right) if at else target
        size = f"{needed.width}x{needed.height}"
        raise board.refusal(
            f"is {area.width}x{area.height}, and the {target.width}x{target.height} pattern does not fit"
            + (f" at {target.corner}: there it needs a board of {size}." if at else f": it needs {size}."),
            *(["Place it elsewhere"] if target.height <= area.height and target.width <= area.width else []),
            board.more_room_remedy("{1}x{0}".format(*room_for(board, pattern, at)[0])),
        )
    notes = list(pattern.notes)
    if pattern.world.rule not in (None, board.world.rule):
        notes.append(
            f"{pattern.name} is meant for the rule {pattern.world.rule}, and this board's is {board.world.rule}"
        )
    figure = pattern.fitted_to(*area.shape)
    classic = library.lookup(pattern.name) if area.covers(target) else None
    if classic and _edges_break(classic, changes.carried(figure, target, area), board.world):
        more_room = Remedy("give it more room with ", Command("resize"))
        no_edges = Remedy("take them away with ", Command("format", (), (Option("wrap", OPEN),)))
        remedies = () if board.kind is Kind.FORMULAS else (more_room, no_edges)
        notes.append(Note(f"the board's edges will break up the {pattern.name} here", *remedies))
    return changes.stamped(board.state, figure, target.top - area.top, target.left - area.left), notes


def _edges_break(classic: Classic, alone: Grid, world: World) -> bool:
    """Return whether the board's edges would destroy a built-in gun or oscillator.

    `alone` is the board with nothing else on it. It is run for a whole number of periods, to see if a cell goes
    missing.
    """
    if not classic.period or classic.kind not in (library.GUN, library.OSCILLATOR):
        return False
    if world.is_open or world.rule != CONWAY or alone.size > _LARGEST_TRIAL:
        return False
    later, _ = advance(alone, _TRIAL_GENS - _TRIAL_GENS % classic.period, world)
    return bool((alone > later).any())

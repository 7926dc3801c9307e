"""The public way to step an array, with edges (engine.py) or on the open plane (plane/)."""

from numpy.typing import ArrayLike

from lifexl.life.engine import advance, check_gens
from lifexl.life.grid import Grid, as_grid
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import parse_wrap
from lifexl.life.world import World


def evolve(cells: ArrayLike, gens: int = 1, rule: str = "B3/S23", wrap: str = "none") -> Grid:
    """Return a new uint8 array: the 2-D array of 0s and 1s `cells`, `gens` generations later.

    `wrap` is none (dead cells all round), x (left joins right), y (top joins bottom), both, or open: the
    array is a window on an endless plane, and what has left it may come back, but is not returned.
    Under a Generations rule a cell may also be dying, in a state from 2 up. Once a bounded board repeats,
    whole periods are skipped.
    """
    world = World(parse_rule(rule), parse_wrap(wrap))
    grid, gens = as_grid(cells, world.rule.states), check_gens(gens)
    if not world.is_open:
        return advance(grid, gens, world)[0]
    from lifexl.life.plane import window

    return window.advance(grid, window.Outside(), gens, world.rule)[0]

"""The public way to step an array, with edges (engine.py) or on the open plane (plane/)."""

from numpy.typing import ArrayLike

from lifexl.life.engine import advance, check_gens
from lifexl.life.grid import Grid, as_grid
from lifexl.life.plane import window
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import parse_wrap
from lifexl.life.world import World


def evolve(cells: ArrayLike, gens: int = 1, rule: str = "B3/S23", wrap: str = "none") -> Grid:
    """Return the board `cells` as it is `gens` generations later, as a new numpy array of uint8.

    `cells` is a 2-D array or nested lists, with 1 for a live cell and 0 for a dead one. `rule` is a name such as
    "HighLife", or is written like "B3/S23": born with 3 neighbours, survives with 2 or 3. Under a Generations rule a
    cell may also be dying, in a state from 2 up.

    `wrap` says what happens at the edges: "none" (dead cells all round), "x" (left joins right), "y" (top joins
    bottom), "both", or "open". With "open" the array is a window on an endless plane. Cells that leave the window live
    on and may come back, but only the window is returned.

    Once a board with edges repeats, whole periods are skipped, so `gens` may be very large.
    """
    world = World(parse_rule(rule), parse_wrap(wrap))
    grid, gens = as_grid(cells, world.rule.states), check_gens(gens)
    if not world.is_open:
        return advance(grid, gens, world)[0]
    return window.advance(grid, window.Outside(), gens, world.rule)[0]

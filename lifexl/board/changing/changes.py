"""Changes to the cells, as pure functions of a State. The commands, the add-in and the player share them.

A `part` of the board is a pair of slices, for its rows and its columns.
"""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifexl.errors import UsageError, suggestion
from lifexl.life.grid import Grid
from lifexl.life.plane.quadtree import Box, Plane
from lifexl.life.plane.window import NOTHING_OUTSIDE, split
from lifexl.life.state import State
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area

Part = tuple[slice, slice]

FILLS = ("random", "dead", "live", "invert", "stripes")
DEFAULT_DENSITY = 1 / 3
WHOLE_BOARD: Part = (slice(None), slice(None))


def random_cells(shape: tuple[int, ...], density: float | None, seed: int | None) -> Grid:
    density = DEFAULT_DENSITY if density is None else density
    if not 0 <= _as_number(density) <= 1:
        shown = f"{float(density):g}" if isinstance(density, Real) else repr(density)
        raise UsageError(f"A density is the share of cells alive, from 0 to 1, not {shown}.", "Try 0.33")
    check_seed(seed)
    # numpy promises the same raw bits for a seed in every version. It makes no such promise for random().
    bits = np.random.PCG64(seed)
    rows = [bits.random_raw(shape[1]) >> np.uint64(11) < float(density) * 2**53 for _ in range(shape[0])]
    return np.array(rows, np.uint8)


def check_seed(seed: object) -> None:
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise UsageError(f"A seed is a whole number from 0 up, not {seed!r}.")


def _as_number(density: float) -> float:
    """Return `density` as a float, or -1 if it is not a number."""
    try:
        return -1 if isinstance(density, str | bytes) else float(density)
    except (TypeError, ValueError):
        return -1


def filled(
    state: State, how: str, density: float | None = None, seed: int | None = None, part: Part = WHOLE_BOARD
) -> State:
    """Return `state` with `part` filled in the way that `how` names.

    Filling the whole board starts again at generation 0. It also clears the plane outside the window, except for
    `invert`.
    """
    if how not in FILLS:
        raise UsageError(f"{how!r} is not a way to fill.{suggestion(str(how), FILLS)}", f"Use {', '.join(FILLS)}")
    if how != "random" and (density is not None or seed is not None):
        raise UsageError(
            f"A density and a seed go with fill random, not fill {how}.",
            Remedy("Leave out ", Option("density"), " and ", Option("seed")),
        )
    cells = state.cells.copy()
    chosen = cells[part]
    if how == "random":
        chosen[:] = random_cells(chosen.shape, density, seed)
    elif how == "invert":
        chosen[:] = chosen == 0
    elif how == "stripes":
        chosen[0::2], chosen[1::2] = 1, 0
    else:
        chosen[:] = how == "live"
    if chosen.shape != cells.shape:
        return state.edited(cells)
    return state.restarted(cells, state.outside if how == "invert" else NOTHING_OUTSIDE)


def toggled(state: State, parts: Iterable[Part]) -> State:
    """Return `state` with the cells of `parts` flipped: a dead cell comes alive, and any other dies.

    A cell that is in two of the parts is flipped once.
    """
    cells = state.cells.copy()
    for part in parts:
        cells[part] = state.cells[part] == 0
    return state.edited(cells)


def stamped(state: State, figure: Grid, row: int, column: int) -> State:
    """Return `state` with `figure` replacing the cells from (row, column) on. Any overhang goes on the open plane."""
    (height, width), cells = figure.shape, state.cells.copy()
    if 0 <= row <= cells.shape[0] - height and 0 <= column <= cells.shape[1] - width:
        cells[row : row + height, column : column + width] = figure
        return state.edited(cells)
    outside = state.outside
    box = Box(outside.top + row, outside.left + column, height, width)
    plane = outside.whole_plane(cells).without(box) | Plane.of(figure, box.top, box.left)
    return state.edited(*split(plane, outside.box(cells.shape)))


def carried(values: NDArray[Any], old: Area, new: Area) -> NDArray[Any]:
    """Return the cells or ages that lie at `old` on the sheet, cropped and padded with 0 to fit the area `new`."""
    shown = np.zeros(new.shape, values.dtype)
    if shared := old.overlap(new):
        shown[shared.within(new)] = values[shared.within(old)]
    return shown


def restarted_on_plane(state: State, shape: tuple[int, int]) -> State:
    """Return generation 0, whose cells `state` holds. The window goes back to where it was then, but has `shape`."""
    outside = state.start_outside
    return state.restarted(*split(outside.whole_plane(state.cells), outside.box(shape)))

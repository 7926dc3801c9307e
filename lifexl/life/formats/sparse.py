"""Converting between the pattern formats and the open plane, for patterns that no board can hold."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from lifexl.errors import BoardError
from lifexl.life.formats import common
from lifexl.life.formats.common import BadPattern, Header, Runs
from lifexl.life.grid import fits_a_board
from lifexl.life.pattern import Pattern
from lifexl.life.plane.hashlife import MOST_SQUARES
from lifexl.life.plane.quadtree import LEAF, STRIDE, Box, Plane, Point, leaf_cells
from lifexl.life.plane.window import best_view, split
from lifexl.life.rules import OPEN
from lifexl.life.world import World

_DEFAULT_WINDOW = (200, 200)
MAX_LEVEL = 128  # the level of the largest plane that is read
# Golly's y is lifexl's row + 1. With that offset, the squares of a macrocell file line up with the quadtree's.
GOLLY_ROW_OFFSET = 1

_MOST_CROSSINGS = 1_000_000
_MOST_RLE_CELLS = 10_000_000
_WINDOW_COMMENT = re.compile(r"lifexl window: (\d{1,5})x(\d{1,5}) at (-?\d{1,38}),(-?\d{1,38})\b")


def window_comments(world: World, box: Box) -> list[str]:
    """Return the comments that let lifexl read the file back with the same window."""
    window = f"lifexl window: {box.width}x{box.height} at {box.left},{box.top}"
    return [f"#C {common.board_comment(world)}", f"#C {window}"]


def stated_window(comments: Iterable[str]) -> Box | None:
    """Return the window that `window_comments` wrote, or None."""
    for match in filter(None, map(_WINDOW_COMMENT.search, comments)):
        width, height, left, top = map(int, match.groups())
        if width and height and fits_a_board(width, height):
            return Box(top, left, height, width)
    return None


def pattern_of(plane: Plane, name: str, header: Header, window: Box | None = None) -> Pattern:
    """Return `plane` as a pattern, seen through `window` if its file states one.

    Otherwise the pattern is plain cells if a board can hold them, and a window on the busiest part if not.
    """
    bounds = plane.bounds() or Box(0, 0, 1, 1)
    if header.shape and not fits_a_board(bounds.width, bounds.height):
        raise common.outside_its_grid(header.shape)
    if header.shape or (window is None and fits_a_board(bounds.width, bounds.height)):
        return common.placed(plane.window(bounds), name, header, bounds.left, bounds.top + GOLLY_ROW_OFFSET)
    if plane.level > MAX_LEVEL:
        raise BadPattern("spans astronomically many cells, past the limit of 10^38 a side. Cut out a part of it")
    cells, outside = split(plane, window or best_view(plane, _DEFAULT_WINDOW))
    return Pattern(cells, name, header.world._replace(wrap=OPEN), outside=outside, notes=header.notes)


def plane_of_points(points: Iterable[Point]) -> Plane:
    tiles: dict[Point, int] = defaultdict(int)
    for row, column in points:
        tiles[row // LEAF, column // LEAF] |= 1 << row % LEAF * STRIDE + column % LEAF
    _check_count(len(tiles), MOST_SQUARES)
    return Plane.of_tiles(tiles)


def plane_of_runs(runs: Runs, top: int, left: int) -> Plane:
    """Build a plane from runs whose places count from (top, left).

    Each run is cut into pieces, one for each leaf that it crosses.
    """
    (first_row, above), (first_column, before) = divmod(top, LEAF), divmod(left, LEAF)
    rows, starts, ends = runs.rows + above, runs.starts + before, runs.ends + before
    crossed = (ends - 1) // LEAF - starts // LEAF + 1
    _check_count(crossed.sum(dtype=float) - len(crossed), _MOST_CROSSINGS)
    run = np.repeat(np.arange(len(rows)), crossed)
    columns = starts[run] // LEAF + np.arange(len(run)) - (np.cumsum(crossed) - crossed)[run]
    low, high = (np.clip(edge[run] - columns * LEAF, 0, LEAF) for edge in (starts, ends))

    (tile_rows, row_ranks), (tile_columns, column_ranks) = (
        np.unique(places, return_inverse=True) for places in (rows[run] // LEAF, columns)
    )
    tiles, tile = np.unique(row_ranks * len(tile_columns) + column_ranks, return_inverse=True)
    _check_count(len(tiles), MOST_SQUARES)
    leaves = np.zeros((len(tiles), LEAF), "<i8")
    np.add.at(leaves, (tile, rows[run] % LEAF), (1 << high) - (1 << low))
    places = zip(
        tile_rows[tiles // len(tile_columns)].tolist(), tile_columns[tiles % len(tile_columns)].tolist(), strict=True
    )
    return Plane.of_tiles(
        {
            (first_row + row, first_column + column): int.from_bytes(lines.tobytes(), "little")
            for (row, column), lines in zip(places, leaves, strict=True)
        }
    )


def _check_count(count: float, most: int) -> None:
    if count > most:
        raise BadPattern(
            "has too many live cells, past the limit for this format. Save it from Golly as a macrocell (.mc) file"
        )


def runs_of(plane: Plane, bounds: Box) -> Runs:
    """Return the plane's live cells as runs, whose places count from the top left corner of `bounds`."""
    if plane.population > _MOST_RLE_CELLS or max(bounds.height, bounds.width) > common.LONGEST_RUN:
        raise BoardError(
            f"The plane has {plane.population:,} live cells within {bounds.width:,}x{bounds.height:,}, "
            "which is too much for RLE.",
            "Export it as a macrocell (.mc) file",
        )
    found = [np.zeros((0, 2), np.int64)]
    for top, left, bits in plane.leaves():
        found.append(np.argwhere(leaf_cells(bits)) + np.array([top - bounds.top, left - bounds.left]))
    points = np.concatenate(found)
    rows, columns = points[np.lexsort((points[:, 1], points[:, 0]))].T
    is_first = (np.diff(rows, prepend=-1) != 0) | (np.diff(columns, prepend=-2) != 1)
    return Runs(rows[is_first], columns[is_first], columns[np.roll(is_first, -1)] + 1)

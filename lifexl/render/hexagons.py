"""A board as a honeycomb. Each row lies half a cell to the left of the one above, so that neighbours touch."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from lifexl.life.grid import Grid


def extent(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return an upper bound on the honeycomb's height and width, in cell widths."""
    return shape[0] + 1, shape[1] + shape[0] // 2 + 1


def pixels(numbers: Grid, size: int, outside: int, line: int | None) -> Grid:
    """Return the colour number of each pixel, for cells of the colours `numbers` and hexagons `size` pixels wide.

    `outside` is the colour round the honeycomb, and `line` the colour between the hexagons, if any.
    """
    height, width = numbers.shape
    pairs, across = height // 2 + 1, width + height // 2
    # With every second row moved along by one cell, two rows of one cell each are a tile that repeats.
    staggered = np.full((2 * pairs + 2, across + 2), outside, np.uint8)
    for row, cells in enumerate(numbers):
        left = 1 + height // 2 - row // 2
        staggered[row + 1, left : left + width] = cells
    owners, is_line = _tile(size)
    tiles = np.empty((pairs, len(is_line), across, size), np.uint8)
    is_inside = np.zeros(tiles.shape, bool)
    for (down, right), is_own in owners.items():
        cells = staggered[1 + down :: 2, 1 + right :][:pairs, None, :across, None]
        np.copyto(tiles, cells, where=is_own[:, None])
        is_inside |= (cells != outside) & (is_own & is_line)[:, None]
    if line is not None:
        tiles[is_inside] = line
    pitch = len(is_line) // 2
    return tiles.reshape(pairs * 2 * pitch, across * size)[: height * pitch + pitch // 3 + 1]


@lru_cache(maxsize=2)
def _tile(size: int) -> tuple[dict[tuple[int, int], NDArray[np.bool_]], NDArray[np.bool_]]:
    """Return a mask of the tile's pixels for each cell that reaches into it, and a mask of the borders between cells.

    A pixel belongs to the cell whose centre is nearest.
    """
    pitch = max(1, round(size * 3**0.5 / 2))
    y, x = np.mgrid[: 2 * pitch, :size] + 0.5
    places = list(product((-1, 0, 1), (0, 1)))
    distances = np.array(
        [np.hypot(y - (row + 2 / 3) * pitch, x - (column + 0.5 - row % 2 / 2) * size) for row, column in places]
        + [np.hypot(y - 2 / 3 * pitch, x + 0.5 * size), np.hypot(y - 8 / 3 * pitch, x - 0.5 * size)]
    )
    nearest, next_nearest = np.sort(distances, axis=0)[:2]
    owner = distances[: len(places)].argmin(axis=0)
    return {place: owner == index for index, place in enumerate(places)}, next_nearest - nearest < 1.1

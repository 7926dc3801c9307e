"""A board as a workbook stores it: a string for each row, with . for a dead cell and O for a live one.

A dying cell is the Braille character whose number is its state, because there are 256 of those and none has a meaning
to a spreadsheet. workbook/macros/vba/Dying.bas writes them too.
"""

import re

import numpy as np

from lifexl.life.grid import Grid, fits_a_board

_BRAILLE = 0x2800
_CHARACTERS = np.array([ord("."), ord("O"), *range(_BRAILLE + 2, _BRAILLE + 256)], "<u2")


def write(cells: Grid) -> list[str]:
    return [_CHARACTERS[row].tobytes().decode("utf-16-le") for row in cells]


def read(rows: list[str]) -> Grid:
    """Return the cells that `rows` hold. Raise ValueError if they are not a board."""
    width = max(1, *map(len, rows))
    if not fits_a_board(width, len(rows)) or not all(re.fullmatch("[.O\u2802-\u28ff]*", row) for row in rows):
        raise ValueError("these rows are no board")
    codes = np.frombuffer("".join(row.ljust(width, ".") for row in rows).encode("utf-16-le"), "<u2")
    return np.where(codes > _BRAILLE, codes.astype(np.uint8), codes == ord("O")).reshape(len(rows), width)

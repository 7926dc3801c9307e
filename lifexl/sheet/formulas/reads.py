"""The cells that each formula of a sheet reads.

A sheet may have tens of thousands of formulas, but they are mostly copies that differ only in their rows and constants.
So only their few *shapes* are parsed, as shapes.py explains, and array operations then put each formula's rows back.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.sheet.area import LAST_ROW, WHOLE_SHEET, Area
from lifexl.sheet.formulas.shapes import Numbers, runs
from lifexl.sheet.formulas.tokens import ANYWHERE, TOKEN, Reach, Tokens
from lifexl.sheet.values import Codes, Formulas

# Up to WZZ. Beyond that, what looks like an address may be a name, such as YTD2020.
_COLUMN = r"\$?(?:[A-W][A-Z]{0,2}|[X-Z][A-Z]?)\$?"
# A token of a shape that is a plain address. The groups are its row numbers.
_ADDRESS = re.compile(rf"(?:[^:!]*!)?(?:{_COLUMN}(1)(?::{_COLUMN}(1))?|\$?(1):\$?(1))\)?")
_DIGITS = re.compile("[0-9]+")
_ROW_DIGITS = len(str(LAST_ROW))
# What a number in a formula is. Only one in a name, which may be a sheet's, is part of the formula's shape.
_CONSTANT, _ROW, _IN_NAME = range(3)
# The columns of the table that `_references` fills. A slot says which of the formula's numbers is a row, or is -1.
_SHEET, _AREA, _IS_RELATIVE, _SLOTS, _IS_STRETCHED, _WIDTH = 0, slice(1, 5), slice(5, 9), (9, 10), 11, 12


class Reads(NamedTuple):
    """Formula number `readers[i]` reads `areas[i]` on sheet number `sheets[i]`. An area is a row of four numbers."""

    readers: Codes
    sheets: Codes
    areas: Codes

    def reaching(self, sheet: int, area: Area) -> NDArray[np.bool_]:
        """Return a mask of the reads that may take in a cell of `area`."""
        overlaps = (self.areas[:, :2] <= area[2:]).all(axis=1) & (self.areas[:, 2:] >= area[:2]).all(axis=1)
        return np.asarray(((self.sheets == sheet) & overlaps) | (self.sheets == ANYWHERE))


def reads_of(formulas: Formulas, home: int, tokens: Tokens) -> Reads:
    """Return what the `formulas` of the sheet number `home` read."""
    numbers = Numbers("\0".join(formulas.texts).encode(errors="replace"))
    shapes, shape_of = _shapes(numbers)
    listed = [list(_references(shape, home, tokens)) for shape in shapes]
    table = np.array([row for rows in listed for row in rows], np.int32).reshape(-1, _WIDTH)
    firsts, shape_of = np.cumsum([0, *map(len, listed)]), shape_of[: len(formulas.texts)]
    readers, picks = runs(firsts[shape_of], firsts[shape_of + 1])

    areas = table[:, _AREA].take(picks, axis=0)
    for side, column in zip((0, 2), _SLOTS, strict=True):
        slots = table[:, column].take(picks)
        found = np.flatnonzero(slots >= 0)
        areas[found, side] = numbers.values(numbers.firsts[readers[found]] + slots[found], _ROW_DIGITS)
    if (formulas.sources != np.arange(len(formulas.sources))).any():
        places = np.stack([formulas.rows, formulas.columns] * 2, axis=1).astype(np.int32)
        areas += table[picks, _IS_RELATIVE] * (places - places[formulas.sources])[readers]
    for first, last in (areas.T[0::2], areas.T[1::2]):
        first[:], last[:] = np.minimum(first, last), np.maximum(first, last)
    _stretch(areas, readers, table[:, _IS_STRETCHED].take(picks) > 0)
    return Reads(readers, table[:, _SHEET].take(picks), areas.clip(1, np.array(WHOLE_SHEET[2:] * 2, np.int32)))


def _shapes(numbers: Numbers) -> tuple[list[str], Codes]:
    """Return the formulas' distinct shapes, and each formula's index among them."""
    shapes, shape_of = numbers.shapes()
    kinds = list(map(_kinds_of_numbers, shapes))
    firsts = np.cumsum([0, *map(len, kinds)])
    kind = np.array([each for some in kinds for each in some], np.uint8)[
        runs(firsts[shape_of], firsts[shape_of + 1])[1]
    ]
    is_kept, is_row = kind == _IN_NAME, np.flatnonzero(kind == _ROW)
    rows = numbers.values(is_row, _ROW_DIGITS)
    is_kept[is_row] = (rows < 1) | (rows > LAST_ROW)  # So A0 is a name.
    return numbers.shapes(is_kept) if is_kept.any() else (shapes, shape_of)


def _kinds_of_numbers(shape: str) -> list[int]:
    kinds = dict.fromkeys((found.start() for found in _DIGITS.finditer(shape)), _CONSTANT)
    for token in TOKEN.finditer(shape):
        if not token[0].startswith('"'):
            kinds |= {found.start(): _IN_NAME for found in _DIGITS.finditer(shape, *token.span())}
            kinds |= dict.fromkeys(_places_of_rows(token), _ROW)
    return list(kinds.values())


def _places_of_rows(token: re.Match[str]) -> list[int]:
    """Return where the row numbers of a plain address stand in its shape. Any other token has none."""
    address = _ADDRESS.fullmatch(token.string, *token.span())
    return [address.start(group) for group in range(1, 5) if address[group]] if address else []


def _references(shape: str, home: int, tokens: Tokens) -> Iterator[tuple[int, ...]]:
    """Yield a row of the table in `reads_of` for each area that `shape` reads."""
    slots = {found.start(): slot for slot, found in enumerate(_DIGITS.finditer(shape))}
    meanings = [(token, tokens.meaning(token[0], home)) for token in TOKEN.finditer(shape)]
    reach = Reach.NONE
    for _, meaning in meanings:
        reach |= meaning.reach
    for token, meaning in meanings:
        rows = [slots[place] for place in _places_of_rows(token)] or [-1]
        is_stretched = Reach.STRETCHES in reach and token[0].endswith(")")
        for sheet, area, is_relative in meaning.references:
            if Reach.WHOLE_SHEETS in reach:
                yield sheet, *WHOLE_SHEET, *[False] * 4, -1, -1, False
            else:
                yield sheet, *area, *is_relative, rows[0], rows[-1], is_stretched


def _stretch(areas: Codes, readers: Codes, is_stretched: NDArray[np.bool_]) -> None:
    """Make each area that `is_stretched` as high and as wide as any other that the same formula reads."""
    if is_stretched.any():
        largest = np.zeros((readers[-1] + 1, 2), areas.dtype)
        np.maximum.at(largest, readers, areas[:, 2:] - areas[:, :2])
        areas[is_stretched, 2:] = areas[is_stretched, :2] + largest[readers[is_stretched]]

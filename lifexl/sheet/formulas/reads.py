"""The cells that each formula of a sheet reads.

A sheet may have tens of thousands of formulas, but they are mostly copies that differ only in their row numbers. So
the formulas are split into tokens all at once, each token's row numbers are set aside, and only the few *shapes* that
remain are looked up. Array operations then put the rows back.

    formulas    SUM(B2:K2)   SUM(B3:K3)
    tokens      SUM(   B2:K2)   B3:K3)
    shapes      SUM(   B1:K1)
"""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.formulas.tokens import ANYWHERE, END, TOKEN, Reach, Tokens
from lifexl.sheet.values import Codes, Formulas

# Up to WZZ and 999,999. Beyond those, what looks like an address may be a name, such as YTD2020.
_COLUMN, _ROW = r"\$?(?:[A-W][A-Z]{0,2}+|[X-Z][A-Z]?+)\$?", r"([1-9]\d{0,5}+)"
# Splits a token that is a plain address round its row numbers. Any other token is all in the last group.
_ROWS = re.compile(rf"(?:((?:[^\0:!]*+!)?{_COLUMN}){_ROW}(?:(:{_COLUMN}){_ROW})?(\)?)|([^\0]*+))\0")
_TOP, _BOTTOM = 0, 2  # places in an area

_Key = TypeVar("_Key", bound=Hashable)


class Reads(NamedTuple):
    """Formula number `readers[i]` reads `areas[i]` on sheet number `sheets[i]`. An area is a row of four numbers."""

    readers: Codes
    sheets: Codes
    areas: Codes

    def reaching(self, sheet: int, area: Area) -> NDArray[np.bool_]:
        """Return a mask of the reads that may take in a cell of `area`."""
        overlaps = (self.areas[:, :2] <= area[2:]).all(axis=1) & (self.areas[:, 2:] >= area[:2]).all(axis=1)
        return np.asarray(((self.sheets == sheet) & overlaps) | (self.sheets == ANYWHERE))


def runs(starts: Codes, stops: Codes) -> tuple[Codes, Codes]:
    """Return every number from each start up to its stop, and before them the index of the run that each is in."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]


def numbered(items: Sequence[_Key]) -> tuple[list[_Key], Codes]:
    """Return the distinct items in order of appearance, and each item's index among them."""
    distinct = list(dict.fromkeys(items))
    numbers = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(numbers.__getitem__, items), np.int64, len(items))


def reads_of(formulas: Formulas, home: int, tokens: Tokens) -> Reads:
    """Return what the `formulas` of the sheet number `home` read."""
    texts, text_numbers = numbered(formulas.texts)
    of_texts, is_relative = _reads_of_texts(texts, home, tokens)
    firsts = of_texts.readers.searchsorted(np.arange(len(texts) + 1))
    readers, picks = runs(firsts[text_numbers], firsts[text_numbers + 1])
    places = np.stack([formulas.rows, formulas.columns], axis=1).astype(np.int64)
    moves = (places - places[formulas.sources])[readers]
    corners = of_texts.areas[picks] + is_relative[picks] * np.tile(moves, 2)
    first, second = corners[:, :2], corners[:, 2:]
    areas = np.hstack([np.minimum(first, second), np.maximum(first, second)])
    return Reads(readers, of_texts.sheets[picks], areas.clip(1, WHOLE_SHEET[2:] * 2))


def _reads_of_texts(texts: list[str], home: int, tokens: Tokens) -> tuple[Reads, Codes]:
    """Return what each text reads, in order, and for each read which of its four numbers are relative."""
    distinct, numbers = numbered(TOKEN.findall(END + END.join(texts)))
    owners = (numbers == 0).cumsum() - 1  # END is the first token
    shapes, shape_of, rows = _shapes(['""', *distinct[1:]])
    meanings = [tokens.meaning(shape, home) for shape in shapes]
    listed = [(each.sheet, *each.area, *each.is_relative) for meaning in meanings for each in meaning.references]
    firsts = np.cumsum([0, *(len(meaning.references) for meaning in meanings)])

    uses, picks = runs(firsts[shape_of[numbers]], firsts[shape_of[numbers] + 1])
    table, readers, token = np.array(listed, np.int64).reshape(-1, 9)[picks], owners[uses], numbers[uses]
    areas, is_relative = table[:, 1:5], table[:, 5:]
    areas[:, [_TOP, _BOTTOM]] = np.where(rows[token] > 0, rows[token], areas[:, [_TOP, _BOTTOM]])

    reach = np.zeros(len(texts) + 1, np.int64)
    np.bitwise_or.at(reach, owners, np.array([meaning.reach for meaning in meanings], np.int64)[shape_of[numbers]])
    is_last_argument = np.array([shape.endswith(")") for shape in shapes])[shape_of[token]]
    _stretch(areas, readers, is_last_argument & (reach[readers] & Reach.STRETCHES > 0))
    is_wide = reach[readers] & Reach.WHOLE_SHEETS > 0
    areas[is_wide], is_relative[is_wide] = WHOLE_SHEET, False
    return Reads(readers, table[:, 0], areas), is_relative


def _shapes(tokens: list[str]) -> tuple[list[str], Codes, Codes]:
    """Return the distinct shapes, each token's index among them, and its two row numbers or else two zeros."""
    heads, tops, middles, bottoms, ends, rests = zip(*_ROWS.findall(END.join(tokens) + END), strict=True)
    distinct, numbers = numbered(list(zip(heads, middles, ends, rests, strict=True)))
    shapes = [rest or f"{head}1{middle and middle + '1'}{end}" for head, middle, end, rest in distinct]
    top, bottom = (np.array([int(digits or 0) for digits in column]) for column in (tops, bottoms))
    return shapes, numbers, np.stack([top, np.where(bottom, bottom, top)], axis=1)


def _stretch(areas: Codes, readers: Codes, is_stretched: NDArray[np.bool_]) -> None:
    """Make each area that `is_stretched` as high and as wide as any other that the same formula reads."""
    if is_stretched.any():
        largest = np.zeros((readers[-1] + 1, 2), np.int64)
        np.maximum.at(largest, readers, abs(areas[:, 2:] - areas[:, :2]))
        areas[is_stretched, 2:] = areas[is_stretched, :2] + largest[readers[is_stretched]]

"""Reading what a pupil has entered: a name, a number or a board."""

import unicodedata
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.board.spelling.dying import split_off_dying
from lifexl.board.spelling.hints import Hints
from lifexl.board.spelling.marks import ONE, SPACE, ZERO, token
from lifexl.board.spelling.paint import read_paint
from lifexl.board.spelling.reading import FEW, describe
from lifexl.life.grid import Grid
from lifexl.ops.classwork.places import Place
from lifexl.sheet.layout import NO_FILL, Paint
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Formula, Value

_DEAD, _ALIVE, _BLANK, _UNREADABLE = range(4)
_MEANINGS = {ZERO: _DEAD, ONE: _ALIVE, "x": _ALIVE, None: _BLANK, SPACE: _BLANK}


class Drawing(NamedTuple):
    """A pupil's board. `is_touched` is False if the pupil left every cell blank.

    The `unreadable` cells count as dead in `cells`, and `what_is_unreadable` describes them.
    """

    cells: Grid
    unreadable: NDArray[np.bool_]
    what_is_unreadable: str
    is_touched: bool


def read_drawing(sheet: Sheet, place: Place, states: int = 2) -> Drawing:
    """Read a pupil's board. A typed value wins over the cell's paint, as it does in the cell's colour on the screen."""
    block, dying = split_off_dying(place.read(sheet), states)
    meanings = np.array([_MEANINGS.get(token(value), _UNREADABLE) for value in block.values])[block.codes]
    meanings[(meanings == _BLANK) & _painted(sheet, place, meanings == _ALIVE)] = _ALIVE
    odd = np.argwhere(meanings == _UNREADABLE).tolist()
    first = [(place.rows[row], place.columns[column], block.at(row, column)) for row, column in odd[:FEW]]
    cells = (meanings == _ALIVE).astype(np.uint8) | (0 if dying is None else dying)
    return Drawing(cells, meanings == _UNREADABLE, describe(first, len(odd)), bool((meanings != _BLANK).any()))


def _painted(sheet: Sheet, place: Place, typed_alive: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a mask of the cells that are painted alive.

    Any colour but white is alive. If no cell is white, apart from those typed alive, the commonest colour is taken as
    dead.
    """
    codes, fills = sheet.layout.paint(place.area)
    paint = Paint(place.picked(codes), fills)
    has_white = any(fills[code].colour == NO_FILL.colour for code in np.unique(paint.codes[~typed_alive]))
    return read_paint(paint, Hints(dead=NO_FILL.colour, painted=has_white)).cells.astype(bool)


def count_entries_between(sheet: Sheet, place: Place) -> int:
    """Count the entries in the rows and columns that the pupil has inserted between those of `place`."""
    block = sheet.read(place.area)
    is_entry = np.array([token(value) not in (None, SPACE) for value in block.values])[block.codes]
    return int(is_entry.sum() - place.picked(is_entry).sum())


def read_text(sheet: Sheet, place: Place) -> str:
    """Return all the text in these cells, on one line."""
    text = " ".join(_as_typed(value) for row in place.read(sheet).rows() for value in row)
    return " ".join("".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text).split())


def _as_typed(value: Value) -> str:
    if isinstance(value, Formula):
        return _as_typed(value.result) if isinstance(value.result, str | int | float) else f"={value.text}"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(getattr(value, "text", value))

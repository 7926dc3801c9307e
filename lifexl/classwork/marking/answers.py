"""Reading what a pupil has entered: a name, a number or a board.

A pupil may use any one mark for the live cells, beside blanks, 0s or a customary dead mark. Paint counts only on a
board with nothing typed, so that highlighting a cell changes no answer.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.classwork.names import one_line
from lifexl.classwork.places import Place
from lifexl.life.grid import Grid
from lifexl.sheet.layout import NO_FILL, Paint
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Codes, Formula, Value
from lifexl.spelling.dying import split_off_dying
from lifexl.spelling.hints import Hints
from lifexl.spelling.marks import ONE, SPACE, UNUSABLE, ZERO, means_alive, means_dead, token, usual_meaning
from lifexl.spelling.paint import read_paint
from lifexl.spelling.reading import FEW, describe

Mask = NDArray[np.bool_]

_DEAD, _ALIVE, _BLANK, _UNREADABLE = range(4)
_TICKS, _CROSSES = set("✓✔√☑✅"), set("x×✗✘☒❌")


class Drawing(NamedTuple):
    """A pupil's board. `is_touched` is False if the pupil left every cell blank.

    The `unreadable` cells count as dead in `cells`, and `what_is_unreadable` describes them. `others` are the
    boards that the pupil may have meant, if they mixed several marks or colours, or typed beside their paint.
    """

    cells: Grid
    unreadable: Mask
    what_is_unreadable: str
    is_touched: bool
    others: Sequence[Mask] = ()

    def wrong_for(self, board: Grid) -> Mask:
        return np.asarray((self.cells != board) | self.unreadable)


def read_drawings(sheet: Sheet, places: Sequence[Place], states: int = 2) -> list[Drawing]:
    """Read all of a pupil's boards.

    They are read together, because a mark such as `○` is dead beside another, but is alive if the pupil uses no other.
    """
    typed = [split_off_dying(place.read(sheet).compacted(), states) for place in places]
    marks = {token(value) for block, _ in typed for value in block.values} - {None, SPACE, ZERO}
    only = marks.pop() if len(marks) == 1 else None
    return [_drawing(sheet, place, *entries, only) for place, entries in zip(places, typed, strict=True)]


def _drawing(sheet: Sheet, place: Place, block: Block, dying: Grid | None, only_mark: str | None) -> Drawing:
    tokens = [token(value) for value in block.values]
    counts: Counter[str | None] = Counter()
    for mark, count in zip(tokens, np.bincount(block.codes.ravel()).tolist(), strict=True):
        counts[mark] += count
    table = _meanings(counts, only_mark)
    meanings = np.array([table[mark] for mark in tokens])[block.codes]
    (painted, colours), is_blank, typed = _painted(sheet, place), meanings == _BLANK, meanings == _ALIVE
    # Paint also counts if it is on just those cells that the pupil left without a 0.
    if is_blank.all() or (np.array_equal(painted, is_blank) and not typed.any()):
        meanings[painted] = _ALIVE
    others = [painted, painted | typed, *(painted & (colours != code) for code in np.unique(colours[painted])[:FEW])]
    others += [typed & (block.codes == code) for code in np.unique(block.codes[typed])[:FEW]]
    odd = np.argwhere(meanings == _UNREADABLE).tolist()
    first = [(place.rows[row], place.columns[column], block.at(row, column)) for row, column in odd[:FEW]]
    cells = (meanings == _ALIVE).astype(np.uint8) | (0 if dying is None else dying)
    others = [other for other in others if other.any() and not np.array_equal(other, cells)]
    return Drawing(cells, meanings == _UNREADABLE, describe(first, len(odd)), bool((meanings != _BLANK).any()), others)


def _meanings(counts: Counter[str | None], only_mark: str | None) -> dict[str | None, int]:
    """Return what each token on one board means. `counts` says how many cells have each."""
    marks = [mark for mark, _ in counts.most_common() if mark and mark not in (SPACE, ZERO, UNUSABLE)]
    dead = [
        mark for mark in marks if _is_dead(mark, marks) and (mark != only_mark or 2 * counts[mark] > counts.total())
    ]
    others = [mark for mark in marks if mark not in dead]
    if len(others) == len(counts) == 2 and others[0] != ONE:
        dead, others = others[:1], others[1:]  # Two marks fill the board, so the commoner is its ground.
    alive = [mark for mark in others if means_alive(mark) or mark in _TICKS | _CROSSES]
    alive += [mark for mark in others[:1] if counts[mark] > sum(counts[other] for other in alive)]
    meanings: dict[str | None, int] = dict.fromkeys(counts, _UNREADABLE)
    meanings |= {None: _BLANK, SPACE: _BLANK} | dict.fromkeys([ZERO, *dead], _DEAD) | dict.fromkeys(alive, _ALIVE)
    return meanings


def _is_dead(mark: str, marks: Sequence[str]) -> bool:
    """Return whether `mark` is dead by custom beside the board's `marks`. The letter O is often typed for a 0."""
    is_outranked = (mark == "o" and ONE in marks) or (mark in _CROSSES and not _TICKS.isdisjoint(marks))
    return is_outranked or means_dead(mark) or (len(marks) == 2 and any(usual_meaning(mark, it) < 0 for it in marks))


def _painted(sheet: Sheet, place: Place) -> tuple[Mask, Codes]:
    """Return a mask of the cells that are painted alive, and a number for each cell's fill.

    Any colour but white is alive. If no cell is white, a pale colour or else the commonest is taken as dead.
    """
    codes, fills = sheet.layout.paint(place.area)
    paint = Paint(place.picked(codes), fills)
    has_white = any(fill.colour == NO_FILL.colour for fill in paint.used())
    return read_paint(paint, Hints(dead=NO_FILL.colour, painted=has_white)).cells.astype(bool), paint.codes


def count_entries_between(sheet: Sheet, place: Place) -> int:
    """Count the entries in the rows and columns that the pupil has inserted between those of `place`."""
    if place.area.shape == (len(place.rows), len(place.columns)):
        return 0
    block = sheet.read(place.area)
    is_entry = np.array([token(value) not in (None, SPACE) for value in block.values])[block.codes]
    return int(is_entry.sum() - place.picked(is_entry).sum())


def read_text(sheet: Sheet, place: Place) -> str:
    """Return all the text in these cells, on one line."""
    return one_line(" ".join(_as_typed(value) for row in place.read(sheet).rows() for value in row))


def _as_typed(value: Value) -> str:
    if isinstance(value, Formula):
        return _as_typed(value.result) if isinstance(value.result, str | int | float) else f"={value.text}"
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else str(getattr(value, "text", value))

"""Storing the open plane in a workbook: what lies outside the window now, and what lay there at the start.

Each of the two is a text, split over cells in the first row of the hidden sheet. F1 holds the number of cells for the
start, and G1 the number for the present. The pieces follow from H1 in that order.
"""

from collections.abc import Sequence
from typing import NamedTuple

from lifexl.errors import BoardError
from lifexl.life.formats import outside_text
from lifexl.life.plane.window import NOTHING_OUTSIDE, Outside
from lifexl.life.state import State
from lifexl.messages import Command, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Value
from lifexl.spelling.marks import number
from lifexl.workbook import long_text

COUNTS = Area(1, 6, 1, 7)
_MOST_CELLS = 1000  # older versions of LibreOffice have only 1024 columns


class StoredPlane(NamedTuple):
    """The plane as it is stored. `row` is the values from F1 on. `start` or `now` is empty if it is damaged."""

    row: tuple[Value, ...] = (0, 0)
    start: Outside = NOTHING_OUTSIDE
    now: Outside = NOTHING_OUTSIDE
    is_damaged: bool = False


def read_plane(sheet: Sheet) -> StoredPlane:
    counts = [number(count or 0) for count in sheet.read(COUNTS).rows()[0]]
    at_start, now = (int(count) if count and 0 < count <= _MOST_CELLS else 0 for count in counts)
    pieces = sheet.read(Area.at(1, COUNTS.right + 1, 1, at_start + now)).rows()[0] if at_start + now else []
    start, outside = _decode(pieces[:at_start]), _decode(pieces[at_start:])
    is_whole = counts == [at_start, now] and start is not None and outside is not None
    row = (*counts, *pieces) if is_whole else (None, None, *pieces)  # so that a damaged plane is written afresh
    return StoredPlane(row, start or NOTHING_OUTSIDE, outside or NOTHING_OUTSIDE, not is_whole)


def plane_of(state: State, before: StoredPlane, title: str) -> StoredPlane:
    """Encode the plane of `state`, or raise if it needs too many cells.

    The start seldom changes, so its text is reused from `before` where possible.
    """
    is_same_start = not before.is_damaged and state.start_outside is before.start
    start = (
        before.row[COUNTS.width :][: int(number(before.row[0]) or 0)] if is_same_start else _encode(state.start_outside)
    )
    now = start if state.outside is state.start_outside else _encode(state.outside)
    if len(start) + len(now) > _MOST_CELLS:
        raise BoardError(
            f"cannot hold the {state.out_of_sight:,} live cells outside its window, which are too irregular.",
            "Ask for fewer generations",
            Remedy("write them to a macrocell (.mc) file with ", Command("export")),
            subject=title,
        )
    return StoredPlane((len(start), len(now), *start, *now), state.start_outside, state.outside)


def _decode(pieces: Sequence[Value]) -> Outside | None:
    """Return what `pieces` hold, or None if they are damaged."""
    return outside_text.read(long_text.joined(pieces)) if pieces else NOTHING_OUTSIDE


def _encode(outside: Outside) -> Sequence[Value]:
    return [] if outside.is_trivial else long_text.cut(outside_text.write(outside))

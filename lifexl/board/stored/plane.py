"""Storing the open plane in a workbook: what lies outside the window now, and what lay there at the start.

Each of the two is a text, split over cells in the first row of the hidden sheet. F1 holds the number of cells for the
start, and G1 the number for the present. The pieces follow from H1 in that order.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from lifexl.board.spelling.marks import number
from lifexl.board.state import State
from lifexl.errors import BoardError
from lifexl.messages import Command, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Value

if TYPE_CHECKING:
    from lifexl.life.plane.window import Outside

_COUNTS = Area(1, 6, 1, 7)
_MOST_CELLS = 1000  # older versions of LibreOffice have only 1024 columns
_CELL_LENGTH = 8000  # older versions of Excel take no longer text from Python
_PREFIX = ":"  # so that no program takes a piece for a number or a formula


class StoredPlane(NamedTuple):
    """The plane as it is stored. `row` is the values from F1 on. `start` or `now` is None if it is empty or damaged."""

    row: tuple[Value, ...] = ()
    start: "Outside | None" = None
    now: "Outside | None" = None
    is_damaged: bool = False

    @property
    def is_trivial(self) -> bool:
        """Whether no text is stored, either for the start or for the present."""
        return len(self.row) <= _COUNTS.width


def read_plane(sheet: Sheet) -> StoredPlane:
    counts = [number(count) for count in sheet.read(_COUNTS).rows()[0]]
    at_start, now = (int(count) if count and 0 < count <= _MOST_CELLS else 0 for count in counts)
    row = sheet.read(Area.at(1, _COUNTS.left, 1, _COUNTS.width + at_start + now)).rows()[0]
    pieces = row[_COUNTS.width :]
    start, outside = _decode(pieces[:at_start]), _decode(pieces[at_start:])
    is_whole = counts == [at_start, now] and bool(start) == bool(at_start) and bool(outside) == bool(now)
    return StoredPlane(tuple(row), start, outside, not is_whole)


def plane_of(state: State, before: StoredPlane, title: str) -> StoredPlane:
    """Encode the plane of `state`, or raise if it needs too many cells.

    The start seldom changes, so its text is reused from `before` where possible.
    """
    is_same_start = before.start and not before.is_damaged and state.start_outside is before.start
    start = (
        before.row[_COUNTS.width :][: int(number(before.row[0]) or 0)]
        if is_same_start
        else _encode(state.start_outside)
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


def write_plane(sheet: Sheet, plane: StoredPlane, before: StoredPlane) -> None:
    """Write the plane if it differs from `before`, and clear any cells that it no longer needs."""
    if plane.row != before.row:
        row = plane.row + (None,) * (len(before.row) - len(plane.row))
        sheet.write(Area.at(1, _COUNTS.left, 1, len(row)), Block.of([row]))


def _decode(pieces: Sequence[Value]) -> "Outside | None":
    if not pieces:
        return None
    from lifexl.life.formats import outside_text

    return outside_text.read("".join(str(piece).removeprefix(_PREFIX) for piece in pieces))


def _encode(outside: "Outside | None") -> Sequence[Value]:
    if outside is None or outside.is_trivial:
        return []
    from lifexl.life.formats import outside_text

    text = outside_text.write(outside)
    return [_PREFIX + text[start : start + _CELL_LENGTH] for start in range(0, len(text), _CELL_LENGTH)]

"""Boards that are painted: one fill is dead, and any other is alive."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lifexl.errors import UsageError
from lifexl.life.grid import Grid, is_few, is_plainly_rarer
from lifexl.sheet.area import Area
from lifexl.sheet.layout import NO_FILL, Fill, Paint
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block
from lifexl.spelling.hints import Hints

_BLACK, _WHITE = "000000", "FFFFFF"
_PALE = 0xD0  # A pale colour has at least this much red, green and blue.


@dataclass(frozen=True, eq=False)
class PaintSpelling:
    """How a painted board is read and written.

    A cell that dies gets the fill `dead`, and a newborn cell gets `live`. `found` is the paint as it was read, and
    `cells` says which of its cells were alive. `is_toss_up` says that another fill could as well be the dead one.
    """

    dead: Fill
    live: Fill
    found: Paint
    cells: Grid
    is_toss_up: bool = False
    has_ground: bool = False
    name = "painted"

    def paint(self, cells: Grid) -> Paint:
        """Return the paint that shows `cells`. A cell that has not changed keeps its fill."""
        fills = list(dict.fromkeys([*self.found.fills, self.dead, self.live]))
        changed_to = np.array([fills.index(self.dead), fills.index(self.live)])[cells]
        return Paint(np.where(cells == self.cells, self.found.codes, changed_to), fills)

    def values(self, cells: Grid, found: Block) -> Block:
        """Return `found` unchanged, because painting changes no values."""
        return found

    def write(self, sheet: Sheet, area: Area, cells: Grid) -> None:
        if (changed := cells != self.cells).any():
            sheet.layout.repaint(area, self.paint(cells), changed)


def check_colour(text: str) -> str:
    """Return `text` as upper-case RRGGBB, or raise if it is not a colour."""
    if not re.fullmatch(r"#?[0-9A-Fa-f]{6}", text.strip()):
        raise UsageError(f"{text!r} is not a colour.", "On a painted board, write one as RRGGBB, such as 00FF00")
    return text.strip().removeprefix("#").upper()


def read_paint(paint: Paint, hints: Hints, has_ground: bool = False) -> PaintSpelling:
    """Work out which fills are dead and which alive. Fills are compared as stored, but white is the same as none.

    A board `has_ground` if nothing but its commonest fill marks its edges.
    """
    counts = Counter({fill: count for fill, count in zip(paint.fills, paint.counts(), strict=True) if count})
    ranked = [fill for fill, _ in counts.most_common()]
    live_colour, dead_colour = (hints.live, hints.dead) if hints.painted else (None, None)
    is_toss_up = False
    if dead_colour:
        dead = [fill for fill in ranked if fill.colour == dead_colour]
    elif live_colour:
        dead = [fill for fill in ranked if fill.colour != live_colour]
    else:
        dead, is_toss_up = _dead_fills(counts, has_ground)
    alive = [fill for fill in ranked if fill not in dead]
    cells = np.array([fill in alive for fill in paint.fills], np.uint8)[paint.codes]
    dead_fill = dead[0] if dead else _new_fill(dead_colour or _WHITE)
    newborn = [fill for fill in alive if live_colour in (None, fill.colour)]
    live_fill = newborn[0] if newborn else _new_fill(live_colour or _contrasting_colour(dead_fill.colour))
    return PaintSpelling(dead_fill, live_fill, paint, cells, is_toss_up, has_ground)


def _dead_fills(counts: Counter[Fill], has_ground: bool) -> tuple[list[Fill], bool]:
    """Return the fills of the dead cells, and whether that is a toss-up.

    By custom no fill and white are dead or, failing those, a pale fill. That gives way only if such cells are few.
    Between few and many, the board may be a dense one or may have a ground of its own.
    """
    commonest, *others = ranked = [fill for fill, _ in counts.most_common()]
    usual = [fill for fill in ranked if fill.colour == _WHITE]
    usual = usual or [fill for fill in ranked if min(bytes.fromhex(fill.colour)) >= _PALE][:1]
    count = sum(map(counts.__getitem__, usual or others[:1]))
    is_rarer = is_plainly_rarer(count, counts[commonest])
    if not usual:
        return [commonest], not is_rarer
    if commonest in usual or not is_rarer:
        return usual, False
    is_unfilled = usual[0] == NO_FILL  # White may be a colour that was chosen for live cells, but no fill seldom is.
    if is_few(count, counts[commonest]):
        return [commonest], is_unfilled and not has_ground
    return usual, has_ground or not is_unfilled


def _new_fill(colour: str) -> Fill:
    return NO_FILL if colour == _WHITE else Fill(colour, colour)


def _contrasting_colour(colour: str) -> str:
    return _BLACK if sum(bytes.fromhex(colour)) > 3 * 127 else _WHITE

"""Boards that are painted: the commonest fill is dead, and any other is alive."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from lifexl.board.spelling.hints import Hints
from lifexl.errors import UsageError
from lifexl.life.grid import Grid
from lifexl.sheet.area import Area
from lifexl.sheet.layout import NO_FILL, Fill, Paint
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block

_BLACK, _WHITE = "000000", "FFFFFF"


@dataclass(frozen=True, eq=False)
class PaintSpelling:
    """How a painted board is read and written.

    A cell that dies gets the fill `dead`, and a newborn cell gets `live`. `found` is the paint as it was read, and
    `cells` says which of its cells were alive.
    """

    dead: Fill
    live: Fill
    found: Paint
    cells: Grid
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


def read_paint(paint: Paint, hints: Hints) -> PaintSpelling:
    """Work out which fills are dead and which alive. Fills are compared as stored, but white is the same as none."""
    counts = Counter({fill: count for fill, count in zip(paint.fills, paint.counts(), strict=True) if count})
    ranked = [fill for fill, _ in counts.most_common()]
    live_colour, dead_colour = (hints.live, hints.dead) if hints.painted else (None, None)
    if dead_colour:
        dead = [fill for fill in ranked if fill.colour == dead_colour]
    elif live_colour:
        dead = [fill for fill in ranked if fill.colour != live_colour]
    else:
        white = [fill for fill in ranked if fill.colour == _WHITE]
        dead = max([white, *([fill] for fill in ranked)], key=lambda fills: sum(map(counts.__getitem__, fills)))
    alive = [fill for fill in ranked if fill not in dead]
    cells = np.array([fill in alive for fill in paint.fills], np.uint8)[paint.codes]
    dead_fill = dead[0] if dead else _new_fill(dead_colour or _WHITE)
    newborn = [fill for fill in alive if live_colour in (None, fill.colour)]
    live_fill = newborn[0] if newborn else _new_fill(live_colour or _contrasting_colour(dead_fill.colour))
    return PaintSpelling(dead_fill, live_fill, paint, cells)


def _new_fill(colour: str) -> Fill:
    return NO_FILL if colour == _WHITE else Fill(colour, colour)


def _contrasting_colour(colour: str) -> str:
    return _BLACK if sum(bytes.fromhex(colour)) > 3 * 127 else _WHITE

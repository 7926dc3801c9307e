"""The write guard: whether cells outside the board are free. Every operation that takes some asks here."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifexl.board.spelling.reading import FEW, describe
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area
from lifexl.sheet.layout import NO_FILL, Paint
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells
from lifexl.templates.appearance import OWN_BACKGROUNDS

Mask = NDArray[np.bool_]


class Guard:
    """The values in `own_cells` are lifexl's, and so are the fills and lines in `own_look`.

    Cells that the board has `vacated` still have its lines, but any fill there is the user's.
    """

    def __init__(
        self, sheet: Sheet, own_cells: Sequence[Area], own_look: Sequence[Area], vacated: Sequence[Area] = ()
    ) -> None:
        self._sheet, self._layout, self._own_cells = sheet, sheet.layout, own_cells
        self._own_fills, self._own_lines = own_look, [*own_look, *vacated]

    @cached_property
    def values(self) -> Cells:
        """The user's cells that hold something."""
        cells = self._sheet.survey()
        for area in self._own_cells[:1]:  # the board, which may be nearly all of them
            cells = cells.where(~cells.inside(area))
        cells = cells.holding(lambda value: value is not None)
        for area in self._own_cells[1:]:
            cells = cells.where(~cells.inside(area))
        return cells

    @cached_property
    def _things(self) -> list[tuple[str, Area]]:
        layout = self._layout
        validations = [("a data validation", area) for check in layout.validations() for area in check.areas]
        return [*layout.attachments(), *validations, *(("a chart or a picture", area) for area in layout.drawings())]

    def values_in(self, area: Area) -> str | None:
        """The user's first few values in `area`, in words."""
        held = self.values.window(area)
        first = zip(held.rows[:FEW].tolist(), held.columns[:FEW].tolist(), held.codes[:FEW].tolist(), strict=True)
        count = len(held.rows)
        return describe([(row, column, held.values[code]) for row, column, code in first], count) if count else None

    def in_the_way(self, area: Area) -> Iterator[str]:
        """Each kind of thing that the user has in `area`, in words. The ones that are quick to find come first."""
        if values := self.values_in(area):
            yield values
        for what, where in self._things:
            if shared := where.overlap(area):
                yield f"{shared} has {what}"
        for find, own, what in ((self._filled, self._own_fills, "a fill"), (self._lined, self._own_lines, "lines")):
            mask = find(area) & ~covered(area, own)
            if mask.any():
                row, column = np.unravel_index(mask.argmax(), mask.shape)
                yield f"{Area.at(area.top + int(row), area.left + int(column))} has {what}"

    def is_free(self, area: Area) -> bool:
        return next(self.in_the_way(area), None) is None

    def fills_in(self, area: Area) -> tuple[Paint, Mask]:
        """The paint of `area`, and which cells have a fill that is not a background."""
        return self._layout.paint(area), self._filled(area)

    def _filled(self, area: Area) -> Mask:
        """A fill that reaches the end of its row or its column is a background."""
        paint = self._layout.paint(area)
        shows = np.array([fill != NO_FILL and fill.colour not in OWN_BACKGROUNDS for fill in paint.fills])[paint.codes]
        for end in _ends(area) if shows.any() else ():
            far = self._layout.paint(end)
            same = np.array([paint.fills.index(fill) if fill in paint.fills else -1 for fill in far.fills])
            shows &= paint.codes != same[far.codes]
        return np.asarray(shows)

    def _lined(self, area: Area) -> Mask:
        """A line that is shared with one of lifexl's cells is lifexl's. An open Excel is too slow to ask."""
        if self._layout.is_slow:
            return np.zeros(area.shape, bool)
        sides = self._sides(area)
        for end in _ends(area) if sides.any() else ():
            sides &= ~self._sides(end)
        for index, (down, across) in enumerate(((-1, 0), (0, -1), (1, 0), (0, 1))):
            neighbours = Area.at(area.top + down, area.left + across, *area.shape)
            sides[index] &= ~covered(neighbours, self._own_lines)
        return np.asarray(sides.any(axis=0))

    def _sides(self, area: Area) -> Mask:
        """For the top, left, bottom and right in turn, which cells have a line there."""
        above, left = self._layout.lines(area)
        return np.array([above[:-1], left[:, :-1], above[1:], left[:, 1:]], bool)


def _ends(area: Area) -> Iterator[Area]:
    """Where its columns and its rows end."""
    ends = (
        area._replace(top=LAST_ROW - 1, bottom=LAST_ROW - 1),
        area._replace(left=LAST_COLUMN - 1, right=LAST_COLUMN - 1),
    )
    return (end for end in ends if WHOLE_SHEET.covers(end) and not end.overlap(area))


def covered(area: Area, others: Sequence[Area]) -> Mask:
    """Which cells of `area` lie in any of the `others`."""
    mask = np.zeros(area.shape, bool)
    for shared in filter(None, map(area.overlap, others)):
        mask[shared.within(area)] = True
    return mask

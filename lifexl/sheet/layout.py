"""What a sheet shows besides its values: sizes, fills, lines, conditional formats, tables and drawings."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifexl.sheet.area import Area
from lifexl.sheet.groups import groups
from lifexl.sheet.values import Codes

DEFAULT_COLUMN_PIXELS, DEFAULT_ROW_PIXELS = 64.0, 20.0
NO_LINE, THIN, HEAVY = range(3)


class Fill(NamedTuple):
    """`key` is the fill as stored, so fills of one `colour` (RRGGBB) may differ. A new one has its colour as key."""

    key: str
    colour: str


NO_FILL = Fill("", "FFFFFF")


class Paint(NamedTuple):
    """A rectangle of cells. Cell (r, c) has `fills[codes[r, c]]`, and no fill is listed twice."""

    codes: Codes
    fills: Sequence[Fill]

    def counts(self) -> list[int]:
        counts: list[int] = np.bincount(self.codes.ravel(), minlength=len(self.fills)).tolist()
        return counts

    def used(self) -> set[Fill]:
        return {fill for fill, count in zip(self.fills, self.counts(), strict=True) if count}


class Lines(NamedTuple):
    """The weight of the line above each cell, and to its left. There is one more row, or column, for the far side."""

    above: NDArray[np.uint8]
    left: NDArray[np.uint8]


class ConditionalFormat(NamedTuple):
    """A rule's first formula, and where it applies. `others` are its further formulas, such as an upper limit."""

    formula: str
    areas: list[Area]
    others: Sequence[str] = ()


class Layout:
    """That of a bare grid. A back end overrides what it knows."""

    # Whether fills and lines cost many calls, so that they are looked at only if the values show no board.
    is_slow = False
    has_paint = False

    def column_widths(self, area: Area) -> list[float]:
        """In pixels, and 0 for a hidden one."""
        return [DEFAULT_COLUMN_PIXELS] * area.width

    def row_heights(self, area: Area) -> list[float]:
        """In pixels, and 0 for a hidden one."""
        return [DEFAULT_ROW_PIXELS] * area.height

    def drawings(self) -> list[Area]:
        """The cells under each chart, picture or shape, other than our own buttons."""
        return []

    def conditional_formats(self) -> list[ConditionalFormat]:
        """In order of priority."""
        return []

    def validations(self) -> list[ConditionalFormat]:
        """The user's own. Like a conditional format, each has its formulas and its cells."""
        return []

    def data_ranges(self) -> list[tuple[str, Area]]:
        """Tables, filters and the sources of charts, each with what it is."""
        return []

    def chart_sources(self) -> list[Area]:
        """The cells of this sheet that any of the workbook's charts plots."""
        return []

    def attachments(self) -> list[tuple[str, Area]]:
        """Tables and notes, each with what it is."""
        return []

    def styled_areas(self) -> list[Area]:
        """Areas that between them hold every cell with a fill or a line of its own."""
        return []

    def paint(self, area: Area) -> Paint:
        return Paint(np.zeros(area.shape, np.uint8), [NO_FILL])

    def lines(self, area: Area) -> Lines:
        height, width = area.shape
        return Lines(np.zeros((height + 1, width), np.uint8), np.zeros((height, width + 1), np.uint8))

    def is_percentages(self, area: Area) -> bool:
        """Whether every cell of `area` has a format such as 0%."""
        return False

    def repaint(self, area: Area, paint: Paint, changed: NDArray[np.bool_]) -> None:
        """Give the `changed` cells their fill from `paint`, and keep all else in their styles."""
        raise NotImplementedError


class CellStyle(NamedTuple):
    """`sides` are the weights of the lines at the top, left, bottom and right."""

    fill: Fill = NO_FILL
    sides: tuple[int, ...] = (NO_LINE,) * 4
    is_percentage: bool = False

    @property
    def shows(self) -> bool:
        """Whether an empty cell with this style can be seen."""
        return self.fill != NO_FILL or any(self.sides)


def line_weight(style: str | None) -> int:
    """From the name that a workbook gives a border's style."""
    if style in (None, "none"):
        return NO_LINE
    return HEAVY if str(style).startswith(("medium", "thick", "double")) else THIN


def is_percent_format(code: str) -> bool:
    return "%" in "".join(code.split('"')[::2]).replace("\\%", "")


def column_pixels(digits: float) -> float:
    """A workbook measures its columns in digits, which are 7 pixels wide in the usual font."""
    return digits * 7


def row_pixels(points: float) -> float:
    return points / 0.75


def under_drawing(corner: Area, width: int, height: int) -> Area:
    """The cells under a drawing of that size in EMU, if the columns have the default width and the rows are low."""
    return Area.at(corner.top, corner.left, height // 171_450 + 1, width // 609_600 + 1)


class StoredLayout(Layout, ABC):
    """For a back end that has every cell's style at hand."""

    has_paint = True

    @abstractmethod
    def styles(self, area: Area) -> tuple[Codes, list[CellStyle]]:
        """Each cell's place in a list of styles. A cell that is not stored has its row's or its column's."""

    @abstractmethod
    def styled_cells(self) -> tuple[Codes, Codes]:
        """The rows and the columns of the stored cells whose style shows."""

    def styled_areas(self) -> list[Area]:
        return [area for area, _ in groups(*self.styled_cells())]

    def paint(self, area: Area) -> Paint:
        codes, styles = self.styles(area)
        numbers: dict[Fill, int] = {}
        table = np.array([numbers.setdefault(style.fill, len(numbers)) for style in styles], np.int32)
        return Paint(table[codes], list(numbers))

    def lines(self, area: Area) -> Lines:
        """A line may be stored with the cell on either side of it."""
        around = area.grown()
        codes, styles = self.styles(around)
        top, left, bottom, right = (np.array(side, np.uint8) for side in zip(*(s.sides for s in styles), strict=True))
        above, beside = super().lines(around)
        if top.any() or left.any() or bottom.any() or right.any():
            above[:-1], beside[:, :-1] = top[codes], left[codes]
            np.maximum(above[1:], bottom[codes], out=above[1:])
            np.maximum(beside[:, 1:], right[codes], out=beside[:, 1:])
        rows, columns = area.within(around)
        return Lines(above[rows.start : rows.stop + 1, columns], beside[rows, columns.start : columns.stop + 1])

    def is_percentages(self, area: Area) -> bool:
        return all(style.is_percentage for style in self.styles(area)[1])

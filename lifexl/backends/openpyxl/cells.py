"""The cells of an openpyxl Worksheet, and where each gets its style."""

from collections.abc import Iterator
from copy import copy
from itertools import product
from typing import Any

from lifexl.sheet.area import Area, column_number


class OpenpyxlCells:
    def __init__(self, worksheet: Any) -> None:
        self.worksheet = worksheet
        # openpyxl's private dict is used because its public ways to go through a sheet create every cell they pass.
        self.stored: dict[tuple[int, int], Any] = worksheet._cells

    def _style_source(self, row: int, column: int) -> Any:
        """Return the cell if it exists. Otherwise return the row or column whose style it would take, or None."""
        if (row, column) in self.stored:
            return self.stored[row, column]
        line = self.worksheet.row_dimensions.get(row)
        if line is not None and line.has_style:
            return line
        spans = self.worksheet.column_dimensions.values()
        return next((span for span in spans if span.has_style and column in _columns(span)), None)

    def cell(self, row: int, column: int) -> Any:
        """Return the cell. If it must be created, it takes the style of its row or column."""
        source = self._style_source(row, column)
        cell = self.worksheet.cell(row, column)
        if source is not None and source is not cell:
            cell._style = copy(source._style)
        return cell

    def within(self, area: Area) -> Iterator[Any]:
        """Yield openpyxl's cells for `area`, and create any that do not exist."""
        return (self.cell(*place) for place in places_in(area))

    def style_sources(self, area: Area) -> Iterator[Any]:
        """Yield, for each place in `area`, the cell, row or column that gives it its style, or None."""
        spans = {column: span for span, columns in self.column_spans() if span.has_style for column in columns}
        for row, column in places_in(area):
            line = self.worksheet.row_dimensions.get(row)
            yield self.stored.get((row, column)) or (line if line is not None and line.has_style else spans.get(column))

    def column_spans(self) -> list[tuple[Any, range]]:
        """Return each of openpyxl's column dimensions, with the columns that it describes."""
        return [(span, _columns(span)) for span in self.worksheet.column_dimensions.values()]


def places_in(area: Area) -> "product[tuple[int, int]]":
    return product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))


def _columns(span: Any) -> range:
    first = span.min or column_number(span.index)
    return range(first, (span.max or first) + 1)

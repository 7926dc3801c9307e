"""The layout of a worksheet that the caller has loaded with openpyxl."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from openpyxl.drawing.spreadsheet_drawing import _check_anchor  # type: ignore[attr-defined]
from openpyxl.styles import PatternFill

from lifexl.backends import colours
from lifexl.backends.openpyxl import styles
from lifexl.backends.openpyxl.cells import OpenpyxlCells
from lifexl.sheet.appearance import SIGNATURE
from lifexl.sheet.area import Area, references
from lifexl.sheet.layout import (
    DEFAULT_COLUMN_PIXELS,
    DEFAULT_ROW_PIXELS,
    NO_FILL,
    CellStyle,
    ConditionalFormat,
    Fill,
    Paint,
    StoredLayout,
    column_pixels,
    is_percent_format,
    line_weight,
    row_pixels,
    under_drawing,
)
from lifexl.sheet.values import Codes


class OpenpyxlLayout(StoredLayout):
    def __init__(self, cells: OpenpyxlCells) -> None:
        self._cells, self._sheet, self._workbook = cells, cells.worksheet, cells.worksheet.parent
        self._styles: dict[tuple[int, ...], CellStyle] = {}

    def column_widths(self, area: Area) -> list[float]:
        usual = self._sheet.sheet_format.defaultColWidth
        columns = range(area.left, area.right + 1)
        widths = dict.fromkeys(columns, column_pixels(usual) if usual else DEFAULT_COLUMN_PIXELS)
        for span, spanned in self._cells.column_spans():
            widths |= {
                column: 0 if span.hidden else column_pixels(span.width) for column in spanned if column in columns
            }
        return list(widths.values())

    def row_heights(self, area: Area) -> list[float]:
        usual = self._sheet.sheet_format.defaultRowHeight

        def height(row: Any) -> float:
            points = usual if row is None or row.ht is None else row.ht
            return 0 if row is not None and row.hidden else DEFAULT_ROW_PIXELS if points is None else row_pixels(points)

        return [height(self._sheet.row_dimensions.get(number)) for number in range(area.top, area.bottom + 1)]

    def drawings(self) -> list[Area]:
        return list(filter(None, map(_cells_under, [*self._sheet._charts, *self._sheet._images])))

    def rules(self) -> list[tuple[str, Any]]:
        """Return each conditional format's range and openpyxl's rule for it, in order of priority."""
        pairs = [(str(entry.sqref), rule) for entry in self._sheet.conditional_formatting for rule in entry.rules]
        return sorted(pairs, key=lambda pair: pair[1].priority)

    def conditional_formats(self) -> list[ConditionalFormat]:
        found = []
        for where, rule in self.rules():
            first, *others = map(str, rule.formula or [""])
            limits = [node.get("val", "") for node in rule.to_tree().iter("cfvo")]
            found.append(ConditionalFormat(first, Area.parse_all(where), [*others, *limits]))
        return found

    def validations(self) -> list[ConditionalFormat]:
        return [
            ConditionalFormat(str(check.formula1 or ""), Area.parse_all(str(check.sqref)), [str(check.formula2 or "")])
            for check in self._sheet.data_validations.dataValidation
            if check.errorTitle != SIGNATURE
        ]

    def data_ranges(self) -> list[tuple[str, Area]]:
        sheet = self._sheet
        addresses = [("an Excel table", table.ref) for table in sheet.tables.values()]
        addresses.append(("a filter", sheet.auto_filter.ref or ""))
        found = [(what, area) for what, address in addresses for area in Area.parse_all(address)]
        return found + [("a chart's source", area) for area in self.chart_sources()]

    def chart_sources(self) -> list[Area]:
        series = (series for tab in self._workbook._sheets for chart in tab._charts for series in chart.series)
        formulas = (node.text or "" for one in series for node in one.to_tree().iter() if node.tag == "f")
        sources = (source for formula in formulas for source in references(formula))
        return [area for name, area in sources if name == self._sheet.title]

    def attachments(self) -> list[tuple[str, Area]]:
        sheet = self._sheet
        addresses = [("an Excel table", table.ref) for table in sheet.tables.values()]
        addresses += [("a note", cell.coordinate) for cell in sheet._cells.values() if cell.comment]
        return [(what, area) for what, address in addresses for area in Area.parse_all(address)]

    def _style(self, source: Any) -> CellStyle:
        """Return the style of a cell, a row or a column."""
        if source is None or not source.has_style:
            return CellStyle()
        key = tuple(source._style)
        if key not in self._styles:
            border = source.border
            sides = (border.top, border.left or border.start, border.bottom, border.right or border.end)
            weights = tuple(line_weight(side and side.style) for side in sides)
            self._styles[key] = CellStyle(self._fill(source.fill), weights, is_percent_format(source.number_format))
        return self._styles[key]

    def _fill(self, fill: Any) -> Fill:
        if fill.fill_type in (None, "none"):
            return NO_FILL
        colour = fill.fgColor if fill.tagname == "patternFill" else fill.stop[0].color if fill.stop else {}
        attributes = dict(colour)
        key = f"{fill.fill_type} {sorted(attributes.items())}"
        theme = self._workbook.loaded_theme or b""
        return Fill(key, colours.resolved(attributes, self._workbook._colors, lambda: colours.theme_colours(theme)))

    def styles(self, area: Area) -> tuple[Codes, list[CellStyle]]:
        numbers: dict[CellStyle, int] = {}
        codes = [numbers.setdefault(self._style(source), len(numbers)) for source in self._cells.style_sources(area)]
        return np.array(codes, np.int32).reshape(area.shape), list(numbers)

    def styled_cells(self) -> tuple[Codes, Codes]:
        places = [place for place, cell in self._sheet._cells.items() if self._style(cell).shows]
        rows, columns = np.array(places, np.int32).reshape(-1, 2).T
        return rows, columns

    def repaint(self, area: Area, paint: Paint, changed: NDArray[np.bool_]) -> None:
        stored = {NO_FILL: PatternFill()} | {self._fill(fill): fill for fill in reversed(self._workbook._fills)}
        fills = [stored.get(fill) or styles.fill(fill.colour) for fill in paint.fills]
        for row, column in np.argwhere(changed).tolist():
            (cell,) = self._cells.within(Area.at(area.top + row, area.left + column))
            cell.fill = copy(fills[paint.codes[row, column]])


def _cells_under(drawing: Any) -> Area | None:
    """Return the cells under a chart or a picture. Its anchor is an address, or has one or two corners."""
    anchor = _check_anchor(drawing)
    markers = [marker for name in ("_from", "to") if (marker := getattr(anchor, name, None))]
    corners = [Area.at(marker.row + 1, marker.col + 1) for marker in markers]
    if len(corners) == 1:
        return under_drawing(corners[0], anchor.ext.width, anchor.ext.height)
    return Area.joined(*corners) if corners else None

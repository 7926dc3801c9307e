"""Styling a worksheet that the caller has loaded with openpyxl."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import pairwise
from typing import Any

from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.styles import Alignment, PatternFill, Protection
from openpyxl.worksheet.properties import PageSetupProperties

from lifexl.backends.openpyxl import styles
from lifexl.backends.openpyxl.cells import OpenpyxlCells
from lifexl.backends.openpyxl.layout import OpenpyxlLayout
from lifexl.sheet.appearance import (
    SIGNATURE,
    Background,
    Highlight,
    Page,
    Ruling,
    Style,
    Validation,
)
from lifexl.sheet.area import LAST_COLUMN, Area, column_letters
from lifexl.sheet.styler import Feature, PageSetup, StoredStyler

_VALUE_FORMAT_ID = 399  # far above the numbers that openpyxl gives to cells' own formats


class OpenpyxlStyler(StoredStyler):
    lacks = frozenset({Feature.CHECKBOXES})
    _layout: OpenpyxlLayout

    def __init__(self, cells: OpenpyxlCells) -> None:
        self._cells, self._sheet = cells, cells.worksheet
        self._layout = OpenpyxlLayout(cells)

    def set_style(self, area: Area, style: Style | None) -> None:
        for cell in self._cells.within(area):
            _restyle(cell, style)

    def set_background(self, background: Background) -> None:
        """Set the background as the style of every column, because cells that are not in the file take that style."""
        sheet, style = self._sheet, background.style

        def is_own(cell: Any) -> bool:
            return bool(cell.fill.fill_type) and str(cell.fill.fgColor.rgb)[-6:] in background.own_fills

        if style:
            spans = sorted((columns.start, columns.stop) for _, columns in self._cells.column_spans())
            for (_, start), (stop, _) in pairwise([(0, 1), *spans, (LAST_COLUMN + 1, 0)]):
                if start < stop:
                    gap = sheet.column_dimensions[column_letters(start)]
                    gap.min, gap.max = start, stop - 1
                    gap.width = sheet.sheet_format.defaultColWidth or styles.USUAL_WIDTH
        for cell in (*sheet.column_dimensions.values(), *sheet._cells.values()):
            if style and not cell.has_style and getattr(cell, "value", None) is None:
                cell.font, cell.fill = styles.font(style), styles.fill(style.fill)
            elif not style and is_own(cell):
                cell.font, cell.fill = copy(sheet.parent._fonts[0]), PatternFill()

    def draw_lines(self, ruling: Ruling) -> None:
        for zone in ruling.board.zones():
            for cell in self._cells.within(zone):
                cell.border = styles.with_grid_lines(cell.border, zone, ruling)
                if cell.alignment == Alignment():
                    cell.alignment = Alignment(horizontal="center", vertical="center")

    def set_sizes(self, board: Area, cell_pixels: int, column_pixels: Mapping[int, int]) -> None:
        sheet = self._sheet
        widths = styles.column_widths(board, cell_pixels, column_pixels, sheet.parent._fonts[0].sz or 11)
        for span, columns in self._cells.column_spans():
            # A span is cut on both sides of each column that changes.
            starts = sorted({c + side for c in widths for side in (0, 1) if c + side in columns} | {columns.start})
            for start, stop in zip(starts, [*starts[1:], columns.stop], strict=True):
                piece = copy(span)
                piece.index, piece.min, piece.max = column_letters(start), start, stop - 1
                sheet.column_dimensions[piece.index] = piece
        for column, width in widths.items():
            sheet.column_dimensions[column_letters(column)].width = width
        for row in range(board.top, board.bottom + 1):
            sheet.row_dimensions[row].height = styles.row_height(cell_pixels)

    def _replace_rules(self, rules: list[tuple[str, Any]]) -> None:
        self._sheet.conditional_formatting = ConditionalFormattingList()
        for priority, (where, rule) in enumerate(rules, 1):
            rule.priority = priority
            self._sheet.conditional_formatting.add(where, rule)

    def _remove_rules(self, unwanted: Sequence[bool]) -> None:
        self._replace_rules([pair for pair, goes in zip(self._layout.rules(), unwanted, strict=True) if not goes])

    def _add_rules(self, highlights: Sequence[Highlight], value_format: str | None, on_top: bool) -> None:
        ours = []
        for highlight in highlights:
            rule = styles.rule(highlight, 0)
            rule.dxf = styles.differential(highlight, value_format, _VALUE_FORMAT_ID)
            ours.append((str(highlight.area), rule))
        self._replace_rules(ours + self._layout.rules() if on_top else self._layout.rules() + ours)

    def remove_own_validations(self) -> None:
        checks = self._sheet.data_validations
        checks.dataValidation = [check for check in checks.dataValidation if check.errorTitle != SIGNATURE]

    def has_validation(self, area: Area) -> bool:
        taken = " ".join(str(check.sqref) for check in self._sheet.data_validations.dataValidation)
        return any(map(area.overlap, Area.parse_all(taken)))

    def add_validations(self, validations: Sequence[Validation]) -> None:
        for validation in validations:
            self._sheet.add_data_validation(styles.validation(validation))

    def hide_gridlines(self) -> None:
        self._sheet.sheet_view.showGridLines = False

    def zoom_out_to(self, percent: int) -> None:
        if (self._sheet.sheet_view.zoomScale or 100) > percent < 100:
            self._sheet.sheet_view.zoomScale = percent

    def page_setup(self) -> PageSetup:
        sheet, properties = self._sheet, self._sheet.sheet_properties.pageSetUpPr
        text = "".join(str(item) for item in (sheet.oddHeader, sheet.oddFooter) if item)
        is_fitted = bool(properties and properties.fitToPage)
        page = sheet.page_setup
        return PageSetup(page.scale or 100, is_fitted, bool(page.orientation), bool(sheet.print_area), text)

    def _set_fitted(self, is_fitted: bool) -> None:
        properties = self._sheet.sheet_properties
        properties.pageSetUpPr = properties.pageSetUpPr or PageSetupProperties()
        properties.pageSetUpPr.fitToPage = is_fitted

    def fit_to_page(self, landscape: bool) -> None:
        self._set_fitted(True)
        self._sheet.page_setup.orientation = self._sheet.page_setup.orientation or styles.orientation(landscape)

    def set_page(self, page: Page) -> None:
        sheet = self._sheet
        self._set_fitted(page.scale is None)
        sheet.page_setup.scale, sheet.page_setup.orientation = page.scale, styles.orientation(page.landscape)
        sheet.print_options.horizontalCentered = True
        sheet.print_area, sheet.HeaderFooter = page.area and str(page.area), styles.margin_text(page)


def _restyle(cell: Any, style: Style | None) -> None:
    cell.style = "Normal"
    if style:
        cell.font, cell.fill = styles.font(style), styles.fill(style.fill)
        cell.alignment, cell.number_format = styles.alignment(style), style.number_format
        cell.protection, cell.border = Protection(locked=not style.unlocked), styles.outline(style.outline)

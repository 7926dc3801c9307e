"""A Book over a workbook that the caller has loaded with openpyxl, and will save."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula, DataTableFormula
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends.openpyxl.layout import OpenpyxlLayout
from lifexl.backends.openpyxl.styler import OpenpyxlStyler
from lifexl.errors import UsageError
from lifexl.sheet.area import Area, column_number
from lifexl.sheet.protocol import (
    LOCKED,
    Book,
    Name,
    Obstacle,
    Sheet,
    Table,
    structure_obstacle,
    table_parts,
)
from lifexl.sheet.styler import Styler
from lifexl.sheet.values import Block, CellError, Cells, Formula, Value, constant, formula_or_boolean


class OpenpyxlBook(Book):
    title = "the workbook"

    def __init__(self, workbook: Any) -> None:
        if not all(isinstance(sheet, Worksheet) for sheet in workbook.worksheets):
            raise UsageError("The workbook is in read_only or write_only mode. Load it without, or give its path.")
        self._workbook = workbook
        self._sheets: list[Sheet] = [OpenpyxlSheet(self, sheet) for sheet in workbook.worksheets]

    def sheets(self) -> list[Sheet]:
        return self._sheets

    def has_tab(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self._workbook.sheetnames)

    def tables(self) -> list[Table]:
        return [
            Table(table.displayName, sheet.title, area, table.column_names)
            for sheet in self._workbook.worksheets
            for table in sheet.tables.values()
            for area in Area.parse_all(table.ref)
        ]

    def may_have_macros(self) -> bool:
        return self._workbook.vba_archive is not None

    def names(self, prefix: str = "") -> list[Name]:
        owners = [(None, self._workbook), *((sheet.title, sheet) for sheet in self._workbook.worksheets)]
        return [Name(n.name, scope, n.attr_text or "") for scope, owner in owners for n in owner.defined_names.values()]

    def define(self, name: str, scope: str | None, text: str | None) -> None:
        names = (self._workbook if scope is None else self._workbook[scope]).defined_names
        names.pop(name, None)
        if text is not None:
            names[name] = DefinedName(name, attr_text=text)

    def add_hidden_sheet(self, name: str) -> Sheet:
        sheet = self._workbook.create_sheet(name)
        sheet.sheet_state = "hidden"
        self._sheets.append(OpenpyxlSheet(self, sheet))
        return self._sheets[-1]


def _value(cell: Any) -> Value:
    if cell.data_type == "f":
        return formula_or_boolean(str(getattr(cell.value, "text", cell.value)).removeprefix("="), None)
    return CellError(cell.value) if cell.data_type == "e" else constant(cell.value)


class OpenpyxlSheet(Sheet):
    def __init__(self, book: OpenpyxlBook, sheet: Any) -> None:
        self.book, self.name, self.worksheet = book, sheet.title, sheet
        # openpyxl's private dict is used because its public ways to go through a sheet create every cell they pass.
        self._cells: dict[tuple[int, int], Any] = sheet._cells

    def is_hidden(self) -> bool:
        return bool(self.worksheet.sheet_state != "visible")

    def survey(self) -> Cells:
        if not self._cells:
            return Cells.none()
        places = sorted(self._cells)
        block = Block.of([[_value(self._cells[place]) for place in places]])
        rows, columns = np.array(places, np.int32).T
        return Cells(rows, columns, block.codes[0], block.values)

    def read(self, area: Area) -> Block:
        cells, columns = self._cells, range(area.left, area.right + 1)
        return Block.of(
            [_value(cells[row, column]) if (row, column) in cells else None for column in columns]
            for row in range(area.top, area.bottom + 1)
        )

    def _style_source(self, row: int, column: int) -> Any:
        """Return the cell if it exists. Otherwise return the row or column whose style it would take, or None."""
        if (row, column) in self._cells:
            return self._cells[row, column]
        line = self.worksheet.row_dimensions.get(row)
        if line is not None and line.has_style:
            return line
        spans = self.worksheet.column_dimensions.values()
        return next((span for span in spans if span.has_style and column in _columns(span)), None)

    def _cell(self, row: int, column: int) -> Any:
        """Return the cell. If it must be created, it takes the style of its row or column."""
        source = self._style_source(row, column)
        cell = self.worksheet.cell(row, column)
        if source is not None and source is not cell:
            cell._style = copy(source._style)
        return cell

    def cells(self, area: Area) -> Iterator[Any]:
        """Yield openpyxl's cells for `area`, and create any that do not exist."""
        return (self._cell(*place) for place in _places(area))

    def write(self, area: Area, block: Block) -> None:
        values = (value for row in block.rows() for value in row)
        for place, value in zip(_places(area), values, strict=True):
            if value is not None or place in self._cells:
                cell = self._cell(*place)
                cell.value = f"={value.text}" if isinstance(value, Formula) else value
                if isinstance(value, str):
                    cell.data_type = "s"

    def obstacles(self, area: Area) -> list[Obstacle]:
        sheet = self.worksheet
        addresses = [("merged cells", merged.coord) for merged in sheet.merged_cells.ranges]
        addresses += [("a pivot table", pivot.location.ref) for pivot in sheet._pivots]
        parts = [(what, where) for what, address in addresses for where in Area.parse_all(address)]
        for table in sheet.tables.values():
            parts += table_parts(table.ref, table.headerRowCount != 0, table.totalsRowCount)
        found = [structure_obstacle(what, where) for what, where in parts if area.overlap(where)]
        for cell in self._cells.values():
            if isinstance(cell.value, ArrayFormula | DataTableFormula):
                cut = [w for w in Area.parse_all(cell.value.ref) if area.overlap(w) and not area.covers(w)]
                found += [structure_obstacle("part of an array formula", where) for where in cut]
        if sheet.protection.sheet:
            sources = self.style_sources(area)
            if any(source is None or source.protection.locked for source in sources):
                found.append(LOCKED)
        return found

    def style_sources(self, area: Area) -> Iterator[Any]:
        """Yield, for each place in `area`, the cell, row or column that gives it its style, or None."""
        spans = {column: span for span, columns in self.column_spans() if span.has_style for column in columns}
        for row, column in _places(area):
            line = self.worksheet.row_dimensions.get(row)
            yield self._cells.get((row, column)) or (line if line is not None and line.has_style else spans.get(column))

    def column_spans(self) -> list[tuple[Any, range]]:
        """Return each of openpyxl's column dimensions, with the columns that it describes."""
        return [(span, _columns(span)) for span in self.worksheet.column_dimensions.values()]

    @cached_property
    def layout(self) -> OpenpyxlLayout:
        return OpenpyxlLayout(self)

    def styler(self) -> Styler:
        return OpenpyxlStyler(self)


def _places(area: Area) -> "product[tuple[int, int]]":
    return product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))


def _columns(span: Any) -> range:
    first = span.min or column_number(span.index)
    return range(first, (span.max or first) + 1)

"""The general path: any valid sheet XML, read by a parser one cell at a time."""

from array import array
from typing import Any

import numpy as np

from lifexl.backends.xlsx.cells.rows import Scanned, Wrapping
from lifexl.backends.xlsx.cells.shapes import Shapes
from lifexl.backends.xlsx.markup import feed, local, new_parser, tag_end, whole_number, with_attributes
from lifexl.backends.xlsx.package import Damaged
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, cell_name, column_number

_SHEET_DATA, _ROW, _CELL = 2, 3, 4  # depths, counting the root as 1


def scan(xml: bytes, start: int, shapes: Shapes) -> Scanned:
    """The rows that begin at `start`."""
    if sum(xml.count(f"<{shapes.prefix}row{after}".encode()) for after in " />") > LAST_ROW:
        raise Damaged("a sheet has more rows than Excel allows")
    found = _Scanner(xml, start, shapes)
    feed(found.parser, xml)
    arrays = map(np.array, (found.firsts, found.all_columns, found.all_shapes))
    return Scanned(found.numbers, found.wrappings.__getitem__, found.offsets, *arrays)


class _Scanner:
    def __init__(self, xml: bytes, start: int, shapes: Shapes) -> None:
        self.xml, self.shapes = xml, shapes
        self.numbers: list[int] = []
        self.wrappings: list[Wrapping] = []
        self.offsets, self.firsts = [start], [0]
        self.all_columns, self.all_shapes = array("h"), array("i")
        self.before = self.tag = b""
        self.depth = 0
        self.in_rows = self.in_cell = False
        self.cell_start = self.cell_inner = self.row_inner = self.passed = 0
        self.columns: list[int] = []
        self.texts: list[bytes] = []
        self.other_matter: list[bytes] = []
        self.parser: Any = new_parser()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end

    def _start(self, name: str, attrs: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > _CELL:
            return
        at = self.parser.CurrentByteIndex
        if self.depth == _SHEET_DATA:
            self.in_rows = local(name) == "sheetData"
        elif self.in_rows and self.depth == _ROW:
            if local(name) != "row":
                raise Damaged(f"a sheet has <{name}> among its rows")
            self._start_row(at, attrs.get("r"))
        elif self.in_rows and local(name) == "c":
            self._start_cell(at, attrs.get("r"))

    def _end(self, name: str) -> None:
        if self.in_cell and self.depth == _CELL:
            self._end_cell(name)
        elif self.in_rows and self.depth == _ROW:
            self._end_row()
        self.depth -= 1

    def _element_end(self, inner: int) -> int:
        return inner if self.xml[inner - 2] == ord("/") else tag_end(self.xml, self.parser.CurrentByteIndex)

    def _start_row(self, at: int, address: str | None) -> None:
        self.numbers.append(whole_number(address, self.numbers[-1] + 1 if self.numbers else 1))
        self.row_inner = self.passed = tag_end(self.xml, at)
        self.before, self.tag = self.xml[self.offsets[-1] : at], self.xml[at : self.row_inner]
        self.columns, self.texts, self.other_matter = [], [], []

    def _end_row(self) -> None:
        end = self._element_end(self.row_inner)
        self.wrappings.append((self.before, self.tag, b"", b"".join(self.other_matter) + self.xml[self.passed : end]))
        self.all_columns.extend(self.columns)
        self.all_shapes.extend(self.shapes.numbers(self.texts))
        self.firsts.append(len(self.all_columns))
        self.offsets.append(end)

    def _start_cell(self, at: int, address: str | None) -> None:
        row, previous = self.numbers[-1], self.columns[-1] if self.columns else 0
        column = previous + 1
        if address is not None:
            address = address.strip().replace("$", "")
            letters = address.rstrip("0123456789")
            if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
                raise Damaged(f"a cell has the address {address[:20]!r}")
            column, stated = column_number(letters), whole_number(address[len(letters) :] or None, row)
            if stated > row and not self.columns and b" r=" not in self.tag:
                self.numbers[-1] = stated  # only its cells say which row this is
            elif stated != row:
                raise Damaged(f"cell {address[:20]} lies in row {row}")
        if not previous < column <= LAST_COLUMN:
            raise Damaged(f"cell {cell_name(row, column)} is out of order")
        self.columns.append(column)
        if between := self.xml[self.passed : at].strip():
            self.other_matter.append(between)
        self.in_cell, self.cell_start, self.cell_inner = True, at, tag_end(self.xml, at)

    def _end_cell(self, name: str) -> None:
        self.in_cell, self.passed = False, self._element_end(self.cell_inner)
        text = with_attributes(self.xml[self.cell_start : self.cell_inner], {"r": None})[len(name.encode()) + 1 :]
        if self.passed > self.cell_inner:
            text += self.xml[self.cell_inner : self.parser.CurrentByteIndex] + f"</{self.shapes.prefix}c>".encode()
        self.texts.append(text)

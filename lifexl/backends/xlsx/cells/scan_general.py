"""The general scanner, which reads any valid sheet with an XML parser, one cell at a time."""

from typing import Any

from lifexl.backends.xlsx.cells.pool import CellXmlPool
from lifexl.backends.xlsx.cells.rows import Scanned, Wrapping
from lifexl.backends.xlsx.markup import feed, local, new_parser, tag_end, whole_number, with_attributes
from lifexl.backends.xlsx.package import Damaged
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, cell_name, column_number

_SHEET_DATA, _ROW, _CELL = 2, 3, 4  # depths, counting the root as 1


def scan(xml: bytes, start: int, pool: CellXmlPool) -> Scanned:
    """Read the rows, which begin at `start`."""
    if sum(xml.count(f"<{pool.prefix}row{after}".encode()) for after in " />") > LAST_ROW:
        raise Damaged("a sheet has more rows than Excel allows")
    scanner = _Scanner(xml, start, pool)
    feed(scanner.parser, xml)
    scanner.parser = None  # Its handlers refer to the scanner, and that cycle would keep the XML in memory.
    return scanner.found


def _row_number(text: str | None, default: int) -> int:
    number = whole_number(text, default)
    if not 0 < number <= LAST_ROW:
        raise Damaged("a sheet's rows are out of order")
    return number


class _Scanner:
    def __init__(self, xml: bytes, start: int, pool: CellXmlPool) -> None:
        self.xml, self.pool = xml, pool
        self.wrappings: list[Wrapping] = []
        self.found = Scanned(start, self.wrappings.__getitem__)
        self.numbers = self.found.numbers
        self.before = self.tag = b""
        self.depth = 0
        self.in_rows = self.in_cell = False
        self.cell_start = self.cell_inner = self.row_inner = self.read_up_to = 0
        self.columns: list[int] = []
        self.bodies: list[bytes] = []
        self.not_cells: list[bytes] = []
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
        self.numbers.append(_row_number(address, self.numbers[-1] + 1 if self.numbers else 1))
        self.row_inner = self.read_up_to = tag_end(self.xml, at)
        self.before, self.tag = self.xml[self.found.offsets[-1] : at], self.xml[at : self.row_inner]
        self.columns, self.bodies, self.not_cells = [], [], []

    def _end_row(self) -> None:
        end = self._element_end(self.row_inner)
        self.wrappings.append((self.before, self.tag, b"", b"".join(self.not_cells) + self.xml[self.read_up_to : end]))
        self.found.columns.extend(self.columns)
        self.found.bodies.extend(self.pool.numbers(self.bodies))
        self.found.firsts.append(len(self.found.columns))
        self.found.offsets.append(end)

    def _start_cell(self, at: int, address: str | None) -> None:
        row, previous = self.numbers[-1], self.columns[-1] if self.columns else 0
        column = previous + 1
        if address is not None:
            address = address.strip().replace("$", "")
            letters = address.rstrip("0123456789")
            if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
                raise Damaged(f"a cell has the address {address[:20]!r}")
            column, stated = column_number(letters), _row_number(address[len(letters) :] or None, row)
            if stated > row and not self.columns and b" r=" not in self.tag:
                self.numbers[-1] = stated  # only its cells say which row this is
            elif stated != row:
                raise Damaged(f"cell {address[:20]} lies in row {row}")
        if not previous < column <= LAST_COLUMN:
            raise Damaged(f"cell {cell_name(row, column)} is out of order")
        self.columns.append(column)
        if between := self.xml[self.read_up_to : at].strip():
            self.not_cells.append(between)
        self.in_cell, self.cell_start, self.cell_inner = True, at, tag_end(self.xml, at)

    def _end_cell(self, name: str) -> None:
        self.in_cell, self.read_up_to = False, self._element_end(self.cell_inner)
        text = with_attributes(self.xml[self.cell_start : self.cell_inner], {"r": None})[len(name.encode()) + 1 :]
        if self.read_up_to > self.cell_inner:
            text += self.xml[self.cell_inner : self.parser.CurrentByteIndex] + f"</{self.pool.prefix}c>".encode()
        self.bodies.append(text)

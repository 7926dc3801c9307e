"""Finding a worksheet's cells again, after rows or columns have been inserted or deleted.

Defined names cannot do that alone. openpyxl does not move them, and when a row is inserted into a board, they do not
say which row is the new one. So each row and column of a worksheet has an invisible cell with its original number.
These are the *rulers*. They are formulas, so that retyping or translating the sheet's text leaves them alone.
"""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lifexl.sheet.area import WHOLE_SHEET, Area, cell_name, split_reference
from lifexl.sheet.protocol import Book, Sheet
from lifexl.sheet.values import Block, Formula, Value

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_RULER = re.compile(r'"?lifexl (row|column) ([0-9]{1,7})"?')


class Place(NamedTuple):
    """The present rows and columns of a block of cells. Others may have been inserted between them."""

    rows: list[int]
    columns: list[int]

    @property
    def area(self) -> Area:
        return Area(min(self.rows), min(self.columns), max(self.rows), max(self.columns))

    def address(self, row: int, column: int) -> str:
        """Return the address of one of the cells. `row` and `column` count from 0."""
        return cell_name(self.rows[row], self.columns[column])

    @property
    def indices(self) -> tuple[np.ndarray, ...]:
        """The index that selects these cells from an array for the whole `area`."""
        return np.ix_(np.subtract(self.rows, self.area.top), np.subtract(self.columns, self.area.left))

    def picked(self, codes: np.ndarray) -> np.ndarray:
        """Return an array for the whole `area` without its inserted rows and columns."""
        return np.asarray(codes[self.indices])

    def read(self, sheet: Sheet) -> Block:
        block = sheet.read(self.area)
        return Block(self.picked(block.codes), block.values)


def add_rulers(sheet: "Worksheet", used: Area) -> None:
    """Write the rulers for the rows in column A, and those for the columns in the row below `used`."""
    rows = [(row, 1, f"row {row}") for row in range(1, used.bottom + 1)]
    columns = [(used.bottom + 1, column, f"column {column}") for column in range(2, used.right + 1)]
    for row, column, text in rows + columns:
        sheet.cell(row, column, f'="lifexl {text}"').number_format = ";;;"


class Finder:
    """Maps the original addresses of a worksheet's cells to where they now are on one sheet."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        # For rows and for columns, how far each one that still has its ruler has moved.
        self._shifts: dict[str, dict[int, int]] = {"row": {}, "column": {}}
        cells = sheet.survey()
        rulers = list(map(_parse_ruler, cells.values))
        cells = cells.where(np.array([ruler is not None for ruler in rulers], bool)[cells.codes])
        for row, column, code in zip(cells.rows.tolist(), cells.columns.tolist(), cells.codes.tolist(), strict=True):
            axis, first = rulers[code] or ("", 0)
            shift = (row if axis == "row" else column) - first
            # If a ruler has been copied, the copy that has moved least counts.
            self._shifts[axis][first] = min(shift, self._shifts[axis].get(first, shift), key=abs)

    @property
    def has_rulers(self) -> bool:
        return any(self._shifts.values())

    def find(self, area: Area, name: str | None = None) -> Place | None:
        """Return where the cells that were made at `area` now are, or None if some have been deleted.

        The rulers and the defined `name` disagree if openpyxl left the name behind, or if cells were moved without
        their rows. Cells take their border lines with them, so the place that has more lines is the right one.
        """
        named = self._named(name, area) if name else None
        rows = self._moved("row", area.top, area.bottom) if self._shifts["row"] else named and named.rows
        columns = self._moved("column", area.left, area.right) if self._shifts["column"] else named and named.columns
        if not (rows and columns and WHOLE_SHEET.covers((place := Place(rows, columns)).area)):
            return None
        return max(place, named, key=self._count_lines) if named and named != place else place

    def _moved(self, axis: str, first: int, last: int) -> list[int] | None:
        """Return the present numbers of the rows or columns from `first` to `last`, or None if one was deleted.

        A row that has lost its ruler was deleted if the next ruler has come closer. Otherwise its ruler was only
        cleared.
        """
        shifts, moved = self._shifts[axis], []
        for number in range(first, last + 1):
            before = after = number
            if number not in shifts:
                before = max((other for other in shifts if other < number), default=min(shifts))
                after = min((other for other in shifts if other > number), default=max(shifts))
            if shifts[after] < shifts[before]:
                return None
            moved.append(number + shifts[before])
        return moved

    def _named(self, name: str, was: Area) -> Place | None:
        """Return the place that the defined `name` gives for the cells that were made at `was`, if it fits them."""
        now = _name_target(self.sheet.book, name, self.sheet.name)[1]
        if now is None or now.shape not in (was.shape, (1, 1)):  # LifePupil names only the first cell of its line
            return None
        now = Area.at(now.top, now.left, *was.shape)
        place = Place(list(range(now.top, now.bottom + 1)), list(range(now.left, now.right + 1)))
        return place if WHOLE_SHEET.covers(now) else None

    def _count_lines(self, place: Place) -> int:
        """Count the border lines below the cells of `place`, and to their right."""
        above, left = self.sheet.layout.lines(place.area)
        return int(np.count_nonzero(place.picked(above[1:])) + np.count_nonzero(place.picked(left[:, 1:])))


def finders(book: Book, name: str) -> list[Finder]:
    """Return a Finder for each sheet that has rulers: the worksheet, and any copies of it.

    If no sheet has rulers, return one for the sheet that the defined `name` points to.
    """
    shown = [sheet for sheet in book.sheets() if not sheet.is_hidden()] or book.sheets()
    found = [finder for finder in map(Finder, shown) if finder.has_rulers]
    return found or [Finder(book.sheet(_name_target(book, name, None)[0] or "") or shown[0])]


def _name_target(book: Book, name: str, scope: str | None) -> tuple[str | None, Area | None]:
    """Return the sheet's title and the area that a defined name points to.

    The title may be out of date, because openpyxl renames a sheet without changing the text of names.
    """
    texts = {each.scope: each.text for each in book.names() if each.name.lower() == name.lower()}
    title, address = split_reference(texts.get(scope) or texts.get(None, ""))
    return title, Area.parse(address)


def _parse_ruler(value: Value) -> tuple[str, int] | None:
    """Return the axis and the original number in a ruler, or None if `value` is not a ruler."""
    text = value.text if isinstance(value, Formula) else value
    match = _RULER.fullmatch(text) if isinstance(text, str) else None
    return (match[1], int(match[2])) if match else None

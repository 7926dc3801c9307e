"""A board's hidden sheet, which stores its format version, template, starting board, ages and open plane.

It also keeps the user's own text for lines that have been dropped from the panel.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count

import numpy as np

from lifexl.board.spelling.marks import number
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.plane import StoredPlane, plane_of, read_plane, write_plane
from lifexl.errors import BoardError
from lifexl.life.engine import MAX_AGE, Ages
from lifexl.life.formats import stored_rows
from lifexl.life.grid import MAX_CELLS, MAX_SIDE, Grid
from lifexl.sheet.area import Area, reference
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block

# Version 2 adds the open plane. Workbooks that do not use it stay at version 1, so that an older lifexl can read them.
FORMAT_VERSION = 2
HEADER = Area(1, 1, 1, 5)

# What the user has typed over lines of the panel. For each line's key: the label, and the text beside the label.
Words = Mapping[str, tuple[str | None, str | None]]

_SIGNATURE = "lifexl"
_SPARE_WORDS = Area.at(MAX_SIDE + 3, 1, 100, 3)  # below the tallest board


def header(template: str | None, start_rows: int = 0, ages: Area | None = None, version: int = 1) -> Block:
    """Return the values for the HEADER cells."""
    return Block.of([[_SIGNATURE, version, template, start_rows, ages and str(ages)]])


class HiddenSheet:
    """Reads and writes the hidden sheet of the board on `owner`.

    Saving makes a new hidden sheet if the old one has been deleted, or is shared with a copy of the board's sheet.
    """

    def __init__(self, owner: Sheet) -> None:
        self._owner = owner
        self.template: str | None = None
        self._start: Grid | None = None
        self._start_rows = 0
        self._ages: Area | None = None
        self._version = 1
        self._sheet = next((sheet for sheet in self._candidates() if self._read_header(sheet)), None)
        self.plane = read_plane(self._sheet) if self._sheet and self._version > 1 else StoredPlane()

    @property
    def is_lost(self) -> bool:
        return self._sheet is None

    def loses_ages(self, shape: tuple[int, ...]) -> bool:
        """Return whether ages are stored that do not fit a board of this shape."""
        return self._ages is not None and self._ages.shape != shape

    def _candidates(self) -> list[Sheet]:
        """Return the sheets that may be this board's hidden sheet."""
        book, title = self._owner.book, names.data_title(self._owner)
        if title is None:
            return []
        if sheet := book.sheet(title):
            return [] if sheet is self._owner else [sheet]
        claimed = names.data_sheets(book)  # the hidden sheet has been renamed or deleted
        return [sheet for sheet in book.sheets() if sheet not in claimed and sheet.is_hidden()]

    def _read_header(self, sheet: Sheet) -> bool:
        """Load the header of `sheet`, and return whether it is lifexl's. Raise if its format is too new."""
        signature, version, template, start_rows, ages = sheet.read(HEADER).rows()[0]
        if signature != _SIGNATURE:
            return False
        if (number(version) or 0) > FORMAT_VERSION:
            raise BoardError(
                f"{sheet.book.title} was made by a newer lifexl (format version {number(version):g}, "
                f"where this one reads {FORMAT_VERSION}). Upgrade lifexl to use it."
            )
        rows, area = number(start_rows) or 0, Area.parse(str(ages))
        self.template, self._version = str(template), 2 if number(version) == 2 else 1
        self._start_rows = int(rows) if 0 <= rows <= MAX_SIDE else 0
        self._ages = area if area and area.size <= MAX_CELLS else None
        return True

    def read_start(self) -> Grid | None:
        if self._sheet and self._start_rows:
            lines = [str(row[0]) for row in self._sheet.read(Area.at(2, 1, self._start_rows)).rows()]
            with suppress(ValueError):
                self._start = stored_rows.read(lines)
        return self._start

    def read_ages(self, cells: Grid) -> Ages | None:
        """Return the ages, or None if this board keeps none. They start again from 0 if the board has been resized."""
        if self._ages is None and (self._sheet or not names.is_visible(self._owner, names.AGES)):
            return None
        if not self._sheet or not self._ages or self._ages.shape != cells.shape:
            return np.zeros(cells.shape, np.int64)
        block = self._sheet.read(self._ages)
        ages = [int(age) if 0 < (age := number(value) or 0) <= MAX_AGE else 0 for value in block.values]
        stored: Ages = np.array(ages, np.int64)[block.codes] * (cells == 1)
        return stored

    @cached_property
    def spare_words(self) -> Words:
        """The user's text for lines that the panel no longer has."""
        rows = self._sheet.read(_SPARE_WORDS).rows() if self._sheet else []
        texts = ([None if cell is None else str(cell) for cell in row] for row in rows)
        return {key: (label, text) for key, label, text in texts if key}

    def save_spare_words(self, words: Words) -> None:
        if words or self.spare_words:
            rows = [(key, *pair) for key, pair in words.items()] + [(None,) * 3] * _SPARE_WORDS.height
            self._own_sheet().write(_SPARE_WORDS, Block.of(rows[: _SPARE_WORDS.height]))
            self.spare_words = words

    def plane_for(self, state: State, is_open: bool) -> StoredPlane:
        """Return the plane for `save` to store, or raise if it is too large. `is_open` is the panel's setting."""
        plane = plane_of(state, self.plane, self._owner.book.title)
        return StoredPlane() if plane.is_trivial and not is_open else plane

    def save(self, state: State, plane: StoredPlane, template: str | None = None) -> None:
        before = self._sheet, self.template, self._start_rows, self._ages, self._version
        self.template = template or self.template
        sheet = self._own_sheet()
        if state.start is not None and not (self._start is not None and np.array_equal(state.start, self._start)):
            lines = stored_rows.write(state.start)
            sheet.write(Area.at(2, 1, len(lines)), Block.of([line] for line in lines))
            self._start, self._start_rows = state.start, len(lines)
        self._save_ages(sheet, state.ages)
        self._save_plane(sheet, plane, state.out_of_sight)
        if before != (sheet, self.template, self._start_rows, self._ages, self._version):
            sheet.write(HEADER, header(self.template, self._start_rows, self._ages, self._version))

    def _save_plane(self, sheet: Sheet, plane: StoredPlane, count: int) -> None:
        write_plane(sheet, plane, self.plane)
        self.plane, self._version = plane, 2 if plane.row else 1
        named = names.outside_count(self._owner)
        if named != str(count) and (plane.row or named is not None):
            sheet.book.define(names.OUTSIDE, self._owner.name, str(count))

    def _own_sheet(self) -> Sheet:
        """Return a hidden sheet that belongs to this board alone, and add one if there is none."""
        book = self._owner.book
        if self._sheet is None or names.data_sheets(book).count(self._sheet) > 1:
            titles = (f"{names.DATA}{n if n > 1 else ''}" for n in count(1))
            taken = names.data_titles(book, but=self._owner)
            self._sheet = book.add_hidden_sheet(next(t for t in titles if not book.has_tab(t) and t not in taken))
            self._start, self._start_rows, self._ages, self.plane = None, 0, None, StoredPlane()
        if names.data_title(self._owner) != self._sheet.name:
            names.set_data_title(book, self._owner.name, self._sheet.name)
        return self._sheet

    def _save_ages(self, sheet: Sheet, ages: Ages | None) -> None:
        area = None if ages is None else Area.at(2, 2, *ages.shape)
        if self._ages and self._ages != area:
            sheet.write(self._ages, Block(np.zeros(self._ages.shape, np.uint8), [None]))
        if ages is not None and area:
            distinct = np.unique(ages)
            sheet.write(area, Block(distinct.searchsorted(ages), [age or None for age in distinct.tolist()]))
        self._ages = area

        # The conditional formats read the ages through a defined name. The first board with ages gives that name
        # workbook scope, because when LibreOffice copies a sheet it garbles the sheet's names for other sheets.
        seen, shared = names.target(self._owner, names.AGES), names.target(self._owner, names.AGES, shared=True)
        if seen != (sheet, area) and (area or (seen and seen[0] is sheet)):
            is_free = not names.is_defined(self._owner, names.AGES) and (shared is None or shared[0] is sheet)
            sheet.book.define(names.AGES, None if is_free else self._owner.name, area and reference(sheet.name, area))

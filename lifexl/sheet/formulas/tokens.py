"""What each token of a formula refers to. A *token* is a reference, a name, a table's column, or a function's name.

The answer errs towards too many cells, because a missed cell would leave a wrong result in the workbook.
"""

import re
from collections.abc import Collection
from enum import IntFlag
from functools import cache, cached_property
from typing import NamedTuple

from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area, column_number, split_reference
from lifexl.sheet.protocol import Book, Table

ANYWHERE = -1  # stands for the sheet of a reference that may be to any cell of the workbook

_IN_BRACKETS = r"[^\[\]']|'."
_BRACKETS = rf"\[(?:{_IN_BRACKETS}|\[(?:{_IN_BRACKETS})*+\])*+\]"
_QUOTED = r"'[^']*+'"
# A token takes in a bracket after it: `(` shows that it is a function, and `)` that it is a last argument. Texts in
# quotes are matched only so that nothing inside them is.
TOKEN = re.compile(rf'"[^"]*+"|(?<![\w.#])(?![\d.]++(?!:))(?:[\w.$!:\\?]++|{_QUOTED}|{_BRACKETS})++[()]?')

_SIDE = re.compile(rf"(?:[^:'\[]|{_QUOTED}|{_BRACKETS})+")
_CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)(\d+))?")
_OTHER_WORKBOOK = re.compile(r"\[(?!0\])")
_IS_FIXED = (False,) * 4


class Reach(IntFlag):
    """How a formula may reach cells that it does not mention."""

    NONE = 0
    # It may read any cell on the sheets that it mentions, as OFFSET and `A1:INDEX(...)` do.
    WHOLE_SHEETS = 1
    # It stretches its last argument to the size of another, as SUMIF does.
    STRETCHES = 2


_REACH = {"offset": Reach.WHOLE_SHEETS} | dict.fromkeys(("sumif", "averageif", "lookup"), Reach.STRETCHES)
_READS_ANYTHING = ("indirect", "evaluate")


class Reference(NamedTuple):
    """Cells on the sheet with the number `sheet`. `is_relative` says which of the area's sides move in a copy."""

    sheet: int
    area: Area
    is_relative: tuple[bool, ...] = _IS_FIXED


class Meaning(NamedTuple):
    references: list[Reference]
    reach: Reach = Reach.NONE


_NOTHING, _ANYTHING = Meaning([]), Meaning([Reference(ANYWHERE, WHOLE_SHEET)])


class Tokens:
    """Looks up tokens in a workbook, whose sheets are numbered as `book.sheets()` lists them.

    Each of `changed_names` counts as reading anything, and each of `ignored_names` as reading nothing. With
    `has_macros`, a function that is not Excel's own counts as reading anything too.
    """

    def __init__(
        self,
        book: Book,
        changed_names: Collection[str] = (),
        ignored_names: Collection[str] = (),
        has_macros: bool = False,
    ) -> None:
        self._book, self._has_macros = book, has_macros
        self._numbers = {sheet.name.casefold(): number for number, sheet in enumerate(book.sheets())}
        self._settled = {name.casefold(): _NOTHING for name in ignored_names}
        self._settled |= {name.casefold(): _ANYTHING for name in changed_names}
        self.meaning = cache(self._meaning)

    @cached_property
    def _names(self) -> dict[tuple[str, int | None], str]:
        """The text of each defined name, by the name and the number of its sheet."""
        return {
            (name.name.casefold(), self._numbers.get((name.scope or "").casefold())): name.text
            for name in self._book.names()
        }

    @cached_property
    def _tables(self) -> dict[str, Table]:
        return {table.name.casefold(): table for table in self._book.tables()}

    def _meaning(self, token: str, home: int) -> Meaning:
        """Return what `token` refers to in a formula on the sheet `home`. Names are followed to any depth."""
        waiting: list[tuple[str, int]] = []
        references, reach = self._own_meaning(token, home, waiting)
        seen = set()
        while waiting:
            if (definition := waiting.pop()) not in seen:
                seen.add(definition)
                for inner in TOKEN.findall(definition[0]):
                    found = self._own_meaning(inner, definition[1], waiting)
                    references = [*references, *map(_from_any_cell, found.references)]
                    reach |= Reach.WHOLE_SHEETS if found.reach else Reach.NONE
        return Meaning(references, reach)

    def _own_meaning(self, token: str, home: int, definitions: list[tuple[str, int]]) -> Meaning:
        """Return the cells that `token` itself mentions. Add the text and the sheet of any name to `definitions`."""
        if token.startswith('"'):
            return _NOTHING
        token = token.removesuffix(")")
        is_call, sides = token.endswith("("), _SIDE.findall(token)
        title, rest = split_reference(token) if not token.endswith("]") else (None, token)
        if title and _OTHER_WORKBOOK.match(title):
            return _NOTHING
        sheets = self._sheets(title, home)
        if sheets and not is_call and Area.parse(rest):
            return Meaning([Reference(sheet, *_corners(rest)) for sheet in sheets])
        if sides != [token]:  # a range between two things that are not both addresses
            found = [each for side in sides for each in self._own_meaning(side, home, definitions).references]
            return Meaning(found, Reach.WHOLE_SHEETS)
        word, bracket, columns = rest.removesuffix("(").casefold().partition("[")
        if word in self._settled:
            return self._settled[word]
        for scope in (*sheets[:1], None):
            if (word, scope) in self._names:
                definitions.append((self._names[word, scope], home if scope is None else scope))
                return _NOTHING
        if is_call:
            return self._function(word)
        if table := self._tables.get(word.rpartition("!")[2]):
            return Meaning([Reference(self._numbers[table.sheet.casefold()], _columns_of(table, bracket + columns))])
        return Meaning([Reference(home, WHOLE_SHEET)]) if bracket and not word else _NOTHING

    def _sheets(self, title: str | None, home: int) -> list[int]:
        """Return the sheets that the text before a `!` stands for. `First:Last` stands for all between the two."""
        if not (title := (title or "").removeprefix("[0]")):
            return [home]
        ends = [self._numbers.get(name.strip("'").casefold(), -1) for name in title.split(":")]
        return list(range(min(ends), max(ends) + 1)) if min(ends) >= 0 else []

    def _function(self, name: str) -> Meaning:
        if name in _READS_ANYTHING:
            return _ANYTHING
        if self._has_macros and not name.startswith("_xl"):
            from openpyxl.utils.formulas import FORMULAE

            if name.upper() not in FORMULAE:
                return _ANYTHING
        return Meaning([], _REACH.get(name, Reach.NONE))


def _corners(address: str) -> tuple[Area, tuple[bool, ...]]:
    """Return the two corners of a valid address as it gives them, and which of their four numbers are relative."""
    numbers, is_relative = [], []
    first, _, last = address.partition(":")
    for corner, (last_row, last_column) in ((first, (1, 1)), (last or first, (LAST_ROW, LAST_COLUMN))):
        match = _CORNER.fullmatch(corner)
        assert match
        column_lock, letters, row_lock, digits = match.groups()
        numbers += [int(digits) if digits else last_row, column_number(letters) if letters else last_column]
        is_relative += [row_lock == "", column_lock == ""]
    return Area(*numbers), tuple(is_relative)


def _from_any_cell(reference: Reference) -> Reference:
    """Return all that a reference in a defined name may stand for. A relative one moves with the formula's cell."""
    area, (top, left, bottom, right) = reference.area, reference.is_relative
    area = area._replace(top=1, bottom=LAST_ROW) if top or bottom else area
    return Reference(reference.sheet, area._replace(left=1, right=LAST_COLUMN) if left or right else area)


def _columns_of(table: Table, brackets: str) -> Area:
    """Return the table's columns from the first to the last that `brackets` name, or all of them if it names none."""
    named = {re.sub("'(.)", r"\1", name).strip() for name in re.findall(rf"\[@?((?:{_IN_BRACKETS})*)\]", brackets)}
    columns = {name.casefold().strip(): column for column, name in enumerate(table.columns, table.area.left)}
    found = [columns.get(name, 0) for name in named if name in columns or not name.startswith("#")]
    return table.area._replace(left=min(found), right=max(found)) if found and all(found) else table.area

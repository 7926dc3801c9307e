"""Reading the panel that is already on a sheet: which cells are lifexl's, and which words the user has retyped.

The manifest lists the rows that were written. A row with a named cell is identified by that. The other rows are
identified by their position among those.
"""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from types import MappingProxyType
from typing import NamedTuple

from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Value
from lifexl.workbook.hidden_sheet import Words
from lifexl.workbook.manifest import Manifest, Row
from lifexl.workbook.panel.cells import PanelCells
from lifexl.workbook.panel.old_working import old_working
from lifexl.workbook.panel.words import PROMPT

_MOST_CELLS = 10_000
# Text in this form is never taken for the user's words, because lifexl writes shortcuts from the add-in's settings.
_SHORTCUT = re.compile(r"(?:(?:Ctrl|Alt|Shift)\+)+\w+|F\d+")


class OldPanel(NamedTuple):
    """The panel that is already on a sheet. `areas` are the panel's, and then its working's.

    `cells` are lifexl's, and may be moved or cleared. `keys` holds the key of each row that was found, and `words`
    holds what the user has retyped in those rows.
    """

    areas: Sequence[Area] = ()
    cells: Sequence[Area] = ()
    words: Words = MappingProxyType({})
    keys: frozenset[str] = frozenset()


class _Found(NamedTuple):
    """A row of the sheet. `identity` is its cell's defined name, if that is lifexl's."""

    number: int
    identity: str | None
    label: Value
    value: Value

    @property
    def is_blank(self) -> bool:
        return self.identity is None and self.label is None and self.value is None

    def is_in(self, area: Area) -> bool:
        return area.top <= self.number <= area.bottom


def old_panel(sheet: Sheet, panel: PanelCells, manifest: Manifest) -> OldPanel:
    if (area := panel.area) is None or area.width < 2 or area.size > _MOST_CELLS:
        return OldPanel(list(filter(None, [area])))
    identities = {cell.top: name for name, cell in panel.places.items() if area.covers(cell)}
    own: list[Area] = []
    words: dict[str, tuple[str | None, str | None]] = {}
    keys = set()
    for row, found in _paired(manifest.panel, _rows(sheet, area, identities), area):
        is_retyped, owns_value = found.label not in (row.label, None), _owns_value(row, found)
        if is_retyped and not (panel.places and row.label and isinstance(found.label, str) and owns_value):
            own += [Area.at(found.number, area.right)] * bool(found.identity)
            continue  # the row has been put to another use
        own += [Area.at(found.number, column) for column in (area.left, area.right)[: 1 + owns_value]]
        label, text = str(found.label) if is_retyped else None, _retyped_text(row, found.value)
        keys.add(row.key)
        words |= {row.key: (label, text)} if label or text else {}
    blocks, helpers = old_working(sheet, manifest.working, area) if manifest.working else ([], [])
    return OldPanel([area.joined(*own), *blocks], own + helpers, words, frozenset(keys))


def _rows(sheet: Sheet, area: Area, identities: Mapping[int, str]) -> list[_Found]:
    """Read the rows of `area`, including any that were pushed out of it.

    openpyxl inserts rows without moving names, so each blank row above or below the known cells has pushed one row out.
    """
    around = area._replace(top=max(1, area.top - area.height), bottom=min(LAST_ROW, area.bottom + area.height))
    cells = enumerate(sheet.read(around).rows(), around.top)
    rows = [_Found(number, identities.get(number), row[0], row[-1]) for number, row in cells]
    blank = [row.number for row in rows if row.is_blank and row.is_in(area) and identities]
    above = sum(number < min(identities) for number in blank)
    below = sum(number > max(identities) for number in blank) + max(0, max(identities, default=0) - area.bottom)
    return [row for row in rows if area.top - above <= row.number <= area.bottom + below]


def _paired(written: Sequence[Row], rows: list[_Found], area: Area) -> list[tuple[Row, _Found]]:
    """Pair the rows that were written with the sheet's, with their blank rows or without, whichever fits better.

    Rows that were inserted, or that cannot be told apart, are left out.
    """
    inside, filled = [row for row in rows if row.is_in(area)], [row for row in written if row.key]
    results = []
    for some_written, some_rows in ((written, inside), (filled, [row for row in rows if not row.is_blank])):
        expected = [row.name or row.label or None for row in some_written]
        matcher = SequenceMatcher(None, expected, [row.identity or row.label for row in some_rows], autojunk=False)
        pairs: list[tuple[Row, _Found]] = []
        for _, first, last, top, bottom in matcher.get_opcodes():
            if last - first == bottom - top:
                pairs += zip(some_written[first:last], some_rows[top:bottom], strict=True)
        pairs = [(row, it) for row, it in pairs if row.key and it.identity in (None, row.name) and not it.is_blank]
        used = {found for _, found in pairs}
        left_over = len(filled) - len(pairs) + sum(not row.is_blank and row not in used for row in inside)
        results.append(((sum(row.label == found.label for row, found in pairs), -left_over), pairs))
    return max(results, key=lambda result: result[0])[1]


def _owns_value(row: Row, found: _Found) -> bool:
    """Return whether the row's right-hand cell is lifexl's, and not something that the user has put there."""
    if found.value is None or found.identity:
        return True
    if row.name:  # the cell's defined name is lost, or the user has it for something else
        return found.label == row.label != "" or found.value == PROMPT or row.holds(found.value)
    return row.text is not None and isinstance(found.value, str)


def _retyped_text(row: Row, value: Value) -> str | None:
    is_words = row.text is not None and isinstance(value, str)
    return str(value) if is_words and value != row.text and not _SHORTCUT.fullmatch(str(value)) else None

"""Reading the panel that is already on a sheet: which cells are lifexl's, and which words the user has retyped.

A row with a named cell is identified by that name. The other rows are identified by their position among the named
ones, in the layout that this release or an earlier one gave the template.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from types import MappingProxyType
from typing import NamedTuple

from lifexl.board.stored import names
from lifexl.board.stored.hidden_sheet import Words
from lifexl.board.stored.population import is_own_formula
from lifexl.board.stored.record import Record
from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.values import Value
from lifexl.templates import panel
from lifexl.templates.catalogue import THEMES
from lifexl.templates.kinds import Kind
from lifexl.templates.offered import PROMPT
from lifexl.templates.theme import Line, Theme

_MOST_CELLS = 10_000
_OLD_SHORTCUTS_HEADING = Line("Add-in shortcuts", "heading")  # as lifexl 0.1 wrote it
# Text in this form is never taken for the user's words, because lifexl writes shortcuts from the add-in's settings.
_SHORTCUT = re.compile(r"(?:(?:Ctrl|Alt|Shift)\+)+\w+|F\d+")


class OldPanel(NamedTuple):
    """The panel that is already on a sheet.

    `cells` are lifexl's, and may be moved or cleared. `keys` holds the `Line.key` of each line that was found, and
    `words` holds what the user has retyped in those lines.
    """

    area: Area | None = None
    cells: Sequence[Area] = ()
    words: Words = MappingProxyType({})
    keys: frozenset[str] = frozenset()


class _Row(NamedTuple):
    number: int
    name: str | None
    label: Value
    value: Value

    @property
    def is_blank(self) -> bool:
        return self.name is None and self.label is None and self.value is None

    def is_in(self, area: Area) -> bool:
        return area.top <= self.number <= area.bottom


def old_panel(record: Record) -> OldPanel:
    """Read the recorded panel, by matching its rows with the known layout that fits them best."""
    area = record.panel.area
    if area is None or area.width < 2 or area.size > _MOST_CELLS:
        return OldPanel(area)
    rows, themes = _rows(record, area), [theme for theme in THEMES if theme.name == record.template] or THEMES
    layouts = [lines for theme in themes for lines in _layouts(replace(theme, states=record.coloured_states or 2))]
    pairs = max((_match_layout(lines, rows, area) for lines in layouts), key=lambda paired: paired[0])[1]
    cells, words, keys = [], {}, set()
    for line, row in pairs:
        is_retyped, owns_value = row.label not in (line.label, None), _owns_value(line, row)
        if is_retyped and not (record.panel.places and line.label and isinstance(row.label, str) and owns_value):
            cells += [Area.at(row.number, area.right)] * bool(row.name)
            continue  # the row has been put to another use
        cells += [Area.at(row.number, column) for column in (area.left, area.right)[: 1 + owns_value]]
        label, text = str(row.label) if is_retyped else None, _retyped_text(line, row.value)
        keys.add(key := panel.shortcuts()[0].key if line == _OLD_SHORTCUTS_HEADING else line.key)
        if label or text:
            words[key] = label, text
    return OldPanel(area.joined(*cells), cells, words, frozenset(keys))


def _rows(record: Record, area: Area) -> list[_Row]:
    """Read the panel's rows, including any that were pushed out of `area`.

    openpyxl inserts rows without moving names, so each blank row above or below the named cells has pushed one row out.
    """
    named = {cell.top: name for name, cell in record.panel.places.items() if area.covers(cell)}
    around = area._replace(top=max(1, area.top - area.height), bottom=min(LAST_ROW, area.bottom + area.height))
    cells = enumerate(record.sheet.read(around).rows(), around.top)
    rows = [_Row(number, named.get(number), row[0], row[-1]) for number, row in cells]
    blank = [row.number for row in rows if row.is_blank and row.is_in(area) and named]
    above, below = sum(number < min(named) for number in blank), sum(number > max(named) for number in blank)
    return [row for row in rows if area.top - above <= row.number <= area.bottom + below]


def _match_layout(lines: list[Line], rows: list[_Row], area: Area) -> tuple[tuple[int, int], list[tuple[Line, _Row]]]:
    """Pair the lines of a layout with the sheet's rows. Return a score for the fit, and the pairs.

    Rows that were inserted, or that cannot be told apart, are left out.
    """
    inside = [row for row in rows if row.is_in(area)]
    written = [line for line in lines if line.key]
    results = []
    for some_lines, some_rows in ((lines, inside), (written, [row for row in rows if not row.is_blank])):
        expected, found = [line.key or None for line in some_lines], [row.name or row.label for row in some_rows]
        pairs: list[tuple[Line, _Row]] = []
        for _, first, last, top, bottom in SequenceMatcher(None, expected, found, autojunk=False).get_opcodes():
            if last - first == bottom - top:
                pairs += zip(some_lines[first:last], some_rows[top:bottom], strict=True)
        pairs = [(line, row) for line, row in pairs if line.key and row.name in (None, line.name) and not row.is_blank]
        used = {row for _, row in pairs}
        left_over = len(written) - len(pairs) + sum(not row.is_blank and row not in used for row in inside)
        unchanged = sum(line.label == row.label for line, row in pairs)
        results.append(((unchanged, -left_over), pairs))
    return max(results, key=lambda result: result[0])


def _owns_value(line: Line, row: _Row) -> bool:
    """Return whether the row's right-hand cell is lifexl's, and not something that the user has put there."""
    if row.value is None or row.name:
        return True
    if line.name:  # the cell's defined name is lost, or the user has it for something else
        return row.label == line.label != "" or row.value == PROMPT or is_own_formula(line.name, row.value)
    return line.role == "text" and line.text is not None and isinstance(row.value, str)


def _retyped_text(line: Line, value: Value) -> str | None:
    is_words = line.role == "text" and line.text is not None and isinstance(value, str)
    return str(value) if is_words and value != line.text and not _SHORTCUT.fullmatch(str(value)) else None


def _layouts(theme: Theme) -> Iterator[list[Line]]:
    """Yield the layouts that a panel may have: the present plain and macro ones, then those of lifexl 0.2 and 0.1."""
    today = panel.lines(theme)
    yield today
    yield panel.lines(theme, Kind.MACROS)
    yield [line for line in today if line not in panel.IN_A_TERMINAL]
    named, legend = {line.name: line for line in today}, panel.legend(theme)
    yield [
        today[0],
        Line(),
        *(named[name] for name in (names.GENERATION, names.POPULATION, names.SHARE)),
        Line(),
        Line("Settings", "heading"),
        named[names.RULE],
        named[names.WRAP]._replace(label="Wrap"),
        *theme.more_settings(),
        *(named[name] for name in (names.BORN, names.SURVIVES) if theme.name == "changes"),
        *([Line(), *legend] if legend else []),
        Line(),
        _OLD_SHORTCUTS_HEADING,
        *panel.shortcuts()[1:],
        Line(),
    ]

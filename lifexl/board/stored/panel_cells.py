"""Which cells hold the panel's settings. Its names are checked against its labels before they are trusted.

A name can outlive its cell, when the panel is cleared and the cells are put to other use. It can also be left
behind, since openpyxl's insert_rows and insert_cols move cells and not names.
"""

import re
from typing import NamedTuple

import numpy as np

from lifexl.board.stored import names
from lifexl.board.stored.words import NOT_A_RULE
from lifexl.life.rules import wrap_named
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells, Formula, Value

LABELS = {
    names.GENERATION: "Generation",
    names.POPULATION: "Population",
    names.SHARE: "Share alive",
    names.RULE: "Rule",
    names.WRAP: "Edges",
    names.CODE: "Written as",
    names.BORN: "Born with",
    names.SURVIVES: "Survives with",
    names.YELLOW: "Yellow from age",
    names.RED: "Red from age",
    names.SPEED: "Speed (per second)",
    names.PLACE: "Place a pattern",
}
# Labels that workbooks made by earlier versions have, and what they are now.
EARLIER_LABELS: dict[Value, str] = {"Wrap": LABELS[names.WRAP]}

_COUNTS_GENERATIONS = re.compile(r"\bg[eé][nr]|step|tick|turn|round|iter|schritt|поколение|pokolen|世代", re.I)
_LONGEST_PANEL, _WIDEST_GAP = 200, 50  # rows, and columns between a label and its value
_MOST_READ_AT_ONCE = 1000
_RULE_FIGURES = {names.BORN, names.SURVIVES, names.CODE}


class PanelCells(NamedTuple):
    """The cells that can be trusted, and their values. `shift` is how far they have moved from their names."""

    places: dict[str, Area]
    values: dict[str, Value]
    area: Area | None
    shift: tuple[int, int] | None = None


def panel_cells(sheet: Sheet, named: dict[str, Area]) -> PanelCells:
    places = {name: named[name].corner for name in (*LABELS, names.MESSAGE) if name in named}
    if area := named.get(names.PANEL):  # the user may have one of these names for something else
        places = {name: cell for name, cell in places.items() if name not in names.OPTIONAL or area.covers(cell)}
    values, labels = _read(sheet, places)
    message = places.pop(names.MESSAGE, None)  # it has no label, and is known by its formula
    intact = {name for name in places if EARLIER_LABELS.get(labels[name], labels[name]) == LABELS[name]}
    is_alive = isinstance(values.get(names.POPULATION), Formula) or bool(wrap_named(str(values.get(names.WRAP) or "")))
    if (intact != set(places) or not is_alive) and (moved := _moved(sheet, places, area)):
        return moved

    def is_trusted(name: str) -> bool:
        """The user may have reworded a label, or translated those of the settings."""
        if name in intact or (is_alive and intact <= _RULE_FIGURES):
            return True
        label = labels[name]
        is_other_use = name == names.GENERATION and isinstance(label, str) and not _COUNTS_GENERATIONS.search(label)
        return is_alive and not is_other_use

    trusted = {name: cell for name, cell in places.items() if is_trusted(name)}
    if message and is_message(values[names.MESSAGE]):
        trusted[names.MESSAGE] = message
    return PanelCells(trusted, {name: values[name] for name in trusted}, area)


def is_message(value: Value) -> bool:
    """Whether this is the panel's formula that says what is wrong with a setting."""
    return isinstance(value, Formula) and NOT_A_RULE in value.text


def _read(sheet: Sheet, places: dict[str, Area]) -> tuple[dict[str, Value], dict[str, Value]]:
    """What is in each cell, and what is to its left."""
    if not places:
        return {}, {}
    pairs = {name: cell._replace(left=max(1, cell.left - 1)) for name, cell in places.items()}
    whole = Area.joined(*pairs.values())
    if whole.size <= _MOST_READ_AT_ONCE:
        block = sheet.read(whole)
        codes = {name: block.codes[pair.within(whole)][0] for name, pair in pairs.items()}
        rows = {name: [block.values[code] for code in row] for name, row in codes.items()}
    else:
        rows = {name: sheet.read(pair).rows()[0] for name, pair in pairs.items()}
    return {name: row[-1] for name, row in rows.items()}, {n: row[0] if row[1:] else None for n, row in rows.items()}


def _moved(sheet: Sheet, named: dict[str, Area], area: Area | None) -> PanelCells | None:
    """The panel by its labels, if some setting is no longer where its name says."""
    if names.GENERATION not in named:
        return None
    cells, old = sheet.survey(), named[names.GENERATION]
    cells = cells.where(np.array([value is not None for value in cells.values], bool)[cells.codes])
    starts = _labelled(cells, LABELS[names.GENERATION])
    for start in sorted(starts, key=lambda cell: abs(cell.top - old.top) + abs(cell.left - old.left))[:20]:
        column = cells.window(Area.at(start.top, start.left, _LONGEST_PANEL))
        rows = {name: found[0].top for name in named if (found := _labelled(column, LABELS[name]))}
        beside = [cells.window(Area.at(row, start.left + 1, 1, _WIDEST_GAP)).bounds() for row in rows.values()]
        if len(rows) < 3 or not any(beside):
            continue
        right = min(found.left for found in beside if found)
        places = {name: Area.at(row, right) for name, row in rows.items()}
        values, _ = _read(sheet, places)
        shifts = [
            (cell.top - named[n].top, right - named[n].left) for n, cell in places.items() if values[n] is not None
        ]
        if not any(map(any, shifts)):
            return None
        if area:
            area = Area(max(1, area.top + start.top - old.top), start.left, area.bottom + max(shifts)[0], right)
        return PanelCells(places, values, area, (start.top - old.top, start.left + 1 - old.left))
    return None


def _labelled(cells: Cells, label: str) -> list[Area]:
    found = cells.where(np.array([EARLIER_LABELS.get(v, v) == label for v in cells.values], bool)[cells.codes])
    return [Area.at(row, column) for row, column in zip(found.rows.tolist(), found.columns.tolist(), strict=True)]

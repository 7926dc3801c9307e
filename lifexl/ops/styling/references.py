"""Finding what the user has that refers to given cells by address, and so does not follow when lifexl moves them."""

import re
from collections.abc import Iterator

import numpy as np

from lifexl.board.stored import names
from lifexl.errors import first_few
from lifexl.sheet.appearance import are_own_rules, is_rule_name
from lifexl.sheet.area import Area, label, references
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells, Formula

_MOST_NAMED = 20
_CELL, _COLUMN, _ROW = r"\$?[A-Z]{1,3}\$?\d+", r"\$?[A-Z]{1,3}", r"\$?\d+"
_ADDRESS = re.compile(rf"(?<![\w!$:])(?:{_CELL}(?::{_CELL})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w(])")


def describe_references(sheet: Sheet, cells: Area, users_cells: Cells) -> str:
    """List in words the formulas, conditional formats, validations, names and charts that refer to `cells`.

    Return "" if there are none. `users_cells` are the cells of `sheet` that are not lifexl's.
    """
    found = list(dict.fromkeys(_referrers(sheet, cells, users_cells)))
    return first_few(found[:_MOST_NAMED], len(found))


def _referrers(sheet: Sheet, cells: Area, users_cells: Cells) -> Iterator[str]:
    def refers_to_cells(text: str, home: Sheet | None) -> bool:
        text = re.sub(r'"[^"]*"', "", text)
        named = [area for title, area in references(text) if title.casefold() == sheet.name.casefold()]
        beside = Area.parse_all(" ".join(_ADDRESS.findall(text))) if home is sheet else []
        return any(map(cells.overlap, named + beside))

    for other in [sheet] if sheet.layout.is_slow else sheet.book.sheets():
        held = users_cells if other is sheet else other.survey()
        is_reader = [isinstance(value, Formula) and refers_to_cells(value.text, other) for value in held.values]
        held = held.where(np.array(is_reader, bool)[held.codes])
        for row, column in zip(held.rows.tolist(), held.columns.tolist(), strict=True):
            yield label(other.name, Area.at(row, column))
        rules = other.layout.conditional_formats()
        are_own = are_own_rules(rule.formula for rule in rules)
        rules = [rule for rule, is_own in zip(rules, are_own, strict=True) if not is_own]
        for what, some in (("conditional format", rules), ("validation", other.layout.validations())):
            for rule in some:
                if rule.areas and any(refers_to_cells(text, other) for text in (rule.formula, *rule.others)):
                    yield f"the {what} on {label(other.name, rule.areas[0])}"
    for name in sheet.book.names():
        if not (names.is_reserved(name.name) or is_rule_name(name.name) or name.name.startswith("_xlnm")):
            yield from [f"the name {name.name}"] * refers_to_cells(name.text, None)
    yield from (f"a chart of {area}" for area in sheet.layout.chart_sources() if area.overlap(cells))

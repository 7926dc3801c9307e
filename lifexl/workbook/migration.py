"""Working out the manifest of a workbook that has none. No other code knows that earlier releases exist.

Such a workbook was made by a release that wrote no manifest, or its hidden sheet was deleted, or its macros made a new
one for a copied sheet. Each manifest that it could have had is compared with its panel, and the best is taken. The next
`format` stores a manifest.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.protocol import Book, Sheet
from lifexl.sheet.values import Formula, Value
from lifexl.workbook import names, released
from lifexl.workbook.hidden_sheet import stored_manifests
from lifexl.workbook.kinds import Kind
from lifexl.workbook.manifest import Manifest, Row, formula_digest

# bc32a16 wrote the number of coloured states into its message's formula. Its digests are for 2 states.
_STATES = re.compile(r'(?<=<>"/C)\d{1,3}(?=")')
_MOST_CELLS, _ROWS_INSERTED = 10_000, 10


def macros_in(book: Book) -> frozenset[str]:
    """Return the digests of the modules that lifexl put into this workbook, if it put in any."""
    return frozenset().union(*(manifest.macros for manifest in stored_manifests(book))) or released.MACROS


def manifest_for(sheet: Sheet, named: Mapping[str, Area], template: str | None) -> Manifest:
    """Return the manifest for the board on `sheet`. `named` is where its names point, and `template` may be unknown."""
    for values in _where_to_look(sheet, named.get(names.PANEL)):
        panel = _Panel(values, named)
        best = max([*stored_manifests(sheet.book), *_released(panel, template)], key=panel.fit)
        if not panel.formulas <= {row.formula for row in best.rows}:
            # This loads the patterns, which a step does without.
            from lifexl.workbook.panel.layout import todays_manifests

            best = max([best, *todays_manifests(template, names.most_states(sheet))], key=panel.fit)
        if panel.fit(best)[0] > 1:
            break
    return best


def _where_to_look(sheet: Sheet, panel: Area | None) -> Iterator[list[Value]]:
    """Yield the values round the panel, and then those of the whole sheet, in case it has moved without its name."""
    if panel and panel.size <= _MOST_CELLS:
        block = sheet.read(panel._replace(bottom=min(LAST_ROW, panel.bottom + _ROWS_INSERTED)))
        yield [block.values[code] for code in block.used_codes()]
    cells = sheet.survey()
    yield [cells.values[code] for code in np.unique(cells.codes).tolist()]


class _Panel:
    """The formulas and the texts that may be a panel's, and the names that it has."""

    def __init__(self, values: list[Value], named: Mapping[str, Area]) -> None:
        self._named = named.keys() & {*names.PANEL_CELLS, names.PATTERN}
        self._height = named[names.PANEL].height if names.PANEL in named else 0
        self.texts = {value.text for value in values if isinstance(value, Formula)}
        self.formulas = set(map(formula_digest, self.texts))
        self._labels = {value for value in values if isinstance(value, str)}

    def fit(self, manifest: Manifest) -> tuple[int, ...]:
        """Score a manifest by its formulas, then by its names, then by its labels, and last by its height."""
        return (
            sum(row.formula in self.formulas for row in manifest.panel),
            -len(self._named ^ manifest.named_rows.keys()),
            sum(row.label in self._labels for row in manifest.panel),
            -abs(len(manifest.panel) - self._height),
        )


def _released(panel: _Panel, template: str | None) -> Iterator[Manifest]:
    """Yield the manifest of each panel that a release made, with those of its formulas that `panel` has."""
    found = {formula_digest(_STATES.sub("2", text)): text for text in panel.texts}
    templates = [own for name, own in released.TEMPLATES.items() if name == template] or released.TEMPLATES.values()
    for layout, extras in product(released.LAYOUTS, templates):
        formulas = {name: found[key] for name, keys in layout.formulas.items() for key in keys.split() if key in found}
        states = _STATES.search(formulas.get(names.MESSAGE, ""))
        coloured = int(states[0]) if states else None
        rows = released.rows(layout, extras, coloured or 2)
        manifest = Manifest(Kind(layout.kind), coloured, tuple(Row(*row) for row in rows)).with_formulas(formulas)
        yield replace(manifest, macros=released.MACROS) if manifest.kind is Kind.MACROS else manifest

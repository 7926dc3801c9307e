"""Finding what the user has that reads given cells of a sheet, and so would change with them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

import numpy as np

from lifexl.errors import first_few
from lifexl.sheet.appearance import are_own_rules
from lifexl.sheet.area import Area, label
from lifexl.sheet.formulas.reads import Reads, reads_of
from lifexl.sheet.formulas.tokens import Tokens
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells, Codes, Formulas
from lifexl.workbook import names

_MOST_NAMED = 8

# Some readers on one sheet: that sheet's number, their formulas, and a function that describes one by its index.
_Group = tuple[int, Formulas, Callable[[int], str]]


class Readers:
    """The user's formulas and charts that may read `sheet`, on any sheet of its workbook.

    The formulas in `own_cells` are lifexl's. Reading one of the `following` names does not count, because lifexl keeps
    it pointing at the right cells.
    """

    def __init__(self, sheet: Sheet, own_cells: Sequence[Area], following: Collection[str] = ()) -> None:
        self._sheet, self._own_cells, self._sheets = sheet, own_cells, sheet.book.sheets()
        self._number, self._tokens = self._sheets.index(sheet), Tokens(sheet.book, ignored_names=following)

    @cached_property
    def _in_cells(self) -> list[tuple[Reads, Callable[[int], str]]]:
        return self._read([*self._formulas(), self._charts()])

    @cached_property
    def _in_settings(self) -> list[tuple[Reads, Callable[[int], str]]]:
        return self._read([*self._rules(), self._names()])

    def _read(self, groups: list[_Group]) -> list[tuple[Reads, Callable[[int], str]]]:
        return [(reads_of(formulas, home, self._tokens), words) for home, formulas, words in groups if formulas.texts]

    def areas_read(self, within: Area) -> Codes:
        """Return each distinct area that is read and overlaps `within`, as a row of four numbers."""
        found = [reads.areas[reads.reaching(self._number, within)] for reads, _ in self._in_cells]
        return np.unique(np.concatenate([np.zeros((0, 4), np.int64), *found]), axis=0)

    def describe(self, areas: Sequence[Area], has_settings: bool = False) -> str:
        """List in words what reads any of `areas`, or return "" if nothing does.

        With `has_settings`, conditional formats, validations and defined names count too.
        """
        found: list[str] = []
        count = 0
        for reads, words in [*self._in_cells, *(self._in_settings if has_settings else ())] if areas else ():
            readers = np.unique(reads.readers[np.any([reads.reaching(self._number, area) for area in areas], axis=0)])
            found += map(words, readers[:_MOST_NAMED].tolist())
            count += len(readers)
        return first_few(found[:_MOST_NAMED], count)

    def _formulas(self) -> Iterator[_Group]:
        for number, other in enumerate(self._sheets):
            formulas = other.formulas()
            places, texts = Cells(formulas.rows, formulas.columns, formulas.sources, ()), list(formulas.texts)
            for area in self._own_cells if other is self._sheet else ():
                for index in np.flatnonzero(places.inside(area)).tolist():
                    texts[index] = ""

            def words(index: int, name: str = other.name, places: Cells = places) -> str:
                return label(name, Area.at(int(places.rows[index]), int(places.columns[index])))

            yield number, formulas._replace(texts=texts), words

    def _charts(self) -> _Group:
        return _group(self._number, {f"a chart of {area}": str(area) for area in self._sheet.layout.chart_sources()})

    def _rules(self) -> Iterator[_Group]:
        for other in [self._sheet] if self._sheet.layout.is_slow else self._sheets:
            rules = other.layout.conditional_formats()
            are_own = are_own_rules(rule.formula for rule in rules)
            rules = [rule for rule, is_own in zip(rules, are_own, strict=True) if not is_own]
            texts: dict[str, str] = {}
            for what, some in (("conditional format", rules), ("validation", other.layout.validations())):
                for rule in (rule for rule in some if rule.areas):
                    words = f"the {what} on {label(other.name, rule.areas[0])}"
                    texts[words] = ",".join([texts.get(words, ""), rule.formula, *rule.others])
            yield _group(self._sheets.index(other), texts)

    def _names(self) -> _Group:
        """Return the names of cells that are all lifexl's. Any other name counts only when a formula uses it."""
        book, own, texts = self._sheet.book, Area.joined(*self._own_cells), {}
        for name in book.names():
            if not (names.is_reserved(name.name) or name.name.startswith("_xlnm")):
                target = names.resolve(book, name)
                if target and target[0] is self._sheet and own.covers(target[1]):
                    texts[f"the name {name.name}"] = name.text
        return _group(self._number, texts)


def _group(home: int, texts: dict[str, str]) -> _Group:
    """Return readers that are in no cell, given the text of each by its description."""
    indexes = np.arange(len(texts))
    return home, Formulas(indexes, indexes, list(texts.values()), indexes), list(texts).__getitem__

"""Removing the stored result of every formula that a change may have made wrong.

Excel and LibreOffice work out a formula that has no result, and other readers take it for a blank. Any of them would
trust a result that was left there. lifexl does not work out the new ones, because no formula engine that it could
install gets real workbooks right.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from lifexl.backends.xlsx.cells.rows import CHUNK_BYTES
from lifexl.backends.xlsx.formulas.cells import FormulaCells
from lifexl.backends.xlsx.markup import from_utf8
from lifexl.backends.xlsx.sheet_part import SheetPart
from lifexl.sheet.formulas.dependents import cell_keys, dependents
from lifexl.sheet.formulas.reads import Reads, reads_of
from lifexl.sheet.formulas.tokens import Tokens
from lifexl.sheet.protocol import Book

_MOST_WORDS = 100


def without_stale_results(
    book: Book, sheets: Sequence[SheetPart], parts: Mapping[SheetPart, bytes], changed_names: Collection[str]
) -> dict[SheetPart, Iterator[bytes]]:
    """Return the new XML, in chunks, of each sheet that has a formula which may depend on the changes.

    `sheets` are all the worksheets, and `parts` has the present XML of those whose formulas are in question.
    """
    found = {sheet: FormulaCells(parts[sheet]) for sheet in _within_reach(book, sheets, parts, changed_names)}
    if not found:
        return {}
    tokens = Tokens(book, changed_names, has_macros=book.may_have_macros())
    numbers = {sheet: number for number, sheet in enumerate(sheets)}
    keys, reads, is_current, firsts = [], [], [], [0]
    for sheet, cells in found.items():
        formulas, number = cells.formulas, numbers[sheet]
        keys.append(cell_keys(number, formulas.rows, formulas.columns))
        own = reads_of(formulas, number, tokens)
        reads.append(own._replace(readers=own.readers + firsts[-1]))
        is_current.append(np.isin(keys[-1][formulas.sources], cell_keys(number, *sheet.cells_with_new_results())))
        firsts.append(firsts[-1] + len(formulas.texts))
    changed = [cell_keys(numbers[sheet], *cells) for sheet in sheets for cells in sheet.changed_cells()]
    is_stale = dependents(
        np.concatenate(keys),
        Reads(*map(np.concatenate, zip(*reads, strict=True))),
        np.concatenate([np.zeros(0, np.int64), *changed]),
        np.concatenate(is_current),
    )
    return {
        sheet: in_chunks(from_utf8(cells.without_results(stale), cells.encoding))
        for (sheet, cells), stale in zip(found.items(), np.split(is_stale, firsts[1:-1]), strict=True)
        if stale.any()
    }


def in_chunks(xml: bytes) -> Iterator[bytes]:
    return (xml[start : start + CHUNK_BYTES] for start in range(0, len(xml), CHUNK_BYTES))


def _within_reach(
    book: Book, sheets: Sequence[SheetPart], parts: Mapping[SheetPart, bytes], changed_names: Collection[str]
) -> list[SheetPart]:
    """Return those of `parts` that the changes may reach, going only by the words in them.

    To read another sheet, a formula must mention that sheet, a name or a table, or use INDIRECT or a macro. So a large
    sheet that has nothing to do with the board costs only a search for a few words.
    """
    reached = [sheet for sheet in sheets if sheet.is_changed]
    unreached = {sheet: xml.lower() for sheet, xml in parts.items() if sheet not in reached}
    names = {name: name.text.lower().encode(errors="replace") for name in book.names()} if unreached else {}
    words, tried = {"indirect", "evaluate", *changed_names}, set[str]()
    while unreached:
        words |= {sheet.name for sheet in reached} | {table.name for table in book.tables() if table.sheet in words}
        if book.may_have_macros() or len(words) > _MOST_WORDS or any(b"\0" in xml[:4] for xml in unreached.values()):
            return list(parts)
        # A reference to a run of sheets, such as First:Last!A1, reaches those that it does not mention.
        last = max(map(sheets.index, reached), default=0)
        runs = {_searchable(sheet.name, -1) + b":" for sheet in sheets[:last]}
        searched = runs | {_searchable(word) for word in words - tried}
        if words == tried:
            break
        tried |= words
        words |= {name.name for name, text in names.items() if any(word in text for word in searched)}
        for sheet in [sheet for sheet, xml in unreached.items() if any(word in xml for word in searched)]:
            reached.append(sheet)
            del unreached[sheet]
    return [sheet for sheet in parts if sheet not in unreached]


def _searchable(word: str, piece: int = 0) -> bytes:
    """Return the first or the last run of plain letters and digits in `word`, which no formula or XML escapes."""
    return re.split(rb"[^a-z0-9_ ]", word.encode(errors="replace").lower())[piece]

"""Finding the formulas in a sheet's XML, and removing their stored results.

This works on the XML as text, because loading and writing each cell would take several times as long as the rest of a
step. One regular expression splits the text round the cells with formulas, and joining the pieces gives it back.
"""

import io
import re
from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.cells.cell_store import CellStore
from lifexl.backends.xlsx.markup import parse, to_utf8, unescape
from lifexl.backends.xlsx.package import Damaged, stored_part
from lifexl.sheet.area import Area, column_number
from lifexl.sheet.formulas.dependents import cell_keys, runs_among
from lifexl.sheet.formulas.shapes import Numbers, numbered, runs
from lifexl.sheet.values import Codes, Formulas

_SHEET_DATA = rb"<([\w.-]+:|)sheetData[\s>]"
_FILLS_CELLS = rb"""t\s*=\s*["'](?:array|dataTable)"""
_ADDRESS = re.compile(r"""\sr=["']([A-Z]{1,3})1["']""")  # in the shape of a cell's tag
_KIND_OF_RESULT = re.compile(rb"""\s(?:t|vm)\s*=\s*["']\w*["']""")
# Each cell is four pieces: its start tag, its formula's tag, the rest of its formula, and its result.
_TAG, _FORMULA_TAG, _TEXT, _RESULT, _STRIDE = range(1, 6)


def _cell_pattern(prefix: bytes, takes_values: bool) -> re.Pattern[bytes]:
    """Return the pattern of a cell with a formula or, with `takes_values`, of any cell with content."""
    gap = rb"(?:\s++|<!--.*?-->)*+"
    formula = rb"(%b<@f(?=[\s/>])[^>]*+>)((?<=/>)|[^<]*+</@f>|.*?</@f\s*>)" % gap
    result = rb"(%b<@v(?:>[^<]*+</@v>|[^>]*/>|.*?</@v\s*>)|%b<@is[\s>].*?</@is\s*>|)" % (gap, gap)
    cell = rb"(<@c(?=[\s>])[^>]*+(?<!/)>)(?:%b)%b%b" % (formula, b"?" * takes_values, result)
    return re.compile(cell.replace(b"@", re.escape(prefix)), re.DOTALL)


class FormulaCells:
    """The cells of one sheet that hold a formula's result. They are numbered as in `formulas`.

    An array formula stands only in its first cell. Each other cell that it fills is listed as a formula that reads
    the first.
    """

    def __init__(self, part: bytes) -> None:
        xml, self.encoding = to_utf8(part)
        rows = re.search(_SHEET_DATA, xml)
        self._prefix = rows[1] if rows else b""
        has_arrays = bool((b"array" in xml or b"dataTable" in xml) and re.search(_FILLS_CELLS, xml))
        self._pieces: list[bytes] = _cell_pattern(self._prefix, has_arrays).split(xml)
        self._cells = np.arange(len(self._pieces) // _STRIDE)
        self._tags = Numbers(b"\0".join(self._column(_TAG)))
        self._shapes, self._shape_of = self._tags.shapes()
        self.formulas = self._read(*self._places(xml, has_arrays))

    def _column(self, piece: int) -> list[bytes]:
        return self._pieces[piece::_STRIDE]

    def _places(self, xml: bytes, has_arrays: bool) -> tuple[Codes, Codes]:
        """Return each cell's row and column. If some cells do not state their address, the sheet is loaded."""
        addresses = list(filter(None, map(_ADDRESS.search, self._shapes)))
        if len(addresses) == len(self._shapes):
            columns = np.array([column_number(address[1]) for address in addresses])
            slots = np.array([address.string.count("1", 0, address.start()) for address in addresses])
            return self._tags.values(self._tags.firsts[:-1] + slots[self._shape_of], 7), columns[self._shape_of]
        store = CellStore(stored_part(xml), lambda index: "")
        cells, pool = store.cells(), store.pool
        is_open = (not pool.xml(body).split(b">")[0].endswith(b"/") for body in range(len(pool)))
        cells = cells.where(
            np.isin(cells.codes, list(compress(range(len(pool)), is_open) if has_arrays else pool.formulas))
        )
        if len(cells.rows) != len(self._cells):
            raise Damaged("a sheet's formulas cannot be matched with their cells")
        return cells.rows.astype(np.int64), cells.columns.astype(np.int64)

    def _read(self, rows: Codes, columns: Codes) -> Formulas:
        """Return the formulas, and keep in `_cells` only the cells that have one."""
        texts, sources = _texts(self._column(_TEXT), b"</%bf>" % self._prefix), np.arange(len(rows))
        tags, tag_numbers = numbered(self._column(_FORMULA_TAG))
        has_formula = np.array([tag is not None for tag in tags], bool)[tag_numbers]
        attributes = [_attributes(tag) if tag and b"=" in tag else {} for tag in tags]
        is_special = np.array(["t" in each for each in attributes], bool)[tag_numbers]
        masters: dict[str | None, int] = {}
        borrowers, arrays = [], {}
        for cell, number in zip(np.flatnonzero(is_special).tolist(), tag_numbers[is_special].tolist(), strict=True):
            tag = attributes[number]
            if tag["t"] == "shared":
                if texts[cell]:
                    masters[tag.get("si")] = cell
                else:
                    borrowers.append((cell, tag.get("si")))
            elif tag["t"] != "normal" and (area := Area.parse(tag.get("ref", ""))):
                arrays[cell] = area
                if tag["t"] == "dataTable":  # It reads the lines beside it, and one or two input cells.
                    texts[cell] = ",".join([str(area.grown()), tag.get("r1", ""), tag.get("r2", "")])
        for cell, group in borrowers:
            sources[cell] = source = masters.get(group, cell)
            texts[cell] = texts[source]
        for cell, source in _filled_cells(rows, columns, arrays):
            if not has_formula[cell]:
                has_formula[cell], sources[cell], texts[cell] = True, source, arrays[source].corner.absolute
        self._cells = np.flatnonzero(has_formula)
        kept = list(compress(texts, has_formula.tolist()))
        return Formulas(rows[self._cells], columns[self._cells], kept, self._cells.searchsorted(sources[self._cells]))

    def without_results(self, is_stale: NDArray[np.bool_]) -> bytes:
        """Return the sheet's XML in UTF-8, without the results of the formulas that `is_stale` marks."""
        pieces, cells = self._pieces.copy(), self._cells[is_stale]
        results = np.fromiter(self._column(_RESULT), object)
        results[cells] = b""
        pieces[_RESULT::_STRIDE] = results.tolist()
        states_kind = np.array([bool(_KIND_OF_RESULT.search(shape.encode())) for shape in self._shapes])
        if places := (cells[states_kind[self._shape_of[cells]]] * _STRIDE + _TAG).tolist():
            tags = _KIND_OF_RESULT.sub(b"", b"\0".join([pieces[place] for place in places]))
            for place, tag in zip(places, tags.split(b"\0"), strict=True):
                pieces[place] = tag
        xml = io.BytesIO()  # It is quicker than `join` for this many small pieces.
        xml.writelines(filter(None, pieces))
        return xml.getvalue()


def _attributes(tag: bytes) -> dict[str, str]:
    return parse(tag[tag.rindex(b"<") :].rstrip(b"/>") + b"/>").attrs


def _texts(pieces: list[bytes], end_tag: bytes) -> list[str]:
    """Return the text of each formula, given all that follows its start tag."""
    joined = b"\0".join([piece or b"" for piece in pieces]).replace(end_tag, b"")
    if b"<" in joined or b"&#" in joined:
        return [parse(end_tag.replace(b"/", b"") + piece).text if piece else "" for piece in pieces]
    return unescape(joined.decode(errors="replace")).split("\0")[: len(pieces)]


def _filled_cells(rows: Codes, columns: Codes, arrays: dict[int, Area]) -> Iterable[tuple[int, int]]:
    """Return each cell that lies in the area of one of the `arrays`, with the first cell of that array."""
    if not arrays:
        return ()
    keys = cell_keys(0, rows, columns)
    order = keys.argsort()
    owners, starts, stops = runs_among(keys[order], np.zeros(len(arrays), np.int64), np.array(list(arrays.values())))
    in_run, picks = runs(starts, stops)
    cells, areas = order[picks], np.array(list(arrays.values()))[owners[in_run]]
    is_inside = (rows[cells] >= areas[:, 0]) & (rows[cells] <= areas[:, 2])
    return zip(cells[is_inside].tolist(), np.array(list(arrays))[owners[in_run]][is_inside].tolist(), strict=True)

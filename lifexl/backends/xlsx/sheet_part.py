"""The cells of one worksheet part of a workbook file."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.cells.cell_store import CellStore
from lifexl.backends.xlsx.package import Damaged
from lifexl.backends.xlsx.workbook_part import WorkbookPart
from lifexl.sheet.area import Area, cell_name
from lifexl.sheet.protocol import (
    Sheet,
)
from lifexl.sheet.values import Block, Cells, Codes, Constant, Formula

_LONGEST_TAG = 1000  # This many bytes of one piece of a part are kept, in case a tag runs on into the next.


class SheetPart(Sheet):
    """One worksheet of a file. Its part is not inflated until its cells are wanted."""

    book: WorkbookPart
    stores_results = True

    def __init__(self, book: WorkbookPart, name: str, part: str, hidden: bool) -> None:
        self.book, self.name, self.part, self._hidden = book, name, part, hidden
        self.replaced_formulas = False
        self._fresh_formulas: set[int] = set()  # bodies of formulas whose results were set just now
        self._changes: list[tuple[Area, NDArray[np.bool_]]] = []

    @cached_property
    def store(self) -> CellStore:
        return CellStore(self.book.parts.package.part(self.part), self.book.shared_string)

    @property
    def loaded(self) -> bool:
        return "store" in vars(self)

    @property
    def is_changed(self) -> bool:
        return self.loaded and (self.store.changed or self.store.frame.changed)

    def is_hidden(self) -> bool:
        return self._hidden

    def survey(self) -> Cells:
        return self.store.cells()

    def read(self, area: Area) -> Block:
        block = Block(self.store.grid(area), self.store.pool.values)
        return block.compacted() if len(block.values) > area.size else block

    def write(self, area: Area, block: Block) -> None:
        pool = self.store.pool
        self._unshare(area)

        def make(body: int, code: int) -> bytes:
            value = block.values[code]
            is_held = pool.holds(body, value)
            text = pool.xml(body) if is_held else pool.holding(body, value)
            if isinstance(value, Formula):
                self._fresh_formulas.update([body] if is_held else pool.numbers([text]))
            elif body in pool.formulas and not is_held:
                self.replaced_formulas = True
            return text

        self.change(area, block.codes, make, np.array([value is None for value in block.values]))

    def change(self, area: Area, codes: Codes, make: Callable[[int, int], bytes], blanks: NDArray[np.bool_]) -> None:
        """Change cells as `CellStore.change` does, in a way that a formula could see."""
        if (is_changed := self.store.change(area, codes, make, blanks)).any():
            self._changes.append((area, is_changed))

    @property
    def has_changed_cells(self) -> bool:
        return bool(self._changes)

    def changed_cells(self) -> Iterator[tuple[Codes, Codes]]:
        """Yield the rows and the columns of the cells that each `change` made different."""
        for area, is_changed in self._changes:
            columns, rows = np.nonzero(is_changed.T)
            yield rows + area.top, columns + area.left

    def set_result(self, cell: Area, result: Constant) -> None:
        body = int(self.store.grid(cell)[0, 0])
        formula = self.store.pool.values[body]
        if isinstance(formula, Formula) and self.store.pool.formulas[body].kind == "normal":
            self.write(cell, Block.of([[Formula(formula.text, result)]]))

    def _cells_with(self, bodies: list[int]) -> Cells:
        if not bodies:
            return Cells.none()
        is_wanted, cells = np.zeros(len(self.store.pool), bool), self.survey()
        is_wanted[bodies] = True
        return cells.where(is_wanted[cells.codes])

    def _formula_cells(self, bodies: list[int]) -> Iterator[tuple[int, int, int]]:
        """Return the row, the column and the body of each cell that has one of `bodies`."""
        cells = self._cells_with(bodies)
        return zip(cells.rows.tolist(), cells.columns.tolist(), cells.codes.tolist(), strict=True)

    def _unshare(self, area: Area) -> None:
        """Before `area` is overwritten, copy the text of its shared formulas to the cells outside that use it."""
        pool = self.store.pool
        shared = {body: tag.group for body, tag in pool.formulas.items() if tag.kind == "shared"}
        masters: dict[str | None, tuple[str, str]] = {}
        borrowers = []
        for row, column, body in self._formula_cells(list(shared)):
            formula = pool.values[body]
            assert isinstance(formula, Formula)
            inside = area.top <= row <= area.bottom and area.left <= column <= area.right
            if formula.text and inside:
                masters[shared[body]] = formula.text, cell_name(row, column)
            elif not formula.text and not inside:
                borrowers.append((Area.at(row, column), body, formula.result))
        for cell, body, result in borrowers:
            if shared[body] in masters:
                own = Formula(_moved(*masters[shared[body]], str(cell)), result)
                self.store.set_body(cell, pool.holding(body, own))

    def xml(self) -> bytes:
        """Return the sheet's part, with the changes made so far."""
        return b"".join(self.store.chunks()) if self.is_changed else self.book.parts.package.read(self.part)

    def has_old_results(self) -> bool:
        """Return whether the sheet has a formula whose result was not set just now."""
        return self._has_formulas(but=self._fresh_formulas)

    def _has_formulas(self, but: Collection[int]) -> bool:
        if self.loaded:
            bodies = [body for body in self.store.pool.formulas if body not in but]
            return bool(bodies) and len(self._cells_with(bodies).rows) > 0
        return _has_formulas(self.book.parts.package.part(self.part).pieces())

    def cells_with_new_results(self) -> tuple[Codes, Codes]:
        """Return the rows and the columns of the formulas whose results were set just now."""
        cells = self._cells_with(list(self._fresh_formulas))
        return cells.rows, cells.columns


def _has_formulas(pieces: Iterator[bytes]) -> bool:
    """Return whether a sheet has an `f` element among its cells. Only one piece of it is in memory at a time."""
    formula, text = None, b""
    for piece in pieces:
        text = text[-_LONGEST_TAG:] + piece.replace(b"\0", b"")  # Without NULs, UTF-16 tags read as ASCII.
        if not formula and (rows := re.search(rb"<([\w.-]+:|)sheetData[\s>]", text)):
            formula, text = re.compile(b"<%bf[ \t\r\n/>]" % re.escape(rows[1])), text[rows.end() :]
        if formula and b"f" in text and formula.search(text):
            return True
    return False


def _moved(formula: str, origin: str, cell: str) -> str:
    """Return the formula at `origin` as it would be if it were copied to `cell`."""
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    try:
        return str(Translator(f"={formula}", origin).translate_formula(cell))[1:]
    except (TokenizerError, TranslatorError, IndexError, ValueError):
        raise Damaged(f"the formula that {cell} shares with {origin} cannot be read") from None

"""A Sheet over one worksheet part of a workbook file: its cells, and its obstacles, layout and styler."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.layout import FileLayout
from lifexl.backends.xlsx.sheet_part import SheetPart
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import (
    LOCKED,
    Obstacle,
    structure_obstacle,
    table_parts,
)
from lifexl.sheet.values import Block, Cells, Formulas

if TYPE_CHECKING:  # It loads openpyxl, which a step does without.
    from lifexl.backends.xlsx.styler import FileStyler


class FileSheet(SheetPart):
    def formulas(self) -> Formulas:
        from lifexl.backends.xlsx.formulas.cells import FormulaCells

        return FormulaCells(self.xml()).formulas if self._has_formulas(but=()) else Formulas.among(Cells.none())

    def obstacles(self, area: Area) -> list[Obstacle]:
        found = [structure_obstacle(what, where) for what, where in self._structures() if area.overlap(where)]
        formulas = self.store.pool.formulas
        arrays = [body for body, tag in formulas.items() if tag.kind in ("array", "dataTable")]
        for _, _, body in self._formula_cells(arrays):
            where = formulas[body].ref
            if where and area.overlap(where) and not area.covers(where):
                found.append(structure_obstacle("part of an array formula", where))
        if self._has_locked_cells(area):
            found.append(LOCKED)
        return found

    def merged_areas(self) -> list[Area]:
        nodes = self.store.frame.root.all("mergeCells", "mergeCell")
        return [area for node in nodes for area in Area.parse_all(node.attrs.get("ref", ""))]

    def _structures(self) -> Iterator[tuple[str, Area]]:
        parts = self.book.parts
        yield from (("merged cells", area) for area in self.merged_areas())
        for part in parts.related(self.part, "table"):
            table = parts.xml(part).root
            rows = table.number("headerRowCount", 1), table.number("totalsRowCount")
            yield from table_parts(table.attrs.get("ref", ""), *rows)
        for part in parts.related(self.part, "pivotTable"):
            for node in parts.xml(part).root.all("location"):
                for area in Area.parse_all(node.attrs.get("ref", "")):
                    filter_rows = node.number("rowPageCount")
                    top = max(1, area.top - filter_rows - 1) if filter_rows > 0 else area.top
                    yield "a pivot table", area._replace(top=top)

    def _has_locked_cells(self, area: Area) -> bool:
        root = self.store.frame.root
        if not any(node.flag("sheet") for node in root.all("sheetProtection")):
            return False
        guarded = np.ones(area.shape, bool)
        for node in root.all("protectedRanges", "protectedRange"):
            if not {"password", "hashValue"} & set(node.attrs):
                for free in Area.parse_all(node.attrs.get("sqref", "")):
                    if shared := free.overlap(area):
                        guarded[shared.within(area)] = False
        return any(self.book.styles.now.is_locked(style) for style in self._styles(area, guarded))

    def _styles(self, area: Area, wanted: NDArray[np.bool_] | slice = slice(None)) -> set[int]:
        grid = self.store.filled_in(area, self.store.grid(area))
        pool = self.store.pool
        return {pool.styles[body] for body in Block(grid[wanted], pool.values).used_codes()}

    @cached_property
    def layout(self) -> FileLayout:
        return FileLayout(self)

    def styler(self) -> "FileStyler":
        from lifexl.backends.xlsx.styler import FileStyler

        return FileStyler(self)

"""Where on a sheet the panel goes: clear of the user's cells, charts and hidden columns."""

import re
from functools import cache

import numpy as np

from lifexl.board.board import Board
from lifexl.board.stored.panel_cells import is_message
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, Area, label, references
from lifexl.sheet.protocol import LOCKED, Sheet
from lifexl.sheet.values import Cells, Formula, Value
from lifexl.templates import panel as panels

_OWN_SHEET = re.compile(r"(?<![\w!$:])\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?(?![\w(])")
_COLUMNS_AT_ONCE = 64  # a live sheet is slow to ask about each


def own_cells(sheet: Sheet, old_panel: Area) -> list[Area]:
    """The cells of an earlier panel that it wrote itself. The user may have typed in the others."""
    if old_panel.width < 2 or old_panel.size > 10_000:
        return []
    labels, lone = panels.own_labels(), panels.lone_labels()
    lines = list(enumerate(sheet.read(old_panel).rows(), old_panel.top))
    rows = [(row, line[0]) for row, line in lines if line[0] in labels]
    typed_on = {row for row, line in lines if line[0] in panels.swatch_labels() and line[-1] is not None}
    values = [Area.at(row, old_panel.right) for row, text in rows if text not in lone and row not in typed_on]
    values += [Area.at(row, old_panel.right) for row, line in lines if is_message(line[-1])]
    return [Area.at(row, old_panel.left) for row, _ in rows] + values


def cells_in_use(sheet: Sheet, own: list[Area]) -> Cells:
    cells = sheet.survey()
    cells = cells.where(~cells.inside(own[0]))
    cells = cells.where(np.array([value is not None for value in cells.values], bool)[cells.codes])
    for area in own[1:]:
        cells = cells.where(~cells.inside(area))
    return cells


def formulas_reading(sheet: Sheet, cells: Area, in_use: Cells) -> list[str]:
    """The user's formulas that name some of `cells` by address. `in_use` are the user's cells on their sheet."""

    def reads(value: Value, is_beside: bool) -> bool:
        if not isinstance(value, Formula):
            return False
        text = value.text
        named = [area for title, area in references(text) if title.casefold() == sheet.name.casefold()]
        return any(map(cells.covers, named + (Area.parse_all(" ".join(_OWN_SHEET.findall(text))) if is_beside else [])))

    found = []
    for other in [sheet] if sheet.layout.is_slow else sheet.book.sheets():
        held = in_use if other is sheet else other.survey()
        held = held.where(np.array([reads(value, other is sheet) for value in held.values], bool)[held.codes])
        places = zip(held.rows.tolist(), held.columns.tolist(), strict=True)
        found += [label(other.name, Area.at(row, column)) for row, column in places]
    return found


def place_panel(board: Board, in_use: Cells, height: int, old: Area | None) -> Area:
    """Where the panel was, if there is room. Else the first columns to the right that hold nothing."""
    sheet, area, drawings = board.sheet, board.area, board.sheet.layout.drawings()

    @cache
    def widths(run: int) -> list[float]:
        return sheet.layout.column_widths(Area.at(1, run * _COLUMNS_AT_ONCE + 1, 1, _COLUMNS_AT_ONCE))

    def is_hidden(column: int) -> bool:
        run, index = divmod(column - 1, _COLUMNS_AT_ONCE)
        return not widths(run)[index]

    def is_free(place: Area) -> bool:
        if place.bottom > LAST_ROW or place.overlap(area.grown()) or in_use.inside(place).any():
            return False
        if any(map(place.overlap, drawings)):
            return False
        if any(is_hidden(column) for column in range(max(1, place.left - 1), place.right + 1)):
            return False
        return all(obstacle.cause == LOCKED.cause for obstacle in sheet.obstacles(place))

    if old and is_free(place := Area.at(old.top, old.left, height, 2)):
        return place
    used = set(np.unique(in_use.columns).tolist())
    top = min(area.top, LAST_ROW - height + 1)
    for drawing in drawings:
        if drawing.overlap(Area.at(top, 1, height, LAST_COLUMN)):
            used.update(range(max(1, drawing.left), min(LAST_COLUMN, drawing.right) + 1))
    for left in (*range(area.right + 2, LAST_COLUMN), *range(area.left - 3, 1, -1)):
        if used.isdisjoint((left - 1, left, left + 1)) and is_free(place := Area.at(top, left, height, 2)):
            return place
    raise board.refusal("has no free columns beside it for the panel.", "Clear or unhide three", "move the board")

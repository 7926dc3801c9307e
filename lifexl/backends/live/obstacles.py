"""What stands in the way of writing to a sheet that is open in Excel."""

from lifexl.backends.live import native
from lifexl.backends.live.cells import LiveCells
from lifexl.backends.live.layout import LiveLayout
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.protocol import LOCKED, Obstacle, structure_obstacle

_FILTERED = Obstacle(
    "has rows or columns that are hidden under a filter, so Excel would put its cells in the wrong places",
    ("Clear the filter (Data > Clear), and unhide them",),
)


def find(sheet: LiveCells, area: Area) -> list[Obstacle]:
    """Return the obstacles to writing `area`, except filters, which the caller must not cache."""
    cells = sheet.book.query(lambda: sheet.range(area))
    found = [structure_obstacle(what, where) for what, where in sheet.structures() if area.overlap(where)]
    # Each of these is False if it holds for no cell, and None or missing if it holds for some.
    if sheet.book.query_or_default(lambda: cells.merge_cells, False) is not False:
        found.append(structure_obstacle("merged cells"))
    if sheet.has_array_formulas(area) and _array_crosses(sheet, area):
        found.append(structure_obstacle("part of an array formula"))
    if sheet.is_protected and sheet.book.query_or_default(lambda: native.get(cells, native.LOCKED), True) is not False:
        found.append(LOCKED._replace(if_forced=None))
    return found


def filters(sheet: LiveCells, area: Area) -> list[Obstacle]:
    """Return an obstacle if a filter may be hiding part of `area`.

    While a filter is on, Excel writes a block into each visible part of the range, starting again from the block's
    first cell. Excel reports a table's filter only while the active cell is in that table, so any hidden row of a
    table counts.
    """
    if area.size == 1:
        return []
    layout = LiveLayout(sheet)  # a new one with nothing cached, because the user may have just filtered
    if sheet.is_filtered:
        is_hidden = 0 in layout.row_heights(area) or 0 in layout.column_widths(area)
    else:
        shared = (area.overlap(table._replace(left=area.left, right=area.right)) for table in sheet.tables())
        is_hidden = any(0 in layout.row_heights(rows) for rows in shared if rows)
    return [_FILTERED] if is_hidden else []


def _array_crosses(sheet: LiveCells, area: Area) -> bool:
    """Return whether an array formula touches `area` from outside, and so may cross its edge."""
    around = list(filter(WHOLE_SHEET.covers, area.sides()))
    return sheet.book.query(lambda: any(sheet.range(side).has_array is not False for side in around))

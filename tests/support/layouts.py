"""Boards as people lay them out, and data that looks like one. Each function draws on an openpyxl sheet."""

import numpy as np
import openpyxl
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Border, PatternFill, Side
from openpyxl.utils import coordinate_to_tuple, get_column_letter

from tests.support import books


def blank():
    sheet = openpyxl.Workbook().active
    sheet.title = "Life"
    return sheet


def address(at, shape, margin=0):
    top, left = coordinate_to_tuple(at)
    first, last = get_column_letter(left - margin), get_column_letter(left + shape[1] - 1 + margin)
    return f"{first}{top - margin}:{last}{top + shape[0] - 1 + margin}"


def fill(colour):
    if colour is None:
        return PatternFill()
    return PatternFill("solid", fgColor=f"FF{colour}" if isinstance(colour, str) else colour)


def squares(sheet):
    for column in range(1, 90):
        sheet.column_dimensions[get_column_letter(column)].width = 2.9
    return sheet


def tinted(sheet, where, colour):
    for row in sheet[where]:
        for cell in row:
            cell.fill = fill(colour)
    return sheet


def painted(cells, at, live="000000", dead=None, sheet=None):
    sheet, (top, left) = sheet or squares(blank()), coordinate_to_tuple(at)
    for (row, column), alive in np.ndenumerate(cells):
        if alive or dead is not None:
            sheet.cell(top + row, left + column).fill = fill(live if alive else dead)
    return sheet


def ruled(sheet, where):
    for row in sheet[where]:
        for cell in row:
            cell.border = Border(*[Side("thin")] * 4)
    return sheet


def outlined(sheet, where, style="medium"):
    rows = sheet[where]
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            edges = {"left": c == 0, "right": c == len(row) - 1, "top": r == 0, "bottom": r == len(rows) - 1}
            sides = {name: Side(style) if is_edge else getattr(cell.border, name) for name, is_edge in edges.items()}
            if any(edges.values()):
                cell.border = Border(**sides)
    return sheet


def ringed(sheet, at, shape, colour="808080"):
    rows = sheet[address(at, shape, margin=1)]
    for cell in (*rows[0], *rows[-1], *(row[0] for row in rows), *(row[-1] for row in rows)):
        cell.fill = fill(colour)
    return sheet


def coloured(sheet, where, mark=1):
    formula = f'"{mark}"' if isinstance(mark, str) else str(mark)
    sheet.conditional_formatting.add(where, CellIsRule("equal", [formula], fill=PatternFill("solid", bgColor="000000")))
    return sheet


def written(cells, at, spelling, sheet=None):
    books.put(sheet := sheet or blank(), cells, at, spelling)
    return sheet


def table(sheet, cells, at, spelling=(0, 1), headings=True, labels=True):
    """Answers at `at`, with questions above them and names beside them."""
    top, left = coordinate_to_tuple(at)
    for column in range(cells.shape[1] if headings else 0):
        sheet.cell(top - 1, left + column, f"Question {column + 1}")
    for row in range(cells.shape[0] if labels else 0):
        sheet.cell(top + row, left - 1, f"Pupil {row + 1}")
    return written(cells, at, spelling, sheet)


def contents(sheet):
    """Each cell's value and fill colour, where it has either."""
    found = {
        place: (cell.value, cell.fill.fill_type and tuple(cell.fill.fgColor)) for place, cell in sheet._cells.items()
    }
    return {place: entry for place, entry in found.items() if entry != (None, None)}


def fills(sheet, where):
    return [[cell.fill.fill_type and str(cell.fill.fgColor.value)[-6:] for cell in row] for row in sheet[where]]

"""Drawing the parts of worksheets and lessons on an openpyxl Worksheet."""

from collections.abc import Sequence
from itertools import product

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends.openpyxl import styles
from lifexl.life.grid import Grid
from lifexl.ops.classwork.page import MARGIN_INCHES
from lifexl.sheet.area import Area, column_letters
from lifexl.templates.colouring import ink_on
from lifexl.templates.theme import Theme

_LINE, _ZERO_INK = "6B7280", "9AA3AF"


def draw_name_line(sheet: Worksheet, line: Area, font: Font) -> None:
    """Underline the cells for the pupil's name, and make the first the selected cell.

    They are formatted as text, so that no name becomes a formula or a date.
    """
    for column in range(line.left, line.right + 1):
        cell = sheet.cell(line.top, column)
        cell.border, cell.font, cell.number_format = Border(bottom=Side("thin", f"FF{_LINE}")), font, "@"
    selection = sheet.sheet_view.selection[0]
    selection.activeCell = selection.sqref = str(line.corner)


def draw_board(sheet: Worksheet, area: Area, pixels: int, cells: Grid | None) -> None:
    """Draw the lines of a board at `area`, and write `cells` if they are given. The font suits cells `pixels` wide."""
    border, centred = styles.outline(_LINE), Alignment(horizontal="center", vertical="center")
    font, rows = Font(name="Calibri", size=max(10, round(pixels * 0.4))), None if cells is None else cells.tolist()
    for row, column in product(range(area.height), range(area.width)):
        cell = sheet.cell(area.top + row, area.left + column, rows[row][column] if rows else None)
        cell.border, cell.alignment, cell.font = border, centred, font


def colour_board(sheet: Worksheet, area: Area, theme: Theme) -> None:
    """Add conditional formats that colour cells as they are filled in.

    A blank cell gets no colour, so that a pupil's paint shows.
    """
    text = f'TRIM({area.corner}&"")'
    looks = {f'OR({text}="1",{text}="x")': (theme.live, theme.dead), f'{text}="0"': (theme.dead, _ZERO_INK)}
    for first, last, colour in theme.shades():
        looks[f"AND(N({area.corner})>={first},N({area.corner})<={last})"] = colour, ink_on(colour)
    for formula, (paper, ink) in looks.items():
        look = DifferentialStyle(Font(color=f"FF{ink}"), fill=styles.fill(paper))
        sheet.conditional_formatting.add(str(area), Rule("expression", formula=[formula], dxf=look))


def set_sizes(sheet: Worksheet, widths: Sequence[int], heights: Sequence[int]) -> None:
    """Set the column widths and the row heights, in pixels, from column A and row 1 on."""
    for column, pixels in enumerate(widths, 1):
        sheet.column_dimensions[column_letters(column)].width = pixels / 7
    for row, pixels in enumerate(heights, 1):
        sheet.row_dimensions[row].height = styles.row_height(pixels)


def set_page(sheet: Worksheet, used: Area, is_landscape: bool) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.print_area = str(used)
    sheet.page_setup.fitToPage, sheet.page_setup.orientation = True, styles.orientation(is_landscape)
    sheet.print_options.horizontalCentered = True
    margins = sheet.page_margins
    margins.left = margins.right = margins.top = margins.bottom = MARGIN_INCHES

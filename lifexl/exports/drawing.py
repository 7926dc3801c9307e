"""Drawing the parts of worksheets and lessons on an openpyxl Worksheet."""

from collections.abc import Sequence
from itertools import product

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends.openpyxl import styles
from lifexl.exports.page import MARGIN_INCHES
from lifexl.sheet.area import Area, column_letters
from lifexl.themes.colouring import ink_on
from lifexl.themes.theme import Theme

LINE, _ZERO_INK = "6B7280", "9AA3AF"
# The marks that are coloured as dead. Each character is one mark.
DEAD_MARKS = "0.-_·□░○◻⬜⚪"


def draw_name_line(sheet: Worksheet, line: Area, font: Font) -> None:
    """Underline the cells for the pupil's name, and make the first the selected cell.

    They are formatted as text, so that no name becomes a formula or a date.
    """
    for column in range(line.left, line.right + 1):
        cell = sheet.cell(line.top, column)
        cell.border, cell.font, cell.number_format = Border(bottom=Side("thin", f"FF{LINE}")), font, "@"
    selection = sheet.sheet_view.selection[0]
    selection.activeCell = selection.sqref = str(line.corner)


def draw_board(sheet: Worksheet, area: Area, pixels: int) -> None:
    """Draw the lines of a board at `area`, with a font that suits cells `pixels` wide.

    openpyxl is slow at this, so a large board is better made from one cell, with `FileStyler.repeat_styles`.
    """
    border, centred = styles.outline(LINE), Alignment(horizontal="center", vertical="center")
    font = Font(name="Calibri", size=max(10, round(pixels * 0.4)))
    for row, column in product(range(area.top, area.bottom + 1), range(area.left, area.right + 1)):
        cell = sheet.cell(row, column)
        cell.border, cell.alignment, cell.font = border, centred, font


def is_alive_formula(cells: str) -> str:
    """Return a formula that gives 1 for each of `cells` that holds a live mark, and otherwise 0."""
    return f'ISERROR(FIND(TRIM({cells}&""),"{DEAD_MARKS}"))*({cells}<>FALSE)*(TRIM({cells}&"")<>"")'


def colour_board(sheet: Worksheet, area: Area, theme: Theme, only_numbers: bool = False) -> None:
    """Add conditional formats that colour cells as they are filled in.

    A blank cell gets no colour, so that a pupil's paint shows. With `only_numbers`, text gets none either.
    """
    cell = str(area.corner)
    looks = {f"AND(N({cell})>={low},N({cell})<={high})": (fill, ink_on(fill)) for low, high, fill in theme.shades()}
    alive, dead = (
        (f"{cell}=1", f"ISNUMBER({cell})") if only_numbers else (is_alive_formula(cell), f'TRIM({cell}&"")<>""')
    )
    looks |= {alive: (theme.live, theme.dead), dead: (theme.dead, _ZERO_INK)}
    for formula, (paper, ink) in looks.items():
        look = DifferentialStyle(Font(color=f"FF{ink}"), fill=styles.fill(paper))
        sheet.conditional_formatting.add(str(area), Rule("expression", formula=[formula], dxf=look, stopIfTrue=True))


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

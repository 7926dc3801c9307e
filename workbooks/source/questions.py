"""A lesson's sheet of questions."""

import openpyxl
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Font
from openpyxl.styles.differential import DifferentialStyle

from lifexl.backends import openpyxl_styles
from workbooks.source.lessons import Lesson

SHEET = "Questions"
RIGHT, WRONG = "Right", "Not yet"
FIRST_ROW = 4

_WIDTHS = {"A": 5, "B": 72, "C": 12, "D": 12}


def add_questions(workbook: openpyxl.Workbook, lesson: Lesson) -> None:
    sheet = workbook.create_sheet(SHEET)
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.orientation, sheet.page_setup.fitToPage = "landscape", True
    for letter, width in _WIDTHS.items():
        sheet.column_dimensions[letter].width = width
    sheet["B1"], sheet["B2"] = lesson.title, "Try each on the Life sheet, and type the number in its box."
    sheet["B1"].font = Font(name="Calibri", size=16, bold=True)
    for row, question in enumerate(lesson.questions, FIRST_ROW):
        mark = f'=IF(C{row}="","",IF(C{row}={question.answer},"{RIGHT}","{WRONG}"))'
        for letter, value in zip(_WIDTHS, (f"{row - FIRST_ROW + 1}.", question.text, None, mark), strict=True):
            cell = sheet[f"{letter}{row}"]
            cell.value, cell.font = value, Font(name="Calibri", size=12)
            cell.alignment = Alignment("left" if letter == "B" else "center", "center", wrap_text=True)
        sheet[f"C{row}"].border = openpyxl_styles.outline("64748B")
        sheet.row_dimensions[row].height = 40
    marks = f"D{FIRST_ROW}:D{sheet.max_row}"
    green = DifferentialStyle(Font(bold=True, color="FF15803D"))
    sheet.conditional_formatting.add(marks, Rule("cellIs", operator="equal", formula=[f'"{RIGHT}"'], dxf=green))

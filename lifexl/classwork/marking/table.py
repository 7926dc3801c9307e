"""A class's marks as one table, in a workbook or as CSV. Under it stand what to teach next, and the class's notes."""

import csv
import io
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from textwrap import wrap

from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends.openpyxl import styles
from lifexl.backends.xlsx.from_openpyxl import as_file, new_openpyxl_workbook
from lifexl.classwork.marking.marks import Mark, Marks
from lifexl.classwork.marking.reasons import MISUNDERSTANDINGS
from lifexl.classwork.scheme import MARKS
from lifexl.messages import PLAIN
from lifexl.sheet.area import Area, column_letters, reference
from lifexl.sheet.values import Block, Formula, Value, shown

Table = list[list[Value]]

_FIRST_TASK = 3  # the column of task 1
_FIGURE_WIDTH, _WIDEST_NAME, _WIDEST_FILE, _WIDEST_NOTES = 8.0, 32, 52, 60  # in digits
_LETTER_WIDTH, _SMALL_LETTER_WIDTH = 1.1, 0.8  # in digits, with room to spare
_LINE_POINTS, _MOST_LINES = 15, 27
_LONGEST_CLOSING_LINE = 1500  # letters, which is less than a row of the greatest height shows
_FORMULA_STARTS = tuple("=+-@")
_HEADING_FILL, _NO_MARK_FILL, _NOT_MARKED_FILL, _FILE_INK = "E5E7EB", "FECACA", "FEF3C7", "6B7280"


def _table(pupils: Sequence[Mark]) -> Table:
    """Return the table's rows. The totals are formulas, so that they follow a mark that the teacher changes."""
    count = max(1, *(pupil.out_of for pupil in pupils))
    table: Table = [["Name", "File", *(f"Task {number + 1}" for number in range(count)), "Total", "Out of", "Notes"]]
    sums = [0] * (count + 2)
    for row, pupil in enumerate(pupils, 2):
        scores = [*(task.score for task in pupil.tasks), *[None] * (count - pupil.out_of)]
        sums = [old + (new or 0) for old, new in zip(sums, [*scores, pupil.score, pupil.out_of], strict=True)]
        total = Formula(f"SUM({Area.at(row, _FIRST_TASK, 1, count)})", pupil.score)
        figures = [None, None] if pupil.error else [total, pupil.out_of]
        table.append([pupil.name or None, pupil.file, *scores, *figures, _remarks(pupil) or None])
    totals = (Formula(f"SUM({Area.at(2, at, len(pupils))})", total) for at, total in enumerate(sums, _FIRST_TASK))
    return [*table, ["Whole class", None, *totals, None]]


def _remarks(pupil: Mark) -> str:
    if pupil.error:
        return f"Not marked: {PLAIN.say(pupil.error).replace(pupil.file, 'it', 1)}"
    following = ", ".join(str(task.task) for task in pupil.tasks if task.follows_on)
    remarks = [f"marks that follow on from an earlier slip: {following}"] if following else []
    remarks += [kind.title.lower() for kind in MISUNDERSTANDINGS if any(kind in task.kinds for task in pupil.tasks)]
    remarks += ["nothing was filled in"] * (not pupil.is_attempted)
    return "; ".join([*remarks, *map(PLAIN.say, pupil.notes)])


def _closing_lines(marks: Marks) -> list[tuple[str, str]]:
    """Return a label and a text for each line under the table."""
    notes = (line for note in marks.notes for line in wrap(f"{PLAIN.say(note)}.", _LONGEST_CLOSING_LINE))
    return [*(("Teach next", str(mistake)) for mistake in marks.mistakes), *(("Note", line) for line in notes)]


def as_csv(marks: Marks) -> bytes:
    """Return the table as CSV, with a byte order mark for Excel. The closing lines are in its column of notes.

    Text that a spreadsheet would run as a formula gets an apostrophe before it.
    """

    def field(value: Value) -> object:
        value = shown(value)
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value

    table, text = _table(marks.pupils), io.StringIO()
    table += [[label, *[None] * (len(table[0]) - 2), line] for label, line in _closing_lines(marks)]
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(field, row) for row in table)
    return text.getvalue().encode("utf-8-sig", "replace")


def as_workbook(marks: Marks, path: Path) -> list[bytes]:
    table, closing, workbook = _table(marks.pupils), _closing_lines(marks), new_openpyxl_workbook("Marks")
    area, sheet = Area.at(1, 1, len(table), len(table[0])), workbook.worksheets[0]
    below = Area.at(area.bottom + 2, 1, len(closing), 2)
    widths = _style_table(sheet, area, table)
    _style_closing(sheet, below._replace(right=area.right), [line for _, line in closing], sum(widths[1:]))
    workbook.defined_names[MARKS] = DefinedName(MARKS, attr_text=reference(sheet.title, area))
    book = as_file(workbook, path)
    book.active().write(area, Block.of(table))
    if closing:
        labels = [label for label, _ in closing]
        rows = ([None if label in labels[:at] else label, line] for at, (label, line) in enumerate(closing))
        book.active().write(below, Block.of(rows))
    return book.finish()


def _height(text: object, width: float, letter: float = _LETTER_WIDTH) -> float:
    """Return the points that a cell needs, because LibreOffice does not fit rows to their text when it opens a file."""
    lines = len(wrap(str(text or ""), int((width - 1) / letter)))
    return min(_MOST_LINES, max(1, lines)) * _LINE_POINTS + 3


def _style_table(sheet: Worksheet, area: Area, table: Table) -> list[float]:
    """Style the table, and return the widths of its columns."""
    texts = {
        0: (_WIDEST_NAME, _LETTER_WIDTH),
        1: (_WIDEST_FILE, _SMALL_LETTER_WIDTH),
        -1: (_WIDEST_NOTES, _LETTER_WIDTH),
    }
    widths = [_FIGURE_WIDTH] * area.width
    for index, (most, letter) in texts.items():
        widths[index] = min(most, 3 + letter * max(len(str(row[index] or "")) for row in table))
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[column_letters(column)].width = width
    for row, values in enumerate(table, 1):
        sheet.row_dimensions[row].height = max(_height(values[at], widths[at], texts[at][1]) for at in texts)
    line, grey = Border(bottom=Side("thin", f"FF{_HEADING_FILL}")), styles.fill(_HEADING_FILL)
    left, centred = (Alignment(side, "center", wrap_text=True) for side in ("left", "center"))
    bold, small = Font(name="Calibri", size=11, bold=True), Font(name="Calibri", size=9, color=f"FF{_FILE_INK}")
    for row, column in product(range(1, area.bottom + 1), range(1, area.right + 1)):
        cell, is_pupil = sheet.cell(row, column), 1 < row < area.bottom
        cell.alignment, cell.border = centred if _FIRST_TASK <= column < area.right else left, line
        if not is_pupil or column == area.right - 2:
            cell.font, cell.fill = bold, grey
        elif column == 2:
            cell.font = small
    pupils = Area(2, 1, area.bottom - 1, area.right)
    scores, out_of = pupils._replace(left=_FIRST_TASK, right=area.right - 3), f"${column_letters(area.right - 1)}2"
    for cells, formula, fill in (
        (scores, f'{scores.corner}&""="0"', _NO_MARK_FILL),
        (pupils, f'{out_of}=""', _NOT_MARKED_FILL),
    ):
        look = DifferentialStyle(fill=styles.fill(fill))
        sheet.conditional_formatting.add(str(cells), Rule("expression", formula=[formula], dxf=look))
    sheet.freeze_panes, sheet.print_title_rows, sheet.sheet_view.showGridLines = "B2", "1:1", False
    sheet.page_setup.orientation, sheet.page_setup.fitToPage, sheet.page_setup.fitToHeight = "landscape", True, 0
    return widths


def _style_closing(sheet: Worksheet, area: Area, lines: Sequence[str], width: float) -> None:
    for row, line in enumerate(lines, area.top):
        label, text = sheet.cell(row, 1), sheet.cell(row, 2)
        label.font = Font(name="Calibri", size=11, bold=True)
        label.alignment = text.alignment = Alignment("left", "top", wrap_text=True)
        sheet.merge_cells(str(Area(row, 2, row, area.right)))
        sheet.row_dimensions[row].height = _height(line, width)

"""A class's marks as a table, in a workbook or as CSV. Each different worksheet or lesson gets a table of its own."""

import csv
import io
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from textwrap import wrap

import openpyxl
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.worksheet import Worksheet

from lifexl.backends.openpyxl import styles
from lifexl.messages import PLAIN
from lifexl.ops.classwork.marks import Mark, Marks, commonest_mistakes
from lifexl.ops.files.new_workbook import as_file
from lifexl.sheet.area import Area, column_letters, reference
from lifexl.sheet.values import Block, Formula, Value, shown

Table = list[list[Value]]

_FIRST_TASK, _CLOSING_ROWS = 3, 2  # the column of task 1, and the number of summary rows at the end
_MISTAKES_LISTED = 3
_LINE_POINTS, _MOST_LINES = 15, 20
_FORMULA_STARTS = tuple("=+-@")
_HEADING_FILL, _NO_MARK_FILL = "E5E7EB", "FECACA"


def _tables(marks: Marks) -> list[Table]:
    """Return a table for each different worksheet. The first also lists the files that could not be marked."""
    first, *others = marks.by_paper()
    unmarked = [pupil for pupil in marks.pupils if pupil.error]
    return [_table(first, unmarked), *(_table(pupils, []) for pupils in others)]


def _table(pupils: Sequence[Mark], unmarked: Sequence[Mark]) -> Table:
    """Return the rows of one table. The totals are formulas, so that they follow a mark that the teacher changes."""
    count, rows = pupils[0].out_of, len(pupils)
    numbers, mistakes = range(1, count + 1), commonest_mistakes(pupils)

    def total(area: Area, result: int) -> Value:
        return Formula(f"SUM({area})", result) if count else 0

    def often_wrong(number: int) -> str | None:
        first = [mistake for mistake in mistakes if mistake.task == number][:_MISTAKES_LISTED]
        return "\n".join(f"{mistake.cell} ({mistake.pupils})" for mistake in first) or None

    table: Table = [["Name", "File", *(f"Task {number}" for number in numbers), "Total", "Out of", "Notes"]]
    for row, pupil in enumerate(pupils, 2):
        scores, score = (task.score for task in pupil.tasks), total(Area.at(row, _FIRST_TASK, 1, count), pupil.score)
        table.append([pupil.name or None, pupil.file, *scores, score, count, _remarks(pupil) or None])
    table += [[None, pupil.file, *[None] * (count + 2), PLAIN.say(pupil.error or "")] for pupil in unmarked]
    sums = [*(sum(pupil.tasks[number - 1].score for pupil in pupils) for number in numbers)]
    totals = (total(Area.at(2, column, rows), sum_) for column, sum_ in enumerate([*sums, sum(sums)], _FIRST_TASK))
    table.append(["Whole class", None, *totals, count * rows, None])
    table.append(["Cells most often wrong (pupils)", None, *map(often_wrong, numbers), None, None, None])
    return table


def _remarks(pupil: Mark) -> str:
    following = ", ".join(str(task.task) for task in pupil.tasks if task.follows_on)
    remarks = [f"marks that follow on from an earlier slip: {following}"] if following else []
    if not any(task.answered for task in pupil.tasks):
        remarks.append("nothing was filled in")
    return "; ".join([*remarks, *map(PLAIN.say, pupil.notes)])


def as_csv(marks: Marks) -> bytes:
    """Return the tables as CSV, with a byte order mark for Excel.

    Text that a spreadsheet would run as a formula gets an apostrophe before it.
    """

    def field(value: Value) -> object:
        value = shown(value)
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(field, row) for t in _tables(marks) for row in t)
    return text.getvalue().encode("utf-8-sig", "replace")


def as_workbook(marks: Marks, path: Path, name: str) -> list[bytes]:
    """Return the bytes of a workbook with a sheet for each table. The first table gets the defined `name`."""
    tables, workbook = _tables(marks), openpyxl.Workbook()
    workbook.properties.creator = "lifexl"
    workbook.worksheets[0].title = "Marks"
    areas = [Area.at(1, 1, len(table), len(table[0])) for table in tables]
    for number, (area, table) in enumerate(zip(areas, tables, strict=True), 1):
        _style(workbook.create_sheet(f"Marks {number}") if number > 1 else workbook.worksheets[0], area, table)
    workbook.defined_names[name] = DefinedName(name, attr_text=reference("Marks", areas[0]))
    book = as_file(workbook, path)
    for sheet, area, table in zip(book.sheets(), areas, tables, strict=True):
        sheet.write(area, Block.of(table))
    return book.finish()


def _count_lines(text: str, width: int) -> int:
    return sum(len(wrap(line, width)) for line in text.splitlines())


def _style(sheet: Worksheet, area: Area, table: Table) -> None:
    last_task, last_pupil = area.right - 3, area.bottom - _CLOSING_ROWS
    widths = (28, 28, *[10] * (area.width - 3), 60)  # in letters
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[column_letters(column)].width = width
    for row, values in enumerate(table, 1):  # LibreOffice does not fit rows to their text when it opens a file
        lines = (_count_lines(str(shown(value)), width) for value, width in zip(values, widths, strict=True))
        sheet.row_dimensions[row].height = min(_MOST_LINES, max(lines)) * _LINE_POINTS
    line = Border(bottom=Side("thin", f"FF{_HEADING_FILL}"))
    for row, column in product(range(1, area.bottom + 1), range(1, area.right + 1)):
        cell, is_figure = sheet.cell(row, column), _FIRST_TASK <= column < area.right
        cell.alignment, cell.border = Alignment("center" if is_figure else "left", "top", wrap_text=True), line
        if not 1 < row <= last_pupil:
            cell.font, cell.fill = Font(name="Calibri", size=11, bold=row < area.bottom), styles.fill(_HEADING_FILL)
    if last_task >= _FIRST_TASK:
        scores, red = Area(2, _FIRST_TASK, last_pupil, last_task), DifferentialStyle(fill=styles.fill(_NO_MARK_FILL))
        sheet.conditional_formatting.add(str(scores), Rule("expression", formula=[f'{scores.corner}&""="0"'], dxf=red))
    sheet.freeze_panes, sheet.print_title_rows = "B2", "1:1"
    sheet.page_setup.orientation, sheet.page_setup.fitToPage, sheet.page_setup.fitToHeight = "landscape", True, 0

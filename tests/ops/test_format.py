"""Formatting comes out the same on every back end."""

import sys

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

import lifexl
from tests.ops import test_operations
from tests.support import books

CELLS, back_end = test_operations.CELLS, test_operations.back_end


def panel_column(back_end):
    return books.named(back_end.save(), "LifeGeneration").column


def test_the_panel_keeps_clear_of_a_chart(back_end):
    if back_end.kind == "live" and sys.platform == "win32":
        pytest.skip("the stand-in Excel does not load openpyxl's charts")
    book, chart = books.workbook(CELLS, A20=5, A21=7), BarChart()
    chart.add_data(Reference(book.active, 1, 20, 1, 21))
    book.active.add_chart(chart, "K2")
    lifexl.format(back_end.open(book))
    assert 20 <= panel_column(back_end) <= 23


def test_the_panel_keeps_clear_of_a_chart_that_was_only_just_added():
    sheet = books.workbook(CELLS).active
    sheet.add_chart(BarChart(), "K2")
    lifexl.format(sheet)
    assert sheet.defined_names["LifePanel"].attr_text.startswith("'Life'!$U$2")


def test_the_panel_keeps_clear_of_hidden_columns(back_end):
    book = books.workbook(CELLS)
    book.active.column_dimensions.group("J", "M", hidden=True)
    lifexl.format(back_end.open(book))
    assert panel_column(back_end) == 16


def test_the_users_rules_and_validations_are_kept_with_a_note(back_end):
    book = books.workbook(CELLS)
    book.active.conditional_formatting.add("B2:H7", CellIsRule("equal", ["5"], fill=PatternFill(bgColor="FF00FF")))
    book.active.add_data_validation(DataValidation("decimal", sqref="B2:H7", formula1="0", formula2="1"))
    target = back_end.open(book)
    lifexl.format(target, "dark")
    notes = lifexl.format(target, "classic").notes
    assert ["own conditional formats are kept" in notes[0], notes[1]] == [True, "B2:H7 keeps its own data validation"]
    rules = [
        rule for entry in openpyxl.load_workbook(back_end.save()).active.conditional_formatting for rule in entry.rules
    ]
    assert [rule.formula[0] for rule in sorted(rules, key=lambda rule: rule.priority)] == ['"lifexl"', "1", "0", "5"]


@pytest.mark.parametrize("kind", ["file", "worksheet"])
def test_a_print_set_up_of_the_users_stays(path, kind):
    book = books.workbook(CELLS)
    book.active.sheet_properties.pageSetUpPr.fitToPage, book.active.page_setup.fitToHeight = True, 3
    book.save(path)
    lifexl.format(path if kind == "file" else book.active)
    page = (openpyxl.load_workbook(path) if kind == "file" else book).active.page_setup
    assert (page.fitToHeight, page.orientation) == (3, None)

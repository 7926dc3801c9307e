"""Nothing of the user's is covered, wiped or left behind without a word, and a board is not guessed twice."""

import tracemalloc

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule, DataBarRule, FormulaRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

import lifexl
from tests.support import books, layouts
from tests.support.layouts import fill, painted, ruled, tinted, written
from tests.support.life import GLIDER, grid, picture, set_life, soup

CELLS, DIGITS = soup(10, 10), (0, 1)


def forced(operation, *arguments):
    """The notes of an operation that is refused unless it is forced."""
    with pytest.raises(lifexl.BoardError, match="force=True"):
        operation(*arguments)
    return operation(*arguments, force=True).notes


def saved(sheet, path):
    sheet.parent.save(path)
    return path


@pytest.mark.parametrize(
    "grow",
    [lambda path: lifexl.resize(path, "12x10"), lambda path: lifexl.stamp(path, np.ones((1, 3)), at="G4", grow=True)],
)
def test_a_board_that_has_grown_up_to_other_data_keeps_its_edges(path, grow):
    saved(written(soup(10, 4), "N2", DIGITS, written(CELLS[:, :6], "B2", DIGITS)), path)
    data, result = books.values(path, "N2:Q11"), grow(path)
    assert (result.range, any("LifeBoard" in note for note in result.notes)) == ("B2:M11", True)
    assert (lifexl.step(path).range, books.values(path, "N2:Q11")) == ("B2:M11", data)


def shaded_ring():
    sheet = written(grid(GLIDER, (12, 12)), "B2", DIGITS)
    return layouts.ringed(sheet, "C3", (10, 10))


def small_painted():
    return ruled(painted(grid(GLIDER, (6, 6)), "C3"), "C3:H8")


def loose_paint():
    sheet = painted(grid("###/.../..#/.##/#.#"), "A1")
    sheet["AG1"] = "Game of Life"
    return sheet


def dying_beside_another():
    return written(soup(8, 8), "P4", DIGITS, written(grid("#/./#", (9, 9), (3, 3)), "B2", DIGITS))


@pytest.mark.parametrize(
    ("sheet", "gens"), [(shaded_ring, 50), (small_painted, 20), (loose_paint, 8), (dying_beside_another, 3)]
)
def test_single_steps_equal_one_long_one(sheet, gens, path):
    first = lifexl.show(saved(sheet(), path))
    assert [lifexl.step(path).range for _ in range(gens)] == [first.range] * gens
    assert picture(lifexl.show(path).cells) == picture(set_life(first.cells, gens))


def with_table(sheet):
    sheet.add_table(Table(displayName="Costs", ref="N4:O8", headerRowCount=0))


def with_validation(sheet):
    sheet.add_data_validation(DataValidation(type="list", formula1='"a,b"', sqref="N5"))


def with_chart(sheet):
    sheet.add_chart(BarChart(), "N5")


THINGS = {
    "a fill": lambda sheet: tinted(sheet, "N5:N5", "FF0000"),
    "lines": lambda sheet: ruled(sheet, "N5:N5"),
    "an Excel table": with_table,
    "a note": lambda sheet: setattr(sheet["N5"], "comment", Comment("Mine", "Me")),
    "a data validation": with_validation,
    "a chart": with_chart,
}


@pytest.mark.parametrize("what", THINGS)
@pytest.mark.parametrize("is_file", [True, False], ids=["file", "worksheet"])
def test_neither_a_larger_board_nor_the_panel_covers_an_empty_cell_that_is_the_users(what, is_file, path):
    THINGS[what](sheet := written(CELLS, "B2", DIGITS))
    target = saved(sheet, path) if is_file else sheet
    for has_template in (False, True):
        with pytest.raises(lifexl.BoardError, match=f"cannot become 14x10.* has {what}"):
            lifexl.resize(target, "14x10")
        if not has_template:
            lifexl.format(target)
    after = openpyxl.load_workbook(path).active if is_file else sheet
    assert not any(cell.value for row in after["M2:N11"] for cell in row)
    assert any(what in note for note in lifexl.resize(target, "14x10", force=True).notes)


def test_a_background_is_no_obstacle_and_the_boards_own_lines_are_none(path):
    sheet = ruled(written(CELLS, "B2", DIGITS), "B2:K11")
    sheet.column_dimensions["M"].fill = sheet.row_dimensions[12].fill = sheet["M3"].fill = fill("DDDDDD")
    assert lifexl.resize(saved(sheet, path), "13x12").range == "B2:N13"
    lifexl.format(path, "dark")
    assert [lifexl.resize(path, size).notes for size in ("30x30", "13x12", "40x12")] == [()] * 3


def test_a_fill_on_the_board_outlasts_the_board_shrinking(path):
    lifexl.new(path, pattern="glider", size="20x20")
    books.edited(path, lambda sheet: tinted(sheet, "U21:U21", "FF0000"))
    lifexl.resize(path, "19x19")
    cell = openpyxl.load_workbook(path).active["U21"]
    assert (cell.fill.fgColor.rgb, cell.value, cell.border.bottom.style) == ("FFFF0000", None, None)


def test_the_panel_leaves_a_second_painted_board_alone(path):
    sheet = painted(soup(10, 10, 2), "N2", dead="DDDDDD", sheet=painted(CELLS, "B2", dead="DDDDDD"))
    before = layouts.fills(sheet, "N2:W11")
    lifexl.format(saved(sheet, path))
    after = openpyxl.load_workbook(path).active
    assert (layouts.fills(after, "N2:W11"), books.values(path, "N2:W11")) == (before, [[None] * 10] * 10)


def test_all_that_reads_a_moved_panel_is_named(path):
    def read_it(sheet):
        book, cell = sheet.parent, books.named(path, "LifePopulation")
        book.defined_names["Alive"] = DefinedName("Alive", attr_text=f"Life!$N${cell.row}")
        sheet["A40"], sheet["A41"] = '=VLOOKUP("Population",M1:P60,2,FALSE)', "=SUM(N:N)"
        sheet["A42"], sheet["A43"] = '="N5"', "=LifePopulation"
        sheet.conditional_formatting.add("A44", FormulaRule([f"$N${cell.row}>3"], font=Font(bold=True)))
        (chart := BarChart()).add_data(Reference(sheet, 14, 4, 14, 6))
        book.create_sheet("Other").add_chart(chart, "A1")

    lifexl.new(path, pattern="glider", size="10x10")
    (note,) = (note for note in forced(lifexl.resize, books.edited(path, read_it), "20x10") if "moved" in note)
    assert "in Life!A40, Life!A41, a chart of N4:N6, the conditional format on Life!A44, the name Alive" in note


@pytest.mark.parametrize(
    ("name", "formula"),
    [("LifeShare", "=6*7"), ("LifePopulation", "=6*7"), ("LifeBorn", "=6*7"), ("LifeBorn", "=6" + "+SUM(B2:C3)" * 30)],
    ids=["share", "population", "born", "born, and long"],
)
def test_the_users_formula_in_the_panel_gets_no_result_and_is_not_replaced(name, formula, path):
    lifexl.new(path, pattern="glider")
    cell = books.named(path, name).coordinate
    lifexl.step(books.typed(path, **{cell: formula}))
    assert openpyxl.load_workbook(path, data_only=True).active[cell].value is None
    for change in (
        lambda **force: lifexl.format(path, "dark", **force),
        lambda **force: lifexl.resize(path, "40x40", **force),
    ):
        with pytest.raises(lifexl.BoardError, match=f"formula .* in {cell}"):
            change()
    assert any(cell in note for note in lifexl.format(path, "dark", force=True).notes)


def test_the_function_is_not_defined_beside_a_table_of_its_name(path):
    sheet = layouts.blank()
    sheet["A1"] = "Heading"
    sheet.add_table(Table(displayName="Life", ref="A1:A3"))
    for target in (sheet, saved(sheet, path)):
        with pytest.raises(lifexl.BoardError, match="table named Life"):
            lifexl.function(target, force=True)


def test_a_word_that_a_workbooks_own_macros_may_need_its_marks(tmp_path):
    from pyopenvba import ExcelFile

    for spelling, is_noted in (((".", "O"), True), (DIGITS, False)):
        with ExcelFile.create_new(path := tmp_path / f"{is_noted}.xlsm") as file:
            file.save()
        written(CELLS, "B2", spelling, (book := openpyxl.load_workbook(path, keep_vba=True)).active)
        book.save(path)
        notes = forced(lifexl.format, path) if is_noted else lifexl.format(path).notes
        assert any("own macros" in note for note in notes) == is_noted


def test_blank_cells_that_lie_far_apart_cost_no_memory(path):
    far = '<row r="20"><c r="A20"/></row><row r="1048576"><c r="XFD1048576"/></row>'
    books.with_sheet_xml(path, books.rows_xml(CELLS) + far)
    tracemalloc.start()
    try:
        lifexl.format(path, "dark")
        lifexl.format(path, "classic")
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


def small_glider(path, change=None):
    """Its board is B2:K11, and its panel is in M and N."""
    lifexl.new(path, pattern="glider", size="10x10")
    return books.edited(path, change) if change else path


@pytest.mark.parametrize("name", ["LifePopulation", "LifeShare", "LifeBorn", "LifeSurvives", "LifeRuleCode"])
def test_a_value_typed_over_a_figure_moves_nothing_and_is_replaced_with_a_note(name, path):
    cell, panel = books.named(small_glider(path), name).coordinate, books.values(path, "M2:M24")
    stepped = lifexl.step(books.typed(path, **{cell: 36}))
    assert ("does not change the rule" in str(stepped.notes)) == (name not in ("LifePopulation", "LifeShare"))
    assert (stepped.generation, books.values(path, f"{cell}:{cell}")) == (1, [[36]])
    (note,) = lifexl.format(path).notes
    assert (note.startswith("'36' was typed over"), cell in note) == (True, True)
    assert (books.values(path, "M2:M24"), lifexl.step(path).notes) == (panel, ())


def test_a_remark_in_the_panels_empty_row_moves_nothing(path):
    cell = books.named(small_glider(path), "LifeMessage").coordinate
    assert lifexl.step(books.typed(path, **{cell: "mine"})).generation == 1
    lifexl.format(path)
    assert books.values(path, f"{cell}:{cell}") == [["mine"]]


def limited_by_the_population(sheet):
    (check := DataValidation("whole", formula1="0", formula2="$N$5")).add("B30")
    sheet.add_data_validation(check)


@pytest.mark.parametrize("is_file", [True, False])
@pytest.mark.parametrize(
    "reader",
    [
        lambda sheet: sheet.conditional_formatting.add("B30", CellIsRule("between", ["0", "$N$5"], font=Font(b=True))),
        lambda sheet: sheet.conditional_formatting.add("B30", DataBarRule("num", 0, "formula", "$N$5", "FF0000")),
        limited_by_the_population,
        lambda sheet: sheet.cell(30, 2, "=M5"),
    ],
)
def test_a_limit_or_a_label_that_is_read_from_a_moved_panel_is_named(reader, is_file, path):
    small_glider(path, reader)
    notes = forced(lifexl.resize, path if is_file else openpyxl.load_workbook(path).active, "16x10")
    assert ["Life!B30" in note for note in notes if "moved" in note] == [True]


def test_the_panel_keeps_off_a_fill_that_the_board_has_left(path):
    lifexl.resize(small_glider(path, lambda sheet: tinted(sheet, "J4:J4", "FF0000")), "6x10")
    cell = openpyxl.load_workbook(path).active["J4"]
    assert (cell.fill.fgColor.rgb, cell.value) == ("FFFF0000", None)


def test_a_table_with_a_name_that_the_board_needs_is_refused(path):
    sheet = written(CELLS, "B2", DIGITS)
    sheet["P1"] = "heading"
    sheet.add_table(Table(displayName="lifeboard", ref="P1:P3"))
    with pytest.raises(lifexl.BoardError, match="its own name LifeBoard"):
        lifexl.format(saved(sheet, path))


@pytest.mark.parametrize(("cell", "value", "is_noted"), [("T30", "x", True), ("T1", 1234.5, True), ("T1", 19, False)])
def test_a_word_on_cells_whose_columns_a_larger_board_makes_narrow(cell, value, is_noted, path):
    notes = lifexl.resize(books.typed(small_glider(path), **{cell: value}), "22x10").notes
    assert any(note.startswith(f"{cell} shares the board's columns") for note in notes) == is_noted
    assert lifexl.format(path).notes == ()


def test_a_word_on_what_reads_a_board_whose_spelling_changes(path):
    assert "B30" not in str(lifexl.format(books.typed(small_glider(path), B30="=SUM(B2:K11)"), "dark").notes)
    assert "the board now holds booleans, so check what reads it: Life!B30" in forced(lifexl.format, path, "checkbox")

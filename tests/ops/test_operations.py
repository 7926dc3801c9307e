"""One suite over every back end: a file, an openpyxl Worksheet, and xlwings on a live spreadsheet."""

import numpy as np
import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import PatternFill, Protection
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import lifexl
from tests.support import books
from tests.support.life import GLIDER, grid, picture, set_ages, set_life, soup

CELLS = soup(6, 7)
BOARD = "B2:H7"


class BackEnd:
    def __init__(self, request, path):
        self.kind, self.path = request.param, path
        self.excel = request.getfixturevalue("excel") if self.kind == "live" else None

    def open(self, book=None):
        """The target for `book`, or for the file at `path`."""
        if book:
            book.save(self.path)
        if self.kind == "live":
            self.target = self.excel.open(self.path)
        else:
            self.target = self.path if self.kind == "file" else openpyxl.load_workbook(self.path).active
        return self.target

    def values(self, address=BOARD):
        if self.kind == "file":
            return books.values(self.path, address)
        if self.kind == "live":
            return self.target.range(address).options(ndim=2).value
        return [[cell.value for cell in row] for row in self.target[address]]

    def save(self):
        if self.kind == "live":
            return self.excel.save_copy(self.path.with_name("saved.xlsx"))
        if self.kind == "worksheet":
            self.target.parent.save(self.path)
        return self.path


@pytest.fixture(params=["file", "worksheet", "live"])
def back_end(request, path):
    return BackEnd(request, path)


def test_step_changes_the_board_and_nothing_else(back_end):
    result = lifexl.step(back_end.open(books.workbook(CELLS, A1="Title", J3=42)), 3)
    assert back_end.values() == set_life(CELLS, 3).tolist()
    assert (back_end.values("A1:A1"), back_end.values("J3:J3")) == ([["Title"]], [[42]])
    assert (result.sheet, result.range, result.width, result.height) == ("Life", BOARD, 7, 6)
    assert (result.generation, result.population) == (3, set_life(CELLS, 3).sum())
    assert lifexl.step(back_end.target).generation == 1


def test_a_rule_and_a_wrap_for_one_run(back_end):
    lifexl.step(back_end.open(books.workbook(CELLS)), 2, rule="HighLife", wrap="x")
    assert back_end.values() == set_life(CELLS, 2, "B36/S23", "x").tolist()


@pytest.mark.parametrize("address", ["B2:B2", "B2:H2", "B2:B7"])
def test_one_cell_one_row_and_one_column(back_end, address):
    target = back_end.open(books.workbook(CELLS))
    before = np.array(back_end.values(address), np.uint8)
    lifexl.step(target, range=address, wrap="both")
    assert back_end.values(address) == set_life(before, wrap="both").tolist()


@pytest.mark.parametrize(
    ("spelling", "live", "written"),
    [
        ((None, 1), None, (0, 1)),
        ((" 0", "1 "), None, (0, 1)),
        (("\uff10", "\uff11"), None, (0, 1)),
        ((False, True), None, (False, True)),
        ((None, "X"), "x", (None, "x")),
        ((None, "■"), "■", (None, "■")),
        ((None, "+"), "+", (None, "+")),
    ],
)
def test_cells_are_written_back_as_they_were_spelled(back_end, spelling, live, written):
    lifexl.step(back_end.open(books.workbook(CELLS, spelling=spelling)), range=BOARD, live=live)
    found = back_end.values()
    assert found == [[written[cell] for cell in row] for row in set_life(CELLS).tolist()]
    assert all(isinstance(value, bool) == (written[1] is True) for row in found for value in row)


@pytest.mark.parametrize("number_format", ["0.00", "0%", ";;;", "yyyy-mm-dd", "h:mm", "[h]:mm", '"$"#,##0', "@"])
def test_number_formats_do_not_matter(back_end, number_format):
    book = books.workbook(CELLS)
    for row in book.active[BOARD]:
        for cell in row:
            cell.number_format = number_format
    assert picture(lifexl.step(back_end.open(book)).cells) == picture(set_life(CELLS))


@pytest.mark.parametrize(("stray", "words"), [(2, "2"), (0.5, "0.5"), ("dead", "'dead'"), ("#N/A", "the error #N/A")])
def test_a_stray_is_named_and_nothing_is_written(back_end, stray, words):
    target = back_end.open(books.workbook(CELLS, D4=stray))
    before = back_end.values()
    with pytest.raises(lifexl.BoardError, match=f"D4 holds {words}"):
        lifexl.step(target)
    assert back_end.values() == before


def merged(sheet):
    sheet.merge_cells("H7:I8")


def table(sheet):
    sheet["J2"], sheet["K2"] = "0", "1"
    sheet.add_table(Table(displayName="Costs", ref="J2:K4"))


def array(sheet):
    sheet["J9"] = ArrayFormula("J9:J11", "=B2:B4")


@pytest.mark.parametrize(
    ("add", "address", "words"),
    [
        (merged, BOARD, "merged cells"),
        (table, "I2:K7", "a table's header"),
        (array, "I10:K12", "part of an array formula"),
    ],
)
def test_structures_are_refused_even_with_force(back_end, add, address, words):
    book = books.workbook(CELLS)
    add(book.active)
    with pytest.raises(lifexl.BoardError, match=f"overlaps {words}"):
        lifexl.step(back_end.open(book), range=address, force=True)


def test_locked_cells_are_refused_and_unlocked_ones_step(back_end):
    book = books.workbook(CELLS)
    book.active.protection.sheet = True
    for row in book.active["B2:H5"]:
        for cell in row:
            cell.protection = Protection(locked=False)
    target = back_end.open(book)
    with pytest.raises(lifexl.BoardError, match=r"locked cells.*Unprotect"):
        lifexl.step(target)
    lifexl.step(target, range="B2:H5")
    assert back_end.values("B2:H5") == set_life(CELLS[:4]).tolist()


def test_an_empty_sheet_has_the_classic_board(back_end):
    result = lifexl.step(back_end.open(books.workbook()))
    assert str(result) == "Life!B2:AE31  1 generation on  0 alive (0%)  the board is empty"
    assert back_end.values("B2:AE31") == [[None] * 30] * 30


def test_a_coloured_range_is_found(back_end):
    book = books.workbook(grid(GLIDER), "E5", (None, 1))
    book.active.conditional_formatting.add("D4:M13", CellIsRule("equal", ["1"], fill=PatternFill(bgColor="000000")))
    assert lifexl.step(back_end.open(book)).range == "D4:M13"


def test_fill(back_end):
    target = back_end.open(books.workbook(CELLS))
    lifexl.fill(target, "invert")
    assert back_end.values() == (1 - CELLS).tolist()
    lifexl.fill(target, "stripes")
    assert picture(back_end.values()) == "/".join(["#######", "......."] * 3)
    lifexl.fill(target, "dead")
    lifexl.fill(target, "live", area="C3:D4")
    assert back_end.values() == grid("##/##", (6, 7), (1, 1)).tolist()
    first = lifexl.fill(target, "random", seed=7, density=0.5)
    assert back_end.values() == first.cells.tolist() == lifexl.fill(target, seed=7, density=0.5).cells.tolist()
    assert picture(first.cells) != picture(lifexl.fill(target, seed=8, density=0.5).cells)
    with pytest.raises(lifexl.BoardError, match="outside"):
        lifexl.fill(target, "live", area="G7:J9")


def test_toggle(back_end):
    lifexl.toggle(back_end.open(books.workbook(CELLS)), "B2", "c3:D3", "B2")
    assert back_end.values() == (CELLS ^ grid("#../.##", (6, 7))).tolist()


@pytest.mark.parametrize(
    ("options", "figure", "at"),
    [
        ({}, GLIDER, (1, 2)),
        ({"at": "F5"}, GLIDER, (3, 4)),
        ({"at": "B2", "rotate": 90}, "#../#.#/##.", (0, 0)),
        ({"at": "B2", "flip": "x"}, ".#./#../###", (0, 0)),
        ({"at": "B2", "flip": "y"}, "###/..#/.#.", (0, 0)),
    ],
)
def test_stamp(back_end, options, figure, at):
    lifexl.stamp(back_end.open(books.workbook(CELLS * 0)), "glider", **options)
    assert picture(back_end.values()) == picture(grid(figure, (6, 7), at))


def test_a_stamp_is_never_clipped(back_end):
    target = back_end.open(books.workbook(CELLS))
    with pytest.raises(lifexl.BoardError, match="needs 36x9"):
        lifexl.stamp(target, "gosper-glider-gun")
    with pytest.raises(lifexl.BoardError, match="needs a board of 8x7"):
        lifexl.stamp(target, "glider", at="G6")
    assert back_end.values() == CELLS.tolist()


def test_a_template_keeps_its_generation_rule_ages_and_start(back_end):
    books.saved(back_end.path, CELLS)
    lifexl.format(back_end.path, "age", rule="B36/S23", wrap="both")
    lifexl.step(back_end.path, 4)
    target = back_end.open()
    assert lifexl.step(target, 5).generation == 9
    assert back_end.values() == set_life(CELLS, 9, "B36/S23", "both").tolist()
    expected = np.zeros(CELLS.shape)
    for cell, age in set_ages(CELLS, 9, "B36/S23", "both").items():
        expected[cell] = age
    assert expected.any()
    assert [[age or 0 for age in row] for row in books.values(back_end.save(), BOARD, "LifeData")] == expected.tolist()
    assert lifexl.reset(target).generation == 0
    assert back_end.values() == CELLS.tolist()


def test_format_twice_then_step_and_reset(back_end):
    target = back_end.open(books.workbook(CELLS, J2="mine"))
    lifexl.format(target, "dark", wrap="y")
    lifexl.format(target, "classic")
    assert (lifexl.step(target, 2).generation, lifexl.step(target).generation) == (2, 3)
    assert back_end.values() == set_life(CELLS, 3, wrap="y").tolist()
    lifexl.reset(target)
    assert back_end.values() == CELLS.tolist()
    book = openpyxl.load_workbook(back_end.save())
    assert book.sheetnames == ["Life", "LifeData"]
    assert (book.active.title, book["LifeData"].sheet_state, book.active["J2"].value) == ("Life", "hidden", "mine")
    assert sum(len(entry.rules) for entry in book.active.conditional_formatting) == 3


def test_a_plain_workbook_has_nothing_to_reset_to(back_end):
    with pytest.raises(lifexl.BoardError, match=r"lifexl\.format\(\)"):
        lifexl.reset(back_end.open(books.workbook(CELLS)))

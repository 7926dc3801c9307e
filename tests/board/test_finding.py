"""Which cells are the board. The code is shared by all back ends, so most of this runs on the quickest."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import PatternFill
from openpyxl.utils import coordinate_to_tuple
from openpyxl.workbook.defined_name import DefinedName

import lifexl
from tests.support import books
from tests.support.life import GLIDER, grid, picture, set_life, soup
from tests.support.needs import rounds

CELLS = soup(10, 12)
ONES = (None, 1)


def sheet_with(*arguments, **others):
    return books.workbook(*arguments, **others).active


def number(sheet, cells, first=1, text=False, top=2, left=2):
    spell = str if text else int
    for index in range(cells.shape[0]):
        sheet.cell(top + index, left - 1, spell(first + index))
    for index in range(cells.shape[1]):
        sheet.cell(top - 1, left + index, spell(first + index))
    return sheet


def colour(sheet, address):
    sheet.conditional_formatting.add(address, CellIsRule("equal", ["1"], fill=PatternFill("solid", bgColor="000000")))
    return sheet


@pytest.mark.parametrize(
    ("at", "others", "expected"),
    [
        ("B2", {}, "B2:M11"),
        ("A1", {}, "A1:L10"),
        ("A3", {"A1": "My title", "A2": "by me"}, "A3:L12"),
        ("B2", {"B1": "Generation", "C1": 0, "E1": "Alive", "F1": 1}, "B2:M11"),
        ("B2", {"N2": "Step", "O2": 1, "N3": 0, "N5": "a note"}, "B2:M11"),
        ("B2", {"B12": "=SUM(B2:B11)", "Z40": 0, "AA50": 0}, "B2:M11"),
        ("BA100", {"XFD1048576": "far away"}, "BA100:BL109"),
        ("B2", {"B2": None, "C2": " ", "M11": None, "F6": None}, "B2:M11"),
    ],
)
def test_a_written_out_block_is_taken_whole_and_alone(at, others, expected):
    assert lifexl.show(sheet_with(CELLS, at, **others)).range == expected


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("shape", [(3, 3), (4, 5), (30, 30)])
def test_row_and_column_numbers_are_not_cells(shape, first, text):
    cells = soup(*shape)
    assert picture(lifexl.show(number(sheet_with(cells), cells, first, text)).cells) == picture(cells)


@pytest.mark.parametrize("first", [0, 1])
def test_numbers_round_a_board_of_ones_alone(first):
    cells = soup(30, 30)
    result = lifexl.step(number(sheet_with(cells, spelling=ONES), cells, first))
    assert (result.range, picture(result.cells)) == ("B2:AE31", picture(set_life(cells)))


def test_totals_that_are_all_zero_are_not_cells(path):
    totals = "".join(f'<c r="{column}7"><f>SUM({column}2:{column}6)</f><v>0</v></c>' for column in "BCDEF")
    books.with_sheet_xml(path, books.rows_xml(np.zeros((5, 5), int)) + f'<row r="7">{totals}</row>')
    assert lifexl.show(path).range == "B2:F6"


@pytest.mark.parametrize("address", ["B2", "M2", "G2", "B7", "G7", "M11"])
@pytest.mark.parametrize("stray", [2, 0.5, "x", "#N/A", -1])
def test_a_stray_is_an_error_and_never_shrinks_the_block(address, stray):
    with pytest.raises(lifexl.BoardError, match=f"B2:M11: {address} holds"):
        lifexl.show(sheet_with(CELLS, **{address: stray}))


@pytest.mark.parametrize("line", ["B5:M5", "E2:E11"])
def test_a_whole_line_inside_the_block(line):
    sheet = sheet_with(CELLS)
    cells = [cell for row in sheet[line] for cell in row]
    for cell in cells:
        cell.value = None
    assert lifexl.show(sheet).range == "B2:M11"
    assert lifexl.show(sheet).notes[0].endswith("row 5" if line == "B5:M5" else "column E")
    for cell in cells:
        cell.value = "?"
    with pytest.raises(lifexl.BoardError, match="B2:M11"):
        lifexl.show(sheet)


def test_of_several_blocks_b2_wins_then_one_that_dwarfs_the_rest():
    sheet = sheet_with(soup(5, 5))
    books.put(sheet, soup(20, 20), "K2")
    assert lifexl.show(sheet).range == "B2:F6"
    sheet = sheet_with(CELLS)
    books.put(sheet, CELLS, "B13")
    assert lifexl.show(sheet).range == "B2:M11"
    sheet = sheet_with(soup(5, 5), "D4")
    books.put(sheet, soup(20, 20), "K2")
    assert lifexl.show(sheet).range == "K2:AD21"
    books.put(sheet, soup(20, 20), "K40")
    with pytest.raises(lifexl.BoardError, match=r"Life!K2:AD21.*Life!K40:AD59.*range="):
        lifexl.show(sheet)


@pytest.mark.parametrize("zeros", [["C3"], ["C3", "H9", "T20"], ["B2", "C2", "D2"], ["B2", "C2", "B3", "C3"], ["K10"]])
def test_a_few_zeros_are_not_a_block(zeros):
    assert lifexl.show(sheet_with(grid(GLIDER), "K10", ONES, **dict.fromkeys(zeros, 0))).range == "B2:AE31"


def test_a_coloured_range_is_the_board_if_it_is_bounded_and_holds_live_cells():
    assert lifexl.show(colour(sheet_with(grid(GLIDER), "E5", ONES), "D4:M13")).range == "D4:M13"
    assert lifexl.show(colour(sheet_with(grid(GLIDER), "E5", ONES), "D4:M6 D7:M13")).range == "D4:M13"
    assert lifexl.show(colour(sheet_with(grid(GLIDER), "E5", ONES), "A1:XFD1048576")).range == "B2:AE31"
    assert lifexl.show(colour(sheet_with(grid(GLIDER), "E5", ONES), "P20:T25")).range == "B2:AE31"


@pytest.mark.parametrize(("at", "expected"), [("E5", "B2:AE31"), ("A1", "A1:AE31"), ("AM45", "B2:AO47")])
def test_the_classic_range_grows_to_take_in_live_cells(at, expected):
    assert lifexl.show(sheet_with(grid(GLIDER), at, ONES, AZ2="Level", BA2=1)).range == expected


@settings(max_examples=rounds(40))
@given(
    shape=st.tuples(st.integers(3, 40), st.integers(3, 40)),
    at=st.sampled_from(["A1", "B2", "D7"]),
    spelling=st.sampled_from([(0, 1), ONES, (False, True), ("0", "1")]),
    seed=st.integers(0, 99),
)
def test_single_steps_give_the_same_cells_as_one_run(shape, at, spelling, seed):
    one_by_one, at_once = (sheet_with(soup(*shape, seed), at, spelling) for _ in range(2))
    for _ in range(5):
        last = lifexl.step(one_by_one)
    whole = lifexl.step(at_once, 5)
    assert (last.range, picture(last.cells)) == (whole.range, picture(whole.cells))


def test_a_board_that_could_not_be_found_again_is_recorded():
    full = sheet_with(np.zeros((4, 4), int))
    first, second = (lifexl.step(full, rule="B0/S") for _ in range(2))
    assert first.notes == ("B2:E5 is now named LifeBoard, so that the next run takes the same cells",)
    assert (second.range, second.notes) == ("B2:E5", ())


def test_marks_far_from_b2_with_no_edges_ask_for_a_range():
    marks = sheet_with(grid(GLIDER), "AM45", (None, "x"))
    with pytest.raises(lifexl.BoardError, match="range="):
        lifexl.step(marks, live="x")
    assert lifexl.step(marks, live="x", range="AK43:AT52").population == 5


def test_where_the_name_is_taken_a_board_that_could_not_be_found_again_asks_for_a_range():
    sheet = sheet_with(np.zeros((4, 4), int))
    sheet.parent.defined_names["LifeBoard"] = DefinedName("LifeBoard", attr_text="42")
    with pytest.raises(lifexl.BoardError, match="range='B2:E5'"):
        lifexl.step(sheet, rule="B0/S")


def test_a_sheet_with_no_board_says_what_one_looks_like(path):
    budget = sheet_with(A1="Item", B1="Cost", A2="Rent", B2=900, A3="Tea", B3=4.5, C3=1)
    budget.parent.save(path)
    for target in (budget, path):
        with pytest.raises(lifexl.BoardError, match=r"no board found.*block of 1s"):
            lifexl.step(target)


def with_rows(sheet, at, *rows):
    top, left = coordinate_to_tuple(at)
    for r, row in enumerate(rows, top):
        for c, value in enumerate(row, left):
            sheet.cell(r, c, value)
    return sheet


def test_a_labelled_column_of_marks_is_data_and_no_board(path):
    marks = with_rows(sheet_with(), "A1", ["Name", "Homework"], ["Ann", 1], ["Bob", 0], ["Cy", 1], ["Di", 1])
    with pytest.raises(lifexl.BoardError, match="no board found"):
        lifexl.step(marks)
    books.put(marks.parent.create_sheet("Board"), CELLS)
    marks.parent.save(path)
    assert lifexl.show(path).sheet == "Board"


def test_titled_boards_side_by_side_stay_apart():
    sheet = sheet_with(soup(5, 5), B1="Blinker", H1="Toad")
    books.put(sheet, soup(5, 7), "H2")
    assert lifexl.show(sheet).range == "B2:F6"


def test_a_table_of_rules_or_a_few_zeros_yield_to_the_coloured_range():
    sheet = colour(sheet_with(grid(GLIDER), "E5", ONES), "B2:U21")
    with_rows(sheet, "X2", ["n", *range(9)], ["born", 0, 0, 0, 1, *[0] * 5], ["stay", 0, 0, 1, 1, *[0] * 5])
    assert lifexl.show(sheet).range == "B2:U21"
    assert lifexl.show(colour(sheet_with(grid(GLIDER), "J10"), "B2:AE31")).range == "B2:AE31"


def test_outer_lines_that_are_mostly_strays_totals_or_blanks():
    with pytest.raises(lifexl.BoardError, match="B11 holds 'x'"):
        lifexl.show(with_rows(sheet_with(CELLS), "B11", ["x"] * 10))
    assert lifexl.show(with_rows(sheet_with(CELLS), "A12", ["Total", *[0, 1, 0, 3] * 3])).range == "B2:M11"
    assert lifexl.show(sheet_with(soup(29, 30), C31=1, D31=1)).range == "B2:AE31"
    assert lifexl.show(sheet_with(grid(GLIDER), "E5", ONES, A33="Version", D33=1)).range == "B2:AE31"


def test_zeros_among_marks_are_dead():
    assert picture(lifexl.show(sheet_with(CELLS, spelling=(0, "x")), live="x").cells) == picture(CELLS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(",,,,\n,,1,,\n,0,1,,\n,,1,,\n,,,,\n", "A1:E5"), ("Title,,,,\n,,,,\n,,1,,\n,,1,,\n,,1,,\n,,,,\n", "A2:E6")],
)
def test_a_grid_with_blank_dead_cells_is_taken_whole(tmp_path, text, expected):
    (tmp_path / "board.csv").write_text(text)
    assert lifexl.show(tmp_path / "board.csv").range == expected


def two_sheets(path, first, second, active):
    book = books.workbook(first)
    other = book.create_sheet("Früh & spät")
    if second is not None:
        books.put(other, second)
    book.create_sheet("Notes")["A1"] = "Some words"
    book.create_sheet("Blank")
    book.active = active
    book.save(path)
    return path


def test_the_sheet_is_the_active_one_or_the_only_one_with_a_board(path):
    assert lifexl.show(two_sheets(path, CELLS, CELLS, 1)).sheet == "Früh & spät"
    assert lifexl.show(two_sheets(path, None, CELLS, 2)).sheet == "Früh & spät"
    assert lifexl.show(two_sheets(path, CELLS, None, 3)).sheet == "Life"
    assert lifexl.show(two_sheets(path, None, None, 3)).sheet == "Blank"
    assert lifexl.show(two_sheets(path, CELLS, CELLS, 3), range="C3:D4").sheet == "Blank"
    assert lifexl.show(path, sheet="FRÜH & spät").sheet == "Früh & spät"
    assert lifexl.show(path, range="'Früh & spät'!$C$3:$D$4").range == "C3:D4"
    with pytest.raises(lifexl.BoardError, match=r"Life!B2:M11, 'Früh & spät'!B2:M11.*sheet="):
        lifexl.show(path)
    with pytest.raises(lifexl.BoardError, match="no board found"):
        lifexl.show(two_sheets(path, None, None, 2))
    with pytest.raises(lifexl.BoardError, match="Did you mean Notes"):
        lifexl.show(path, sheet="Note")


def test_a_range_may_be_a_defined_name(path):
    book = books.workbook(CELLS)
    book.defined_names["Pond"] = DefinedName("Pond", attr_text="Life!$C$3:$G$8")
    book.defined_names["Two"] = DefinedName("Two", attr_text="Life!$A$1:$B$2,Life!$D$4:$E$5")
    book.active = book.create_sheet("Other")
    book.save(path)
    assert str(lifexl.show(path, range="pond")).startswith("Life!C3:G8")
    with pytest.raises(lifexl.BoardError, match="not one block"):
        lifexl.show(path, range="Two")
    with pytest.raises(lifexl.BoardError, match="Did you mean Pond"):
        lifexl.show(path, range="Pnod")
    with pytest.raises(lifexl.UsageError, match="not a range"):
        lifexl.show(path, range="B2:")


def test_cells_beside_a_recorded_board_are_noted(path):
    lifexl.new(path, size="8x6")
    result = lifexl.step(books.typed(path, C8=1))
    assert result.range == "B2:I7"
    assert "adjoin" in result.notes[0]

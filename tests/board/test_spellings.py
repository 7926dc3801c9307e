"""Boards of marks and of paint: found with no option, and written back as they were found."""

import re

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Color, Font
from openpyxl.utils import coordinate_to_tuple, get_column_letter
from PIL import Image

import lifexl
from tests.ops import test_operations
from tests.support import books, layouts
from tests.support.layouts import address, coloured, fills, outlined, painted, ringed, ruled, squares, tinted, written
from tests.support.life import GLIDER, grid, picture, set_life, soup
from tests.support.needs import rounds

back_end = test_operations.back_end
CELLS, AT, BOARD = soup(9, 11, density=0.3), "D4", "D4:N12"


def with_notes(sheet):
    """LibreOffice's used range, unlike Excel's, reaches only as far as the values."""
    sheet["A1"], sheet["AG33"] = "Mine", "The end"
    return sheet


def spelled(cells, spelling):
    return [[spelling[cell] for cell in row] for row in cells.tolist()]


@pytest.mark.parametrize(
    ("spelling", "frame"),
    [
        ((None, "■"), lambda sheet: ruled(sheet, BOARD)),
        ((None, "X"), lambda sheet: tinted(sheet, BOARD, "FFFF99")),
        ((None, 8), lambda sheet: coloured(sheet, BOARD, 8)),
        ((None, "."), lambda sheet: coloured(sheet, BOARD, ".")),
        ((None, " "), lambda sheet: coloured(sheet, BOARD, " ")),
        ((".", "O"), lambda sheet: sheet),
        (("FAUX", "VRAI"), lambda sheet: sheet),
        ((0, "x"), lambda sheet: sheet),
        (("-", "q"), squares),
        ((2, 7), squares),
    ],
    ids=lambda value: "" if callable(value) else repr(value),
)
def test_marks_need_no_option(back_end, spelling, frame):
    result = lifexl.step(back_end.open(with_notes(frame(written(CELLS, AT, spelling))).parent), 2)
    assert (result.range, result.spelling) == (BOARD, "booleans" if "VRAI" in spelling else "marks")
    assert back_end.values(BOARD) == spelled(set_life(CELLS, 2), spelling)


@pytest.mark.parametrize(
    ("found", "options", "expected"),
    [
        ((None, 8), {"live": "8"}, (None, 8)),
        ((None, "8"), {"live": 8}, (None, "8")),
        ((0, 1), {"dead": ""}, (None, 1)),
        ((".", 1), {"dead": "."}, (".", 1)),
        (("b", "a"), {"live": "a"}, ("b", "a")),
        (("O", "."), {"live": "."}, ("O", ".")),
        ((None, "x"), {"live": "x", "dead": "-"}, ("-", "x")),
    ],
)
def test_the_options_override_the_guess(path, found, options, expected):
    lifexl.step(books.saved(path, CELLS, AT, found), range=BOARD, **options)
    assert books.values(path, BOARD) == spelled(set_life(CELLS), expected)


def test_a_number_given_for_an_empty_board_is_written_as_one(path):
    lifexl.fill(books.saved(path), "live", range="B2:C2", live="8")
    assert books.values(path, "B2:C2") == [[8, 8]]


def test_a_rule_or_custom_says_which_mark_is_alive_however_common():
    crowded = 1 - CELLS
    assert lifexl.show(written(crowded, AT, (".", "O"))).population == crowded.sum()
    assert lifexl.show(coloured(written(crowded, AT, ("a", "b")), BOARD, "b")).population == crowded.sum()
    assert lifexl.show(squares(written(crowded, AT, ("a", "b")))).population == CELLS.sum()


def test_the_hint_names_a_stray_mark_for_what_it_is_likely_to_be():
    sheet = written(CELLS, AT, (0, 1))
    sheet["E5"] = sheet["F6"] = "."
    with pytest.raises(lifexl.BoardError, match=r"If that mark means dead, add dead='\.'"):
        lifexl.show(sheet)
    assert lifexl.show(sheet, dead=".").range == BOARD


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        (lambda: squares(written(CELLS, AT, ("a", "b"))), {"live": "b", "dead": "a"}),
        (lambda: outlined(painted(CELLS, AT, dead="FFFF00"), BOARD), {"painted": True, "dead": "FFFF00"}),
    ],
)
def test_a_step_after_which_alive_would_be_taken_for_dead_asks_for_the_options(sheet, options):
    sheet, rule = sheet(), "B123/S012345678"
    before = layouts.contents(sheet)
    with pytest.raises(lifexl.BoardError, match=" ".join(f"{name}={value!r}" for name, value in options.items())):
        lifexl.step(sheet, rule=rule)
    assert layouts.contents(sheet) == before
    lifexl.step(sheet, rule=rule, range=BOARD, **options)
    assert picture(lifexl.show(sheet, range=BOARD, **options).cells) == picture(set_life(CELLS, 1, rule))


PAINTED = {
    "ruled": lambda cells=CELLS: (ruled(painted(cells, AT), BOARD), None, "000000"),
    "outlined": lambda cells=CELLS: (outlined(painted(cells, AT, "FF0000"), BOARD), None, "FF0000"),
    "dark ground": lambda cells=CELLS: (painted(cells, AT, "00FF00", "000000"), "000000", "00FF00"),
    "white ground": lambda cells=CELLS: (painted(cells, AT, "0000FF", "FFFFFF"), "FFFFFF", "0000FF"),
    "ring": lambda cells=CELLS: (ringed(painted(cells, AT), AT, cells.shape), None, "000000"),
    "ring of the live colour": lambda cells=CELLS: (
        ringed(painted(cells, AT, "808080"), AT, cells.shape),
        None,
        "808080",
    ),
    "on a page": lambda cells=CELLS: (
        painted(cells, AT, "000000", "DDEEFF", tinted(squares(layouts.blank()), "A1:Z30", "FFFFFF")),
        "DDEEFF",
        "000000",
    ),
}


@pytest.mark.parametrize("kind", PAINTED)
def test_a_painted_board_steps_in_its_own_colours(back_end, kind):
    sheet, dead, live = PAINTED[kind]()
    target = back_end.open(with_notes(sheet).parent)
    results = [lifexl.step(target) for _ in range(2)]
    assert [(result.range, result.spelling) for result in results] == [(BOARD, "painted")] * 2
    assert fills(openpyxl.load_workbook(back_end.save()).active, BOARD) == spelled(set_life(CELLS, 2), (dead, live))
    assert back_end.values(BOARD) == [[None] * 11] * 9


@pytest.mark.parametrize("fills", [("000000", None), ("00B050", "FFFFFF"), ("FF0000", "D9D9D9")])
@pytest.mark.parametrize("density", [0.52, 0.6, 0.66, 0.75])
@pytest.mark.parametrize("frame", [ruled, lambda sheet, _: sheet])
def test_a_dense_board_is_never_inverted(path, fills, density, frame):
    cells = soup(20, 20, density=density)
    frame(painted(cells, AT, *fills), "D4:W23").parent.save(path)
    assert picture(lifexl.show(path).cells) == picture(cells)
    try:
        result = lifexl.step(path)
    except lifexl.BoardError as error:
        assert cells.mean() > 0.6
        result = lifexl.step(path, **error.message.remedies[0].options)
    assert picture(result.cells) == picture(set_life(cells))


@pytest.mark.parametrize("white", [None, "FFFFFF"])
def test_white_cells_on_a_dark_ground_are_alive_if_few_and_otherwise_in_doubt(path, white):
    cells = grid(GLIDER, (9, 11), (1, 1))
    painted(cells, AT, white, "000000").parent.save(path)
    lifexl.step(path)
    assert picture(lifexl.step(path).cells) == picture(set_life(cells, 2))
    painted(CELLS, AT, white, "000000").parent.save(path)
    with pytest.raises(lifexl.BoardError, match="either of its fills"):
        lifexl.step(path)
    assert picture(lifexl.step(path, painted=True, dead="000000").cells) == picture(set_life(CELLS))


def test_only_the_fills_change_and_the_styles_do_not_grow(path):
    sheet = ruled(painted(soup(20, 20), AT), "D4:W23")
    for row in sheet["D4:W9"]:
        for cell in row:
            cell.font = Font(bold=True)
    sheet.parent.save(path)
    lifexl.step(path)
    before = books.parts(path)
    for _ in range(6):
        lifexl.step(path)
    after = books.parts(path)
    assert {name for name in after if after[name] != before[name]} == {books.SHEET_PART}
    cells = [cell for row in openpyxl.load_workbook(path).active["D4:W23"] for cell in row]
    assert {(cell.border.left.style, cell.font.b == (cell.row < 10)) for cell in cells} == {("thin", True)}


def test_a_survivor_keeps_its_fill_and_a_newborn_takes_the_commonest(path):
    sheet = painted(grid("##...../##...../......./......./...###./......."), AT, "00FF00", "FFFFFF")
    sheet["H8"].fill, sheet["D4"].fill = layouts.fill("FF0000"), layouts.fill(Color(indexed=3))
    sheet["J4"].fill = layouts.fill(None)
    sheet.parent.save(path)
    lifexl.step(path)
    after = fills(openpyxl.load_workbook(path).active, "D4:J9")
    assert ([row[4] for row in after[3:]], after[4][3]) == (["00FF00", "FF0000", "00FF00"], "FFFFFF")
    assert (after[0][0], after[0][6]) == ("3", None)


def test_fills_are_compared_as_stored(path):
    painted(CELLS, AT, Color(indexed=8), "000000").parent.save(path)
    assert picture(lifexl.show(path).cells) == picture(CELLS)


def test_a_range_that_is_painted_is_never_read_as_empty_and_values_win(path):
    sheet = painted(CELLS, AT, sheet=layouts.blank())
    sheet.parent.save(path)
    assert picture(lifexl.step(path, range=BOARD).cells) == picture(set_life(CELLS))
    assert books.values(path, BOARD) == [[None] * 11] * 9
    written(1 - CELLS, AT, (0, 1), sheet)
    assert picture(lifexl.show(sheet).cells) == picture(1 - CELLS)
    assert picture(lifexl.show(sheet, range=BOARD, painted=True).cells) == picture(CELLS)


def test_colours_can_be_given(path, run):
    squares(ruled(layouts.blank(), BOARD)).parent.save(path)
    lifexl.stamp(path, "glider", at="E5", range=BOARD, painted=True, live="#ff8800")
    assert fills(openpyxl.load_workbook(path).active, BOARD) == spelled(grid(GLIDER, (9, 11), (1, 1)), (None, "FF8800"))
    assert run("show", path, "--painted", "--dead", "FF8800", "--range", BOARD, "--json").json["population"] == 94
    assert run("show", path, "--painted", "--live", "orange").status == 2


def test_a_picture_has_the_boards_colours(path, tmp_path):
    painted(CELLS, AT, Color(theme=4), Color(theme=1, tint=0.5)).parent.save(path)
    lifexl.export(path, tmp_path / "out.png", cell=1)
    colours = [
        [bytes(pixel).hex().upper() for pixel in row]
        for row in np.asarray(Image.open(tmp_path / "out.png").convert("RGB"))
    ]
    assert colours == spelled(CELLS, ("808080", "4F81BD"))


def test_format_turns_paint_into_digits_that_look_the_same(path):
    PAINTED["dark ground"]()[0].parent.save(path)
    assert lifexl.format(path).notes == ("the paint is now 1s and 0s",)
    sheet = openpyxl.load_workbook(path).active
    rules = {
        rule.formula[0]: rule.dxf.fill.bgColor.rgb[2:] for entry in sheet.conditional_formatting for rule in entry.rules
    }
    assert (rules["1"], rules["0"], fills(sheet, BOARD)) == ("00FF00", "000000", spelled(CELLS, ["000000"] * 2))
    assert (lifexl.step(path).spelling, books.values(path, BOARD)) == ("digits", set_life(CELLS).tolist())


SPELLINGS = {
    "digits": lambda cells, at, where: written(cells, at, (0, 1)),
    "booleans": lambda cells, at, where: written(cells, at, (False, True)),
    "ones": lambda cells, at, where: coloured(written(cells, at, (None, 1)), where),
    "one mark": lambda cells, at, where: ruled(written(cells, at, (None, "x")), where),
    "two marks": lambda cells, at, where: written(cells, at, ("·", "#")),
    "painted on a ground": lambda cells, at, where: painted(cells, at, "FF0000", "EEEEEE"),
    "painted in an outline": lambda cells, at, where: outlined(painted(cells, at), where),
}
tables = st.tuples(
    st.sampled_from(["left", "right", "above", "below"]),
    st.integers(0, 3),  # blank lines between the board and the table with its labels
    st.integers(-2, 2),
    st.tuples(st.integers(1, 14), st.integers(1, 14)),
    st.sampled_from([(0, 1), (None, 1), (False, True), (None, "x"), ("no", "yes"), (3.5, 12)]),
    st.sampled_from([(True, True), (True, False), (False, True)]),
)


@settings(max_examples=rounds(250))
@given(
    shape=st.tuples(st.integers(6, 14), st.integers(6, 14)),
    kind=st.sampled_from(list(SPELLINGS)),
    seed=st.integers(0, 999),
    table=tables,
)
def test_among_labelled_data_either_exactly_the_board_is_stepped_or_nothing(shape, kind, seed, table):
    (side, gap, offset, (rows, columns), marks, (headings, labels)), (height, width) = table, shape
    cells, at, (top, left) = soup(*shape, seed, 0.3), "V22", coordinate_to_tuple("V22")
    where = address(at, shape)
    sheet = SPELLINGS[kind](cells, at, where)
    # A line that touches the board and has no label, or only where a title would be, is just more of the board.
    is_unmarked = {"left": not headings or columns == 1, "above": not labels}
    gap = max(gap, is_unmarked.get(side, 0))
    row, column = {
        "left": (top + offset, left - gap - columns),
        "right": (top + offset, left + width + gap + labels),
        "above": (top - gap - rows, left + offset),
        "below": (top + height + gap + headings, left + offset),
    }[side]
    layouts.table(
        sheet, soup(rows, columns, seed + 1, 0.5), f"{get_column_letter(column)}{row}", marks, headings, labels
    )
    before = layouts.contents(sheet)
    try:
        result = lifexl.step(sheet)
    except lifexl.BoardError:
        assert layouts.contents(sheet) == before
        return
    assert (result.range, picture(result.cells)) == (where, picture(set_life(cells)))
    inside = {(top + r, left + c) for r, c in np.ndindex(shape)}
    assert {place for place, _ in layouts.contents(sheet).items() ^ before.items()} <= inside


@settings(max_examples=rounds(30))
@given(kind=st.sampled_from(list(SPELLINGS)), seed=st.integers(0, 999))
def test_single_steps_equal_one_run_in_every_spelling_or_ask_for_an_option(kind, seed):
    cells = soup(8, 9, seed, 0.3)
    sheet, options = SPELLINGS[kind](cells, AT, "D4:L11"), {}
    for generation in range(1, 9):
        try:
            result = lifexl.step(sheet, **options)
        except lifexl.BoardError as error:
            options |= next(remedy.options for remedy in error.message.remedies if not isinstance(remedy, str))
            assert re.search("same edges|may not be", str(error))
            result = lifexl.step(sheet, **options)
        expected = set_life(cells, generation)
        assert picture(result.cells) == picture(expected) if expected.any() else not result.population

"""Boards that grow and shrink, on every back end."""

import numpy as np
import openpyxl
import pytest

import lifexl
from tests.ops import test_operations
from tests.support import books
from tests.support.life import GLIDER, grid, picture, set_ages, set_life

back_end = test_operations.back_end
START = grid("##...../##...../......./....#../....#../....#../.......", (9, 10), (1, 1))


def padded(cells, shape):
    return grid(picture(cells), shape)


def made(back_end, template="classic", **others):
    lifexl.new(back_end.path, pattern=START, size="10x9", template=template, rule="HighLife", gens=7)
    if others:
        books.typed(back_end.path, **others)
    return back_end.open()


@pytest.mark.parametrize(("size", "address"), [("25x12", "B2:Z13"), ("8x8", "B2:I9"), ("8x30", "B2:I31")])
def test_all_that_is_stored_stays_and_the_panel_and_colours_follow(back_end, size, address):
    target, shape = made(back_end), tuple(map(int, size.split("x")))[::-1]
    result = lifexl.resize(target, size)
    assert (result.range, result.generation, result.rule, result.notes) == (address, 7, "B36/S23", ())
    start = padded(START[:8, :8], shape)
    assert picture(lifexl.step(target).cells) == picture(set_life(start, 8, "B36/S23"))
    sheet = openpyxl.load_workbook(saved := back_end.save()).active
    assert {str(entry.sqref) for entry in sheet.conditional_formatting} == {address}
    assert books.named(saved, "LifeGeneration").column == shape[1] + 4
    assert address in sheet[books.named(saved, "LifePopulation").coordinate].value.replace("$", "")
    outside = [cell for row in sheet.rows for cell in row if cell.value is not None and cell.column <= shape[1] + 2]
    assert len(outside) == shape[0] * shape[1]
    assert not any(cell.border.bottom.style for cell in sheet[max(11, shape[0] + 2) - 1][shape[1] + 2 : 11])
    assert picture(lifexl.reset(target).cells) == picture(start)


@pytest.mark.parametrize("back_end", ["file", "worksheet"], indirect=True)
def test_ages_stay(back_end):
    lifexl.resize(made(back_end, "age"), "20x12")
    expected = np.zeros((12, 20))
    for cell, age in set_ages(START, 7, "B36/S23").items():
        expected[cell] = age
    assert [
        [age or 0 for age in row] for row in books.values(back_end.save(), "B2:U13", "LifeData")
    ] == expected.tolist()


@pytest.mark.parametrize(
    ("size", "others", "words"),
    [
        ("10x20", {"C15": "my note"}, "would cover cells of yours: C15 holds 'my note'"),
        ("20x9", {"S3": 1}, "S3 holds 1"),
        ("6x9", {}, r"live cells lie in C3:H7.*size='7x6'"),
        ("10x6", {}, "starting board.*C3:G8"),
    ],
)
def test_nothing_is_covered_or_dropped(back_end, size, others, words):
    target = made(back_end, **others)
    before = back_end.values("A1:Z30")
    with pytest.raises(lifexl.BoardError, match=words):
        lifexl.resize(target, size, force=True)
    assert back_end.values("A1:Z30") == before


def test_a_range_given_to_format_resizes_and_takes_in_what_was_drawn_there(back_end):
    target = made(back_end, S3=1, C12=1)
    result = lifexl.format(target, range="A1:T14")
    expected = grid(picture(set_life(START, 7, "B36/S23")), (14, 20), (1, 1))
    expected[2, 18] = expected[11, 2] = 1
    assert (result.generation, picture(result.cells)) == (7, picture(expected))
    assert picture(lifexl.reset(target).cells) == picture(grid(picture(START), (14, 20), (1, 1)))


def test_a_plain_board_keeps_its_spelling_and_gets_no_template(path):
    books.saved(path, grid(GLIDER, (5, 5)), spelling=(".", "O"))
    assert lifexl.resize(path, (7, 4)).range == lifexl.show(path).range == "B2:H5"
    assert ["".join(cell or " " for cell in row) for row in books.values(path, "B2:H6")] == [
        ".O.....",
        "..O....",
        "OOO....",
        ".......",
        "       ",
    ]
    assert openpyxl.load_workbook(path).sheetnames == ["Life"]


def test_on_the_open_plane_the_window_shows_more_or_less_and_nothing_is_lost(path):
    lifexl.new(path, pattern="glider", size="6x6", wrap="open", gens=40)
    assert (lifexl.resize(path, "3x3").population, lifexl.resize(path, "20x20").visible) == (5, 5)
    assert picture(lifexl.reset(path).cells) == picture(grid(GLIDER, (20, 20), (1, 1)))


def test_a_stamp_grows_the_board_only_if_it_must(back_end, run):
    target = made(back_end)
    with pytest.raises(lifexl.BoardError, match="grow=True"):
        lifexl.stamp(target, "gosper-glider-gun")
    assert lifexl.stamp(target, "block", at="J9", grow=True).range == "B2:K10"
    result = lifexl.stamp(target, "gosper-glider-gun", at="K10", grow=True)
    assert (result.range, result.generation, result.notes) == ("B2:AX22", 7, ("the board has grown to 49x21",))
    assert result.cells[8:17, 9:45].sum() == 36
    assert lifexl.show(target).range == result.range


@pytest.mark.parametrize("size", ["10x10", "30x30"])
@pytest.mark.parametrize(("gun", "gens"), [("gosper-glider-gun", 600), ("simkin-glider-gun", 600)])
def test_a_gun_outlives_the_board_that_grew_for_it(path, size, gun, gens):
    lifexl.new(path, size=size)
    result = lifexl.stamp(path, gun, grow=True)
    assert (len(result.notes), (result.cells > set_life(result.cells, gens)).any()) == (1, False)


@pytest.mark.parametrize(("at", "is_broken"), [("B2", True), ("C3", False)])
def test_a_note_says_when_the_edges_will_break_a_built_in_pattern(path, at, is_broken):
    lifexl.new(path)
    result = lifexl.stamp(path, "pulsar", at=at)
    assert (picture(set_life(result.cells, 3)) != picture(result.cells)) == is_broken
    assert any("will break up the pulsar" in note for note in result.notes) == is_broken


def test_a_value_typed_on_the_legend_is_the_users(path):
    lifexl.new(path, size="10x10", template="age")
    swatch = next(row[13] for row in openpyxl.load_workbook(path).active.rows if row[12].value == "Young").coordinate
    with pytest.raises(lifexl.BoardError, match=f"{swatch} holds 'mine'"):
        lifexl.resize(books.typed(path, **{swatch: "mine"}), "20x20")
    lifexl.resize(path, "10x20")
    assert books.values(path, f"{swatch}:{swatch}") == [["mine"]]


def test_formulas_that_read_the_panel_by_address_are_named_when_it_moves(path):
    lifexl.new(path, size="10x10", pattern="glider")
    cell = books.named(path, "LifePopulation").coordinate
    book = openpyxl.load_workbook(books.typed(path, A30=f"={cell}*2", A31="=LifePopulation", A32="=SUM(B2:K11)"))
    book.create_sheet("Log").append([f"=Life!{cell}", f"={cell}"])
    book.save(path)
    assert not any("addresses" in note for note in lifexl.resize(path, "10x12").notes)
    with pytest.raises(lifexl.BoardError, match=r"by Life!A30, Log!A1\."):
        lifexl.resize(path, "20x20")
    assert any(
        note.endswith("addresses in Life!A30, Log!A1") for note in lifexl.resize(path, "20x20", force=True).notes
    )


def test_a_text_grid_is_not_enlarged_and_the_advice_works(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "grid.csv").write_text("0,1,0\n" * 3)
    with pytest.raises(lifexl.BoardError, match="keeps its size") as refusal:
        lifexl.resize("grid.csv", "6x5")
    (remedy,) = refusal.value.message.remedies
    assert lifexl.new("NEW.xlsx", **remedy.options).range == "B2:G6"


def test_a_board_that_grows_large_keeps_only_its_frame(back_end):
    lifexl.resize(made(back_end), "80x70")
    sheet = openpyxl.load_workbook(back_end.save()).active
    lines = [sheet[cell].border.left for cell in ("B5", "D5", "AZ50")]
    assert [line and line.style for line in lines] == ["medium", None, None]

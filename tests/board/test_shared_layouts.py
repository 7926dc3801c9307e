"""Sheets that others laid out, from ../shared: what a bare step does with each."""

import csv
import shutil

import openpyxl
import pytest
from openpyxl.utils import range_boundaries

import lifexl
from tests.support import layouts, needs
from tests.support.life import picture, set_life


def rows_of(folder):
    table = needs.SHARED / folder / "EXPECTED.tsv"
    return list(csv.reader(table.read_text("utf-8").splitlines(), delimiter="\t"))[1:] if table.exists() else []


EXPECTED, PUBLISHED = rows_of("layouts"), rows_of("published")
WITH_LIFE = ("Rich5-Game_of_Life.xlsm", "nip403-gameoflife.xlsm")


def everything(path):
    book = openpyxl.load_workbook(path)
    return {(sheet.title, *place, entry) for sheet in book for place, entry in layouts.contents(sheet).items()}


def assert_steps(path, sheet, board, alive, **options):
    before, shown = everything(path), lifexl.show(path)
    result = lifexl.step(path, **options)
    assert (result.sheet, result.range, shown.population) == (sheet, board, alive)
    assert picture(lifexl.show(path).cells) == picture(set_life(shown.cells))
    left, top, right, bottom = range_boundaries(board)
    changed = everything(path) ^ before
    assert changed
    assert all(name == sheet and top <= row <= bottom and left <= column <= right for name, row, column, _ in changed)


@pytest.mark.parametrize("row", EXPECTED or [["any"]], ids=lambda row: row[0])
def test_each_layout(row, tmp_path):
    path = shutil.copyfile(needs.shared(f"layouts/{row[0]}"), tmp_path / "book.xlsx")
    _, outcome, board, alive, _ = row
    before = path.read_bytes()
    try:
        lifexl.step(shutil.copyfile(path, trial := tmp_path / "trial.xlsx"))
    except lifexl.BoardError:
        assert ("refuses" in outcome, trial.read_bytes()) == (True, before)
    else:
        assert "steps" in outcome
        assert_steps(path, "Sheet", board, int(alive))


@pytest.mark.parametrize(
    ("name", "board", "alive"),
    [
        ("cygnan-game-of-life.xlsm", "C4:BX37", 59),
        ("zq99-ConwaysGameOfLifeDemo.xlsm", "A1:BH40", 203),
        ("mcfarley1-heatmap.xlsm", "B2:CY54", 183),
    ],
)
def test_published_workbooks(name, board, alive, tmp_path):
    path = shutil.copyfile(needs.shared(f"layouts/real/{name}"), tmp_path / "book.xlsm")
    assert_steps(path, "Sheet1", board, alive, force=True)  # one has a protected sheet


@pytest.mark.parametrize("row", PUBLISHED or [["any"]], ids=lambda row: row[0])
def test_each_published_workbook(row, tmp_path):
    path = shutil.copyfile(needs.shared(f"published/{row[0]}"), tmp_path / "book.xlsx")
    _, outcome, board, alive, other_board, *_ = row
    if outcome.startswith("left unchanged"):
        before = path.read_bytes()
        with pytest.raises(lifexl.BoardError):
            lifexl.step(path)
        assert path.read_bytes() == before
    else:
        shown = lifexl.show(path)
        assert (f"{shown.sheet}!{shown.range}" in (board, other_board), shown.population) == (True, int(alive))
        assert not any("may not be a board" in note for note in shown.notes)


def test_a_bare_step_changes_no_workbook_that_holds_no_life(run, tmp_path):
    others = [path for path in needs.shared("workbooks").glob("*.[xo]*") if path.name not in WITH_LIFE]
    assert len(others) > 50
    for original in others:
        run("step", path := shutil.copyfile(original, tmp_path / original.name))
        assert path.read_bytes() == original.read_bytes(), original.name


def test_a_name_in_a_file_whose_names_cannot_be_read_is_not_said_to_be_missing():
    with pytest.raises(lifexl.BoardError, match="names lifexl cannot read"):
        lifexl.show(needs.shared("workbooks/calamine-any_sheets.xlsb"), range="Board")

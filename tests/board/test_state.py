"""The generation, the ages and the start, as steps and edits change them."""

import numpy as np
import pytest
from openpyxl.styles import Protection

import lifexl
from lifexl.life.state import State
from lifexl.life.world import World
from tests.support import books
from tests.support.life import grid, picture, set_ages, soup

BLOCK_AND_BLINKER = grid("##..../##..../....../....../...###/......")


def test_an_edit_forgets_the_age_of_a_cell_that_it_kills():
    old = State(grid("##/##")).with_ages().advanced(9, World())
    assert old.edited(grid(".#/##")).ages.tolist() == [[0, 9], [9, 9]]
    assert old.edited(grid(".#/##")).edited(grid("##/##")).ages.tolist() == [[0, 9], [9, 9]]


def test_an_edit_changes_the_start_only_in_generation_0():
    first = State(grid("##/#."), start=grid("##/#."))
    assert picture(first.edited(grid("##/##")).start) == "##/##"
    assert picture(first.advanced(1, World()).edited(grid("../..")).start) == "##/#."


@pytest.mark.parametrize("gens", [40, 41])
def test_skipped_periods_age_only_the_cells_that_never_die(gens):
    ages = State(BLOCK_AND_BLINKER).with_ages().advanced(gens, World()).ages
    expected = {cell: age for cell, age in set_ages(BLOCK_AND_BLINKER, gens).items() if age}
    assert {cell: age for cell, age in np.ndenumerate(ages) if age} == expected


def test_reset_never_crops_the_start(path):
    lifexl.new(path, pattern=BLOCK_AND_BLINKER, size="6x6", gens=2)

    def shrink(sheet):
        sheet.defined_names["LifeBoard"].attr_text = "Life!$B$2:$G$4"
        for row in sheet["B5:G7"]:
            for cell in row:
                cell.value = None

    before = books.edited(path, shrink).read_bytes()
    with pytest.raises(lifexl.BoardError, match="too small for its starting board, which is 6x6"):
        lifexl.reset(path)
    assert path.read_bytes() == before


def test_a_locked_generation_cell_is_an_obstacle(path):
    lifexl.new(path, pattern=soup(5, 5), size="5x5")
    address = books.named(path, "LifeGeneration").coordinate

    def protect(sheet):
        sheet.protection.sheet = True
        for row in sheet["B2:F6"]:
            for cell in row:
                cell.protection = Protection(locked=False)

    assert lifexl.step(books.edited(path, protect)).generation == 1
    books.edited(path, lambda sheet: setattr(sheet[address], "protection", Protection(locked=True)))
    with pytest.raises(lifexl.BoardError, match=f"counts its generations in {address}, which has locked cells"):
        lifexl.step(path)

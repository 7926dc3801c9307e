"""A copy of a workbook starts with its original's history, and neither then disturbs the other's."""

import os
import shutil
import time

import pytest

from lifexl.addin.history.sheet_history import SheetHistory
from lifexl.addin.history.store import History
from lifexl.addin.queue import Press
from lifexl.life.state import State
from tests.support.life import set_life, soup

START = soup(12, 12)
FIFTH = set_life(START, 5)
EDITED = 1 - FIFTH


@pytest.fixture
def press_on(tmp_path):
    """Return a function that begins a press on a sheet that holds `cells`, and returns the sheet's history."""
    history = History(tmp_path)

    def press_on(name, token, cells):
        press = Press("step", book=name, path=str(tmp_path / name), sheet="Life", opening=token)
        sheet = SheetHistory(history, press, excel=1)
        sheet.match(cells, is_saved=lambda: False)
        return sheet

    (original := tmp_path / "original.xlsx").touch()
    press_on(original.name, "first", START).note("B2:M13", State(FIFTH, 5, None, START))
    os.utime(shutil.copy(original, tmp_path / "copy.xlsx"), (time.time() + 5,) * 2)
    yield press_on
    history.close()


def test_an_open_original_keeps_its_history_through_an_edit_after_its_copy_is_used(press_on):
    assert press_on("copy.xlsx", "second", FIFTH).latest().generation == 5
    assert press_on("original.xlsx", "first", EDITED).latest().generation == 5


def test_steps_in_a_copy_do_not_count_in_the_original(press_on):
    press_on("copy.xlsx", "second", FIFTH).note("B2:M13", State(set_life(FIFTH), 6, None, START))
    assert press_on("original.xlsx", "first", FIFTH).latest().generation == 5


def test_a_file_with_other_cells_gets_no_history(press_on):
    assert press_on("copy.xlsx", "second", EDITED).latest() is None


def test_the_file_left_behind_by_save_as_does_not_take_the_newer_history_back(press_on):
    press_on("copy.xlsx", "first", FIFTH).note("B2:M13", State(set_life(FIFTH), 6, None, START))
    assert press_on("copy.xlsx", "first", EDITED).latest().generation == 6
    assert press_on("original.xlsx", "second", FIFTH).latest().generation == 5

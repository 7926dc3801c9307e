"""Real key presses on a virtual screen, through the add-in's VBA and Python to the sheet."""

import threading
import time

import numpy as np
import pytest

from tests.support import books, needs
from tests.support.life import set_life, soup
from tests.support.office import run_macro, wait_for

CELLS = soup(30, 30)


@pytest.fixture
def desktop(request, tmp_path):
    needs.libreoffice(), needs.program("Xvfb"), needs.program("xdotool")
    from tests.support.desktop import Desktop

    running = Desktop(tmp_path, waits=getattr(request, "param", "as on Windows") == "as on Windows")
    yield running
    running.close()


def open_board(desktop, **options):
    (desktop.folder / "lifexl.py").write_text("raise SystemExit('a file beside the workbook was run')")
    return desktop.open(books.saved(desktop.folder / "Zoë $HOME a=b.xlsx", CELLS, **options))


def settled(desktop):
    """The generation at which the sheet has come to rest."""
    time.sleep(0.6)
    cells, shown = CELLS, desktop.cells()
    for generation in range(200):
        if np.array_equal(cells, shown):
            time.sleep(0.4)
            assert np.array_equal(desktop.cells(), shown)
            return generation
        cells = set_life(cells)
    return None


@pytest.mark.parametrize("desktop", ["as on Windows", "as on a Mac"], indirect=True)
def test_step_start_stop_back_and_a_killed_worker(desktop):
    open_board(desktop)
    desktop.press("n", times=20)
    desktop.wait_for_cells(set_life(CELLS, 20))
    assert (settled(desktop), len(desktop.workers())) == (20, 1)

    desktop.press("m")
    wait_for(lambda: not np.array_equal(desktop.cells(), set_life(CELLS, 20)))
    time.sleep(0.5)
    desktop.press("m")
    assert settled(desktop) > 21
    desktop.press("j")
    desktop.wait_for_cells(set_life(CELLS, 20))

    desktop.kill_workers()
    desktop.press("j")
    desktop.wait_for_cells(set_life(CELLS, 19))
    desktop.press("n", times=20)
    desktop.wait_for_cells(set_life(CELLS, 39))
    assert (settled(desktop), (desktop.home / "worker.log").read_text()) == (39, "")

    desktop.office.kill()
    wait_for(lambda: not desktop.workers())


def test_toggle_a_question_and_a_prompt(desktop):
    document = open_board(desktop, B2="=RANDBETWEEN(0,0)")
    expected = CELLS.copy()
    expected[0, 0] = 0
    document.CurrentController.select(document.Sheets.getByIndex(0).getCellRangeByName("C3:D3"))
    desktop.press("k")
    desktop.focus("^Life$")
    desktop.xdotool("key", "alt+y")
    expected[1, 1:3] ^= 1
    desktop.wait_for_cells(expected)

    desktop.activate(document)
    threading.Thread(target=desktop.ribbon, args=["steps"]).start()
    desktop.focus("^Life$")
    desktop.xdotool("key", "7", "Return")
    desktop.wait_for_cells(set_life(expected, 7))

    (desktop.home / "forbidden").touch()
    desktop.activate(document)
    desktop.press("n")
    desktop.focus("^Life$")
    assert not (desktop.home / "forbidden").exists()


@pytest.mark.parametrize("desktop", ["as on a Mac"], indirect=True)
def test_the_worker_is_only_an_accelerator(desktop):
    (desktop.folder / "no workers").touch()
    open_board(desktop)
    desktop.press("n", times=5)
    desktop.wait_for_cells(set_life(CELLS, 5))
    assert (settled(desktop), desktop.workers()) == (5, [])


def test_keys_work_straight_from_onkey_and_are_released(desktop):
    desktop.addin.Sheets.getByIndex(0).getCellRangeByName("B2:AE31").setDataArray(CELLS.astype(float).tolist())
    desktop.activate(desktop.addin)
    desktop.press("n")
    desktop.wait_for_cells(set_life(CELLS))
    run_macro(desktop.addin, "VBAProject.ThisWorkbook.Workbook_BeforeClose", False)
    assert desktop.bindings() == []


@pytest.mark.parametrize("desktop", ["as on a Mac"], indirect=True)
def test_check_steps_a_scratch_workbook(desktop, monkeypatch):
    import xlwings

    from lifexl.addin.check import check_excel
    from tests.support import uno_engine

    monkeypatch.setattr(xlwings.engines, "active", xlwings.engines.active)
    app = uno_engine.install(desktop.office.pipe)
    findings = list(check_excel(desktop.folder / "lifexl.xlam"))
    assert [finding.ok for finding in findings] == [True, True], findings
    assert [book.name for book in app.books] == ["lifexl.xlam"]

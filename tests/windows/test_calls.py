"""How many calls a press makes over COM, and what becomes of it if Excel rejects any of them."""

import itertools

import pytest

import lifexl
from lifexl.backends.live import calls
from tests.support import books, call_counts
from tests.support.life import picture, set_life, soup

CELLS = soup(12, 12)
IN_A_ROW = 12


@pytest.fixture(autouse=True)
def _as_in_the_worker(stand_in, monkeypatch):
    import xlwings

    monkeypatch.setattr(xlwings._xlwindows, "N_COM_ATTEMPTS", 1)
    monkeypatch.setattr(calls, "BUSY_PAUSE", 0)


def open_board(user, template=None, **others):
    books.saved(user.folder / "book.xlsx", CELLS, **others)
    if template:
        lifexl.format(user.folder / "book.xlsx", template)
    user.open(None)


def each_starting_point(stand_in, action, stride=1):
    """Run `action` with a burst of rejections from each call in turn, until it ends before the burst begins."""
    for first in itertools.count(0, stride):
        stand_in.reject(first, IN_A_ROW)
        action()
        rejected = stand_in.read("rejected")
        stand_in.reject(0, 0)
        yield first
        if not rejected:
            assert first > 5
            return


@pytest.mark.parametrize("template", [None, "classic", "age"])
def test_the_number_of_calls(user, driver, stand_in, template):
    found = call_counts.count(user, stand_in.take_calls, template)
    assert len(found.warm_step) <= call_counts.MOST_FOR_A_STEP, found.warm_step
    assert len(found.frame) <= call_counts.MOST_FOR_A_FRAME, found.frame


@pytest.mark.parametrize(
    ("kind", "binding", "stride"),
    [("warm", "early", 5), ("warm", "late", 29), ("first", "early", 23), ("first on a template", "early", 71)],
)
def test_a_step_runs_once_wherever_excel_turns_busy(user, driver, stand_in, binding, kind, stride, pytestconfig):
    stride = 1 if pytestconfig.getoption("--every-case") else stride

    def step():
        if kind == "warm":
            driver.runner.release()
        else:
            driver.runner._last = None
        assert driver.press("step"), user.dialogs
        while driver.connections.has_pending_status:
            driver.connections.retry_status_messages()

    open_board(user, None if kind == "first" else "classic")
    if binding == "late":
        stand_in.bind_late()
    step()
    cells = set_life(CELLS)
    for generation, _ in enumerate(each_starting_point(stand_in, step, stride), 2):
        cells = set_life(cells)
        assert picture(stand_in.get('Range("B2:M13").Value')) == picture(cells)
        assert f"generation {generation} " in stand_in.get("Application.StatusBar")
    assert user.dialogs == []


def test_colour_runs_once_wherever_excel_turns_busy(user, driver, stand_in):
    def colour():
        assert driver.press("colour"), user.dialogs

    def outcome():
        sheets = [stand_in.get(f"Sheets({n}).Name") for n in range(1, stand_in.get("Sheets.Count") + 1)]
        lines = stand_in.get('Range("B2:M13").Borders(xlEdgeTop).Weight')
        return sheets, stand_in.get("ActiveWorkbook.Names.Count"), stand_in.conditional_formats(), lines

    open_board(user)
    colour()
    expected = outcome()
    user.excel.close_book()
    open_board(user)
    stand_in.reject_once_in(100)
    colour()
    assert stand_in.read("rejected") > 10
    stand_in.reject(0, 0)
    assert outcome() == expected


def test_a_question_is_asked_once_wherever_excel_turns_busy(user, driver, stand_in):
    open_board(user, C3="=0+0")
    for asked, _ in enumerate(each_starting_point(stand_in, lambda: driver.press("step"), 41), 1):
        assert (len(user.dialogs), stand_in.get('Range("C3").HasFormula')) == (asked, False)
        user.excel.enter("C3", "=0+0")


def test_a_formula_typed_at_any_moment_of_a_frame_is_never_lost(user, driver, stand_in):
    """Excel is busy while the formula is being typed."""
    lifexl.new(user.folder / "book.xlsx", pattern="pulsar", size="17x17")
    user.open(None)
    user.excel.says_yes = False
    for first in range(40):
        user.excel.enter("G7", "1")
        driver.press("run")
        driver.frame()
        stand_in.reject(first, IN_A_ROW, 'Range("G7").Formula = "=1+0"')
        driver.frame()
        if not stand_in.read("rejected"):
            break
        for _ in range(IN_A_ROW + 2):
            if driver.runner.animation:
                driver.frame()
        assert (stand_in.get('Range("G7").Formula'), driver.runner.animation) == ("=1+0", None), first
    assert 5 < first < 39


def test_a_program_waits_for_a_busy_excel_as_xlwings_does(user, stand_in, monkeypatch):
    open_board(user)
    monkeypatch.setattr("xlwings._xlwindows.N_COM_ATTEMPTS", 0)
    stand_in.reject(40, IN_A_ROW)
    lifexl.step(user.sheet)
    assert (stand_in.read("rejected"), user.cells()) == (IN_A_ROW, picture(set_life(CELLS)))

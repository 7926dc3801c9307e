"""xlwings' own Mac engine, over a stand-in for Apple events."""

import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifexl
from lifexl.addin import check
from lifexl.backends.live import native
from lifexl.backends.live.book import LiveBook
from lifexl.sheet.area import Area
from lifexl.sheet.values import CellError, Formula
from tests.support import apple_events, books, call_counts
from tests.support.life import picture, set_life, soup

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the Windows engine is in use")

CELLS = soup(12, 12)
READ_AS = {
    "": None,
    "1": 1,
    "#": "#",
    "#1 fan": "#1 fan",
    "#N/A": CellError("#N/A"),
    "=1/0": Formula("1/0", CellError("#DIV/0!")),
    "=1+1": Formula("1+1", 2),
}


@pytest.fixture
def excel(monkeypatch):
    mac = apple_events.install(monkeypatch)
    yield mac
    assert (mac.crashes, mac.programs) == ([], [])


def open_template(user, name="book.xlsx", **others):
    (user.folder / name).parent.mkdir(exist_ok=True)
    lifexl.format(books.saved(user.folder / name, CELLS, **others), "classic")
    return user.open(None, name)


def test_values_are_never_asked_of_a_range_with_an_error(excel, path):
    sheet = excel.open(books.saved(path))

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(list(READ_AS)), min_size=12, max_size=12), st.sampled_from([1, 3, 4, 12]))
    def read(entries, width):
        area, rows = Area.at(2, 2, 12 // width, width), [entries[at : at + width] for at in range(0, 12, width)]
        sheet.range(str(area)).raw_value = rows
        block = LiveBook(sheet.book).sheets()[0].read(area)
        assert block.rows() == [[READ_AS[entry] for entry in row] for row in rows]

    read()


@pytest.mark.parametrize("gives_all_texts", [True, False])
def test_errors_beside_the_board_and_in_it(user, excel, monkeypatch, gives_all_texts):
    get = native.get

    def get_no_texts(thing, names):
        return None if names == native.SHOWN and isinstance(get(thing, names), list) else get(thing, names)

    if not gives_all_texts:
        monkeypatch.setattr(native, "get", get_no_texts)
    open_template(user, A1="#N/A", N14="=1/0", A20="=NA()")
    assert CellError("#N/A") in LiveBook(user.sheet.book).sheets()[0].survey().values
    user.press("step")
    assert (user.cells(), user.dialogs) == (picture(set_life(CELLS)), [])
    excel.enter("C3", "=1/0")
    user.press("step")
    assert "C3 holds the error #DIV/0!" in user.dialogs[0]


def test_a_new_workbook_needs_no_system_events(user, excel, tmp_path):
    open_template(user)
    user.press("new:age")
    assert [book.name[:8] for book in excel.workbooks()] == ["book.xls", "Life age"]
    assert native.add_book(check._running_excel()).name == "Book1"


def test_start_does_not_go_on_in_another_workbook_of_the_same_name(user, excel, driver):
    open_template(user, "a/book.xlsx")
    driver.press("run")
    driver.frame()
    excel.close_book()
    open_template(user, "b/book.xlsx")
    driver.frame()
    assert (user.cells(), user.status) == (picture(CELLS), "Life: stopped, as the workbook book.xlsx was closed")


@pytest.mark.parametrize("template", ["classic", "age"])
def test_the_number_of_apple_events(user, excel, driver, template):
    calls = call_counts.count(user, excel.take_calls, template)
    assert len(calls.warm_step) <= call_counts.MOST_FOR_A_STEP, calls.warm_step
    assert len(calls.frame) <= call_counts.MOST_FOR_A_FRAME, calls.frame


def test_back_gives_the_values_of_a_formula_that_spilled_as_the_question_says(user, excel):
    user.open(books.workbook(CELLS))
    excel.do('Range("B2:M13").ClearContents')
    excel.do('Range("B2").Formula2 = "=MOD(SEQUENCE(12,12,0,1)*SEQUENCE(12,12,0,1),3)"')
    spilled = user.cells()
    user.press("select", "step", "back", selection="$B$2:$M$13")
    assert (user.cells(), ["only their values" in message for message in user.dialogs]) == (spilled, [True])

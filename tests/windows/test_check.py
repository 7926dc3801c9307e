"""`lifexl addin check`, as a process of its own, beside an Excel with no workbook that it must leave alone."""

import subprocess
import uuid

import pytest

from tests.support import books
from tests.support.office import wait_for


@pytest.fixture
def class_id():
    """Registered as Excel.Application."""
    key, value = r"HKCR\Excel.Application", f"{{{uuid.uuid4()}}}"
    subprocess.run(["reg", "add", rf"{key}\CLSID", "/ve", "/d", value, "/f"], check=True, capture_output=True)
    yield value
    subprocess.run(["reg", "delete", key, "/f"], check=True, capture_output=True)


def test_with_no_excel_a_busy_one_and_a_free_one(computer, path):
    def check():
        outcome = computer.lifexl("addin", "check")
        assert (outcome.stderr, bare.references()) == ("", [])
        assert "-2147" not in outcome.stdout
        return outcome

    bare = computer.start_excel()
    assert "Desktop Excel is not installed" in check().stdout

    excel = computer.start_excel(books.saved(path))
    excel.set("is_busy", True)
    assert "PROBLEM  Excel is busy" in check().stdout

    excel.set("is_busy", False)
    outcome = check()
    assert outcome.returncode == 0, outcome.stdout
    assert (excel.get("Workbooks.Count"), excel.read("has_quit")) == (1, False)
    excel.wait_for_release()


def test_it_quits_only_the_excel_that_it_started(computer, class_id):
    bare, started = computer.start_excel(), computer.start_excel()
    started.offer_to_programs(class_id)
    outcome = computer.lifexl("addin", "check")
    assert outcome.returncode == 0, outcome.stdout
    assert (started.read("has_quit"), bare.read("has_quit")) == (True, False)
    started.wait_for_release()


def test_the_test_would_see_a_kill(computer):
    bare = computer.start_excel()
    computer.python("-c", "import xlwings")
    assert wait_for(lambda: bare.process.poll() is not None, 60)

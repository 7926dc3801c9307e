"""Files that another program holds, folders' permissions, and pipes, as Windows has them."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import lifexl
from lifexl.addin.packaging import install
from lifexl.addin.queue import PressQueue
from lifexl.addin.settings import Places
from lifexl.storage import files
from tests.support import books, needs
from tests.support.life import set_life, soup

pytestmark = needs.windows_only

CELLS = soup(6, 6)
BOARD = "B2:G7"


def hold(path, lets_others_read=True):
    """As Excel and most scanners do: nobody may write, rename or delete it until the handle is closed."""
    import win32file

    sharing = win32file.FILE_SHARE_READ if lets_others_read else 0
    return win32file.CreateFile(str(path), win32file.GENERIC_READ, sharing, None, win32file.OPEN_EXISTING, 0, None)


def hold_for_a_moment(path, **options):
    threading.Timer(0.3, hold(path, **options).Close).start()


@contextmanager
def held(path, monkeypatch):
    monkeypatch.setattr(files, "HELD_SECONDS", 0.2)
    handle = hold(path)
    yield
    handle.Close()


def before_the_rename(monkeypatch, action):
    replace, actions = os.replace, [action]

    def interrupted(temporary, target):
        while actions:
            actions.pop()(temporary, target)
        replace(temporary, target)

    monkeypatch.setattr(os, "replace", interrupted)


@pytest.fixture
def book(path, monkeypatch):
    monkeypatch.setattr(files, "HELD_SECONDS", 60)  # so that a slow machine still sees the moment end
    return books.saved(path, CELLS)


@pytest.mark.parametrize("what", ["the workbook from the start", "the workbook", "the temporary file"])
def test_a_save_waits_for_a_scanner(book, monkeypatch, what):
    if what == "the workbook from the start":
        hold_for_a_moment(book, lets_others_read=False)
    else:
        before_the_rename(monkeypatch, lambda new, old: hold_for_a_moment(old if what == "the workbook" else new))
    lifexl.step(book)
    assert (books.values(book, BOARD), list(book.parent.iterdir())) == (set_life(CELLS).tolist(), [book])


def test_a_save_that_fails_leaves_nothing_behind(book, monkeypatch):
    def meddle(temporary, target):
        hold_for_a_moment(temporary)
        books.saved(target, CELLS.T, A1="saved by another program")

    before_the_rename(monkeypatch, meddle)
    with pytest.raises(lifexl.FileError, match="another program"):
        lifexl.step(book)
    assert (books.values(book, BOARD), list(book.parent.iterdir())) == (CELLS.T.tolist(), [book])


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_a_file_that_excel_holds_is_not_advised_to_be_forced(book, run, monkeypatch, options):
    book.with_name("~$book.xlsx").touch()
    with held(book, monkeypatch):
        refusal, elsewhere = run("step", book, *options), run("step", book, "-o", "out.xlsx")
        onto_it = run("new", book, "--force")
    assert (refusal.status, elsewhere.status, onto_it.status) == (1, 0, 1)
    for text in (refusal.err, onto_it.err):
        assert ("is open in Excel" in text, "--force" in text) == (True, False)
    assert books.values(book, BOARD) == CELLS.tolist()


def test_the_queue_takes_its_permissions_from_the_home_folder(tmp_path, monkeypatch):
    """Since Python 3.12.4, 0o700 gives a folder that only its maker may use, and that may be Administrators."""
    modes, mkdir = [], os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.append(mode) or mkdir(path, mode))
    PressQueue(tmp_path / ".lifexl")
    assert set(modes) == {0o777}


def test_an_uninstall_that_fails_says_so_in_windows_terms(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "warm_up", lambda *_: None)
    places = Places.of("win32", tmp_path)
    install.install(places, sys.executable)
    for file in (places.startup / "lifexl.xlam", places.own / "settings.json"):
        with held(file, monkeypatch), pytest.raises(lifexl.FileError, match=rf"{file.name}.*Quit Excel") as refusal:
            install.uninstall(places)
        assert "mac" not in str(refusal.value).lower()


def test_a_closed_pipe_ends_a_command_quietly():
    command = [sys.executable, "-m", "lifexl", "show", "gosper-glider-gun", "--size", "600x600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.stderr.read() == b""

import os
import time

import pytest

import lifexl
from lifexl.storage import files, undo
from tests.support import books
from tests.support.life import soup
from tests.support.needs import posix_only

CELLS = soup(12, 12)


@pytest.fixture
def home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("LIFEXL_UNDO", str(folder := tmp_path_factory.mktemp("home") / "undo"))
    return folder


@pytest.fixture
def book(path, home):
    return books.saved(path, CELLS)


def test_each_change_is_undone_byte_for_byte_in_turn(book, run):
    versions = []
    for arguments in ("step", "format", "fill random", "toggle C3", "stamp glider", "step", "reset"):
        versions.append(book.read_bytes())
        command, *rest = arguments.split()
        assert run(command, book, *rest).status == 0
    for version in reversed(versions):
        outcome = run("undo", book, "--json")
        assert (outcome.status, book.read_bytes()) == (0, version)
    assert (outcome.json["range"], outcome.json["population"]) == ("B2:M13", CELLS.sum())
    assert ("no change to undo" in run("undo", book).err, list(book.parent.iterdir())) == (True, [book])


def test_a_text_grid_and_a_board_that_needed_options(tmp_path, home):
    (grid := tmp_path / "grid.txt").write_bytes(b"a,b,c\r\n0,1,0\r\n0,1,0\r\n0,1,0\r\n")
    before = grid.read_bytes()
    lifexl.step(grid, range="A2:C4")
    assert (lifexl.undo(grid).range, grid.read_bytes()) == ("A2:C4", before)


def test_a_change_by_anything_else_needs_force_or_a_copy(book, run):
    original = book.read_bytes()
    lifexl.step(book)
    theirs = books.typed(book, A1="mine").read_bytes()
    refused = run("undo", book)
    assert (refused.status, "--force" in refused.err, "-o" in refused.err) == (1, True, True)
    assert run("undo", book, "-o", "old.pdf").status == 2
    assert run("undo", book, "-o", "old.xlsx").status == 0
    assert (book.with_name("old.xlsx").read_bytes(), book.read_bytes()) == (original, theirs)
    assert ("is lost" in run("undo", book, "--force").err, book.read_bytes()) == (True, original)


def test_an_open_workbook_is_not_put_back(book):
    lifexl.step(book)
    book.with_name("~$book.xlsx").touch()
    with pytest.raises(lifexl.BoardError, match="open in Excel"):
        lifexl.undo(book)


def test_only_changes_in_place_that_were_saved_are_kept(book, home, monkeypatch):
    def fail(*arguments):
        raise lifexl.FileError("no")

    lifexl.step(book, output=book.with_name("copy.xlsx"))
    monkeypatch.setattr(files, "save", fail)
    with pytest.raises(lifexl.FileError):
        lifexl.step(book)
    assert list(home.iterdir()) == []


def test_files_do_not_share_a_history(book):
    other = books.saved(book.with_name("other.xlsx"), 1 - CELLS)
    before = book.read_bytes()
    lifexl.step(book), lifexl.step(other)
    lifexl.undo(book)
    assert book.read_bytes() == before


@pytest.mark.parametrize(
    ("limit", "value", "left"), [("MOST_PER_FILE", 3, 3), ("MOST_FILES", 2, 2), ("MOST_BYTES", 9000, 1)]
)
def test_the_folder_is_bounded(book, home, monkeypatch, limit, value, left):
    monkeypatch.setattr(undo, limit, value)
    for _ in range(5):
        before = book.read_bytes()
        lifexl.step(book)
    assert len(list(home.iterdir())) == left
    lifexl.undo(book)
    assert book.read_bytes() == before


def test_old_copies_go_and_other_files_stay(book, home, monkeypatch):
    lifexl.step(book)
    (old,) = home.iterdir()
    (mine := home / "mine.txt").touch()
    later = time.time_ns() + 31 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    lifexl.step(book)
    assert (old.exists(), mine.exists(), len(list(home.iterdir()))) == (False, True, 2)


@pytest.mark.parametrize("spoil", [lambda data: data[:-9], lambda data: b"", lambda data: b"[]\n" + data])
def test_a_damaged_copy_is_never_put_back(book, home, spoil):
    lifexl.step(book)
    (entry,), stepped = home.iterdir(), book.read_bytes()
    entry.write_bytes(spoil(entry.read_bytes()))
    with pytest.raises(lifexl.FileError, match="damaged"):
        lifexl.undo(book, force=True)
    assert book.read_bytes() == stepped


def test_it_can_be_turned_off(book, home, monkeypatch):
    monkeypatch.setenv("LIFEXL_UNDO", "off")
    assert (lifexl.step(book).notes, home.exists()) == ((), False)
    with pytest.raises(lifexl.FileError, match="LIFEXL_UNDO is off"):
        lifexl.undo(book)


def test_a_folder_that_cannot_be_written_is_a_note(book, home):
    home.touch()
    assert "cannot be undone" in lifexl.step(book).notes[0]


@posix_only
def test_the_folder_is_private(book, home):
    lifexl.step(book)
    assert [os.stat(path).st_mode & 0o077 for path in (home, *home.iterdir())] == [0, 0]


REPLACING = {
    "export": lambda path: lifexl.export("glider", path, force=True),
    "chart": lambda path: lifexl.analyze("glider", chart=path, force=True),
    "output": lambda path: lifexl.step("glider", output=path, force=True),
    "new": lambda path: lifexl.new(path, force=True),
}


@pytest.mark.parametrize("way", REPLACING)
def test_a_file_that_any_command_replaces_can_be_put_back(way, path):
    before = books.saved(path, A1="Keep").read_bytes()
    REPLACING[way](path)
    assert path.read_bytes() != before
    lifexl.undo(path)
    assert path.read_bytes() == before


def test_a_picture_that_was_replaced_can_be_put_back(tmp_path):
    (picture := tmp_path / "holiday.png").write_bytes(b"\x89PNG mine")
    lifexl.export("glider", picture, force=True)
    assert (lifexl.undo(picture).notes, picture.read_bytes()) == (("the file is back",), b"\x89PNG mine")


def test_ctrl_c_just_after_the_rename_leaves_the_copy(path, monkeypatch):
    def rename_and_stop(source, target):
        os.rename(source, f"{target}.new"), os.unlink(target), os.rename(f"{target}.new", target)
        raise KeyboardInterrupt

    lifexl.new(path, pattern="glider")
    before = path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", rename_and_stop)
        lifexl.step(path)
    assert (lifexl.undo(path).generation, path.read_bytes()) == (0, before)


def newest_copy():
    return max(undo.folder().glob("*.undo"), key=lambda entry: entry.stem[-20:])


@pytest.mark.parametrize("kept", [None, 300, 20, 0], ids=["all", "half", "half a header", "nothing"])
def test_a_kill_during_a_save_is_as_if_that_run_had_not_been(path, kept):
    lifexl.new(path, pattern="glider")
    lifexl.step(path)
    before = path.read_bytes()
    lifexl.step(path)
    path.write_bytes(before)
    newest_copy().write_bytes(newest_copy().read_bytes()[:kept])
    assert lifexl.undo(path).generation == 0


@pytest.mark.parametrize("has_header", [True, False])
def test_after_a_damaged_copy_nothing_else_is_blamed(path, has_header):
    lifexl.new(path, pattern="glider")
    lifexl.step(path), lifexl.step(path)
    newest_copy().write_bytes(newest_copy().read_bytes()[: 300 if has_header else 20])
    with pytest.raises(lifexl.FileError, match=r"damaged\. Undo again"):
        lifexl.undo(path)
    if not has_header:
        with pytest.raises(lifexl.BoardError, match="cannot tell"):
            lifexl.undo(path)
    assert lifexl.undo(path, force=not has_header).generation == 0

"""An output replaces only an unchanged output, is saved whole with its fellows, and lets in no new reader."""

import os
import stat
import time
from pathlib import Path

import pytest

import lifexl
from lifexl.storage import outputs
from tests.support import books, pupils
from tests.support.life import soup
from tests.support.needs import posix_only

# Each command reads book.xlsx or the folder `class`, and writes the file named in {}.
COMMANDS = {
    "export": ("export book.xlsx {}", "out.xlsx"),
    "picture": ("export book.xlsx {}", "out.png"),
    "key": ("export book.xlsx sheet.xlsx --blank --key {}", "out.xlsx"),
    "chart": ("analyze book.xlsx --chart {}", "out.csv"),
    "step": ("step book.xlsx -o {}", "out.xlsx"),
    "format": ("format book.xlsx -o {}", "out.xlsx"),
    "function": ("function book.xlsx -o {}", "out.xlsx"),
    "undo": ("undo book.xlsx -o {}", "out.xlsx"),
    "mark": ("mark class -o {}", "out.xlsx"),
    "addin": ("addin build -o {}", "out.xlam"),
}


@pytest.fixture(params=COMMANDS)
def command(request, run, path, monkeypatch):
    """A function that runs the command with more arguments, and the path of its output."""
    monkeypatch.setenv("LIFEXL_UNDO", str(path.with_name("undo")))
    lifexl.step(books.saved(path, soup(6, 6)))
    if request.param == "mark":
        Path("class").mkdir()
        lifexl.export("glider", "class/ann.xlsx", blank=True, key="key.xlsx")
    line, name = COMMANDS[request.param]
    return lambda *more: run(*line.format(name).split(), *more), Path(name)


@pytest.mark.sampled_on_windows("key", "step")
def test_a_file_of_the_users_is_replaced_only_by_force(command):
    run, out = command
    out.write_bytes(b"mine")
    before, refused = sorted(os.listdir()), run()
    assert (refused.status, f"{out} already exists" in refused.err, "--force" in refused.err) == (1, True, True)
    assert (out.read_bytes(), sorted(os.listdir())) == (b"mine", before)
    assert (f"the earlier {out} was replaced" in run("--force").err, out.read_bytes() != b"mine") == (True, True)
    lifexl.undo(out)
    assert (out.read_bytes(), run().status) == (b"mine", 1)


@pytest.mark.sampled_on_windows("key", "step")
def test_a_script_can_run_twice_but_not_over_a_later_change(command):
    run, out = command
    assert [(outcome.status, "replaced" in outcome.err) for outcome in (run(), run())] == [(0, False)] * 2
    out.write_bytes(changed := out.read_bytes() + b"\n")
    assert (run().status, out.read_bytes()) == (1, changed)


@pytest.mark.parametrize("lock", ["~${}", ".~lock.{}#"])
@pytest.mark.slow("export", "mark")
@pytest.mark.sampled_on_windows("step")
def test_an_output_that_is_open_is_refused(command, lock):
    run, out = command
    run()
    Path(lock.format(out)).touch()
    before, refused = out.stat().st_mtime_ns, run()
    assert (refused.status, "open in Excel" in refused.err, out.stat().st_mtime_ns) == (1, True, before)


@posix_only
def test_an_output_is_no_more_readable_than_its_input(command):
    run, out = command
    run()
    for source in (Path("book.xlsx"), *Path().glob("class/*")):
        source.chmod(0o600)
    for _ in ("replaced", "new"):
        assert (run().status, stat.S_IMODE(out.stat().st_mode) == 0o600) == (0, out.suffix != ".xlam")
        out.unlink()


def test_a_new_workbook_a_stepped_output_and_a_copy_of_an_output_are_the_users(run):
    lifexl.new("new.xlsx")
    lifexl.step("glider", output="stepped.xlsx")
    Path("copy.xlsx").write_bytes(Path("stepped.xlsx").read_bytes())
    lifexl.step("stepped.xlsx")
    assert [run("export", "glider", f"{name}.xlsx").status for name in ("new", "stepped", "copy")] == [1, 1, 1]


def test_outputs_are_known_with_undo_off_and_an_empty_file_is_nobodys(run, monkeypatch):
    monkeypatch.setenv("LIFEXL_UNDO", "off")
    Path("out.rle").touch()
    assert [run("export", name, "out.rle").status for name in ("glider", "acorn")] == [0, 0]


def test_a_file_that_appears_during_a_long_run_is_not_replaced(tmp_path):
    out = tmp_path / "out.rle"
    with pytest.raises(lifexl.FileError, match="already exists"):
        lifexl.export(soup(300, 300), out, 1000, progress=lambda done: out.write_bytes(b"mine"))
    assert out.read_bytes() == b"mine"


def test_receipts_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setattr("lifexl.storage.files.cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(outputs, "MOST_RECEIPTS", 4)
    for gens in range(12):
        lifexl.export("acorn", tmp_path / f"{gens}.rle", gens)
    assert 0 < len(os.listdir(tmp_path / "cache/outputs")) <= 4


@pytest.mark.parametrize("exist", [True, False])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(28, "No space left on device")], ids=["ctrl-c", "full"])
@pytest.mark.parametrize(
    ("call", "at", "is_done"), [("fsync", 2, 0), ("replace", 1, 1), ("replace", 2, 0), ("replace", 2, 1)]
)
def test_a_worksheet_and_its_key_are_saved_together_or_not_at_all(run, monkeypatch, exist, error, call, at, is_done):
    def export(pattern):
        return run("export", pattern, "sheet.xlsx", "--blank", "--key", "key.xlsx").status

    def failing(*arguments):
        calls.append(call)
        if len(calls) != at or is_done:
            real(*arguments)
        if len(calls) == at:
            raise error

    calls, real = [], getattr(os, call)
    assert not exist or export("glider") == 0
    before = {path: path.read_bytes() for path in Path().iterdir()}
    with monkeypatch.context() as patch:
        patch.setattr(os, call, failing)
        assert export("toad") in (1, 130)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
    assert (export("toad"), pupils.first_board(Path("sheet.xlsx")).sum()) == (0, 6)


@posix_only
@pytest.mark.parametrize(("mode", "expected"), [(0o600, 0o600), (0o640, 0o640), (0o400, 0o600), (0o444, 0o644)])
def test_a_copy_can_be_written_and_is_no_more_readable(path, mode, expected):
    books.saved(path, soup(6, 6)).chmod(mode)
    mask = os.umask(0o022)
    try:
        lifexl.step(path, output=(copy := path.with_name("copy.xlsx")))
        lifexl.new(new := path.with_name("new.xlsx"), pattern=path)
    finally:
        os.umask(mask)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (copy, new)] == [expected] * 2


@posix_only
def test_undo_brings_a_private_file_back_as_private(path):
    books.saved(path, soup(6, 6)).chmod(0o600)
    lifexl.step(path)
    path.unlink()
    lifexl.undo(path, output=(copy := path.with_name("copy.xlsx")))
    lifexl.undo(path)
    assert [stat.S_IMODE(each.stat().st_mode) for each in (copy, path)] == [0o600] * 2


@pytest.mark.parametrize(
    "line", ["reset", "step --gens 0", "format", "resize --size 12x12", "stamp glider", "function"]
)
def test_what_changes_nothing_takes_no_undo_step(run, path, line):
    name, *options = line.split()
    lifexl.new(path, size="12x12", template="age")
    lifexl.function(path)
    before = path.read_bytes()
    lifexl.stamp(path, "glider")
    saved = path.read_bytes()
    assert (run(name, path, *options).status, path.read_bytes()) == (0, saved)
    assert (run("undo", path).status, path.read_bytes()) == (0, before)


def test_nor_does_a_reset_once_libreoffice_has_saved_the_workbook(path, office):
    lifexl.new(path, pattern="glider", size="13x13")
    saved = office.convert(path, path.with_name("saved.xlsx"))
    before = saved.read_bytes()
    assert (lifexl.reset(saved).population, saved.read_bytes()) == (5, before)


@pytest.mark.parametrize("text", [None, "0,0,0,0\n0,1,1,0\n0,1,1,0\n0,0,0,0\n"], ids=["workbook", "text"])
def test_nor_does_stepping_a_still_life(run, path, text):
    path.with_suffix(".csv").write_text(text or "")
    target = path.with_suffix(".csv") if text else books.saved(path, lifexl.show("block", size="6x6").cells)
    assert (run("step", target).status, "no change to undo" in run("undo", target).err) == (0, True)


@pytest.mark.parametrize("line", ["show glider", "patterns", "export glider new.rle", "undo book.xlsx"])
@pytest.mark.parametrize("setting", ["", "off", "elsewhere"])
def test_any_command_removes_the_copies_that_are_too_old(run, path, monkeypatch, line, setting):
    monkeypatch.setattr("lifexl.storage.files.cache_folder", lambda: path.with_name("cache"))
    monkeypatch.setenv("LIFEXL_UNDO", "")
    lifexl.step(books.saved(path, soup(6, 6)))
    path.unlink()
    (copy,), later = Path("cache/undo").iterdir(), time.time_ns() + 31 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    monkeypatch.setenv("LIFEXL_UNDO", setting)
    run(*line.split())
    assert (copy.exists(), path.exists()) == (False, False)


@pytest.mark.parametrize("setting", ["copies", "./copies", "~/copies"])
def test_the_folder_for_copies_may_be_relative(run, path, monkeypatch, setting):
    for name, value in {"LIFEXL_UNDO": setting, "HOME": path.parent, "USERPROFILE": path.parent}.items():
        monkeypatch.setenv(name, str(value))
    lifexl.step(books.saved(path, soup(6, 6)))
    assert (len(os.listdir("copies")), run("undo", path).status) == (1, 0)

"""Whatever goes wrong, the workbook is the old one or the new one, whole."""

import errno
import json
import os
import random
import signal
import subprocess
import sys
import zipfile

import pytest

import lifexl
from lifexl.storage import files
from tests.support import books
from tests.support.life import set_life, soup
from tests.support.needs import posix_only, rounds

CELLS = soup(20, 20)
BOARD = "B2:U21"
COMMAND = [sys.executable, "-m", "lifexl"]


@pytest.fixture
def book(path):
    return books.saved(path, CELLS)


def assert_refused(run, book, words, *options):
    before, listing = book.read_bytes(), sorted(book.parent.iterdir())
    outcome = run("step", book, *options)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert words in outcome.err
    assert book.name in outcome.err
    assert (book.read_bytes(), sorted(book.parent.iterdir())) == (before, listing)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: b"<html>Sign in to download</html>", "not a workbook"),
        (lambda data: b"Dear reader, this is no board.", "not a workbook"),
        (lambda data: bytes(range(256)), "not a workbook"),
    ],
)
def test_files_that_are_no_workbooks(run, book, spoil, words):
    book.write_bytes(spoil(book.read_bytes()))
    assert_refused(run, book, words)


def test_a_zip_that_is_no_workbook(run, path):
    assert_refused(run, books.write_parts(path, {"notes.txt": "hello"}), "no workbook")


def test_a_read_only_file_is_refused_but_can_be_copied(run, book):
    book.chmod(0o444)
    assert_refused(run, book, "read-only", "--force")
    assert run("step", book, "-o", "copy.xlsx").status == 0


@pytest.mark.parametrize("owner", ["~$book.xlsx", ".~lock.book.xlsx#"])
def test_a_workbook_that_is_open(run, book, owner):
    book.with_name(owner).touch()
    assert_refused(run, book, "open in Excel")
    assert_refused(run, book, "open in Excel", "-o", book)
    assert "Note:" in run("step", book, "-o", "copy.xlsx").err
    assert run("step", book, "--force").status == 0


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        ("fsync", OSError(errno.ENOSPC, "full"), "disk is full"),
        ("replace", PermissionError(13, "denied"), "open in Excel"),
    ],
)
def test_a_full_disk_and_a_refused_rename(run, book, monkeypatch, call, error, words):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(os, call, fail)
    assert_refused(run, book, words)


@posix_only
def test_a_write_that_really_runs_out_of_room(book):
    import resource

    before = book.read_bytes()
    outcome = subprocess.run(
        [*COMMAND, "step", book],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert (outcome.returncode, "disk is full" in outcome.stderr) == (1, True)
    assert (book.read_bytes(), list(book.parent.iterdir())) == (before, [book])


@posix_only
def test_permissions_are_kept_and_a_link_is_followed(book):
    book.chmod(0o640)
    link = book.with_name("link.xlsx")
    link.symlink_to(book)
    lifexl.step(link)
    assert (link.is_symlink(), book.stat().st_mode & 0o777) == (True, 0o640)
    assert books.values(book, BOARD) == set_life(CELLS).tolist()


def test_extended_attributes_are_kept(book):
    try:
        os.setxattr(book, "user.origin", b"a download")
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    lifexl.step(book)
    assert os.getxattr(book, "user.origin") == b"a download"


def test_a_save_by_another_program_is_not_overwritten(book):
    def meanwhile(done):
        books.saved(book, soup(300, 3), A1="theirs")

    with pytest.raises(lifexl.FileError, match="another program"):
        lifexl.step(book, 1000, rule="B2/S", wrap="both", progress=meanwhile)
    assert books.values(book, "A1:A1") == [["theirs"]]


def test_runs_at_once_lose_no_generation(book):
    lifexl.format(book)
    runs = [subprocess.Popen([*COMMAND, "step", book, "--json"], stdout=subprocess.PIPE) for _ in range(6)]
    assert sorted(json.loads(run.communicate()[0])["generation"] for run in runs) == [1, 2, 3, 4, 5, 6]
    assert books.values(book, BOARD) == set_life(CELLS, 6).tolist()


def test_a_run_that_waits_too_long_says_so(book):
    with files.locked(book):
        script = "from lifexl import cli; from lifexl.storage import files; files.LOCK_SECONDS = 0.05; cli.main()"
        outcome = subprocess.run([sys.executable, "-c", script, "step", book], capture_output=True, text=True)
    assert (outcome.returncode, "Another run" in outcome.stderr) == (1, True)


@posix_only
def test_ctrl_c_leaves_the_file_untouched(book):
    import pty

    before, (screen, terminal) = book.read_bytes(), pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, "step", book, "--gens", str(10**15), "--rule", "B2/S", "--wrap", "both"],
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(terminal)
    shown = b""
    while b"generation" not in shown:  # the progress bar
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    while b"Interrupted" not in shown:
        shown += os.read(screen, 1000)
    assert process.wait(30) == 130
    os.close(screen)
    assert b"Traceback" not in shown
    assert book.read_bytes() == before


_KILLER = """
import os, random, signal, sys, time, zipfile
import lifexl
from lifexl.storage import files

path, chance, save = sys.argv[1], random.Random(1), files.save

def announced(*arguments):
    os.write(writing, b"!")
    save(*arguments)

def contents():
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name) for name in archive.namelist()]

original = open(path, "rb").read()
old = contents()
lifexl.step(path)  # so that no child waits for imports
files.save = announced
outcomes = []
for attempt in range(1 + int(sys.argv[2])):
    with open(path, "wb") as file:
        file.write(original)
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        lifexl.step(path)
        os._exit(0)
    os.read(reading, 1)
    began = time.perf_counter()
    if attempt:
        time.sleep(chance.uniform(0, length) * chance.random())
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(reading), os.close(writing)
    if attempt:
        outcomes.append("old" if contents() == old else "new" if contents() == new else "broken")
    else:
        length, new = time.perf_counter() - began, contents()
print(*outcomes)
"""


@posix_only
def test_killed_at_200_moments_of_a_save(book):
    ballast = random.Random(1).randbytes(3_000_000)  # so that a save takes a while
    books.write_parts(book, books.parts(book) | {"ballast.bin": ballast})
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", _KILLER, book, str(rounds(200))]
    outcomes = subprocess.check_output(command, text=True, env=environment).split()
    assert len(outcomes) == rounds(200)
    assert set(outcomes) <= {"old", "new"}
    assert "old" in outcomes
    lifexl.step(book)
    assert list(book.parent.iterdir()) == [book]


@pytest.mark.parametrize("suffix", [".xlsm", ".xltx", ".xltm"])
def test_an_output_is_the_kind_that_its_name_says(book, suffix):
    out = book.with_suffix(suffix)
    lifexl.step(book, output=out)
    lifexl.step(out)
    types = books.parts(out)["[Content_Types].xml"]
    assert (b"macroEnabled.main" in types, b"template." in types) == (suffix.endswith("m"), "t" in suffix)
    with zipfile.ZipFile(out) as archive:
        assert archive.testzip() is None
    assert lifexl.show(out).cells.tolist() == set_life(CELLS, 2).tolist()


def test_an_output_that_cannot_be_made(run, book):
    assert run("step", book, "-o", "board.csv").status == 2
    assert "folder" in run("step", book, "-o", "missing/out.xlsx").err
    assert list(book.parent.iterdir()) == [book]

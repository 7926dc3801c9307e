"""The add-in: the calls that it makes to Excel, and its speed in LibreOffice on a virtual screen."""

import compileall
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pytest

import lifexl
from benchmarks.measure import Cost, Table, call, side_by_side
from lifexl.addin.packaging.install import warm_up
from lifexl.backends.live import native
from tests.support import apple_events, books, call_counts, needs
from tests.support.call_counts import MOST_FOR_A_FRAME, MOST_FOR_A_STEP
from tests.support.desktop import Desktop
from tests.support.life import soup
from tests.support.office import add_macros, run_macro, wait_for
from tests.support.spreadsheets import WindowsExcel
from tests.support.user import User

MACRO = needs.SHARED / "reference/lifegame.bas"
_COUNTED = ("classic", "age")


def _warm_press(table: Table, desktop: Desktop) -> None:
    cells = soup(30, 30)
    theirs = desktop.office.open(books.saved(desktop.folder / "macro.xlsx", cells), hidden=False)
    add_macros(theirs, MACRO.read_text())
    ours = desktop.open(books.saved(desktop.folder / "ours.xlsx", cells))
    board = ours.Sheets.getByIndex(0).getCellRangeByName("B2:AE31")

    def press() -> Cost:
        """From before xdotool starts until the new cells can be read."""
        desktop.activate(ours)
        time.sleep(0.3)
        before, began = board.getDataArray(), time.perf_counter()
        desktop.xdotool("key", "--delay", 0, "ctrl+shift+n")
        wait_for(lambda: board.getDataArray() != before, pause=0.002)
        return Cost(time.perf_counter() - began)

    def macro() -> Cost:
        desktop.activate(theirs)
        cost = call(run_macro, theirs, "Standard.Classic.lifegame")()
        assert theirs.Sheets.getByIndex(0).getCellRangeByName("B2:AE31").getDataArray() == board.getDataArray()
        return cost

    def first_press() -> Cost:
        desktop.kill_idle_workers()
        (desktop.home / "listening").unlink(missing_ok=True)
        return press()

    def handed_back() -> Cost:
        """The add-in's macro, which waits for the launcher as it does on Windows."""
        desktop.kill_idle_workers()
        (desktop.home / "listening").unlink(missing_ok=True)
        desktop.activate(ours)
        before, cost = board.getDataArray(), call(desktop.ribbon, "step")()
        wait_for(lambda: board.getDataArray() != before)
        return cost

    warm_up(desktop.home)  # as lifexl addin install does
    compileall.compile_dir(needs.ROOT / "tests/support", quiet=2)
    cold, classic = side_by_side(7, first_press, macro)
    table.slower("the first press, against the classic macro", cold.seconds, classic.seconds, 2)
    held, _ = side_by_side(7, handed_back, macro)
    table.row(
        "the first press hands Excel back",
        f"{held.seconds:.2f} s",
        f"{held.seconds:.2f} s",
        "0.5 s",
        held.seconds <= 0.5,
    )
    warm, classic = side_by_side(15, press, macro)
    table.faster("a warm press, 30×30, against the classic macro", warm.seconds, classic.seconds, 5)


def _frame_rate(table: Table, desktop: Desktop, template: str | None) -> None:
    """Frames are counted by finding the sheet's cells among the engine's generations."""
    cells = soup(80, 80)
    path = books.saved(desktop.folder / f"{template}.xlsx", cells)
    if template:
        lifexl.format(path, template)
    desktop.open(path)
    generations = {lifexl.evolve(cells, gens).tobytes(): gens for gens in range(200)}

    def look() -> tuple[float, int]:
        return time.perf_counter(), generations[desktop.cells("B2:CC81").tobytes()]

    desktop.press("m")
    time.sleep(2)
    began, first = look()
    time.sleep(10)
    ended, last = look()
    desktop.press("m")
    time.sleep(1)
    frames, seconds = last - first, ended - began
    work, measured = f"Start, 80×80, {template or 'plain'}", f"{frames} frames in {seconds:.1f} s"
    holds = frames + 1 >= 10 * seconds  # a count over a window of time can be one short
    table.row(work, measured, f"{frames / seconds:.1f} frames a second", "10", holds)


def _count_calls(excel: object, take_calls: Callable[[], list[str]], folder: Path) -> dict[str, list[int]]:
    """For each template, the calls of a first Step, a warm Step and a frame."""
    counts = {}
    for template in _COUNTED:
        counts[template] = [len(calls) for calls in call_counts.count(User(excel, folder), take_calls, template)]
        excel.close_book()
    return counts


def _apple_events(folder: Path) -> dict[str, list[int]]:
    with pytest.MonkeyPatch.context() as patch:
        mac = apple_events.install(patch)
        return _count_calls(mac, mac.take_calls, folder)


def _com_calls(folder: Path) -> dict[str, list[int]]:
    """Under Wine."""
    from tests.windows.stand_in import StandIn, register_library

    needs.wine()
    stand_in = StandIn(register_library(folder))
    try:
        return _count_calls(WindowsExcel(stand_in), stand_in.take_calls, folder)
    finally:
        stand_in.end()
        native.prepare_process()


def _call_rows(table: Table, unit: str, counts: dict[str, list[int]]) -> None:
    targets = {"the first Step": None, "a warm Step": MOST_FOR_A_STEP, "a frame of Start": MOST_FOR_A_FRAME}
    for (work, most), found in zip(targets.items(), zip(*counts.values(), strict=True), strict=True):
        measured = ", ".join(f"{template} {count}" for template, count in zip(counts, found, strict=True))
        target, holds = (f"at most {most}", max(found) <= most) if most else ("", None)
        table.row(f"{unit} in {work}", measured, f"{max(found)} at most", target, holds)


def run(table: Table, folder: Path) -> None:
    _call_rows(table, "Apple events", _apple_events(folder))
    if all(map(shutil.which, ("wine", "micromamba"))):
        printed = subprocess.check_output([needs.ROOT / ".ci/windows", "python", "-m", "benchmarks.addin"], text=True)
        _call_rows(table, "COM calls", json.loads(printed.splitlines()[-1]))
    if not all(map(shutil.which, ("soffice", "Xvfb", "xdotool"))):
        return
    desktop = Desktop(folder)
    try:
        if MACRO.exists():
            _warm_press(table, desktop)
        _frame_rate(table, desktop, None)
        _frame_rate(table, desktop, "classic")
    finally:
        desktop.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        print(json.dumps(_com_calls(Path(scratch))))

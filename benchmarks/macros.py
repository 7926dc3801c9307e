"""A macro workbook in LibreOffice: a step against the classic macro's, and the frames a second of Start."""

import shutil
import time
from pathlib import Path

import lifexl
from benchmarks.addin import MACRO
from benchmarks.measure import Table, call, side_by_side
from tests.support import books
from tests.support.life import soup
from tests.support.office import Office, add_macros, run_macro
from tests.support.window import Window

# The template, the side of the board, and the target.
_RUNS = (
    ("classic", 30, 10),
    ("classic", 80, 5),
    *((name, 30, None) for name in ("age", "heat", "changes", "checkbox")),
)
_SECONDS = 8


def _step(table: Table, folder: Path) -> None:
    cells, office = soup(30, 30), Office(folder / "hidden")
    try:
        lifexl.new(folder / "ours.xlsm", macros=True, pattern=cells, size="30x30")
        ours, theirs = office.open(folder / "ours.xlsm"), office.open(books.saved(folder / "theirs.xlsx", cells))
        add_macros(theirs, MACRO.read_text())
        steps = call(run_macro, ours, "VBAProject.Life.LifeStep"), call(run_macro, theirs, "Standard.Classic.lifegame")
        step, classic = side_by_side(21, *steps)
        first, second = (book.Sheets.getByIndex(0).getCellRangeByName("B2:AE31").DataArray for book in (ours, theirs))
        assert first == second
    finally:
        office.kill()
    table.faster("a macro workbook's step, 30×30, against the classic macro", step.seconds, classic.seconds, 6)


def _frame_rate(table: Table, window: Window, template: str, side: int, target: int | None) -> None:
    """At the speed that a new workbook has, 15 a second, with the whole board on the screen."""
    path = window.folder / f"{template}{side}.xlsm"
    lifexl.new(path, macros=True, template=template, pattern=soup(side, side), size=(side, side), wrap="both")
    document = window.open(path)
    window.fill_screen()
    counter = window.named("LifeGeneration").getCellByPosition(0, 0)
    window.press("m")
    time.sleep(1)
    first, began = counter.Value, time.perf_counter()
    time.sleep(_SECONDS)
    frames, seconds = counter.Value - first, time.perf_counter() - began
    document.close(True)
    work, measured = f"its Start, {side}×{side}, {template}", f"{frames:.0f} frames in {seconds:.1f} s"
    holds = frames / seconds >= target if target else None
    table.row(work, measured, f"{frames / seconds:.1f} frames a second", str(target or ""), holds)


def run(table: Table, folder: Path) -> None:
    if not all(map(shutil.which, ("soffice", "Xvfb", "xdotool"))):
        return
    if MACRO.exists():
        _step(table, folder)
    window = Window(folder)
    try:
        for template, side, target in _RUNS:
            _frame_rate(table, window, template, side, target)
    finally:
        window.close()

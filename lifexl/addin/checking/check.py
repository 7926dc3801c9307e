"""The whole check, in its order: the installation, one real press, each command, and each kind of workbook."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lifexl.addin.checking.commands import try_commands
from lifexl.addin.checking.findings import Finding
from lifexl.addin.checking.installation import check_files
from lifexl.addin.checking.scratch import Mismatch, Scratch, cells_in, quietly, run_trial, with_retries
from lifexl.addin.checking.workbooks import try_workbooks
from lifexl.addin.queue import PressQueue
from lifexl.addin.settings import ADDIN_FILE, NO_EXCEL, Places
from lifexl.addin.worker.loading import load_xlwings
from lifexl.backends.live import calls, native
from lifexl.errors import LifeError
from lifexl.sheet.area import Area, quoted

_PRESS_SECONDS = 60
_BLINKER = Area.at(2, 2, 3, 3)
_ACROSS = [[0.0, 0.0, 0.0], [1.0, 1.0, 1.0], [0.0, 0.0, 0.0]]


def check(places: Places) -> Iterator[Finding]:
    """Yield each finding as it is made. Excel is tried only if the installation has no problem."""
    if places.startup is None:
        yield Finding(False, NO_EXCEL)
        return
    findings = list(check_files(places, places.addin()))
    yield from findings
    if all(finding.ok for finding in findings):
        yield from check_excel(places.addin(), places.own)


def check_excel(addin: Path, own: Path) -> Iterator[Finding]:
    """Try the add-in in Excel. The scratch files go into its `own` folder, which a Mac's Excel reads without asking."""
    try:
        calls.query(lambda: load_xlwings(own))
        with ExitStack() as tidy:
            folder = tidy.enter_context(tempfile.TemporaryDirectory(dir=own, ignore_cleanup_errors=True))
            scratch = Scratch(Path(folder), tidy)
            sheet = scratch.blank_sheet()
            yield Finding(True, with_retries(lambda: native.describe(scratch.app)), notable=True)
            tidy.enter_context(native.waiting_when_busy())
            step = partial(_try_step, scratch, sheet, addin, own)
            yield run_trial("Step, through the add-in's VBA and its worker", step)
            yield from try_commands(scratch)
            yield from try_workbooks(scratch)
    except calls.NoExcel as error:
        yield Finding(False, f"{error} Without it, step a saved workbook with: lifexl step BOOK.xlsx")
    except LifeError as error:
        yield Finding(False, str(error))


def _try_step(scratch: Scratch, sheet: Any, addin: Path, own: Path) -> str | None:
    """Step a blinker through the add-in's VBA and its worker, as a key would."""

    def run(macro: str, *arguments: str) -> object:
        return with_retries(lambda: native.run_macro(scratch.app, f"{quoted(ADDIN_FILE)}!{macro}", *arguments))

    queue, was_loaded = PressQueue(own), True
    try:
        run("LifeIsLaunching")
    except calls.ExcelError:  # an Excel that a program has started loads no add-ins
        was_loaded = False
        quietly(lambda: native.open_book(scratch.app, addin))
    with_retries(lambda: setattr(sheet.range(str(_BLINKER)), "raw_value", _ACROSS))
    queue.take_notice()
    logged = len(_log_lines(queue))
    try:
        complaint = run("LifeCheckStep", sheet.book.name)
    except calls.Busy:
        raise
    except calls.ExcelError as error:
        cause = f"Macros may be blocked, or Excel has an add-in from another lifexl open. {error.message.cause}"
        raise Mismatch(cause, "Quit Excel, and run: lifexl addin install") from error
    deadline = time.monotonic() + _PRESS_SECONDS
    while not complaint and not np.array_equal(with_retries(lambda: cells_in(sheet, _BLINKER)).T, _ACROSS):
        time.sleep(0.2)
        complaint = queue.take_notice() or (time.monotonic() > deadline and "Nothing changed within a minute.")
    if complaint:
        raise Mismatch(
            " ".join([str(complaint), *(f"The log ends: {line}" for line in _log_lines(queue)[logged:][-1:])])
        )
    if was_loaded:
        return None
    if scratch.was_running:
        raise Mismatch(
            "It works, but Excel had not loaded the add-in by itself.",
            "Restart Excel, and if there is still no Life tab, see that macros are not blocked",
        )
    return "it works. To see that Excel also loads the add-in by itself, start Excel, and run this check again."


def _log_lines(queue: PressQueue) -> list[str]:
    return queue.log.read_text(errors="replace").splitlines() if queue.log.exists() else []

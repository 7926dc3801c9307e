"""Finding out why the add-in does not work, or proving that it does."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from lifexl import api
from lifexl.addin.packaging import build
from lifexl.addin.packaging.install import NO_EXCEL, script_name
from lifexl.addin.settings import ADDIN_FILE, Places, Settings
from lifexl.backends.live import calls, native
from lifexl.errors import LifeError
from lifexl.sheet.area import quoted

_AGAIN = "Run: lifexl addin install"
BUSY_SECONDS = 3
_PRESS_SECONDS = 60
# It skips Python's exit hooks, however it ends: on Windows, xlwings' hook kills each Excel that has no workbook.
_PROBE = """
import os, sys
try:
    import xlwings, lifexl.addin.worker
except BaseException as error:
    print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)
"""
_ACROSS, _UPRIGHT = [[0, 0, 0], [1, 1, 1], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [0, 1, 0]]


class Finding(NamedTuple):
    ok: bool
    text: str


def check(places: Places) -> Iterator[Finding]:
    if places.startup is None:
        yield Finding(False, NO_EXCEL)
        return
    findings = list(check_files(places, places.startup / ADDIN_FILE))
    yield from findings
    if all(finding.ok for finding in findings):
        yield from check_excel(places.startup / ADDIN_FILE)


def check_files(places: Places, addin: Path) -> Iterator[Finding]:
    settings, version = Settings.load(places.own), build.xlwings_version()
    if not addin.is_file():
        yield Finding(False, f"There is no add-in at {addin}. {_AGAIN}")
        return
    yield Finding(True, f"The add-in is at {addin}.")
    if settings.interpreter:
        yield _starts(settings.interpreter)
    if settings.xlwings not in ("", version):
        yield Finding(False, f"It was built with xlwings {settings.xlwings}, and {version} is installed. {_AGAIN}")
    if places.scripts:
        script = places.scripts / script_name(version)
        yield Finding(script.is_file(), f"{script} is " + ("in place." if script.is_file() else f"missing. {_AGAIN}"))
    try:
        (places.own / "queue").mkdir(parents=True, exist_ok=True)
        (places.own / "queue/probe").touch()
        (places.own / "queue/probe").unlink()
        yield Finding(True, f"The queue, the history and worker.log are in {places.own}.")
    except OSError as error:
        yield Finding(False, f"{places.own} cannot be written: {error.strerror}. Check its permissions.")


def _starts(interpreter: str) -> Finding:
    try:
        run = subprocess.run([interpreter, "-P", "-c", _PROBE], capture_output=True, timeout=120)
    except (OSError, subprocess.TimeoutExpired):
        return Finding(False, f"Its Python, {interpreter}, is gone or does not start. {_AGAIN}")
    if run.returncode:
        reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Finding(False, f"Its Python, {interpreter}, cannot load lifexl ({reason}). {_AGAIN}")
    return Finding(True, f"Its Python, {interpreter}, loads lifexl and xlwings.")


def check_excel(addin: Path) -> Iterator[Finding]:
    """Step a blinker in a scratch workbook: first through xlwings, then through the add-in."""
    import xlwings  # noqa: F401

    native.prepare_process()
    try:
        with ExitStack() as tidy:
            yield from _try_excel(addin, tidy)
    except (calls.Busy, calls.Forbidden) as error:
        yield Finding(False, str(error))
    except calls.NoExcel as error:
        yield Finding(False, f"{error} Without it, step a saved workbook with: lifexl step BOOK.xlsx")
    except LifeError as error:
        yield Finding(False, f"Excel could not be used, or macros are blocked. {error}")


def _try_excel(addin: Path, tidy: ExitStack) -> Iterator[Finding]:
    app = _running_excel() or _new_excel(tidy)
    book = _patiently(lambda: native.add_book(app))
    tidy.callback(_quietly, book.close)
    sheet = _patiently(lambda: book.sheets[0])
    _patiently(lambda: setattr(sheet.range("B2:D4"), "raw_value", _ACROSS))
    stepped = _patiently(lambda: api.step(sheet)).cells.tolist() == _cells(sheet) == _UPRIGHT
    yield Finding(stepped, f"xlwings {'stepped' if stepped else 'failed to step'} a scratch workbook in Excel.")
    _quietly(lambda: native.open_book(app, addin))  # an Excel started by a program does not load XLSTART
    _patiently(book.impl.activate)
    _patiently(lambda: native.run_macro(app, f"{quoted(addin.name)}!LifePress", "step"))
    deadline = time.monotonic() + _PRESS_SECONDS
    while _cells(sheet) != _ACROSS:
        if time.monotonic() > deadline:
            yield Finding(False, "The add-in's Step changed nothing. Look for a dialog in Excel, and read worker.log.")
            return
        time.sleep(0.2)
    yield Finding(True, "The add-in's Step went through VBA and Python, and changed the sheet.")


def _running_excel() -> Any:
    excels = _patiently(native.running_excels)
    return _patiently(lambda: native.attach(excels[0])) if excels else None


def _new_excel(tidy: ExitStack) -> Any:
    def quit_if_unused() -> None:
        if not len(app.books):  # else the user has opened a workbook in it meanwhile
            app.quit()

    if app := _patiently(native.start_excel):
        tidy.callback(_quietly, quit_if_unused)
        return app
    deadline = time.monotonic() + _PRESS_SECONDS
    while not (app := _running_excel()):
        if time.monotonic() > deadline:
            raise calls.NoExcel("Excel did not start.", "Start it yourself, open a workbook, and try again")
        time.sleep(0.5)
    return app


def _cells(sheet: Any) -> Any:
    return _patiently(lambda: api.show(sheet)).cells.tolist()


def _patiently(action: Callable[[], Any]) -> Any:
    """Wait out an Excel that is busy for a moment, and raise Busy for one that stays so."""
    deadline = time.monotonic() + BUSY_SECONDS
    while time.monotonic() < deadline:
        with suppress(calls.Busy):
            return calls.order(action, wait=False, once=True)
        time.sleep(calls.BUSY_PAUSE)
    return calls.order(action, wait=False, once=True)


def _quietly(action: Callable[[], Any]) -> None:
    with suppress(LifeError):
        _patiently(action)

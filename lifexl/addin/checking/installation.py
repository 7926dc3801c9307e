"""Checking the add-in's files and its Python, which needs no Excel."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from lifexl import __version__
from lifexl.addin.checking.findings import Finding
from lifexl.addin.packaging import build
from lifexl.addin.packaging.install import script_name
from lifexl.addin.settings import Places, Settings

_REINSTALL = "Run: lifexl addin install"
_VANISHED = "It has gone since it was installed, so a virus scanner may have taken it. Look in the scanner's quarantine"
_QUARANTINE = {"win32": ", which for Defender is Windows Security > Virus & threat protection > Protection history"}
# The probe always skips Python's exit hooks, because on Windows xlwings' hook kills each Excel that has no workbook.
_PROBE = """
import os, pathlib, sys
try:
    from lifexl.addin.worker import loading, loop, serving
    loading.load_xlwings(pathlib.Path(sys.argv[1]))
except BaseException as error:
    print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    os._exit(1)
os._exit(0)
"""


def check_files(places: Places, addin: Path) -> Iterator[Finding]:
    settings, version = Settings.load(places.own), build.xlwings_version()
    if not addin.is_file():
        vanished = f" {_VANISHED}{_QUARANTINE.get(places.system, '')}." if settings.interpreter else ""
        yield Finding(False, f"There is no add-in at {addin}.{vanished} {_REINSTALL}")
        return
    yield Finding(True, f"The add-in is at {addin}.")
    if not build.is_current(addin):
        yield Finding(False, f"It is from another version of lifexl than this one, {__version__}. {_REINSTALL}")
    if settings.interpreter:
        yield _check_interpreter(settings.interpreter, places.own)
    if settings.xlwings not in ("", version):
        yield Finding(False, f"It was built with xlwings {settings.xlwings}, and {version} is installed. {_REINSTALL}")
    if places.scripts:
        script = places.scripts / script_name(version)
        yield Finding(
            script.is_file(), f"{script} is " + ("in place." if script.is_file() else f"missing. {_REINSTALL}")
        )
    try:
        (places.own / "queue").mkdir(parents=True, exist_ok=True)
        (places.own / "queue/probe").touch()
        (places.own / "queue/probe").unlink()
        yield Finding(True, f"The queue, the history and worker.log are in {places.own}.")
    except OSError as error:
        yield Finding(False, f"{places.own} cannot be written: {error.strerror}. Check its permissions.")


def _check_interpreter(interpreter: str, own: Path) -> Finding:
    try:
        run = subprocess.run([interpreter, "-P", "-c", _PROBE, own], capture_output=True, timeout=120)
    except (OSError, subprocess.TimeoutExpired):
        return Finding(False, f"Its Python, {interpreter}, is gone or does not start. {_REINSTALL}")
    if run.returncode:
        reason = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Finding(False, f"Its Python, {interpreter}, cannot load lifexl ({reason}). {_REINSTALL}")
    return Finding(True, f"Its Python, {interpreter}, loads lifexl and xlwings.")

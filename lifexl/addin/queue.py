"""The folder through which the add-in's VBA hands presses to Python. vba/Life.bas is the other side.

A press is one file. Its name sorts by time, and it is renamed into place once whole. Each line is
one field in hexadecimal UTF-16, so no code page and no shell ever sees a workbook's name. Deleting
the file claims it, which is what VBA waits for.
"""

import os
import re
import shutil
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

STALE_SECONDS = 60  # a press dated further from now is left from a crash or a reset clock, and nobody expects it
QUIT = "quit"

_posted = count()


class Press(NamedTuple):
    """`opening` is the same for each press on a sheet until it is closed. Older add-ins leave it out."""

    command: str
    argument: str = ""
    window: str = ""
    addin: str = ""
    book: str = ""
    path: str = ""
    sheet: str = ""
    selection: str = ""
    opening: str = ""

    @property
    def target(self) -> tuple[str, str]:
        return self.path, self.sheet


class PressQueue:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.presses = folder / "queue"
        self.listening = folder / "listening"  # there while a worker runs, or was killed
        self.starting = folder / "starting"  # there from RunPython until a worker has answered
        self.forbidden = folder / "forbidden"  # there once macOS has kept Python from Excel
        self.lock = folder / "worker.lock"  # held by the one worker
        if self.presses.is_file():
            self.presses.unlink()
        # On Windows the folder takes the home folder's permissions. With 0o700, one that an administrator's
        # prompt made would be closed to the same user in Excel.
        self.presses.mkdir(mode=0o777 if sys.platform == "win32" else 0o700, parents=True, exist_ok=True)

    def waiting(self) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self.presses) if name.endswith(".press"))
        except OSError:
            return []

    def collect(self) -> list[Press]:
        """Claim the waiting presses, oldest first."""
        presses = []
        for path in (self.presses / name for name in self.waiting()):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
                continue
            try:
                lines, age = path.read_bytes().splitlines(), time.time() - path.stat().st_mtime
                path.unlink()
            except OSError:
                break  # a virus scanner has it open; later ones wait, to keep the order
            with suppress(ValueError, TypeError):
                press = Press(*(bytes.fromhex(line.decode()).decode("utf-16-be") for line in lines))
                if abs(age) < STALE_SECONDS and re.fullmatch(r"(-?[0-9]{1,18})?", press.window):
                    presses.append(press)
        return presses

    def post(self, press: Press) -> None:
        path = self.presses / f"z{time.time_ns()}-{next(_posted):09}.tmp"  # a clock may tick seldom
        path.write_bytes(b"".join(field.encode("utf-16-be").hex().encode() + b"\n" for field in press))
        path.rename(path.with_suffix(".press"))

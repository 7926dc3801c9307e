"""A test's handle on a stand-in Excel. Its methods are those of excel_process.WindowsExcel, run in that process."""

import json
import os
import subprocess
import sys
import time
from functools import partial

from tests.support.needs import ROOT


def register_library(folder):
    """Install the stand-in's type library as Excel's, and have pywin32 generate its classes from it."""
    import pythoncom
    from win32com.client import gencache, makepy

    from tests.windows.com_objects import EXCEL_LIBRARY, write_library

    write_library(path := folder / "excel.tlb")
    pythoncom.RegisterTypeLib(pythoncom.LoadTypeLib(str(path)), str(path))
    makepy.GenerateFromTypeLibSpec((EXCEL_LIBRARY, 0, 1, 2), verboseLevel=0)
    gencache.EnsureModule(EXCEL_LIBRARY, 0, 1, 2)
    return path


class StandIn:
    def __init__(self, library, environment=()):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.windows.excel_process", library],
            cwd=ROOT,
            env=os.environ | dict(environment),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.pid = self._ask("pid")

    def __getattr__(self, name):
        return partial(self._ask, name)

    def _ask(self, name, *arguments):
        print(json.dumps([name, *arguments], default=str), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "the stand-in Excel has been killed"
        answer = json.loads(line)
        assert "error" not in answer, answer["error"]
        return answer["result"]

    def wait_for_release(self):
        deadline = time.monotonic() + 40
        while held := self.references():
            assert time.monotonic() < deadline, f"still held: {held}"
            time.sleep(0.3)

    def end(self):
        self.process.communicate(timeout=120)

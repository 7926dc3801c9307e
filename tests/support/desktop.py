"""LibreOffice on a virtual screen, with the add-in loaded and a real keyboard.

Our VBA is built as it is for Excel. xlwings' VBA does not run in LibreOffice, so a RunPython of three
lines stands in for it.
"""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from lifexl.addin.packaging import build
from lifexl.templates.shortcuts import DEFAULT_KEYS
from tests.support.office import Office, run_macro, wait_for

_RUN_PYTHON = '''Attribute VB_Name = "xlwings"
Public Function RunPython(PythonCommand As String)
    Shell GetConfig("INTERPRETER"), 0, "-B -c ""import xlwings.utils;" & PythonCommand & """", {waits}
End Function
'''
_FORWARD = """Sub Key{number}
    EnableReschedule False ' as in Excel, a key waits for the running macro to end
    For Each document In StarDesktop.Components
        If document.Title = "lifexl.xlam" Then
            document.ScriptProvider.getScript("{macro}").invoke(Array(), Array(), Array())
        End If
    Next
End Sub
"""


class Desktop:
    """With `waits`, RunPython blocks as on Windows. Without, it returns at once as on a Mac."""

    def __init__(self, folder, waits=True):
        self.folder, self.home = folder, folder / "Zoë's home"
        reading, writing = os.pipe()
        self.screen = subprocess.Popen(  # with no auto-repeat, which on a busy machine makes two presses of one
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1366x900x24", "-nolisten", "tcp", "-r"],
            pass_fds=[writing],
            stderr=subprocess.DEVNULL,
        )
        os.close(writing)
        with os.fdopen(reading) as number:
            self.display = f":{number.readline().strip()}"
        site = Path(__file__).with_name("worker_site")
        environment = {"PYTHONPATH": str(site), "LIFEXL_TEST_FOLDER": str(folder), "LC_ALL": "C.UTF-8"}
        self.office = Office(folder / "profile", self.display, environment)

        sources = build.modules(build.Build("linux", sys.executable, self.home, DEFAULT_KEYS))
        sources["xlwings"] = _RUN_PYTHON.format(waits=waits)
        if not waits:  # LibreOffice passes over #If, and runs what is inside
            sources["Life"] = sources["Life"].replace("mLaunchedAt = 0 ' Here", "' Here")
        (folder / "lifexl.xlam").write_bytes(build.addin_bytes(sources, DEFAULT_KEYS))
        self.addin = self.office.open(folder / "lifexl.xlam", hidden=False)
        wait_for(lambda: len(self.bindings()) == len(DEFAULT_KEYS))  # Workbook_Open binds them one by one
        self.document = None

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=os.environ | {"DISPLAY": self.display}, capture_output=True, text=True, timeout=60
        ).stdout

    def window(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title):
        self.xdotool("windowfocus", "--sync", wait_for(lambda: self.window(title))[0])

    def open(self, path):
        self.document = self.office.open(path, hidden=False)
        self._lend_keys(self.document)
        return self.activate(self.document)

    def activate(self, document):
        self.document = document
        self.focus(re.escape(re.split(r"[^ -~]", document.Title)[-1]))
        wait_for(lambda: self.office.desktop.getCurrentComponent() == document)
        return document

    def bindings(self):
        """The keys that the add-in's OnKey has bound, and their macros."""
        keys = self.addin.getUIConfigurationManager().getShortCutManager()
        return [(key, keys.getCommandByKeyEvent(key)) for key in keys.getAllKeyEvents()]

    def _lend_keys(self, document):
        """In Excel OnKey holds for every workbook, but in LibreOffice only for the add-in's own window."""
        source = ""
        keys = document.getUIConfigurationManager().getShortCutManager()
        for number, (key, macro) in enumerate(self.bindings()):
            source += _FORWARD.format(number=number, macro=macro)
            keys.setKeyEvent(key, f"vnd.sun.star.script:Standard.Keys.Key{number}?language=Basic&location=application")
        libraries = self.office.context.ServiceManager.createInstance(
            "com.sun.star.script.ApplicationScriptLibraryContainer"
        )
        libraries.loadLibrary("Standard")
        if not libraries.getByName("Standard").hasByName("Keys"):
            libraries.getByName("Standard").insertByName("Keys", source)

    def press(self, letter, times=1):
        self.xdotool("key", "--delay", 25, *[f"ctrl+shift+{letter}"] * times)

    def ribbon(self, action):
        run_macro(self.addin, "VBAProject.Life.LifePress", action)

    def cells(self, address="B2:AE31"):
        rows = self.document.Sheets.getByIndex(0).getCellRangeByName(address).getDataArray()
        return np.array([[value == 1 for value in row] for row in rows], np.uint8)

    def wait_for_cells(self, expected, address="B2:AE31"):
        wait_for(lambda: np.array_equal(self.cells(address), expected))

    def workers(self):
        """The ids of the workers that are running."""
        listed = self.folder / "workers"
        pids = map(int, listed.read_text().split()) if listed.exists() else ()
        return [pid for pid in pids if _is_worker(pid)]

    def kill_workers(self):
        for pid in self.workers():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not self.workers())

    def close(self):
        self.office.kill()
        self.kill_workers()
        self.screen.terminate()
        self.screen.wait(30)


def _is_worker(pid):
    try:
        return b"lifexl.addin.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return False

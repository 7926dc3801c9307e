"""A LibreOffice of our own, with its own profile and pipe. Every wait has a deadline."""

import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

_DEBIAN_PACKAGES = "/usr/lib/python3/dist-packages"
_PROFILE = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">{}</oor:items>"""
_SETTING = '<item oor:path="/org.openoffice.{}"><prop oor:name="{}"><value>{}</value></prop></item>'
_SETTINGS = (
    ("Office.Common/Misc", "ShowTipOfTheDay", "false"),
    ("Office.Common/Misc", "FirstRun", "false"),
    ("Office.Common/Misc", "UseLocking", "false"),
    ("Office.Common/Security/Scripting", "MacroSecurityLevel", "0"),
    ("Setup/Product", "ooSetupLastVersion", "99.9"),
)
_FILTERS = {
    ".xlsm": "Calc MS Excel 2007 VBA XML",
    ".xlsx": "Calc MS Excel 2007 XML",
    ".xls": "MS Excel 97",
    ".ods": "calc8",
    ".html": "HTML (StarCalc)",
    ".pdf": "calc_pdf_Export",
}


def import_uno():
    """Debian's bridge works from any virtual environment of the same Python version."""
    sys.path.append(_DEBIAN_PACKAGES)
    try:
        import uno
    finally:
        sys.path.remove(_DEBIAN_PACKAGES)
    return uno


def wait_for(condition, seconds=30, pause=0.01):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(pause)
    return result


def properties(**values):
    uno = import_uno()
    return tuple(uno.createUnoStruct("com.sun.star.beans.PropertyValue", k, 0, v, 0) for k, v in values.items())


def connect(pipe):
    """The context of the LibreOffice that listens on `pipe`, or None."""
    uno = import_uno()
    here = uno.getComponentContext()
    resolver = here.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", here)
    try:
        return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
    except uno.getClass("com.sun.star.uno.Exception"):  # it is not listening yet, or dropped the call
        return None


def desktop_of(context):
    return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)


def load(desktop, path, hidden=True, allows_macros=True):
    path = Path(path)
    options = {"Hidden": hidden, "MacroExecutionMode": 4 if allows_macros else 0}
    if path.suffix == ".xlam":
        options["FilterName"] = "Calc MS Excel 2007 VBA XML"
    document = desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, properties(**options))
    assert document, f"LibreOffice could not open {path}"
    return document


def save_as(document, path, renames=False):
    """Save a copy or, as Save As does, make `path` the document's file."""
    (document.storeAsURL if renames else document.storeToURL)(
        path.as_uri(), properties(FilterName=_FILTERS[path.suffix])
    )
    return path


def run_macro(document, name, *arguments):
    script = document.getScriptProvider().getScript(f"vnd.sun.star.script:{name}?language=Basic&location=document")
    return script.invoke(arguments, (), ())[0]


def add_macros(document, source):
    """Put VBA into `document`, as the module Standard.Classic."""
    libraries = document.BasicLibraries
    library = (
        libraries.getByName("Standard") if libraries.hasByName("Standard") else libraries.createLibrary("Standard")
    )
    libraries.VBACompatibilityMode = True
    library.insertByName("Classic", f"Option VBASupport 1\n{source}")


class Office:
    running = set()  # noqa: RUF012

    def __init__(self, folder, display=None, environment=(), locale=None):
        self.pipe = f"lifexl{uuid.uuid4().hex}"
        (folder / "user").mkdir(parents=True)
        regional = [("Setup/L10N", "ooSetupSystemLocale", locale)] if locale else []
        settings = "".join(_SETTING.format(*setting) for setting in (*_SETTINGS, *regional))
        (folder / "user/registrymodifications.xcu").write_text(_PROFILE.format(settings))
        screen = {"DISPLAY": display, "SAL_USE_VCLPLUGIN": "gen"} if display else {}
        self.process = subprocess.Popen(
            [
                "soffice",
                f"-env:UserInstallation={folder.as_uri()}",
                f"--accept=pipe,name={self.pipe};urp;",
                *("--norestore", "--nologo", "--nodefault", *(() if display else ("--headless",))),
            ],
            env=os.environ | screen | dict(environment) | {"LIFEXL_TEST_PIPE": self.pipe},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.context = wait_for(lambda: connect(self.pipe), 120, 0.2)
        self.desktop = desktop_of(self.context)
        self.running.add(self)

    def has_crashed(self):
        try:
            self.desktop.getComponents()
        except Exception:
            return True
        return False

    def open(self, path, hidden=True, allows_macros=True):
        return load(self.desktop, path, hidden, allows_macros)

    def convert(self, path, out, change=None):
        document = self.open(path)
        try:
            if change:
                change(document)
            return save_as(document, out)
        finally:
            document.close(True)

    def kill(self):
        self.running.discard(self)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(30)

"""The first release's add-in, from tests/released/addin-1.zip: its own VBA, and a history and settings that it wrote.

The history is of soup(12, 12) at B2, with a formula in C3, stepped five generations as one change.
"""

import os
import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

from lifexl.addin.packaging import build
from lifexl.templates.shortcuts import DEFAULT_KEYS
from tests.support.needs import ROOT

_ARCHIVE = ROOT / "tests/released/addin-1.zip"
_IMPORT = r'import xlwings.utils;xlwings.utils.prepare_sys_path(\""" & PYTHONPATH & "\""); " & PythonCommand'


def addin_bytes(interpreter, folder):
    """xlwings' VBA is not ours to keep, so it is today's, with the import that the first release left in."""
    with zipfile.ZipFile(_ARCHIVE) as archive:
        sources = {name[4:]: archive.read(name).decode() for name in archive.namelist() if name.startswith("vba/")}
    built = sources["LifeBuilt"].replace(b"FOLDER".hex(), os.fsencode(folder).hex())
    for word, path in (("PYTHON", interpreter), ("FOLDER", folder)):
        spelled = "\n".join(build.vba_text("", str(path))[2:-3])
        built = re.sub(rf'    s = s & "{word}', lambda match: f'{spelled}\n    s = s & "', built)  # noqa: B023
    theirs = build.modules(build.Build("win32", "", Path(), DEFAULT_KEYS))["xlwings"]
    assert theirs.count('-c """ & PythonCommand') == 1
    theirs = theirs.replace('-c """ & PythonCommand', f'-c ""{_IMPORT}')
    return build.addin_bytes(sources | {"LifeBuilt": built, "xlwings": theirs}, DEFAULT_KEYS)


def put_files(folder, workbook):
    with zipfile.ZipFile(_ARCHIVE) as archive:
        archive.extractall(folder, ["history-1.sqlite", "settings.json"])
    with closing(sqlite3.connect(folder / "history-1.sqlite")) as db, db:
        for table in ("sheets", "changes"):
            db.execute(f"UPDATE {table} SET key = replace(key, 'PATH', ?)", (str(workbook),))

"""The first release's add-in, from tests/released/addin-1.zip: its own VBA, and a history and settings that it wrote.

The history is of soup(12, 12) at B2, with a formula in C3, stepped five generations as one change.
"""

import os
import re
import sqlite3
import zipfile
from contextlib import closing

from lifexl.addin.packaging import build
from lifexl.templates.shortcuts import DEFAULT_KEYS
from tests.support.needs import ROOT

_ARCHIVE = ROOT / "tests/released/addin-1.zip"
# How the first release changed xlwings' VBA, as far as it bears on a press. It left in the import of xlwings.
_PATCHES = (
    (r'PROJECT_NAME As String = "myaddin"', 'PROJECT_NAME As String = "lifexl"'),
    (r"(?s)^Function GetConfig(FromSheet)?\(.*?^End Function\n", ""),
    (r"^( +PYTHONPATH = )AddExcelDir & .*$", r'\1"false"'),
    (r'" -B -c ""import xlwings', '" -P -B -c ""import xlwings'),
    (r'" --wb=" & """" & ActiveWorkbook\.Name', '" --wb=" & """" & PROJECT_NAME'),
    ("ActiveWorkbook", "ThisWorkbook"),
)


def addin_bytes(interpreter, folder):
    """xlwings' VBA is not ours to keep, so it is made again from the installed xlwings."""
    with zipfile.ZipFile(_ARCHIVE) as archive:
        sources = {name[4:]: archive.read(name).decode() for name in archive.namelist() if name.startswith("vba/")}
    built = sources["LifeBuilt"].replace(b"FOLDER".hex(), os.fsencode(folder).hex())
    for word, path in (("PYTHON", interpreter), ("FOLDER", folder)):
        spelled = "\n".join(build.vba_text("", str(path))[2:-3])
        built = re.sub(rf'    s = s & "{word}', lambda match: f'{spelled}\n    s = s & "', built)  # noqa: B023
    theirs = build.xlwings_file("xlwings_custom_addin.bas").read_text("latin-1")
    for pattern, replacement in _PATCHES:
        theirs, count = re.subn(pattern, replacement, theirs, flags=re.M)
        assert count
    return build.addin_bytes(sources | {"LifeBuilt": built, "xlwings": theirs}, DEFAULT_KEYS)


def put_files(folder, workbook):
    with zipfile.ZipFile(_ARCHIVE) as archive:
        archive.extractall(folder, ["history-1.sqlite", "settings.json"])
    with closing(sqlite3.connect(folder / "history-1.sqlite")) as db, db:
        for table in ("sheets", "changes"):
            db.execute(f"UPDATE {table} SET key = replace(key, 'PATH', ?)", (str(workbook),))

"""A history and settings that the first release's add-in wrote, from tests/released/addin-1.zip.

The history is of soup(12, 12) at B2, with a formula in C3, stepped five generations as one change.
"""

import sqlite3
import zipfile
from contextlib import closing

from tests.support.needs import ROOT

_ARCHIVE = ROOT / "tests/released/addin-1.zip"


def put_files(folder, workbook):
    with zipfile.ZipFile(_ARCHIVE) as archive:
        archive.extractall(folder, ["history-1.sqlite", "settings.json"])
    with closing(sqlite3.connect(folder / "history-1.sqlite")) as db, db:
        for table in ("sheets", "changes"):
            db.execute(f"UPDATE {table} SET key = replace(key, 'PATH', ?)", (str(workbook),))

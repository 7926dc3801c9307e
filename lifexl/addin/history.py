"""What the add-in remembers of each sheet: changes to undo, and a plain workbook's generation.

It is one SQLite file, so it outlives the worker. It is only ever a convenience: if any of it cannot be read,
it is started afresh, and if it cannot be written, it is kept in memory.
"""

import hashlib
import logging
import sqlite3
import time
import traceback
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from lifexl.addin.snapshots import Snapshot, from_row, loaded, serialised, to_row
from lifexl.life.dying import as_bytes
from lifexl.life.grid import Grid

MOST_CHANGES = 200
MOST_SHEETS = 50
MOST_BYTES = 200_000_000

_Method = TypeVar("_Method", bound=Callable[..., Any])
_DAMAGE = (sqlite3.Error, zlib.error, ValueError, TypeError, AttributeError)
_OUT_OF_REACH = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")

_TABLES = """
CREATE TABLE IF NOT EXISTS sheets (
    key TEXT PRIMARY KEY, used REAL, area TEXT, excel INTEGER, generation TEXT, digest TEXT, start BLOB);
CREATE TABLE IF NOT EXISTS changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT, generation TEXT, spellings TEXT,
    codes BLOB, cells BLOB, ages BLOB, start BLOB);
CREATE INDEX IF NOT EXISTS changes_by_key ON changes (key);
CREATE TABLE IF NOT EXISTS openings (key TEXT PRIMARY KEY, token TEXT, file TEXT, last_saved_change INTEGER);
"""
_LATER_COLUMNS = ("outside", "start_outside")  # of changes, which the first release's files lack
_SNAPSHOT = "generation, spellings, codes, cells, ages, start, outside, start_outside"
_SNAPSHOTS = f"SELECT {_SNAPSHOT} FROM changes WHERE"
_UNSAVED = "key = ?1 AND id > (SELECT last_saved_change FROM openings WHERE key = ?1)"


class Latest(NamedTuple):
    """The board as the add-in last left it. `excel` is the number of that Excel's process."""

    area: str
    excel: int
    generation: int
    digest: str
    start: Grid | None


class Opening(NamedTuple):
    """Tells one workbook from another at the same path. Either part is empty if it is not known.

    `token` is from the add-in's VBA, and lasts until the sheet is closed. `file` changes with each save.
    """

    token: str = ""
    file: str = ""


def digest(cells: Grid) -> str:
    return hashlib.blake2b(as_bytes(cells), digest_size=16).hexdigest()


def _healing(method: _Method) -> _Method:
    @wraps(method)
    def attempt(history: "History", *arguments: object) -> Any:
        try:
            return method(history, *arguments)
        except _DAMAGE as error:
            history.start_afresh(error)
            return method(history, *arguments)

    return cast(_Method, attempt)


class History:
    def __init__(self, folder: Path) -> None:
        self._path, self._db = folder / "history-1.sqlite", sqlite3.connect(":memory:")
        try:
            self._open(self._path)
        except _DAMAGE as error:
            self.start_afresh(error)

    def _open(self, path: Path | str) -> None:
        self._db.close()
        self._db = sqlite3.connect(path, timeout=10)
        self._db.executescript(f"PRAGMA auto_vacuum = FULL; PRAGMA synchronous = OFF; {_TABLES}")
        present = {name for (name,) in self._db.execute("SELECT name FROM pragma_table_info('changes')")}
        for column in _LATER_COLUMNS:
            if column not in present:
                self._db.execute(f"ALTER TABLE changes ADD COLUMN {column} TEXT")

    def start_afresh(self, cause: Exception) -> None:
        logging.getLogger("lifexl").warning("the history is started afresh: %s", repr(cause))
        traceback.clear_frames(cause.__traceback__)  # a cursor there keeps the file open, and on Windows undeletable
        self.close()
        if not getattr(cause, "sqlite_errorname", "").startswith(_OUT_OF_REACH):  # then the file itself is sound
            with suppress(OSError, sqlite3.Error):
                self._path.unlink(missing_ok=True)
                self._open(self._path)
                return
        self._open(":memory:")

    def close(self) -> None:
        self._db.close()

    @_healing
    def latest(self, key: str) -> Latest | None:
        query = "SELECT area, excel, generation, digest, start FROM sheets WHERE key = ?"
        row = self._db.execute(query, (key,)).fetchone()
        return row and Latest(row[0], row[1], int(row[2]), row[3], loaded(row[4]))

    @_healing
    def opening(self, key: str) -> Opening:
        row = self._db.execute("SELECT token, file FROM openings WHERE key = ?", (key,)).fetchone()
        return Opening(*row or ())

    @_healing
    def keys_used_before(self, moment: float) -> list[str]:
        """The most recent first."""
        rows = self._db.execute("SELECT key FROM sheets WHERE used <= ? ORDER BY used DESC", (moment,))
        return [str(key) for (key,) in rows]

    def note(self, key: str, latest: Latest, opening: Opening, undone_by: Iterable[Snapshot] = ()) -> None:
        """Record where the board now stands, and the snapshots that undo the way there."""
        self._note(key, latest, opening, [(key, *to_row(snapshot)) for snapshot in undone_by])

    @_healing
    def _note(self, key: str, latest: Latest, opening: Opening, changes: list[tuple[object, ...]]) -> None:
        area, excel, generation, cells, start = latest
        with self._db as db:
            row = (key, time.time(), area, excel, str(generation), cells, serialised(start))
            db.execute("INSERT OR REPLACE INTO sheets VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            if not db.execute("UPDATE openings SET token = ?2 WHERE key = ?1 AND file = ?3", (key, *opening)).rowcount:
                newest = "SELECT coalesce(max(id), 0) FROM changes"
                db.execute(f"INSERT OR REPLACE INTO openings VALUES (?, ?, ?, ({newest}))", (key, *opening))
            db.executemany("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", changes)
            if changes:
                self._trim(key)

    def _trim(self, key: str) -> None:
        db = self._db
        newest = "SELECT id FROM changes WHERE key = ?1 ORDER BY id DESC LIMIT ?2"
        db.execute(f"DELETE FROM changes WHERE key = ?1 AND id NOT IN ({newest})", (key, MOST_CHANGES))
        recent = "SELECT key FROM sheets ORDER BY used DESC LIMIT ?"
        if db.execute(f"DELETE FROM sheets WHERE key NOT IN ({recent})", (MOST_SHEETS,)).rowcount:
            for table in ("changes", "openings"):
                db.execute(f"DELETE FROM {table} WHERE key NOT IN (SELECT key FROM sheets)")
        in_use = (
            "SELECT (page_count - freelist_count) * page_size "
            "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )
        while db.execute(in_use).fetchone()[0] > MOST_BYTES:
            if not db.execute("DELETE FROM changes WHERE id = (SELECT min(id) FROM changes)").rowcount:
                break

    @_healing
    def last_change(self, key: str) -> Snapshot | None:
        return from_row(self._db.execute(f"{_SNAPSHOTS} key = ? ORDER BY id DESC LIMIT 1", (key,)).fetchone())

    @_healing
    def drop_last_change(self, key: str) -> None:
        with self._db as db:
            db.execute("DELETE FROM changes WHERE id = (SELECT max(id) FROM changes WHERE key = ?)", (key,))

    @_healing
    def first_unsaved_change(self, key: str) -> Snapshot | None:
        """It holds the board as it was when the workbook had just been saved, unless the user then edited it."""
        return from_row(self._db.execute(f"{_SNAPSHOTS} {_UNSAVED} ORDER BY id LIMIT 1", (key,)).fetchone())

    @_healing
    def drop_unsaved_changes(self, key: str) -> None:
        with self._db as db:
            db.execute(f"DELETE FROM changes WHERE {_UNSAVED}", (key,))

    @_healing
    def forget(self, key: str) -> None:
        with self._db as db:
            for table in ("sheets", "changes", "openings"):
                db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))

    @_healing
    def copy(self, old: str, new: str) -> None:
        """For a workbook that was saved under a new name. The file that it left behind keeps its history too."""
        self.forget(new)
        with self._db as db:
            columns = "used, area, excel, generation, digest, start"
            db.execute(f"INSERT INTO sheets SELECT ?2, {columns} FROM sheets WHERE key = ?1", (old, new))
            db.execute(
                f"INSERT INTO changes SELECT NULL, ?2, {_SNAPSHOT} FROM changes WHERE key = ?1 ORDER BY id", (old, new)
            )
            db.execute("INSERT INTO openings SELECT ?2, token, '', 0 FROM openings WHERE key = ?1", (old, new))
            db.execute("UPDATE openings SET token = 'closed' WHERE key = ?", (old,))

"""The files that changes in place have replaced, kept in the user's own folder so that they can be put back.

Each is one file, named by a digest of its path and the time. Its first line is JSON, and the rest is the old
file. The line has the digest of that, to notice damage, and of the new file, to notice a change by someone else.
"""

import hashlib
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

from lifexl.errors import FileError

SETTING = "LIFEXL_UNDO"  # `off`, or a folder to use in place of the usual one
MOST_PER_FILE, MOST_FILES, MOST_BYTES, MOST_DAYS = 50, 500, 500_000_000, 30

_NAME = re.compile(r"([0-9a-f]{32})-([0-9]{20})\.undo")


class Kept(NamedTuple):
    """`options` are those with which the board was read."""

    entry: Path
    data: bytes
    replaced_by: str
    options: dict[str, Any]


def folder() -> Path | None:
    setting = os.environ.get(SETTING, "").strip()
    if setting.lower() in ("off", "0", "no", "false"):
        return None
    return Path(setting) if os.path.isabs(setting) else platformdirs.user_cache_path("lifexl", appauthor=False) / "undo"


def digest(chunks: Iterable[bytes]) -> str:
    summary = hashlib.sha256()
    for chunk in chunks:
        summary.update(chunk)
    return summary.hexdigest()[:32]


def _key(path: Path) -> str:
    return digest([os.fsencode(os.path.normcase(os.path.realpath(path)))])


def _entries(home: Path) -> list[re.Match[str]]:
    """Newest first."""
    return sorted(filter(None, map(_NAME.fullmatch, os.listdir(home))), key=lambda name: name[2], reverse=True)


@contextmanager
def keeping(path: Path, old: bytes, new: list[bytes], options: dict[str, Any]) -> Iterator[list[str]]:
    """Keep `old` while `path` is saved, and drop it again if that fails. Gives notes."""
    home = folder()
    if home is None or len(old) > MOST_BYTES:
        yield [] if home is None else ["this change cannot be undone, as the file is too large to keep"]
        return
    entry, notes = None, []
    try:
        # On Windows the user's own folder is private already, and this mode would lock out all but an administrator.
        home.mkdir(0o777 if sys.platform == "win32" else 0o700, parents=True, exist_ok=True)
        entries = _entries(home)
        now = max(time.time_ns(), int(entries[0][2]) + 1 if entries else 0)  # even if the clock was put back
        entry = home / f"{_key(path)}-{now:020}.undo"
        header = {"old": digest([old]), "new": digest(new), "options": options}
        with open(entry, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.writelines([json.dumps(header).encode(), b"\n", old])
    except OSError as error:
        _remove(entry)
        notes.append(f"this change cannot be undone, as {home} cannot be written ({error.strerror})")
    try:
        yield notes
    except BaseException:
        _remove(entry)
        raise
    with suppress(OSError):
        _trim(home)


def _remove(entry: Path | None) -> None:
    if entry:
        with suppress(OSError):
            entry.unlink()


def _trim(home: Path) -> None:
    oldest = time.time_ns() - MOST_DAYS * 86_400 * 10**9
    per_file: dict[str, int] = {}
    count = size = 0
    for name in _entries(home):
        per_file[name[1]] = per_file.get(name[1], 0) + 1
        if per_file[name[1]] <= MOST_PER_FILE:
            count, size = count + 1, size + os.stat(os.path.join(home, name[0])).st_size
        is_over = count > MOST_FILES or (size > MOST_BYTES and count > 1) or per_file[name[1]] > MOST_PER_FILE
        if is_over or int(name[2]) < oldest:
            _remove(home / name[0])


def last(path: Path) -> Kept:
    """What `path` was before its last change that has not been undone."""
    home, key, entry = folder(), _key(path), None
    if home is None:
        raise FileError(f"cannot be put back, as {SETTING} is off.", "Unset it to keep later changes", subject=path)
    with suppress(OSError):
        entry = next((home / name[0] for name in _entries(home) if name[1] == key), None)
    if entry is None:
        raise FileError(
            f"has no change to undo. lifexl keeps the last {MOST_PER_FILE} that it made to a file in place, "
            f"for {MOST_DAYS} days, under the name and folder that the file had then.",
            subject=path,
        )
    try:
        line, _, data = entry.read_bytes().partition(b"\n")
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.", "Check its permissions", subject=entry) from None
    with suppress(ValueError, KeyError, TypeError):
        header = json.loads(line)
        if header["old"] == digest([data]):
            return Kept(entry, data, str(header["new"]), dict(header["options"]))
    _remove(entry)
    raise FileError(
        "is left as it is, since the copy that was kept of it is damaged.",
        "Undo again to go back to the one before",
        subject=path,
    )


def forget(kept: Kept) -> None:
    _remove(kept.entry)

"""Copies of the files that lifexl has replaced, kept in the user's cache folder so that they can be put back.

Each copy is an *entry*: one file, named by a digest of the original's path and by the time. Its first line is a JSON
header, and the rest is the old file. The header has the old file's digest, to detect a damaged entry, and the new
file's digest, to detect a later change by someone else. It also has the old file's permissions.
"""

import errno
import hashlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from lifexl.errors import FileError
from lifexl.storage import files
from lifexl.storage.permissions import Original

SETTING = "LIFEXL_UNDO"  # an environment variable: `off`, or a folder to use in place of the usual one
MOST_PER_FILE, MOST_FILES, MOST_BYTES, MOST_DAYS = 50, 500, 500_000_000, 30
UNKNOWN = "unknown"  # stands for the new file's digest when that was lost with a damaged entry

_PRIVATE = [0o600, -1]  # the permissions of a file whose entry does not record them
_NAME = re.compile(r"([0-9a-f]{32})-([0-9]{20})\.undo")


class Kept(NamedTuple):
    """A copy that can be put back.

    `replaced_by` is the digest of the file that replaced it, and `options` are those with which the board was read.
    """

    entry: Path
    data: bytes
    replaced_by: str
    options: dict[str, Any]
    original: Original


def folder() -> Path | None:
    """Return the folder that holds the entries, or None if undo is off."""
    setting = os.environ.get(SETTING, "").strip()
    if setting.lower() in ("off", "0", "no", "false"):
        return None
    if setting.lower() in ("", "on", "1", "yes", "true"):
        return _usual_folder()
    return Path(os.path.abspath(os.path.expanduser(setting)))


def _usual_folder() -> Path:
    return files.cache_folder() / "undo"


def digest(chunks: Iterable[bytes]) -> str:
    summary = hashlib.sha256()
    for chunk in chunks:
        summary.update(chunk)
    return summary.hexdigest()[:32]


def key(path: Path) -> str:
    """Return a digest of the path, which is the same however the path is spelled."""
    return digest([os.fsencode(os.path.normcase(os.path.realpath(path)))])


def _entries(home: Path) -> list[re.Match[str]]:
    """Return a match of `_NAME` for each entry, newest first. Group 1 is the path's digest, and group 2 the time."""
    return sorted(filter(None, map(_NAME.fullmatch, os.listdir(home))), key=lambda name: name[2], reverse=True)


@contextmanager
def keeping(
    path: Path, new: str, old: bytes | None = None, options: dict[str, Any] | None = None
) -> Iterator[list[str]]:
    """Keep a copy of `path` while the caller replaces it, and yield notes.

    `new` is the digest of the file that replaces it. `old` is its content, if the caller has already read that.
    """
    remove_expired()
    home, entry, notes = folder(), None, []
    if home and path.is_file():
        try:
            entry = _keep(home, path, old, new, options or {})
        except OSError as error:
            notes.append(f"this change cannot be undone, as no copy could be kept in {home} ({error.strerror})")
    before = files.fingerprint(path)
    try:
        yield notes
    except BaseException:
        if files.fingerprint(path) == before:  # if it differs, the file was saved just before a Ctrl-C
            _remove(entry)
        raise
    if home and entry:
        with suppress(OSError):
            _trim(home)


def _keep(home: Path, path: Path, old: bytes | None, new: str, options: dict[str, Any]) -> Path | None:
    """Write an entry for `path`, and return the entry's path. A file that stays the same needs none."""
    info = path.stat()
    if info.st_size > MOST_BYTES:
        raise OSError(errno.EFBIG, "the file is too large to keep")
    old = path.read_bytes() if old is None else old
    header = {"old": digest([old]), "new": new, "options": options, "access": [info.st_mode, info.st_gid]}
    if header["old"] == new:
        return None
    files.make_private_folder(home)
    entries = _entries(home)
    now = max(time.time_ns(), int(entries[0][2]) + 1 if entries else 0)  # newest, even if the clock was put back
    entry = home / f"{key(path)}-{now:020}.undo"
    try:
        _write(entry, "xb", header, old)
    except OSError:
        _remove(entry)
        raise
    return entry


def _write(entry: Path, mode: str, header: dict[str, Any], data: bytes) -> None:
    with open(entry, mode, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines([json.dumps(header).encode(), b"\n", data])


def _read(entry: Path) -> tuple[dict[str, Any], bytes]:
    """Return an entry's header and the old file's bytes. The header is empty if it is damaged."""
    try:
        line, _, data = entry.read_bytes().partition(b"\n")
    except OSError as error:
        raise FileError(f"cannot be read: {error.strerror}.", "Check its permissions", subject=entry) from None
    with suppress(ValueError, KeyError, TypeError, OverflowError):
        header = json.loads(line)
        mode, group = map(int, dict(header).get("access", _PRIVATE))
        old, new, options = header["old"], str(header["new"]), dict(header["options"])
        return {"old": old, "new": new, "options": options, "access": [mode, group]}, data
    return {}, data


def _remove(entry: Path | None) -> None:
    if entry:
        with suppress(OSError):
            entry.unlink()


def remove_expired() -> None:
    """Remove the entries that are too old, of any file. The usual folder is cleared even if it is no longer in use."""
    oldest = time.time_ns() - MOST_DAYS * 86_400 * 10**9
    for home in {_usual_folder(), folder() or _usual_folder()}:
        with suppress(OSError):
            for name in _entries(home):
                # The time in the name is too late if the clock has been put back.
                if min(int(name[2]), os.stat(os.path.join(home, name[0])).st_mtime_ns) < oldest:
                    _remove(home / name[0])


def _trim(home: Path) -> None:
    """Remove the oldest entries that exceed the limits on number and size."""
    per_file: dict[str, int] = {}
    count = size = 0
    for name in _entries(home):
        per_file[name[1]] = per_file.get(name[1], 0) + 1
        if per_file[name[1]] <= MOST_PER_FILE:
            count, size = count + 1, size + os.stat(os.path.join(home, name[0])).st_size
        if count > MOST_FILES or (size > MOST_BYTES and count > 1) or per_file[name[1]] > MOST_PER_FILE:
            _remove(home / name[0])


def last(path: Path, current: str) -> Kept:
    """Return the copy of `path` from before its last change that has not been undone.

    `current` is the file's digest now. Entries left by killed runs are removed and skipped. A damaged entry is
    removed, and a FileError is raised.
    """
    remove_expired()
    home, wanted, entries = folder(), key(path), []
    if home is None:
        raise FileError(f"cannot be put back, as {SETTING} is off.", "Unset it to keep later changes", subject=path)
    with suppress(OSError):
        entries = [home / name[0] for name in _entries(home) if name[1] == wanted]
    for entry, earlier in zip_longest(entries, entries[1:]):
        header, data = _read(entry)
        if header and header["old"] == current != header["new"]:  # the run was killed before it saved the file
            _remove(entry)
            continue
        if header and header["old"] == digest([data]):
            return Kept(entry, data, header["new"], header["options"], Original(*header["access"]))
        _remove(entry)
        earlier_header, earlier_data = _read(earlier) if earlier else ({}, b"")
        if not header and earlier_header.get("new") == current:  # the run was killed while writing this entry
            continue
        if earlier_header:  # so that the next undo does not take the lost change for someone else's
            with suppress(OSError):
                _write(earlier, "wb", earlier_header | {"new": header.get("new", UNKNOWN)}, earlier_data)
        raise FileError(
            "is left as it is, since the copy that was kept of it is damaged.",
            "Undo again to go back to the one before" if earlier else "Restore it from a backup",
            subject=path,
        )
    raise FileError(
        f"has no change to undo. lifexl keeps the last {MOST_PER_FILE} that it made to a file, "
        f"for {MOST_DAYS} days, under the name and folder that the file had then.",
        subject=path,
    )


def forget(kept: Kept) -> None:
    """Remove an entry once it has been put back."""
    _remove(kept.entry)

"""Finding the files that a class has handed in, at any depth of folders and zips. A zip is only read in memory."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lifexl.classwork.names import one_line
from lifexl.errors import FileError, LifeError
from lifexl.storage import files
from lifexl.storage.sources import READ_ONLY_SUFFIXES

MOST_FILES, MOST_ZIPS_DEEP = 10_000, 3
MOST_BYTES_EACH, MOST_BYTES_UNZIPPED = 100_000_000, 1_000_000_000

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".xltm", *READ_ONLY_SUFFIXES)
# What Windows, macOS, Excel and LibreOffice leave beside people's files. It is nobody's work, so it is not mentioned.
_LITTER = re.compile(r"(?i)__macosx|\._.*|\.ds_store|~\$.*|\.~lock\..*#|thumbs\.db|desktop\.ini")
_UTF8_NAME, _ENCRYPTED = 0x800, 1


class Found(NamedTuple):
    """One file. `title` is what messages call it, and `on_disk` is the file itself or the zip that holds it.

    `parts` are the folders down to it, and its name. The first `given` of them are those that the user typed. `read`
    returns its bytes, or raises a LifeError. It `is_wanted` if it is a workbook, or was named by the user, or is a zip
    or a folder that cannot be opened.
    """

    title: str
    parts: tuple[str, ...]
    given: int
    on_disk: Path
    read: Callable[[], bytes]
    is_wanted: bool

    def inside(self, parts: Sequence[str], read: Callable[[], bytes]) -> "Found":
        """Return the file at `parts` in this folder or zip."""
        is_wanted = parts[-1].lower().endswith(_WORKBOOK_SUFFIXES)
        return Found(os.path.join(self.title, *parts), (*self.parts, *parts), self.given, self.on_disk, read, is_wanted)

    def failed(self, error: LifeError) -> "Found":
        def fail() -> bytes:
            raise error

        return self._replace(read=fail, is_wanted=True)


def collect(paths: Sequence[Path]) -> list[Found]:
    """Return every file in or among `paths`, once."""
    found, search = [], _Search()
    for path in paths:
        parts = Path(os.path.abspath(path)).parts
        for file in search.on_disk(Found(str(path), parts, len(parts), path, partial(_read, path), is_wanted=True)):
            found.append(file)
            if len(found) > MOST_FILES:
                raise FileError(f"has over {MOST_FILES:,} files in it.", "Mark one class at a time", subject=path)
    return found


def _read(path: Path) -> bytes:
    if not os.path.lexists(path):
        raise FileError("matches no file.", "Check the name", subject=path)
    return files.read(path)


class _Search:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._bytes_left = MOST_BYTES_UNZIPPED

    def on_disk(self, found: Found) -> Iterator[Found]:
        path = found.on_disk
        if (real := os.path.normcase(os.path.realpath(path))) in self._seen:
            return
        self._seen.add(real)
        if not os.path.isdir(path):
            yield from self._opened(found, depth=0)
            return
        try:
            names = sorted(name for name in os.listdir(path) if not _LITTER.fullmatch(name))
        except OSError as error:
            yield found.failed(FileError(f"cannot be read: {error.strerror}.", "Check its permissions", subject=path))
            return
        for name in names:
            file = found.inside([name], partial(_read, path / name))._replace(
                title=str(path / name), on_disk=path / name
            )
            is_hidden_folder = name.startswith(".") and os.path.isdir(file.on_disk)
            yield from [file._replace(is_wanted=False)] if is_hidden_folder else self.on_disk(file)

    def _opened(self, found: Found, depth: int) -> list[Found]:
        """Return the files in `found` if it is a zip, and otherwise `found` itself."""
        if not found.parts[-1].lower().endswith(".zip"):
            return [found]
        try:
            members = self._members(found, depth)
        except LifeError as error:
            return [found.failed(error)]
        return [file for member in members for file in self._opened(member, depth + 1)]

    def _members(self, found: Found, depth: int) -> list[Found]:
        def past_limit(what: str) -> FileError:
            return FileError(f"is past the limit of {what}.", "Unzip it, and mark the folder", subject=found.title)

        if depth == MOST_ZIPS_DEEP:
            raise past_limit(f"{MOST_ZIPS_DEEP} zips inside each other")
        data = found.read()
        with _explaining_bad_zip(found.title):
            archive = zipfile.ZipFile(io.BytesIO(data))
        if "[Content_Types].xml" in archive.namelist():  # a workbook that was renamed
            return [found._replace(parts=(*found.parts, "worksheet.xlsx"), is_wanted=True)]
        if len(archive.filelist) > MOST_FILES:
            raise past_limit(f"{MOST_FILES:,} files in a zip")
        members, size = [], 0
        for entry in archive.filelist:
            parts = _parts_of(entry)
            if parts and not entry.filename.endswith(("/", "\\")) and not any(map(_LITTER.fullmatch, parts)):
                members.append(found.inside(parts, partial(_unzip, archive, entry, os.path.join(found.title, *parts))))
                is_read = members[-1].is_wanted or parts[-1].lower().endswith(".zip")
                size += entry.file_size if is_read and entry.file_size <= MOST_BYTES_EACH else 0
        if size > self._bytes_left:
            raise past_limit("1 GB of unzipped workbooks")
        self._bytes_left -= size
        if not members:
            raise FileError("has no files in it.", "Download it again", subject=found.title)
        return sorted(members, key=lambda member: member.parts)


def _parts_of(entry: zipfile.ZipInfo) -> list[str]:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return [one_line(part).replace(":", " ") for part in re.split(r"[/\\]", name) if part.strip(". ")]


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, title: str) -> bytes:
    if entry.file_size > MOST_BYTES_EACH:
        raise FileError("is past the limit of 100 MB for a file in a zip.", "Unzip it first", subject=title)
    if entry.flag_bits & _ENCRYPTED:
        raise FileError("is in a zip that has a password.", "Unzip it, and mark the folder", subject=title)
    if not entry.file_size:
        raise FileError("is empty (0 bytes).", "Ask for it again", subject=title)
    with _explaining_bad_zip(title), archive.open(entry) as file:
        return file.read(entry.file_size)


@contextmanager
def _explaining_bad_zip(title: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError:
        raise FileError("is compressed in a way that lifexl cannot read.", "Unzip it first", subject=title) from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, OverflowError):
        raise FileError("is damaged or cut short.", "Download the zip again", subject=title) from None

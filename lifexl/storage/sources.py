"""What a file is, going by its content, and the back end that opens it."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from lifexl.backends.xlsx.package import Damaged, Package, TooLarge
from lifexl.backends.xlsx.workbook import WORKBOOK_TYPES, FileBook
from lifexl.errors import FileError, UsageError
from lifexl.life.formats import BadPattern, is_pattern_text, read_pattern
from lifexl.sheet.protocol import Book
from lifexl.storage import files

if TYPE_CHECKING:
    from lifexl.life.pattern import Pattern

READ_ONLY_SUFFIXES = (".xls", ".xlsb", ".ods")

_PATTERN_SUFFIXES = (".rle", ".cells", ".lif", ".life", ".mc")
_LONG_TEXT = 10_000_000  # characters
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


@dataclass(frozen=True)
class Source:
    """An opened file. `finish` gives its bytes with all changes, and notes; without it, it is only read."""

    content: "Book | Pattern"
    kind: str
    finish: Callable[[], tuple[list[bytes], list[str]]] | None = None
    hides_errors: bool = False
    data: bytes = b""


@contextmanager
def explaining_damage(title: object) -> Iterator[None]:
    """Workbook parts are read as they are needed, so damage can come to light at any time."""
    try:
        yield
    except Damaged as error:
        raise FileError(
            f"{title} is damaged: {error}. Get a fresh copy, or use File > Open > Open and Repair in Excel."
        ) from None
    except TooLarge as error:
        raise FileError(
            f"is past a limit: {error}.", "Copy the board to a workbook of its own", subject=title
        ) from None


def typed_source(target: object) -> Source | None:
    """Standard input for `-`, or the pattern that `target` spells out. None for the name of a file or a pattern."""
    if not isinstance(target, str):
        return None
    if target == "-":
        if sys.stdin is None:
            raise FileError("There is no standard input to read.", "Name a file")
        data = sys.stdin.buffer.read() if hasattr(sys.stdin, "buffer") else sys.stdin.read().encode()
        if not data.strip():
            raise FileError("Standard input is empty.", "Pipe a pattern into it", "name a file")
        source = source_of(data, Path("stdin"), as_grid=False)
        return replace(source, kind=f"{source.kind} on standard input", finish=None)
    if not is_pattern_text(target) or os.path.lexists(target):
        return None
    return Source(pattern_in(target), "a pattern given as text")


def pattern_in(text: str, title: str = "The text") -> "Pattern":
    """The pattern that somebody typed or pasted."""
    try:
        pattern = read_pattern(text, text.strip() if re.fullmatch(r"\s*x\w{1,28}\s*", text) else "pattern")
    except BadPattern as error:
        raise UsageError(f"{title} {error}.") from None
    if pattern is None:
        raise UsageError(f"{title} is no pattern.", "Give RLE such as bo$2bo$3o!", "an apgcode such as xq4_153")
    return pattern


def open_source(path: Path, as_grid: bool = False) -> Source:
    """The file at `path` or, if there is none, the built-in pattern of that name."""
    title = str(path)
    if files.fingerprint(path) is None and not re.search(r"[./\\]", title):
        from lifexl.life import library

        return Source(library.named(title, "neither a file nor a built-in pattern").pattern(), "a built-in pattern")
    data = files.read(path)
    return replace(source_of(data, path, as_grid), data=data)


def source_of(data: bytes, path: Path, as_grid: bool) -> Source:
    """A bare picture in dots and Os, or in 0s and 1s, is a pattern unless it is wanted `as_grid`."""
    title = str(path)
    if data.startswith(b"PK"):
        package = Package(data, title)
        if "xl/workbook.bin" in package:
            return _read_only(data, title, "an .xlsb (binary) workbook")
        if "content.xml" in package and "mimetype" in package:
            return _read_only(data, title, "an .ods (OpenDocument) file")
        book = FileBook(package)
        return Source(book, "a workbook", book.finish)
    if data.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise FileError(
                f"{title} is encrypted with a password. In Excel, clear it under File > Info > "
                "Protect Workbook and save a copy, or use the add-in while the workbook is open."
            )
        return _read_only(data, title, "an old .xls workbook")
    return _text(data, path, as_grid)


def _read_only(data: bytes, title: str, kind: str) -> Source:
    from lifexl.backends.grids.read_only import open_read_only

    return Source(open_read_only(data, title, kind), kind, hides_errors=True)


def _text(data: bytes, path: Path, as_grid: bool) -> Source:
    from lifexl.backends.grids.decoding import decode, gunzip
    from lifexl.backends.grids.delimited import DelimitedSheet
    from lifexl.backends.grids.memory import MemoryBook
    from lifexl.backends.grids.records import check_limits
    from lifexl.backends.grids.separators import is_picture, separator

    title, name = str(path), Path(path.name.removesuffix(".gz")).stem
    zipped = data.startswith(b"\x1f\x8b")
    text, encoding = decode(gunzip(data, title) if zipped else data, title) or ("<", "")
    if len(text) > _LONG_TEXT and not re.match(r"\ufeff?\s*+(?:#\w|!|\[M2\]|x\s*=|\"?sep=)", text):
        check_limits(text, separator(text), title)  # before it is cut into lines, in case it is a pattern
    has_pattern_name = path.suffix.lower() in _PATTERN_SUFFIXES
    is_drawn = is_picture(text)
    # To a pattern file, a row that begins with # is a comment.
    is_grid = is_drawn and (re.search(r"(?m)^\ufeff?#", text) or (as_grid and not has_pattern_name and "!" not in text))
    try:
        if pattern := not is_grid and read_pattern(text.lstrip("\ufeff"), name):
            return Source(pattern, "a pattern file")
    except BadPattern as error:
        raise FileError(f"{title} {error}.") from None
    posing = path.suffix.lower() in (*WORKBOOK_TYPES, *READ_ONLY_SUFFIXES) or (has_pattern_name and not is_drawn)
    if (text.lstrip("\ufeff \r\n").startswith("<") and not is_drawn) or (
        posing and re.search(r'[^\s01,;"\ufeff]', text)
    ):
        raise FileError(
            f"{title} is not a workbook, a pattern file or a grid of 0s and 1s. "
            "If a spreadsheet opens it, save it from there as .xlsx."
        )
    sheet = DelimitedSheet(MemoryBook(title, is_writable=not zipped), name, text, encoding)
    if zipped:
        return Source(sheet.book, "a gzipped grid")
    return Source(sheet.book, "a text grid", lambda: ([sheet.to_bytes()], []))

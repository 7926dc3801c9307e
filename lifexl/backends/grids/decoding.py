"""Turning the bytes of a text file into text and back. The file may have any encoding, and may be gzipped."""

import gzip
import io
import zlib

import chardet

from lifexl.errors import FileError

_MOST_TEXT = 200_000_000
_ALWAYS_ALLOWED, _MOST_RATIO = 30_000_000, 200  # a gzip file may inflate to this many bytes, or by this ratio

# Each of these gives back exactly the bytes it read, with any byte-order mark. Latin-1 stands for all of Windows' code
# pages: a grid has too few words to tell them apart, and its cells and separators are the same in each.
_ENCODINGS = ("ascii", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "latin-1")
# A terminal's escapes and DOS's end of file do not make a text binary.
_AS_SPACES = bytes.maketrans(b"\x1a\x1b", b"  ")


def gunzip(data: bytes, title: str) -> bytes:
    limit = min(_MOST_TEXT, max(_ALWAYS_ALLOWED, _MOST_RATIO * len(data)))
    try:
        with gzip.open(io.BytesIO(data)) as file:
            if file.seek(limit + 1) > limit:  # inflates piece by piece, and keeps nothing
                raise FileError(f"{title} inflates past the limit for a pattern. If you trust it, unzip it first.")
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error):
        raise FileError(f"{title} is a gzip file that is damaged or cut short. Download it again.") from None


def decode(data: bytes, title: str) -> tuple[str, str] | None:
    """Return the text, with any byte-order mark, and an encoding that gives the same bytes back.

    Return None if `data` is binary.
    """
    if len(data) > _MOST_TEXT:
        raise FileError(f"{title} is over the limit of 200 MB for a text file. Cut out a part of it.")
    found = chardet.detect(
        data.translate(_AS_SPACES), max_bytes=len(data) + 1, include_encodings=_ENCODINGS, no_match_encoding="latin-1"
    )
    encoding = (found["encoding"] or "").replace("ascii", "utf-8")
    try:
        return (data.decode(encoding), encoding) if encoding else None
    except UnicodeDecodeError:  # it ends in the middle of a character
        return None


def encode(text: str, encoding: str, title: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        raise FileError(f"The encoding of {title} cannot hold that mark. Use another.") from None

"""Text files as people save them: any encoding, perhaps gzipped."""

import codecs
import gzip
import io
import zlib

from lifexl.errors import FileError

_MOST_TEXT = 200_000_000
_ALWAYS_ALLOWED, _MOST_RATIO = 30_000_000, 200

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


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
    """The text, with any byte-order mark, and an encoding that gives the same bytes back. None if binary."""
    if len(data) > _MOST_TEXT:
        raise FileError(f"{title} is over the limit of 200 MB for a text file. Cut out a part of it.")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and 0 in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    # Cells and separators are ASCII in every Windows code page, and Latin-1 keeps all other bytes.
    for attempt in [encoding] if encoding else ["utf-8", "latin-1"]:
        try:
            text = data.decode(attempt)
        except UnicodeDecodeError:
            continue
        return None if "\0" in text else (text, attempt)
    return None

"""What lies outside a window, as one line of text for a workbook or a database to keep.

The first line of the content is the window's `left,top`, and the others are macrocell squares. It is compressed with
zlib, whose checksum reveals any damage, and written in base64.
"""

import base64
import io
import zlib
from weakref import WeakKeyDictionary

from lifexl.life.formats import macrocell, sparse
from lifexl.life.formats.common import BadPattern
from lifexl.life.plane.window import Outside

_MOST_BYTES = 200_000_000
_ALWAYS_ALLOWED, _MOST_RATIO = 1_000_000, 50  # no two squares are alike, so they compress far less than that
# What was read is often written again unchanged: the start at every step, and the present for the add-in's Back.
_texts: WeakKeyDictionary[Outside, str] = WeakKeyDictionary()


def write(outside: Outside) -> str:
    if outside not in _texts:
        lines = [f"{outside.left},{outside.top}", *macrocell.write_squares(outside.plane)]
        _texts[outside] = base64.b64encode(zlib.compress("\n".join(lines).encode(), 1)).decode()
    return _texts[outside]


def read(text: str) -> Outside | None:
    """None if the text is damaged."""
    try:
        inflater = zlib.decompressobj()
        most = min(_MOST_BYTES, max(_ALWAYS_ALLOWED, _MOST_RATIO * len(text)))
        content = io.BytesIO(inflater.decompress(base64.b64decode(text), most))
        if not inflater.eof:
            return None
        lines = (line.decode().strip() for line in content)
        left, top = map(int, next(lines, "").split(","))
        plane = macrocell.read_squares(filter(None, lines))
    except (ValueError, zlib.error, BadPattern):
        return None
    if max(abs(top), abs(left)).bit_length() > sparse.DEEPEST:
        return None
    outside = Outside(plane, top, left)
    _texts[outside] = text
    return outside

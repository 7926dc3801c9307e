"""The cells outside a window, as one line of text for a workbook or a database to keep.

The text is base64 of zlib data, whose checksum reveals any damage. Inside, the first line is the window's `left,top`,
and the other lines are macrocell squares.
"""

import base64
import io
import zlib
from weakref import WeakKeyDictionary

from lifexl.life.formats import macrocell, sparse
from lifexl.life.formats.common import BadPattern
from lifexl.life.plane.window import Outside

_MOST_BYTES = 200_000_000
# Text may inflate to this many bytes, or by this ratio. Real data compresses far less, because no squares are alike.
_ALWAYS_ALLOWED, _MOST_RATIO = 1_000_000, 50
# Texts are cached because what was read is often written again unchanged: generation 0's outside at every step,
# and the current one for the add-in's Back.
_texts: WeakKeyDictionary[Outside, str] = WeakKeyDictionary()


def write(outside: Outside) -> str:
    if outside not in _texts:
        lines = [f"{outside.left},{outside.top}", *macrocell.write_squares(outside.plane)]
        _texts[outside] = base64.b64encode(zlib.compress("\n".join(lines).encode(), 1)).decode()
    return _texts[outside]


def read(text: str) -> Outside | None:
    """Return the Outside that `text` holds, or None if the text is damaged."""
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
    if max(abs(top), abs(left)).bit_length() > sparse.MAX_LEVEL:
        return None
    outside = Outside(plane, top, left)
    _texts[outside] = text
    return outside

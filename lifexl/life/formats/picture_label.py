"""The text in which an exported picture carries its own cells, so that it reads back exactly, whatever its colours.

It is a PNG's text chunk, or a GIF's comment, called `comment`. Its words are `lifexl`, a checksum of the pixels, the
width, the height, the rule, the edges, the cells as base64 of zlib data, and on the open plane what lies outside them.
The checksum is there because a paint program may keep the text of a picture that the user has drawn on.
"""

import base64
import zlib
from contextlib import suppress

import numpy as np
from PIL import Image

from lifexl.life.formats import outside_text
from lifexl.life.grid import Grid, fits_a_board
from lifexl.life.pattern import Pattern
from lifexl.life.plane.window import Outside
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import parse_wrap
from lifexl.life.world import PartialWorld, World

KEY = "comment"


def _checksum(image: Image.Image) -> str:
    return str(zlib.crc32(image.convert("RGB").tobytes()))


def write(image: Image.Image, cells: Grid, outside: Outside, world: World) -> str:
    packed = base64.b64encode(zlib.compress(cells.tobytes(), 1)).decode()
    plane = [outside_text.write(outside)] if world.is_open else []
    return " ".join(map(str, ["lifexl", _checksum(image), *cells.shape[::-1], world.rule, world.wrap, packed, *plane]))


def read(image: Image.Image, name: str) -> Pattern | None:
    """Return the pattern that `image` carries, or None if it has none that is whole and still matches its pixels."""
    text = image.info.get(KEY, "")
    with suppress(ValueError, zlib.error):
        signature, checksum, *size, rule, wrap, packed = (
            words := str(text.decode() if isinstance(text, bytes) else text).split()
        )[:7]
        width, height = map(int, size)
        if (
            signature == "lifexl"
            and min(width, height) > 0
            and fits_a_board(width, height)
            and checksum == _checksum(image)
        ):
            data = zlib.decompressobj().decompress(base64.b64decode(packed), width * height)
            cells = np.frombuffer(data, np.uint8).reshape(height, width).copy()
            outside = outside_text.read(words[7]) if words[7:] else None
            return Pattern(cells, name, PartialWorld(parse_rule(rule), parse_wrap(wrap)), outside=outside)
    return None

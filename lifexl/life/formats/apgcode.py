"""Apgcodes, by which the Catagolue census names objects: `xs4_33` is the block, and `xq4_153` the glider.

The prefix is xs and the cells of a still life, or xp or xq and the period of an oscillator or a spaceship. The rest
draws the object in strips of five rows, with z between strips. Each column is a digit in base 32, with the top cell
as its lowest bit. w and x stand for 2 and 3 empty columns, and y0 to yz for 4 to 39.
"""

import re
from collections.abc import Iterable

import numpy as np

from lifexl.life.formats import common
from lifexl.life.formats.common import BadPattern
from lifexl.life.grid import MAX_SIDE, Grid, cropped
from lifexl.life.pattern import Pattern
from lifexl.life.world import PartialWorld

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5
_GAPS = {"w": 2, "x": 3} | {f"y{digit}": 4 + more for more, digit in enumerate(_DIGITS)}
_GAP_CODES = {1: "0"} | {length: code for code, length in _GAPS.items()}
_LONGEST_GAP = max(_GAP_CODES)


def read(code: str, name: str, rule: str | None = None) -> Pattern:
    kind, count, drawing = code[1], *code[2:].split("_")
    strips: list[list[int]] = [[]]
    for token in (match[0] for match in re.finditer("y.?|.", drawing)):
        if max(len(strips[-1]), _STRIP * len(strips)) > MAX_SIDE:
            break  # check_span refuses it below
        if token == "y":
            raise BadPattern("is cut short: it ends in the middle of a gap. Copy the whole apgcode")
        if token == "z":
            strips.append([])
        else:
            strips[-1] += [0] * _GAPS[token] if token in _GAPS else [_DIGITS.index(token)]
    width = max(1, *map(len, strips))
    common.check_span(width, _STRIP * len(strips))
    columns = np.array([strip + [0] * (width - len(strip)) for strip in strips], np.uint8)
    cells = (columns[:, None] >> np.arange(_STRIP, dtype=np.uint8)[:, None] & 1).reshape(-1, width)
    if kind == "s" and int(count) != cells.sum():
        raise BadPattern(f"promises {int(count)} cells and draws {cells.sum()}. Copy the whole apgcode")
    return Pattern(cropped(cells.astype(np.uint8))[0], name, PartialWorld(common.read_rule(rule) if rule else None))


def write(prefix: str, forms: Iterable[Grid]) -> str:
    """Return the apgcode of an object, given all its phases and orientations as `forms`.

    The code uses the shortest drawing. Of equally short ones, it uses the first in alphabetical order.
    """
    return f"{prefix}_{min(map(_drawing, forms), key=lambda drawing: (len(drawing), drawing))}"


def _drawing(cells: Grid) -> str:
    strips = np.pad(cells, ((0, -len(cells) % _STRIP), (0, 0))).reshape(-1, _STRIP, cells.shape[1])
    columns = (strips << np.arange(_STRIP)[:, None]).sum(axis=1)
    text = "z".join("".join(_DIGITS[column] for column in strip).rstrip("0") for strip in columns.tolist())
    return re.sub(f"0{{1,{_LONGEST_GAP}}}", lambda gap: _GAP_CODES[len(gap[0])], text)

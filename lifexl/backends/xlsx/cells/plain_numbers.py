"""Cells that hold a number and nothing else, read by the thousand.

In a table of data nearly every cell has a shape of its own, but they differ only in their digits. With the XML
between them replaced by commas, they are a list that the JSON parser reads, and checks.
"""

import json
import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.cells.shapes import Shapes
from lifexl.sheet.values import Codes

_SAMPLES = 100  # cells at each end, in which to look for the usual ways to begin
_SHORTEST = 3  # characters. Shorter numbers recur, as on a board, and are better off sharing a shape.
_HEAD, _TAIL = rb'(?: s="(\d{1,9})")?(?: t="n")?><v>', b"</v></c>"


def add(characters: NDArray[np.uint8], lengths: Codes, shapes: Shapes) -> Codes:
    """Each row of `characters` is a shape, padded with NULs. Gives its number, or 0 if it could not be added."""
    texts = characters.view(f"S{characters.shape[1]}").ravel()
    samples = texts[:_SAMPLES].tolist() + texts[-_SAMPLES:].tolist()
    heads = {found[0]: int(found[1] or 0) for text in samples if (found := re.match(_HEAD, text))}
    numbers, has_tail = np.zeros(len(texts), np.int32), np.strings.endswith(texts, _TAIL)
    for head, style in heads.items() if not shapes.prefix else ():
        digits = lengths - len(head) - len(_TAIL)
        chosen = has_tail & (digits >= _SHORTEST) & np.strings.startswith(texts, head)
        if values := _values(characters[chosen, len(head) :], int(digits[chosen].sum())):
            numbers[chosen] = shapes.extend(texts[chosen].tolist(), values, style)
    return numbers


def _values(rests: NDArray[np.uint8], digits: int) -> list[int | float] | None:
    """None unless each row is one number and a tail. All that stays of a tail is its `c`, as a comma."""
    listed = rests.tobytes().translate(bytes.maketrans(b"c", b","), b"\0</v>")
    if len(listed) == digits + len(rests) and not listed.translate(None, b"0123456789.eE+-,"):
        with suppress(ValueError):
            values: list[int | float] = json.loads(b"[%b]" % listed[:-1])
            return values if len(values) == len(rests) else None
    return None

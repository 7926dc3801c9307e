"""Reading a table of data, in which thousands of cells each hold a different number and nothing else.

Parsing each of those cells as XML would be slow. But their bodies differ only in the number, so the numbers are cut
out together, joined by commas, and read in one call:

    bodies                ><v>12.5</v></c>   ><v>4096</v></c>
    without their heads       12.5</v></c>       4096</v></c>
    as one text               12.5,4096

The JSON parser reads that text, because it is the quickest standard one that keeps whole numbers apart from floats
and refuses anything else. Whatever it refuses, such as `.5`, is left for the XML parser.
"""

import json
import re
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.cells.pool import CellXmlPool
from lifexl.sheet.values import Codes

_HEAD, _TAIL = rb'(?: s="(\d{1,9})")?(?: t="n")?><v>', b"</v></c>"  # the XML before and after the number
_SAMPLES = 100  # Heads are looked for in this many cells at each end.
_SHORTEST = 3  # Numbers of fewer characters recur, as on a board, so those cells should share their bodies.


def add_to_pool(characters: NDArray[np.uint8], lengths: Codes, pool: CellXmlPool) -> Codes:
    """Add the bodies that are plain numbers. Return each body's number in the pool, or 0 if it was not added.

    Each row of `characters` is one body, padded with NUL bytes, and `lengths` are their lengths without the padding.
    """
    bodies = characters.view(f"S{characters.shape[1]}").ravel()
    samples = bodies[:_SAMPLES].tolist() + bodies[-_SAMPLES:].tolist()
    style_by_head = {found[0]: int(found[1] or 0) for body in samples if (found := re.match(_HEAD, body))}
    numbers, has_tail = np.zeros(len(bodies), np.int32), np.strings.endswith(bodies, _TAIL)
    for head, style in style_by_head.items() if not pool.prefix else ():
        digits = lengths - len(head) - len(_TAIL)
        chosen = has_tail & (digits >= _SHORTEST) & np.strings.startswith(bodies, head)
        if values := _values(characters[chosen, len(head) :], int(digits[chosen].sum())):
            numbers[chosen] = pool.extend(bodies[chosen], values, style)
    return numbers


def _values(headless: NDArray[np.uint8], digits: int) -> list[int | float] | None:
    """Return the number in each row, or None unless every row is one number and a tail."""
    # One pass turns each tail into a comma: it replaces the tail's `c`, and deletes the rest of it and the padding.
    listed = headless.tobytes().translate(bytes.maketrans(b"c", b","), delete=b"\0</v>")
    has_lost_no_digit = len(listed) == digits + len(headless)
    if has_lost_no_digit and not listed.translate(None, delete=b"0123456789.eE+-,"):
        with suppress(ValueError):
            values: list[int | float] = json.loads(b"[%b]" % listed[:-1])
            return values if len(values) == len(headless) else None
    return None

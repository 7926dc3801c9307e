"""Drawing a board in half-block characters, with two rows of cells to a line.

A board with dying cells needs a shade for them, so it is drawn with one row to a line and two characters to a cell.
"""

import numpy as np

from lifexl.life.grid import Grid

_BLOCKS, _BOX = " ▀▄█░", "┌─┐│└┘"
_ASCII_BLOCKS, _ASCII_BOX = " ',#:", "+-+|++"


def half_blocks(cells: Grid, encoding: str = "utf-8") -> list[str]:
    """Return the lines of a framed picture. If `encoding` lacks the block characters, ASCII stands in for them."""
    try:
        (_BLOCKS + _BOX).encode(encoding)
        blocks, box = _BLOCKS, _BOX
    except (UnicodeEncodeError, LookupError):
        blocks, box = _ASCII_BLOCKS, _ASCII_BOX
    if cells.max() > 1:
        places = np.array([0, 3, 4])[np.minimum(cells, 2)].repeat(2, axis=1)
    else:
        even = np.pad(cells, ((0, len(cells) % 2), (0, 0)))
        places = even[0::2] + 2 * even[1::2]
    characters = np.array([ord(block) for block in blocks], "<u4")[places]
    rule = box[1] * places.shape[1]
    rows = [box[3] + row.tobytes().decode("utf-32-le") + box[3] for row in characters]
    return [box[0] + rule + box[2], *rows, box[4] + rule + box[5]]

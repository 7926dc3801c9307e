"""Reading dying cells, which hold their state as a number from 2 up.

They are replaced by 0s or 1s before a board is looked for or read, so that the rest of board/ sees only dead and live
cells.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from lifexl.life.grid import Grid
from lifexl.sheet.values import Block, Cells, Value
from lifexl.spelling.marks import number


def _states_of(values: Sequence[Value], states: int) -> list[int]:
    """Return the dying state that each value stands for, or 0 if it stands for none."""
    numbers = (number(value) or 0 for value in values)
    return [int(found) if 2 <= found < states and found == int(found) else 0 for found in numbers]


def split_off_dying(block: Block, states: int) -> tuple[Block, Grid | None]:
    """Return `block` with 0 in each dying cell, and a grid of those cells' states.

    `states` is the rule's number of states. With only two there are no dying cells, and the grid is None.
    """
    if states <= 2:
        return block, None
    block = block.compacted()
    dying = _states_of(block.values, states)
    values = [0 if state else value for state, value in zip(dying, block.values, strict=True)]
    return Block(block.codes, values), np.array(dying, np.uint8)[block.codes]


def as_alive(cells: Cells, states: int) -> Cells:
    """Return `cells` with 1 in each dying cell, so that the finder includes those cells in the board.

    The first row and the first column that hold numbers are left alone if they are numbering.
    """
    numbers = np.array([np.nan if (found := number(value)) is None else found for value in cells.values], float)
    held, is_dying = numbers[cells.codes], np.array(_states_of(cells.values, states), bool)[cells.codes]
    is_number = ~np.isnan(held)
    for lines in (cells.rows, cells.columns) if is_number.any() else ():
        is_first = is_number & (lines == lines[is_number].min())
        if is_numbering(held[is_first]):
            is_dying &= ~is_first
    return cells._replace(codes=np.where(is_dying, len(cells.values), cells.codes), values=[*cells.values, 1])


def is_numbering(numbers: ArrayLike) -> bool:
    """Return whether the numbers count up by one from 0 or 1. The first is ignored, because it may be a corner."""
    rest = np.asarray(numbers)[1:]
    return len(rest) > 2 and rest[0] <= 2 and bool((np.diff(rest) == 1).all())

"""Splitting a set of cells into groups that are separated by blank rows or columns."""

from collections.abc import Iterator

import numpy as np

from lifexl.sheet.area import Area
from lifexl.sheet.values import Codes

_FEWEST_CELLS = 3


def groups(rows: Codes, columns: Codes) -> Iterator[tuple[Area, int]]:
    """Yield the bounds of each group of cells, and its number of cells.

    A group is split wherever one of its rows or columns has no cell, until no group can be split. Groups of one or
    two cells are left out.
    """
    waiting = [(rows, columns)] if len(rows) >= _FEWEST_CELLS else []
    while waiting:
        rows, columns = waiting.pop()
        bounds = Area(int(rows.min()), int(columns.min()), int(rows.max()), int(columns.max()))
        for axis in (rows, columns) if len(rows) < bounds.size else ():
            used = np.zeros(axis.max() - axis.min() + 1, bool)
            used[axis - axis.min()] = True
            if not used.all():
                order = np.argsort(axis, kind="stable")
                pieces = np.split(order, np.flatnonzero(np.diff(axis[order]) > 1) + 1)
                waiting += [(rows[piece], columns[piece]) for piece in pieces if len(piece) >= _FEWEST_CELLS]
                break
        else:
            yield bounds, len(rows)

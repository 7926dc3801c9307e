"""Following a change from formula to formula.

Each cell has a *key*, which sorts the cells by sheet, then by column, and then by row. Among sorted cells, the part of
an area that lies in one column is then one run. Linking a formula to every cell of a run would be too slow for a
column of running totals, so the cells are the leaves of a binary tree. A run is covered by a few of the tree's nodes,
and a change climbs from its leaf through the nodes above it to the formulas that read them.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifexl.sheet.formulas.reads import Reads
from lifexl.sheet.formulas.shapes import runs
from lifexl.sheet.formulas.tokens import ANYWHERE
from lifexl.sheet.values import Codes, distinct_numbers

_ROW_BITS, _COLUMN_BITS = 21, 15
_MOST_RUNS = 4_000_000

Mask = NDArray[np.bool_]


def cell_keys(sheets: ArrayLike, rows: ArrayLike, columns: ArrayLike) -> Codes:
    keys: Codes = (np.asarray(sheets, np.int64) << _COLUMN_BITS | columns) << _ROW_BITS | rows  # type: ignore[operator]
    return keys


def dependents(formulas: Codes, reads: Reads, changed: Codes, is_current: Mask) -> Mask:
    """Return a mask of the formulas that may depend on the `changed` cells, directly or through other formulas.

    `formulas` and `changed` are keys. A formula that `is_current` has a result that already allows for the change, so
    it counts only if it reads another formula that does.
    """
    is_reached = np.zeros(len(formulas), bool)
    is_reached[reads.readers[reads.sheets == ANYWHERE]] = True
    is_reached[reads.readers[_reading_any(reads, np.sort(changed))]] = True
    is_reached &= ~is_current
    if not is_reached.any():
        return is_reached
    return _followed(formulas, Reads(*(column[~is_reached[reads.readers]] for column in reads)), is_reached)


def _reading_any(reads: Reads, cells: Codes) -> Mask:
    """Return a mask of the reads that take in any of the sorted `cells`. Equal areas are tried only once."""
    first, last = (cell_keys(reads.sheets, *corner.T) for corner in (reads.areas[:, :2], reads.areas[:, 2:]))
    order = np.lexsort((last, first))
    is_new = (np.diff(first[order], prepend=-1) != 0) | (np.diff(last[order], prepend=-1) != 0)
    is_hit = np.zeros(len(order) + 1, bool)
    is_hit[runs_among(cells, reads.sheets[order[is_new]], reads.areas[order[is_new]])[0] + 1] = True
    found = np.empty(len(order), bool)
    found[order] = is_hit[is_new.cumsum()]
    return found


def runs_among(cells: Codes, sheets: Codes, areas: Codes) -> tuple[Codes, Codes, Codes]:
    """Return the runs of the sorted `cells` that lie in the areas: for each, its area's index, its start and its stop.

    If that would be millions of runs, each area gets one, which also has the cells above and below it.
    """
    top, left, bottom, right = areas.T
    columns = distinct_numbers(cells >> _ROW_BITS) if len(cells) else cells
    first: Codes = cell_keys(sheets, 0, left) >> _ROW_BITS
    last: Codes = cell_keys(sheets, 0, right) >> _ROW_BITS
    starts, stops = columns.searchsorted(first), columns.searchsorted(last, "right")
    owners: Codes = np.arange(len(areas))
    if (stops - starts).sum() <= _MOST_RUNS:
        owners, picks = runs(starts, stops)
        first = last = columns[picks]
    starts = cells.searchsorted(first << _ROW_BITS | top[owners])
    stops = cells.searchsorted(last << _ROW_BITS | bottom[owners], "right")
    return owners[starts < stops], starts[starts < stops], stops[starts < stops]


def _followed(formulas: Codes, reads: Reads, is_reached: Mask) -> Mask:
    """Return `is_reached`, with every formula that reads a reached one added to it."""
    order, count = formulas.argsort(), len(formulas)
    leaves = np.empty(count, np.int64)  # Node n has the children 2n and 2n + 1, and the leaves come last.
    leaves[order] = np.arange(count, 2 * count)
    owners, starts, stops = runs_among(formulas[order], reads.sheets, reads.areas)
    if not len(owners):
        return is_reached
    nodes, readers = _covering_nodes(starts + count, stops + count, leaves[reads.readers[owners]])
    by_node = nodes.argsort()
    firsts, followers = nodes[by_node].searchsorted(np.arange(2 * count + 1)).tolist(), readers[by_node].tolist()

    waiting, seen = leaves[is_reached].tolist(), bytearray(2 * count)
    while waiting:
        node = waiting.pop()
        while not seen[node]:
            seen[node] = True
            waiting += followers[firsts[node] : firsts[node + 1]]
            node >>= 1
    return np.frombuffer(seen, bool)[leaves]


def _covering_nodes(starts: Codes, stops: Codes, readers: Codes) -> tuple[Codes, Codes]:
    """Return the nodes that cover each run of leaves, and beside each node the reader of its run."""
    nodes, their_readers = [], []
    while len(starts):
        for ends, node in ((starts, starts), (stops, stops - 1)):
            nodes.append(node[ends % 2 == 1])
            their_readers.append(readers[ends % 2 == 1])
        starts, stops = (starts + 1) // 2, stops // 2
        starts, stops, readers = (column[starts < stops] for column in (starts, stops, readers))
    return np.concatenate(nodes), np.concatenate(their_readers)

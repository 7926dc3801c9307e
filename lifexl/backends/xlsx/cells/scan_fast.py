"""The fast path: rows and cells that all begin with their address, read with array operations.

It gives up by raising Irregular, and never guesses. Every byte that it passes over is part of a row's
tag, of a cell's address or of a shape, and each of those is checked: shapes by a real XML parser. So
text that only looks like a cell, in a comment say, cannot be taken for one.
"""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifexl.backends.xlsx.cells import plain_numbers
from lifexl.backends.xlsx.cells.rows import CHUNK_BYTES, NO_COLUMNS, NO_SHAPES, Scanned, Wrapping
from lifexl.backends.xlsx.cells.shapes import Shapes
from lifexl.backends.xlsx.markup import check
from lifexl.backends.xlsx.package import Damaged
from lifexl.backends.xlsx.threads import mapped
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW
from lifexl.sheet.values import Codes, distinct_numbers

_LONGEST_SHAPE = 96  # longer ones, such as formulas, are looked up one by one
_MASKS = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MANY_SHAPES, _MOSTLY_DIFFERENT = 200, 1 / 4  # what marks a table of data: a count, and a share of the cells


class Irregular(Exception):
    """This sheet needs the general path."""


def scan(xml: bytes, start: int, shapes: Shapes) -> Scanned:
    """The rows that begin at `start`."""
    closing = f"</{shapes.prefix}row>".encode()
    try:
        rows = _match_rows(xml, start, shapes.prefix)
        numbers = list(map(int, map(itemgetter("number"), rows)))
        offsets = [start, *map(re.Match.end, rows)]
        cell_starts = _array(map(methodcaller("end", "gap"), rows))  # -1 for a row with no end tag
        spans = np.stack([_array(numbers), cell_starts, _array(offsets[1:]) - len(closing)], axis=1)
        has_cells = (cell_starts > 0) & (cell_starts < spans[:, 2])
        batches = np.split(spans[has_cells], np.flatnonzero(np.diff(cell_starts[has_cells] // CHUNK_BYTES)) + 1)
        read = mapped(lambda batch: _read_cells(xml, batch, shapes), filter(len, batches))
        found = [(counts, columns, look_up()) for counts, columns, look_up in read]
    except Damaged:
        raise Irregular from None

    def wrapping(index: int) -> Wrapping:
        before, tag, gap = rows[index].group("before", "tag", "gap")
        return (before, tag, b"", b"") if gap is None else (before, tag, gap, closing)

    nothing = NO_SHAPES, NO_COLUMNS, NO_SHAPES
    counts, columns, cells = (np.concatenate(arrays) for arrays in zip(nothing, *found, strict=True))
    firsts = np.zeros(len(rows) + 1, np.int64)
    firsts[1:][has_cells] = counts
    return Scanned(numbers, wrapping, offsets, firsts.cumsum(), columns, cells)


def _array(numbers: Iterable[int]) -> Codes:
    return np.fromiter(numbers, np.int64)


def _match_rows(xml: bytes, start: int, prefix: str) -> list[re.Match[bytes]]:
    """One match for each row. The last alternative takes all that follows them, so that nothing is skipped."""
    p = re.escape(prefix)
    others = r'(?:\s++(?!r=)[\w:]++="[^"<>]*+")*+'
    tag = rf'<{p}row(?P<earlier>{others}) r="(?P<number>[1-9]\d{{0,6}})"(?P<later>{others})\s*+/?>'
    up_to_end_tag = rf"(?:[^w]++|w(?<!</{p}row)|w(?!>))*+w>"  # quick, since few cells have a w in them
    row = rf"(?P<before>\s*+)(?P<tag>{tag})(?:(?<=/>)|(?P<gap>\s*+){up_to_end_tag})"
    rows = list(islice(re.compile(f"{row}|.+".encode(), re.DOTALL).finditer(xml, start), LAST_ROW + 1))
    if not rows or not re.compile(rf"\s*</{p}sheetData\s*>".encode()).match(xml, rows.pop().start()) or b"\0" in xml:
        raise Irregular
    check(b"<a>%b</a>" % b"".join(b"<a%b%b/>" % pair for pair in set(map(itemgetter("earlier", "later"), rows))))
    return rows


def _read_cells(xml: bytes, spans: Codes, shapes: Shapes) -> tuple[Codes, Codes, Callable[[], Codes]]:
    """How many cells each row has, and each cell's column and shape. A span is a row's number, start and stop."""
    base = spans[0, 1]
    text = b"".join([memoryview(xml)[base : spans[-1, 2]], bytes(_LONGEST_SHAPE + 64 + len(shapes.prefix))])
    characters = np.frombuffer(text, np.uint8)
    words = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))  # the 8 bytes from each position

    name = f"<{shapes.prefix}c".encode()
    starts = np.flatnonzero((characters[: 1 - len(name)] == name[0]) & (characters[len(name) - 1 :] == name[-1]))
    opening = name + b' r="'
    for offset in range(0, len(opening), 8):
        piece = opening[offset : offset + 8]
        starts = starts[words[starts + offset] & _MASKS[len(piece)] == int.from_bytes(piece, "little")]

    firsts, lasts = spans[:, 1] - base, spans[:, 2] - base
    first_cells = starts.searchsorted(firsts)
    if first_cells[-1] >= len(starts) or (starts[first_cells] != firsts).any():
        raise Irregular
    counts = np.diff(first_cells, append=len(starts))
    ends = np.append(starts[1:], 0)
    ends[first_cells + counts - 1] = lasts

    columns, at = _read_columns(words, starts + len(opening))
    numbers = np.strings.add(spans[:, 0].astype("S7"), b'"')
    lengths = np.strings.str_len(numbers)
    ordered = np.diff(columns, prepend=np.int16(0)) > 0
    ordered[first_cells] = True
    stated = words[at] & np.repeat(_MASKS[lengths], counts)
    if not ordered.all() or (stated != np.repeat(numbers.view("<u8"), counts)).any():
        raise Irregular
    return counts, columns, _read_shapes(text, words, at + np.repeat(lengths, counts), ends, shapes)


def _read_columns(words: NDArray[Any], at: Codes) -> tuple[Codes, Codes]:
    """The columns whose letters are at `at`, and where the letters end."""
    letters = words[at].view(np.uint8).reshape(-1, 8)
    first, second, third = (letters[:, i] - np.uint8(ord("A")) for i in range(3))
    two = second < 26
    three = two & (third < 26)
    columns = first.astype(np.int16) + 1
    columns = np.where(two, columns * 26 + second + 1, columns)
    columns = np.where(three, columns * 26 + third + 1, columns)
    if first.max() >= 26 or columns.max() > LAST_COLUMN:
        raise Irregular
    return columns, at + 1 + two + three


def _read_shapes(text: bytes, words: NDArray[Any], starts: Codes, ends: Codes, shapes: Shapes) -> Callable[[], Codes]:
    """Group the cells by a hash of their shapes, then confirm each against the first of its group.

    `shapes` is left alone until the result is called, so that all before that can run on another thread.
    """
    lengths = ends - starts
    alone = lengths > _LONGEST_SHAPE
    lengths[alone] = 0
    pieces = [lengths.astype(np.uint64)]
    for offset in range(0, lengths.max(), 8):
        piece = words[starts + offset]
        if offset + 8 > lengths.min():
            piece &= _MASKS[np.clip(lengths - offset, 0, 8)]
        pieces.append(piece)
    hashes = np.zeros(len(starts), np.uint64)
    for piece in pieces:
        hashes ^= piece
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)

    def numbers(cells: Codes) -> list[int]:
        spans = zip(starts[cells].tolist(), ends[cells].tolist(), strict=True)
        return shapes.numbers([text[start:end] for start, end in spans])

    def completed(found: Codes, alone: NDArray[np.bool_]) -> Codes:
        found[alone] = numbers(np.flatnonzero(alone))
        return found

    def as_data() -> Codes:
        characters = np.stack(pieces[1:], axis=1).astype("<u8", copy=False).view(np.uint8)
        return completed(found := plain_numbers.add(characters, lengths, shapes), found == 0)

    distinct = distinct_numbers(hashes)
    if len(distinct) > max(_MANY_SHAPES, _MOSTLY_DIFFERENT * len(starts)):  # so that grouping would gain nothing
        return as_data
    groups = distinct.searchsorted(hashes)
    models = np.empty(len(distinct), np.intp)
    models[groups] = np.arange(len(groups))
    for piece in pieces:
        alone |= piece != piece[models].take(groups)
    return lambda: completed(np.array(numbers(models), np.int32).take(groups), alone)

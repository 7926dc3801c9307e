"""A sheet's rows in memory, and their way back to XML.

Rows stay where they are in the XML, with their cells in two long arrays. Only one that is changed becomes a `Row`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lifexl.backends.xlsx.cells.shapes import Shapes
from lifexl.backends.xlsx.markup import with_attributes
from lifexl.sheet.area import column_letters
from lifexl.sheet.values import Codes

CHUNK_BYTES = 1 << 20
_MOST_JOINT_BYTES = 1_000_000
NO_COLUMNS, NO_SHAPES = np.zeros(0, np.int16), np.zeros(0, np.int32)

# The bytes round a row's cells, in the order in which a Row has them.
Wrapping = tuple[bytes, bytes, bytes, bytes]


class Scanned(NamedTuple):
    """Row i lies from `offsets[i]` to `offsets[i + 1]` in the XML, and has the cells `firsts[i]` to `firsts[i + 1]`."""

    numbers: Sequence[int]
    wrapping: Callable[[int], Wrapping]
    offsets: Sequence[int]
    firsts: Codes
    columns: Codes
    shapes: Codes

    def cells(self, start: int, stop: int) -> tuple[Codes, Codes]:
        """The columns and the shapes in a run of rows."""
        run = slice(self.firsts[start], self.firsts[stop])
        return self.columns[run], self.shapes[run]

    def row(self, index: int) -> "Row":
        return Row(self.numbers[index], *self.wrapping(index), *self.cells(index, index + 1))


@dataclass(slots=True)
class Row:
    """Its XML is `before`, its start `tag`, `gap`, its cells, and `after`."""

    number: int
    before: bytes
    tag: bytes
    gap: bytes
    after: bytes
    columns: Codes
    shapes: Codes

    def edit_tag(self, prefix: str, **changes: object) -> None:
        """Get ready for a change: give the row its number and an end tag."""
        if self.tag.endswith(b"/>"):
            self.tag, self.after = self.tag[:-2] + b">", f"</{prefix}row>".encode()
        self.tag = with_attributes(self.tag, {"r": self.number, **changes})


def render(rows: Iterable[Row | bytes], shapes: Shapes, last_column: int) -> Iterator[bytes]:
    """The rows' XML, in chunks. Cells are put together from shared pieces, with no object for each."""
    openings = np.array(
        [b"", *(f'<{shapes.prefix}c r="{column_letters(c)}'.encode() for c in range(1, last_column + 1))], object
    )
    endings = np.fromiter(shapes.texts, object, len(shapes.texts))
    # With few shapes, all that lies between one row number and the next can be looked up as one piece.
    has_few = sum(map(len, shapes.texts)) * len(openings) <= _MOST_JOINT_BYTES
    joints = np.add.outer(endings, openings) if has_few else None

    def cells(row: Row) -> bytes:
        number = b'%d"' % row.number
        if joints is not None and len(row.columns):
            between = joints[row.shapes[:-1], row.columns[1:]].tolist()
            return number.join([openings[row.columns[0]], *between, endings[row.shapes[-1]]])
        pieces = [number] * (3 * len(row.columns))
        pieces[0::3] = openings.take(row.columns).tolist()
        pieces[2::3] = endings.take(row.shapes).tolist()
        return b"".join(pieces)

    chunk: list[bytes] = []
    size = 0
    for row in rows:
        chunk.append(row if isinstance(row, bytes) else b"".join([row.before, row.tag, row.gap, cells(row), row.after]))
        size += len(chunk[-1])
        if size >= CHUNK_BYTES:
            yield b"".join(chunk)
            chunk, size = [], 0
    yield b"".join(chunk)

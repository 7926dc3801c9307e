"""A Sheet over a text file. Writing changes only the cells' own fields, and keeps every other character."""

import re
from abc import abstractmethod
from collections import Counter
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain

import numpy as np

from lifexl.backends.grids.memory import MemoryBook
from lifexl.backends.grids.records import Record
from lifexl.errors import FileError
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Cells, Constant, Formula, Value, is_same

_SAMPLED_ROWS = 1000


class TextSheet(Sheet):
    """A text that is held as its `head`, its `records` and its `tail`.

    `board` is set if the text says which cells are the grid. `doubt` is a reason why they may still not be a board.
    """

    kind = "a text grid"
    board: Area | None = None
    doubt: str | None = None
    _between_fields = ""  # what stands between two fields
    _filler = ""  # the field that fills up a short row

    def __init__(self, book: MemoryBook, name: str, head: str, records: list[Record], tail: str) -> None:
        self.book, self.name, self._head, self._records, self._tail = book, name, head, records, tail
        book.tabs.append(self)
        used = [number for number, record in enumerate(records, 1) if record.fields]
        if not used:
            raise FileError(f"{book.title} holds no cells. Put a grid of 0s and 1s in it.")
        self.extent = Area(used[0], 1, used[-1], max(len(record.fields) for record in records))
        self._cells: Cells | None = None

    @abstractmethod
    def _content(self, field: str) -> str:
        """Return `field` without its padding and quotes."""

    @abstractmethod
    def _rewritten(self, old: str, value: Value) -> str:
        """Return the field that replaces `old`, and holds `value` instead."""

    def survey(self) -> Cells:
        if self._cells is None:
            rows = [record.fields for record in self._records]
            numbers = {field: number for number, field in enumerate(dict.fromkeys(chain.from_iterable(rows)))}
            widths = list(map(len, rows))
            columns = np.arange(1, max(widths) + 1, dtype=np.int16)
            self._cells = Cells(
                np.repeat(np.arange(1, len(widths) + 1, dtype=np.int32), widths),
                np.concatenate([columns[:width] for width in widths if width]),
                np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32, sum(widths)),
                [self._value(field) for field in numbers],
            )
        return self._cells

    def write(self, area: Area, block: Block) -> None:
        if not (self.extent and self.extent._replace(top=1).covers(area)):
            raise FileError(
                f"has only the cells {self.extent}.",
                Remedy("Give ", Option("range"), " inside them"),
                subject=self.book.title,
            )

        @cache
        def written(old: str, code: int) -> str:
            value = block.values[code]
            is_held = not isinstance(value, Formula) and is_same(self._value(old), value)
            return old if is_held else self._rewritten(old, value)

        self._cells = None
        for record, codes in zip(self._records[area.top - 1 :], block.codes, strict=False):
            fields = record.fields + [self._filler] * (area.right - len(record.fields))
            fields[area.left - 1 : area.right] = map(written, fields[area.left - 1 : area.right], codes.tolist())
            record.fields = fields

    def text(self) -> str:
        rows = (self._between_fields.join(record.fields) + record.after for record in self._records)
        return "".join([self._head, *rows, self._tail])

    def _value(self, field: str) -> Constant:
        text = self._content(field)
        if text.upper() in ("TRUE", "FALSE"):
            return text.upper() == "TRUE"
        if re.fullmatch(r"[-+]?\d(\.|[.,]\d+)?([eE][-+]?\d+)?|[1-9]\d+", text) and not re.fullmatch(r"\d,\d{3}", text):
            with suppress(ValueError):
                return float(text.replace(",", "."))
        return text or None

    def _spelled(self, old: str, value: Value) -> str:
        """Return `value` as this grid would write it in place of `old`, such as `true` or `1.0`."""
        text = "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")
        if isinstance(value, bool):
            was = self._content(old)
            return text.lower() if was.islower() else text if was.istitle() else text.upper()
        if isinstance(self._value(old), float) and type(value) in (int, float):
            like_old = re.sub(r"^[01](?=\.0*(e\+0+)?$)", text, self._content(old), flags=re.I)
            return self._number_spellings.get(value, like_old if like_old != self._content(old) else text)
        return text

    @cached_property
    def _number_spellings(self) -> dict[Value, str]:
        """Map each number to the way that the grid most often writes it, such as 1.0 for 1."""
        fields = Counter(chain.from_iterable(record.fields for record in self._records[:_SAMPLED_ROWS]))
        found = ((self._value(field), self._content(field)) for field, _ in reversed(fields.most_common()))
        return {value: text for value, text in found if isinstance(value, float)}

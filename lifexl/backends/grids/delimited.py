"""A Book over a text file of values separated by semicolons, commas, tabs or spaces, or of one character a cell.

Fields that are not written keep their very characters, and written ones their quotes and padding.
"""

import re
from collections import Counter
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain

import numpy as np

from lifexl.backends.grids import records, separators
from lifexl.backends.grids.memory import MemoryBook
from lifexl.backends.grids.separators import LINE_END, NOTHING, SPACES
from lifexl.errors import FileError
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Cells, Constant, Value

_SAMPLED_ROWS = 1000


class DelimitedSheet(Sheet):
    def __init__(self, book: MemoryBook, name: str, text: str, encoding: str) -> None:
        self.book, self.name, self._encoding = book, name, encoding
        book.tabs.append(self)
        head = re.match(rf'\ufeff?(?:"?sep=(.)"?(?:{LINE_END}))?', text)
        assert head
        self._head, text = head[0], text[head.end() :]
        self._separator = head[1] or separators.separator(text)
        if self._separator == NOTHING and (comments := re.match(rf"(?:![^\r\n]*(?:{LINE_END}))+", text)):
            self._head, text = self._head + comments[0], text[comments.end() :]
        # A picture's short rows are filled up with its dead mark, unless it draws with one mark among spaces.
        self._padding = next((mark for mark in ".·-_0" if mark in text), " ") if self._separator == NOTHING else ""
        body = records.without_blank_end(text, self._separator)
        self._tail = text[len(body) :]
        records.check_limits(body, self._separator, book.title)
        if self._separator == NOTHING:
            self._records = records.of_picture(body, self._padding, book.title)
        else:
            self._records = records.of_delimited(body, self._separator, book.title)
        used = [number for number, record in enumerate(self._records, 1) if record.fields]
        width = max((len(record.fields) for record in self._records), default=0)
        if not used:
            raise FileError(f"{book.title} holds no cells. Put a grid of 0s and 1s in it.")
        self.extent = Area(used[0], 1, used[-1], width)
        self._cells: Cells | None = None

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
                [_value(field) for field in numbers],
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
        def rewritten(old: str, code: int) -> str:
            return self._field(old, block.values[code])

        self._cells = None
        missing = " 0" if self._separator == SPACES else self._padding
        for record, codes in zip(self._records[area.top - 1 :], block.codes, strict=False):
            fields = record.fields + [missing] * (area.right - len(record.fields))
            fields[area.left - 1 : area.right] = map(rewritten, fields[area.left - 1 : area.right], codes.tolist())
            record.fields = fields

    @cached_property
    def _numerals(self) -> dict[Value, str]:
        """How the grid writes each number, such as 1.0 for 1. The commonest way wins."""
        fields = Counter(chain.from_iterable(record.fields for record in self._records[:_SAMPLED_ROWS]))
        found = ((_value(field), field.strip().strip('"')) for field, _ in reversed(fields.most_common()))
        return {value: text for value, text in found if isinstance(value, float)}

    def _field(self, old: str, value: Value) -> str:
        if _value(old) == value and isinstance(_value(old), bool) == isinstance(value, bool):
            return old
        text = "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")
        if self._separator == NOTHING:
            if len(text) > 1:
                raise FileError(
                    f"has one character a cell, so it cannot hold {text!r}.",
                    "Use a shorter mark",
                    subject=self.book.title,
                )
            return text or " "
        if isinstance(_value(old), float) and type(value) in (int, float):
            text = self._numerals.get(value, text)
        if isinstance(value, bool):
            text = text.lower() if old.islower() else text if old.istitle() else text.upper()
        if not text and self._separator == SPACES:
            raise FileError(f"{self.book.title} is separated by spaces, so it cannot hold blanks. Use 0s and 1s.")
        if old.strip().startswith('"') or self._separator in text or '"' in text:
            text = '"' + text.replace('"', '""') + '"'
        return old.replace(old.strip(), text) if old.strip() else text

    def to_bytes(self) -> bytes:
        joint = "" if self._separator == SPACES else self._separator
        text = "".join(joint.join(record.fields) + record.after for record in self._records)
        try:
            return (self._head + text + self._tail).encode(self._encoding)
        except UnicodeEncodeError:
            raise FileError(f"The encoding of {self.book.title} cannot hold that mark. Use another.") from None


def _value(field: str) -> Constant:
    text = field.strip()
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"').strip()
    if text.upper() in ("TRUE", "FALSE"):
        return text.upper() == "TRUE"
    if re.fullmatch(r"[-+]?\d([.,]\d+)?([eE][-+]?\d+)?|[1-9]\d+", text) and not re.fullmatch(r"\d,\d{3}", text):
        with suppress(ValueError):
            return float(text.replace(",", "."))
    return text or None

"""Cutting a text grid into rows of fields. The size is checked first, because fields take far more memory than text."""

import re
from dataclasses import dataclass
from sys import intern

from lifexl.backends.grids.separators import LINE_END, NO_SEPARATOR, SPACES, characters, without_emoji_styles
from lifexl.errors import FileError
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW

MOST_FIELDS = 25_100_000  # the largest board, with a title and numbering
_PIECE = 1 << 20  # characters


@dataclass(slots=True)
class Record:
    """One row of a text grid. `after` is the text up to the next row: the line end, and any spacing lines."""

    fields: list[str]
    after: str


def _too_large(title: str) -> FileError:
    return FileError(
        f"is past the limit for a grid: 25 million cells, in {LAST_ROW:,} rows and {LAST_COLUMN:,} columns.",
        "Cut out a part of it",
        subject=title,
    )


def check_limits(text: str, separator: str, title: str) -> None:
    """Raise FileError if `text` has too many lines or fields, without cutting it up."""
    lines = max(text.count("\n"), text.count("\r"))
    if lines > LAST_ROW or (len(text) > MOST_FIELDS and _count_fields(text, separator, lines) > MOST_FIELDS):
        raise _too_large(title)


def check_size(width: int, height: int, title: str) -> None:
    if width > LAST_COLUMN or height > LAST_ROW or width * height > MOST_FIELDS:
        raise _too_large(title)


def _count_fields(text: str, separator: str, lines: int) -> int:
    if separator == NO_SEPARATOR:
        return len(text) - text.count("\n") - text.count("\r")
    if separator == SPACES:
        return sum(len(text[start : start + _PIECE].split()) for start in range(0, len(text), _PIECE))
    return text.count(separator) + lines


def dead_mark(picture: str) -> str:
    """Return the character that pads a short row. It is a space if the picture has none of the usual dead marks."""
    return next((mark for mark in (*".·-_0", "⬜\ufe0f", "⬜") if mark in picture), " ")


def without_blank_end(text: str, separator: str) -> str:
    """Return `text` up to the end of its last row. If dead cells are spaces, a line of spaces is a row."""
    text = text.rstrip("\x1a")
    if separator == NO_SEPARATOR and dead_mark(text) == " ":
        return text.rstrip("\r\n")
    end = len(text.rstrip(" \r\n"))
    return text[: len(text) - len(text[end:].lstrip(" "))]


def of_picture(text: str, title: str) -> list[Record]:
    """Cut a picture into rows, one for every line. Spaces are cells, unless they run on past a sheet's last column."""
    lines = [
        (line if len(line) <= LAST_COLUMN else line.rstrip(" "), line + end)
        for line, end in re.findall(rf"([^\r\n]*)({LINE_END}|$)", text)
        if line or end
    ]
    width = max((len(without_emoji_styles(cells)) for cells, _ in lines), default=0)
    check_size(width, len(lines), title)
    padding = dead_mark(text)
    return [Record(padded(cells, width, padding), whole[len(cells) :]) for cells, whole in lines]


def padded(row: str, width: int, padding: str) -> list[str]:
    """Return the cells of a picture's row, filled up to `width` with `padding`."""
    cells = characters(row)
    return _interned(cells + [padding] * (width - len(cells)))


def of_delimited(text: str, separator: str, title: str) -> list[Record]:
    """Cut a delimited grid into rows. With spaces as the separator, each field keeps the spaces before it."""
    gap = re.escape(separator)
    field = re.compile(rf'(?:^|{gap})( *"(?:[^"]|"")*+"[^{gap}]*|[^{gap}]*)')
    quoted = rf'(?:(?<![^{gap}\r\n])"(?:[^"]|"")*+"|[^\r\n{gap}]+|{gap})*+' if '"' in text else r"[^\r\n]*"
    records = []
    for line, end in re.findall(f"({quoted})({LINE_END}|$)", text):
        if len(line) >= LAST_COLUMN and _is_too_wide(line, separator):
            raise _too_large(title)
        if not line.strip(" "):
            records.append(Record([], line + end))
        elif separator == SPACES:
            cells = line.rstrip()
            records.append(Record(_interned(re.findall(r"\s*\S+", cells)), line[len(cells) :] + end))
        else:
            padded = [""] if line.startswith(separator) else []
            fields = padded + field.findall(line[len(padded) :]) if '"' in line else line.split(separator)
            if separator.join(fields) != line:
                fields = line.split(separator)
            records.append(Record(_interned(fields), end))
    if any(len(record.fields) > LAST_COLUMN for record in records):
        raise _too_large(title)
    return _without_spacing(records)


def _is_too_wide(line: str, separator: str) -> bool:
    if separator == SPACES:
        return len(line.split(maxsplit=LAST_COLUMN)) > LAST_COLUMN
    return re.sub(r'"[^"]*+"', "", line).count(separator) >= LAST_COLUMN


def _interned(fields: list[str]) -> list[str]:
    """Return the fields with one string object for all that are equal, which saves memory."""
    return list(map(intern, fields))


def _without_spacing(records: list[Record]) -> list[Record]:
    """Move empty lines between two rows of the same width into the first row's `after`, because they are spacing."""
    kept: list[Record] = []
    empty: list[Record] = []
    for record in records:
        if not record.fields:
            empty.append(record)
            continue
        if kept and len(kept[-1].fields) == len(record.fields):
            kept[-1].after += "".join(line.after for line in empty)
        else:
            kept += empty
        kept.append(record)
        empty = []
    return kept + empty

"""A grid that is a list of rows, as JSON, Python, numpy, Java or MATLAB writes it, in a file that may hold more.

Each inner list is a row. A field is one cell together with the text between it and the cell before, such as `, 1`, so
the fields of a row join up to give its text again.
"""

import re
from sys import intern

from lifexl.backends.grids import headings, records
from lifexl.backends.grids.delimited import PictureSheet
from lifexl.backends.grids.memory import MemoryBook
from lifexl.backends.grids.records import Record
from lifexl.backends.grids.separators import characters
from lifexl.backends.grids.text_sheet import TextSheet
from lifexl.errors import FileError
from lifexl.sheet.area import LAST_COLUMN
from lifexl.sheet.values import Value

_OPEN, _CLOSE = r"[\[({]", r"[\])}]"
_GAP = r"(?:[\s,]|(?:#|//)[^\r\n]*)*+"  # spaces, commas and comments
_NUMBER = r"[-+]?\d++(?:\.\d*+)?+(?:[eE][-+]?\d++)?+"
_TEXT = r""""[^"\r\n]{0,20}"|'[^'\r\n]{0,20}'"""
_NUMPY_SCALAR = r"(?:np|numpy)\.(?:\w+\([^()\r\n]{1,30}\)|True_|False_)"
_CELL = (
    rf"(?:{_NUMBER}|{_TEXT}|{_NUMPY_SCALAR}|(?i:true|false|none|null|nan|-?inf(?:inity)?))(?![^\s,;\])}}#/])(?!\s*:)"
)

_FIELD = re.compile(rf"{_GAP}{_CELL}")
_ROW = re.compile(rf"({_OPEN})((?:{_GAP}{_CELL})*+)({_GAP}{_CLOSE}{_GAP})")
# The bracket round all rows. A bracket that calls a function or picks an item, as in zeros((3, 5)), does not count.
_LIST_OF_ROWS = re.compile(rf"(?<![\w\])]){_OPEN}{_GAP}(?={_OPEN}{_GAP}{_CELL})|\A\ufeff?\s*+\[\s*+(?=\[\s*+[^\[])")
# A loop that prints each row leaves that bracket out.
_PRINTED_ROW = rf"\[{_CELL}(?:{_GAP}{_CELL})++\]"
_PRINTED_ROWS = re.compile(rf"(?m)^\ufeff?[ \t]*+(?={_PRINTED_ROW}(?:,?[ \t]*+[\r\n]\s*+\[|\s*+\Z))")
# MATLAB has one pair of brackets, and ends a row with a semicolon or a new line.
_MATRIX_ROW = rf"{_CELL}(?:[ \t,]++{_CELL})++"
_MATRIX_GAP = r"(?:[\s,;]|%[^\r\n]*+)*+"
_MATRIX = re.compile(rf"(?<![\w\])])\[{_MATRIX_GAP}(?={_MATRIX_ROW}{_MATRIX_GAP}{_MATRIX_ROW})")
_ROW_OF_MATRIX = re.compile(rf"()({_MATRIX_ROW})({_MATRIX_GAP})")
# Each row may also be one string.
_DRAWN_ROW = r"""(?<=["'])([^"',\r\n]+)(?=["'])"""
_LIST_OF_TEXTS = re.compile(r"""(?<![\w\])])\[(?:\s*+["'][^"',\r\n]{2,}+["']\s*+(?:,|(?=\]))){2,}+\s*+\]""")

_COMMENT_OR_IMPORT = r"(?m)(?:#|//|%).*|^(?:import|from) .*|\ufeff"
_ONLY_A_NAME = r"""(?:[\w \[\].:]+=|\{\s*["'][^"']*["']\s*:)?\s*(?:[\w.]+\()?[\s\[({]*"""
_ONLY_AN_END = r"[\s,;\])}]*(?:[\w.=]+\);?)?"  # such as: ], dtype=uint8)
_CONTEXT_LENGTH = 100_000  # characters on each side of the list


def open_nested_list(book: MemoryBook, name: str, text: str) -> TextSheet | None:
    """Open the list of rows in `text` as a sheet. Return None if there is no such list."""
    if not any(bracket in text for bracket in "[({"):
        return None
    start = _first_outside_comments(_LIST_OF_ROWS, text, 0)
    if start is None and (texts := _open_list_of_texts(book, name, text)):
        return texts
    start = start or _first_outside_comments(_PRINTED_ROWS, text, 0) or _first_outside_comments(_MATRIX, text, 0)
    if start is None:
        return None
    is_matrix = start.re is _MATRIX
    rows, end = _rows(_ROW_OF_MATRIX if is_matrix else _ROW, text, start.end(), book.title)
    if (
        not rows
        or (start.re is not _PRINTED_ROWS and not re.match(_CLOSE, text[end : end + 1]))
        or text[end:].startswith("[")
    ):
        raise _unreadable(text, end, book.title)
    if other := _first_outside_comments(start.re, text, end):
        first, second = _line_number(text, start.start()), _line_number(text, other.start())
        lines = f"on line {first}" if first == second else f"from line {first} and from line {second}"
        raise FileError(f"holds more than one list of rows, {lines}.", "Keep one in each file", subject=book.title)
    around = text[: start.end()] + text[end:]
    if around.count("[") != around.count("]"):
        cause = f"has a bracket too many or too few round the rows that end in line {_line_number(text, end)}."
        raise FileError(cause, "Correct it", subject=book.title)
    _check_rows(rows, book.title)
    return NestedListSheet(book, name, text[: start.end() + (not is_matrix)], rows, text[end:])


def _open_list_of_texts(book: MemoryBook, name: str, text: str) -> TextSheet | None:
    """Open a list in which each row is a string with a character for each cell, as in `[".#.", ".#."]`."""
    found = _first_outside_comments(_LIST_OF_TEXTS, text, 0)
    if found is None:
        return None
    head, *pieces = re.split(_DRAWN_ROW, found[0])
    rows = [Record(characters(cells), after) for cells, after in zip(pieces[::2], pieces[1::2], strict=True)]
    if len({field for row in rows for field in row.fields}) > 3:  # two marks, and perhaps a typo
        return None
    _check_rows(rows, book.title)
    sheet = PictureSheet(book, name, text[: found.start()] + head, rows, text[found.end() :])
    sheet.board, sheet.kind = sheet.extent, NestedListSheet.kind
    sheet.doubt = _doubt(text[: found.start()], text[found.end() :])
    return sheet


def _check_rows(rows: list[Record], title: str) -> None:
    records.check_size(len(rows[0].fields), len(rows), title)
    for number, row in enumerate(rows, 1):
        if len(row.fields) != len(rows[0].fields):
            raise FileError(
                f"has {len(row.fields)} cells in row {number} of its list, and {len(rows[0].fields)} in row 1.",
                "Make all rows equally long",
                subject=title,
            )


def _doubt(head: str, tail: str) -> str | None:
    """Return a reason to doubt that the list between `head` and `tail` is a board, or None.

    There is no doubt if the list's name suggests a board, or if the file does no more than give the list a name.
    """
    head, tail = (
        re.sub(_COMMENT_OR_IMPORT, "", text).strip() for text in (head[-_CONTEXT_LENGTH:], tail[:_CONTEXT_LENGTH])
    )
    last_line = head.rstrip("[({ \t\r\n").rpartition("\n")[2]
    name = re.split(r"""[,{]\s*(?=["'])""", last_line)[-1]  # in JSON, the last key
    is_alone = len(head) <= 200 and re.fullmatch(_ONLY_A_NAME, head) and re.fullmatch(_ONLY_AN_END, tail)
    return None if is_alone or headings.mentions_a_board(name) else "its file holds more, and does not call it a board"


def _first_outside_comments(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    """Return the first match from `position` on that is not in a comment."""
    for match in pattern.finditer(text, position):
        before = re.split(r"[\r\n]", text[max(0, match.start() - 200) : match.start()])[-1]
        if not re.search(r"(?:^|\s)(?:#|//)", before):
            return match
    return None


def _rows(pattern: re.Pattern[str], text: str, position: int, title: str) -> tuple[list[Record], int]:
    """Return the rows from `position` on, and where they end. A row's opening bracket is kept with the row before."""
    rows: list[Record] = []
    while row := pattern.match(text, position):
        cells = [intern(cell[0]) for cell, _ in zip(_FIELD.finditer(row[2]), range(LAST_COLUMN + 1), strict=False)]
        records.check_size(len(cells), len(rows) + 1, title)
        if rows:
            rows[-1].after += row[1]
        rows.append(Record(cells, row[3]))
        position = row.end()
    return rows, position


def _unreadable(text: str, position: int, title: str) -> FileError:
    """Return the error for a list that continues at `position` with something that is not a row."""
    readable = re.compile(rf"(?:{_OPEN}(?:{_GAP}{_CELL})*+)?{_GAP}").match(text, position)
    assert readable
    stray, line = text[readable.end() :][:12].split(), _line_number(text, readable.end())
    if not stray:
        return FileError("ends in the middle of its list.", "Copy all of it, up to the last bracket", subject=title)
    if stray[0].startswith(("...", "…")):
        return FileError(
            f"has ... in line {line}, where numpy left out cells of a large array.",
            "Print the array's .tolist(), or save it with numpy.savetxt",
            subject=title,
        )
    return FileError(
        f"has {stray[0]!r} in line {line}, where its list should have a cell or a row.",
        "Write out each cell, as in [[0, 1, 0], [0, 1, 0]]",
        subject=title,
    )


def _line_number(text: str, position: int) -> int:
    return 1 + max(text.count("\n", 0, position), text.count("\r", 0, position))


def _split_field(field: str) -> tuple[str, str, str]:
    """Split a field into the text before its content, the content, and the text after it."""
    parts = re.fullmatch(rf"""({_GAP}(?:(?:np|numpy)\.(?:\w+\()?)?(["']?))(.*?)(\2(?:(?<=e)_|\))?)""", field)
    assert parts
    return parts[1], parts[3], parts[4]


class NestedListSheet(TextSheet):
    kind = "a nested list"

    def __init__(self, book: MemoryBook, name: str, head: str, rows: list[Record], tail: str) -> None:
        super().__init__(book, name, head, rows, tail)
        self.board, self.doubt = self.extent, _doubt(head, tail)
        # numpy lines up its columns by printing a space before each True.
        firsts, others = {row.fields[0] for row in rows}, {field for row in rows for field in row.fields[1:]}
        is_numpy = " True" in firsts or "array(" in head[-9:] or not any("," in field for field in others)
        self._pads_true = is_numpy and "True" not in firsts and " True" not in others

    def _content(self, field: str) -> str:
        return _split_field(field)[1].strip()

    def _rewritten(self, old: str, value: Value) -> str:
        before, was, after = _split_field(old)
        text, is_quoted = self._spelled(old, value), before.endswith(("'", '"'))
        if re.search(r"""["'\\\r\n]""", text) or not (is_quoted or re.fullmatch(_CELL, text)):
            raise FileError(
                f"is a list that cannot hold {text!r}.", "Use the marks that it has", subject=self.book.title
            )
        if self._pads_true and {was, text} == {"True", "False"} and not after:
            before = f"{before} " if text == "True" else before.removesuffix(" ")
        return before + (text or " " * len(was) or " ") + after

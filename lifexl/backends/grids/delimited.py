"""Text grids whose values are separated by semicolons, commas, tabs or spaces, and pictures of one character a cell."""

import re

from lifexl.backends.grids import headings, records, separators
from lifexl.backends.grids.memory import MemoryBook
from lifexl.backends.grids.records import Record
from lifexl.backends.grids.separators import LINE_END, NO_SEPARATOR, SPACES
from lifexl.backends.grids.text_sheet import TextSheet
from lifexl.errors import FileError
from lifexl.sheet.values import Value


def open_grid(book: MemoryBook, name: str, text: str) -> TextSheet:
    """Open `text` as a delimited grid or as a picture. A first line such as Excel's `sep=;` names the separator."""
    head = re.match(rf'\ufeff?(?:"?sep=(.)"?(?:{LINE_END}))?', text)
    assert head
    rest = text[head.end() :]
    separator = head[1] or separators.separator(rest)
    if separator != NO_SEPARATOR:
        return DelimitedSheet(book, name, head[0], rest, separator)
    comments = re.match(rf"(?:![^\r\n]*(?:{LINE_END}))*", rest)
    assert comments
    body = records.without_blank_end(rest[comments.end() :], NO_SEPARATOR)
    records.check_limits(body, NO_SEPARATOR, book.title)
    rows = records.of_picture(body, book.title)
    return PictureSheet(book, name, head[0] + comments[0], rows, rest[comments.end() + len(body) :])


def open_headed_picture(book: MemoryBook, name: str, picture: headings.HeadedPicture) -> TextSheet:
    """Open a picture under a heading. The heading's lines count as empty rows, so a cell's row is its line number."""
    if picture.fault:
        raise FileError(*picture.fault, subject=book.title)
    height, width = picture.shape
    records.check_size(width, height, book.title)
    rows, padding = [Record([], line) for line in picture.heading], records.dead_mark("".join(picture.rows))
    for line in picture.rows:
        text = line.rstrip("\r\n")
        cells = text[:width] if padding == " " else text.strip()
        start = text.index(cells) if cells else 0
        rows[-1].after += line[:start]
        rows.append(Record(records.padded(cells, width, padding), line[start + len(cells) :]))
    line_end = picture.heading[-1][len(picture.heading[-1].rstrip("\r\n")) :]
    for _ in range(height - len(picture.rows)):  # rows of spaces at the end, which the file has left out
        last_end, rows[-1].after = rows[-1].after, rows[-1].after or line_end
        rows.append(Record([padding] * width, last_end and line_end))
    sheet = PictureSheet(book, name, "", rows, picture.tail)
    sheet.board, sheet.kind, title = sheet.extent, "a picture in text", "".join(picture.heading)
    if not (picture.is_sized or headings.mentions_a_board(title)) and any(map(str.isalpha, title)):
        sheet.doubt = f"it has no size, and its title is {title.strip().splitlines()[0][:40]!r}"
    return sheet


class DelimitedSheet(TextSheet):
    """A grid with a separator between its fields. A field that is written keeps its quotes and its padding."""

    def __init__(self, book: MemoryBook, name: str, head: str, text: str, separator: str) -> None:
        body = records.without_blank_end(text, separator)
        records.check_limits(body, separator, book.title)
        rows = records.of_delimited(body, separator, book.title)
        super().__init__(book, name, head, rows, text[len(body) :])
        self._separator = separator
        self._between_fields, self._filler = ("", " 0") if separator == SPACES else (separator, "")
        self.board, self.doubt = headings.sized_area(rows)

    def _content(self, field: str) -> str:
        text = field.strip()
        return text[1:-1].replace('""', '"').strip() if len(text) > 1 and text[0] == text[-1] == '"' else text

    def _rewritten(self, old: str, value: Value) -> str:
        text = self._spelled(old, value)
        if not text and self._separator == SPACES:
            raise FileError(f"{self.book.title} is separated by spaces, so it cannot hold blanks. Use 0s and 1s.")
        if old.strip().startswith('"') or self._separator in text or '"' in text:
            text = '"' + text.replace('"', '""') + '"'
        return old.replace(old.strip(), text) if old.strip() else text


class PictureSheet(TextSheet):
    """A grid with one character for each cell."""

    _filler = " "

    def _content(self, field: str) -> str:
        return field.strip()

    def _rewritten(self, old: str, value: Value) -> str:
        text = self._spelled(old, value)
        if len(separators.characters(text)) > 1:
            raise FileError(
                f"has one character a cell, so it cannot hold {text!r}.",
                "Save it with commas between its cells" if text.isdecimal() else "Use a shorter mark",
                subject=self.book.title,
            )
        return text or " "

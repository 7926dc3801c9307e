"""Recognising what a text file holds: a pattern, a nested list, a picture under a heading, or some other grid."""

import re
from pathlib import Path

from lifexl.backends.grids.delimited import open_grid, open_headed_picture
from lifexl.backends.grids.headings import headed_picture
from lifexl.backends.grids.memory import MemoryBook
from lifexl.backends.grids.nested_lists import open_nested_list
from lifexl.backends.grids.records import check_limits
from lifexl.backends.grids.separators import is_picture, separator
from lifexl.backends.grids.text_sheet import TextSheet
from lifexl.errors import FileError
from lifexl.life.formats import BadPattern, read_pattern
from lifexl.life.formats.coordinates import Ambiguous
from lifexl.life.pattern import Pattern

_PATTERN_SUFFIXES = (".rle", ".cells", ".lif", ".life", ".mc")
_LONG_TEXT = 10_000_000  # characters
_PATTERN_START = r"\ufeff?\s*+(?:#\w|!|\[M2\]|x\s*=|\"?sep=)"


def pattern_or_grid(text: str, path: Path, wants_pattern: bool, is_named_as_workbook: bool) -> Pattern | TextSheet:
    """Read `text` as a pattern or as a grid, or raise if it is neither.

    A bare picture is a grid. One in dots and Os, or in 0s and 1s, is a pattern if the file's name says so, or if the
    caller `wants_pattern`.
    """
    name, book = Path(path.name.removesuffix(".gz")).stem, MemoryBook(str(path), is_writable=True)
    is_long_pattern = len(text) > _LONG_TEXT and re.match(_PATTERN_START, text)
    if len(text) > _LONG_TEXT and not is_long_pattern:
        # Check now, because trying the text as a pattern splits all of it into lines.
        check_limits(text, separator(text), book.title)
    has_pattern_name, is_drawn = path.suffix.lower() in _PATTERN_SUFFIXES, is_picture(text)
    headed = None if is_drawn or is_long_pattern else headed_picture(text)
    # A picture with a row that begins with # must be a grid, because a pattern reader takes that row for a comment.
    is_grid = is_drawn and (re.search(r"(?m)^\ufeff?#", text) or not (wants_pattern or has_pattern_name or "!" in text))
    try:
        if pattern := not (is_grid or (headed and headed.is_sized)) and read_pattern(text.lstrip("\ufeff"), name):
            return pattern
    except BadPattern as error:
        if not isinstance(error, Ambiguous) and (nested := open_nested_list(book, name, text)):  # `x = [[` is no RLE
            return nested
        raise FileError(f"{path} {error}.") from None
    is_markup = text.lstrip("\ufeff \r\n").startswith("<") and not is_drawn
    has_misleading_suffix = is_named_as_workbook or (has_pattern_name and not (is_drawn or headed))
    if is_markup or "\0" in text or (has_misleading_suffix and re.search(r'[^\s01,;"\ufeff]', text)):
        raise not_understood(path)
    if nested := open_nested_list(book, name, text):
        return nested
    return open_headed_picture(book, name, headed) if headed else open_grid(book, name, text)


def not_understood(path: Path) -> FileError:
    return FileError(
        "is not a workbook, a pattern file or a grid of 0s and 1s.",
        "If a spreadsheet opens it, save it from there as .xlsx",
        subject=path,
    )

"""What separates the cells of a text grid: a semicolon, a tab, a comma, spaces, or nothing at all."""

import re
from collections import Counter

LINE_END = r"\n|(?<!\r)\r++\n|\r"  # written so that a long run of carriage returns is scanned only once
SPACES, NO_SEPARATOR = " ", ""
# These may follow an emoji, and are part of its cell.
_EMOJI_STYLES = "\ufe0e\ufe0f"

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 500, 1_000_000


def first_lines(text: str) -> list[str]:
    """Return a sample of the lines at the start of `text`, without the blank ones."""
    lines = re.split(LINE_END, text[:_SAMPLE_CHARACTERS], maxsplit=_SAMPLE_LINES)
    return [line for line in lines[: min(_SAMPLE_LINES, len(lines) - (len(text) > _SAMPLE_CHARACTERS))] if line.strip()]


def characters(line: str) -> list[str]:
    """Split a row of a picture into its cells."""
    return re.findall(f".[{_EMOJI_STYLES}]?", line) if any(map(line.__contains__, _EMOJI_STYLES)) else list(line)


def without_emoji_styles(text: str) -> str:
    return text.replace(_EMOJI_STYLES[0], "").replace(_EMOJI_STYLES[1], "")


def is_picture(text: str) -> bool:
    """Return whether each character is a cell, as in `##..`. Lines that begin with `!` are comments."""
    start = without_emoji_styles(text[: 2 * _SAMPLE_CHARACTERS]).lstrip("\ufeff").rstrip("\x1a")
    lines = [line.rstrip() for line in first_lines(start) if not line.startswith("!")]
    marks = set("".join(lines))
    if not lines or len(marks) > 2 or marks & set(';,\t"') or max(map(len, lines)) < 2:
        return False
    if " " in marks:  # one mark among spaces, unless the spaces only separate a mark that fills the grid
        is_spaced = len(set(lines)) == 1 and all(lines[0].split(" "))
        return not is_spaced and not marks & set("0123456789")
    if marks <= {"0", "1"}:
        return len(set(map(len, lines))) == 1
    is_column_of_numbers = max(map(len, lines)) <= 3 and all(re.fullmatch(r"-?\d(\.\d)?", line) for line in lines)
    return not any(mark.isdigit() for mark in marks - {"0", "1"}) and not is_column_of_numbers


def separator(text: str) -> str:
    """Return the separator that most lines have.

    In a line with several, a semicolon or a tab comes before a comma, because a comma may be a decimal point.
    """
    if is_picture(text):
        return NO_SEPARATOR
    lines = [line.strip(" ") for line in first_lines(text)]
    with_digits = [line for line in lines if re.search(r"(?i)\d|true|false", line)]
    lines = with_digits if 3 * len(with_digits) >= len(lines) else lines
    found = Counter(next((mark for mark in ";\t, " if mark in line), "") for line in lines)
    del found[""]
    return found.most_common(1)[0][0] if found else next((mark for mark in ";\t" if mark in text), ",")

"""What separates the cells of a text grid: a semicolon, a tab, a comma, spaces, or nothing at all."""

import re
from collections import Counter

LINE_END = r"\n|(?<!\r)\r++\n|\r"  # a run of carriage returns is looked through only once
SPACES, NOTHING = " ", ""

_LINES_LOOKED_AT, _MOST_LOOKED_AT = 500, 1_000_000  # and characters


def first_lines(text: str) -> list[str]:
    lines = re.split(LINE_END, text[:_MOST_LOOKED_AT], maxsplit=_LINES_LOOKED_AT)
    return [line for line in lines[: min(_LINES_LOOKED_AT, len(lines) - (len(text) > _MOST_LOOKED_AT))] if line.strip()]


def is_picture(text: str) -> bool:
    """Whether each character is a cell, as in `##..`. Lines that begin with `!` are comments."""
    start = text[: 2 * _MOST_LOOKED_AT].lstrip("\ufeff").rstrip("\x1a")
    lines = [line.rstrip() for line in first_lines(start) if not line.startswith("!")]
    marks = set("".join(lines))
    if not lines or len(marks) > 2 or marks & set(';,\t"') or max(map(len, lines)) < 2:
        return False
    if " " in marks:  # one mark among spaces, unless the spaces only separate a mark that fills the grid
        is_spaced = len(set(lines)) == 1 and all(lines[0].split(" "))
        return not is_spaced and not marks & set("0123456789")
    return not any(mark.isdigit() for mark in marks) or (marks <= {"0", "1"} and len(set(map(len, lines))) == 1)


def separator(text: str) -> str:
    """The one that most lines have. Semicolons and tabs win a tie, since a comma may be a decimal point."""
    if is_picture(text):
        return NOTHING
    lines = [line.strip(" ") for line in first_lines(text)]
    with_digits = [line for line in lines if re.search(r"(?i)\d|true|false", line)]
    lines = with_digits if 3 * len(with_digits) >= len(lines) else lines
    found = Counter(next((mark for mark in ";\t, " if mark in line), "") for line in lines)
    del found[""]
    return found.most_common(1)[0][0] if found else next((mark for mark in ";\t" if mark in text), ",")

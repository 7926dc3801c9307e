"""Grids as programming exercises give them: under a title, their size, or both.

Generation 1:
3 5
.....
.***.
.....
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from lifexl.backends.grids.records import Record, dead_mark
from lifexl.backends.grids.separators import LINE_END, first_lines, is_picture, without_emoji_styles
from lifexl.sheet.area import Area

_LONGEST_HEADING = 100  # lines
_SAMPLE_CHARACTERS = 2_000_000
_UNDERLINES = "=~`"
_NUMBER = r"(?:(?:rows?|col(?:umn)?s?|height|width|size|[nmrchw])\s*[:=]?\s*)?([0-9]{1,5})"
# Two numbers on one line or on two. A third, such as the generations to run, may follow.
_SIZE = re.compile(rf"[\ufeff(\[]?{_NUMBER}[\s,;x×]+{_NUMBER}(?:[\s,;]+[0-9]+)?\W*", re.I)
_BOARD_WORDS = re.compile(
    r"board|grid|cells|life|world|universe|field|state|pattern|g[eé]n[eé]ration|\bgen\b|\bstep\b|seed|soup|glider", re.I
)


class HeadedPicture(NamedTuple):
    """A text split into the lines of its `heading`, the lines of its `rows`, and the `tail` after them.

    `shape` is its height and width, which short rows are filled up to. `is_sized` says that the heading gives that
    size. If the picture must be refused, `fault` has the cause and a remedy.
    """

    heading: list[str]
    rows: list[str]
    tail: str
    shape: tuple[int, int]
    is_sized: bool
    fault: tuple[str, str] | None


def _size_line(heading: Sequence[str]) -> re.Match[str] | None:
    lines = [line.strip()[:100] for line in heading[-_LONGEST_HEADING:] if line.strip()]
    return next(filter(None, (_SIZE.fullmatch(" ".join(lines[-count:])) for count in (1, 3, 2))), None)


def _stated_size(heading: Sequence[str]) -> list[int] | None:
    """Return the size that `heading` ends in, sorted because files give the rows and the columns in either order."""
    size = _size_line(heading)
    return sorted(map(int, size.groups())) if size else None


def _shapes_that_fit(heading: Sequence[str], rows: list[str], is_spaced: bool) -> list[tuple[int, int]]:
    """Return each height and width that the heading may mean, and that the rows fit once short ones are filled up.

    Only rows of spaces may be left out at the end. A single short row that ends in a dead cell is taken for a typo.
    """
    size, widest = _size_line(heading), max(map(len, rows))
    short = [row for row in rows if len(row) < widest]
    if not size or (
        len(short) == 1 and len(rows) > 2 and not is_spaced and short[0].endswith(dead_mark("".join(rows)))
    ):
        return []
    first, second = map(int, size.groups())
    shapes = [(first, second), (second, first)][: 1 + (first != second)]
    if is_spaced:
        shapes = [shape for shape in shapes if len(rows) <= shape[0] and widest <= shape[1]]
        shapes = [shape for shape in shapes if shape[0] == len(rows)] or shapes
        if len(shapes) > 1 and (label := re.match(r"\W*(?:([rh])|[cw]|\d+\s*[x×])", size[0], re.I)):
            return [shapes[0 if label[1] else 1]]
        return shapes
    return [
        shape for shape in shapes if shape[0] == len(rows) and (widest == shape[1] or (short and widest < shape[1]))
    ]


def _line_below_size(lines: list[str]) -> int | None:
    """Return the index of the first line that follows a size and is not empty, or None."""
    numbered = enumerate(lines[:_LONGEST_HEADING])
    return next((top for top, line in numbered if line.rstrip("\r\n") and _stated_size(lines[:top])), None)


def mentions_a_board(words: str) -> bool:
    return bool(_BOARD_WORDS.search(words))


def sized_area(records: list[Record]) -> tuple[Area | None, str | None]:
    """Return the area of a delimited grid that stands under a line with its size, and a doubt about it.

    The doubt says how the rows differ from that size, if they do. Both are None if the grid has no such line.
    """
    lines = [" ".join(record.fields[:50]) for record in records[:_LONGEST_HEADING]]
    top = _line_below_size(lines)
    size = _stated_size(lines[:top]) if top else None
    if not (top and size and size[0]):
        return None, None
    widths = [len(record.fields) for record in records[top:]]
    while not widths[-1]:
        widths.pop()
    area, width = Area.at(top + 1, 1, len(widths), max(widths)), Counter(widths).most_common(1)[0][0]
    short = sum(found < area.width for found in widths)  # Short rows end in dead cells, but just one may be a typo.
    if size == sorted(area.shape) and short != 1 and min(widths):
        return area, None
    marks = {field.strip() for record in records[top : top + _LONGEST_HEADING] for field in record.fields}
    if len(marks) > 2 or min(size[0], min(widths)) < 2 or width < 3 or not {len(widths), width} & set(size):
        return None, None  # those numbers are something else, or the grid has more round it
    if odd := next((row for row, found in enumerate(widths, top + 1) if found != width), None):
        return area, f"row {odd} has {widths[odd - top - 1]} cells, where its other rows have {width}"
    return area, f"the size above it is {size[0]} by {size[1]}, but it has {len(widths)} rows of {width} cells"


def headed_picture(text: str) -> HeadedPicture | None:
    """Return the picture, of one character a cell, that `text` has under a heading. Return None if there is none."""
    sample = first_lines(without_emoji_styles(text[:_SAMPLE_CHARACTERS]))
    top = _line_below_size(sample)
    marks = (top and _marks(sample[top:], "2-9")) or _marks(sample, r"^\W01OoXx_")
    if not marks:
        return None
    whole = [line + end for line, end in re.findall(rf"([^\r\n]*)({LINE_END}|$)", text.rstrip("\x1a")) if line or end]
    lines = list(map(without_emoji_styles, whole))
    rows, *others = _rows_with_spaces(lines) if " " in marks else _runs_of_rows(lines, marks)
    if not rows.start:
        return None
    heading, is_spaced = lines[: rows.start], " " in marks
    cells = [lines[row].rstrip() if is_spaced else lines[row].strip() for row in rows]
    size, shapes, widths = _stated_size(heading), _shapes_that_fit(heading, cells, is_spaced), list(map(len, cells))
    height, width = shapes[0] if shapes else (len(rows), Counter(widths).most_common(1)[0][0])
    is_most_of_the_text = 2 * len(rows) > sum(1 for line in lines if line.strip()) - 2 * bool(size)
    rivals = [run for run in others if len(lines[run[0]].strip()) == width and (len(run) > 1 or not shapes)]
    if not (shapes or (max(widths) > 2 and len(rows) > 1 and (is_most_of_the_text or rivals))):
        return None
    fault, odd = None, next((row for row, found in zip(rows, widths, strict=True) if found != width), None)
    if odd and not (shapes or is_spaced):
        cause = f"has {widths[odd - rows.start]} cells in line {odd + 1}, where its other rows have {width}."
        fault = cause, "Make all rows equally long"
    elif rivals:
        first, second = sorted((rows.start + 1, rivals[0].start + 1))
        fault = f"holds more than one picture, from line {first} and from line {second}.", "Keep one in each file"
    elif size and not shapes:
        cause = f"gives the size {size[0]} by {size[1]}, but its picture has {len(rows)} rows of {max(widths)} cells."
        fault = cause, "Correct the one that is wrong"
    elif size and len(shapes) > 1:
        cause = f"gives the size {size[0]} by {size[1]}, and its rows are too short to show which is the width."
        fault = cause, "Write the size as columns x rows, as in 40x30"
    tail = text[sum(map(len, whole[: rows.stop])) :]
    return HeadedPicture(whole[: rows.start], whole[rows.start : rows.stop], tail, (height, width), bool(shapes), fault)


def _marks(lines: list[str], excluded: str) -> str:
    """Return the one or two characters that the picture is drawn with.

    They are taken from lines with at most two different characters, none of which is in the regex class `excluded`.
    """
    unfit = re.compile(rf'[{excluded}]|[;,\t"]|\d | \d')
    drawn = [line for line in lines if len(set(line.strip())) <= 2 and not unfit.search(line.strip())]
    unspaced = [line.strip() for line in drawn if " " not in line.strip()]
    if len(set("".join(drawn)) - {" "}) == 1 and any(" " in line for line in drawn):
        return "".join(set("".join(drawn)))
    counts = Counter("".join(line for line in unspaced if set(line) - set(_UNDERLINES)) or "".join(unspaced))
    return "".join(mark for mark, _ in counts.most_common(2))


def _runs_of_rows(lines: list[str], marks: str) -> list[range]:
    """Return each run of lines that are mostly `marks`, the largest first. A row with a typo in it is still a row."""

    def is_row(number: int) -> bool:
        cells = lines[number].strip()
        return 2 * sum(map(cells.count, marks)) > len(cells) and not re.search(r'[;,\s"]', cells)

    runs = []
    for are_rows, group in groupby(range(len(lines)), is_row):
        numbers = list(group)
        for _ in range(2):  # above a picture in 0s and 1s, a size such as 10 looks like a row
            first, last = lines[numbers[0]].strip(), lines[numbers[-1]].strip()
            if first.isdecimal() and len(first) < min(4, len(last)):
                del numbers[0]
        runs += [range(numbers[0], numbers[-1] + 1)] * are_rows
    return sorted(runs, key=lambda run: -len(run) * len(lines[run[-1]].strip())) or [range(0)]


def _rows_with_spaces(lines: list[str]) -> list[range]:
    """Return the lines of a picture whose dead cells are spaces.

    Such a picture has no clear edge, so it must be everything that follows a size.
    """
    end = max(number for number, line in enumerate(lines, 1) if line.rstrip("\r\n"))
    top = _line_below_size(lines)
    if not (top and is_picture("".join(lines[top:end]))):
        return [range(0)]
    size, first = _stated_size(lines[:top]) or [], top
    while not lines[first - 1].rstrip("\r\n"):
        first -= 1
    # Empty lines are rows too, unless the other lines are all there, and so they are only a gap under the size.
    is_gap = end - top in size and end - first not in size
    return [range(top if is_gap else first, end)]

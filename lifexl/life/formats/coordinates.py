"""Lists of the live cells' coordinates, as programming exercises give them.

x,y        row col      [(1, 0), (2, 1), (0, 2)]      [{"x": 1, "y": 0}, {"x": 2, "y": 1}]
1,0        0 1
2,1        1 2
"""

import re
from decimal import Decimal

from lifexl.life.formats import life_1
from lifexl.life.formats.common import BadPattern
from lifexl.life.pattern import Pattern

Pair = tuple[int, int]

_NUMBER = r"""["']?(-?[0-9]{1,18}+(?:\.[0-9]{1,30}+)?+(?:e\+?0?[0-9])?+)["']?"""  # numpy saves 3 as 3.00e+00
_ACROSS, _DOWN = r"x|c|j|col(?:umn)?", r"y|r|i|row"
_KEY = rf"""["']?({_ACROSS}|{_DOWN})["']?\s*+[:=]\s*+"""
_PAIR = re.compile(
    rf"[\[({{]\s*+(?:{_KEY})?{_NUMBER}[\s,;]++(?:{_KEY})?{_NUMBER}\s*+[\])}}]"  # in brackets
    rf"|^[ \t]*+{_NUMBER}[ \t,;]++{_NUMBER}[ \t,;]*+$"  # alone on a line
    rf"|(?<!\S){_NUMBER},{_NUMBER};?(?!\S)"  # among spaces
    rf"|(?<![^\[;\n])[ \t]*+{_NUMBER},?[ \t]++{_NUMBER}[ \t]*+(?![^;\]\n])",  # between semicolons
    re.IGNORECASE | re.MULTILINE,
)
_PUNCTUATION = str.maketrans(dict.fromkeys("\"'#,;()[]{}", " "))
# What may stand beside the pairs, once its punctuation is gone: a header, a name in code, or an object's only key.
_HEADER = re.compile(rf"(?:{_ACROSS})s? (?:{_DOWN})s?|(?P<rows_first>(?:{_DOWN})s? (?:{_ACROSS})s?)", re.I)
_NAME = re.compile(r"(?:[\w .:]+=[\w. ]*|\w+ :)?")
_POINT = re.compile(rf"\(\s*+\d\s*+,\s*+\d\s*+\)|[({{]\s*+{_KEY}", re.I)  # a grid's row is seldom written like this
_COMMENT = re.compile(r"(?:#(?!N/A|[A-Z/0]++[!?])|//).*")  # but not a spreadsheet's error, such as #REF!
_SAMPLE_LINES, _SAMPLE_CHARACTERS, _MOST_WORDS = 200, 500, 50
_FEWEST = 3  # Fewer pairs than this do not show that a file lists coordinates.


class Ambiguous(BadPattern):
    """A list of coordinates among other things, which could be taken for cells."""


def read(lines: list[str], name: str) -> Pattern | None:
    """Return the pattern that `lines` list, or None if they are no list of coordinates.

    Raise Ambiguous if they hold other things too, such as a size or a count.
    """
    if not _PAIR.search(_COMMENT.sub("", "\n".join(line[:_SAMPLE_CHARACTERS] for line in lines[:_SAMPLE_LINES]))):
        return None
    text = _COMMENT.sub("", "\n".join(lines))
    numbers, rest = [_pair(found) for found in _PAIR.finditer(text)], _PAIR.sub("", text)
    pairs = [(int(x), int(y)) for x, y in numbers if int(x) == x and int(y) == y]
    words, *comments = map(_first_words, [rest, *(line for line in lines[:_SAMPLE_LINES] if line.startswith("#"))])
    header = next(filter(None, map(_HEADER.fullmatch, [words, *comments])), None)
    is_declared = header or (len(set(pairs)) == len(pairs) and _POINT.search(text))
    if not pairs or len(pairs) < len(numbers) or (_is_grid(pairs) and not is_declared):
        return None
    is_bare = bool(_HEADER.fullmatch(words) or (_NAME.fullmatch(words) and not re.search(r"\b\d", words)))
    if is_bare and (header or not _is_size(pairs[0], pairs[1:])):
        points = [(x, y) for y, x in pairs] if header and header["rows_first"] else pairs
        return life_1.pattern_of_points(points, name)
    is_mostly_rest = sum(map(rest.count, "0123456789")) > sum(map(text.count, "0123456789")) * 2 / 3
    if len(pairs) < _FEWEST or is_mostly_rest or _is_grid(pairs[1:]):
        return None
    other = f"its first pair, {pairs[0][0]} and {pairs[0][1]}, may be a size" if is_bare else "it holds more than pairs"
    raise Ambiguous(
        f"looks like a list of coordinates, but {other}. Take out any sizes, counts and other words. lifexl reads "
        "one pair for each live cell, such as 3,4 or (3, 4), perhaps under the header x,y or row,col"
    )


def _first_words(text: str) -> str:
    return " ".join(text.translate(_PUNCTUATION).split(maxsplit=_MOST_WORDS)[:_MOST_WORDS])[:_SAMPLE_CHARACTERS]


def _pair(found: re.Match[str]) -> tuple[Decimal, Decimal]:
    """Return the two numbers in order, or as x and y if they have keys."""
    first, second = (Decimal(group) for group in found.groups() if group and group[-1].isdigit())
    return (second, first) if found[1] and re.fullmatch(_DOWN, found[1], re.I) else (first, second)


def _is_grid(pairs: list[Pair]) -> bool:
    """Return whether the pairs are the rows of a grid of 0s and 1s that is two cells wide, perhaps under its size."""
    rows = pairs[1:] if sorted(pairs[0]) == sorted((2, len(pairs) - 1)) else pairs
    return all(number in (0, 1) for pair in rows for number in pair)


def _is_size(first: Pair, others: list[Pair]) -> bool:
    """Return whether `first` may be the size of a board that holds the `others`, in either order."""
    if len(others) < _FEWEST:
        return False
    last_x, last_y = map(max, zip(*others, strict=True))
    is_alone = not any(abs(x - first[0]) <= 1 and abs(y - first[1]) <= 1 for x, y in others)
    margin = max(min(width - last_x, height - last_y) for width, height in (first, first[::-1]))
    return margin > 0 or (margin == 0 and is_alone)

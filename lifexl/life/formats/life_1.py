"""Life 1.05, which places small pictures, and Life 1.06, which lists coordinates."""

import numpy as np

from lifexl.life.formats import common, plaintext
from lifexl.life.formats.common import BadPattern, Header
from lifexl.life.grid import fits_a_board
from lifexl.life.pattern import Pattern
from lifexl.life.rules import CONWAY, Rule
from lifexl.life.world import PartialWorld


def _point(text: str) -> tuple[int, int]:
    numbers = text.replace(",", " ").split()
    if len(numbers) != 2:
        raise BadPattern(f"has the line {text[:30]!r} where an x and a y belong. Correct or remove it")
    return common.integer(numbers[0]), common.integer(numbers[1])


def _rule(lines: list[str]) -> Rule | None:
    rule = None
    for line in lines:
        if line.startswith("#R"):
            rule = common.read_rule(line[2:])
        elif line == "#N":
            rule = CONWAY
    return rule


def pattern_of_points(points: list[tuple[int, int]], name: str, rule: Rule | None = None) -> Pattern:
    """Return the pattern whose live cells are at these (x, y)."""
    xs, ys = zip(*points, strict=True) if points else ((0,), (0,))
    left, top = min(xs), min(ys)
    if not fits_a_board(max(xs) - left + 1, max(ys) - top + 1):
        from lifexl.life.formats import sparse

        return sparse.pattern_of(sparse.plane_of_points((y, x) for x, y in points), name, Header(rule))
    cells = np.zeros((max(ys) - top + 1, max(xs) - left + 1), np.uint8)
    cells[[y - top for y in ys], [x - left for x in xs]] = bool(points)
    return Pattern(cells, name, PartialWorld(rule))


def read_coordinates(lines: list[str], name: str) -> Pattern:
    """Read Life 1.06, which has the x and the y of one live cell on each line."""
    return pattern_of_points([_point(line) for line in lines if line and line[0] != "#"], name, _rule(lines))


def read_blocks(lines: list[str], name: str) -> Pattern:
    """Read Life 1.05, in which each small picture follows a `#P` line that gives its position."""
    points: list[tuple[int, int]] = []
    x = y = 0
    for line in lines:
        if line.startswith("#P"):
            x, y = _point(line[2:] or "0 0")
        elif not line.startswith("#"):
            points += [(x + column, y) for column in np.flatnonzero(plaintext.picture([line])).tolist()]
            y += 1
    return pattern_of_points(points, name, _rule(lines))

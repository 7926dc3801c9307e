"""Rules of every family, made at random with a plain Life of their own, which shares no code with lifexl."""

import base64
import random
import re
import subprocess
from itertools import product
from typing import NamedTuple

import numpy as np

from tests.support.life import CLOCKWISE, neighbourhoods

_SQUARE = list(product((-1, 0, 1), repeat=2))
# A cell and its neighbours, in reading order.
PLACES = {
    "": _SQUARE,
    "H": [place for place in _SQUARE if place not in ((-1, 1), (1, -1))],
    "V": [place for place in _SQUARE if 0 in place],
}
FAMILIES = ["counts", "H", "V", "letters", "MAP", "MAPH", "MAPV"]


class PlainRule(NamedTuple):
    """`lives` has each way that the cells at `places` can be, as 0s and 1s, in which the middle one will be alive."""

    text: str
    places: list
    lives: set
    states: int = 2

    def run(self, cells, gens=1, wrap="none"):
        height, width = np.shape(cells)
        board = {place: int(state) for place, state in np.ndenumerate(cells)}

        def is_alive(row, column):
            place = row % height if wrap in ("y", "both") else row, column % width if wrap in ("x", "both") else column
            return int(board.get(place) == 1)

        def after(row, column, state):
            if (
                state <= 1
                and tuple(is_alive(row + down, column + across) for down, across in self.places) in self.lives
            ):
                return 1
            return (state + 1) % self.states if state else 0

        for _ in range(gens):
            board = {place: after(*place, state) for place, state in board.items()}
        return np.array(list(board.values()), np.uint8).reshape(height, width)


def counting(born, survives, states=2, letter=""):
    """The conditions are written as in a rule, and may have Hensel's letters."""
    places = PLACES[letter]

    def lives(case):
        near = dict(zip(places, case, strict=True))
        around = sum(near.get(place, 0) << bit for bit, place in enumerate(CLOCKWISE))
        return around in neighbourhoods(survives if near[0, 0] else born)

    text = f"B{born}/S{survives}{letter}" if states == 2 else f"{survives}/{born}/{states}{letter}"
    return PlainRule(text, places, set(filter(lives, product((0, 1), repeat=len(places)))), states)


BRAIN, STAR_WARS = counting("2", "", 3), counting("2", "345", 4)


def random_rule(family, seed, states=2, has_b0=False):
    chance, letter = random.Random(seed), family[-1] if family[-1] in "HV" else ""
    places = PLACES[letter]
    if family.startswith("MAP"):
        cases = list(product((0, 1), repeat=len(places)))
        bits = [has_b0, *(chance.random() < 0.35 for _ in cases[1:])]
        text = "MAP" + base64.b64encode(np.packbits(bits).tobytes()).decode().rstrip("=") + f"/{states}" * (states > 2)
        return PlainRule(text, places, {case for case, bit in zip(cases, bits, strict=True) if bit}, states)

    def conditions(first):
        counts = (count for count in range(first, len(places)) if chance.random() < 0.45)
        letters = ["", "c", "-e", "ak"] if family == "letters" else [""]
        return "".join(f"{count}{chance.choice(letters) if 2 <= count <= 6 else ''}" for count in counts)

    return counting("0" * has_b0 + (conditions(1) or "2"), conditions(0), states, letter)


def soup_of(shape, states, seed=1):
    chance = np.random.default_rng(seed)
    return chance.choice([0, 0, 0, 1, 1, *chance.integers(states, size=2)], shape).astype(np.uint8)


def in_golly(path, gens, algorithm="Generations"):
    """The cells of the RLE file at `path` that bgolly reaches, cut down to those that are not dead."""
    out = path.with_name("golly.rle")
    subprocess.run(
        ["bgolly", "-a", algorithm, "-q", "-q", "-m", str(gens), "-o", out, path],
        check=True,
        capture_output=True,
        timeout=600,
    )
    header, *lines = (line for line in out.read_text().splitlines() if line[0] != "#")
    width, height = map(int, re.findall(r"\d+", header)[:2])
    cells, row, column = np.zeros((height, width), np.uint8), 0, 0
    for count, prefix, tag in re.findall(r"(\d*)([p-y]?)([A-X.bo$])", "".join(lines)):
        length = int(count or 1)
        if tag == "$":
            row, column = row + length, 0
            continue
        state = {".": 0, "b": 0, "o": 1}.get(tag, ord(tag) - 64 + 24 * (ord(prefix or "o") - ord("o")))
        cells[row, column : column + length] = state
        column += length
    return cells

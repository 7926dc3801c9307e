"""Hensel's letters, which tell apart the ways that a number of live neighbours can lie around a cell.

`2i` is two neighbours opposite each other, and `2a` two that touch. A shape includes its turns and reflections, so
the 256 neighbourhoods fall into 51 shapes. A neighbourhood is 8 bits, clockwise from the cell above.
"""

import re
from functools import cache

COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")

# One neighbourhood of each shape. With 5, 6 or 7 live neighbours, the letter is that of the shape of the dead ones.
_EXAMPLES = {
    "1": {"c": "NE", "e": "N"},
    "2": {"a": "N NE", "c": "NE SE", "e": "N E", "i": "N S", "k": "N SE", "n": "NE SW"},
    "3": {
        "a": "N NE E",
        "c": "NE SE SW",
        "e": "N E S",
        "i": "NW N NE",
        "j": "N NE W",
        "k": "N E SW",
        "n": "N NE SE",
        "q": "N NE SW",
        "r": "N NE S",
        "y": "N SE SW",
    },
    "4": {
        "a": "N NE E SE",
        "c": "NE SE SW NW",
        "e": "N E S W",
        "i": "N NE SE S",
        "j": "N NE S W",
        "k": "N NE SE W",
        "n": "N NE SE NW",
        "q": "N NE E SW",
        "r": "N NE E S",
        "t": "N NE S NW",
        "w": "N NE SW W",
        "y": "N NE SE SW",
        "z": "N NE S SW",
    },
}


def letters(count: int) -> str:
    """Return the letters that `count` neighbours can have. There are none for 0 and 8."""
    return "".join(_EXAMPLES.get(str(min(count, 8 - count)), ()))


@cache
def shapes() -> tuple[str, ...]:
    """Return the shape, such as `2i`, of each of the 256 neighbourhoods."""
    found = {0: "0", 255: "8"}
    for count, examples in _EXAMPLES.items():
        for letter, example in examples.items():
            places = [COMPASS.index(point) for point in example.split()]
            for turn in (0, 2, 4, 6):
                for mirror in (1, -1):
                    bits = sum(1 << (mirror * place + turn) % 8 for place in places)
                    found[bits] = count + letter
                    if count != "4":
                        found[255 - bits] = f"{8 - int(count)}{letter}"
    return tuple(found[bits] for bits in range(256))


def read_conditions(text: str) -> tuple[frozenset[int], frozenset[str]]:
    """Read the birth or the survival half of a rule, such as `2-i34q`.

    Return the counts that apply in every shape, and the single shapes that apply for other counts. Raise ValueError for
    a letter that its count does not have.
    """
    chosen: dict[int, set[str]] = {}
    for digit, minus, given in re.findall(r"([0-8])(-?)([a-z]*)", text.lower()):
        possible = letters(int(digit))
        if wrong := [letter for letter in given if letter not in possible]:
            way_out = f"After {digit} come only {', '.join(possible)}." if possible else f"{digit} takes no letters."
            raise ValueError(f"has {digit}{wrong[0]}, which is no shape of neighbours. {way_out}")
        meant = set(possible) - set(given) if minus or not given else set(given)
        chosen.setdefault(int(digit), set()).update(meant)
    whole = frozenset(count for count, meant in chosen.items() if meant == set(letters(count)))
    return whole, frozenset(f"{count}{letter}" for count in chosen.keys() - whole for letter in chosen[count])


def write_conditions(counts: frozenset[int], chosen: frozenset[str]) -> str:
    """Write the birth or the survival half of a rule in its shortest spelling, as Golly does."""
    parts = []
    for count in range(9):
        given = "".join(letter for letter in letters(count) if f"{count}{letter}" in chosen)
        others = "-" + "".join(letter for letter in letters(count) if letter not in given)
        if count in counts or given:
            parts.append(f"{count}{min(given, others, key=len)}")
    return "".join(parts)

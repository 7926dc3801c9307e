"""Setting aside the numbers in many texts at once, so that texts which differ only in those are looked at once.

texts      SUM(B2:K2)*17   SUM(B3:K3)*18
shape      SUM(B1:K1)*1
numbers    2 2 17          3 3 18
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lifexl.sheet.values import Codes

_Key = TypeVar("_Key", bound=Hashable)


def numbered(items: Sequence[_Key]) -> tuple[list[_Key], Codes]:
    """Return the distinct items in order of appearance, and each item's index among them."""
    numbers: dict[_Key, int] = defaultdict(count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, items), np.int64, len(items))
    return list(numbers), indexes


def runs(starts: Codes, stops: Codes) -> tuple[Codes, Codes]:
    """Return every number from each start up to its stop, and before them the index of the run that each is in."""
    lengths = stops - starts
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]


class Numbers:
    """The runs of digits in some texts, which are given in UTF-8 with a NUL between one and the next.

    Text i has the runs from `firsts[i]` to `firsts[i + 1]`.
    """

    def __init__(self, texts: bytes) -> None:
        self._characters = characters = np.frombuffer(b"\0%b\0" % texts, np.uint8)
        self._is_digit = characters - np.uint8(ord("0")) < 10
        ends = np.flatnonzero(self._is_digit[1:] != self._is_digit[:-1]) + 1
        self._starts, self._stops = ends[0::2], ends[1::2]
        self.firsts = self._starts.searchsorted(np.flatnonzero(characters == 0))

    def values(self, wanted: Codes, longest: int) -> Codes:
        """Return the number in each `wanted` run, or 0 if it has more than `longest` digits."""
        starts, lengths = self._starts[wanted], self._stops[wanted] - self._starts[wanted]
        values = np.zeros(len(wanted), np.int64)
        for place in range(min(longest, lengths.max(initial=0))):
            digits = self._characters.take(starts + place, mode="clip") & 15
            values = np.where(place < lengths, values * 10 + digits, values)
        return np.where(lengths > longest, 0, values)

    def shapes(self, is_kept: NDArray[np.bool_] | None = None) -> tuple[list[str], Codes]:
        """Return the distinct texts once each run is 1, unless it `is_kept`, and each text's index among them."""
        characters, stays = self._characters.copy(), ~self._is_digit
        characters[self._starts], stays[self._starts] = ord("1"), True
        if is_kept is not None:
            kept = runs(self._starts[is_kept], self._stops[is_kept])[1]
            characters[kept], stays[kept] = self._characters[kept], True
        distinct, indexes = numbered(characters[stays][1:-1].tobytes().split(b"\0"))
        return [shape.decode(errors="replace") for shape in distinct], indexes

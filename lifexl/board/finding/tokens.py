"""Comparing all of a sheet's values with a token at once.

Numbers are compared in an array and never turned into tokens, because a table may hold a million of them.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lifexl.sheet.values import Value
from lifexl.spelling.marks import token

_EXACT = 10**15  # below this, a whole number and its float have the same token


class Tokens:
    """The tokens of a list of values, indexed by each value's code.

    `is_quantity[code]` is true for a number other than 0 and 1. `not_numbers` maps the code of each value that is not
    an ordinary number to that value.
    """

    def __init__(self, values: Sequence[Value]) -> None:
        self._numbers = np.array(
            [v if type(v) is float or (type(v) is int and -_EXACT < v < _EXACT) else math.nan for v in values], float
        )
        self._numbers[abs(self._numbers) >= _EXACT] = math.nan
        self.is_quantity = ~np.isnan(self._numbers) & (self._numbers != 0) & (self._numbers != 1)
        self.not_numbers = {code: values[code] for code in np.flatnonzero(np.isnan(self._numbers)).tolist()}
        self._codes: dict[str | None, list[int]] = defaultdict(list)
        for code, value in self.not_numbers.items():
            self._codes[token(value)].append(code)

    def __len__(self) -> int:
        return len(self._numbers)

    def equal(self, mark: str | None) -> NDArray[np.bool_]:
        """Return, for each code, whether its value has the token `mark`."""
        found: NDArray[np.bool_] = self._numbers == _number(mark)
        found[self._codes.get(mark, [])] = True
        return found


def _number(mark: str | None) -> float:
    """Return the number whose token is `mark`, or else NaN, which equals nothing."""
    try:
        number = float(mark or "")
    except ValueError:
        return math.nan
    return number if token(number) == mark else math.nan

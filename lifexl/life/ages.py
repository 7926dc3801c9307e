"""Counting how long each cell has lived, without unpacking the board in every generation.

A run of packed states is kept, and then gone through backwards. ANDing them one by one gives the cells that have
lived for at least 1, 2, 3... generations. A cell is in n of those sets if it has lived for n, and bit b of n is the
XOR of every 2^b-th set. So a run of 63 states takes 6 unpackings.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifexl.life.packed import Layout

_RUN = 63  # states, which together take as much memory as the counts


class Lives:
    """Generations alive without a break: 0 for a dead cell, and its age + 1 for a live one."""

    def __init__(self, layout: Layout, counts: NDArray[np.int64]) -> None:
        self._layout, self._counts = layout, counts
        self._run: list[Any] = []

    def see(self, state: Any) -> None:
        """Take in the next generation."""
        self._run.append(self._layout.alive(state))
        if len(self._run) == _RUN:
            self.counts()

    def counts(self) -> NDArray[np.int64]:
        """As of the last generation seen. The caller may change them."""
        if self._run:
            lived = self._lived_in_run()
            self._counts *= lived == len(self._run)
            self._counts += lived
            self._run = []
        return self._counts

    def _lived_in_run(self) -> NDArray[np.uint8]:
        bits: list[Any] = [0] * len(self._run).bit_length()
        alive = self._run[-1]
        for length, state in enumerate(reversed(self._run), 1):
            alive = alive & state
            for bit in range((length & -length).bit_length()):  # each whose 2^bit divides the length
                bits[bit] ^= alive
        lived = self._layout.unpack_alive(bits.pop())
        for plane in reversed(bits):
            lived = lived + lived + self._layout.unpack_alive(plane)
        return lived

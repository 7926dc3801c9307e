"""Counting how long each cell has lived, without unpacking the board in every generation.

Packed states are collected in a batch, which is then gone through backwards. ANDing them one by one gives the cells
that have lived for at least 1, 2, 3... generations. A cell that has lived for n generations is in n of those sets, and
bit b of n is the XOR of every 2^b-th set. So a batch of 63 states takes only 6 unpackings.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifexl.life.packed import Stepper

_BATCH_SIZE = 63  # so many packed states take about as much memory as the counts do


class LifetimeCounter:
    """Counts the generations that each cell has been alive without a break: 0 if dead, and its age + 1 if alive."""

    def __init__(self, stepper: Stepper, counts: NDArray[np.int64]) -> None:
        self._stepper, self._counts = stepper, counts
        self._batch: list[Any] = []

    def add_generation(self, state: Any) -> None:
        self._batch.append(self._stepper.alive(state))
        if len(self._batch) == _BATCH_SIZE:
            self.counts()

    def counts(self) -> NDArray[np.int64]:
        """Return the counts as of the last generation added. The caller may change the array in place."""
        if self._batch:
            lived = self._lived_in_batch()
            self._counts *= lived == len(self._batch)
            self._counts += lived
            self._batch = []
        return self._counts

    def _lived_in_batch(self) -> NDArray[np.uint8]:
        """Return how many of the batch's last generations each cell has lived through without a break."""
        bits: list[Any] = [0] * len(self._batch).bit_length()
        alive = self._batch[-1]
        for length, state in enumerate(reversed(self._batch), 1):
            alive = alive & state
            for bit in range((length & -length).bit_length()):  # each bit for which 2^bit divides the length
                bits[bit] ^= alive
        lived = self._stepper.unpack_alive(bits.pop())
        for plane in reversed(bits):
            lived = lived + lived + self._stepper.unpack_alive(plane)
        return lived

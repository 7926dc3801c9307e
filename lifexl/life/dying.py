"""Generations rules, under which a cell takes several generations to die.

A cell's state is a binary number, and each of its digits is kept in a packed board of its own. The packed engine says
which cells the rule lets live, and a few bitwise operations then add 1 to the state of every dying cell.
"""

from functools import reduce
from operator import and_, or_
from typing import Any

import numpy as np

from lifexl.life.grid import Grid
from lifexl.life.packed import stepper_for
from lifexl.life.rules import Rule

Digits = list[Any]  # packed boards, the lowest digit first


class DyingStepper:
    """A `Stepper` for a Generations rule, built on the two-state stepper for the same rule."""

    def __init__(self, height: int, width: int, rule: Rule, wrap: str) -> None:
        self._packed, self._last = stepper_for(height, width, rule.without_dying(), wrap), rule.states - 1

    def step(self, state: Digits) -> Digits:
        dying = reduce(or_, state[1:])
        lives = _without(self._packed.step(_without(state[0], dying)), dying)
        is_last = reduce(and_, (digit for place, digit in enumerate(state) if self._last >> place & 1))
        carry, after = _without(state[0] | dying, lives), []
        for digit in state:  # add 1 to each cell that is not dead and will not be alive
            after.append(_without(digit ^ carry, is_last))
            carry = carry & digit
        after[0] = after[0] | lives
        return after

    def alive(self, state: Digits) -> Any:
        return _without(state[0], reduce(or_, state[1:]))

    def unpack_alive(self, alive: Any) -> Grid:
        return self._packed.unpack(alive)

    def mask(self, cells: Grid) -> Any:
        return self._packed.mask(cells)

    def pack(self, cells: Grid) -> Digits:
        return [self._packed.pack(cells >> np.uint8(place) & np.uint8(1)) for place in range(self._last.bit_length())]

    def unpack(self, state: Digits) -> Grid:
        cells: Grid = reduce(or_, (self._packed.unpack(digit) << np.uint8(place) for place, digit in enumerate(state)))
        return cells

    def same(self, a: Digits, b: Digits) -> bool:
        return all(map(self._packed.same, a, b))

    def to_bytes(self, state: Digits) -> bytes:
        return b"".join(map(self._packed.to_bytes, state))

    def count(self, state: Digits, mask: Any) -> int:
        return self._packed.count(reduce(or_, state), mask)

    def live_rows(self, state: Digits, largest: int) -> tuple[Grid, int] | None:
        return self._packed.live_rows(reduce(or_, state), largest) and (self.unpack(state), 0)


def _without(cells: Any, others: Any) -> Any:
    return cells ^ cells & others


def split_by_rule(rule: Rule, cells: Grid) -> tuple[Grid, Grid | None]:
    """Return the cells whose states `rule` has, and those whose states it lacks, or None if there are none."""
    if cells.max(initial=0) < rule.states:
        return cells, None
    kept = cells * (cells < rule.states)
    return kept, cells - kept


def drop_extra_states(rule: Rule, cells: Grid) -> tuple[Grid, list[str]]:
    """Return `cells` with every state that `rule` lacks made dead, and a note if there were any such cells."""
    kept, extra = split_by_rule(rule, cells)
    if extra is None:
        return kept, []
    count = np.count_nonzero(extra)
    what = "1 dying cell counts" if count == 1 else f"{count:,} dying cells count"
    return kept, [f"{what} as dead, because the rule {rule} has only {rule.states} states"]


def as_bytes(cells: Grid) -> bytes:
    """Return bytes to make a digest from: a bit for each cell, or a byte for each if some are dying."""
    return (np.packbits(cells) if cells.max(initial=0) < 2 else cells).tobytes()

"""A rule as bitwise logic, which decides many cells at once.

Every value here is a set of bits, one per cell: a Python integer or an array of words. Each cell's
neighbours are counted in binary by adders, first along each row and then over three rows. The rule is
a function of the count's bits and the cell itself. Any other rule also looks at the eight
neighbours one by one.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import permutations
from typing import Any

from lifexl.life.rules import AROUND, CONWAY, Rule

Bits = Any
Trio = tuple[Bits, Bits, Bits]
# Takes the cells, the low and the high bits of their neighbours above, beside and below,
# and a 1 for every cell of the board. What it gives for places off the board means nothing.
Logic = Callable[[Bits, Trio, Trio, Bits], Bits]
# The same for any rule. It takes the cells, their eight neighbours in the order of AROUND, and the board.
ShapeLogic = Callable[[Bits, list[Bits], Bits], Bits]

_COUNTING_GATES = 27


def add(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    """The low and the high bit of a + b + c."""
    either = a ^ b
    high = a & b
    high |= either & c
    either ^= c
    return either, high


def row_sums(left: Bits, centre: Bits, right: Bits) -> tuple[Bits, Bits, Bits, Bits]:
    """The low and the high bit of left + right, and then of all three."""
    low, high = left ^ right, left & right
    carry = low & centre
    carry |= high
    return low, high, low ^ centre, carry


def _conway(alive: Bits, low: Trio, high: Trio, board: Bits) -> Bits:
    """A cell lives if it has 3 neighbours, or if it is alive and has 2."""
    lives, carry = add(*low)
    lives |= alive
    # The count is 2 or 3 where just one of its four twos is set: an odd number, and from one pair only.
    odd, one_pair = high[0] ^ high[1], high[0] | high[1]
    odd ^= high[2]
    odd ^= carry
    lives &= odd
    carry |= high[2]
    one_pair ^= carry
    lives &= one_pair
    return lives


def _count_bits(low: Trio, high: Trio) -> list[Bits]:
    """The ones, twos, fours and eights of the number of neighbours."""
    ones, carry = add(*low)
    twos, fours = add(*high)
    spill = twos & carry
    twos ^= carry
    eights = fours & spill
    fours ^= spill
    return [ones, twos, fours, eights]


def _table(truths: Iterable[object]) -> int:
    return sum(1 << case for case, holds in enumerate(truths) if holds)


@lru_cache(maxsize=64)
def logic_for(rule: Rule) -> Logic:
    """For a rule that counts all eight neighbours, under which a cell is in one of 18 cases."""
    if rule == CONWAY:
        return _conway
    from lifexl.life.circuit import smallest_circuit

    cases = [(alive, around) for alive in (0, 1) for around in range(9)]
    counts = [_table(around >> bit & 1 for _, around in cases) for bit in range(4)]
    inputs = [_table(alive for alive, _ in cases), *counts, _table(cases)]
    wanted = _table(around in (rule.survives if alive else rule.born) for alive, around in cases)
    circuit = smallest_circuit(inputs, wanted, [(4, *order) for order in permutations(range(4))])
    return lambda alive, low, high, board: circuit.run([alive, *_count_bits(low, high), board])


@lru_cache(maxsize=64)
def shape_logic_for(rule: Rule) -> ShapeLogic:
    """A cell is in one of 512 cases. Counting first pays for most rules, which differ little from a totalistic one."""
    from lifexl.life.circuit import smallest_circuit

    cases = [(alive, around) for alive in (0, 1) for around in range(256)]
    neighbours = [_table(around >> bit & 1 for _, around in cases) for bit in range(8)]
    counts = [_table(around.bit_count() >> bit & 1 for _, around in cases) for bit in range(4)]
    cells, every = [*neighbours, _table(alive for alive, _ in cases)], _table(cases)
    wanted = _table(rule.lives(bool(alive), around) for alive, around in cases)

    sides, corners, itself, count = (0, 4, 2, 6), (1, 5, 3, 7), (8,), (12, 11, 10, 9)
    plain = smallest_circuit([*cells, every], wanted, [sides + itself + corners, corners + itself + sides])
    orders = [count + itself + sides + corners, itself + count + sides + corners]
    counted = smallest_circuit([*cells, *counts, every], wanted, orders)

    def with_counts(alive: Bits, around: list[Bits], board: Bits) -> Bits:
        a, b = around[6:]
        low, high = zip(add(*around[:3]), add(*around[3:6]), (a ^ b, a & b), strict=True)
        return counted.run([*around, alive, *_count_bits(low, high), board])

    if len(counted.gates) + _COUNTING_GATES < len(plain.gates):
        return with_counts
    return lambda alive, around, board: plain.run([*around, alive, board])


def integer_step(rule: Rule, stride: int) -> Callable[[int, int], int]:
    """One generation of cells that lie in one integer, in rows of `stride` bits. It takes the cells and the board.

    Shifts by one bit and by one row line up the neighbours.
    """

    def conway(cells: int, board: int) -> int:
        """row_sums and _conway written out, since on small integers their calls would cost a fifth of the time."""
        left, right = cells << 1, cells >> 1
        low, high = left ^ right, left & right
        low3, high3 = low ^ cells, low & cells | high
        low_above, low_below = low3 << stride, low3 >> stride
        high_above, high_below = high3 << stride, high3 >> stride
        either = low_above ^ low
        carry = low_above & low | either & low_below
        odd, one_pair = high_above ^ high ^ high_below ^ carry, (high_above | high) ^ (high_below | carry)
        return (either ^ low_below | cells) & odd & one_pair

    def by_count(cells: int, board: int) -> Any:
        low, high, low3, high3 = row_sums(cells << 1, cells, cells >> 1)
        lows, highs = (low3 << stride, low, low3 >> stride), (high3 << stride, high, high3 >> stride)
        return logic(cells, lows, highs, board)

    def by_shape(cells: int, board: int) -> Any:
        return shape_logic(cells, [cells >> far if far > 0 else cells << -far for far in offsets], board)

    if rule.counts_all_eight:
        logic = logic_for(rule)
        return conway if rule == CONWAY else by_count
    shape_logic, offsets = shape_logic_for(rule), [down * stride + across for down, across in AROUND]
    return by_shape

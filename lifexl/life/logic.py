"""A rule as bitwise logic, which decides many cells at once.

Every value here is a set of bits, one per cell: a Python integer or an array of words. Each cell's
neighbours are counted in binary by adders, first along each row and then over three rows. The rule is
a function of the count's bits and the cell itself. A rule that also cares where the neighbours
are looks at all eight one by one.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

from lifexl.life.circuit import smallest_circuit
from lifexl.life.rules import AROUND, CONWAY, Rule

Bits = Any
# Takes the cells; the low bits of their neighbours' sums above, beside and below; the high bits of those sums; and a 1
# for every cell of the board. What it returns for places off the board means nothing.
Logic = Callable[[Bits, Bits, Bits, Bits, Bits, Bits, Bits, Bits], Bits]
# The same for any rule. It takes the cells, their eight neighbours in the order of AROUND, and the board.
ShapeLogic = Callable[[Bits, list[Bits], Bits], Bits]

_COUNTING_GATES = 27


def add(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    """Return the low and the high bit of a + b + c."""
    either = a ^ b
    high = a & b
    high |= either & c
    either ^= c
    return either, high


def row_sums(left: Bits, centre: Bits, right: Bits) -> tuple[Bits, Bits, Bits, Bits]:
    """Return the low and the high bit of left + right, and then those of left + centre + right."""
    low, high = left ^ right, left & right
    carry = low & centre
    carry |= high
    return low, high, low ^ centre, carry


def _conway(
    alive: Bits, low_above: Bits, low: Bits, low_below: Bits, high_above: Bits, high: Bits, high_below: Bits, _: Bits
) -> Bits:
    """Apply the rule of Life: a cell lives if it has 3 neighbours, or if it is alive and has 2."""
    lives, carry = low_above ^ low, low_above & low  # These three lines are `add`, whose call would slow small boards.
    carry |= lives & low_below
    lives ^= low_below
    lives |= alive
    # The three high bits and the carry each stand for two neighbours. The count is 2 or 3 where exactly one is set,
    # which is where an odd number are set and they all come from one of the two pairs.
    odd, one_pair = high_above ^ high, high_above | high
    odd ^= high_below
    odd ^= carry
    lives &= odd
    carry |= high_below
    one_pair ^= carry
    lives &= one_pair
    return lives


def _count_bits(low: Sequence[Bits], high: Sequence[Bits]) -> list[Bits]:
    """Return the ones, twos, fours and eights of the number of neighbours."""
    ones, carry = add(*low)
    twos, fours = add(*high)
    spill = twos & carry
    twos ^= carry
    eights = fours & spill
    fours ^= spill
    return [ones, twos, fours, eights]


def _table(truths: Iterable[object]) -> int:
    """Return a truth table as an integer, with one bit for each case."""
    return sum(1 << case for case, holds in enumerate(truths) if holds)


@lru_cache(maxsize=64)
def logic_for(rule: Rule) -> Logic:
    """Return the logic of a rule that only counts the eight neighbours, under which a cell is in one of 18 cases."""
    if rule == CONWAY:
        return _conway
    cases = [(alive, around) for alive in (0, 1) for around in range(9)]
    counts = [_table(around >> bit & 1 for _, around in cases) for bit in range(4)]
    inputs = [_table(alive for alive, _ in cases), *counts, _table(cases)]
    wanted = _table(around in (rule.survives if alive else rule.born) for alive, around in cases)
    circuit = smallest_circuit(inputs, wanted, [(4, *order) for order in permutations(range(4))])
    return lambda alive, *bits: circuit.run([alive, *_count_bits(bits[:3], bits[3:6]), bits[6]])


@lru_cache(maxsize=64)
def shape_logic_for(rule: Rule) -> ShapeLogic:
    """Return the logic of any rule, under which a cell is in one of 512 cases.

    Most rules differ little from one that only counts, so a circuit that counts first is tried too. The smaller wins.
    """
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
    """Return a function of the cells and the board that steps cells held in one integer, in rows of `stride` bits.

    Shifts by one bit and by one row line up the neighbours.
    """

    def by_count(cells: int, board: int) -> Any:
        low, high, low3, high3 = row_sums(cells << 1, cells, cells >> 1)
        return logic(cells, low3 << stride, low, low3 >> stride, high3 << stride, high, high3 >> stride, board)

    def by_shape(cells: int, board: int) -> Any:
        return shape_logic(cells, [cells >> far if far > 0 else cells << -far for far in offsets], board)

    if rule.counts_all_eight:
        logic = logic_for(rule)
        return by_count
    shape_logic, offsets = shape_logic_for(rule), [down * stride + across for down, across in AROUND]
    return by_shape

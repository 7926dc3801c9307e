"""Finding a small circuit of AND, OR and XOR gates that computes a given function.

A wire is identified by its truth table: an integer with one bit for each case that a cell can be in. If no existing
wire or single gate gives the function, it is split on one of the inputs, and each half is built in the same way. A half
need only be right in its own cases, so earlier wires can often be used again.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

Bits = Any
Operator = Callable[[Bits, Bits], Bits]

_IN_PLACE: dict[Operator, Operator] = {
    operator.and_: operator.iand,
    operator.or_: operator.ior,
    operator.xor: operator.ixor,
}


class Gate(NamedTuple):
    """Sets wire number `out` to `apply` of the wires `a` and `b`."""

    apply: Operator
    a: int
    b: int
    out: int


class Circuit(NamedTuple):
    """Gates to apply in order. The wires are the inputs and then `spare` more, and the last gate gives the answer."""

    gates: list[Gate]
    spare: int

    def run(self, inputs: list[Bits]) -> Bits:
        wires = inputs + [0] * self.spare
        for apply, a, b, out in self.gates:
            wires[out] = apply(wires[a], wires[b])
        return wires[out]


def smallest_circuit(inputs: list[int], wanted: int, orders: Iterable[Sequence[int]]) -> Circuit:
    """Build a circuit for the truth table `wanted` in each of the `orders`, and return the one with fewest gates.

    An order lists the numbers of the inputs to split on. The last of `inputs` must be true in every case.
    """
    return _with_wires_reused(
        min((_Builder(inputs).gates_for(wanted, order) for order in orders), key=len), len(inputs)
    )


class _Builder:
    def __init__(self, inputs: list[int]) -> None:
        self.tables = list(inputs)
        self.gates: list[Gate] = []

    def gates_for(self, wanted: int, order: Sequence[int]) -> list[Gate]:
        answer = self._build(wanted, self.tables[-1], order)
        if not self.gates:
            self._add_gate(operator.and_, answer, answer)
        return self.gates

    def _add_gate(self, apply: Operator, a: int, b: int) -> int:
        """Add a gate, and return the number of its output wire."""
        self.gates.append(Gate(apply, a, b, len(self.tables)))
        self.tables.append(apply(self.tables[a], self.tables[b]))
        return len(self.tables) - 1

    def _build(self, target: int, care: int, splits: Sequence[int]) -> int:
        """Return a wire that equals `target` in the cases that are set in `care`, adding gates as needed."""
        target &= care
        if (near := self._within_one_gate(target, care)) is not None:
            return near
        switch, rest = splits[0], splits[1:]
        on, off = care & self.tables[switch], care & ~self.tables[switch]
        if not on or not off:
            return self._build(target, care, rest)
        if not target & off:
            return self._add_gate(operator.and_, switch, self._build(target, on, rest))
        base = self._build(target, off, rest)
        if not (target ^ self.tables[base]) & on:
            return base
        if target & on == on:
            return self._add_gate(operator.or_, base, switch)
        flips = self._build(target ^ self.tables[base], on, rest)
        return self._add_gate(operator.xor, base, self._add_gate(operator.and_, switch, flips))

    def _within_one_gate(self, target: int, care: int) -> int | None:
        """Return a wire as `_build` does, but only if that takes at most one new gate."""
        wires = {table & care: wire for wire, table in enumerate(self.tables)}
        if target in wires:
            return wires[target]
        for table, wire in wires.items():
            if table ^ target in wires:
                return self._add_gate(operator.xor, wire, wires[table ^ target])
        wider = [table for table in wires if table & target == target]
        narrower = [table for table in wires if table | target == target]
        for apply, tables in ((operator.and_, wider), (operator.or_, narrower)):
            for a, b in combinations(tables, 2):
                if apply(a, b) == target:
                    return self._add_gate(apply, wires[a], wires[b])
        return None


def _with_wires_reused(gates: list[Gate], inputs: int) -> Circuit:
    """Let each gate overwrite a wire that is no longer read, so that few arrays are made and all stay in the cache."""
    last_read = {wire: gate.out for gate in gates for wire in (gate.a, gate.b)}
    moved = {wire: wire for wire in range(inputs)}
    free: list[int] = []
    shared, count = [], inputs
    for apply, a, b, out in gates:
        spent = [wire for wire in dict.fromkeys((a, b)) if wire >= inputs and last_read[wire] == out]
        if spent:
            apply, a, b = _IN_PLACE[apply], spent[-1], a + b - spent[-1]
        free += [moved[wire] for wire in spent]
        if not free:
            free, count = [count], count + 1
        moved[out] = free.pop()
        shared.append(Gate(apply, moved[a], moved[b], moved[out]))
    return Circuit(shared, count - inputs)

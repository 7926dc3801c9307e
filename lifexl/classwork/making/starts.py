"""Choosing a start for each pupil: all about equally hard, and so unlike that copying earns nothing.

Starts are drawn at random, all with the same number of live cells. The *work* in one is the number of cells that are
alive or that change, over all its boards. The first few draws show how much work is usual, and only starts with about
that much are kept.
"""

from collections.abc import Iterator
from itertools import chain, islice
from statistics import median_low

import numpy as np

from lifexl.classwork.making.fairness import count_worth_marking
from lifexl.classwork.marking.grading import most_in_a_slip
from lifexl.errors import UsageError
from lifexl.exports.run import Run
from lifexl.life.grid import Grid, cropped
from lifexl.life.world import World
from lifexl.messages import Option, Remedy

_DENSITY = 0.36
_SAMPLE, _TOLERANCE = 25, 0.1
_FEWEST_ALIVE = 5  # With fewer, an empty or careless board would count as a mere slip.
_MOST_CELLS_TRIED, _MOST_TRIES = 20_000_000, 5000  # for each pupil


def class_of_runs(count: int, shape: tuple[int, int], world: World, gens: int, seed: int) -> list[Run]:
    """Return `count` runs, each of `gens` generations that are all worth marking."""
    tries = max(_SAMPLE, min(_MOST_TRIES, _MOST_CELLS_TRIED // (shape[0] * shape[1] * gens)))
    edged = World(world.rule) if world.is_open else world
    draws = (_fair_boards(start, world, gens) for start in _random_starts(shape, seed))
    sample = list(islice(filter(None, islice(draws, tries)), _SAMPLE))
    usual = median_low(map(_work, sample)) if sample else 0
    candidates, chosen = chain(sample, draws), _Chosen(count, shape)
    while len(chosen.starts) < count:
        alike = (run for run in islice(candidates, tries) if run and abs(_work(run) - usual) <= _TOLERANCE * usual)
        if not (sample and (boards := next(filter(chosen.is_unlike, alike), None))):
            raise UsageError(
                f"There are too few starts of {shape[1]}x{shape[0]} that stay alive and keep changing for "
                f"{gens} generation{'s' * (gens > 1)} under {world.rule}, to give each pupil a different one.",
                Remedy("Give a larger ", Option("size")),
                Remedy("give fewer ", Option("gens")),
            )
        chosen.add(boards)
    return [Run(start, edged) for start in chosen.starts]


def _random_starts(shape: tuple[int, int], seed: int) -> Iterator[Grid]:
    """Yield starts without end. Their outer cells are dead, unless that would leave too little room."""
    rims = [side // 6 for side in shape]
    height, width = (side - 2 * rim for side, rim in zip(shape, rims, strict=True))
    bits = np.random.PCG64(seed)  # numpy promises the same raw bits for a seed in every version
    while True:
        cells = bits.random_raw(height * width).argsort(kind="stable") < round(_DENSITY * height * width)
        yield np.pad(cells.reshape(height, width).astype(np.uint8), [(rim, rim) for rim in rims])


def _fair_boards(start: Grid, world: World, gens: int) -> list[Grid] | None:
    """Return the start and its next generations, or None if they would not make a fair worksheet.

    On the open plane no cell may leave the board, because the pupil could not see it.
    """
    run = Run(np.pad(start, 1), World(world.rule), margin=1) if world.is_open else Run(start, world)
    whole = run.boards(gens)
    boards = list(map(run.shown, whole))
    counts = list(map(np.count_nonzero, boards))
    is_in_view = counts == list(map(np.count_nonzero, whole))
    is_changing = count_worth_marking([*boards, boards[-1]], world.rule) > gens
    is_plain_copy = np.count_nonzero(boards[0] != boards[1]) <= most_in_a_slip(boards[1])
    return boards if is_in_view and is_changing and min(counts) >= _FEWEST_ALIVE and not is_plain_copy else None


def _work(boards: list[Grid]) -> int:
    stack = np.array(boards)
    return int(np.count_nonzero(stack[1:]) + np.count_nonzero(stack[1:] != stack[:-1]))


class _Chosen:
    """The starts that have been chosen so far."""

    def __init__(self, count: int, shape: tuple[int, int]) -> None:
        self.starts: list[Grid] = []
        self._first_answers, self._slips = np.zeros((count, *shape), np.uint8), np.zeros(count)
        self._seen: set[tuple[int, bytes]] = set()

    def is_unlike(self, boards: list[Grid]) -> bool:
        """Return whether these boards would earn no mark on a chosen worksheet, and its boards none on theirs.

        No board may be the same. The first answers must differ by more than a slip, or the rest would follow on.
        """
        count = len(self.starts)
        distances = (self._first_answers[:count] != boards[1]).sum(axis=(1, 2))
        is_near = distances <= np.maximum(self._slips[:count], most_in_a_slip(boards[1]))
        return not is_near.any() and self._seen.isdisjoint(_keys(boards))

    def add(self, boards: list[Grid]) -> None:
        self._first_answers[len(self.starts)], self._slips[len(self.starts)] = boards[1], most_in_a_slip(boards[1])
        self._seen.update(_keys(boards))
        self.starts.append(boards[0])


def _keys(boards: list[Grid]) -> list[tuple[int, bytes]]:
    """Return a key for each board. The start's is the same however its cells are moved or turned."""
    cells = cropped(boards[0])[0]
    turns = (np.rot90(side, quarter) for side in (cells, cells.T) for quarter in range(4))
    start = min(b"%d %b" % (len(turned), turned.tobytes()) for turned in turns)
    return list(enumerate([start, *(board.tobytes() for board in boards[1:])]))

"""What makes a worksheet fair: every answer follows from what the pupil can see, and no board is free."""

from collections.abc import Sequence

import numpy as np

from lifexl.board.board import Board
from lifexl.exports.handout import check_room, checked_run
from lifexl.exports.run import Run
from lifexl.life.grid import Grid
from lifexl.life.rules import Rule


def run_in_full_view(board: Board, gens: int) -> Run:
    """Return the board's run with no margin, so that no answer depends on a cell that is not shown.

    A window on the open plane is widened until no cell just beyond it is ever alive. Dead edges then give the same
    generations as the plane does.
    """
    run, extra = checked_run(board, gens), np.zeros(4, int)
    while run.margin and (is_alive := _alive_beyond_edges(run, gens)).any():
        extra += is_alive
        run = Run.of(board.state, board.world, gens, tuple(extra.tolist()))
        check_room(run.shown(run.start).size, gens, "range")
    return Run(run.shown(run.start), run.world)


def _alive_beyond_edges(run: Run, gens: int) -> np.ndarray:
    """Return whether a cell is ever alive in each line next to the shown board: above, left, below and right."""
    ever = Run(run.start, run.world, run.margin - 1).shown(run.ever_alive(gens))
    return np.array([line.any() for line in (ever[0], ever[:, 0], ever[-1], ever[:, -1])])


def count_worth_marking(boards: Sequence[Grid], rule: Rule) -> int:
    """Return how many of the boards after the first come before one that would be free.

    A board is free if the one before it is empty, or has been seen before, because then there is nothing to work out.
    """
    seen = {np.zeros_like(boards[0]).tobytes()} if rule.stays_empty else set()
    for count, board in enumerate(boards[:-1]):
        if board.tobytes() in seen:
            return count
        seen.add(board.tobytes())
    return len(boards) - 1

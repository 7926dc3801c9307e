"""Which of a pupil's boards earn a mark. One slip costs one mark.

A *slip* is a board with only a few wrong cells. A board that follows rightly from a slip earns its mark. After anything
worse, only true boards earn marks until the pupil is right again, so that no scribble can start a run of easy ones.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lifexl.classwork.marking.answers import Drawing, Mask
from lifexl.exports.run import Run
from lifexl.life.engine import advance
from lifexl.life.grid import Grid

_ALWAYS_A_SLIP = 2


class Step(NamedTuple):
    """One generation of `run`. `before` has the run's margin, and `after` has not."""

    run: Run
    before: Grid
    after: Grid

    @classmethod
    def of(cls, run: Run, before: Grid) -> "Step":
        return cls(run, before, run.shown(advance(before, 1, run.world)[0]))


class Verdict(NamedTuple):
    """How one board fared. It is `wrong` where it differs from the outcome of `step`.

    `attempts` are the steps that the pupil may have been attempting, with the likeliest first: from the right board
    before, or from their own. A board that `follows_on` earns its mark from the pupil's own. One that `is_astray`
    follows rightly from it, but earns nothing.
    """

    score: int
    wrong: Mask
    step: Step
    attempts: Sequence[Step] = ()
    follows_on: bool = False
    is_astray: bool = False


def most_in_a_slip(right: Grid) -> float:
    """Return how many cells may be wrong in a slip, when the board should have been `right`."""
    return max(_ALWAYS_A_SLIP, np.count_nonzero(right) / 2)


def is_slip(wrong: Mask, right: Grid) -> bool:
    return bool(np.count_nonzero(wrong) <= most_in_a_slip(right))


def grade(run: Run, drawings: Sequence[Drawing]) -> list[Verdict]:
    """Return a verdict on each of a pupil's boards, in the reading of `run` that suits the pupil best."""
    graded = (list(_verdicts(reading, drawings)) for reading in _readings(run))
    return max(graded, key=lambda verdicts: sum(verdict.score for verdict in verdicts))


def _readings(run: Run) -> list[Run]:
    """Return `run`, and what a pupil could take it to be if it has a margin, whose cells are not on the worksheet."""
    shown = run.shown(run.start)
    return [run, Run(np.pad(shown, run.margin), run.world, run.margin), Run(shown, run.world)] if run.margin else [run]


def _verdicts(run: Run, drawings: Sequence[Drawing]) -> Iterator[Verdict]:
    is_on_track = any(drawing.is_touched for drawing in drawings)
    boards, previous = run.boards(len(drawings)), None
    for before, after, drawing in zip(boards, boards[1:], drawings, strict=False):
        true = Step(run, before, run.shown(after))
        if drawing.is_touched:
            attempts = sorted([true, *_steps_from(previous, true)], key=lambda it: drawing.wrong_for(it.after).sum())
            follows = not drawing.wrong_for(attempts[0].after).any()
            is_astray = follows and attempts[0] is not true and not is_on_track
            step, is_right = true if is_astray else attempts[0], follows and not is_astray
            wrong = drawing.wrong_for(step.after)
            yield Verdict(int(is_right), wrong, step, attempts, is_right and step is not true, is_astray)
            is_on_track = is_right or (is_on_track and is_slip(wrong, step.after))
        else:
            is_on_track = is_on_track and not true.after.any()  # Blank means dead only from one who got this far.
            yield Verdict(int(is_on_track), drawing.unreadable, true)
        previous = drawing


def _steps_from(drawing: Drawing | None, true: Step) -> list[Step]:
    """Return the steps from the pupil's previous `drawing`, in place of the `true` step.

    Its unreadable cells have cost a mark already, so they are tried as all dead, as all alive and as correct.
    """
    run = true.run
    if drawing is None or not drawing.is_touched or not drawing.wrong_for(run.shown(true.before)).any():
        return []
    guesses = (0, 1, run.shown(true.before)) if drawing.unreadable.any() else (0,)
    boards = (np.where(drawing.unreadable, guess, drawing.cells) for guess in guesses)
    return [Step.of(run, run.with_margin(board, true.before)) for board in boards]

"""What went wrong, in the rule's terms: the reason for each wrong cell, and the kinds of mistake on a board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from lifexl.classwork.marking.answers import Drawing, Mask
from lifexl.classwork.marking.grading import Step, is_slip
from lifexl.life.grid import Grid
from lifexl.life.rules import Neighbourhood, Rule, wrapped_axes


class Kind(Enum):
    """A kind of mistake. Its value is what to call it, and what to tell a pupil who makes it."""

    ITSELF = "Counting the cell itself", "Count only the cells around it."
    CORNERS = "Leaving out the corners", "Cells that touch at a corner are neighbours too."
    CHANGED = "Using cells that had already changed", "Count every cell on the old board, before any changes."
    EDGES = "Mistaking the edges", "Read what the worksheet says lies beyond them."
    MISSED_BIRTH = "Missed births", "Check the dead cells too, wherever they are near live ones."
    WRONG_BIRTH = "Births with the wrong number of neighbours", "Count again before a cell is born."
    TOO_MANY = "Cells kept alive with too many neighbours", "A crowded cell dies."
    TOO_FEW = "Cells kept alive with too few neighbours", "A lonely cell dies."
    KEPT = "Cells kept alive that the rule kills", "Check each live cell against the rule for surviving."
    KILLED = "Cells killed that should survive", "Check each live cell against the rule for surviving."
    DYING = "Dying cells given the wrong number", "A cell that dies counts up by one in each generation."
    UNRELATED = "Boards that do not come from the one before", "Work through one board a cell at a time."

    @property
    def title(self) -> str:
        return self.value[0]

    @property
    def advice(self) -> str:
        return self.value[1]


# The kinds that are a wrong way of working, and not a slip.
MISUNDERSTANDINGS = (Kind.ITSELF, Kind.CORNERS, Kind.CHANGED, Kind.EDGES)


def _neighbours(before: Grid, neighbourhood: Neighbourhood, wrap: str) -> NDArray[np.uint8]:
    """Count each cell's live neighbours."""
    (height, width), (joins_x, joins_y) = before.shape, wrapped_axes(wrap)
    padded = np.pad((before == 1).astype(np.uint8), ((1, 1), (0, 0)), "wrap" if joins_y else "constant")
    padded = np.pad(padded, ((0, 0), (1, 1)), "wrap" if joins_x else "constant")
    near = [padded[1 + down :, 1 + across :][:height, :width] for down, across in neighbourhood.places]
    return np.asarray(np.sum(near, axis=0, dtype=np.uint8))


def _cases(step: Step, wrong: Mask) -> Iterator[tuple[int, int, int]]:
    """Yield each wrong cell's old state, its number of live neighbours, and the state that it should have."""
    if not wrong.any():
        return
    run, world = step.run, step.run.world
    counts = run.shown(_neighbours(step.before, world.rule.neighbourhood, world.wrap))
    yield from zip(*(grid[wrong].tolist() for grid in (run.shown(step.before), counts, step.after)), strict=True)


def reasons(step: Step, wrong: Mask) -> list[str]:
    """Say what the rule does with each wrong cell, in the order of reading."""
    return [_reason(*case, step.run.world.rule) for case in _cases(step, wrong)]


def _reason(old: int, count: int, new: int, rule: Rule) -> str:
    if old > 1:
        return f"was dying, as a {old}, so it becomes {new}"
    fate = ("stays dead", "is born")[new] if not old else {0: "dies", 1: "survives"}.get(new, "dies, and becomes 2")
    return f"had {count} neighbour{'s' * (count != 1)}, {'so' if rule.is_totalistic else 'placed so that'} it {fate}"


def mistakes(boards: Sequence[tuple[Drawing, Sequence[Step]]]) -> list[Counter[Kind]]:
    """Return how many cells show each kind of mistake, for each of a pupil's boards and the steps that it may attempt.

    A single wrong cell or an empty board fits too many misunderstandings to show one. It is put down to a
    misunderstanding only if another of the boards shows that.
    """
    fits = [_misunderstandings(drawing, attempts) for drawing, attempts in boards]
    shown = {
        next(iter(fit))
        for fit, (drawing, _) in zip(fits, boards, strict=True)
        if fit and drawing.cells.any() and next(iter(fit.values())) > 1
    }
    found = []
    for fit, (drawing, attempts) in zip(fits, boards, strict=True):
        known = [(kind, cells) for kind, cells in fit.items() if kind in shown][:1]
        found.append(Counter(dict(known)) if known or not attempts else _slips(drawing, attempts))
    return found


def _slips(drawing: Drawing, attempts: Sequence[Step]) -> Counter[Kind]:
    """Count the kinds of wrong cell, for the first of `attempts` in which they are few or are all of one kind."""
    wrongs = [(drawing.cells != step.after) & ~drawing.unreadable for step in attempts]
    for step, wrong in zip(attempts, wrongs, strict=True):
        drawn, rule = drawing.cells[wrong].tolist(), step.run.world.rule
        kinds = Counter(_kind(*case, cell, rule) for case, cell in zip(_cases(step, wrong), drawn, strict=True))
        if len(kinds) == 1 or is_slip(wrong, step.after):
            return kinds
    return Counter({Kind.UNRELATED: int(wrongs[0].sum())})


def _kind(old: int, count: int, new: int, drawn: int, rule: Rule) -> Kind:
    if old > 1 or 1 not in (new, drawn):
        return Kind.DYING
    if not old:
        return Kind.MISSED_BIRTH if new else Kind.WRONG_BIRTH
    if new == 1:
        return Kind.KILLED
    if not (rule.is_totalistic and rule.survives) or min(rule.survives) < count < max(rule.survives):
        return Kind.KEPT
    return Kind.TOO_MANY if count > max(rule.survives) else Kind.TOO_FEW


def _misunderstandings(drawing: Drawing, attempts: Sequence[Step]) -> dict[Kind, int]:
    """Return each wrong way of working that gives exactly this board, and how many cells it gets wrong."""
    if not attempts or np.array_equal(drawing.cells, attempts[0].after):
        return {}
    return {
        kind: int(np.count_nonzero(drawing.cells != step.after))
        for step in attempts
        for kind, board in _wrong_ways(step)
        if np.array_equal(step.run.shown(board), drawing.cells)
    }


def _wrong_ways(step: Step) -> Iterator[tuple[Kind, Grid]]:
    """Yield the board that each misunderstanding would lead to."""
    rule, wrap, before = step.run.world.rule, step.run.world.wrap, step.before
    if rule.is_totalistic and not rule.has_dying_cells:
        fates = np.array([[count in counts for count in range(10)] for counts in (rule.born, rule.survives)], np.uint8)
        yield Kind.ITSELF, fates[before, _neighbours(before, rule.neighbourhood, wrap) + before]
        yield Kind.CORNERS, fates[before, _neighbours(before, Neighbourhood.VON_NEUMANN, wrap)]
        yield Kind.CHANGED, _stepped_in_place(before, fates.tolist(), rule.neighbourhood, wrap)
        yield Kind.EDGES, fates[before, _neighbours(before, rule.neighbourhood, "both" if wrap == "none" else "none")]


def _stepped_in_place(before: Grid, fates: list[list[int]], neighbourhood: Neighbourhood, wrap: str) -> Grid:
    """Return the board that comes of changing each cell at once, in the order of reading."""
    (height, width), (joins_x, joins_y), places = before.shape, wrapped_axes(wrap), neighbourhood.places
    cells, counts = before.tolist(), _neighbours(before, neighbourhood, wrap).tolist()
    for row, column in np.ndindex(height, width):
        if change := fates[cells[row][column]][counts[row][column]] - cells[row][column]:
            cells[row][column] += change
            for down, across in places:
                if (joins_y or 0 <= row + down < height) and (joins_x or 0 <= column + across < width):
                    counts[(row + down) % height][(column + across) % width] += change
    return np.array(cells, np.uint8)

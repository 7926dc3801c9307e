"""Candidates whose dead cells are written out: blocks of 0s and 1s, or of two marks.

The marked cells are cut into groups at blank lines. Each group loses the outer lines that are titles, numbering,
totals or notes. What is left is a block if it has more dead marks than blanks.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lifexl.board.finding.propose import margins
from lifexl.board.finding.propose.margins import SMALLEST_SIDE
from lifexl.board.finding.survey import CLASSIC, SortedCells, Survey
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.groups import groups
from lifexl.sheet.values import Cells, Formula
from lifexl.spelling import marks
from lifexl.spelling.values import BLANK, DEAD, DIGITS, LIVE, OTHER, ValueSpelling

ENOUGH_DEAD = 9  # fewer could be a few 0s typed over the 1s of a drawing
_MOST_BLOCKS = 50
_SPARSEST_GROUP = 1 / 20  # a group is ignored if a smaller share of its cells is marked
# An outer line belongs to a block if this share of it is marked...
_MARKED = 1 / 2
# ...or if it has only a few marks and nothing else, as on a ragged edge...
_RAGGED, _FEWEST_ON_RAGGED_EDGE = 1 / 5, 4
# ...or if it is this full, and its other values look like typos. A row of headings has many different values.
_FULL, _MARKED_AMONG_STRAYS, _MOST_KINDS_OF_STRAY = 9 / 10, 1 / 4, 4


class Blocks(NamedTuple):
    """The blocks that were found. `small` ones are too small to trust, and are used only if nothing else is found."""

    clear: list[Area]
    small: list[Area]


def spellings_in_use(survey: Survey) -> list[ValueSpelling]:
    """Return the spellings to try: digits, and that of the largest patch of each of the sheet's commonest marks."""
    hinted = survey.hints.live is not None or survey.hints.dead is not None
    found = {} if hinted else {(marks.ONE, marks.ZERO): DIGITS}
    counts = survey.tally(WHOLE_SHEET).counts
    for mark in [mark for mark, count in counts.most_common(4) if count >= SMALLEST_SIDE]:
        is_digit = mark in (marks.ZERO, marks.ONE) and counts[marks.ZERO] + counts[marks.ONE] == counts.total()
        if hinted or (marks.could_be_mark(mark) and not is_digit):
            cells = survey.cells.where(survey.tokens.equal(mark)[survey.cells.codes])
            patch, _ = max(groups(cells.rows, cells.columns), key=lambda group: group[1], default=(None, 0))
            if patch and (spelling := survey.spelling(patch)):
                found.setdefault((marks.token(spelling.live) or "", marks.token(spelling.dead) or marks.ZERO), spelling)
    return list(found.values())


def blocks(survey: Survey, spelling: ValueSpelling) -> Blocks:
    """Return the blocks that are written in `spelling`.

    Typed cells are grouped first, so that formulas round a board or beside it do not become part of it.
    """
    cells = survey.sorted_by(spelling)
    if not (cells.kinds == DEAD).any():
        return Blocks([], [])
    marked = cells.cells.where(cells.kinds != OTHER)
    typed = marked.where(~survey.is_formula[marked.codes])
    found = _blocks(survey, cells, typed)
    if typed is not marked:
        shapes = {area.shape for area in found.clear}  # formulas in the same shape calculate the next generation
        with_formulas = _blocks(survey, cells, marked)
        found.clear.extend(
            [a for a in with_formulas.clear if a.shape not in shapes and not any(map(a.overlap, found.clear))]
        )
        found.small.extend(area for area in with_formulas.small if area not in found.small)
    if found.clear:
        at_b2 = [area for area in found.small if area.corner == CLASSIC.corner and min(area.shape) >= SMALLEST_SIDE]
        return Blocks(found.clear + [area for area in at_b2 if not any(map(area.overlap, found.clear))], [])
    return Blocks([], [area for area in found.small[:_MOST_BLOCKS] if not len(cells.loose(area).rows)])


def _blocks(survey: Survey, cells: SortedCells, marked: Cells) -> Blocks:
    """Group the `marked` cells, and keep the groups that have enough dead marks to be blocks."""
    areas = list(_trimmed_groups(survey, cells, marked))
    found = Blocks([], [])
    for area in _joined(survey, cells, areas) if 1 < len(areas) <= _MOST_BLOCKS else areas:
        blank, dead, live, other = cells.count(area)
        if dead <= blank or other >= dead + live:
            continue
        is_wide = min(area.shape) >= SMALLEST_SIDE
        is_complete = not blank and area.size > 2 and (is_wide or max(area.top, area.left) <= 2)
        if dead >= ENOUGH_DEAD and is_wide:
            found.clear.append(area)
        elif dead >= ENOUGH_DEAD or is_complete:
            found.small.append(area)
    return found


def _trimmed_groups(survey: Survey, cells: SortedCells, marked: Cells) -> Iterator[Area]:
    largest = sorted(groups(marked.rows, marked.columns), key=lambda group: -group[1])[: 4 * _MOST_BLOCKS]
    for group, count in largest:
        if count >= _SPARSEST_GROUP * group.size and (area := _trimmed(survey, cells, group)):
            yield area


def _trimmed(survey: Survey, cells: SortedCells, group: Area) -> Area | None:
    """Return `group` without the outer lines that do not belong to a block, or None if no block is left."""
    kinds = cells.cells.grid(group, cells.table)
    if not (kinds == DEAD).any():
        return None
    is_marked = (kinds == DEAD) | (kinds == LIVE)

    def misfit(line: Area, area: Area) -> float:
        at, length = line.within(group), line.size
        count, filled = int(np.count_nonzero(is_marked[at])), int(np.count_nonzero(kinds[at]))
        if count >= _MARKED * length:
            belongs = True
        elif count == filled:
            belongs = count >= max(_FEWEST_ON_RAGGED_EDGE, _RAGGED * length) or group == CLASSIC
        else:
            has_few_kinds = len(set(survey.values(line))) <= _MOST_KINDS_OF_STRAY < length
            belongs = filled >= _FULL * length and (count >= _MARKED_AMONG_STRAYS * length or has_few_kinds)
        if belongs and (count < filled or filled == length):
            belongs = not margins.is_numbering(survey.values(line), line) and not margins.is_totals(survey, line, area)
        return 0 if belongs else 2 - count / length

    return margins.trimmed(group, misfit)


def _joined(survey: Survey, cells: SortedCells, areas: list[Area]) -> list[Area]:
    """Join the pieces of a board that was split by a line that is blank or full of strays."""
    for first in areas:
        for second in areas:
            if _are_one_board(survey, cells, first, second):
                whole = first.joined(second)
                return _joined(survey, cells, [whole, *(area for area in areas if not whole.covers(area))])
    inner = [area for area in areas if CLASSIC.covers(area)]
    if len(inner) > 1 and inner[0].joined(*inner) == CLASSIC and cells.count(CLASSIC)[BLANK] < CLASSIC.size / 5:
        return [CLASSIC, *(area for area in areas if area not in inner)]
    return areas


def _are_one_board(survey: Survey, cells: SortedCells, first: Area, second: Area) -> bool:
    """Return whether two areas, one line apart, are pieces of the same board."""
    if (first.left, first.right, first.bottom + 2) == (second.left, second.right, second.top):
        gap = first._replace(top=first.bottom + 1, bottom=first.bottom + 1)
    elif (first.top, first.bottom, first.right + 2) == (second.top, second.bottom, second.left):
        gap = first._replace(left=first.right + 1, right=first.right + 1)
    else:
        return False
    whole = first.joined(second)
    if first.shape == second.shape and whole.height != whole.width:
        return False  # two generations side by side
    if any(isinstance(value, Formula) for value in survey.values(second.corner)) or cells.count(second)[OTHER]:
        return False  # totals, or a second board calculated from the first
    above, beside = (Area.at(second.top - 1, second.left - 1, 1, 2), Area.at(second.top, second.left - 1))
    titles = survey.values(above) + survey.values(beside)
    values = survey.values(gap)
    if not values and any(isinstance(title, str) and marks.number(title) is None for title in titles):
        return False
    if values and all(isinstance(value, Formula) for value in values):
        return first.shape != second.shape  # with equal shapes, the formulas separate a board from its buffer
    return not values or (2 * len(values) >= gap.size and not margins.is_numbering(values, gap))

"""The signs that speak against changing some cells, though they may well be a board."""

from itertools import product

import numpy as np

from lifexl.board.finding import margins
from lifexl.board.finding.board_signs import (
    customary_marks,
    one_mark_in_a_grid,
    ring_of_values,
    twin_of_formulas,
)
from lifexl.board.finding.candidates import FEWEST_IN_A_DRAWING, MOST_TYPOS, Candidate, Source
from lifexl.board.finding.frames import Frame
from lifexl.board.finding.survey import CLASSIC, Survey, beside, is_sum
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.values import OTHER
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.layout import Fill
from lifexl.sheet.values import Formula

_FEWEST_FOR_ANY_MARKS = 25  # cells
_NEIGHBOURS = tuple((down, across) for down, across in product((-1, 0, 1), repeat=2) if down or across)


def cells_left_out(survey: Survey, found: Candidate) -> str | None:
    """A line of data that touches it, or a stray cell far from all the rest."""
    return found.left_out[0] if found.left_out else None


def formulas_touch_it(survey: Survey, found: Candidate) -> str | None:
    """On some sides only, so that they could be cells of the board, or labels whose text is not stored."""
    if (
        found.source not in (Source.BLOCK, Source.FRAME)
        or ring_of_values(survey, found)
        or twin_of_formulas(survey, found)
    ):
        return None
    for line in found.area.sides():
        formulas = [value for value in survey.values(line) if isinstance(value, Formula) and not is_sum(value)]
        if found.source is Source.FRAME:
            formulas = [formula for formula in formulas if formula.result is None]
        if len(formulas) > max(1, line.size / 2) and not margins.is_numbering(survey.values(line), line):
            return f"the formulas in {line} may belong to it"
    return None


def hidden_lines(survey: Survey, found: Candidate) -> str | None:
    is_whole = all(survey.layout.column_widths(found.area)) and all(survey.layout.row_heights(found.area))
    return None if is_whole else "some of its rows or columns are hidden"


def drawing_runs_outside(survey: Survey, found: Candidate) -> str | None:
    """Lines, fills or the macro's board may take in only a part of a drawing."""
    if found.source not in (Source.FRAME, Source.SCATTERED) or Frame.CONDITIONAL_FORMAT in found.frames:
        return None
    if not found.live:
        return None
    if isinstance(found.spelling, PaintSpelling):
        side = _side_with_live_paint(survey, found, found.spelling.live)
        return side and f"{side} is painted as live cells are"
    cells = survey.sorted_by(found.spelling)
    loose = cells.loose(found.area)
    touches = any(loose.inside(side).any() and not cells.count(side)[OTHER] for side in found.area.sides())
    return "live cells lie outside it too" if touches or len(loose.rows) > found.live else None


def _side_with_live_paint(survey: Survey, found: Candidate, live: Fill) -> Area | None:
    """One that has it here and there, unlike a title's band. Or all along, where a ground has no ring of it."""
    sides = list(filter(WHOLE_SHEET.covers, found.area.sides()))
    masks = [
        np.array([fill == live for fill in paint.fills])[paint.codes].ravel() for paint in map(survey.paint, sides)
    ]
    spotted = [side for side, mask in zip(sides, masks, strict=True) if np.count_nonzero(np.diff(mask)) > 4]
    solid = [side for side, mask in zip(sides, masks, strict=True) if mask.all() and found.frames == {Frame.GROUND}]
    return next(iter(spotted + (solid if len(solid) < len(sides) else [])), None)


def two_marks_with_no_edges(survey: Survey, found: Candidate) -> str | None:
    """A legend, or a list of `alive` and `dead`. A board that has a mark for dead cells has it all over."""
    if found.source is not Source.SCATTERED or isinstance(found.spelling, PaintSpelling):
        return None
    has_dead_mark = found.spelling.dead is not None and not found.spelling.is_digits
    return "its two marks are a few among blank cells" if has_dead_mark and survey.hints.dead is None else None


def values_on_paint(survey: Survey, found: Candidate) -> str | None:
    is_painted = isinstance(found.spelling, PaintSpelling) and not survey.hints.painted
    held = survey.cells.window(found.area).bounds() if is_painted else None
    return held and f"it is painted, but has values in {held}"


# Weaker signs, which other evidence can outweigh.


def percentages(survey: Survey, found: Candidate) -> str | None:
    return "it is formatted as percentages" if found.dead and survey.layout.is_percentages(found.area) else None


def narrow(survey: Survey, found: Candidate) -> str | None:
    """With no edges to go by, a list of 0s and 1s is as wide as its cells."""
    is_list = found.source is Source.SCATTERED and found.dead > 1 and not isinstance(found.spelling, PaintSpelling)
    area = (is_list and found.marked_cells(survey).bounds()) or found.area
    return "it is under three cells wide" if min(area.shape) < margins.SMALLEST_SIDE else None


def small_and_unusual(survey: Survey, found: Candidate) -> str | None:
    """Any small range may happen to hold only two values."""
    is_drawn = one_mark_in_a_grid(survey, found)
    is_chance = found.area.size < _FEWEST_FOR_ANY_MARKS and not is_drawn and not customary_marks(survey, found)
    return "it is small, and its marks are not the usual ones" if is_chance else None


def too_few_cells(survey: Survey, found: Candidate) -> str | None:
    """1s are let off if they are all that the macro's board and its sheet hold, or if there are several."""
    if found.dead or not found.live or found.source is Source.WHOLE_GRID or found.live > found.area.size / 9:
        return None
    if not isinstance(found.spelling, PaintSpelling) and found.spelling.is_digits:
        others = len(survey.cells.rows) - found.live
        is_all_there_is = others <= MOST_TYPOS and (others == found.strays or _has_any_title(survey))
        if (found.area == CLASSIC and is_all_there_is) or found.live >= 2 * FEWEST_IN_A_DRAWING:
            return None
    live = found.live_cells(survey)
    touching = np.count_nonzero(beside(live, live, _NEIGHBOURS))
    return "hardly any of its live cells touch" if touching < FEWEST_IN_A_DRAWING else None


def _has_any_title(survey: Survey) -> bool:
    return any(margins.TITLE.search(str(value)) for value in survey.values(WHOLE_SHEET))


def solid_lines(survey: Survey, found: Candidate) -> str | None:
    """A filled range at the sheet's edge, or bands of colour."""
    if isinstance(found.spelling, PaintSpelling):
        cells = found.spelling.cells
        is_banded = (
            found.live and not (cells > (cells.all(axis=0, keepdims=True) | cells.all(axis=1, keepdims=True))).any()
        )
        return "its colours are bands" if is_banded else None
    bounds = found.live_cells(survey).bounds() if found.source is Source.SCATTERED else None
    is_solid = bounds and bounds.size == found.live and min(bounds.top, bounds.left) == 1
    is_margin = bounds and min(bounds.bottom, bounds.right) == 1
    return f"{bounds} is only a run of one value at the sheet's edge" if is_solid or is_margin else None

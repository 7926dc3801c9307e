"""Measuring the plain facts about a candidate. What they mean is left to decide.py."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from lifexl.board.finding import labels
from lifexl.board.finding.propose import margins
from lifexl.board.finding.propose.candidates import MOST_TYPOS, Candidate, Source
from lifexl.board.finding.propose.frames import Frame
from lifexl.board.finding.survey import Survey, beside, is_sum
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.groups import groups
from lifexl.sheet.values import Formula, shown
from lifexl.spelling import marks
from lifexl.spelling.paint import PaintSpelling
from lifexl.spelling.reading import named_marks
from lifexl.spelling.values import OTHER, ValueSpelling
from lifexl.workbook import names

_NEIGHBOURS = tuple((down, across) for down, across in product((-1, 0, 1), repeat=2) if down or across)
_MOST_COMPARED = 10_000  # with more live cells than this, all are assumed to touch


@dataclass(frozen=True, eq=False)
class Facts:
    """What was measured about one candidate. The fields have defaults so that a test can give only those it needs."""

    area: Area
    source: Source = Source.BLOCK
    frames: frozenset[Frame] = frozenset()
    spelling: str = "digits"
    # The candidate's cells. `dead` counts only those that are written out, and strays hold neither mark.
    live: int = 0
    dead: int = 0
    strays: int = 0
    captions: int = 0  # strays of several words
    touching: int = 0  # live cells with a live neighbour
    narrowest: int = margins.SMALLEST_SIDE  # the shorter side, or for scattered 0s and 1s that of their bounds
    is_digits: bool = True  # 1 and 0, or TRUE and FALSE
    has_usual_marks: bool = False  # such as 1 and 0, or `O` and `.`, or those that the user gave
    is_mark_given: bool = False
    is_mark_coloured: bool = False  # a conditional format looks for one of its marks
    has_guessed_dead_mark: bool = False
    is_all_formulas: bool = False
    solid_run: Area | None = None  # the live cells, if they fill a range at the sheet's edge or lie along that edge
    # Its appearance.
    has_square_cells: bool = False
    has_hidden_lines: bool = False
    is_percentages: bool = False
    distinct_paint_lines: int = 0  # how many different rows its paint has, or columns if those are fewer
    is_banded: bool = False  # all its live paint is in whole rows or columns
    values_on_paint: Area | None = None
    # What touches it.
    has_ring: bool = False  # it is surrounded by formulas, or by one repeated value
    left_out: str | None = None  # why a line or a cell that looks like part of it was left out
    live_beside: Area | None = None
    formulas_beside: Area | None = None
    headings: Area | None = None
    labels: Area | None = None
    data_beyond: Area | None = None
    numbered_under: str | None = None
    title_of_data: str | None = None
    part_of: tuple[str, Area] | None = None  # a table, a filter, a chart's source or a Solver model
    # The rest of its sheet.
    has_life_title: bool = False
    has_matching_formulas: bool = False  # a block of formulas of the same shape
    live_outside: int = 0
    cells_outside: int = 0  # cells with a value and, if the candidate is narrow, those with a fill or a border
    other_values: int = 0  # cells anywhere on the sheet that hold neither of its marks
    is_all_there_is: bool = False  # the sheet holds only its live cells, apart from a few typos or a title
    alike: int = 1  # candidates with live cells that have its shape and source, counting itself
    drawings_inside: int = 0

    @property
    def is_block(self) -> bool:
        return self.source in (Source.BLOCK, Source.SMALL_BLOCK)

    @property
    def is_scattered(self) -> bool:
        return self.source is Source.SCATTERED

    @property
    def is_painted(self) -> bool:
        return self.spelling == "painted"

    @property
    def is_loose_checkboxes(self) -> bool:
        return self.is_scattered and self.spelling == "booleans"


def measure(survey: Survey, found: Candidate, all_found: Sequence[Candidate]) -> Facts:
    """Return the facts about `found`. `all_found` is all the candidates from the same source."""
    area, layout, hints = found.area, survey.layout, survey.hints
    widths, heights = layout.column_widths(area), layout.row_heights(area)
    width, height = _median(widths), _median(heights)
    others = [other for other in all_found if other.live and other.area != area]
    facts = Facts(
        area,
        found.source,
        frozenset(found.frames),
        found.spelling.name,
        found.live,
        found.dead,
        found.strays,
        touching=_touching(survey, found),
        narrowest=min(area.shape),
        has_usual_marks=hints.live is not None or hints.dead is not None or hints.painted,
        is_mark_given=bool(hints.live),
        is_all_formulas=survey.is_all_formulas(area),
        has_square_cells=bool(height and height / 2 <= width <= 2 * height),
        has_hidden_lines=not (all(widths) and all(heights)),
        is_percentages=bool(found.dead) and layout.is_percentages(area),
        has_ring=_has_ring(survey, area),
        left_out=next(iter(found.left_out), None),
        formulas_beside=_formulas_beside(survey, found),
        headings=labels.labelled_line(survey, found, labels.ABOVE),
        labels=labels.labelled_line(survey, found, labels.LEFT),
        data_beyond=labels.data_beyond(survey, found),
        numbered_under=labels.numbered_under(survey, area),
        title_of_data=labels.title_of_data(survey, area),
        part_of=_part_of(survey, found),
        has_life_title=_has_life_title(survey),
        has_matching_formulas=_has_matching_formulas(survey, area),
        cells_outside=_cells_outside(survey, area),
        alike=1 + sum(other.source is found.source and other.area.shape == area.shape for other in others),
        drawings_inside=sum(area.covers(other.area) for other in others),
    )
    if isinstance(found.spelling, PaintSpelling):
        return _with_paint(facts, survey, found.spelling)
    return _with_values(facts, survey, found, found.spelling)


def _with_values(facts: Facts, survey: Survey, found: Candidate, spelling: ValueSpelling) -> Facts:
    """Add the facts that apply to a board of values."""
    area, cells, dead = found.area, survey.sorted_by(spelling), marks.token(spelling.dead)
    are_usual = (
        spelling.is_digits
        or (found.live and marks.means_alive(marks.token(spelling.live) or ""))
        or (dead and dead != marks.ZERO and marks.means_dead(dead))
    )
    strays = [shown(cells.others.values[code]) for code in cells.others.window(area).codes.tolist()]
    rest = len(survey.cells.rows) - found.live
    has_title = rest <= MOST_TYPOS and not found.dead and any(map(margins.TITLE.search, survey.texts))
    facts = replace(
        facts,
        captions=sum(isinstance(text, str) and " " in text.strip() for text in strays),
        is_digits=spelling.is_digits,
        has_usual_marks=facts.has_usual_marks or bool(found.live + found.dead and are_usual),
        is_mark_coloured=bool((found.marks - {marks.ZERO}) & named_marks(survey.rules, area)),
        has_guessed_dead_mark=spelling.dead is not None and not spelling.is_digits and survey.hints.dead is None,
        other_values=len(cells.others.rows),
        is_all_there_is=rest <= MOST_TYPOS and (rest == found.strays or has_title),
    )
    if facts.is_block or found.source is Source.WHOLE_GRID:  # their own cells show their edges
        return facts
    loose = cells.loose(area)
    touched = (side for side in area.sides() if loose.inside(side).any() and not cells.count(side)[OTHER])
    facts = replace(facts, live_beside=next(touched, None), live_outside=len(loose.rows))
    if not facts.is_scattered:
        return facts
    live, marked = found.live_cells(survey).bounds(), found.marked_cells(survey).bounds()
    is_run = live and ((live.size == found.live and min(live.top, live.left) == 1) or min(live.bottom, live.right) == 1)
    narrowest = min((marked if marked and found.dead > 1 else area).shape)
    return replace(facts, solid_run=live if is_run else None, narrowest=narrowest)


def _with_paint(facts: Facts, survey: Survey, spelling: PaintSpelling) -> Facts:
    """Add the facts that apply to a painted board."""
    cells = spelling.cells
    in_bands = cells.all(axis=0, keepdims=True) | cells.all(axis=1, keepdims=True)
    return replace(
        facts,
        is_digits=False,
        distinct_paint_lines=min(len({line.tobytes() for line in lines}) for lines in (cells, cells.T)),
        is_banded=bool(facts.live) and not (cells > in_bands).any(),
        values_on_paint=None if survey.hints.painted else survey.cells.window(facts.area).bounds(),
        live_beside=_side_with_live_paint(survey, facts, spelling) if facts.live else None,
    )


def _side_with_live_paint(survey: Survey, facts: Facts, spelling: PaintSpelling) -> Area | None:
    """Return a line just outside the candidate where the live colour seems to continue.

    The colour must be scattered along the line, because a solid band is usually a title. A solid band counts only if
    the frame is just a background colour, and the bands do not surround it.
    """
    sides = list(filter(WHOLE_SHEET.covers, facts.area.sides()))
    paints = map(survey.paint, sides)
    masks = [np.array([fill == spelling.live for fill in paint.fills])[paint.codes].ravel() for paint in paints]
    spotted = [side for side, mask in zip(sides, masks, strict=True) if np.count_nonzero(np.diff(mask)) > 4]
    solid = [side for side, mask in zip(sides, masks, strict=True) if mask.all() and facts.frames == {Frame.BACKGROUND}]
    return next(iter(spotted + (solid if len(solid) < len(sides) else [])), None)


def _cells_outside(survey: Survey, area: Area) -> int:
    styled = survey.styled_areas if min(area.shape) < margins.SMALLEST_SIDE else []
    apart = sum(other.size for other in styled if not other.overlap(area))
    return len(survey.cells.rows) - len(survey.cells.window(area).rows) + apart


def _touching(survey: Survey, found: Candidate) -> int:
    """Count the live cells that have a live neighbour."""
    if found.live > _MOST_COMPARED:
        return found.live
    live = found.live_cells(survey)
    return int(np.count_nonzero(beside(live, live, _NEIGHBOURS)))


def _has_ring(survey: Survey, area: Area) -> bool:
    """Return whether `area` is surrounded by formulas, or by one repeated value."""
    sides = [survey.values(side) for side in area.sides()]
    if any(len(values) < side.size for values, side in zip(sides, area.sides(), strict=True)):
        return False
    ring = [value for values in sides for value in values]
    return all(isinstance(value, Formula) for value in ring) or len(set(map(marks.token, ring))) == 1


def _formulas_beside(survey: Survey, found: Candidate) -> Area | None:
    """Return a line just outside the candidate that is mostly formulas, other than totals or numbering.

    Beside a frame, only formulas with no cached result count.
    """
    for line in () if found.source in (Source.SCATTERED, Source.WHOLE_GRID) else found.area.sides():
        formulas = [value for value in survey.values(line) if isinstance(value, Formula) and not is_sum(value)]
        if found.source is Source.FRAME:
            formulas = [formula for formula in formulas if formula.result is None]
        if len(formulas) > max(1, line.size / 2) and not margins.is_numbering(survey.values(line), line):
            return line
    return None


def _part_of(survey: Survey, found: Candidate) -> tuple[str, Area] | None:
    """Return the description and the cells of a table, filter, chart source or Solver model that overlaps `found`."""
    cells = (found.live_cells(survey).bounds() if found.source is Source.SCATTERED else None) or found.area
    solved = [] if survey.layout.is_slow else names.users_ranges(survey.sheet, "solver_adj")
    ranges = [*survey.layout.data_ranges(), *(("a Solver model", area) for area in solved)]
    return next(((what, area) for what, area in ranges if area.overlap(cells)), None)


def _has_life_title(survey: Survey) -> bool:
    """Return whether the sheet's name, the file's name or any cell mentions Life."""
    titles = [survey.sheet.name, re.split(r"[/\\]", survey.sheet.book.title)[-1], survey.all_text]
    return any(map(margins.SPEAKS_OF_LIFE.search, titles)) or bool(survey.tokens.equal("life").any())


def _has_matching_formulas(survey: Survey, area: Area) -> bool:
    """Return whether the sheet has another block of the same shape as `area` that is all formulas."""
    formulas = survey.cells.where(survey.is_formula[survey.cells.codes])
    same_size = (block for block, count in groups(formulas.rows, formulas.columns) if count == area.size)
    return any(block.shape == area.shape and block != area for block in same_size)


def _median(sizes: list[float]) -> float:
    """Return the median. numpy's would import numpy.ma, which adds a twentieth to the time of a small step."""
    ranked = sorted(sizes)
    return (ranked[(len(ranked) - 1) // 2] + ranked[len(ranked) // 2]) / 2

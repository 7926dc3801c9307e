"""The signs that some cells are a board, and the signs that they are somebody's data.

Each sign is a function that gives its finding in words for the user, or None. The tables at the end give
each its weight, and verdict.py adds them up.
"""

import re
from collections.abc import Callable
from itertools import product

import numpy as np

from lifexl.board.finding import margins
from lifexl.board.finding.candidates import FEWEST_IN_A_DRAWING, Candidate, Source
from lifexl.board.finding.frames import Frame
from lifexl.board.finding.survey import CLASSIC, Survey, beside, is_sum
from lifexl.board.spelling import marks
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import named_marks
from lifexl.board.spelling.values import LIVE, OTHER
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.groups import groups
from lifexl.sheet.layout import Fill, Paint
from lifexl.sheet.values import Cells, Formula, Value, shown

Sign = Callable[[Survey, Candidate], str | None]

_FEWEST_FOR_ANY_MARKS = 25  # cells
_MOST_TYPOS = 3
_LITTLE_ELSE = 10  # cells
_NEIGHBOURS = tuple((down, across) for down, across in product((-1, 0, 1), repeat=2) if down or across)


def _live_cells(survey: Survey, found: Candidate) -> Cells:
    if isinstance(found.spelling, PaintSpelling):
        rows, columns = np.nonzero(found.spelling.cells)
        return Cells(rows + found.area.top, columns + found.area.left, rows, [])
    cells = survey.sorted_by(found.spelling)
    return cells.cells.where(cells.kinds == LIVE).window(found.area)


def _own_marks(found: Candidate) -> set[str | None]:
    if isinstance(found.spelling, PaintSpelling):
        return set()
    return {marks.token(found.spelling.live), marks.token(found.spelling.dead), marks.ZERO}


def _fills(paint: Paint) -> set[Fill]:
    return {fill for fill, count in zip(paint.fills, paint.counts(), strict=True) if count}


def _sides(area: Area) -> list[Area]:
    """The lines just outside `area`: above, left, below and right."""
    rows = [area._replace(top=row, bottom=row) for row in (area.top - 1, area.bottom + 1)]
    columns = [area._replace(left=column, right=column) for column in (area.left - 1, area.right + 1)]
    return [rows[0], columns[0], rows[1], columns[1]]


# For a board.


def dead_cells_written_out(survey: Survey, found: Candidate) -> str | None:
    return "its dead cells are written out" if 2 * found.dead > found.area.size - found.live else None


def customary_marks(survey: Survey, found: Candidate) -> str | None:
    """1 and 0, TRUE and FALSE, `O` and `.` and the like, or the marks that the user gave."""
    spelling = found.spelling
    if survey.hints.live is not None or survey.hints.dead is not None or survey.hints.painted:
        return "it is spelled as you said"
    if isinstance(spelling, PaintSpelling) or not found.live + found.dead:
        return None
    dead = marks.token(spelling.dead)
    is_customary = marks.means_alive(marks.token(spelling.live) or "") if found.live else False
    return (
        "its marks are the usual ones"
        if is_customary or (dead and dead != marks.ZERO and marks.means_dead(dead)) or spelling.is_digits
        else None
    )


def place_at_b2(survey: Survey, found: Candidate) -> str | None:
    """Where the classic macro has its board. Marks that only lie about there count if there is little else."""
    if found.source is not Source.SCATTERED:
        return "it starts at B2" if found.area.corner == CLASSIC.corner else None
    if isinstance(found.spelling, PaintSpelling):
        return None
    is_alone = len(survey.sorted_by(found.spelling).others.rows) <= _LITTLE_ELSE
    is_placed = found.area == CLASSIC and (is_alone or survey.hints.live)
    return "it lies at B2:AE31" if found.spelling.is_digits or is_placed else None


def whole_grid(survey: Survey, found: Candidate) -> str | None:
    return "it is the whole grid" if found.source is Source.WHOLE_GRID else None


def one_mark_in_a_grid(survey: Survey, found: Candidate) -> str | None:
    """A text file that holds one mark, here and there, is hardly anything but a drawing."""
    return "it holds one mark" if found.source is Source.WHOLE_GRID and found.live and not found.dead else None


def conditional_format(survey: Survey, found: Candidate) -> str | None:
    return "a conditional format covers it" if Frame.CONDITIONAL_FORMAT in found.frames else None


def mark_named_by_rule(survey: Survey, found: Candidate) -> str | None:
    is_named = found.live and (_own_marks(found) - {marks.ZERO}) & named_marks(survey.rules, found.area)
    return "a conditional format colours its mark" if is_named else None


def defined_name(survey: Survey, found: Candidate) -> str | None:
    return "it has a name" if Frame.NAME in found.frames else None


def lines(survey: Survey, found: Candidate) -> str | None:
    return "it has lines drawn" if found.frames & {Frame.OUTLINE, Frame.RULED} else None


def one_fill(survey: Survey, found: Candidate) -> str | None:
    return "it has a ground or a ring of one colour" if found.frames & {Frame.GROUND, Frame.RING} else None


def ring_of_values(survey: Survey, found: Candidate) -> str | None:
    """Formulas that join the edges, or one value all round as a wall."""
    sides = _sides(found.area)
    if any(len(survey.values(side)) < side.size for side in sides):
        return None
    values = [value for side in sides for value in survey.values(side)]
    is_ring = all(isinstance(value, Formula) for value in values) or len(set(map(marks.token, values))) == 1
    return "it has a ring round it" if is_ring else None


def twin_of_formulas(survey: Survey, found: Candidate) -> str | None:
    formulas = survey.cells.where(survey.is_formula[survey.cells.codes])
    twins = (area for area, count in groups(formulas.rows, formulas.columns) if count == found.area.size)
    has_twin = any(area.shape == found.area.shape and area != found.area for area in twins)
    return "a block of formulas has the same size" if has_twin else None


def square_cells(survey: Survey, found: Candidate) -> str | None:
    width, height = (np.median(sizes(found.area)) for sizes in (survey.layout.column_widths, survey.layout.row_heights))
    return "its cells are square" if height and height / 2 <= width <= 2 * height else None


def title(survey: Survey, found: Candidate) -> str | None:
    texts = [text for text in map(shown, survey.tokens.not_numbers.values()) if isinstance(text, str)]
    names = [survey.sheet.name, re.split(r"[/\\]", survey.sheet.book.title)[-1]]
    speaks = any(map(margins.SPEAKS_OF_LIFE.search, texts + names)) or survey.tokens.equal("life").any()
    return "a title speaks of Life" if speaks else None


# For somebody's data.


def _labels(survey: Survey, found: Candidate, line: Area) -> list[Value]:
    """What `line` holds that is not of the board, nor numbering, nor a number that a formula works out."""
    values, own = survey.values(line), _own_marks(found)
    if margins.is_plain_numbering(values, line):
        return []
    worked_out = [value for value in values if isinstance(value, Formula) and not isinstance(value.result, str)]
    return [value for value in values if marks.token(value) not in (*own, "generation") and value not in worked_out]


def _labelled_line(survey: Survey, found: Candidate, side: int, reach: int) -> Area | None:
    """A line above (side 0) or to the left (side 1) with a label for most columns or rows of the drawing."""
    drawn = _live_cells(survey, found).bounds() if found.source is Source.SCATTERED else found.area
    if drawn is None or ring_of_values(survey, found):
        return None
    starts = {drawn[side], found.area[side]}
    for start, distance in product(starts, range(1, reach + 1)):
        at = start - distance
        line = drawn._replace(top=at, bottom=at) if side == 0 else drawn._replace(left=at, right=at)
        count = len(_labels(survey, found, line))
        if count > (0.5 if distance == 1 else 0.9) * line.size and (count > 1 or line.size == 1):
            return line
    return None


def _is_chessboard(survey: Survey, area: Area) -> bool:
    above, left = _sides(area)[:2]
    lettered, numbered = (above, left) if margins.is_lettering(survey.values(above)) else (left, above)
    is_numbered = margins.is_plain_numbering(survey.values(numbered), numbered)
    return (
        is_numbered
        and margins.is_lettering(survey.values(lettered))
        and not survey.values(Area.at(above.top, left.left))
    )


def headings_above(survey: Survey, found: Candidate) -> str | None:
    line = _labelled_line(survey, found, 0, reach=2)
    return f"it has headings in {line}" if line and not _is_chessboard(survey, found.area) else None


def labels_beside(survey: Survey, found: Candidate) -> str | None:
    line = _labelled_line(survey, found, 1, reach=3)
    return f"it has labels in {line}" if line and not _is_chessboard(survey, found.area) else None


def data_runs_on(survey: Survey, found: Candidate) -> str | None:
    if found.source is Source.SCATTERED or ring_of_values(survey, found):
        return None
    for line in _sides(found.area)[2:]:
        labels = [] if margins.is_totals(survey, line, found.area) else _labels(survey, found, line)
        if len(labels) > max(1, line.size / 2) and not margins.is_lettering(labels):
            return f"other data runs on in {line}"
    return None


def in_a_table(survey: Survey, found: Candidate) -> str | None:
    cells = (_live_cells(survey, found).bounds() if found.source is Source.SCATTERED else None) or found.area
    return next(
        (f"it is part of {what} ({area})" for what, area in survey.layout.data_ranges() if area.overlap(cells)), None
    )


def among_other_values(survey: Survey, found: Candidate) -> str | None:
    """A few strays are typos in a drawing, and get their own message."""
    is_mixed = found.strays > max(_MOST_TYPOS, (found.live + found.dead) / 10)
    return "many other values lie among its cells" if is_mixed else None


# Against a change, though it may well be a board.


def cells_left_out(survey: Survey, found: Candidate) -> str | None:
    """A line of data that touches it, or a stray cell far from all the rest."""
    return found.left_out[0] if found.left_out else None


def formulas_touch_it(survey: Survey, found: Candidate) -> str | None:
    """On some sides only, so that they could be cells of the board."""
    if found.source is not Source.BLOCK or ring_of_values(survey, found) or twin_of_formulas(survey, found):
        return None
    for line in _sides(found.area):
        formulas = [value for value in survey.values(line) if isinstance(value, Formula) and not is_sum(value)]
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
        sides = (
            [side for side in _sides(found.area) if WHOLE_SHEET.covers(side)] if found.frames == {Frame.GROUND} else []
        )
        alive = [side for side in sides if _fills(survey.paint(side)) == {found.spelling.live}]
        return f"{alive[0]} is painted as live cells are" if 0 < len(alive) < len(sides) else None
    cells = survey.sorted_by(found.spelling)
    loose = cells.loose(found.area)
    margin = [side for side in _sides(found.area) if cells.count(side)[LIVE] and not cells.count(side)[OTHER]]
    return "live cells lie outside it too" if margin or len(loose.rows) > found.live else None


# Weaker signs, which other evidence can outweigh.


def percentages(survey: Survey, found: Candidate) -> str | None:
    return "it is formatted as percentages" if found.dead and survey.layout.is_percentages(found.area) else None


def narrow(survey: Survey, found: Candidate) -> str | None:
    return "it is under three cells wide" if min(found.area.shape) < margins.SMALLEST_SIDE else None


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
        is_all_there_is = found.area == CLASSIC and len(survey.cells.rows) <= found.live + _MOST_TYPOS
        if is_all_there_is or found.live >= 2 * FEWEST_IN_A_DRAWING:
            return None
    live = _live_cells(survey, found)
    touching = np.count_nonzero(beside(live, live, _NEIGHBOURS))
    return "hardly any of its live cells touch" if touching < FEWEST_IN_A_DRAWING else None


def solid_lines(survey: Survey, found: Candidate) -> str | None:
    """A filled range at the sheet's edge, or bands of colour."""
    if isinstance(found.spelling, PaintSpelling):
        cells = found.spelling.cells
        is_banded = (
            found.live and not (cells > (cells.all(axis=0, keepdims=True) | cells.all(axis=1, keepdims=True))).any()
        )
        return "its colours are bands" if is_banded else None
    bounds = _live_cells(survey, found).bounds() if found.source is Source.SCATTERED else None
    is_solid = bounds and bounds.size == found.live and min(bounds.top, bounds.left) == 1
    is_margin = bounds and min(bounds.bottom, bounds.right) == 1
    return f"{bounds} is only a run of one value at the sheet's edge" if is_solid or is_margin else None


FOR: tuple[Sign, ...] = (
    dead_cells_written_out,
    customary_marks,
    place_at_b2,
    whole_grid,
    one_mark_in_a_grid,
    conditional_format,
    mark_named_by_rule,
    defined_name,
    lines,
    one_fill,
    ring_of_values,
    twin_of_formulas,
    square_cells,
    title,
)
# Each of these cancels one sign for a board.
AGAINST: tuple[Sign, ...] = (percentages, narrow, small_and_unusual, too_few_cells, solid_lines)
# With any of these the cells are never sure.
DOUBTS: tuple[Sign, ...] = (cells_left_out, formulas_touch_it, hidden_lines, drawing_runs_outside)
# One of these is a doubt too, and with two the cells are no board.
DATA: tuple[Sign, ...] = (headings_above, labels_beside, data_runs_on, in_a_table, among_other_values)

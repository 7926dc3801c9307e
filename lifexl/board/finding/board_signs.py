"""The signs that some cells are a board."""

import re

import numpy as np

from lifexl.board.finding import margins
from lifexl.board.finding.candidates import Candidate, Source
from lifexl.board.finding.frames import Frame
from lifexl.board.finding.survey import CLASSIC, Survey
from lifexl.board.spelling import marks
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import named_marks
from lifexl.sheet.groups import groups
from lifexl.sheet.values import Formula, shown

_LITTLE_ELSE = 10  # cells
_KINDS_OF_LINE = 8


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
    is_named = found.live and (found.marks - {marks.ZERO}) & named_marks(survey.rules, found.area)
    return "a conditional format colours its mark" if is_named else None


def defined_name(survey: Survey, found: Candidate) -> str | None:
    return "it has a name" if Frame.NAME in found.frames else None


def lines(survey: Survey, found: Candidate) -> str | None:
    return "it has lines drawn" if found.frames & {Frame.OUTLINE, Frame.RULED} else None


def one_fill(survey: Survey, found: Candidate) -> str | None:
    return "it has a ground or a ring of one colour" if found.frames & {Frame.GROUND, Frame.RING} else None


def irregular_paint(survey: Survey, found: Candidate) -> str | None:
    """Bands, bars and boxes repeat their rows or their columns, and a soup does not."""
    if found.source is not Source.FRAME or not isinstance(found.spelling, PaintSpelling):
        return None
    cells = found.spelling.cells
    kinds = [len({line.tobytes() for line in lines}) for lines in (cells, cells.T)]
    return "its paint is irregular" if min(kinds) >= _KINDS_OF_LINE else None


def ring_of_values(survey: Survey, found: Candidate) -> str | None:
    """Formulas that join the edges, or one value all round as a wall."""
    sides = found.area.sides()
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

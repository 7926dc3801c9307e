"""The signs that some cells are somebody's data."""

from itertools import product

from lifexl.board.finding import margins
from lifexl.board.finding.board_signs import ring_of_values
from lifexl.board.finding.candidates import MOST_TYPOS, Candidate, Source
from lifexl.board.finding.survey import Survey
from lifexl.board.spelling import marks
from lifexl.sheet.area import Area
from lifexl.sheet.values import Formula, Value


def _labels(survey: Survey, found: Candidate, line: Area) -> list[Value]:
    """What `line` holds that is not of the board, nor numbering, nor a number that a formula works out."""
    values, own = survey.values(line), found.marks
    if margins.is_plain_numbering(values, line):
        return []
    worked_out = [value for value in values if isinstance(value, Formula) and not isinstance(value.result, str)]
    return [value for value in values if marks.token(value) not in (*own, "generation") and value not in worked_out]


def _labelled_line(survey: Survey, found: Candidate, side: int, reach: int) -> Area | None:
    """A line above (side 0) or to the left (side 1) with a label for most columns or rows of the drawing."""
    drawn = found.live_cells(survey).bounds() if found.source is Source.SCATTERED else found.area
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
    above, left = area.sides()[:2]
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
    for line in found.area.sides()[2:]:
        labels = [] if margins.is_totals(survey, line, found.area) else _labels(survey, found, line)
        if len(labels) > max(1, line.size / 2) and not margins.is_lettering(labels):
            return f"other data runs on in {line}"
    return None


def in_a_table(survey: Survey, found: Candidate) -> str | None:
    cells = (found.live_cells(survey).bounds() if found.source is Source.SCATTERED else None) or found.area
    return next(
        (f"it is part of {what} ({area})" for what, area in survey.layout.data_ranges() if area.overlap(cells)), None
    )


def among_other_values(survey: Survey, found: Candidate) -> str | None:
    """A few strays are typos in a drawing, and get their own message."""
    is_mixed = found.strays > max(MOST_TYPOS, (found.live + found.dead) / 10)
    return "many other values lie among its cells" if is_mixed else None

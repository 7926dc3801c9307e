"""Measuring the text round a candidate. Headings, labels and some titles suggest that it is data and not a board."""

import re
from itertools import product

from lifexl.board.finding.propose import margins
from lifexl.board.finding.propose.candidates import Candidate, Source
from lifexl.board.finding.survey import Survey
from lifexl.sheet.area import Area
from lifexl.sheet.values import Formula, Value, shown
from lifexl.spelling import marks

ABOVE, LEFT = range(2)  # these also index an Area's top and left
_NEAR, _FAR = (2, 3), (40, 6)  # how far labels are looked for: (rows above, columns to the left)
_NEARLY_ALL = 0.9
_FEWEST_SPACED, _FEWEST_FAR = 3, 5  # how many labels it takes if they have gaps between them, or lie far off
_HEADING = re.compile(r"\S{1,15}( \S{1,8})?")
_AXIS = re.compile(r"\b([xyijrc]|rows?|col(umn)?s?|cells?|zeile|ligne|fila|riga)\b|^(#|n[or]?\.?)$", re.I)
_SPEAKS_OF_DATA = re.compile(
    r"\b(attendance|register|roster|rota|shifts|schedule|timetable|calendar|planner|gantt|tracker|checklist|survey"
    r"|responses|questionnaire|(seating|floor|project) plan|crossword|sudoku|battleships?|knitting|cross.stitch"
    r"|(identity|adjacency|incidence|confusion) matrix|truth table|decision variables|application form|score sheet"
    r"|anwesenheit\w*|(dienst|schicht|sitz|stunden)plan|présences?|asistencia|presenze|horario)\b",
    re.I,
)


def _labels(survey: Survey, found: Candidate, line: Area) -> list[Value]:
    """Return the values in `line`, except the board's marks, numbering, and numbers that formulas calculate."""
    values, own = survey.values(line), found.marks
    if margins.is_plain_numbering(values, line):
        return []
    calculated = [value for value in values if isinstance(value, Formula) and not isinstance(value.result, str)]
    return [value for value in values if marks.token(value) not in (*own, "generation") and value not in calculated]


def labelled_line(survey: Survey, found: Candidate, side: int) -> Area | None:
    """Return a row above the candidate that heads its columns, or a column to its left that labels its rows."""
    drawn = found.live_cells(survey).bounds() if found.source is Source.SCATTERED else found.area
    if drawn is None or _is_chessboard(survey, found.area):
        return None
    for start, distance in product({drawn[side], found.area[side]}, range(1, _FAR[side] + 1)):
        at = start - distance
        line = drawn._replace(top=at, bottom=at) if side == ABOVE else drawn._replace(left=at, right=at)
        count = len(_labels(survey, found, line))
        if count < min(2, line.size):
            continue
        if distance == 1 and (count > line.size / 2 or _has_spaced_labels(survey, found, line, side)):
            return line
        if count > _NEARLY_ALL * line.size and (distance <= _NEAR[side] or _stops_at_end(survey, line, side)):
            return line
    return None


def _stops_at_end(survey: Survey, line: Area, side: int) -> bool:
    """Return whether distant labels belong to the candidate: there are enough, and they end where its cells end."""
    below, right = line.sides()[2:]
    return line.size >= _FEWEST_FAR and not survey.values(right if side == ABOVE else below)


def _has_spaced_labels(survey: Survey, found: Candidate, line: Area, side: int) -> bool:
    """Return whether `line` has text at even gaps, as merged cells give, or at just the lines that have live cells."""
    cells = survey.cells.window(line)
    places = (cells.columns if side == ABOVE else cells.rows).tolist()
    texts = [shown(cells.values[code]) for code in cells.codes.tolist()]
    if len(texts) < _FEWEST_SPACED or not all(isinstance(text, str) and text.strip() for text in texts):
        return False
    if any(margins.TITLE.search(str(text)) or marks.token(text) in found.marks for text in texts):
        return False
    first, gap = line.left if side == ABOVE else line.top, places[1] - places[0]
    if places == list(range(first, first + line.size, gap)):
        return True
    live = found.live_cells(survey)
    return set(places) == set((live.columns if side == ABOVE else live.rows).tolist())


def _names_an_axis(text: str) -> bool:
    """Return whether `text` may stand in the corner of a board's numbering, as `y` or a title may."""
    return bool(_AXIS.search(text.strip()) or margins.TITLE.search(text))


def _is_chessboard(survey: Survey, area: Area) -> bool:
    """Return whether `area` has numbers down its left side and letters along its top."""
    above, left = area.sides()[:2]
    return (
        margins.is_plain_numbering(survey.values(left), left)
        and margins.is_lettering(survey.values(above))
        and all(_names_an_axis(str(value)) for value in survey.values(Area.at(above.top, left.left)))
    )


def numbered_under(survey: Survey, area: Area) -> str | None:
    """Return the heading over the rows' numbers, if it shows that the rows are records.

    Rows numbered under `Pupil` or `id` are records. Rows numbered under a title, or under `y`, are a board's.
    """
    left = area.sides()[LEFT]
    text = next(map(shown, survey.values(Area.at(left.top - 1, left.left))), None)
    if not isinstance(text, str) or not _HEADING.fullmatch(text.strip()) or _names_an_axis(text):
        return None
    return (
        text.strip() if margins.is_numbering(survey.values(survey.cells.window(left).bounds() or left), left) else None
    )


def title_of_data(survey: Survey, area: Area) -> str | None:
    """Return words just above `area` that name some other kind of grid, such as a rota, or None."""
    above = Area(area.top - _NEAR[LEFT], max(1, area.left - _FAR[LEFT]), area.top - 1, area.right)
    texts = [text for text in map(shown, survey.values(above)) if isinstance(text, str)]
    return next((match[0] for text in texts if (match := _SPEAKS_OF_DATA.search(text))), None)


def data_beyond(survey: Survey, found: Candidate) -> Area | None:
    """Return the row below the candidate, or the column to its right, if that is mostly other values."""
    for line in found.area.sides()[2:]:
        labels = [] if margins.is_totals(survey, line, found.area) else _labels(survey, found, line)
        if len(labels) > max(1, line.size / 2) and not margins.is_lettering(labels):
            return line
    return None

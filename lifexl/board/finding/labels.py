"""Measuring the text round a candidate: headings, labels and titles, which are what data has."""

import re
from itertools import product

from lifexl.board.finding.propose import margins
from lifexl.board.finding.propose.candidates import Candidate, Source
from lifexl.board.finding.survey import Survey
from lifexl.board.spelling import marks
from lifexl.sheet.area import Area
from lifexl.sheet.values import Formula, Value, shown

ABOVE, LEFT = range(2)
_NEAR, _FAR = (2, 3), (40, 6)  # how far labels are looked for, above and to the left
_NEARLY_ALL = 0.9
_FEWEST_SPACED, _FEWEST_FAR = 3, 5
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
    """What `line` holds that is not of the board, nor numbering, nor a number that a formula works out."""
    values, own = survey.values(line), found.marks
    if margins.is_plain_numbering(values, line):
        return []
    worked_out = [value for value in values if isinstance(value, Formula) and not isinstance(value.result, str)]
    return [value for value in values if marks.token(value) not in (*own, "generation") and value not in worked_out]


def labelled_line(survey: Survey, found: Candidate, side: int) -> Area | None:
    """A line above or to the left that has labels for the columns or the rows of the drawing."""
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
        if count > _NEARLY_ALL * line.size and (distance <= _NEAR[side] or _ends_with_it(survey, line, side)):
            return line
    return None


def _ends_with_it(survey: Survey, line: Area, side: int) -> bool:
    """Labels that lie further off belong to these cells only if they end where the cells do."""
    below, right = line.sides()[2:]
    return line.size >= _FEWEST_FAR and not survey.values(right if side == ABOVE else below)


def _has_spaced_labels(survey: Survey, found: Candidate, line: Area, side: int) -> bool:
    """Text at even gaps from end to end, as merged cells have it, or at just the lines that have live cells."""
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
    """Whether it may stand in the corner of a board's numbering."""
    return bool(_AXIS.search(text.strip()) or margins.TITLE.search(text))


def _is_chessboard(survey: Survey, area: Area) -> bool:
    above, left = area.sides()[:2]
    return (
        margins.is_plain_numbering(survey.values(left), left)
        and margins.is_lettering(survey.values(above))
        and all(_names_an_axis(str(value)) for value in survey.values(Area.at(above.top, left.left)))
    )


def numbered_under(survey: Survey, area: Area) -> str | None:
    """Rows that are numbered under `Pupil` or `id` are records. Under a title, or under `y`, they are a board's."""
    left = area.sides()[LEFT]
    text = next(map(shown, survey.values(Area.at(left.top - 1, left.left))), None)
    if not isinstance(text, str) or not _HEADING.fullmatch(text.strip()) or _names_an_axis(text):
        return None
    return (
        text.strip() if margins.is_numbering(survey.values(survey.cells.window(left).bounds() or left), left) else None
    )


def title_of_data(survey: Survey, area: Area) -> str | None:
    """Words just above it, or in the sheet's corner, that name a kind of grid that people keep."""
    above = Area(area.top - _NEAR[LEFT], max(1, area.left - _FAR[LEFT]), area.top - 1, area.right)
    texts = [text for text in map(shown, survey.values(above)) if isinstance(text, str)]
    return next((match[0] for text in texts if (match := _SPEAKS_OF_DATA.search(text))), None)


def data_beyond(survey: Survey, found: Candidate) -> Area | None:
    """A line below it or to its right that is mostly other values."""
    for line in found.area.sides()[2:]:
        labels = [] if margins.is_totals(survey, line, found.area) else _labels(survey, found, line)
        if len(labels) > max(1, line.size / 2) and not margins.is_lettering(labels):
            return line
    return None

"""Recognising the rows and columns along a board's edge that are not part of it: numbering, totals and other data."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from lifexl.board.finding.survey import CLASSIC, Survey, is_sum
from lifexl.sheet.area import Area, column_letters
from lifexl.sheet.values import Formula, Value, shown
from lifexl.spelling.marks import ONE, could_be_mark, number, token

SMALLEST_SIDE = 3  # so that some cell has all eight neighbours
SPEAKS_OF_LIFE = re.compile(
    r"game[ _-]*of[ _-]*life|conway|life[ _-]*game|spiel des lebens|jeu de la vie|juego de la vida|jogo da vida"
    r"|gioco della vita|gra w życie|игра.{1,2}жизнь|ライフゲーム|生命游戏|cellular automat",
    re.I,
)

TITLE = re.compile(rf"{SPEAKS_OF_LIFE.pattern}|\b(life|board|grid|gen|generation|start|seed|pattern|glider)\b", re.I)
_COUNTING = re.compile(r"(ROW|COLUMN)\(\)(-\d+)?|[A-Z]+\d+\+1", re.I)
_TOTAL = re.compile(r"\s*(total\w*|sum|summe|somme|suma|soma|count)\s*:?\s*", re.I)
_LARGEST_FIRST_NUMBER = 1000  # so that years and dates are headings, and not numbering
_NEARLY_FULL = 0.9
_MOST_CUTS = 200


def outer_lines(area: Area) -> list[tuple[Area, Area]]:
    """Return each outer row and column, paired with what is left of `area` without it."""
    top, left, bottom, right = area
    return [
        (area._replace(bottom=top), area._replace(top=top + 1)),
        (area._replace(right=left), area._replace(left=left + 1)),
        (area._replace(top=bottom), area._replace(bottom=bottom - 1)),
        (area._replace(left=right), area._replace(right=right - 1)),
    ]


def trimmed(area: Area, misfit: Callable[[Area, Area], float]) -> Area | None:
    """Cut off the outer line that fits worst, until all fit. `misfit(line, area)` is 0 for a line that fits.

    Return None if nothing is left, or if it takes too many cuts.
    """
    for _ in range(_MOST_CUTS):
        if min(area.shape) < 1:
            break
        worst, rest = min((-misfit(line, area), rest) for line, rest in outer_lines(area))
        if not worst:
            return area
        area = rest
    return None


def line_name(line: Area) -> str:
    return f"row {line.top}" if line.height == 1 else f"column {column_letters(line.left)}"


def is_numbering(values: list[Value], line: Area) -> bool:
    """Return whether the `values` in `line` count up or down by one, as row or column numbers do."""
    if len(values) > 2 and all(map(_is_counting_formula, values[1:])):
        return True
    if len(values) > 3 and number(values[2]) == number(values[3]):  # a quick test that rejects most lines
        return False
    numbers = [number(value) for value in values]
    if numbers and (numbers[0] is None or (len(numbers) > 3 and numbers[0] == 0 == numbers[1])):
        del numbers[0]  # the corner
    if numbers == [1, 2]:
        return line.bottom == 1 or line.right == 1
    steps = {None if a is None or b is None else b - a for a, b in pairwise(numbers)}
    return len(numbers) > 2 and steps in ({1}, {-1})


def _is_counting_formula(value: Value) -> bool:
    """Return whether `value` is a formula such as `ROW()` or `A1+1` that has no cached result to go by."""
    return isinstance(value, Formula) and value.result is None and bool(_COUNTING.fullmatch(value.text))


def is_plain_numbering(values: list[Value], line: Area) -> bool:
    """Return whether `values` are numbering that starts too low to be years or dates."""
    return is_numbering(values, line) and abs(number(values[1]) or 0) < _LARGEST_FIRST_NUMBER


def is_lettering(values: list[Value]) -> bool:
    """Return whether `values` are A, B, C and so on, as on a chessboard."""
    return len(values) > 2 and all(token(v) == column_letters(i).lower() for i, v in enumerate(values, 1))


def is_totals(survey: Survey, line: Area, block: Area) -> bool:
    """Return whether `line` holds the totals of `block`: formulas that sum, a line labelled so, or typed counts."""
    values = survey.values(line)
    if any(map(is_sum, values)) and all(isinstance(value, Formula) for value in values):
        return not any(isinstance(value, Formula) for value in survey.values(_middle(block)))
    if line.corner == block.corner:
        return False
    if any(_TOTAL.fullmatch(str(value)) for value in survey.values(_label_cell(line))):
        return True
    # Totals that are all 0 or 1 could be cells of the board, unless the other side has its totals too.
    if _has_larger_numbers(survey, line):
        return _adds_up(survey, line, block)
    without = next((rest for outer, rest in outer_lines(block) if outer == line), block)
    other = without.sides()[3 if line.height == 1 else 2]
    return _has_larger_numbers(survey, other) and all(_adds_up(survey, each, without) for each in (line, other))


def _has_larger_numbers(survey: Survey, line: Area) -> bool:
    return any((number(value) or 0) > 1 for value in survey.distinct_values(line))


def _adds_up(survey: Survey, line: Area, block: Area) -> bool:
    """Return whether `line` holds numbers that count the 1s in each of the block's rows, or columns."""
    held, cells = survey.cells.window(line), survey.cells.window(block)
    ones = cells.where(survey.tokens.equal(ONE)[cells.codes] & ~cells.inside(line))
    places, counted = (held.columns, ones.columns) if line.height == 1 else (held.rows, ones.rows)
    counts = Counter(counted.tolist())
    totals = [number(held.values[code]) for code in held.codes.tolist()]
    return len(totals) >= SMALLEST_SIDE and totals == [counts[place] for place in places.tolist()]


def without_data_lines(survey: Survey, area: Area) -> tuple[Area, list[str]]:
    """Cut off the outer lines that hold the board's marks but seem to be data.

    Return what is left of `area`, and the reason for each cut.
    """
    reasons: list[str] = []
    whole = area
    while len(reasons) < _MOST_CUTS:
        lines = [(line, rest) for line, rest in outer_lines(area) if min(rest.shape) >= SMALLEST_SIDE]
        odd = next(
            (
                (line, rest, why)
                for line, rest in lines
                if (why := _why_line_is_data(survey, line, rest, bool(reasons)))
            ),
            None,
        )
        if odd is None:
            break
        line, area, why = odd
        reasons.append(f"{line_name(line)} touches it and {why} (all together they are {whole})")
    return area, reasons


def _why_line_is_data(survey: Survey, line: Area, rest: Area, has_cut_a_line: bool) -> str | None:
    """Return how an outer `line` differs from the `rest` of the board, in words, or None if it does not."""
    layout, middle = survey.layout, _middle(rest)
    inner = line._replace(top=middle.top, bottom=middle.top)
    if line.width == 1:
        inner = line._replace(left=middle.left, right=middle.left)
    sizes = layout.row_heights if line.height == 1 else layout.column_widths
    if not sizes(line)[0] and sizes(inner)[0]:
        return "is hidden"
    if layout.is_percentages(line) and not layout.is_percentages(inner):
        return "is formatted as percentages"
    own, usual = (set(map(_type_name, survey.distinct_values(cells))) for cells in (line, inner))
    if len(own) == len(usual) == 1 and own != usual and len(survey.values(line)) == line.size:
        return f"holds {own.pop()}, where the rest holds {usual.pop()}"
    is_ragged = len(survey.values(inner)) == inner.size and len(survey.values(line)) < _NEARLY_FULL * line.size
    if is_ragged and _has_cells_near(survey, line, line.joined(rest)):
        return "is only partly filled, beside other cells"
    if _starts_earlier(survey, line) and not survey.values(_label_cell(inner)):
        return "starts before it, under a label of its own"
    if _has_own_label(survey, line, rest, has_cut_a_line) and not _label(survey, _label_cell(inner)):
        return "has a label of its own" if line.height == 1 else "has a heading of its own"
    return None


def _has_cells_near(survey: Survey, line: Area, board: Area) -> bool:
    near = survey.cells.window(line.grown(3))
    return board != CLASSIC and not near.inside(board).all()


def _starts_earlier(survey: Survey, line: Area) -> bool:
    """Return whether `line` runs on to the left of the board, or above it, as far as a label."""
    down, across = (0, 1) if line.height == 1 else (1, 0)
    cell = _label_cell(line)
    for walked in range(_MOST_CUTS):
        if label := _label(survey, cell):
            return walked > 0 and not TITLE.search(label)
        if not survey.values(cell):
            break
        cell = Area.at(cell.top - down, cell.left - across)
    return False


def _has_own_label(survey: Survey, line: Area, rest: Area, has_cut_a_line: bool) -> bool:
    """Return whether the text before `line` labels that line alone.

    Text at the board's top left corner is taken for its title, unless something else sets the line apart.
    """
    label = _label(survey, _label_cell(line))
    if not label or TITLE.search(label):
        return False
    # Data in a text grid has a heading over every column, so text over the first column alone is a title.
    is_first_of_a_grid = survey.sheet.extent and line.width == 1 and line.left < rest.left
    if is_first_of_a_grid or is_lettering(survey.values(line.joined(rest).sides()[0])):
        return False
    following = rest._replace(bottom=rest.top) if line.height == 1 else rest._replace(right=rest.left)
    is_short = len(survey.values(line)) < len(survey.values(following)) == following.size
    if (
        line.top > rest.top
        or line.left > rest.left
        or has_cut_a_line
        or is_short
        or _label(survey, _label_cell(following))
    ):
        return True
    return line.corner != CLASSIC.corner and (
        line.height == 1 or (rest.height == rest.width and " " not in label.strip())
    )


def _label(survey: Survey, cell: Area) -> str | None:
    """Return the text in `cell`, unless it is a number or a single character that could be a mark."""
    texts = [text for text in map(shown, survey.values(cell)) if isinstance(text, str) and number(text) is None]
    return texts[0] if texts and not (len(texts[0]) == 1 and could_be_mark(texts[0])) else None


def _type_name(value: Value) -> str:
    value = shown(value)
    return "TRUE and FALSE" if isinstance(value, bool) else "text" if isinstance(value, str) else "numbers"


def _label_cell(line: Area) -> Area:
    """Return the cell where a row has its label, or a column its heading."""
    return Area.at(line.top, line.left - 1) if line.height == 1 else Area.at(line.top - 1, line.left)


def _middle(area: Area) -> Area:
    return Area.at(area.top + area.height // 2, area.left + area.width // 2)

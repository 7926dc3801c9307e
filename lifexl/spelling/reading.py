"""Reading the live cells of a board in its spelling, and naming the cells that do not fit it."""

import re

import numpy as np

from lifexl.errors import BoardError, first_few
from lifexl.life.grid import Grid
from lifexl.life.rules import MOST_STATES
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area, cell_name
from lifexl.sheet.layout import ConditionalFormat
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, CellError, Formula, Value, shown
from lifexl.spelling import marks
from lifexl.spelling.hints import Hints
from lifexl.spelling.paint import PaintSpelling, read_paint
from lifexl.spelling.values import LIVE, OTHER, Tally, ValueSpelling, spelling_of

FEW = 4  # the most cells that a message lists

# The constant in a conditional format: the value for "equal to", or what its formula compares with or searches for.
_CONSTANT = re.compile(r'(?:^=?|(?<![<>])=|SEARCH\(|FIND\()\s*(?:"((?:[^"]|"")*)"|(-?\d+(?:\.\d+)?))\s*(?=$|[,;)])')


def named_marks(rules: list[ConditionalFormat], area: Area) -> set[str]:
    """Return the tokens that the conditional formats on `area` look for."""
    formulas = (rule.formula for rule in rules if any(map(area.overlap, rule.areas)))
    found = (text.replace('""', '"') or digits for formula in formulas for text, digits in _CONSTANT.findall(formula))
    return set(filter(None, map(marks.token, found)))


def work_out_spelling(
    sheet: Sheet, area: Area, block: Block, hints: Hints, may_be_painted: bool
) -> ValueSpelling | PaintSpelling:
    """Return the spelling of a board for which the finder gave none, such as a range that the user named.

    Values win over paint, unless the hints say that the board is painted.
    """
    if hints.painted:
        return read_paint(sheet.layout.paint(area), hints)
    tally = Tally.of(block.codes, block.values, area.size)
    if not tally.counts and hints == Hints() and may_be_painted:
        painted = read_paint(sheet.layout.paint(area), hints)
        if painted.cells.any():
            return painted
    has_marks = set(tally.counts) - {marks.ZERO, marks.ONE}
    return spelling_of(tally, hints, named_marks(sheet.layout.conditional_formats(), area) if has_marks else ())


def read_values(block: Block, area: Area, spelling: ValueSpelling, subject: str) -> Grid:
    """Return the live cells of `block`. If any cell holds neither mark, raise an error that lists the first few."""
    table, used = np.zeros(len(block.values), np.uint8), block.used_codes()
    table[used] = spelling.kinds([marks.token(block.values[code]) for code in used])
    kinds = table[block.codes]
    if OTHER not in table:
        cells: Grid = (kinds == LIVE).view(np.uint8)
        return cells
    strays = np.flatnonzero(kinds == OTHER)
    places = [divmod(int(index), area.width) for index in strays[:FEW]]
    first = [(area.top + row, area.left + column, block.at(row, column)) for row, column in places]
    dead = "0" if spelling.is_digits else None if spelling.dead is None else _describe_value(spelling.dead)
    live = "1" if spelling.is_digits else _describe_value(spelling.live)
    wanted = f"{live} (alive), {f'{dead} or ' if dead else 'or '}nothing"
    raise BoardError(
        f"{describe(first, len(strays))}. A board's cells hold {wanted} (dead).",
        *advice([value for _, _, value in first], has_live_cells=LIVE in table),
        "Correct them",
        Remedy("give the board with ", Option("range")),
        subject=f"{subject}:",
    )


def describe(cells: list[tuple[int, int, Value]], total: int) -> str:
    """List the first of `total` cells for a message: `C3 holds 'x', D4 holds 2 and 5 more`."""
    return first_few(
        (f"{cell_name(row, column)} holds {_describe_value(value)}" for row, column, value in cells), total
    )


def advice(strays: list[Value], has_live_cells: bool) -> list[Remedy | str]:
    """Return a remedy for values that do not fit the spelling, if they suggest one.

    They may be formulas with no results, the numbers of dying cells, or a mark that the user has not declared.
    """
    if any(isinstance(value, Formula) and value.result is None for value in strays):
        return ["Open the workbook in Excel and save it, so that its formulas have results"]
    mark, *others = found = {marks.token(value) or "" for value in strays}
    are_states = all(mark.isdecimal() and len(mark) <= 3 and 2 <= int(mark) < MOST_STATES for mark in found)
    if are_states and (others or (has_live_cells and (len(strays) > 1 or mark in ("2", "3")))):
        return [
            Remedy(
                "If those are dying cells, give step, show or format a Generations rule that has those states, with ",
                Option("rule"),
            )
        ]
    is_mark = mark != marks.UNUSABLE and (len(mark) == 1 or (are_states and len(strays) > 1))
    if others or not is_mark or (has_live_cells and not marks.means_dead(mark)):
        return []
    option, meaning = ("dead", "dead") if has_live_cells or marks.means_dead(mark) else ("live", "alive")
    return [Remedy(f"If that mark means {meaning}, add ", Option(option, as_option(strays[0])))]


def options_for(spelling: ValueSpelling | PaintSpelling) -> list[Option]:
    """Return the options with which the user says that a board has this spelling."""
    if isinstance(spelling, PaintSpelling):
        return [Option("painted", True), Option("dead", spelling.dead.colour)]
    return [Option("live", as_option(spelling.live)), Option("dead", as_option(spelling.dead))]


def as_option(value: Value) -> str:
    """Return a mark as the user would type it for `--live` or `--dead`."""
    value = shown(value)
    return "" if value is None else value if isinstance(value, str) else marks.token(value) or ""


def _describe_value(value: Value) -> str:
    if isinstance(value, Formula) and value.result is None:
        return "a formula with no stored (cached) result"
    value = shown(value)
    if isinstance(value, CellError):
        return f"the error {value.text[:20]}"
    if isinstance(value, str):
        return repr(value if len(value) <= 24 else value[:21] + "...")
    return str(value).upper().removesuffix(".0")

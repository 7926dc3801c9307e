"""Checking that the next run will read a changed board as the same board. Fifty single steps must equal `--gens 50`."""

import numpy as np

from lifexl.board.finding.find import find
from lifexl.board.finding.place import How, Place, Where
from lifexl.board.finding.propose.blocks import ENOUGH_DEAD
from lifexl.board.finding.propose.margins import SMALLEST_SIDE
from lifexl.board.finding.survey import Survey
from lifexl.errors import BoardError
from lifexl.life.grid import Grid
from lifexl.messages import Option
from lifexl.sheet.area import Area
from lifexl.sheet.layout import NO_FILL
from lifexl.sheet.protocol import Sheet
from lifexl.spelling.marks import token
from lifexl.spelling.paint import PaintSpelling, read_paint
from lifexl.spelling.reading import named_marks, options_for
from lifexl.spelling.values import LIVE, Tally, ValueSpelling, spelling_of


def options_needed(place: Place, spelling: ValueSpelling | PaintSpelling, where: Where, cells: Grid) -> list[Option]:
    """Return the options that later runs need to read this board once `cells` are written. Usually there are none."""
    edges = [] if _keeps_edges(place, spelling, where, cells) else [Option("range", str(place.area))]
    if edges and len(place.sheet.book.sheets()) > 1 and where.sheet is None:
        edges.insert(0, Option("sheet", place.sheet.name))
    return edges if _keeps_meaning(place, spelling, where, cells) else [*edges, *options_for(spelling)]


def _keeps_edges(place: Place, spelling: ValueSpelling | PaintSpelling, where: Where, cells: Grid) -> bool:
    """Return whether the finder would choose the same area once `cells` are written."""
    sheet, area = place.sheet, place.area
    if place.how in (How.GIVEN, How.RECORDED) or place.doubt:
        return True
    if isinstance(spelling, PaintSpelling):
        changed = Survey(sheet, where.hints, repainted=(area, spelling.paint(cells)))
    else:
        has_enough_dead = min(cells.shape) >= SMALLEST_SIDE and cells.size - np.count_nonzero(cells) >= ENOUGH_DEAD
        is_clear_block = spelling.is_digits and spelling.dead is not None and has_enough_dead
        # Shaded outer lines with no live cell on them might be taken for a border that is not part of the board.
        is_clear_block = is_clear_block and (cells.sum() > cells[1:-1, 1:-1].sum() or _has_no_fill(sheet, area.corner))
        if is_clear_block and ((place.how is How.BLOCK and cells.any()) or sheet.survey().inside(area).all()):
            return True
        filled = sheet.survey().holding(lambda value: value is not None)  # There may be millions of styled blanks.
        changed = Survey(sheet, where.hints, filled.overwritten(area, spelling.block(cells)))
    try:
        found = find(sheet.book, where, changed)
    except BoardError:
        return not cells.any()
    if (found.sheet, found.area) == (sheet, area):
        return found.doubt is None or not cells.any()
    # A board that has died out may leave no trace. That does no harm, unless other cells are taken for the board.
    return not cells.any() and (found.how is How.EMPTY or found.doubt is not None)


def _has_no_fill(sheet: Sheet, cell: Area) -> bool:
    return NO_FILL in sheet.layout.paint(cell).used()


def _keeps_meaning(place: Place, spelling: ValueSpelling | PaintSpelling, where: Where, cells: Grid) -> bool:
    """Return whether the same cells would be read as alive once `cells` are written."""
    if isinstance(spelling, PaintSpelling):
        return np.array_equal(read_paint(spelling.paint(cells), where.hints, spelling.has_ground).cells, cells)
    if spelling.is_digits:
        return True
    values = (spelling.dead, spelling.live)
    named = named_marks(place.sheet.layout.conditional_formats(), place.area)
    again = spelling_of(Tally.of(cells, values, cells.size), where.hints, named)
    return np.array_equal((again.kinds([token(value) for value in values]) == LIVE)[cells], cells)

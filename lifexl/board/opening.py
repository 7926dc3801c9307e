"""Finding a board, and reading it with what its workbook stores about it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.board.finding.find import find
from lifexl.board.finding.place import Doubt, How, Place, Where
from lifexl.errors import BoardError, UsageError
from lifexl.life.rule_text import rule_name
from lifexl.life.rules import CONWAY
from lifexl.life.state import State
from lifexl.life.world import NO_OVERRIDES, PartialWorld
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import label
from lifexl.sheet.protocol import Book
from lifexl.sheet.values import Block, Formula
from lifexl.spelling.dying import is_numbering, split_off_dying
from lifexl.spelling.marks import number
from lifexl.spelling.paint import PaintSpelling
from lifexl.spelling.reading import options_for, read_values, work_out_spelling
from lifexl.spelling.values import ValueSpelling
from lifexl.workbook import names
from lifexl.workbook.kinds import Kind, kind_of
from lifexl.workbook.moved import check_not_moved
from lifexl.workbook.record import Record, has_record


def open_board(
    book: Book, where: Where, *, force: bool = False, world: PartialWorld = NO_OVERRIDES, may_move: bool = False
) -> Board:
    """Find the board in `book` and read it. `world` overrides the rule and edges that the workbook stores.

    With `may_move`, a range that overlaps the recorded board returns the recorded board. The range is then its
    `requested_area`.
    """
    if where.painted and not book.active().layout.has_paint:
        raise UsageError(
            "is a kind of file in which lifexl sees no colours.",
            Remedy("Leave out ", Option("painted")),
            "save it as .xlsx",
            subject=book.title,
        )
    place = _find_place(book, where, world.rule.states if world.rule else 2)
    recorded = names.recorded_board(place.sheet) if may_move and has_record(place.sheet) else None
    if recorded and recorded != place.area and recorded.overlap(place.area):
        with suppress(BoardError):  # for example, the cells were moved and their names were not
            board = read_board(
                find(book, replace(where, sheet=place.sheet.name, range=None)), where, force=force, world=world
            )
            return replace(board, notes=(), requested_area=place.area)
    return read_board(place, where, force=force, world=world)


def _find_place(book: Book, where: Where, states: int) -> Place:
    """Find the board for a rule with this many `states`.

    Under a Generations rule the numbers of dying cells count as live cells. They could also be the user's numbering
    or totals, so a guessed board is doubtful if an outer row or column looks like either.
    """
    place = find(book, where, states=states)
    if states == 2 or place.how in (How.GIVEN, How.RECORDED) or place.doubt:
        return place
    numbers = np.array([[number(value) or 0 for value in row] for row in place.sheet.read(place.area).rows()], float)
    for line, rest in ((0, np.s_[1:]), (-1, np.s_[:-1])):
        for side in (numbers, numbers.T):
            totals = side[rest].sum(axis=0)
            is_totals = totals.max(initial=0) > 2 and np.array_equal(side[line], totals)
            if is_totals or is_numbering(side[line]):
                reason = "it may take in a numbering or totals, which look like dying cells"
                return place._replace(doubt=Doubt(reason, [Option("range", "RANGE")]))
    return place


def read_board(place: Place, where: Where, *, force: bool = False, world: PartialWorld = NO_OVERRIDES) -> Board:
    """Read the board at `place`: its cells, its spelling, and what the workbook records about it."""
    sheet, area, notes = place.sheet, place.area, place.notes
    record, kind = Record(sheet) if has_record(sheet) else None, kind_of(sheet)
    if record and place.how is How.RECORDED:
        check_not_moved(record.panel, sheet, area, has_cells_beside=bool(notes))
    world = record.world(world) if record else world
    rule, found = world.rule or CONWAY, sheet.read(area)
    plain, dying_cells = split_off_dying(found, max(rule.states, names.most_states(sheet)))
    may_be_painted = record is None and place.how is not How.EMPTY
    spelling = place.spelling or work_out_spelling(sheet, area, plain, where.hints, may_be_painted)
    if isinstance(spelling, PaintSpelling):
        cells = spelling.cells
    elif kind is Kind.FORMULAS and _lacks_cached_results(place, found):
        cells = np.zeros(area.shape, np.uint8)
    else:
        cells = read_values(plain, area, spelling, f"{sheet.book.title}: {label(sheet.name, area)}")
    if dying_cells is not None and (highest := dying_cells.max()):
        if world.rule is None and (last := names.dying_rule(sheet)) and last.states > highest:
            world, rule = world._replace(rule=last), last
            notes += (f"the board has dying cells, so it goes on under the rule that left them, {rule_name(last)}",)
        cells = cells | dying_cells

    state = State(cells)
    if record:
        recorded = record.places.get(names.BOARD, area)
        if area == recorded or (record.panel.shift and area.size >= recorded.size):
            state = record.load(cells)
            notes += tuple(record.notes(rule))
        else:  # another range uses the recorded board's settings, but must not change its generation or ages
            record = None
    return Board(
        sheet,
        area,
        place.how,
        where,
        found,
        spelling,
        state,
        world.completed(),
        record,
        notes,
        force,
        _with_doubt_about_marks(place.doubt, spelling),
        kind=kind,
        has_generation=record is not None and names.GENERATION in record.places,
    )


def _with_doubt_about_marks(doubt: Doubt | None, spelling: ValueSpelling | PaintSpelling) -> Doubt | None:
    """Return the doubt about the board's place, joined by one about which cells are alive if that is a toss-up."""
    if not spelling.is_toss_up:
        return doubt
    options = options_for(spelling)
    if doubt:
        return doubt._replace(options=list(dict.fromkeys([*doubt.options, *options])))
    kind = "fills" if isinstance(spelling, PaintSpelling) else "marks"
    reason = f"either of its {kind} could be the dead one"
    return Doubt(reason, options, "may be read the wrong way round", f"{options[-1].value} is dead")


def _lacks_cached_results(place: Place, found: Block) -> bool:
    """Return whether this is a board of formulas that has lost its results, as happens when openpyxl saves it."""
    values = (found.values[code] for code in found.used_codes())
    return names.recorded_board(place.sheet) == place.area and all(
        isinstance(value, Formula) and value.result is None for value in values
    )

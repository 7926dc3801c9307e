"""What formatting a board would do to things of the user's. Each effect is an obstacle, which `force` overrides."""

from collections.abc import Mapping

import numpy as np

from lifexl.board.board import Board
from lifexl.board.changing.readers import Readers
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Obstacle
from lifexl.sheet.values import Block, Formula, Value, distinct_numbers, is_same, shown
from lifexl.workbook import names
from lifexl.workbook.kinds import Kind
from lifexl.workbook.panel.layout import Panel
from lifexl.workbook.panel.old_panel import OldPanel
from lifexl.workbook.record import Record, has_record


def of_replacing_record(board: Board, record: Record) -> list[Obstacle]:
    """Return an obstacle if the sheet's record belongs to another board, which would lose its past or its plane."""
    if board.record or not has_record(board.sheet):
        return []
    old, outside = record.places.get(names.BOARD), record.hidden.plane.now
    if not (record.has_moved_on or outside.population):
        return []
    what = f"the generation, the start and the {'ages' if outside.is_trivial else 'plane'} of the one at {old}"
    keep = Remedy("To keep those, give a ", Option("range"), " that takes in that board")
    return [
        Obstacle(
            f"would be a new board, and {what} would be dropped", (keep,), f"this is a new board, so {what} are dropped"
        )
    ]


def of_panel(
    readers: Readers, record: Record, old: OldPanel, panel: Panel, blocks: Mapping[Area, Block]
) -> list[Obstacle]:
    """Return an obstacle if something of the user's reads a cell that writing the panel's `blocks` would change.

    A figure, a setting or a helper cell that stays in its place does not count, because it still means the same.
    """
    staying = [cell for name, cell in panel.cells.items() if record.panel.places.get(name) == cell]
    held = {place: record.sheet.read(place) for place in blocks}
    labels = enumerate(zip(held[panel.working].rows(), blocks[panel.working].rows(), strict=True), panel.working.top)
    staying += [Area.at(row, panel.working.right) for row, (before, after) in labels if before[0] == after[0]]
    changed = [
        cell
        for place, block in blocks.items()
        for row, column in np.ndindex(place.shape)
        if held[place].at(row, column) != block.at(row, column)
        and (cell := Area.at(place.top + row, place.left + column)) not in staying
    ]
    changed += [cell for cell in old.cells if not any(place.covers(cell) for place in blocks)]
    if found := readers.describe([cell for cell in changed if cell in old.cells], has_settings=True):
        advice = f"Use the cells' names there, such as {names.POPULATION}, which follow them"
        cause = f"would have its panel's cells moved, but not the addresses in {found}"
        return [Obstacle(cause, (advice,), f"the panel's cells have moved, but not the addresses in {found}")]
    if found := readers.describe(changed):
        where = f"{panel.area}, with helper cells in {panel.working},"
        cause = f"would get its panel in {where} which would change what is read by {found}"
        return [Obstacle(cause, ("Make that read fewer cells",), f"the panel in {where} may be read by {found}")]
    return []


def of_spelling(board: Board, new: Block, former: Area | None, readers: Readers, spelling: str) -> list[Obstacle]:
    """Return the obstacles to writing `new`, the board's cells in the template's `spelling`, over those that it has."""
    replaced = _replaced_values(board, new, former)
    if not replaced:
        return []
    obstacles, book = [], board.sheet.book
    if board.is_painted and any(value is not None for value in replaced):
        cause = f"is painted, and has values of its own that {spelling} would replace"
        obstacles.append(Obstacle(cause, ("Move them off the board",), "the values on the painted cells were replaced"))
    if found := readers.describe([board.area]):
        obstacles.append(
            Obstacle(
                f"would be rewritten in {spelling}, which would change what is read by {found}",
                ("Leave it as it is, since it can be stepped without a template",),
                f"the board now holds {spelling}, so check what reads it: {found}",
            )
        )
    if board.kind is not Kind.MACROS and book.may_have_macros() and not book.title.lower().endswith(".xlsx"):
        old = "paint" if board.is_painted else board.spelling.name
        obstacles.append(
            Obstacle(
                f"would be rewritten in {spelling}, and the workbook's own macros may look for its {old}",
                (),
                f"the workbook's own macros may look for the board's old {old}, and no longer work",
            )
        )
    return obstacles


def _replaced_values(board: Board, new: Block, former: Area | None) -> list[Value]:
    """Return the values on the board that `new` would change. A blank that stays a dead cell is not among them."""
    kept = board.area.overlap(former or board.area)
    if kept is None:
        return []
    part, found, count = kept.within(board.area), board.found, len(new.values)
    pairs = distinct_numbers(found.codes[part].astype(np.int64) * count + new.codes[part]).tolist()
    changes = ((found.values[pair // count], pair % count) for pair in pairs)
    return [
        old
        for old, state in changes
        if (old is not None or state) and (isinstance(old, Formula) or not is_same(old, shown(new.values[state])))
    ]


def with_blanks_kept(board: Board, new: Block, readers: Readers) -> Block:
    """Return `new` with the board's blank dead cells left blank, if a formula that may count them reads the board."""
    if not (board.has_blanks and readers.describe([board.area])):
        return new
    is_blank = np.array([value is None for value in board.found.values])[board.found.codes] & (new.codes == 0)
    return Block(np.where(is_blank, np.int16(len(new.values)), new.codes), [*new.values, None])

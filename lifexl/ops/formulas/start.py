"""Editing the start of a workbook of formulas, in place of the board that its formulas work out."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from lifexl.board.board import Board, check_obstacles
from lifexl.board.finding.place import How
from lifexl.board.spelling.values import DIGITS
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.record import Record
from lifexl.life.world import NO_OVERRIDES
from lifexl.ops.formulas.results import store_results
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Obstacle
from lifexl.sheet.values import Block
from lifexl.templates.formula_ranges import FormulaRanges
from lifexl.templates.panel import OWN_DRAWING

_HIDDEN_DRAWING = Obstacle(
    "starts from a pattern in its list, and editing that would replace the drawing",
    (f"Open it, and start from {OWN_DRAWING}",),
    "the drawing was replaced by the pattern that was picked from the list",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class StartBoard(Board):
    """Storing it shows generation 0 of the new drawing. `panel` is the record of the board on show."""

    running: FormulaRanges
    panel: Record

    def check(self) -> list[str]:
        sheet, area = self.running.start
        obstacles = [*sheet.obstacles(area), *self.panel.obstacles()]
        if self.running.picked() is not None and self.running.drawing().any():
            obstacles.append(_HIDDEN_DRAWING)
        if self.formulas:
            cause = "has formulas in its start, which would be replaced by values"
            obstacles.append(Obstacle(cause, (), "formulas in the start were replaced by values"))
        return check_obstacles(obstacles, self.subject, self.force)

    def store(self, state: State, block: Block | None = None) -> None:
        running = self.running
        running.start[0].write(running.start[1], block or DIGITS.block(state.cells))
        if running.pick:
            running.pick[0].write(running.pick[1], Block.of([[OWN_DRAWING]]))
        if cell := self.panel.places.get(names.GENERATION):
            self.panel.sheet.write(cell, Block.of([[0]]))
        store_results(running, self.panel, self.world, state.cells, state)


def start_of(board: Board, addresses: Sequence[str] = ()) -> Board:
    """The board to edit. A start is addressed by the cells of the board on show, unless `addresses` are its own."""
    running = FormulaRanges.on(board.sheet)
    if running is None or (board.sheet, board.area) not in (running.board, running.start):
        return board
    sheet, area = running.start
    named = Area.parse_all(" ".join(map(str, addresses)))
    is_addressed = sheet is board.sheet and bool(named) and area.covers(named[0])
    panel = Record(running.board[0])
    same = {field.name: getattr(board, field.name) for field in fields(Board)}
    changed: dict[str, Any] = {
        "area": area if is_addressed else board.area,
        "how": How.RECORDED,
        "found": sheet.read(area),
        "spelling": DIGITS,
        "state": State(running.first_generation()),
        "world": panel.world(NO_OVERRIDES).completed(),
        "record": None,
    }
    return StartBoard(**(same | changed), running=running, panel=panel)

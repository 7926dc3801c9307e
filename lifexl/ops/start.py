"""Editing the start of a workbook that runs by itself, in place of the board that its formulas work out."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from lifexl.backends.xlsx.worksheet import FileSheet
from lifexl.board.board import Board, check_obstacles
from lifexl.board.finding.place import How
from lifexl.board.spelling.values import DIGITS
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.record import Record, results
from lifexl.life.world import UNSAID
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Obstacle
from lifexl.sheet.values import Block, Formula
from lifexl.templates.formulas import Frames
from lifexl.templates.panel import OWN_DRAWING
from lifexl.templates.running import Running

_HIDDEN_DRAWING = Obstacle(
    "starts from a pattern in its list, and editing that would replace the drawing",
    (f"Open it, and start from {OWN_DRAWING}",),
    "the drawing was replaced by the pattern that was picked from the list",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class StartBoard(Board):
    """Storing it shows generation 0 of the new drawing. `panel` is the record of the board on show."""

    running: Running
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
        if isinstance(self.sheet, FileSheet) and self.world.rule.is_totalistic and not self.world.is_open:
            self._store_results(state)

    def _store_results(self, state: State) -> None:
        """LibreOffice and previews show the results that a file holds, so those must be right."""
        running, (sheet, board) = self.running, self.running.board
        if not running.patterns:
            return
        keeps_ages = names.is_visible(sheet, names.AGES)
        frames = Frames(*board.shape, running.horizon, keeps_ages, running.patterns[1].height // board.height)
        shown = sheet.read(board)
        is_intact = all(isinstance(shown.values[code], Formula) for code in shown.used_codes())
        if not is_intact or (frames.stack, frames.patterns.corner) != (running.frames[1], running.patterns[1].corner):
            return
        for area, block in frames.formulas(state.cells, self.world):
            running.frames[0].write(area, block)
        sheet.write(board, frames.shown_board(state.cells))
        for name, result in results(state, self.world.rule).items():
            if name in self.panel.places:
                sheet.set_result(self.panel.places[name], result)
        for (owner, area), caption in zip((running.board, running.start), frames.captions(), strict=True):
            above = Area.at(max(1, area.top - 1), area.left)
            if getattr(owner.read(above).at(0, 0), "text", None) == caption.text:
                owner.set_result(above, caption.result)


def start_of(board: Board, addresses: Sequence[str] = ()) -> Board:
    """The board to edit. A start is addressed by the cells of the board on show, unless `addresses` are its own."""
    running = Running.on(board.sheet)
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
        "world": panel.world(UNSAID).completed(),
        "record": None,
    }
    return StartBoard(**(same | changed), running=running, panel=panel)

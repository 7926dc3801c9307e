"""Editing the start of a workbook of formulas. The board on show cannot be edited, because formulas work it out."""

from collections.abc import Sequence

from lifexl.board.board import Board, check_obstacles
from lifexl.board.finding.place import How
from lifexl.board.spelling.values import DIGITS
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.record import Record
from lifexl.life.world import NO_OVERRIDES
from lifexl.ops.formulas.base import FormulasBoard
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


class StartBoard(FormulasBoard):
    """The start of a workbook of formulas. Storing a state writes it as the drawing, and shows it as generation 0."""

    def check(self) -> list[str]:
        sheet, area = self.ranges.start
        obstacles = [*sheet.obstacles(area), *self.panel.obstacles()]
        if self.ranges.picked() is not None and self.ranges.drawing().any():
            obstacles.append(_HIDDEN_DRAWING)
        if self.formulas:
            cause = "has formulas in its start, which would be replaced by values"
            obstacles.append(Obstacle(cause, (), "formulas in the start were replaced by values"))
        return check_obstacles(obstacles, self.subject, self.force)

    def store(self, state: State, block: Block | None = None) -> None:
        ranges = self.ranges
        ranges.start[0].write(ranges.start[1], block or DIGITS.block(state.cells))
        if ranges.pick:
            ranges.pick[0].write(ranges.pick[1], Block.of([[OWN_DRAWING]]))
        if cell := self.panel.places.get(names.GENERATION):
            self.panel.sheet.write(cell, Block.of([[0]]))
        store_results(ranges, self.panel, self.world, state.cells, state)


def start_of(board: Board, addresses: Sequence[str] = ()) -> Board:
    """Return the start of the workbook as a StartBoard, or `board` itself if it is neither the start nor on show.

    The StartBoard takes the range of `board`, so that the user can name cells of the board on show. If the first of
    `addresses` lies in the start, it takes the start's own range.
    """
    ranges = FormulaRanges.on(board.sheet)
    if ranges is None or (board.sheet, board.area) not in (ranges.board, ranges.start):
        return board
    sheet, area = ranges.start
    named = Area.parse_all(" ".join(map(str, addresses)))
    names_start = sheet is board.sheet and bool(named) and area.covers(named[0])
    panel = Record(ranges.board[0])
    return StartBoard.from_board(
        board,
        ranges,
        panel,
        area=area if names_start else board.area,
        how=How.RECORDED,
        found=sheet.read(area),
        spelling=DIGITS,
        state=State(ranges.first_generation()),
        world=panel.world(NO_OVERRIDES).completed(),
        record=None,
    )

"""Stepping or resetting a workbook of formulas. Only its Generation cell is set, and its formulas do the rest."""

from functools import cached_property

from lifexl.board.board import Board, check_obstacles
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.life.engine import Progress
from lifexl.life.world import NO_OVERRIDES
from lifexl.messages import Command, Option, Remedy
from lifexl.ops.formulas.base import FormulasBoard
from lifexl.ops.formulas.results import store_results
from lifexl.sheet.values import Block
from lifexl.templates.board_theme import stored_theme
from lifexl.templates.formula_ranges import FormulaRanges
from lifexl.templates.kinds import Kind, cannot_run


class CounterBoard(FormulasBoard):
    """The board of a workbook of formulas. Storing a state sets the Generation cell to that state's generation."""

    @cached_property
    def formulas(self) -> str:
        return ""  # no formula is replaced

    def check(self) -> list[str]:
        own = self.panel.world(NO_OVERRIDES).completed()
        if reason := cannot_run(Kind.FORMULAS, own):
            raise self.refusal(f"stands still, because {reason}.", "Pick another rule or other edges in its panel")
        if self.world != own:
            raise self.refusal(
                "is worked out by formulas, which follow the rule and the edges in its panel.",
                "Change them there",
                Remedy("look ahead without changing it, with ", Command("show")),
            )
        return check_obstacles(self.panel.obstacles(), self.subject, self.force)

    @property
    def last_generation(self) -> int:
        return self.ranges.horizon

    def check_reaches(self, generation: int) -> None:
        """Refuse a generation beyond the last one that the formulas work out."""
        if generation > self.last_generation:
            template = stored_theme(self.panel.template).name
            longer = Option("pattern", self.sheet.book.title), Option("template", template), Option("formulas", True)
            raise self.refusal(
                f"shows generation {self.state.generation}, and its formulas end at {self.last_generation}.",
                Remedy("Go back to the start with ", Command("reset")),
                Remedy("make a longer one with ", Command("new", ("NEW.xlsx",), (*longer, Option("gens", generation)))),
            )

    def advanced(self, gens: int, progress: Progress | None = None) -> State:
        self.check_reaches(self.state.generation + gens)
        return super().advanced(gens, progress)

    def store(self, state: State, block: Block | None = None) -> None:
        self.sheet.write(self.panel.places[names.GENERATION], Block.of([[state.generation]]))
        store_results(self.ranges, self.panel, self.world, self.ranges.first_generation(), state)


def counter_of(board: Board) -> Board:
    """Return `board` as a CounterBoard, if it is the board that the formulas show.

    Any other board is returned as it is. It is read-only, so it will refuse the change.
    """
    ranges, panel = FormulaRanges.on(board.sheet), board.record
    if not (ranges and panel and names.GENERATION in panel.places) or (board.sheet, board.area) != ranges.board:
        return board
    return CounterBoard.from_board(board, ranges, panel)

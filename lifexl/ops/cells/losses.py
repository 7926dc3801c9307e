"""The cells that a change would drop though the user did not ask for that: those outside a window, and dying ones.

Each loss is an obstacle, so the change is refused unless it is forced or is saved as a copy.
"""

import numpy as np

from lifexl.board.board import Board
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.record import has_record
from lifexl.life.rule_text import GENERATIONS_RULES, parse_rule, rule_name
from lifexl.life.rules import OPEN
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.protocol import Obstacle


def live_cells(count: int) -> str:
    return f"{count:,} live cell{'s' * (count != 1)}"


def dropped_by_edges(board: Board, state: State) -> list[Obstacle]:
    """Return the loss of the cells outside the window, if `state` came from running the board with edges."""
    if state.outside or not (count := board.state.out_of_sight):
        return []
    keep = Command("step", (board.sheet.book.title,), (Option("wrap", OPEN),))
    return [
        Obstacle(
            f"has {live_cells(count)} outside the window, which a step with edges would drop",
            (Remedy("To keep the whole plane, use ", keep),),
            _gone(count),
        )
    ]


def nowhere_to_keep(board: Board, state: State) -> list[Obstacle]:
    """Return the loss of the cells that have left the window in `state`, if the board's file cannot store them."""
    if board.record or not (count := state.out_of_sight):
        return []
    return [
        Obstacle(
            f"has nowhere to keep the {live_cells(count)} that would leave the window",
            (keep_plane_remedy(board),),
            Note(
                f"{live_cells(count)} left the window, and there is nowhere to keep what leaves",
                keep_plane_remedy(board),
            ),
        )
    ]


def extra_states(board: Board) -> list[Obstacle]:
    """Return the loss of the dying cells whose states the board's rule lacks, with a rule that would keep them."""
    if board.extra is None:
        return []
    highest, count = int(board.extra.max()), int(np.count_nonzero(board.extra))
    known = sorted(map(parse_rule, GENERATIONS_RULES), key=lambda rule: rule.states)
    last = names.dying_rule(board.sheet)
    fitting = next((rule for rule in (last, *known) if rule and rule.states > highest), None)
    option = Option("rule", fitting and rule_name(fitting))
    which = "" if fitting is last else "the rule that made them, such as "
    return [
        Obstacle(
            f"has {count:,} dying cell{'s' * (count != 1)}, which the rule {board.world.rule} would erase",
            (Remedy(f"To keep them, give step or format {which}", option),),
            board.dropped[0],
        )
    ]


def outside_notes(board: Board, state: State) -> list[str]:
    """Return a note if the user has had the cells outside the window removed, or has some beyond a board with edges."""
    if state.outside is None and (count := board.state.out_of_sight):
        return [_gone(count)]
    if not (state.out_of_sight and board.record) or board.record.is_open:
        return []
    return [beyond_the_edges(board, state)]


def beyond_the_edges(board: Board, state: State) -> Note:
    cause = f"the workbook keeps {live_cells(state.out_of_sight)} outside the window, though its panel gives it edges"
    return Note(cause, keep_plane_remedy(board))


def _gone(count: int) -> str:
    return f"the {live_cells(count)} outside the window {'is' if count == 1 else 'are'} gone"


def keep_plane_remedy(board: Board) -> Remedy:
    """Return advice on how to make `board` store the open plane."""
    wrap, title = Option("wrap", OPEN), board.sheet.book.title
    if board.record is None and has_record(board.sheet):
        return Remedy("To keep the whole plane, use the recorded board, without ", Option("range"))
    if board.sheet.extent is None:
        return Remedy("To keep the whole plane, use ", Command("format", (title,), (wrap,)))
    as_workbook = Command("new", ("NEW.xlsx",), (Option("pattern", title), wrap))
    return Remedy("To keep the whole plane, make a workbook with ", as_workbook)

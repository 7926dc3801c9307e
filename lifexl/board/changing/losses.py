"""The cells that a change would drop though the user did not ask for that: those outside a window, and dying ones.

Each loss is an obstacle, so the change is refused unless it is forced or is saved as a copy.
"""

from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.life.dying import split_by_rule
from lifexl.life.rule_text import GENERATIONS_RULES, parse_rule, rule_name
from lifexl.life.rules import OPEN
from lifexl.life.state import State
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.protocol import Obstacle
from lifexl.workbook import names
from lifexl.workbook.record import has_record


def live_cells(count: int) -> str:
    return f"{count:,} live cell{'s' * (count != 1)}"


def dropped_by_edges(board: Board, state: State) -> list[Obstacle]:
    """Return the loss of the cells outside the window, if `state` came from running the board with edges."""
    if state.out_of_sight or not (count := board.state.out_of_sight):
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


def under_rule(board: Board) -> Board:
    """Return `board.under_rule()`, once the user has accepted the loss of any dying cells that its rule lacks."""
    if (extra := split_by_rule(board.world.rule, board.state.cells)[1]) is None:
        return board
    highest, count, without = int(extra.max()), int(np.count_nonzero(extra)), board.under_rule()
    known = sorted(map(parse_rule, GENERATIONS_RULES), key=lambda rule: rule.states)
    last = names.dying_rule(board.sheet)
    fitting = next((rule for rule in (last, *known) if rule and rule.states > highest), None)
    which = "" if fitting is last else "the rule that made them, such as "
    keep = Remedy(f"To keep them, give step or format {which}", Option("rule", fitting and rule_name(fitting)))
    cause = f"has {count:,} dying cell{'s' * (count != 1)}, which the rule {board.world.rule} would erase"
    board.allow([Obstacle(cause, (keep,), without.dropped[0])])
    return without


def noting_cleared_plane(board: Board, state: State) -> Board:
    """Return `board` with a note if the user has had the cells outside the window removed, to give `state`."""
    count = 0 if state.out_of_sight else board.state.out_of_sight
    return replace(board, notes=(*board.notes, _gone(count))) if count else board


def outside_notes(board: Board, state: State) -> list[str]:
    """Return a note if `state` has cells beyond a board whose panel gives it edges."""
    return [beyond_the_edges(board, state)] if state.out_of_sight and board.record and not board.record.is_open else []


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

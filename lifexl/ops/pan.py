"""The pan operation: moving the window over the open plane."""

import re
from dataclasses import replace

from lifexl.board.board import Board
from lifexl.board.changing.losses import keep_plane_remedy, under_rule
from lifexl.board.changing.view import through_window
from lifexl.errors import UsageError
from lifexl.life.engine import whole_number
from lifexl.life.plane.window import best_view
from lifexl.life.rules import Rule
from lifexl.life.state import State
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops import edit
from lifexl.ops.result import Result

Shift = tuple[int, int]  # columns right, rows down

FURTHEST = 10**30


def chosen_shift(by: object, centre: bool) -> Shift | None:
    """Return the shift that the user's options ask for, or None to go to the live cells."""
    if (by is not None) == bool(centre):
        raise UsageError(
            "Say where to pan to, in one way.",
            Remedy("Give ", Option("by", "20,-10")),
            Remedy("give ", Option("centre", True)),
        )
    return None if by is None else parse_shift(by)


def parse_shift(by: object) -> Shift:
    """Parse the text `DX,DY`, or a pair of whole numbers."""
    parts = list(map(str, by)) if isinstance(by, tuple | list) else re.split(r"\s*[,;]\s*|\s+", str(by).strip())
    across, down = map(whole_number, parts) if len(parts) == 2 else (None, None)
    if across is None or down is None:
        raise UsageError(f"{by!r} is not a way to move the window.", "Write columns right and rows down, as in 20,-10")
    return across, down


def pan(board: Board, by: Shift | None) -> Result:
    """Move the window by the shift `by` or, if that is None, to the live cells."""
    board.check_is_writable()
    if not board.world.is_open:
        raise board.refusal("has edges, so there is nothing outside it to pan to.", keep_plane_remedy(board))
    if not board.record:
        raise board.refusal("has nowhere to keep what the window would leave behind.", keep_plane_remedy(board))
    board = under_rule(board)
    state, notes = panned(board.state, by, board.world.rule)
    if state.population and not state.visible:
        notes.append(
            Note("no live cell is in view", Remedy("find them with ", Command("pan", (), (Option("centre", True),))))
        )
    return edit.put(replace(board, notes=(*board.notes, *notes)), state)


def panned(state: State, by: Shift | None, rule: Rule) -> tuple[State, list[str]]:
    """Return `state` with its window moved as `pan` moves it, and notes. Nothing is written."""
    outside = state.outside
    box = outside.box(state.cells.shape)
    if by is not None:
        box = box._replace(top=box.top + by[1], left=box.left + by[0])
        if max(abs(box.top), abs(box.left)) > FURTHEST:
            raise UsageError("The window can move up to 10^30 cells from where it began.", "Move it less")
    elif state.population:
        box = best_view(outside.whole_plane(state.cells), state.cells.shape)
    return through_window(state, box, rule)

"""The operations that change a board's cells: step, reset, fill and toggle, and the parts that other operations share.

Each operation checks the board, works out a new state, and stores it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.board.finding.place import listed
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.errors import UsageError
from lifexl.life import dying
from lifexl.life.engine import Progress
from lifexl.life.rules import OPEN
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops.cells import changes, losses
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Obstacle
from lifexl.sheet.values import Block

_MISREAD = "could not be found again with the same edges, or with the same cells alive,"


def status(board: Board, state: State | None = None, notes: Iterable[str] = ()) -> Result:
    """Return the Result that describes the board, in `state` if one is given. Nothing is written."""
    state = state or board.state
    return Result(
        sheet=board.sheet.name,
        range=str(board.area),
        width=board.area.width,
        height=board.area.height,
        rule=str(board.world.rule),
        wrap=board.world.wrap,
        generation=state.generation,
        population=state.population,
        visible=state.visible,
        origin=state.origin(board.world),
        notes=tuple(dict.fromkeys((*board.all_notes, *notes))),
        spelling=board.spelling.name,
        has_generation=board.has_generation,
        cells=state.cells,
    )


def look_ahead(board: Board, gens: int, progress: Progress | None = None) -> Result:
    """Return the board as a step of `gens` generations would leave it. Nothing is written."""
    state = board.advanced(gens, progress) if gens else board.state
    return status(board, in_view(board, state) if gens else state, edge_notes(board, gens))


def in_view(board: Board, state: State) -> State:
    """Return `state` with the window moved to follow the pattern, if the pattern was given no size.

    The window of any other board stays where it is.
    """
    if not (board.is_unsized and state.out_of_sight):
        return state
    from lifexl.ops.cells.view import recentred

    return recentred(state, board.world.rule)


def step(board: Board, gens: int, progress: Progress | None = None) -> Result:
    """Advance the board. No cell is written if the board was empty and stays empty."""
    board = steppable(board)
    notes = board.check() + board.allow(losses.extra_states(board))
    state = in_view(board, board.advanced(gens, progress))
    notes += board.allow(losses.dropped_by_edges(board, state) + losses.nowhere_to_keep(board, state))
    is_empty = not (board.state.population or state.population or board.dropped)
    if is_empty and not board.read_only:  # formulas still need their Generation set
        if board.record:
            board.record.save(state)
        return status(board, state, [*(notes if board.record else ()), *edge_notes(board, gens)])
    options, should_record = _plan_next_run(board, state)
    if options:
        record_it = Remedy("record it with ", Command("format", (), (Option("range", str(board.area)),)))
        raise board.refusal(
            f"{_MISREAD} after this step.",
            Remedy("Say what the board is, with ", *listed(options)),
            *([] if board.sheet.extent else [record_it]),
        )
    board.store(state)
    notes += record_range(board) if should_record else []
    return status(board, state, [*notes, *losses.outside_notes(board, state), *edge_notes(board, gens)])


def _plan_next_run(board: Board, state: State) -> tuple[list[Option], bool]:
    """Return the options that the next run needs to read this board, and whether to record the board's range.

    A recorded range takes the place of the options `sheet` and `range`.
    """
    options = board.options_needed(state.cells)
    if any(option.name == "range" for option in options) and board.can_be_recorded:
        return [option for option in options if option.name not in ("sheet", "range")], True
    return options, False


def record_range(board: Board) -> list[str]:
    """Record the board's range in a defined name, so that it is not guessed again. Return a note if the name is new."""
    is_new = names.recorded_board(board.sheet) is None
    names.define(board.sheet, names.BOARD, board.area)
    return [f"{board.area} is now named {names.BOARD}, so that the next run takes the same cells"] * is_new


def edge_notes(board: Board, gens: int) -> list[str]:
    """Return a note if a pattern that was meant for an endless plane reaches an edge within `gens` generations."""
    if not board.stands_for_plane or board.world.is_open or not gens:
        return []
    from lifexl.life.analysis import edge_reached_at

    reached = edge_reached_at(board.state.cells, board.world, gens)
    if reached is None:
        return []
    return [
        Note(
            f"live cells reached the edge in generation {reached}",
            Remedy("a larger ", Option("size"), " gives them more room"),
            *([Remedy(Option("wrap", OPEN), " takes the edges away")] if board.world.rule.has_open_plane else []),
        )
    ]


def put(board: Board, state: State, block: Block | None = None) -> Result:
    """Check the board, and store `state` in it. A `block` gives the exact values to write in the cells."""
    notes = board.check()
    options, should_record = _plan_next_run(board, state) if block is None else ([], False)
    obstacles = losses.extra_states(board) + losses.nowhere_to_keep(board, state)
    if options:
        say_it = Remedy("Say what the board is, with ", *listed(options))
        note = Note(f"the board {_MISREAD.rstrip(',')}", Remedy("give ", *listed(options), " from now on"))
        obstacles.append(Obstacle(f"{_MISREAD} after this change", (say_it,), note))
    notes += board.allow(obstacles)
    board.store(state, block)
    notes += record_range(board) if should_record else []
    return status(board, state, [*notes, *losses.outside_notes(board, state)])


def reset(board: Board) -> Result:
    """Bring back the starting board, as generation 0."""
    board = steppable(board)
    start = board.state.start
    if start is None and board.record is None:
        raise board.refusal(
            "has no starting board to return to.",
            Remedy("A workbook keeps one once ", Command("format"), " has been run on it"),
        )
    if start is None:
        raise board.refusal("has lost its starting board.", "Type 0 as the generation to start from here")
    if board.state.start_outside or board.world.is_open:
        start, extra = dying.split_by_rule(board.world.rule, start)
        return put(replace(board, extra=extra), changes.restarted_on_plane(board.state, start))
    cells = np.zeros_like(board.state.cells)  # the board may have been resized since
    kept = start[: len(cells), : cells.shape[1]]
    if np.count_nonzero(kept) < np.count_nonzero(start):
        size = f"{start.shape[1]}x{start.shape[0]}"
        raise board.refusal(f"is too small for its starting board, which is {size}.", "Make it that size again")
    cells[: len(kept), : kept.shape[1]] = kept
    return put(replace(board, extra=None), board.state.restarted(cells))


def steppable(board: Board) -> Board:
    """Return the board to step: `board` itself or, in a workbook of formulas, one that writes only the Generation."""
    if not board.read_only:
        return board
    from lifexl.ops.formulas.counter import counter_of

    return counter_of(board)


def editable(board: Board, addresses: Sequence[str]) -> Board:
    """Return the board to edit: `board` with its dying cells or, in a workbook of formulas, the start."""
    if not board.read_only:
        return with_dying_cells(board)
    from lifexl.ops.formulas.start import start_of

    return start_of(board, addresses)


def with_dying_cells(board: Board) -> Board:
    """Return `board` with the dying cells that its rule lacks, because an edit runs no rule and must not erase them.

    The open plane cannot hold them, so there they are left out.
    """
    if board.extra is None or board.world.is_open or board.state.outside:
        return board
    return replace(board, state=replace(board.state, cells=board.state.cells | board.extra).with_start(), extra=None)


def fill(
    board: Board, how: str, density: float | None = None, seed: int | None = None, area: str | None = None
) -> Result:
    board = editable(board, [area] if area else [])
    target = board.area if area is None else on_board(board, area)
    return put(board, changes.filled(board.state, how, density, seed, target.within(board.area)))


def toggle(board: Board, addresses: Iterable[str]) -> Result:
    """Flip cells and ranges of cells. A cell that is named twice is flipped once."""
    board = editable(board, addresses := list(addresses))
    areas = [on_board(board, part) for text in addresses for part in str(text).replace(",", " ").split() or [text]]
    return put(board, changes.toggled(board.state, [area.within(board.area) for area in areas]))


def record_board(board: Board) -> Result:
    """Record the board's range in a defined name, so that later runs take it as the sheet's board."""
    replace(board, force=True).check()
    names.define(board.sheet, names.BOARD, board.area)
    return status(board)


def on_board(board: Board, address: str) -> Area:
    """Parse `address`, and refuse it unless it lies wholly on the board."""
    area = Area.parse(str(address))
    if area is None:
        raise UsageError(f"{address!r} is not a cell or a range.", "Write it like C5 or C5:F9")
    if not board.area.covers(area):
        raise board.refusal(f"is the board, and {area} reaches outside it.", "Choose cells on the board")
    return area

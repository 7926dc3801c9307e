"""The operations that change a board's cells: each checks the board, makes a change to its state, and stores it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.board.finding.place import Place, listed
from lifexl.board.opening import read_board
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.errors import UsageError
from lifexl.life import dying
from lifexl.life.engine import Progress
from lifexl.life.rules import OPEN
from lifexl.life.world import PartialWorld
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops.cells import changes
from lifexl.ops.cells.outside import outside_notes
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block

_MISREAD = "could not be found again with the same edges, or with the same cells alive,"


def status(board: Board, state: State | None = None, notes: Iterable[str] = ()) -> Result:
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
        cells=state.cells,
    )


def look_ahead(board: Board, gens: int, progress: Progress | None = None) -> Result:
    """The board as a step would leave it."""
    state = board.advanced(gens, progress) if gens else board.state
    return status(board, in_view(board, state) if gens else state, edge_notes(board, gens))


def in_view(board: Board, state: State) -> State:
    """The window follows a pattern that was given no size. Any other stays where it is."""
    if not (board.is_unsized and state.out_of_sight):
        return state
    from lifexl.ops.cells.view import followed

    return followed(state, board.world.rule)


def step(board: Board, gens: int, progress: Progress | None = None) -> Result:
    """Advance the board. None of its cells is written if it was empty and stays empty."""
    board = steppable(board)
    notes = board.check()
    state = in_view(board, board.advanced(gens, progress))
    if not (board.state.population or state.population or board.read_only):
        if board.record:
            board.record.save(state)
        return status(board, state, [*(notes if board.record else ()), *edge_notes(board, gens)])
    options, is_to_record = _for_next_run(board, state)
    if options:
        record_it = Remedy("record it with ", Command("format", (), (Option("range", str(board.area)),)))
        raise board.refusal(
            f"{_MISREAD} after this step.",
            Remedy("Say what the board is, with ", *listed(options)),
            *([] if board.sheet.extent else [record_it]),
        )
    board.store(state)
    notes += remember(board) if is_to_record else []
    return status(board, state, [*notes, *outside_notes(board, state), *edge_notes(board, gens)])


def _for_next_run(board: Board, state: State) -> tuple[list[Option], bool]:
    """The options that the next run must be given to read this board, and whether to record its cells for that run."""
    options = board.options_needed(state.cells)
    if any(option.name == "range" for option in options) and board.can_be_recorded:
        return [option for option in options if option.name not in ("sheet", "range")], True
    return options, False


def remember(board: Board) -> list[str]:
    """Record the board's cells, so that they are not guessed again. Return a note, unless it had the name already."""
    is_new = names.recorded_board(board.sheet) is None
    names.define(board.sheet, names.BOARD, board.area)
    return [f"{board.area} is now named {names.BOARD}, so that the next run takes the same cells"] * is_new


def edge_notes(board: Board, gens: int) -> list[str]:
    """Say so if, within `gens` generations, a pattern outgrows the board that it was given."""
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
    """Make the board `state`. A `block` gives the very values for its cells."""
    cells, dropped = dying.under(board.world.rule, state.cells)
    notes, state = [*board.check(), *dropped], replace(state, cells=cells)
    options, is_to_record = _for_next_run(board, state) if block is None else ([], False)
    if options:
        notes.append(Note(f"the board {_MISREAD.rstrip(',')}", Remedy("give ", *listed(options), " from now on")))
    board.store(state, block)
    notes += remember(board) if is_to_record else []
    return status(board, state, [*notes, *outside_notes(board, state)])


def reset(board: Board) -> Result:
    board = steppable(board)
    start = board.state.start
    if start is None and board.record is None:
        raise board.refusal(
            "has no starting board to return to.",
            Remedy("A workbook keeps one once ", Command("format"), " has been run on it"),
        )
    if start is None:
        raise board.refusal("has lost its starting board.", "Type 0 as the generation to start from here")
    start, dropped = dying.under(board.world.rule, start)
    board = replace(board, dropped=tuple(dropped))
    if board.state.start_outside or board.world.is_open:
        return put(board, changes.restarted_on_plane(board.state, start))
    cells = np.zeros_like(board.state.cells)  # the board may have been resized since
    kept = start[: len(cells), : cells.shape[1]]
    if np.count_nonzero(kept) < np.count_nonzero(start):
        size = f"{start.shape[1]}x{start.shape[0]}"
        raise board.refusal(f"is too small for its starting board, which is {size}.", "Make it that size again")
    cells[: len(kept), : kept.shape[1]] = kept
    return put(board, board.state.restarted(cells))


def steppable(board: Board) -> Board:
    """The board itself or, in a workbook of formulas, one that sets only the Generation."""
    if not board.read_only:
        return board
    from lifexl.ops.formulas.counter import counter_of

    return counter_of(board)


def editable(board: Board, addresses: Sequence[str]) -> Board:
    """The board itself or, in a workbook of formulas, its start."""
    if not board.read_only:
        return with_dying_cells(board)
    from lifexl.ops.formulas.start import start_of

    return start_of(board, addresses)


def with_dying_cells(board: Board) -> Board:
    """An edit runs no rule, so a board that stores none keeps its dying cells."""
    if board.record or not board.dropped:
        return board
    rule = replace(board.world.rule, states=names.most_states(board.sheet))
    place = Place(board.sheet, board.area, board.how, board.notes, doubt=board.doubt)
    again = read_board(place, board.where, force=board.force, world=PartialWorld(rule, board.world.wrap))
    return replace(board, state=replace(board.state, cells=again.state.cells), world=again.world, dropped=())


def fill(
    board: Board, how: str, density: float | None = None, seed: int | None = None, area: str | None = None
) -> Result:
    board = editable(board, [area] if area else [])
    target = board.area if area is None else on_board(board, area)
    return put(board, changes.filled(board.state, how, density, seed, target.within(board.area)))


def toggle(board: Board, addresses: Iterable[str]) -> Result:
    """Flip cells and ranges of cells. One that is named twice is flipped once."""
    board = editable(board, addresses := list(addresses))
    areas = [on_board(board, part) for text in addresses for part in str(text).replace(",", " ").split() or [text]]
    return put(board, changes.toggled(board.state, [area.within(board.area) for area in areas]))


def record_board(board: Board) -> Result:
    """Record these cells as their sheet's board."""
    replace(board, force=True).check()
    names.define(board.sheet, names.BOARD, board.area)
    return status(board)


def on_board(board: Board, address: str) -> Area:
    area = Area.parse(str(address))
    if area is None:
        raise UsageError(f"{address!r} is not a cell or a range.", "Write it like C5 or C5:F9")
    if not board.area.covers(area):
        raise board.refusal(f"is the board, and {area} reaches outside it.", "Choose cells on the board")
    return area

"""Notes and remedies about the live cells outside a window."""

from lifexl.board.board import Board
from lifexl.board.state import State
from lifexl.board.stored.record import has_record
from lifexl.life.rules import OPEN
from lifexl.messages import Command, Note, Option, Remedy


def outside_notes(board: Board, state: State) -> list[str]:
    """Return a note if live cells outside the window have been dropped, or will be."""
    if state.outside is None and (count := board.state.out_of_sight):
        return [f"the {live_cells(count)} outside the window {'is' if count == 1 else 'are'} gone"]
    if not state.out_of_sight or (board.record and board.record.is_open):
        return []
    cells = live_cells(state.out_of_sight)
    if board.record:
        return [
            Note(
                f"the panel gives the board edges, so the next step drops {cells} outside the window",
                keep_plane_remedy(board),
            )
        ]
    return [Note(f"{cells} left the window, and there is nowhere to keep what leaves", keep_plane_remedy(board))]


def live_cells(count: int) -> str:
    return f"{count:,} live cell{'s' * (count != 1)}"


def keep_plane_remedy(board: Board) -> Remedy:
    """Return advice on how to make `board` store the open plane."""
    wrap = Option("wrap", OPEN)
    if board.record is None and has_record(board.sheet):
        return Remedy("To keep the whole plane, use the recorded board, without ", Option("range"))
    if board.sheet.extent is None:
        return Remedy("To keep the whole plane, use ", Command("format", (), (wrap,)))
    return Remedy("To keep the whole plane, make a workbook with ", Command("new", (), (Option("pattern"), wrap)))

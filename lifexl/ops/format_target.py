"""The format operation on a target: it adds the macros if they are asked for, formats the board and saves the file.

Only a file can be given macros, and only if its name ends in .xlsm or .xltm.
"""

from dataclasses import replace
from pathlib import Path

from lifexl.board.board import Board
from lifexl.errors import UsageError
from lifexl.messages import Command, Option, Remedy
from lifexl.ops.cells.losses import live_cells
from lifexl.ops.files.saving import change
from lifexl.ops.format import format_board
from lifexl.ops.result import Result
from lifexl.ops.styling.macros import FOR_BUTTONS, add_macros, check_macro_suffix, no_macros_notes
from lifexl.sheet.protocol import Obstacle
from lifexl.storage.targets import FilePath, Request, Target, as_path, is_path
from lifexl.templates.board_theme import theme_of
from lifexl.templates.kinds import check_world, chosen_kind
from lifexl.templates.theme import Theme


def format_target(
    target: Target, request: Request, theme: Theme | None, macros: bool, output: "FilePath | None", force: bool
) -> Result:
    if not is_path(target):
        if macros:
            raise UsageError("Macros can only be put into a file.", "Save the workbook, and give its path")
        return change(target, request, lambda board: format_board(board, theme), output, force)
    out = as_path(target if output is None else output)
    if macros:
        better = str(out.with_suffix(".xlsm")) if out.suffix else "OUT.xlsm"
        check_macro_suffix(out, Remedy("Save it as one with ", Option("output", better)))

    def operation(board: Board) -> Result:
        board, notes = _with_macros(board, theme, out) if macros else (board, [])
        result = format_board(board, theme)
        return replace(result, notes=(*result.notes, *notes, *no_macros_notes(out, board.sheet.book, FOR_BUTTONS)))

    return change(target, request, operation, output, force)


def _with_macros(board: Board, theme: Theme | None, out: Path) -> tuple[Board, list[str]]:
    """Add the macros to the board's workbook, and return the board and notes.

    The macros know only the board's own cells, so any outside the window would be lost.
    """
    if board.read_only:
        raise board.read_only
    theme = theme or theme_of(board)
    check_world(board.world, theme, chosen_kind(theme, macros=True))
    state = board.state
    outside = {"the window": state.outside, "the starting board": state.start_outside}
    lost = [
        f"{live_cells(each.population)} outside {what}" for what, each in outside.items() if each and each.population
    ]
    keep = Remedy("To keep them, first take them in with ", Command("resize"), " and ", Command("pan"))
    notes = board.allow(
        [
            Obstacle(f"has {cells}, which the macros cannot keep", (keep,), f"{cells} had to be dropped")
            for cells in lost
        ]
    )
    notes += add_macros(board.sheet, out)
    return replace(board, state=replace(state, outside=None, start_outside=None)), notes

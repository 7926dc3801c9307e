"""Running an operation on a target, and saving what it changed."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lifexl.board.board import Board
from lifexl.errors import UsageError
from lifexl.messages import Option, Remedy
from lifexl.ops.result import Result
from lifexl.storage.editing import editing
from lifexl.storage.sources import typed_source
from lifexl.storage.targets import FilePath, Request, Target, as_path, board_on_sheet, is_path


def change(
    target: Target, request: Request, operation: Callable[[Board], Result], output: "FilePath | None", force: bool
) -> Result:
    """Run `operation` on the target's board, and return its result.

    A file is saved in place or as `output`. A sheet is left for the caller to save.
    """
    if not is_path(target):
        board = board_on_sheet(target, request, force)
        if output is not None:
            raise UsageError(
                "A sheet is changed where it is.", Remedy("Leave out ", Option("output"), ", and save its workbook")
            )
        return operation(board)
    typed = typed_source(target)
    path = Path("The input") if typed else as_path(target)
    with editing(path, None if output is None else as_path(output), force, typed) as edit:
        board = edit.board(request)
        if edit.needs_new_workbook:
            from lifexl.ops.files.new_workbook import moved_to_new_workbook

            edit.new_workbook, board = moved_to_new_workbook(board, edit.out)
        result = operation(board)
        return replace(result, notes=(*result.notes, *edit.save()))

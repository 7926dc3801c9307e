"""Copying patterns to the system's clipboard, and pasting them from it."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyperclip

from lifexl.board.board import Board
from lifexl.board.changing.losses import live_cells
from lifexl.errors import LifeError, UsageError
from lifexl.life.formats import rle
from lifexl.life.pattern import Pattern
from lifexl.ops.export import pattern_text
from lifexl.sheet.area import Area
from lifexl.storage.sources import pattern_in


def pasted_pattern() -> Pattern:
    with _explaining_failure():
        text = pyperclip.paste()
    if not text or not text.strip():
        raise UsageError("The clipboard holds no text.", "Copy a pattern first, as RLE or an apgcode")
    return pattern_in(text, "The text on the clipboard").whole()


def copy_rle(board: Board, selection: list[Area]) -> str:
    """Copy the selected cells as RLE, and return a status line.

    Unless several of the board's cells are selected, the whole board is copied, with its edges.
    """
    selected = np.zeros_like(board.state.cells)
    for area in filter(None, map(board.area.overlap, selection)):
        selected[area.within(board.area)] = 1
    if selected.sum() > 1:
        cells = board.state.cells * selected
        text, what = (
            rle.write_cropped(cells, board.world.rule),
            f"{live_cells(int(np.count_nonzero(cells)))} of the selection",
        )
    else:
        text, what = (
            pattern_text(board.sheet.name, board.world, board.state, ".rle"),
            f"the whole {'plane' if board.world.is_open else 'board'}",
        )
    with _explaining_failure():
        pyperclip.copy(text)
    return f"copied {what} as RLE"


@contextmanager
def _explaining_failure() -> Iterator[None]:
    try:
        yield
    except (pyperclip.PyperclipException, OSError, UnicodeError) as error:
        raise LifeError(
            "Life could not use the clipboard, which another program may be holding.", "Try again"
        ) from error

"""Which of the history belongs to the sheet that a press was made on.

The history is kept by path and sheet name, and a path says too little. The workbook there may have been closed
without saving and opened again, or replaced by another, and the same workbook may have been saved under a new name.
"""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from lifexl.addin.history import History, Latest, Opening, digest
from lifexl.addin.queue import Press
from lifexl.addin.snapshots import Snapshot
from lifexl.board.state import State
from lifexl.life.grid import Grid


def key_of(press: Press, excel: int) -> str:
    """An unsaved workbook's name is used again by the next Excel."""
    return f"{press.path}\n{press.sheet}\n{excel if press.path == press.book else ''}"


class SheetHistory:
    def __init__(self, history: History, press: Press, excel: int) -> None:
        self._history, self._press, self._excel, self._key = history, press, excel, key_of(press, excel)
        self._saved_at, file = 0.0, ""
        if press.path != press.book:
            try:
                info = Path(press.path).stat()
                self._saved_at, file = info.st_mtime, f"{info.st_size} {info.st_mtime_ns}"
            except (OSError, ValueError):  # its path is a web address
                pass
        self._opening = Opening(press.opening, file)

    def latest(self) -> Latest | None:
        return self._history.latest(self._key)

    def last_change(self) -> Snapshot | None:
        return self._history.last_change(self._key)

    def drop_last_change(self) -> None:
        self._history.drop_last_change(self._key)

    def forget(self) -> None:
        self._history.forget(self._key)

    def is_newly_saved(self) -> bool:
        return self._history.opening(self._key).file not in ("", self._opening.file)

    def note(self, area: str, state: State, undone_by: Iterable[Snapshot] = ()) -> None:
        latest = Latest(area, self._excel, state.generation, digest(state.cells), state.start)
        self._history.note(self._key, latest, self._opening, undone_by)

    def match(self, cells: Grid, is_saved: Callable[[], bool]) -> None:
        """Keep only the history that leads to these `cells`. `is_saved` asks whether Excel has no unsaved change."""
        latest, before = self.latest(), self._history.opening(self._key)
        is_as_left = latest is not None and latest.digest == digest(cells)
        if before.token and self._opening.token:
            if before.token == self._opening.token:
                return
        elif latest and (is_as_left or self._looks_edited(latest, before, is_saved)):
            return
        if former := self._former_key(cells, is_known=latest is not None):
            self._history.copy(former, self._key)
        elif latest and not self._return_to_saved(latest, before, cells) and not is_as_left:
            self.forget()
        if self._opening.token and (kept := self.latest()):  # so that an edit from now on is known as one
            self._history.note(self._key, kept, self._opening)

    def _looks_edited(self, latest: Latest, before: Opening, is_saved: Callable[[], bool]) -> bool:
        """With no token to go by: other cells are the user's edit if nothing was saved or opened meanwhile."""
        return latest.excel == self._excel and before.file in ("", self._opening.file) and not is_saved()

    def _former_key(self, cells: Grid, is_known: bool) -> str | None:
        """This sheet's key before a Save As, or before it was renamed."""
        token = self._opening.token
        for key in self._history.keys_used_before(math.inf) if token else ():
            if key != self._key and self._history.opening(key).token == token:
                return key
        if token and (is_known or not cells.any()):
            return None
        # No token tells, as after it was closed. The file must then be younger, and hold the same cells.
        for key in self._history.keys_used_before(self._saved_at):
            latest = (
                self._history.latest(key) if key != self._key and key.split("\n")[1:2] == [self._press.sheet] else None
            )
            if (
                latest
                and latest.digest == digest(cells)
                and (latest.generation if token else latest.excel == self._excel)
            ):
                return key
        return None

    def _return_to_saved(self, latest: Latest, before: Opening, cells: Grid) -> bool:
        """If the workbook was closed without saving, drop the changes that went with it."""
        is_same_file = bool(before.file) and before.file == self._opening.file
        saved = self._history.first_unsaved_change(self._key) if is_same_file else None
        if saved is None or not np.array_equal(saved.state.cells, cells):
            return False
        self._history.drop_unsaved_changes(self._key)
        self.note(latest.area, saved.state)
        return True

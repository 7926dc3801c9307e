"""Finding a press's sheet in Excel, and caching its board from one command to the next.

Finding a board takes a hundred calls or more. So the next command reads again only the cells that the last command
read or wrote, and checks the names that record the board. If neither has changed, the board is where it was.
"""

import re
import time
import unicodedata
from dataclasses import replace
from typing import Any

from lifexl.addin.queue import Press
from lifexl.backends.live import calls, native
from lifexl.backends.live.book import LiveBook, LiveSheet
from lifexl.board.board import Board
from lifexl.board.finding.place import Where
from lifexl.errors import LifeError
from lifexl.storage.targets import Request, board_in_book
from lifexl.workbook import names

_JUST_NOW_SECONDS = 1.0  # too short for the user to go through a dialog unnoticed


class Gone(LifeError):
    """The workbook, its sheet or Excel itself is no longer there."""


class TrackedSheet:
    """The sheet that `press` names, in the Excel with process id `excel`. `follow` updates `press` after a Save As."""

    def __init__(self, press: Press, excel: int) -> None:
        self.press, self.excel = press, excel
        self._workbook: Any = None
        self._path = ""
        self._kept: tuple[LiveSheet, Board] | None = None
        self._kept_at: float | None = None
        self._notes: tuple[str, ...] = ()

    def is_for(self, press: Press, excel: int) -> bool:
        return (self.excel, self.press.target, self.press.opening) == (excel, press.target, press.opening)

    def connect(self, app: Any) -> None:
        """Find the workbook by its name, and check its path. Raise Gone if it is not open."""

        def look_up() -> Any:
            try:
                return app.books[self.press.book]
            except KeyError as error:
                if calls.is_busy(error):
                    raise
                raise self._closed() from None

        workbook = calls.query(look_up)
        path = calls.query(lambda: native.get(workbook, native.FULL_NAME))
        if not _is_same_place(path, self.press.path):
            raise self._closed()
        self._hold(workbook)
        self._path = path

    def disconnect(self) -> None:
        self._hold(None)

    def _hold(self, workbook: Any) -> None:
        self._workbook, self._kept_at = workbook, None
        if self._kept:
            _book_of(self._kept[0]).connect(workbook)

    def follow(self) -> None:
        """Follow the workbook through a Save As, and raise Gone if it was closed.

        On a Mac a Save As raises Gone too, because a reference there is only the workbook's name.
        """
        try:
            path = calls.query(lambda: native.get(self._workbook, native.FULL_NAME))
            if path != self._path and not native.is_mac():
                self.press = self.press._replace(path=path, book=calls.query(lambda: self._workbook.name))
                self._path, self._kept = path, None
        except calls.Busy:
            self._kept = None  # the user may be editing the sheet
            raise
        except calls.ExcelError:
            raise self._closed() from None
        if path != self._path:
            raise self._closed()

    def _closed(self) -> Gone:
        return Gone(f"the workbook {self.press.book} was closed")

    def is_saved(self) -> bool:
        return bool(calls.query(lambda: native.get(self._workbook, native.SAVED)))

    def sheet(self) -> LiveSheet:
        """Return a new LiveSheet, with nothing cached."""
        sheet = LiveBook(self._workbook).sheet(self.press.sheet)
        if not isinstance(sheet, LiveSheet):
            raise Gone(f"{self.press.book} has no worksheet named {self.press.sheet}")
        return sheet

    def board(self, address: str | None = None, may_move: bool = False) -> Board:
        """Read the board. It is searched for only if the board from `keep_board` may no longer be where it was."""
        kept, self._kept = self._kept, None
        if kept and address is None and self._is_as_left(kept[0]):
            sheet, last = kept
            return replace(_board_at(sheet, str(last.area)), how=last.how, where=last.where, notes=last.notes)
        return _board_at(self.sheet(), address, may_move)

    def _is_as_left(self, sheet: LiveSheet) -> bool:
        just_now = self._kept_at is not None and time.monotonic() - self._kept_at < _JUST_NOW_SECONDS
        try:
            if not _book_of(sheet).is_as_left(just_now):
                return False
        except calls.ExcelError:  # such as for a deleted sheet. If Excel is busy, the search will raise Busy
            return False
        places = names.places(sheet)
        return just_now or not places or sheet.has_names_at(places)

    def keep_board(self, board: Board) -> None:
        """Cache `board` for the next command, after a change that does not affect how the board is found.

        A board with notes is cached only if it had the same notes last time, because a change may make a note untrue.
        """
        if isinstance(board.sheet, LiveSheet) and board.notes in ((), self._notes):
            # The function that asks the user holds Excel's objects, and would keep Excel from quitting.
            self._kept, self._kept_at = (board.sheet, replace(board, ask=None)), time.monotonic()
        self._notes = board.notes

    def forget_board(self) -> None:
        self._kept = None


def _book_of(sheet: LiveSheet) -> LiveBook:
    assert isinstance(sheet.book, LiveBook)
    return sheet.book


def _board_at(sheet: LiveSheet, address: str | None, may_move: bool = False) -> Board:
    return board_in_book(sheet.book, Request(Where(sheet.name, address), may_move=may_move), force=True)


def _is_same_place(first: str, second: str) -> bool:
    """Return whether two paths may name the same file.

    On a Mac, VBA and Apple events may spell one path differently: with a disk's name, or as a web address.
    """
    if ("://" in first) != ("://" in second):
        return True
    a, b = (re.findall(r"[^\\/:]+", unicodedata.normalize("NFC", path).casefold()) for path in (first, second))
    return all(x == y for x, y in zip(reversed(a), reversed(b), strict=False))

"""The worker's hold on each running Excel, and on its status bar.

Excel cannot end while another process holds one of its objects, so they are let go whenever the worker is idle.
A line for the status bar that a busy Excel turns away is kept, and offered again.
"""

import gc
from typing import Any

from lifexl.addin.queue import Press
from lifexl.addin.tracking import Gone
from lifexl.backends.live import calls, native

_LONGEST_STATUS = 250


class Unreachable(calls.ExcelError):
    """Python cannot connect to an Excel, and so cannot show anything in it."""


class Connections:
    """Each Excel is known by the number of its process."""

    def __init__(self) -> None:
        self._apps: dict[int, Any] = {}
        self._met: set[int] = set()
        self._borrowed: set[int] = set()  # those whose status bar shows a line of ours
        self._owed: dict[int, str | None] = {}

    def excel_of(self, press: Press) -> int:
        if not int(press.window or 0) and self._apps:  # asking a Mac which Excel is running takes two programs
            return min(self._apps)
        excel = calls.ask(lambda: native.owner_of(int(press.window or 0)))
        if excel is None:
            raise Gone(f"the workbook {press.book} was closed")
        return excel

    def app(self, excel: int) -> Any:
        if excel not in self._apps:
            try:
                self._apps[excel] = calls.ask(lambda: native.attach(excel))
            except (calls.Busy, calls.Forbidden):
                raise
            except calls.ExcelError as error:
                raise Unreachable(
                    "Life could not reach Excel.",
                    "Check that the workbook is still open, and that Excel was not started as an administrator",
                    "To find the cause, run: lifexl addin check",
                ) from error
            self._met.add(excel)
        return self._apps[excel]

    def release(self, but: int | None = None) -> None:
        """An Excel with no workbook left cannot be reached again, so its status bar is given back first."""
        idle = set(self._apps) - {but}
        if not idle:
            return
        unreachable = idle - self._running(default=idle)
        for excel in unreachable & self._borrowed:
            self.show(excel, None)
        for excel in idle - (unreachable & set(self._owed)):
            del self._apps[excel]
        gc.collect()  # an exception's frames may hold some

    def is_any_running(self) -> bool:
        running = self._running(default=self._met or {0})
        return bool(running & self._met if self._met else running)

    def _running(self, default: set[int]) -> set[int]:
        try:
            return set(calls.ask(native.running_excels))
        except calls.Busy:
            return default
        except calls.ExcelError:
            return set()

    @property
    def owes_status(self) -> bool:
        return bool(self._owed)

    def show(self, excel: int, status: str | None) -> None:
        """Put `status` in the status bar or, with None, give the bar back to Excel."""
        self._owed[excel] = status
        text = status[:_LONGEST_STATUS] if status else False
        try:
            calls.order(lambda: setattr(self.app(excel), "status_bar", text), wait=False)
        except calls.Busy:
            return
        except (Unreachable, calls.Forbidden):
            self._borrowed.discard(excel)
        except calls.ExcelError:  # as in Protected View. A line is dropped, but the bar is still to be given back
            pass
        else:
            (self._borrowed.add if status else self._borrowed.discard)(excel)
        del self._owed[excel]

    def show_owed(self) -> None:
        for excel, status in list(self._owed.items()):
            self.show(excel, status)

    def give_back_status_bars(self) -> None:
        for excel in self._borrowed | set(self._owed):
            self.show(excel, None)

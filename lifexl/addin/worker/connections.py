"""The worker's connection to each running Excel, and the messages in that Excel's status bar.

Excel cannot exit while another process holds one of its objects, so they are released whenever the worker is idle.
A status message that a busy Excel rejects stays pending, and is sent again later.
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
    """The connections, by Excel's process id. Each `excel` here is such an id."""

    def __init__(self) -> None:
        self._apps: dict[int, Any] = {}
        self._ever_connected: set[int] = set()
        self._borrowed: set[int] = set()  # the Excels whose status bar shows a message of ours
        self._pending: dict[int, str | None] = {}

    def excel_of(self, press: Press) -> int:
        """Return the process id of the Excel in which `press` was made."""
        if not int(press.window or 0) and self._apps:  # on a Mac, asking would start two subprocesses
            return min(self._apps)
        excel = calls.query(lambda: native.owner_of(int(press.window or 0)))
        if excel is None:
            raise Gone(f"the workbook {press.book} was closed")
        return excel

    def app(self, excel: int) -> Any:
        """Return the xlwings App for `excel`, connecting to it if need be."""
        if excel not in self._apps:
            try:
                self._apps[excel] = calls.query(lambda: native.attach(excel))
            except (calls.Busy, calls.Forbidden):
                raise
            except calls.ExcelError as error:
                raise Unreachable(
                    "Life could not reach Excel.",
                    "Check that the workbook is still open, and that Excel was not started as an administrator",
                    "To find the cause, run: lifexl addin check",
                ) from error
            self._ever_connected.add(excel)
        return self._apps[excel]

    def release(self, but: int | None = None) -> None:
        """Release the connection to every Excel except `but`.

        An Excel with no workbook left cannot be reached again, so its status bar is given back first.
        """
        idle = set(self._apps) - {but}
        if not idle:
            return
        unreachable = idle - self._running(default=idle)
        for excel in unreachable & self._borrowed:
            self.show(excel, None)
        for excel in idle - (unreachable & set(self._pending)):
            del self._apps[excel]
        gc.collect()  # an exception's frames may still hold COM objects

    def is_any_running(self) -> bool:
        """Return whether an Excel that was connected to still runs or, before any connection, whether any does."""
        running = self._running(default=self._ever_connected or {0})
        return bool(running & self._ever_connected if self._ever_connected else running)

    def _running(self, default: set[int]) -> set[int]:
        """Return the running Excels, or `default` if Excel is too busy to say."""
        try:
            return set(calls.query(native.running_excels))
        except calls.Busy:
            return default
        except calls.ExcelError:
            return set()

    @property
    def has_pending_status(self) -> bool:
        return bool(self._pending)

    def show(self, excel: int, status: str | None) -> None:
        """Put `status` in the status bar or, with None, give the bar back to Excel."""
        self._pending[excel] = status
        text = status[:_LONGEST_STATUS] if status else False
        try:
            calls.perform(lambda: setattr(self.app(excel), "status_bar", text), wait=False)
        except calls.Busy:
            return
        except (Unreachable, calls.Forbidden):
            self._borrowed.discard(excel)
        except calls.ExcelError:  # as in Protected View. The message is dropped, but the bar stays borrowed
            pass
        else:
            (self._borrowed.add if status else self._borrowed.discard)(excel)
        del self._pending[excel]

    def retry_status_messages(self) -> None:
        for excel, status in list(self._pending.items()):
            self.show(excel, status)

    def give_back_status_bars(self) -> None:
        for excel in self._borrowed | set(self._pending):
            self.show(excel, None)

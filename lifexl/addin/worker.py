"""The process that stays behind to answer presses, so that only the first waits for Python to start.

One thread claims presses the moment that they appear. The other runs them in order, and draws the
frames of an animation between them. A lock file lets only one worker run at a time.
"""

import gc
import logging
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import filelock

from lifexl.addin.connections import Connections
from lifexl.addin.queue import QUIT, Press, PressQueue
from lifexl.addin.runner import Cancelled, Runner
from lifexl.backends.live import calls, native

IDLE_SECONDS = 600
STATUS_SECONDS = 30  # then the status bar is Excel's again

_RELEASE_SECONDS = 1.0
_LOOK_FOR_EXCEL_SECONDS = 2.0
_LAST_STATUS_SECONDS = 3  # how long a worker that must end waits for a busy Excel
_LOCK_SECONDS = 10
_TICK_SECONDS = 0.25
_POLL_SECONDS, _RESTING_POLL_SECONDS = 0.003, 0.02


class Worker:
    def __init__(self, queue: PressQueue, stays: bool) -> None:
        self.queue, self.stays = queue, stays
        self.presses: deque[Press] = deque()
        self._arrived, self._done, self._must_end = threading.Event(), threading.Event(), threading.Event()
        self._connections = Connections()
        self._pressed_at = self._active_at = self._looked_at = time.monotonic()

    def serve(self) -> None:
        self._runner = Runner(self.queue, self._connections, self._check_for_cancel)
        try:
            if self.stays:
                self._stay()
            self._runner.can_animate = False
            self.presses += self.queue.collect()
            while self.presses:
                self._next_press()
                self.presses += self.queue.collect()
        finally:
            self._leave_status()
            self._runner.close()

    def _stay(self) -> None:
        listener = threading.Thread(target=self._listen, daemon=True)
        self.queue.listening.touch()
        # Only the thread that got a COM object can release it. So garbage is collected here, never by the listener.
        gc.disable()
        listener.start()
        try:
            while not self._done.is_set():
                self._arrived.clear()
                if self.presses:
                    self._next_press()
                else:
                    self._pass_time()
                gc.collect(1)
        finally:
            self._done.set()
            listener.join()
            gc.enable()
            self.queue.listening.unlink(missing_ok=True)

    def _listen(self) -> None:
        while not self._done.is_set():
            if presses := self.queue.collect():
                self.presses.extend(presses)
                if any(press.command == QUIT for press in presses):
                    self._must_end.set()
                self._arrived.set()
            resting = time.monotonic() - self._active_at > STATUS_SECONDS
            time.sleep(_RESTING_POLL_SECONDS if resting else _POLL_SECONDS)

    def _pass_time(self) -> None:
        """Until the next press or frame, or for one tick."""
        animation = self._runner.animation
        wait = animation.due - time.monotonic() if animation else _TICK_SECONDS
        if self._arrived.wait(max(0, min(wait, _TICK_SECONDS))):
            return
        if time.monotonic() - self._pressed_at > _RELEASE_SECONDS:
            self._runner.release()
        if animation is None:
            self._rest()
        else:
            self._runner.animate()
            self._active_at = time.monotonic()

    def _rest(self) -> None:
        now, connections = time.monotonic(), self._connections
        if now - self._active_at > min(STATUS_SECONDS, IDLE_SECONDS):
            connections.give_back_status_bars()
        else:
            connections.show_owed()
        if now - self._looked_at > _LOOK_FOR_EXCEL_SECONDS and not connections.owes_status:
            self._looked_at = now
            if not connections.is_any_running():
                self._done.set()
        if (now - self._active_at > IDLE_SECONDS and not connections.owes_status) or not self.queue.presses.is_dir():
            self._done.set()

    def _leave_status(self) -> None:
        """A worker that stayed gives the status bar back. One that did not leaves the result of its press there."""
        if self.stays:
            self._connections.give_back_status_bars()
        deadline = time.monotonic() + _LAST_STATUS_SECONDS
        while self._connections.owes_status and time.monotonic() < deadline:
            time.sleep(calls.BUSY_PAUSE)
            self._connections.show_owed()

    def _next_press(self) -> None:
        press, count = self.presses.popleft(), 1
        if press.command == QUIT:
            self._done.set()
            return
        while press.command == "step" and self._take_repeat(press):
            count += 1
        self._active_at = time.monotonic()
        if not self._runner.run(press, count, self._must_end.is_set):
            while self._take_repeat(press):  # a held key earns one message, not one for each press
                pass
        self._pressed_at = self._active_at = time.monotonic()

    def _take_repeat(self, press: Press) -> bool:
        """Take the next press, if it is the same command on the same sheet."""
        is_repeat = bool(self.presses) and self.presses[0]._replace(selection="") == press._replace(selection="")
        return is_repeat and bool(self.presses.popleft())

    def _check_for_cancel(self) -> None:
        waiting = self.presses.copy()  # the listener may add one meanwhile
        if stop := next((place for place, press in enumerate(waiting, 1) if press.command == "run"), None):
            del self.presses[stop - 1]
            raise Cancelled
        if self._must_end.is_set():
            raise Cancelled


def serve(queue: PressQueue, stays: bool) -> None:
    """Answer the waiting presses and, if the worker `stays`, all that follow."""
    for unused in ("pandas", "matplotlib", "plotly", "polars"):  # xlwings imports these if it can
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    import xlwings  # noqa: F401

    native.prepare_process()
    lock = filelock.FileLock(queue.lock)
    deadline = time.monotonic() + _LOCK_SECONDS
    while queue.waiting() and time.monotonic() < deadline:  # else another worker has taken them
        with suppress(filelock.Timeout), lock.acquire(timeout=0.1, poll_interval=0.01):
            Worker(queue, stays).serve()
            return


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s")
    serve(PressQueue(Path(sys.argv[1])), stays=True)

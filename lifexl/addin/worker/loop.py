"""The worker's loop, which runs the presses in order and draws the frames of an animation between them.

The worker stays running, so that only the first press waits for Python to start. serving.py sets up its process.
"""

import gc
import time

from lifexl.addin.queue import QUIT, Press
from lifexl.addin.worker.connections import Connections
from lifexl.addin.worker.inbox import Inbox
from lifexl.addin.worker.runner import Cancelled, Runner
from lifexl.backends.live import calls

IDLE_SECONDS = 600
STATUS_SECONDS = 30  # then the status bar is Excel's again

_RELEASE_SECONDS = 1.0
_LOOK_FOR_EXCEL_SECONDS = 2.0
_LAST_STATUS_SECONDS = 3  # how long a worker that must end waits for a busy Excel
_TICK_SECONDS = 0.25


class Worker:
    """Runs the waiting presses and, if it `stays`, waits for more.

    A worker that stays exits with Excel or after a long idle time, unless it stays `forever`.
    """

    def __init__(self, inbox: Inbox, stays: bool, forever: bool = False) -> None:
        self._inbox, self.queue, self.presses = inbox, inbox.queue, inbox.presses
        self.stays, self._stays_forever, self._is_done = stays, forever, False
        self._connections = Connections()
        self._pressed_at = self._active_at = self._looked_at = time.monotonic()

    def serve(self) -> None:
        self._runner = Runner(self.queue, self._connections, self._check_for_cancel)
        try:
            if self.stays:
                self._serve_until_done()
            self._runner.can_animate = False
            while self._inbox.collect() or self.presses:
                self._run_next_press()
        finally:
            self._set_final_status()
            self._runner.close()

    def _serve_until_done(self) -> None:
        self._inbox.start_listening()
        try:
            while not self._is_done:
                self._inbox.arrived.clear()
                if self.presses:
                    self._run_next_press()
                else:
                    self._tick()
                gc.collect(1)
        finally:
            self._inbox.stop_listening()

    def _tick(self) -> None:
        """Wait one tick for a press, or less if a frame is due. If no press comes, animate or do the idle work."""
        animation = self._runner.animation
        wait = animation.due - time.monotonic() if animation else _TICK_SECONDS
        if self._inbox.arrived.wait(max(0, min(wait, _TICK_SECONDS))):
            return
        if time.monotonic() - self._pressed_at > _RELEASE_SECONDS:
            self._runner.release()
        if animation is None:
            self._idle()
        else:
            self._runner.animate()
            self._active_at = time.monotonic()

    def _idle(self) -> None:
        """Tend the status bars, and decide whether to exit."""
        now, connections = time.monotonic(), self._connections
        if now - self._active_at > min(STATUS_SECONDS, IDLE_SECONDS):
            connections.give_back_status_bars()
        else:
            connections.retry_status_messages()
        if not self.queue.presses.is_dir():
            self._is_done = True
        elif not (self._stays_forever or connections.has_pending_status):
            self._is_done = now - self._active_at > IDLE_SECONDS
            if not self._is_done and now - self._looked_at > _LOOK_FOR_EXCEL_SECONDS:
                self._looked_at, self._is_done = now, not connections.is_any_running()

    def _set_final_status(self) -> None:
        """Set the status bar before exiting. A worker that stayed gives it back; any other leaves its result there."""
        if self.stays:
            self._connections.give_back_status_bars()
        deadline = time.monotonic() + _LAST_STATUS_SECONDS
        while self._connections.has_pending_status and time.monotonic() < deadline:
            time.sleep(calls.BUSY_PAUSE)
            self._connections.retry_status_messages()

    def _run_next_press(self) -> None:
        press, count = self.presses.popleft(), 1
        if press.command == QUIT:
            self._is_done = True
            return
        while press.command == "step" and self._take_repeat(press):
            count += 1
        self._active_at = time.monotonic()
        with self.queue.marked_as_working():
            succeeded = self._runner.run(press, count, self._inbox.must_end.is_set)
        if not succeeded:
            while self._take_repeat(press):  # a held key gets one error message, not one for each press
                pass
        self._pressed_at = self._active_at = time.monotonic()

    def _take_repeat(self, press: Press) -> bool:
        """Remove the next press if it is the same command on the same sheet, and return whether it was."""
        is_repeat = bool(self.presses) and self.presses[0]._replace(selection="") == press._replace(selection="")
        return is_repeat and bool(self.presses.popleft())

    def _check_for_cancel(self) -> None:
        """Raise Cancelled if the worker must end, or if a press of Start/Stop is waiting, which is then used up."""
        waiting = self.presses.copy()  # the listener may add one meanwhile
        if stop := next((place for place, press in enumerate(waiting, 1) if press.command == "run"), None):
            del self.presses[stop - 1]
            raise Cancelled
        if self._inbox.must_end.is_set():
            raise Cancelled

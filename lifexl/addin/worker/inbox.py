"""The presses that a worker has claimed, and the thread that claims them as soon as they appear."""

import gc
import threading
import time
from collections import deque

from lifexl.addin.queue import QUIT, Press, PressQueue

_POLL_SECONDS, _RESTING_POLL_SECONDS = 0.003, 0.02
_RESTS_AFTER_SECONDS = 30


class Inbox:
    """`presses` wait here to be run. `arrived` is set when any is added, and `must_end` when one of them is QUIT."""

    def __init__(self, queue: PressQueue) -> None:
        self.queue = queue
        self.presses: deque[Press] = deque()
        self.arrived, self.must_end = threading.Event(), threading.Event()
        self._stopped = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)

    def collect(self) -> bool:
        """Claim the waiting presses, and return whether there were any."""
        if presses := self.queue.collect():
            self.presses.extend(presses)
            if any(press.command == QUIT for press in presses):
                self.must_end.set()
            self.arrived.set()
        return bool(presses)

    def start_listening(self) -> None:
        """Start the thread that claims presses.

        Automatic garbage collection is turned off, because it could run in that thread, and a COM object can be
        released only by the thread that got it. The worker's own thread collects instead.
        """
        if not self._listener.is_alive():
            self.queue.listening.touch()
            gc.disable()
            self._listener.start()

    def stop_listening(self) -> None:
        if self._listener.is_alive():
            self._stopped.set()
            self._listener.join()
            gc.enable()
            self.queue.listening.unlink(missing_ok=True)

    def _listen(self) -> None:
        pressed_at = time.monotonic()
        while not self._stopped.is_set():
            if self.collect():
                pressed_at = time.monotonic()
            is_resting = time.monotonic() - pressed_at > _RESTS_AFTER_SECONDS
            time.sleep(_RESTING_POLL_SECONDS if is_resting else _POLL_SECONDS)

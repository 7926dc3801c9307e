"""What RunPython runs when a press finds no worker. It must return soon: on Windows, Excel waits for it."""

import os
import subprocess
import sys
import time
from pathlib import Path

from lifexl.addin.queue import PressQueue
from lifexl.backends.live import native

_ANSWER_SECONDS = 15
_MOST_LOG_BYTES = 200_000


def command(folder: Path) -> str:
    """The Python for RunPython. The folder is in hexadecimal, which no shell or code page can spoil."""
    return f"import lifexl.excel.launch; lifexl.excel.launch.main('{os.fsencode(folder).hex()}')"


def main(folder: str) -> None:
    native.prepare_process()
    try:
        _answer(PressQueue(Path(os.fsdecode(bytes.fromhex(folder)))))
    except Exception as error:  # Excel would show the traceback in a box
        sys.exit(f"Life could not start ({error}). In a terminal, run: lifexl addin check")
    finally:
        native.end_process()


def _answer(queue: PressQueue) -> None:
    """Leave a worker behind to take the waiting presses. If none comes up, run them here."""
    try:
        worker = _spawn(queue.folder) if queue.waiting() else None
        deadline = time.monotonic() + _ANSWER_SECONDS
        while worker and worker.poll() is None and queue.waiting() and time.monotonic() < deadline:
            time.sleep(0.005)
    finally:
        queue.starting.unlink(missing_ok=True)
    if queue.waiting():
        import logging

        from lifexl.addin.worker import serve

        logging.basicConfig(filename=queue.folder / "worker.log")  # Excel shows standard error in a box
        serve(queue, stays=False)


def _spawn(folder: Path) -> "subprocess.Popen[bytes] | None":
    log = folder / "worker.log"
    flags = 0
    if sys.platform == "win32":  # not DETACHED_PROCESS, under which a venv's python.exe opens a console
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        with log.open("wb" if log.exists() and log.stat().st_size > _MOST_LOG_BYTES else "ab") as output:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "lifexl.addin.worker", str(folder)],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=sys.prefix,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
                creationflags=flags,
            )
    except OSError:
        return None

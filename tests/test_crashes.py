"""A crash of LibreOffice, or of its bridge, costs one more try of one test. It hides no failure."""

import subprocess
import sys

from tests.support import needs

TESTS = """
import os, signal
from pathlib import Path
from tests.conftest import office

def is_first_try(name):
    mark = Path(__file__).with_name(name)
    return not mark.exists() and not mark.touch()

def test_a_failure_is_a_failure():
    assert not is_first_try("failure")

def test_every_try_crashes():
    os._exit(134)

def test_the_bridge_aborts():
    if is_first_try("bridge"):
        os._exit(134)

def test_libreoffice_crashes(office):
    if is_first_try("office"):
        os.killpg(office.process.pid, signal.SIGKILL)
        office.process.wait()
    assert office.desktop.getComponents() is not None
"""


def test_only_a_crash_is_tried_again_and_only_once(tmp_path):
    needs.libreoffice()
    (tmp_path / "test_these.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "-p", "tests.support.crashes", "-n", "1", "--max-worker-restart", "9"]
    command += ["-p", "no:cacheprovider", "--basetemp", tmp_path / "temp", tmp_path / "test_these.py"]
    printed = subprocess.run(command, cwd=needs.ROOT, capture_output=True, text=True, timeout=300).stdout
    assert "2 failed, 2 passed, 3 crashed" in printed, printed
    assert "Tried again after a crash" in printed

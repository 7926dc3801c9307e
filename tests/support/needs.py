"""What a test may need besides the checkout: another program, ../shared, or time.

A test that needs something missing skips, except in CI, where it fails. Only a full run uses other programs and
../shared, so that the usual run is short on every computer.
"""

import ctypes
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.office import import_uno

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
SCRIPTS = Path(sysconfig.get_path("scripts"))  # where pip puts commands

IS_CI = bool(os.environ.get("LIFEXL_TEST_ALL"))

# tests/conftest.py sets this from pytest's options, before any test file is imported.
is_full = True


def rounds(full):
    """How many random cases a search for faults tries: all of them in a full run, and otherwise a tenth."""
    return full if is_full else max(full // 10, 2)


def full_run(reason):
    if not is_full:
        pytest.skip(f"{reason}, so only --full runs it")


def lacking(what):
    if IS_CI:
        pytest.fail(f"{what} is missing, and LIFEXL_TEST_ALL forbids skipping")
    pytest.skip(f"needs {what}")


def program(name):
    """The programs that the tests use are Linux's, so on Windows there is nothing to install."""
    if sys.platform == "win32":
        pytest.skip(f"runs on Linux, with {name}")
    found = shutil.which(name) or lacking(f"the program {name}")
    full_run(f"uses the program {name}")
    return found


def shared(name):
    if not (SHARED / name).exists():
        lacking(f"../shared/{name}" if SHARED.exists() else "../shared")
    full_run("uses ../shared")
    return SHARED / name


def libreoffice():
    program("soffice")
    try:
        import_uno()
    except (ImportError, SystemError):
        lacking("python3-uno, for this version of Python")


def is_wine():
    return sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")


def wine():
    """The stand-in Excel takes Excel's place in the registry, so it never runs on Windows itself."""
    if sys.platform != "win32":
        pytest.skip("runs under Wine: .ci/windows")
    if not is_wine():
        lacking("Wine, in place of Windows")


windows_only = pytest.mark.skipif(sys.platform != "win32", reason="runs on Windows")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or permissions")

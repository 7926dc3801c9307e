"""Things that a plain clone lacks. A test that needs one skips, except in CI, where it fails."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.office import import_uno

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"

uses_programs = True  # unless pytest is given --without-programs


def lacking(what):
    if os.environ.get("LIFEXL_TEST_ALL"):
        pytest.fail(f"{what} is missing, and LIFEXL_TEST_ALL forbids skipping")
    pytest.skip(f"needs {what}")


def program(name):
    """The programs that the tests use are Linux's, so on Windows there is nothing to install."""
    if sys.platform == "win32":
        pytest.skip(f"runs on Linux, with {name}")
    if not uses_programs:
        pytest.skip("--without-programs")
    return shutil.which(name) or lacking(f"the program {name}")


def shared(name):
    return SHARED / name if (SHARED / name).exists() else lacking(f"../shared/{name}")


def libreoffice():
    program("soffice")
    try:
        import_uno()
    except (ImportError, SystemError):
        lacking("python3-uno, for this version of Python")


def wine():
    """The stand-in Excel takes Excel's place in the registry, so it never runs on Windows itself."""
    if sys.platform != "win32":
        pytest.skip("runs under Wine: .ci/windows")
    import ctypes

    if not hasattr(ctypes.windll.ntdll, "wine_get_version"):
        lacking("Wine, in place of Windows")


windows_only = pytest.mark.skipif(sys.platform != "win32", reason="runs on Windows")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or permissions")

"""Checking and saving the files that a command makes from its input: an export, a key, a chart or a class's marks."""

import os
from pathlib import Path

from lifexl.errors import UsageError
from lifexl.storage import files, undo
from lifexl.storage.editing import check_not_open
from lifexl.storage.targets import as_path, is_path


def check(path: Path, target: object) -> None:
    """Raise if `path` cannot be written, or is the `target` that is being read."""
    if is_path(target) and files.same_file(as_path(target), path):
        raise UsageError(f"{path} is the file being read. Give the output another name.")
    files.check_writable(path)


def check_key(path: Path, worksheet: Path) -> None:
    """Raise unless `path` is an .xlsx name other than the worksheet's.

    The names are compared as well as the files, because neither file need exist yet.
    """
    if path.suffix.lower() != ".xlsx":
        raise UsageError(f"The key is a workbook, so end {path} in .xlsx.")
    if os.path.realpath(path).casefold() == os.path.realpath(worksheet).casefold() or files.same_file(path, worksheet):
        raise UsageError(f"{path} is the worksheet itself. Give the key another name.")


def save(path: Path, chunks: list[bytes]) -> list[str]:
    """Save the file and return notes. A file that it replaces is kept for undo."""
    return check_not_open(path, force=True) + undo.save(path, chunks)

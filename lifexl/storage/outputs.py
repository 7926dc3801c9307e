"""Files that a command makes without changing what it reads: an export, a key, a chart or a class's marks."""

import os
from pathlib import Path

from lifexl.errors import UsageError
from lifexl.storage import files, undo
from lifexl.storage.editing import check_not_open
from lifexl.storage.targets import as_path, is_path


def check(path: Path, target: object) -> None:
    """Refuse a `path` that cannot be written, or that is the `target` which is being read."""
    if is_path(target) and files.same_file(as_path(target), path):
        raise UsageError(f"{path} is the file being read. Give the output another name.")
    files.check_writable(path)


def check_key(path: Path, worksheet: Path) -> None:
    """Neither file need exist yet, so their names are compared too."""
    if path.suffix.lower() != ".xlsx":
        raise UsageError(f"The key is a workbook, so end {path} in .xlsx.")
    if os.path.realpath(path).casefold() == os.path.realpath(worksheet).casefold() or files.same_file(path, worksheet):
        raise UsageError(f"{path} is the worksheet itself. Give the key another name.")


def save(path: Path, chunks: list[bytes]) -> list[str]:
    """Return notes. A file that is replaced is kept for undo."""
    return check_not_open(path, force=True) + undo.save(path, chunks)

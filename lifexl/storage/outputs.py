"""The files that a command makes besides the one that it changes: a copy, an export, a key, a chart or a class's marks.

An output replaces a file only if lifexl wrote that file as an output, and nothing has changed it since. So a script can
run twice, and a slip of the hand costs nothing. Each output leaves a *receipt* in the user's cache: an empty file that
is named by a digest of the output's path and contents.
"""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from lifexl.board.board import check_obstacles
from lifexl.errors import FileError, UsageError
from lifexl.messages import Option, Remedy
from lifexl.sheet.protocol import Obstacle
from lifexl.storage import files, permissions, undo

MOST_RECEIPTS = 5000


class Outputs:
    """The outputs of one command, which are checked at once and saved later.

    `inputs` are the targets that the command reads. No output is more readable than any of them.
    """

    def __init__(self, paths: Sequence[Path], force: bool, inputs: Sequence[object] = ()) -> None:
        self._paths, self._force = paths, force
        self.originals = permissions.originals(*inputs)
        self._found = list(map(files.fingerprint, paths))
        self._notes = self._check()

    def _check(self) -> list[str]:
        """Raise unless every output may be written. Return a note on each thing that `force` overrides."""
        notes = []
        for path in self._paths:
            files.check_writable(path)
            notes += check_not_open(path, self._force)
            if _is_free(path):
                continue
            if not self._force:
                raise FileError(
                    "already exists, and lifexl did not write it as it is now.",
                    "Choose another name",
                    Remedy("add ", Option("force", True), " to replace it"),
                    subject=path,
                )
            notes.append(f"the earlier {path} was replaced")
        return notes

    def save(self, contents: Sequence[list[bytes]]) -> list[str]:
        """Save all of the outputs or none, and return notes. Each file that they replace is kept for undo."""
        is_as_found = list(map(files.fingerprint, self._paths)) == self._found
        notes = list(self._notes) if is_as_found else self._check()
        made = dict(zip(self._paths, contents, strict=True))
        with ExitStack() as stack:
            for path, chunks in made.items():
                digest = undo.digest(chunks)
                _leave_receipt(path, digest)
                notes += stack.enter_context(undo.keeping(path, digest))
            files.save_together(made, self.originals)
        return notes


def check_not_read(path: Path, target: object) -> None:
    """Raise if `path` is the `target` that is being read. Not even `force` replaces that."""
    if any(source.path and files.same_file(source.path, path) for source in permissions.originals(target)):
        raise UsageError(f"{path} is the file being read. Give the output another name.")


def check_key(path: Path, worksheet: Path) -> None:
    """Raise unless `path` is an .xlsx name other than the worksheet's.

    The names are compared as well as the files, because neither file need exist yet.
    """
    if path.suffix.lower() != ".xlsx":
        raise UsageError(f"The key is a workbook, so end {path} in .xlsx.")
    if os.path.realpath(path).casefold() == os.path.realpath(worksheet).casefold() or files.same_file(path, worksheet):
        raise UsageError(f"{path} is the worksheet itself. Give the key another name.")


def check_not_open(path: Path, force: bool) -> list[str]:
    """Raise if a spreadsheet program seems to have `path` open. With `force`, return a note instead."""
    owner = files.owner_file(path)
    if owner is None:
        return []
    cause = f"seems to be open in Excel or LibreOffice, since {owner.name} lies beside it"
    remedies = ("Close it there", "delete that file if a crash left it")
    return check_obstacles([Obstacle(cause, remedies, f"{path} {cause}")], str(path), force)


def _is_free(path: Path) -> bool:
    """Return whether nothing would be lost by writing `path`: it is missing, empty, or an unchanged output."""
    if not os.path.exists(path) or not (size := path.stat().st_size):
        return True
    with suppress(OSError):
        return size <= files.MAX_FILE_BYTES and _receipt(path, undo.digest([path.read_bytes()])).exists()
    return False


def _receipt(path: Path, digest: str) -> Path:
    return files.cache_folder() / "outputs" / undo.digest([undo.key(path).encode(), digest.encode()])


def _leave_receipt(path: Path, digest: str) -> None:
    """Record an output. If that fails, the only cost is that replacing the output will need `force`."""
    receipt = _receipt(path, digest)
    with suppress(OSError):
        files.make_private_folder(receipt.parent)
        receipt.touch()
        if len(names := os.listdir(receipt.parent)) > MOST_RECEIPTS:
            for old in sorted(map(receipt.with_name, names), key=os.path.getmtime)[: len(names) // 2]:
                old.unlink()

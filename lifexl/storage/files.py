"""Reading, locking and saving files. A save is atomic: the file is always wholly old or wholly new."""

import errno
import os
import stat
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from lifexl.errors import FileError
from lifexl.messages import Command, Option, Remedy

MAX_FILE_BYTES = 1 << 30
_MAX_PIPE_BYTES = 64 << 20
LOCK_SECONDS = 120  # how long to wait for another run of lifexl
HELD_SECONDS = 4  # how long to wait for another program to release a file, on Windows

_SAVE_ELSEWHERE = Remedy("save elsewhere with ", Option("output", "OUT"))
# Windows error codes. A folder counts as not empty while a file that was deleted from it is still open.
_SHARING_VIOLATION = 32
_FOLDER_NOT_EMPTY = 145
_DISK_FULL = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}

_T = TypeVar("_T")


def with_retries(action: Callable[[], _T]) -> _T:
    """Call `action`. On Windows, retry for a few seconds, because a virus scanner or sync client may hold the file."""
    deadline = time.monotonic() + HELD_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        try:
            return action()
        except OSError as error:
            if not isinstance(error, PermissionError) and getattr(error, "winerror", None) != _FOLDER_NOT_EMPTY:
                raise
        time.sleep(0.05)
    return action()


def read(path: Path) -> bytes:
    """Return the file's bytes. Raise a FileError if it is missing, unreadable, empty or too large."""
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder. Give the name of a file in it.")
        with with_retries(lambda: path.open("rb")) as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_FILE_BYTES:
                raise FileError(f"{path} is over the limit of 1 GB. Copy the board to a workbook of its own.")
            data = file.read(size or _MAX_PIPE_BYTES)  # A pipe has no size.
            if not size and file.read(1):
                raise FileError(f"{path} is a pipe that gives over 64 MB. Save its contents to a file first.")
    except PermissionError:
        raise FileError(
            f"{path} cannot be read: permission is denied. Close it in other programs, or check who owns it."
        ) from None
    except (OSError, ValueError) as error:
        # Windows calls a name with a wildcard in it invalid.
        if isinstance(error, FileNotFoundError) or (set(path.name) & set("*?") and not os.path.lexists(path)):
            raise FileError(
                "does not exist.", "Check the name", Remedy("make it with: ", Command("new")), subject=path
            ) from None
        raise FileError(f"{path} cannot be read: {_reason(error)}. Check the name and the drive.") from None
    if not data:
        raise FileError(f"{path} is empty (0 bytes). Download or save it again, or restore a backup.")
    return data


def same_file(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return False


def owner_file(path: Path) -> Path | None:
    """Return the lock file that Excel or LibreOffice keeps beside a workbook while it is open, or None."""
    for place in (path, _real(path)):
        for name in (f"~${place.name}", f".~lock.{place.name}#"):
            if os.path.lexists(place.parent / name):
                return place.parent / name
    return None


def fingerprint(path: Path) -> tuple[int, int, int] | None:
    """Return a value that changes whenever the file is saved, or None if the file cannot be reached."""
    try:
        info = path.stat()
    except OSError:
        return None
    return info.st_ino, info.st_size, info.st_mtime_ns


def check_writable(path: Path) -> None:
    real = _real(path)
    if os.path.isdir(real):
        raise FileError(f"{path} is a folder. Give a name for the file.")
    if not os.path.isdir(real.parent):
        raise FileError(f"The folder of {path} does not exist. Make it first, or choose another.")
    if os.path.exists(real):
        if not real.is_file():
            raise FileError(f"{path} is not an ordinary file. Choose another name.")
        if not (real.stat().st_mode & 0o222 and os.access(real, os.W_OK)):
            raise FileError("is read-only.", "Make it writable", _SAVE_ELSEWHERE, subject=path)
        _check_not_held(path)


def _check_not_held(path: Path) -> None:
    """Raise if another program has the file open on Windows.

    No option overrides this, because Windows lets nothing replace a file that Excel has open.
    """
    if sys.platform == "win32":
        import _winapi

        def open_exclusively() -> None:
            right_to_delete, no_sharing = 0x10000, 0
            _winapi.CloseHandle(
                _winapi.CreateFile(str(path), right_to_delete, no_sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
            )

        try:
            with_retries(open_exclusively)
        except OSError as error:
            if error.winerror == _SHARING_VIOLATION:
                cause = "is open in Excel or another program."
                raise FileError(cause, "Close it there", _SAVE_ELSEWHERE, subject=path) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock on `path`, after waiting until no other run of lifexl is changing it.

    The lock file is in the user's cache, so that nothing is left beside the workbook. A change that the lock does not
    prevent, such as another user's run, is caught by `save` before the rename.
    """
    import filelock
    import platformdirs

    slot = zlib.crc32(os.fsencode(_real(path)).lower()) % 4096  # paths share slots, so that lock files do not pile up
    lock = filelock.FileLock(platformdirs.user_cache_path("lifexl", appauthor=False) / f"locks/{slot}.lock")
    try:
        lock.acquire(timeout=LOCK_SECONDS, poll_interval=0.02)
    except filelock.Timeout:
        raise FileError(f"Another run of lifexl is still changing {path}. Try again when it ends.") from None
    except (OSError, NotImplementedError):
        pass
    try:
        yield
    finally:
        lock.release()


def save(path: Path, chunks: Iterable[bytes], unchanged_since: tuple[int, int, int] | None = None) -> None:
    """Write a temporary file beside `path`, flush it, and rename it over `path`. A symlink is followed.

    `unchanged_since` is a `fingerprint`. If the file no longer has it, raise and leave the file alone.
    """
    check_writable(path)
    real = _real(path)
    prefix = f".lifexl-{zlib.crc32(os.fsencode(real.name)):08x}-"
    temporary = real.with_name(f"{prefix}{os.urandom(4).hex()}.tmp")

    def rename() -> None:
        if unchanged_since and fingerprint(real) != unchanged_since:
            raise FileError(f"{path} was saved by another program meanwhile, and is left so. Try again.")
        os.replace(temporary, real)

    try:
        with temporary.open("xb") as file:
            _copy_permissions(real, temporary)
            _copy_attributes(real, temporary)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        with_retries(rename)
    except OSError as error:
        raise _not_saved(path, error) from None
    finally:
        with suppress(OSError):
            with_retries(temporary.unlink)
    if unchanged_since:
        with suppress(OSError):  # remove the temporary files of runs that were killed
            for leftover in real.parent.glob(f"{prefix}*.tmp"):
                leftover.unlink()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _copy_permissions(source: Path, target: Path) -> None:
    with suppress(OSError):
        info = source.stat()
        target.chmod(stat.S_IMODE(info.st_mode))
        if sys.platform != "win32":
            os.chown(target, -1, info.st_gid)
            os.chown(target, info.st_uid, -1)


def _copy_attributes(source: Path, target: Path) -> None:
    """Copy tags, access lists, and the mark on a downloaded file that makes Excel block its macros."""
    with suppress(OSError, AttributeError):
        if sys.platform == "win32":
            _copy_access_list(source, target)
            mark = Path(f"{source}:Zone.Identifier").read_bytes()
            Path(f"{target}:Zone.Identifier").write_bytes(mark)
        elif sys.platform == "darwin":
            import ctypes

            access_list, attributes = 1, 4  # the flags of copyfile(3)
            ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(target), None, access_list | attributes)
        else:
            for name in os.listxattr(source):
                os.setxattr(target, name, os.getxattr(source, name))


def _copy_access_list(source: Path, target: Path) -> None:
    """Copy a Windows access list, because a new file inherits its folder's, which may let in more people."""
    if sys.platform == "win32":
        import ctypes

        security, access_list = ctypes.windll.advapi32, 4
        descriptor, needed = ctypes.create_string_buffer(1 << 17), ctypes.c_ulong()
        if security.GetFileSecurityW(str(source), access_list, descriptor, len(descriptor), ctypes.byref(needed)):
            security.SetFileSecurityW(str(target), access_list, descriptor)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _not_saved(path: Path, error: OSError) -> FileError:
    if error.errno in _DISK_FULL:
        why, remedy = "the disk is full", "Free some space"
    elif isinstance(error, PermissionError):
        why, remedy = "it is open in Excel or another program, or its folder is read-only", "Close it"
    else:
        why, remedy = _reason(error), "Check the drive"
    return FileError(f"was not saved, and is as it was: {why}.", remedy, _SAVE_ELSEWHERE, subject=path)

"""Reading and saving files, so that a file is always the old one or the new one, whole."""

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
LOCK_SECONDS = 120
HELD_SECONDS = 4

_SAVE_ELSEWHERE = Remedy("save elsewhere with ", Option("output", "OUT"))
_IN_USE = 32
_FOLDER_NOT_EMPTY = 145  # while a file in it that has been deleted is still open
_FULL = {errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", errno.ENOSPC)}

_T = TypeVar("_T")


def patiently(action: Callable[[], _T]) -> _T:
    """On Windows a virus scanner or a sync client holds a file for a moment, so try again for a few seconds."""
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
    try:
        if path.is_dir():
            raise FileError(f"{path} is a folder. Give the name of a file in it.")
        with patiently(lambda: path.open("rb")) as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_FILE_BYTES:
                raise FileError(f"{path} is over the limit of 1 GB. Copy the board to a workbook of its own.")
            data = file.read(size or MAX_FILE_BYTES >> 4)  # a pipe has no size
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
    """The marker that Excel or LibreOffice keeps beside a workbook while it is open."""
    for place in (path, _real(path)):
        for name in (f"~${place.name}", f".~lock.{place.name}#"):
            if os.path.lexists(place.parent / name):
                return place.parent / name
    return None


def fingerprint(path: Path) -> tuple[int, int, int] | None:
    """Something that differs once the file has been saved again."""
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
    """Windows lets nothing replace a file that Excel has open, so no option gets round this."""
    if sys.platform == "win32":
        import _winapi

        def open_alone() -> None:
            right_to_delete, no_sharing = 0x10000, 0
            _winapi.CloseHandle(
                _winapi.CreateFile(str(path), right_to_delete, no_sharing, 0, _winapi.OPEN_EXISTING, 0, 0)
            )

        try:
            patiently(open_alone)
        except OSError as error:
            if error.winerror == _IN_USE:
                cause = "is open in Excel or another program."
                raise FileError(cause, "Close it there", _SAVE_ELSEWHERE, subject=path) from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other run of lifexl is changing `path`.

    The lock is kept in the user's cache, so that nothing is left beside the workbook. Whatever it
    does not cover, such as another user's run, is caught by `save` before the rename.
    """
    import filelock
    import platformdirs

    slot = zlib.crc32(os.fsencode(_real(path)).lower()) % 4096  # so that lock files do not pile up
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
    """Write a temporary file beside `path`, flush it and rename it. A symlink is followed."""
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
        patiently(rename)
    except OSError as error:
        raise _not_saved(path, error) from None
    finally:
        with suppress(OSError):
            patiently(temporary.unlink)
    if unchanged_since:
        with suppress(OSError):  # what a killed run left behind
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
    """Tags, access lists, and the mark of a download, which is what makes Excel block its macros."""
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
    """On Windows a new file has its folder's, which may let in more people."""
    if sys.platform == "win32":
        import ctypes

        security, access_list = ctypes.windll.advapi32, 4
        descriptor, needed = ctypes.create_string_buffer(1 << 17), ctypes.c_ulong()
        if security.GetFileSecurityW(str(source), access_list, descriptor, len(descriptor), ctypes.byref(needed)):
            security.SetFileSecurityW(str(target), access_list, descriptor)


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def _not_saved(path: Path, error: OSError) -> FileError:
    if error.errno in _FULL:
        why, remedy = "the disk is full", "Free some space"
    elif isinstance(error, PermissionError):
        why, remedy = "it is open in Excel or another program, or its folder is read-only", "Close it"
    else:
        why, remedy = _reason(error), "Check the drive"
    return FileError(f"was not saved, and is as it was: {why}.", remedy, _SAVE_ELSEWHERE, subject=path)

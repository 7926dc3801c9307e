"""Who may read a saved file. It keeps the permissions of the file that it replaces, and is no more readable than its
originals, which are the files that it was made from.
"""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_ACCESS_LIST = 4  # what Windows' functions for a file's security are asked to get or set
_NOT_INHERITED = 0x1000  # the flag of an access list that ignores its folder's


class Original(NamedTuple):
    """The permissions of a file that another is made from. Only Windows has an `access_list`."""

    mode: int
    group: int
    access_list: bytes | None = None


def originals(*names: object) -> list[Original]:
    """Return the permissions of each of `names` that is a file. Patterns, arrays and sheets have none.

    Permissions that several of the files share are listed once.
    """
    found = ((path.stat(), _access_list(path, only_with=_NOT_INHERITED)) for path in files_among(*names))
    return list(dict.fromkeys(Original(info.st_mode, info.st_gid, access_list) for info, access_list in found))


def files_among(*names: object) -> list[Path]:
    return [Path(name) for name in names if isinstance(name, str | os.PathLike) and os.path.isfile(name)]


def carry_over(replaced: Path, new: Path) -> None:
    """Give `new` the owner, permissions and tags of `replaced`, if that exists.

    The tags include the mark on a downloaded file that makes Excel block its macros.
    """
    with suppress(OSError):
        info = replaced.stat()
        new.chmod(stat.S_IMODE(info.st_mode))
        if sys.platform != "win32":
            os.chown(new, -1, info.st_gid)
            os.chown(new, info.st_uid, -1)
    with suppress(OSError, AttributeError):
        if sys.platform == "win32":
            _set_access_list(new, _access_list(replaced))
            mark = Path(f"{replaced}:Zone.Identifier").read_bytes()
            Path(f"{new}:Zone.Identifier").write_bytes(mark)
        elif sys.platform == "darwin":
            import ctypes

            access_list, attributes = 1, 4  # the flags of copyfile(3)
            ctypes.CDLL(None).copyfile(os.fsencode(replaced), os.fsencode(new), None, access_list | attributes)
        else:
            for name in os.listxattr(replaced):
                os.setxattr(new, name, os.getxattr(replaced, name))


def limit(new: Path, sources: Iterable[Original]) -> None:
    """Keep `new` from everyone who may not read all of `sources`. Its owner loses no right."""
    for source in sources:
        with suppress(OSError):  # some disks have no permissions
            if sys.platform == "win32":
                _set_access_list(new, source.access_list)
            else:
                info = new.stat()
                reads_as = stat.S_IRGRP if info.st_gid == source.group else stat.S_IROTH
                allowed = stat.S_IRWXG * bool(source.mode & reads_as) | stat.S_IRWXO * bool(source.mode & stat.S_IROTH)
                new.chmod(info.st_mode & (stat.S_IRWXU | allowed))


def _access_list(path: Path, only_with: int = 0) -> bytes | None:
    """Return a file's Windows access list, if it has the flags `only_with`."""
    if sys.platform == "win32":
        import ctypes

        descriptor, needed = ctypes.create_string_buffer(1 << 17), ctypes.c_ulong()
        is_read = ctypes.windll.advapi32.GetFileSecurityW(
            str(path), _ACCESS_LIST, descriptor, len(descriptor), ctypes.byref(needed)
        )
        if is_read and int.from_bytes(descriptor.raw[2:4], "little") & only_with == only_with:
            return descriptor.raw
    return None


def _set_access_list(path: Path, access_list: bytes | None) -> None:
    """Give a file this access list, in place of the one that a new file inherits from its folder."""
    if sys.platform == "win32" and access_list:
        import ctypes

        ctypes.windll.advapi32.SetFileSecurityW(str(path), _ACCESS_LIST, ctypes.create_string_buffer(access_list))

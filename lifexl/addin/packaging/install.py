"""Putting the add-in where Excel loads it, and taking it away again."""

import compileall
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import util
from pathlib import Path

from lifexl.addin.commands import COMMANDS
from lifexl.addin.packaging import build
from lifexl.addin.queue import PressQueue
from lifexl.addin.settings import ADDIN_FILE, Places, Settings, check_frame_ms
from lifexl.addin.worker.serving import stop_worker
from lifexl.errors import FileError, LifeError, UsageError, suggestion
from lifexl.storage import files
from lifexl.workbook.shortcuts import DEFAULT_KEYS, parse_key


def chosen_keys(choices: Iterable[str], keys: dict[str, str]) -> dict[str, str]:
    """Return `keys` as changed by choices such as `step=Ctrl+Shift+Y`, `back=none` and `step=default`."""
    keys, names = dict(keys), [command.name for command in COMMANDS]
    for choice in choices:
        name, equals, key = (part.strip() for part in choice.partition("="))
        name = {"start": "run", "stop": "run"}.get(name.lower(), name.lower())
        if not equals or name not in names:
            raise UsageError(
                f"--key takes COMMAND=KEY, such as step=Ctrl+Shift+Y, not {choice!r}.{suggestion(name, names)} "
                f"The commands are: {', '.join(names)}."
            )
        keys[name] = DEFAULT_KEYS.get(name, "none") if key.lower() == "default" else key
    keys = {name: parse_key(str(key)) for name, key in keys.items() if name in names and str(key).lower() != "none"}
    for key in set(keys.values()):
        if len(both := [name for name in keys if keys[name] == key]) > 1:
            raise UsageError(f"{key} would run both {' and '.join(both)}. Give one of them another --key.")
    return keys


def addin_for(places: Places, interpreter: str, keys: dict[str, str]) -> bytes:
    recipe = build.Build(places.system, _for_vba(interpreter), Path(_for_vba(str(places.own))), keys)
    return build.addin_bytes(build.modules(recipe), keys)


def install(places: Places, interpreter: str, key_choices: Iterable[str] = (), frame_ms: int | None = None) -> Settings:
    """Build and install the add-in. The keys and the speed of an earlier install are kept, unless they are given."""
    old = Settings.load(places.own)
    keys = chosen_keys(key_choices, old.keys)
    frame_ms = old.frame_ms if frame_ms is None else check_frame_ms(frame_ms)
    addin = places.addin()
    if places.system == "win32" and re.search(r"%.*%", interpreter):
        raise LifeError(f"Windows would take part of {interpreter} for a variable. Move Python to a path with no %.")
    settings = replace(old, keys=keys, frame_ms=frame_ms, interpreter=interpreter, xlwings=build.xlwings_version())
    with _explaining_os_errors(places):
        stop_worker(queue := PressQueue(places.own))
        _renew_queue(queue)
        data = addin_for(places, interpreter, keys)
        if places.scripts:
            script = places.scripts / script_name(settings.xlwings)
            if not script.exists():
                settings = replace(settings, own_script=script.name)
            places.scripts.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(build.xlwings_file(script.name), script)
        addin.parent.mkdir(parents=True, exist_ok=True)
        _save_addin(addin, data)
        settings.save(places.own)
    warm_up(places.own)
    return settings


def uninstall(places: Places) -> bool:
    """Remove the add-in with its history and settings. Return whether there was an add-in to remove."""
    addin, script = places.addin(), Path(Settings.load(places.own).own_script).name
    was_there = addin.exists()
    with _explaining_os_errors(places):
        if places.own.is_dir():
            stop_worker(PressQueue(places.own))
        files.with_retries(lambda: addin.unlink(missing_ok=True))
        if places.scripts and script:
            (places.scripts / script).unlink(missing_ok=True)
        if places.own.is_dir():
            files.with_retries(lambda: shutil.rmtree(places.own))  # a worker's log is open until its very end
    return was_there


def script_name(version: str) -> str:
    return f"xlwings-{version}.applescript"


def _renew_queue(queue: PressQueue) -> None:
    """Make the queue folder anew, because one that was made from an administrator's prompt may shut Excel out."""
    shutil.rmtree(queue.presses, ignore_errors=True)
    PressQueue(queue.folder)


@contextmanager
def _explaining_os_errors(places: Places) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedies = ["Quit Excel, and any other program that has it open, and try again"]
        if places.system == "darwin":
            remedies.append("Also allow the terminal to use other apps' data when macOS asks")
        cause = f"cannot be changed: {str(error.strerror).rstrip('.')}."
        raise FileError(cause, *remedies, subject=error.filename or places.own) from None


def _save_addin(path: Path, data: bytes) -> None:
    try:
        files.save(path, [data])
    except FileError:
        raise FileError(f"{path} cannot be written. Quit Excel, check that the disk has room, and try again.") from None
    if "PythonSoftwareFoundation" in os.path.realpath(path):
        path.unlink()
        raise FileError(
            "Python from the Microsoft Store writes to a private copy of AppData, which Excel does not see. "
            f"Run lifexl addin build -o {ADDIN_FILE}, and copy that file to {path.parent} in Explorer."
        )


def _for_vba(path: str) -> str:
    """Return `path`, or its short (8.3) form if need be: VBA's file statements know only the system's code page."""
    if sys.platform == "win32":
        try:
            path.encode("mbcs", "strict")
        except UnicodeEncodeError:
            import ctypes

            short = ctypes.create_unicode_buffer(32768)
            if ctypes.windll.kernel32.GetShortPathNameW(path, short, len(short)):
                return short.value
    return path


def warm_up(folder: Path) -> None:
    """Write the COM wrappers and compile the modules now, so that the first press does not have to."""
    if sys.platform == "win32":  # if this fails, so will the first press, which says why
        subprocess.run(
            [sys.executable, "-P", "-m", "lifexl.addin.worker.loading", folder], capture_output=True, check=False
        )
        compileall.compile_dir(folder / "gen_py", quiet=2)
    for package in ("lifexl", "xlwings", "numpy", "filelock", "openpyxl"):
        spec = util.find_spec(package)
        for modules in (spec.submodule_search_locations or ()) if spec else ():
            compileall.compile_dir(modules, quiet=2, rx=re.compile(r"[/\\](tests|f2py|distutils)[/\\]"))

"""Running one command on several files. A failure does not stop the rest, and the exit status is the worst of them."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from lifexl.cli import options
from lifexl.cli.output import print_error, print_json, progress_bar, report
from lifexl.cli.wording import COMMAND_LINE
from lifexl.errors import LifeError, UsageError
from lifexl.messages import Option, Remedy

if TYPE_CHECKING:
    from lifexl.ops.result import Result


def expanded(arguments: Sequence[str]) -> list[str]:
    """Return each file that `arguments` name, once. Wildcards are expanded here, because Windows' shells do not."""
    names: dict[str, str] = {}
    for argument in arguments:
        has_wildcards = not os.path.lexists(argument) and "\n" not in argument and set(argument) & set("*?[")
        matches = sorted(glob.glob(argument)) if has_wildcards else []
        for name in matches or [argument]:
            # A wildcard also matches the ~$ lock file that Excel keeps beside an open workbook.
            if not (os.path.basename(name).startswith("~$") and (matches or len(arguments) > 1)):
                names.setdefault(os.path.normcase(os.path.realpath(name)), name)
    return list(names.values())


def _check_are_files(names: Sequence[str], given: dict[str, Any], is_looking: bool) -> None:
    """Refuse an argument that was meant for an option, as in `step book.xlsx 5`, before any file is changed."""
    for name in (name for name in names if len(names) > 1 and not os.path.lexists(name)):
        if "gens" in given and re.fullmatch(r"[\d_.,^e+]*\d", name) and name[0].isdigit():
            raise UsageError(
                f"{name} is not a file.", Remedy("For that many generations, write ", Option("gens", name))
            )
        if not is_looking and not re.search(r"\.[^\W\d]\w*$|[*?]", name):
            raise UsageError(f"{name} is not a file.", "If it is the value of an option, put the option before it")


def each_file(
    arguments: Sequence[str],
    given: dict[str, Any],
    as_json: bool,
    operation: Callable[..., "Result"],
    picture: Callable[[Any], object] | None = None,
    is_looking: bool = False,
) -> int:
    """Call `operation` on each file with the options `given`, print each result, and return the exit status.

    `picture` is called with each result before its line is printed. A command that `is_looking` changes no file, and
    takes patterns too.
    """
    names = expanded(arguments)
    _check_are_files(names, given, is_looking)
    is_many = names != list(arguments) or len(names) > 1
    for option in ("output", "chart"):
        if len(names) > 1 and given.get(option) is not None:
            cause = f"{COMMAND_LINE.option(Option(option))} names one file, and there are several to read."
            raise UsageError(cause, "Leave it out", "take them one at a time")
    worst = 0
    for name in names:
        try:
            with progress_bar(given.get("gens")) as progress:
                result = operation(
                    name, **options.without_unset(given), **({"progress": progress} if "gens" in given else {})
                )
            report(result, as_json, picture, name if is_many else None)
        except LifeError as error:
            worst = max(worst, print_error(error))
            if as_json and is_many:
                print_json({"file": name, "error": COMMAND_LINE.sentences(error.message)})
    return worst

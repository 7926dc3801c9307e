"""One command over several files. A failure does not stop the rest, and the exit status is the worst."""

import glob
import os
from collections.abc import Callable, Sequence

from lifexl.cli.output import explain, print_json
from lifexl.cli.wording import COMMAND_LINE
from lifexl.errors import LifeError


def expanded(arguments: Sequence[str]) -> list[str]:
    """Each file once. Wildcards are expanded here, since Windows' shells leave that to the program."""
    names: dict[str, str] = {}
    for argument in arguments:
        has_wildcards = not os.path.lexists(argument) and "\n" not in argument and set(argument) & set("*?[")
        matches = sorted(glob.glob(argument)) if has_wildcards else []
        for name in matches or [argument]:
            # Beside an open workbook, a wildcard also matches the marker that Excel keeps for it.
            if not (os.path.basename(name).startswith("~$") and (matches or len(arguments) > 1)):
                names.setdefault(os.path.normcase(os.path.realpath(name)), name)
    return list(names.values())


def each_file(names: Sequence[str], as_json: bool, command: Callable[[str], None]) -> int:
    worst = 0
    for name in names:
        try:
            command(name)
        except LifeError as error:
            worst = max(worst, explain(error))
            if as_json:
                print_json({"file": name, "error": COMMAND_LINE.sentences(error.message)})
    return worst

"""The exceptions that lifexl raises, and helpers for their messages.

Every refusal is a LifeError, whose message names the cause and the remedies.
"""

import difflib
from collections.abc import Iterable
from typing import Any

from lifexl.messages import PYTHON, Message, Remedy


class LifeError(Exception):
    """Something that lifexl cannot do. Nothing has been written when this is raised.

    `str(error)` is worded for Python callers. Other front ends put `error.message` into their own words.
    """

    def __init__(self, cause: object = "", *remedies: Remedy | str, subject: object = "") -> None:
        self.message = Message(str(cause), remedies, str(subject))
        super().__init__(PYTHON.sentences(self.message))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), self.args), vars(self)


def _unpickled(kind: type[LifeError], args: tuple[Any, ...]) -> LifeError:
    """Rebuild an error without calling __init__, because its arguments differ from class to class."""
    error = kind.__new__(kind)
    error.args = args
    return error


class UsageError(LifeError, ValueError):
    """A wrong argument: a bad rule, size, address or option."""


class FileError(LifeError):
    """A file that cannot be read or saved."""


class BoardError(LifeError):
    """A board that cannot be found, read or changed."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the choices nearest to `word`, or "" if none is near."""
    folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(word.casefold(), folded, n=2, cutoff=0.65)
    near = near or [choice for choice in folded if len(word) > 2 and word.casefold() in choice][:3]
    return f" Did you mean {' or '.join(folded[choice] for choice in near)}?" if near else ""


def first_few(items: Iterable[str], total: int) -> str:
    """Join `items`, which are the first of `total` things, and count the rest: "a, b and 5 more"."""
    shown = list(items)
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")

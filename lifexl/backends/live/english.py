"""Talking English to Excel on Windows, as VBA does.

Each COM call names a language, and pywin32 always names the user's. Excel then reads and writes formulas, names and
number formats as that user types them: `=SUMME(A1;B1)`, `Z1S1`, `0,0%`. A Mac's Apple events are always in English.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_ENGLISH = 1033


class _InEnglish:
    """A proxy for pywin32's IDispatch object, which names English as the language of each call."""

    def __init__(self, dispatch: Any) -> None:
        self._dispatch = dispatch

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._dispatch, name)
        if name in ("Invoke", "InvokeTypes"):
            return lambda member, language, *rest: found(member, _ENGLISH, *rest)
        return found


@contextmanager
def in_english(thing: Any) -> Iterator[Any]:
    """Make calls on the xlwings object `thing` in English, but not calls on the objects that it returns.

    Meanwhile `thing` cannot be passed to Excel as an argument.
    """
    wrapper = getattr(thing.impl, "xl", None) if sys.platform == "win32" else None
    fields = getattr(getattr(wrapper, "_inner", wrapper), "__dict__", {})
    if "_oleobj_" not in fields:
        yield thing
        return
    usual = fields["_oleobj_"]
    fields["_oleobj_"] = _InEnglish(usual)
    try:
        yield thing
    finally:
        fields["_oleobj_"] = usual


def read(thing: Any, name: str) -> Any:
    with in_english(thing):
        return getattr(thing, name)


def write(thing: Any, name: str, value: object) -> None:
    with in_english(thing):
        setattr(thing, name, value)


def add_name(owner: Any, name: str, formula: str) -> Any:
    """Add a defined name with an English `formula` to `owner`, which is an xlwings Book or Sheet."""
    with in_english(owner.names) as names:
        return names.add(name, formula)

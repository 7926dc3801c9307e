"""A Book over a workbook that is open in Excel, through xlwings.

Each call to Excel takes milliseconds, so the book and its sheets cache every answer. A new LiveBook is made for each
command, except by the add-in, which keeps one for as long as `is_as_left` holds.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from lifexl.backends.live import calls, english, native
from lifexl.backends.live.sheet import LiveSheet
from lifexl.errors import BoardError
from lifexl.sheet.area import Area, split_reference
from lifexl.sheet.protocol import Book, Name, Sheet, Table

__all__ = ["LiveBook", "LiveSheet"]

_T = TypeVar("_T")


class LiveBook(Book):
    """A Book over the xlwings Book `xl`. `is_changed` says whether the current command has begun to change it."""

    def __init__(self, book: Any) -> None:
        self.xl = book
        self.is_changed = False
        self.title = self.query(lambda: book.name)
        self._names: dict[str, list[Name]] = {}
        self._name_count: int | None = None

    def query(self, question: Callable[[], _T]) -> _T:
        """Return Excel's answer to `question`.

        If Excel is busy, raise Busy. Once the command has changed something, wait instead, so that it can finish.
        """
        return calls.query(question, wait=self.is_changed)

    def query_or_default(self, question: Callable[[], _T], default: _T) -> _T:
        """Run `query`, but return `default` if an xlwings engine other than desktop Excel lacks what is asked for."""

        def attempt() -> _T:
            try:
                return question()
            except (NotImplementedError, AttributeError):
                if self.xl.app.engine.name == "excel":
                    raise
                return default

        return self.query(attempt)

    def change(self, action: Callable[[], _T]) -> _T:
        """Change the workbook, waiting for a busy Excel. `action` must be one call, or safe to repeat."""
        self.is_changed = True
        return calls.perform(action)

    def change_cells(self, action: Callable[[], object]) -> None:
        """Change cells as `change` does, except that a command's first change raises Busy instead of waiting.

        That is because the user may be typing into those very cells.
        """
        with suppress(calls.TimedOut):  # the change may yet be made, so the command must not start over
            calls.perform(action, wait=self.is_changed)
            self.is_changed = True
            return
        self.change(action)

    @cached_property
    def _sheets(self) -> list[LiveSheet]:
        return self.query(lambda: [LiveSheet(self, sheet.name) for sheet in self.xl.sheets])

    def sheets(self) -> list[Sheet]:
        return list(self._sheets)

    def tables(self) -> list[Table]:
        def read() -> list[Table]:
            found = ((sheet, table) for sheet in self.xl.sheets for table in sheet.tables)
            return [
                Table(table.name, sheet.name, area)
                for sheet, table in found
                for area in Area.parse_all(table.range.address)
            ]

        return self.query_or_default(read, [])

    def may_have_macros(self) -> bool:
        return True

    def names(self, prefix: str = "") -> list[Name]:
        def read() -> list[Name]:
            self._name_count = self._count_names()
            split = ((*split_reference(name.name), name) for name in self.xl.names)
            return [
                Name(text, scope, english.read(name, "refers_to") or "")
                for scope, text, name in split
                if text.lower().startswith(prefix)
            ]

        if prefix not in self._names:
            self._names[prefix] = self.query_or_default(read, [])
        return self._names[prefix]

    def forget_names(self) -> None:
        """Drop the cached names. Call this when a name is added other than by `define`."""
        self._names.clear()

    def _count_names(self) -> int:
        return len(self.xl.names.impl)  # xlwings' public count makes a call for each name

    def define(self, name: str, scope: str | None, text: str | None) -> None:
        def add() -> None:
            owner = self if scope is None else next(sheet for sheet in self._sheets if sheet.name == scope)
            english.add_name(owner.xl, name, f"={text}")

        def delete() -> None:
            for old in [old for old in self.xl.names if split_reference(old.name) == (scope, name)]:
                old.delete()

        if text is not None:
            self.change(add)
        elif any((old.name, old.scope) == (name, scope) for old in self.names(name[:4].lower())):
            self.change(delete)
        else:
            return
        self._note_name(name, scope, text)

    def _note_name(self, name: str, scope: str | None, text: str | None) -> None:
        """Update the cached names after `define`.

        A name that is already cached is updated in place, because some names change with each step. Any other change
        drops the cache.
        """
        for prefix, known in list(self._names.items()):
            index = next((i for i, old in enumerate(known) if (old.name, old.scope) == (name, scope)), None)
            if text is None or index is None:
                del self._names[prefix]
            else:
                self._names[prefix] = [*known[:index], Name(name, scope, f"={text}"), *known[index + 1 :]]

    def check_can_add_sheet(self) -> None:
        if self.query_or_default(lambda: native.get(self.xl, native.STRUCTURE_PROTECTED), False):
            raise BoardError(
                f"{self.title} is protected against new sheets, and a template needs a hidden one.",
                "Unprotect it (Review > Protect Workbook) first",
            )

    def add_hidden_sheet(self, name: str) -> Sheet:
        sheets, active = self._sheets, self.query(lambda: self.xl.sheets.active)
        last = next((sheet for sheet in reversed(sheets) if not sheet.is_hidden()), sheets[-1])
        old_names = self.query(lambda: {sheet.name for sheet in self.xl.sheets})  # the user may have added one since

        def new_sheets() -> list[Any]:
            return [sheet for sheet in self.xl.sheets if sheet.name not in old_names]

        def add() -> None:
            if not new_sheets():
                native.add_sheet(self.xl, self.xl.sheets[last.name])

        self.change(add)
        self.change(lambda: setattr(new_sheets()[0], "name", name))
        self.change(lambda: setattr(self.xl.sheets[name], "visible", False))
        # The public method goes through System Events on a Mac, which asks for a permission.
        self.change(active.impl.activate)
        sheets.append(LiveSheet(self, name))
        return sheets[-1]

    def connect(self, book: Any) -> None:
        """Switch to another xlwings Book for the same workbook. With None, release all of Excel's objects."""
        self.xl = book
        for sheet in vars(self).get("_sheets", ()):
            sheet.disconnect()

    def is_as_left(self, just_now: bool) -> bool:
        """Begin another command, and return whether the cached answers still hold.

        The cells that the last command read or wrote are read again. If they are unchanged, nothing was inserted,
        moved or typed there. If that command ended `just_now`, hidden sheets and the number of names are not checked.
        """
        self.is_changed = False
        if not just_now and self.query_or_default(self._count_names, None) != self._name_count:
            return False
        used = [sheet for sheet in self._sheets if sheet.has_been_read]
        return all(sheet.is_as_left(just_now) for sheet in used if not (sheet.is_hidden() and just_now))

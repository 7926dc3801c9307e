"""A Book over a workbook that is open in Excel, through xlwings.

Each call to Excel takes milliseconds, so the book and its sheets remember every answer. One is made afresh for each
command, except by the add-in, which keeps one for as long as `is_as_left` holds.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar

from lifexl.backends.live import calls, english, native
from lifexl.backends.live.sheet import LiveSheet
from lifexl.errors import BoardError
from lifexl.sheet.area import split_reference
from lifexl.sheet.protocol import Book, Name, Sheet

__all__ = ["LiveBook", "LiveSheet"]

_T = TypeVar("_T")


class LiveBook(Book):
    def __init__(self, book: Any) -> None:
        self.xl = book
        self.is_changed = False
        self.title = self.call(lambda: book.name)
        self._names: dict[str, list[Name]] = {}
        self._name_count: int | None = None

    def call(self, question: Callable[[], _T]) -> _T:
        """Ask Excel. If it is busy, raise Busy; but once a change is begun, wait so as to end it."""
        return calls.ask(question, wait=self.is_changed)

    def ask(self, question: Callable[[], _T], default: _T) -> _T:
        """Like `call`, for what xlwings' engines other than desktop Excel may not implement."""

        def attempt() -> _T:
            try:
                return question()
            except (NotImplementedError, AttributeError):
                if self.xl.app.engine.name == "excel":
                    raise
                return default

        return self.call(attempt)

    def change(self, action: Callable[[], _T]) -> _T:
        """Change the workbook, waiting for a busy Excel. `action` must be one call, or bear repeating."""
        self.is_changed = True
        return calls.order(action)

    def change_cells(self, action: Callable[[], object]) -> None:
        """Like `change`, but the first change does not wait: the user may be typing into those very cells."""
        with suppress(calls.TimedOut):  # the change may yet be made, so the command must not start over
            calls.order(action, wait=self.is_changed)
            self.is_changed = True
            return
        self.change(action)

    @cached_property
    def _sheets(self) -> list[LiveSheet]:
        return self.call(lambda: [LiveSheet(self, sheet.name) for sheet in self.xl.sheets])

    def sheets(self) -> list[Sheet]:
        return list(self._sheets)

    def table_names(self) -> list[str]:
        return self.ask(lambda: [table.name for sheet in self.xl.sheets for table in sheet.tables], [])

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
            self._names[prefix] = self.ask(read, [])
        return self._names[prefix]

    def forget_names(self) -> None:
        """Once one has been made other than by `define`."""
        self._names.clear()

    def _count_names(self) -> int:
        return len(self.xl.names.impl)  # the public count asks for each one's name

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
        """A new meaning for a known name is noted, since some change with each step. Else all are read again."""
        for prefix, known in list(self._names.items()):
            index = next((i for i, old in enumerate(known) if (old.name, old.scope) == (name, scope)), None)
            if text is None or index is None:
                del self._names[prefix]
            else:
                self._names[prefix] = [*known[:index], Name(name, scope, f"={text}"), *known[index + 1 :]]

    def check_takes_sheet(self) -> None:
        if self.ask(lambda: native.get(self.xl, native.STRUCTURE_PROTECTED), False):
            raise BoardError(
                f"{self.title} is protected against new sheets, and a template needs a hidden one.",
                "Unprotect it (Review > Protect Workbook) first",
            )

    def add_hidden_sheet(self, name: str) -> Sheet:
        sheets, active = self._sheets, self.call(lambda: self.xl.sheets.active)
        last = next((sheet for sheet in reversed(sheets) if not sheet.is_hidden()), sheets[-1])
        old_names = self.call(lambda: {sheet.name for sheet in self.xl.sheets})  # the user may have added one since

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
        """Go on with another xlwings Book for the same workbook. With None, hold nothing of Excel's."""
        self.xl = book
        for sheet in vars(self).get("_sheets", ()):
            sheet.disconnect()

    def is_as_left(self, just_now: bool) -> bool:
        """Begin another command, by reading again the cells that the last one read or wrote.

        If they are as it left them, nothing was inserted, moved or typed there, and what is remembered still
        holds. Within moments of the last command (`just_now`), hidden sheets and new names are not looked for.
        """
        self.is_changed = False
        if not just_now and self.ask(self._count_names, None) != self._name_count:
            return False
        used = [sheet for sheet in self._sheets if sheet.has_been_read]
        return all(sheet.is_as_left(just_now) for sheet in used if not (sheet.is_hidden() and just_now))

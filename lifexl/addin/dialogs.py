"""Showing message boxes in the Excel in which a press was made."""

from typing import Any

from lifexl.backends.live import calls, native
from lifexl.sheet.area import quoted

_LONGEST_MESSAGE = 1000  # VBA cuts a message box off near here


class Dialogs:
    """Message boxes, shown by the macros of the add-in whose file is named `addin`."""

    def __init__(self, app: Any, addin: str) -> None:
        self.app, self._addin = app, addin

    def _run(self, macro: str, text: str) -> Any:
        name = f"{quoted(self._addin)}!{macro}"
        return calls.perform(lambda: native.run_macro(self.app, name, text[:_LONGEST_MESSAGE]), once=True)

    def ask(self, question: str) -> bool:
        return self._run("LifeAsk", question) in (True, -1)

    def tell(self, text: str) -> None:
        self._run("LifeTell", text)

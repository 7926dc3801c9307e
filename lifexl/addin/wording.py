"""Putting remedies into words for the add-in, in terms of the buttons on the Life tab."""

from lifexl.life.rules import EDGE_WORDS, OPEN
from lifexl.messages import Remedy, Wording

_BUTTONS = {"new": "choose Life > New board", "format": "choose Life > Colour board"}


class RibbonWording(Wording):
    """The add-in's wording. `command` is the command that failed, so that it is not offered as its own remedy."""

    def __init__(self, command: str = "") -> None:
        self._command = command

    def offer(self, remedy: Remedy) -> str | None:
        if "range" in remedy.options:
            if self._command == "select":
                return "select other cells"
            cells = remedy.options["range"] or "the board's cells"
            return f"select {cells} and choose Life > Use selection as board"
        if remedy.options.get("wrap") == OPEN:
            first = "choose Life > Reset, and " if any(command.name == "reset" for command in remedy.commands) else ""
            setting = f'set Edges to "{EDGE_WORDS[OPEN]}" in the panel'
            return f"For the open plane, {first}{setting}, which Life > Colour board adds"
        if remedy.options:
            return None
        return next((_BUTTONS[command.name] for command in remedy.commands if command.name in _BUTTONS), None)

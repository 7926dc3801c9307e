"""The add-in's commands. The ribbon, the key bindings and the help are all made from this table."""

from collections.abc import Mapping
from typing import NamedTuple


class Command(NamedTuple):
    """One control on the Life tab.

    `icon` names one of Office's built-in images. A command with a `prompt` asks for a number, and a command with a
    `menu` offers choices.
    """

    name: str
    label: str
    group: str
    icon: str
    about: str
    prompt: str | None = None
    menu: str | None = None


COMMANDS = (
    Command("step", "Step", "Run", "MailMergeGoToNextRecord", "Advance one generation."),
    Command(
        "steps",
        "Step N",
        "Run",
        "MailMergeGotToLastRecord",
        "Advance any number of generations.",
        prompt="How many generations?",
    ),
    Command("run", "Start/Stop", "Run", "MacroPlay", "Start or stop the animation."),
    Command("back", "Back", "Run", "Undo", "Undo the last change that Life made."),
    Command("reset", "Reset", "Run", "MailMergeGoToFirstRecord", "Return to generation 0."),
    Command("speed", "Speed", "Run", "StartAfterPrevious", "Set the time per frame.", prompt="Milliseconds per frame?"),
    Command("random", "Random", "Edit", "Refresh", "Fill the board at random, one third alive."),
    Command("clear", "Clear", "Edit", "Clear", "Make every cell dead."),
    Command("toggle", "Toggle selection", "Edit", "CellFillColorPicker", "Flip the selected cells."),
    Command("stamp", "Pattern", "Edit", "ShapeStar", "Place a classic pattern at the selection.", menu="patterns"),
    Command("paste", "Paste pattern", "Edit", "Paste", "Place the RLE or the apgcode that is on the clipboard."),
    Command("copy", "Copy as RLE", "Edit", "Copy", "Copy the selected cells, or else the board."),
    Command("pan", "Pan", "Window", "PanningHand", "Move over the open plane.", menu="directions"),
    Command("centre", "Centre", "Window", "ZoomToSelection", "Move to the live cells."),
    Command("select", "Use selection as board", "Board", "TableSelect", "Record the selected cells as the board."),
    Command(
        "colour",
        "Colour board",
        "Board",
        "ConditionalFormattingMenu",
        "Give this sheet a template's look.",
        menu="looks",
    ),
    Command("new", "New board", "Board", "FileNew", "Open a fresh workbook from a template.", menu="templates"),
    Command("function", "Add =LIFE", "Board", "FunctionWizard", "Give this workbook the function =LIFE(cells, gens)."),
    Command("analyze", "Analyze", "Learn", "ChartTypeLineInsertGallery", "Say what will become of the board."),
    Command("help", "Help", "Learn", "Help", "List the commands and their keys."),
)

PAN_CHOICES = {"left": "Left", "right": "Right", "up": "Up", "down": "Down", "selection": "To the selection"}


def help_lines(keys: Mapping[str, str]) -> list[str]:
    return [
        f"{command.label}{f' ({keys[command.name]})' if command.name in keys else ''}: {command.about}"
        for command in COMMANDS
    ]

"""How a sheet should look, as plain data. Templates write it and back ends apply it.

Colours are six hex digits.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from lifexl.sheet.area import Area

# In our conditional formats and as every validation's title, to tell ours from the user's.
SIGNATURE = "lifexl"
SIGNED_ZERO = f'("{SIGNATURE}"="")'
SIGNPOST = f'"{SIGNATURE}"'
# The header of a page that we set up, by which it is known again.
PAGE_TITLE = "Game of Life, made with lifexl"

# With a number, the name in which an open sheet keeps the formula of one of our conditional formats.
RULE_NAME = "LifeColour"
# The pixels left free above a button, and to its left.
BUTTON_GAP = 3


def is_rule_name(text: str) -> bool:
    """LibreOffice puts the sheet's name before it."""
    name = text.rpartition("!")[2]
    return name.startswith(RULE_NAME) and name.removeprefix(RULE_NAME).isdecimal()


def is_button_name(text: str) -> bool:
    """Whether a shape of this name is one of our buttons."""
    return text in {f"Life{verb}Button" for verb in ("Step", "Run", "Back", "Reset", "Random", "Clear")}


def are_own_rules(formulas: Iterable[str]) -> list[bool]:
    """Which conditional formats are ours, given each one's first formula, in order of priority.

    A formula of ours holds SIGNED_ZERO, which counts as 0. The two rules for plain 1 and 0 must be constants,
    or LibreOffice does not draw them under manual calculation. They are known by coming just after a rule
    for the value SIGNPOST, which no cell holds.
    """
    texts = [formula.strip().removeprefix("=") for formula in formulas]
    own = [SIGNED_ZERO in text or text == SIGNPOST or is_rule_name(text) for text in texts]
    for index in (index for index, text in enumerate(texts) if text == SIGNPOST):
        if texts[index + 1 : index + 3] == ["1", "0"]:
            own[index + 1] = own[index + 2] = True
    return own


class Style(NamedTuple):
    fill: str
    ink: str
    bold: bool = False
    size: int = 10
    align: Literal["left", "center", "right"] = "left"
    number_format: str = "General"
    unlocked: bool = False
    # The colour of a line round the cell.
    outline: str | None = None


class Highlight(NamedTuple):
    """A conditional format. With `equals`, `formula` is a value for the cell to equal."""

    area: Area
    formula: str
    fill: str
    ink: str
    equals: bool = False


class Validation(NamedTuple):
    """Allows `choices`, or those in the cells of a `source`, or whole numbers `between` two, or else TRUE and FALSE.

    With no `message` the choices are only offered, and anything may be typed.
    One that `is_sign` allows nothing, and shows its message as soon as a cell is selected, even a locked one.
    """

    area: Area
    message: str | None
    choices: tuple[str, ...] = ()
    between: tuple[int, int] | None = None
    source: str | None = None
    is_sign: bool = False


class Button(NamedTuple):
    """A shape over `area` that runs a macro. The `hint` is a second, smaller line."""

    area: Area
    macro: str
    caption: str
    hint: str
    fill: str

    @property
    def name(self) -> str:
        return f"{self.macro}Button"


class Ruling(NamedTuple):
    """The style of the board's own cells: the colours of the lines between them, if any, and round them."""

    board: Area
    grid: str | None
    frame: str
    # Lines in these colours come from an earlier template, and may be replaced. Others are the user's.
    own_lines: frozenset[str]
    checkboxes: bool


class Background(NamedTuple):
    """The style of all the empty cells, or None for the usual white. `own_fills` are those of earlier looks."""

    style: Style | None = None
    own_fills: frozenset[str] = frozenset()


NO_BACKGROUND = Background()


class Page(NamedTuple):
    """What is printed, and at what percentage. With no `scale`, it is shrunk to one page."""

    area: Area | None
    scale: int | None
    landscape: bool
    # Labels and their colours, for the foot of the page.
    legend: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Appearance:
    ruling: Ruling
    cell_pixels: int
    # The number format that the highlights give to the board's cells, if any.
    value_format: str | None
    # Earlier ones win.
    highlights: tuple[Highlight, ...]
    validations: tuple[Validation, ...]
    # A style of None clears the cells' style.
    styles: tuple[tuple[Area, Style | None], ...]
    column_pixels: dict[int, int]
    # The sheet holds little else, so its gridlines and page set-up may be changed too.
    whole_sheet: bool
    background: Background = NO_BACKGROUND
    buttons: tuple[Button, ...] = ()
    # These two are for a sheet that holds nothing else. The zoom is the largest at which all is on the first screen.
    page: Page | None = None
    zoom: int = 100

    @property
    def board(self) -> Area:
        return self.ruling.board

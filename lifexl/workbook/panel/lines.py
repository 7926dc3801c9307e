"""The panel's lines for each theme and kind of workbook, and how each kind of line looks."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from lifexl.sheet.appearance import BUTTON_COMMANDS, Style
from lifexl.sheet.area import Area
from lifexl.themes.theme import Theme
from lifexl.workbook import names
from lifexl.workbook.kinds import Kind
from lifexl.workbook.panel.cells import LABELS
from lifexl.workbook.shortcuts import DEFAULT_KEYS

TEXT_SIZE = 11
SMALL_TEXT_SIZE = 9
BUTTON_ROWS = 2
# The rule is formatted as text, because 23/3 would otherwise become a date.
_FORMATS = {names.SHARE: "0%", names.RULE: "@", names.GENERATION: "0"}
_KEY_LABELS = {"step": "Step", "run": "Start or stop", "back": "Back", "toggle": "Toggle selection"}
_WARNING, _WARNING_ON_DARK, _OUTLINE = "B91C1C", "FCA5A5", "64748B"


class Line(NamedTuple):
    """A row of the panel. `name` is its cell's defined name. For a swatch, `text` is its colour."""

    label: str = ""
    role: Literal["title", "heading", "input", "figure", "swatch", "message", "text", "small", "button"] = "text"
    name: str | None = None
    text: str | None = None

    @property
    def key(self) -> str:
        """The key under which the user's retyped words for this line are stored."""
        return self.name or self.label


_IN_A_TERMINAL = (
    Line("To get it moving, in a terminal", "heading"),
    Line("One step", text="lifexl step BOOK"),
    Line("Add buttons", text="lifexl format BOOK --macros"),
)


def lines_for(theme: Theme, kind: Kind = Kind.PLAIN, keys: Mapping[str, str] = DEFAULT_KEYS) -> list[Line]:
    """Return the panel's lines for this theme and kind of workbook, from top to bottom.

    Only a cell that the user is meant to change is an input. The Generation is one only in a workbook of formulas.
    """

    def figures(*cells: str) -> list[Line]:
        return [Line(LABELS[name], "figure", name) for name in cells]

    def inputs(*cells: str) -> list[Line]:
        return [Line(LABELS[name], "input", name) for name in cells]

    settings, drawing, last = inputs(names.RULE, names.WRAP), [], []
    if kind is Kind.FORMULAS:
        first = [
            Line("Start from", "input", names.PATTERN),
            *inputs(names.GENERATION),
            Line("To move on, pick the top number in its list."),
        ]
    elif kind is Kind.MACROS:
        first = [
            *[Line(role="button")] * (len(BUTTON_COMMANDS) * BUTTON_ROWS),
            Line("The buttons need macros: choose Enable Content.", "small"),
            Line("Blocked? Right-click the file > Properties > Unblock.", "small"),
            *figures(names.GENERATION),
        ]
        settings += inputs(names.SPEED)
        drawing = [
            Line("Draw", "heading"),
            Line("Flip a cell", text="Double-click it"),
            Line("Flip the selection", text=DEFAULT_KEYS["toggle"]),
            *inputs(names.PLACE),
            Line("It goes at the cell that you last clicked.", "small"),
        ]
    else:
        first = [Line("Counters", "heading"), *figures(names.GENERATION)]
        last = [Line("How to play", "heading"), Line(theme.how_to_draw), *_IN_A_TERMINAL, *_shortcuts(keys)]
    return [
        Line("Game of Life", "title"),
        *first,
        *figures(names.POPULATION, names.SHARE),
        Line("Settings", "heading"),
        *settings,
        *inputs(*theme.thresholds()),
        Line("", "message", names.MESSAGE),
        *drawing,
        Line("The rule: count a cell's live neighbours", "heading"),
        *figures(names.BORN, names.SURVIVES, names.CODE),
        *legend(theme),
        *last,
    ]


def legend(theme: Theme) -> list[Line]:
    swatches = [Line(label, "swatch", text=colour) for label, colour in theme.legend()]
    return [Line("Legend", "heading"), *swatches] if swatches else []


def _shortcuts(keys: Mapping[str, str]) -> list[Line]:
    rows = [Line(label, text=keys.get(command)) for command, label in _KEY_LABELS.items()]
    return [Line("Shortcuts, which need the lifexl add-in", "heading"), *rows]


def line_styles(theme: Theme, lines: list[Line], area: Area) -> list[tuple[Area, Style | None]]:
    paper = Style(theme.paper, theme.ink, size=TEXT_SIZE)
    styles: list[tuple[Area, Style | None]] = [(area, paper)]
    for row, line in enumerate(lines, area.top):
        both, value = area._replace(top=row, bottom=row), Area.at(row, area.right)
        figure = paper._replace(align="center", number_format=_FORMATS.get(line.name or "", "General"))
        if line.role == "title":
            styles.append((both, paper._replace(fill=theme.frame, ink="FFFFFF", bold=True)))
        elif line.role == "heading":
            styles.append((both, paper._replace(fill=theme.grid, bold=True)))
        elif line.role == "small":
            styles.append((both, paper._replace(size=SMALL_TEXT_SIZE)))
        elif line.role == "swatch":
            styles.append((value, paper._replace(fill=line.text or theme.paper)))
        elif line.role == "message":  # the text overflows to the left, over the empty label
            warning = _WARNING_ON_DARK if theme.background else _WARNING
            styles.append((value, paper._replace(ink=warning, bold=True, align="right")))
        elif line.role == "input":
            styles.append((value, figure._replace(fill=theme.field, bold=True, unlocked=True, outline=_OUTLINE)))
        elif line.name or line.text:
            styles.append((value, figure._replace(unlocked=line.name == names.GENERATION)))
    return styles

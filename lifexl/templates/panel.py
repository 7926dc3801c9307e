"""The panel beside the board, which is two columns of labels and values: its lines, formulas, styles and buttons."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.hidden_sheet import Words
from lifexl.board.stored.panel_cells import LABELS
from lifexl.board.stored.population import counting_formulas
from lifexl.board.stored.record import as_exact_value, results
from lifexl.board.stored.words import HAS_DYING, HAS_SHAPES, NO_COLOURS, NOT_A_RULE, NOT_EDGES, UNREADABLE_RULE
from lifexl.life.rule_text import GENERATIONS_RULES, LIFE_LIKE_RULES, rule_name
from lifexl.life.rules import BOUNDED_WRAPS, EDGE_WORDS, WRAPS
from lifexl.life.world import World
from lifexl.sheet.appearance import BUTTON_COMMANDS, Button, Style, Validation
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block, Formula, Value
from lifexl.templates import rule_formulas
from lifexl.templates.kinds import Kind
from lifexl.templates.offered import PROMPT, TO_PLACE
from lifexl.templates.shortcuts import DEFAULT_KEYS
from lifexl.templates.theme import Line, Theme

COLUMN_PIXELS = (140, 168)
TEXT_SIZE = 11
OWN_DRAWING = "My drawing"
RULE_CHOICES = tuple(dict.fromkeys(map(rule_name, LIFE_LIKE_RULES.values())))
_GENERATIONS_CHOICES = tuple(GENERATIONS_RULES)[:2]
IN_A_TERMINAL = (
    Line("To get it moving, in a terminal", "heading"),
    Line("One step", text="lifexl step BOOK"),
    Line("Add buttons", text="lifexl format BOOK --macros"),
)

_SMALL_TEXT_SIZE = 9
_LETTER_PIXELS, _INDENT_PIXELS, _WIDEST_COLUMN = 7, 14, 400
_SPEEDS, _USUAL_SPEED = (1, 2, 5, 10, 15, 30, 60), 15  # in generations a second
_BUTTON_ROWS = 2
_START_FILL, _BUTTON_FILL = "15803D", "475569"
# The rule is formatted as text, because 23/3 would otherwise become a date.
_FORMATS = {names.SHARE: "0%", names.RULE: "@", names.GENERATION: "0"}
_KEY_LABELS = {"step": "Step", "run": "Start or stop", "back": "Back", "toggle": "Toggle selection"}
_WARNING, _WARNING_ON_DARK, _OUTLINE = "B91C1C", "FCA5A5", "64748B"


def lines(theme: Theme, kind: Kind = Kind.PLAIN, keys: Mapping[str, str] = DEFAULT_KEYS) -> list[Line]:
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
            *[Line(role="button")] * (len(BUTTON_COMMANDS) * _BUTTON_ROWS),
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
        last = [Line("How to play", "heading"), Line(theme.how_to_draw), *IN_A_TERMINAL, *shortcuts(keys)]
    return [
        Line("Game of Life", "title"),
        *first,
        *figures(names.POPULATION, names.SHARE),
        Line("Settings", "heading"),
        *settings,
        *theme.more_settings(),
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


def shortcuts(keys: Mapping[str, str] = DEFAULT_KEYS) -> list[Line]:
    rows = [Line(label, text=keys.get(command)) for command, label in _KEY_LABELS.items()]
    return [Line("Shortcuts, which need the lifexl add-in", "heading"), *rows]


def retyped(lines: list[Line], words: Words) -> list[Line]:
    """Return `lines` with the labels and texts that the user has retyped."""

    def in_words(line: Line) -> Line:
        label, text = words.get(line.key, (None, None))
        return line._replace(label=label or line.label, text=text or line.text)

    return list(map(in_words, lines))


@dataclass(frozen=True)
class Panel:
    """A panel's lines, placed on the cells `area` of a sheet."""

    theme: Theme
    lines: list[Line]
    area: Area
    kind: Kind = Kind.PLAIN
    # False if the workbook's own formulas or macros cannot run a Generations rule.
    follows_dying: bool = True

    @property
    def cells(self) -> dict[str, Area]:
        """The value cell of each line that has a defined name, by that name."""
        top, column = self.area.top, self.area.right
        return {line.name: Area.at(top + i, column) for i, line in enumerate(self.lines) if line.name}

    @property
    def column_pixels(self) -> tuple[int, int]:
        """The widths of the two columns. The first is widened if a retyped label would be cut short by its value."""
        labels = (line.label for line in self.lines if line.name or line.text)
        letters = max((sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text) for text in labels), default=0)
        return max(COLUMN_PIXELS[0], min(_WIDEST_COLUMN, letters * _LETTER_PIXELS + _INDENT_PIXELS)), COLUMN_PIXELS[1]

    @property
    def _wraps(self) -> tuple[str, ...]:
        return BOUNDED_WRAPS if self.kind is Kind.FORMULAS else WRAPS

    @property
    def _coloured_states(self) -> int | None:
        """The number of states that the sheet has colours for, or None if it cannot follow a Generations rule."""
        return self.theme.states if self.theme.shows_dying and self.follows_dying else None

    def block(self, board: Area, state: State, world: World, settings: Mapping[str, Value]) -> Block:
        """Return the panel's labels, values and formulas. `settings` are the ages and the speed of an earlier panel."""
        cells, live = self.cells, '">0"' if self._coloured_states else str(self.theme.spelling.live).upper()
        figures = results(state, world.rule, coloured=self._coloured_states)
        is_open = world.is_open or state.out_of_sight > 0
        formulas = {
            **counting_formulas(board.absolute, live, None if is_open else cells[names.POPULATION].absolute),
            **self._rule_formulas(),
        }
        values: dict[str, Value] = {
            names.PATTERN: OWN_DRAWING,
            names.GENERATION: as_exact_value(state.generation),
            names.RULE: rule_name(world.rule),
            names.WRAP: EDGE_WORDS[world.wrap],
            names.PLACE: PROMPT,
            names.SPEED: _USUAL_SPEED,
            **self.theme.thresholds(),
            **{name: value for name, value in settings.items() if value is not None},
            **{name: Formula(formulas[name], result) for name, result in figures.items()},
        }
        return Block.of(
            [line.label or None, values.get(line.name or "", line.text if line.role == "text" else None)]
            for line in self.lines
        )

    def _rule_formulas(self) -> dict[str, str]:
        """Return the formulas that say what the rule is, or what is wrong with it, by their cells' names."""
        rule, code, wrap = (self.cells[name].absolute for name in (names.RULE, names.CODE, names.WRAP))
        typed = rule_formulas.plain(rule)
        two_states, generations = rule_formulas.rule_code(typed), rule_formulas.generations_code(typed)
        bad_rule = f'IF({rule_formulas.has_shapes(typed)},"{HAS_SHAPES}","{NOT_A_RULE}")'
        if_read = f'IF({rule_formulas.is_edges(wrap, self._wraps)},"","{NOT_EDGES}")'
        ending, survives = rule_formulas.states_ending(code), rule_formulas.survives(code)
        if self._coloured_states:
            survives = f'SUBSTITUTE({survives},{ending},"")'
            if_read = f'IF(AND({ending}<>"",{ending}<>"/C{self._coloured_states}"),"{NO_COLOURS}",{if_read})'
        else:
            bad_rule = f'IF(ISTEXT({generations}),"{HAS_DYING}",{bad_rule})'
        return {
            names.CODE: f"IFERROR({generations},{two_states})" if self._coloured_states else two_states,
            names.BORN: rule_formulas.in_words(code, rule_formulas.born(code)),
            names.SURVIVES: rule_formulas.in_words(code, survives),
            names.MESSAGE: f'IF({code}="{UNREADABLE_RULE}",{bad_rule},{if_read})',
        }

    def styles(self) -> list[tuple[Area, Style | None]]:
        theme = self.theme
        paper = Style(theme.paper, theme.ink, size=TEXT_SIZE)
        styles: list[tuple[Area, Style | None]] = [(self.area, paper)]
        for row, line in enumerate(self.lines, self.area.top):
            both, value = self.area._replace(top=row, bottom=row), Area.at(row, self.area.right)
            figure = paper._replace(align="center", number_format=_FORMATS.get(line.name or "", "General"))
            if line.role == "title":
                styles.append((both, paper._replace(fill=theme.frame, ink="FFFFFF", bold=True)))
            elif line.role == "heading":
                styles.append((both, paper._replace(fill=theme.grid, bold=True)))
            elif line.role == "small":
                styles.append((both, paper._replace(size=_SMALL_TEXT_SIZE)))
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

    def validations(self, board: Area) -> list[Validation]:
        """Return the drop-down lists, and the checks on the ages.

        The lists accept any text, so that other spellings can be typed. The message cell says when one cannot be read.
        """
        cells = self.cells
        lists = {
            names.RULE: RULE_CHOICES + _GENERATIONS_CHOICES * bool(self._coloured_states),
            names.WRAP: tuple(EDGE_WORDS[wrap] for wrap in (WRAPS if self.kind is Kind.PLAIN else BOUNDED_WRAPS)),
        }
        if self.kind is Kind.MACROS:
            fitting = (
                title for title, classic in TO_PLACE.items() if board.covers(Area.at(*board[:2], *classic.cells.shape))
            )
            lists |= {names.SPEED: tuple(map(str, _SPEEDS)), names.PLACE: tuple(fitting)}
        ages = [cells[name] for name in self.theme.thresholds()]
        return [
            *(Validation(cells[name], None, choices) for name, choices in lists.items() if choices),
            *(Validation(cell, "Type a whole number of generations.", between=(0, 10**9)) for cell in ages),
        ]

    def buttons(self) -> list[Button]:
        """Return the buttons, which lie over rows of the panel that are kept empty for them."""
        rows = [row for row, line in enumerate(self.lines, self.area.top) if line.role == "button"]
        return [
            Button(
                Area.at(row, column, _BUTTON_ROWS),
                macro=f"Life{command.capitalize()}",
                caption="Start / Stop" if command == "run" else command.capitalize(),
                hint=DEFAULT_KEYS.get(command, ""),
                fill=_START_FILL if command == "run" else _BUTTON_FILL,
            )
            for row, pair in zip(rows[::_BUTTON_ROWS], BUTTON_COMMANDS, strict=False)
            for column, command in enumerate(pair, self.area.left)
        ]

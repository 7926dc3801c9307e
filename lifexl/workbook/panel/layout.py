"""The panel beside the board, which is two columns of labels and values: its cells, formulas, lists and buttons."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from lifexl.life.rule_text import GENERATIONS_RULES, LIFE_LIKE_RULES, rule_name
from lifexl.life.rules import BOUNDED_WRAPS, EDGE_WORDS, OPEN, WRAPS
from lifexl.life.state import State
from lifexl.life.world import World
from lifexl.sheet.appearance import BUTTON_COMMANDS, Button, Style, Validation
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block, Formula, Value
from lifexl.themes.catalogue import THEMES
from lifexl.themes.colouring import Inputs
from lifexl.themes.theme import Theme
from lifexl.workbook import names
from lifexl.workbook.hidden_sheet import Words
from lifexl.workbook.kinds import Kind
from lifexl.workbook.manifest import Manifest, Row, formula_digest
from lifexl.workbook.panel import rule_formulas
from lifexl.workbook.panel.lines import BUTTON_ROWS, SMALL_TEXT_SIZE, Line, line_styles, lines_for
from lifexl.workbook.panel.offered import TO_PLACE
from lifexl.workbook.panel.population import counting_formulas, counting_outside
from lifexl.workbook.panel.words import (
    PROMPT,
    UNREADABLE_RULE,
    as_exact_value,
    results,
)
from lifexl.workbook.panel.working import HEADINGS, Working
from lifexl.workbook.shortcuts import DEFAULT_KEYS

COLUMN_PIXELS = (140, 168)
OWN_DRAWING = "My drawing"
RULE_CHOICES = tuple(dict.fromkeys(map(rule_name, LIFE_LIKE_RULES.values())))
_GENERATIONS_CHOICES = tuple(GENERATIONS_RULES)[:2]

_LETTER_PIXELS, _INDENT_PIXELS, _WIDEST_COLUMN = 7, 14, 400
_SPEEDS, _USUAL_SPEED = (1, 2, 5, 10, 15, 30, 60), 15  # in generations a second
_START_FILL, _BUTTON_FILL = "15803D", "475569"


@dataclass(frozen=True)
class Panel:
    """A panel's lines, placed on the cells `area` of a sheet, with its `working`. `words` are what the user retyped."""

    theme: Theme
    lines: list[Line]
    area: Area
    working: Area
    kind: Kind = Kind.PLAIN
    words: Words = field(default_factory=dict)

    @property
    def areas(self) -> list[Area]:
        return [self.area, self.working]

    @property
    def retyped_lines(self) -> list[Line]:
        return [line._replace(label=self._retyped(line.key, line.label, None)[0] or "") for line in self.lines]

    def _retyped(self, key: str, label: str, value: Value) -> tuple[str | None, Value]:
        own_label, text = self.words.get(key, (None, None))
        return own_label or label or None, text or value

    @property
    def cells(self) -> dict[str, Area]:
        """The value cell of each line that has a defined name, by that name."""
        top, column = self.area.top, self.area.right
        return {line.name: Area.at(top + i, column) for i, line in enumerate(self.lines) if line.name}

    @property
    def column_pixels(self) -> tuple[int, int]:
        """The widths of the two columns. The first is widened if a retyped label would be cut short by its value."""
        labels = (line.label for line in self.retyped_lines if line.name or line.text)
        letters = max((sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text) for text in labels), default=0)
        return max(COLUMN_PIXELS[0], min(_WIDEST_COLUMN, letters * _LETTER_PIXELS + _INDENT_PIXELS)), COLUMN_PIXELS[1]

    @property
    def _wraps(self) -> tuple[str, ...]:
        return BOUNDED_WRAPS if self.kind is Kind.FORMULAS else WRAPS

    @property
    def _coloured_states(self) -> int | None:
        """The number of states that the sheet has colours for, or None if it cannot follow a Generations rule."""
        return self.theme.states if self.theme.shows_dying and self.kind is not Kind.FORMULAS else None

    def contents(
        self, board: Area, state: State, world: World, settings: Mapping[str, Value]
    ) -> tuple[dict[Area, Block], Manifest]:
        """Return the cells of the panel and of its working, and their manifest.

        `settings` are the ages and the speed of an earlier panel.
        """
        cells, states = self.cells, self._coloured_states
        live = '">0"' if states else "TRUE" if self.theme.has_checkboxes else "1"
        formulas = counting_formulas(board.absolute, live, cells[names.POPULATION].absolute)
        formulas = counting_outside(formulas) if world.is_open or state.out_of_sight else formulas
        working = Working(self.working, cells, self._wraps)
        formulas |= working.panel_formulas(states)
        rows = tuple(Row(line.key, line.label, line.text if line.role == "text" else None) for line in self.lines)
        helpers = working.rows()
        steps = tuple(_row(label, value) for label, value in helpers)
        manifest = Manifest(self.kind, states, rows, steps).with_formulas(formulas)
        values: dict[str, Value] = {
            names.PATTERN: OWN_DRAWING,
            names.GENERATION: as_exact_value(state.generation),
            names.RULE: rule_name(world.rule),
            names.WRAP: EDGE_WORDS[world.wrap],
            names.PLACE: PROMPT,
            names.SPEED: _USUAL_SPEED,
            **self.theme.thresholds(),
            **{name: value for name, value in settings.items() if value is not None},
            **{name: Formula(formulas[name], result) for name, result in results(state, world.rule, manifest).items()},
        }
        return {
            self.area: Block.of(self._retyped(row.key, row.label, values.get(row.key, row.text)) for row in rows),
            self.working: Block.of(helpers),
        }, manifest

    def inputs(self) -> Inputs:
        """Return what the board's conditional formats read from this panel."""
        at = {name: cell.absolute for name, cell in self.cells.items()}
        return Inputs(
            {name: at[name] for name in self.theme.thresholds()},
            at[names.GENERATION],
            names.AGES,
            at[names.BORN],
            at[names.SURVIVES],
            has_no_rule=f'{at[names.SURVIVES]}="{UNREADABLE_RULE}"',
            joins=tuple(rule_formulas.joins(at[names.WRAP], axis) for axis in "xy"),
            is_open=rule_formulas.is_edges(at[names.WRAP], [OPEN]) if self.kind is Kind.PLAIN else None,
            has_picked_dying=f'ISNUMBER(FIND("/C",{at[names.CODE]}))' if self.kind is Kind.MACROS else None,
        )

    def styles(self) -> list[tuple[Area, Style | None]]:
        """Return the cells' styles. The working has no fill, so that none is left in the way if it is cleared."""
        small = Style(self.theme.background, self.theme.ink, size=SMALL_TEXT_SIZE)
        headings = (Area.at(self.working.top + row, self.working.left, 1, 2) for row in HEADINGS)
        return [
            *line_styles(self.theme, self.lines, self.area),
            (self.working, small),
            *((row, small._replace(bold=True)) for row in headings),
        ]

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
                Area.at(row, column, BUTTON_ROWS),
                macro=f"Life{command.capitalize()}",
                caption="Start / Stop" if command == "run" else command.capitalize(),
                hint=DEFAULT_KEYS.get(command, ""),
                fill=_START_FILL if command == "run" else _BUTTON_FILL,
            )
            for row, pair in zip(rows[::BUTTON_ROWS], BUTTON_COMMANDS, strict=False)
            for column, command in enumerate(pair, self.area.left)
        ]


def _row(label: str, value: Value) -> Row:
    if isinstance(value, Formula):
        return Row(label, label, formula=formula_digest(value.text))
    return Row(label, label, None if value is None else str(value))


def todays_manifests(template: str | None, states: int) -> Iterator[Manifest]:
    """Yield each manifest that formatting now could give a board of this `template`, if that is known."""
    themes, cell = [theme for theme in THEMES if theme.name == template] or THEMES, Area.at(1, 1)
    for theme, count, kind, wrap in product(themes, {2, states}, Kind, ("none", OPEN)):
        theme = replace(theme, states=count)
        panel = Panel(theme, lines_for(theme, kind), cell, cell, kind)
        yield panel.contents(cell, State(np.zeros((1, 1), np.uint8)), World(wrap=wrap), {})[1]

"""What a workbook made by `new` or `format` stores about its board. docs/format.md has the layout."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.hidden_sheet import HiddenSheet
from lifexl.board.stored.panel_cells import LABELS, panel_cells
from lifexl.board.stored.plane import StoredPlane
from lifexl.board.stored.population import ensure_counts_outside, is_own_formula
from lifexl.board.stored.words import coloured_states, rule_in_digits, rule_in_words
from lifexl.errors import BoardError, UsageError
from lifexl.life.grid import Grid
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import CONWAY, OPEN, Rule, parse_wrap
from lifexl.life.world import PartialWorld
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.area import label
from lifexl.sheet.protocol import Obstacle, Sheet
from lifexl.sheet.values import Block, Constant, Formula, Value, shown

_EXACT_DIGITS = 10**15  # Excel rounds longer numbers, so those are stored as text
_LONGEST_QUOTE = 40

_T = TypeVar("_T")


def as_exact_value(count: int) -> Constant:
    """Return `count` in a form that a cell keeps exactly: as a number, or as text if Excel would round it."""
    return count if count < _EXACT_DIGITS else str(count)


def results(state: State, rule: Rule, in_words: bool = True, coloured: int | None = None) -> dict[str, Constant]:
    """Return the results of the panel's formulas, by name. `coloured` is the panel's `coloured_states`."""
    return {
        names.POPULATION: state.population,
        names.SHARE: state.visible / state.cells.size,
        **(rule_in_words(rule, coloured) if in_words else rule_in_digits(rule)),
    }


def has_record(sheet: Sheet) -> bool:
    return names.data_title(sheet) is not None


class Record:
    """The panel and the hidden sheet of one board. Either may have been deleted, in part or whole."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        named = names.places(sheet)
        self.panel = panel_cells(sheet, named)
        self.places = {name: area for name, area in named.items() if name == names.BOARD} | self.panel.places
        self.hidden = HiddenSheet(sheet)
        self._panel = self.panel.values
        self._notes: list[str] = []
        # The settings read so far whose cells hold a formula with no cached result.
        self._without_results: set[str] = set()

    @property
    def template(self) -> str | None:
        return self.hidden.template

    @property
    def coloured_states(self) -> int | None:
        """The number of states that the board has colours for, or None if its panel reads no Generations rule."""
        return coloured_states(self._panel.get(names.MESSAGE))

    def results(self, state: State, rule: Rule) -> dict[str, Constant]:
        return results(state, rule, names.CODE in self.places, self.coloured_states)

    def _setting(self, name: str, parse: Callable[[str], _T], default: _T) -> _T:
        """Parse a setting from the panel, or return `default` if its cell is blank or gone."""
        value = shown(self._panel.get(name))
        if value is None and isinstance(self._panel.get(name), Formula):
            self._without_results.add(name)
        text = "" if value is None else str(getattr(value, "text", value)).strip()
        try:
            return parse(text) if text else default
        except UsageError as error:
            where = label(self.sheet.name, self.places[name])
            raise BoardError(
                error.message.cause, *error.message.remedies, subject=f"{self.sheet.book.title}: {where}:"
            ) from None

    def rule(self) -> Rule:
        return self._setting(names.RULE, parse_rule, CONWAY)

    def world(self, chosen: PartialWorld) -> PartialWorld:
        """Return `chosen`, with the panel's rule and edges wherever it has none."""
        return PartialWorld(chosen.rule or self.rule(), chosen.wrap or self._setting(names.WRAP, parse_wrap, "none"))

    @property
    def is_open(self) -> bool:
        """Whether the panel's setting for the edges is the open plane."""
        with suppress(BoardError):
            return self._setting(names.WRAP, parse_wrap, "none") == OPEN
        return False

    @property
    def has_moved_on(self) -> bool:
        """Whether the board is past generation 0."""
        return shown(self._panel.get(names.GENERATION)) not in (0, "0", None)

    def thresholds(self) -> dict[str, int]:
        """Return the ages from which cells are yellow and red, where the panel has them."""
        present = [name for name in (names.YELLOW, names.RED) if self._panel.get(name) is not None]
        return {name: self._setting(name, _whole_number, 0) for name in present}

    def speed(self) -> Value:
        """Return the value in the speed cell. It is not checked, because only the macros use it."""
        return self._panel.get(names.SPEED)

    def lost(self) -> list[str]:
        """Return the labels of the settings whose cells are gone, or are now used for something else."""
        return [LABELS[name] for name in (names.GENERATION, names.RULE, names.WRAP) if name not in self.places]

    def notes(self, rule: Rule) -> list[str]:
        """Return the notes about the panel and the hidden sheet, for a run under `rule`."""
        notes = [*self._notes, *map(self._no_result_note, sorted(self._without_results))]
        if rule.has_dying_cells and rule.states != self.coloured_states:
            colour_them = Remedy("colour them with ", Command("format", (), (Option("rule", str(rule)),)))
            notes.append(Note("the board has no colours for this rule's dying cells", colour_them))
        if self.lost():
            cause = f"the panel has lost its cells for {', '.join(self.lost())}, which are taken to be the defaults"
            notes.append(Note(cause, Remedy("put them back with ", Command("format"))))
        with suppress(BoardError):
            is_typed = isinstance(self._panel.get(names.RULE), str) and names.CODE in self.places
            words = rule_in_words(self.rule(), self.coloured_states) if is_typed else {}
            notes += [
                f"{typed}, and that does not change the rule; type the rule in {self.places[names.RULE]}"
                for typed in self.typed_over(words)
            ]
        return notes

    def typed_over(self, figures: Mapping[str, Constant]) -> list[str]:
        """Describe each of `figures` whose formula the user has replaced with a different value."""
        held = {name: self._panel.get(name) for name in figures}
        return [
            f"{str(value).removesuffix('.0')[:_LONGEST_QUOTE]!r} was typed over {LABELS[name]} in {self.places[name]}"
            for name, value in held.items()
            if not isinstance(value, Formula | None) and str(value).removesuffix(".0") != str(figures[name])
        ]

    def _no_result_note(self, name: str) -> str:
        return f"the formula for {LABELS[name]} in {self.places[name]} has no stored result, so the default was taken"

    def load(self, cells: Grid, above: int = 0, before: int = 0) -> State:
        """Return the state made of `cells` and the stored generation, ages, start and open plane.

        `cells` begins `above` rows above the recorded board, and `before` columns to its left.
        """
        generation = self._setting(names.GENERATION, _whole_number, 0)
        start = self.hidden.read_start()
        if self.hidden.is_lost and generation:
            self._notes.append("the board's hidden sheet is gone, and with it the starting board and any ages")
        elif self.hidden.loses_ages(cells.shape):
            self._notes.append("the board has changed size, so its ages start again from 0")
        plane, outside = self.hidden.plane, self.hidden.plane.now
        if plane.is_damaged or (outside is None and names.outside_count(self.sheet) not in (None, "0")):
            self._notes.append("cells that lay outside the window are lost, as the hidden sheet was changed or deleted")
        if outside:  # the board may have been enlarged, over cells that were outside it
            cells, outside = replace(outside, top=outside.top - above, left=outside.left - before).merged_with(cells)
        state = State(cells, generation, self.hidden.read_ages(cells), start, outside, plane.start)
        is_first = not generation and (names.GENERATION in self.places or start is None)
        return state.with_start() if is_first else state

    def obstacles(self) -> list[Obstacle]:
        """Return the reasons not to `save`, or not to trust the settings."""
        found = self.formula_obstacles([names.GENERATION])
        if cell := self.places.get(names.GENERATION):
            found += [
                obstacle._replace(cause=f"counts its generations in {cell}, which {obstacle.cause}")
                for obstacle in self.sheet.obstacles(cell)
            ]
        return [*found, *filter(None, map(self.unknown_setting, sorted(self._without_results)))]

    def unknown_setting(self, name: str) -> Obstacle | None:
        """Return an obstacle if this run has needed the setting `name`, and its cell is a formula with no result."""
        if name not in self._without_results:
            return None
        cause = f"has its {LABELS[name]} in {self.places[name]}, a formula with no stored result"
        return Obstacle(cause, ("Open the workbook in Excel and save it",), self._no_result_note(name))

    def formula_obstacles(self, settings: Iterable[str]) -> list[Obstacle]:
        """Return an obstacle for each of `settings` that holds a user's formula, which a write would replace."""
        return [
            Obstacle(
                f"has a formula for its {LABELS[name]} in {self.places[name]}, which would be replaced",
                ("Move it to another cell" if name in names.FIGURES else "Type a value there",),
                f"the formula in {self.places[name]} was replaced" + " by a value" * (name not in names.FIGURES),
            )
            for name in settings
            if isinstance(self._panel.get(name), Formula) and not is_own_formula(name, self._panel[name])
        ]

    def plane_for(self, state: State) -> StoredPlane:
        """Return the plane for `save` to store, or raise if the workbook cannot hold it."""
        if names.GENERATION not in self.places and self.hidden.read_start() is not None:
            state = replace(state, start_outside=self.hidden.plane.start)
        return self.hidden.plane_for(state, self.is_open)

    def save(self, state: State, plane: StoredPlane | None = None) -> None:
        """Write the generation and the hidden sheet, and update the cached results of the panel's formulas."""
        plane = plane or self.plane_for(state)
        if cell := self.places.get(names.GENERATION):
            self.hidden.save(state, plane)
            self.sheet.write(cell, Block.of([[as_exact_value(state.generation)]]))
        else:  # without a generation cell every run begins at 0, so its start must not replace the stored one
            self.hidden.save(replace(state, start=None) if self.hidden.read_start() is not None else state, plane)
        try:
            known = self.results(state, self.rule())
        except BoardError:  # the rule cell is not valid, and this run was given a rule of its own
            known = {n: v for n, v in results(state, CONWAY).items() if n in (names.POPULATION, names.SHARE)}
        if state.out_of_sight and not ensure_counts_outside(self.sheet, self.places, self._panel):
            known[names.POPULATION] = state.visible
        for name, result in known.items():
            if is_own_formula(name, self._panel.get(name)):
                self.sheet.set_result(self.places[name], result)


def _whole_number(text: str) -> int:
    digits_only = text.removesuffix(".0")
    if digits_only.isdecimal() and len(digits_only) < 30:
        return int(digits_only)
    raise UsageError(f"{text[:30]!r} is not a whole number of generations. Type one there, such as 0.")

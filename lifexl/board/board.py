"""A board on a sheet: checking that it may be changed, and writing it back. opening.py finds and reads it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lifexl.board.finding.next_run import options_needed
from lifexl.board.finding.place import Doubt, How, Place, Where, listed
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import FEW
from lifexl.board.spelling.values import ValueSpelling
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.board.stored.record import Record, has_record
from lifexl.errors import BoardError, first_few
from lifexl.life.engine import Progress
from lifexl.life.grid import Grid
from lifexl.life.world import World
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.area import Area, cell_name, label
from lifexl.sheet.protocol import Obstacle, Sheet
from lifexl.sheet.values import Block, Formula

_CHANGE_A_COPY = Remedy("change a copy with ", Option("output", "OUT"))
_OVERRIDES = (Remedy("To go ahead, add ", Option("force", True)), _CHANGE_A_COPY)


@dataclass(frozen=True, eq=False)
class Board:
    """`found` is what the cells held when they were read. `force` overrides what obstacles allow it."""

    sheet: Sheet
    area: Area
    how: How
    where: Where
    found: Block
    spelling: ValueSpelling | PaintSpelling
    state: State
    world: World
    record: Record | None
    notes: tuple[str, ...]
    force: bool
    # Why these cells may not be a board. They are then changed only if they are a copy.
    doubt: Doubt | None = None
    is_copy: bool = False
    # Other cells that the user gave for this recorded board, and to which formatting is to move it.
    wanted: Area | None = None
    # The edges are only there because a board needs some: the pattern was meant for an endless plane.
    stands_for_plane: bool = False
    # It is a pattern that was given no size, so lifexl chooses how much of the plane to show.
    is_unsized: bool = False
    # Notes on dying cells that were read as dead, since the rule lacks their states.
    dropped: tuple[str, ...] = ()
    # Why its cells may never be written, if so.
    read_only: BoardError | None = None

    @property
    def label(self) -> str:
        return label(self.sheet.name, self.area)

    @property
    def is_guessed(self) -> bool:
        return self.how not in (How.GIVEN, How.RECORDED)

    @property
    def can_be_recorded(self) -> bool:
        """A text grid holds no names. Another board of the sheet, or something of the user's, may have this one."""
        if self.sheet.extent or names.BOARD in names.users_names(self.sheet):
            return False
        recorded = names.recorded_board(self.sheet)
        return recorded is None or (bool(recorded.overlap(self.area)) and not has_record(self.sheet))

    @property
    def is_painted(self) -> bool:
        return isinstance(self.spelling, PaintSpelling)

    @property
    def has_blanks(self) -> bool:
        return any(self.found.values[code] is None for code in self.found.used_codes())

    @property
    def subject(self) -> str:
        """What a refusal is about."""
        return f"{self.sheet.book.title}: {self.label}"

    @property
    def all_notes(self) -> tuple[str, ...]:
        """With those on what was dropped, and one on the doubt, if there is any."""
        notes = (*self.notes, *self.dropped)
        if self.doubt is None:
            return notes
        confirm = Remedy("if it is one, say so with ", *listed(self.doubt.options))
        return Note(f"{self.label} may not be a board: {self.doubt.reason}", confirm), *notes

    def refusal(self, cause: str, *remedies: Remedy | str) -> BoardError:
        return BoardError(cause, *remedies, subject=self.subject)

    @cached_property
    def formulas(self) -> str:
        """The first few cells that hold formulas which a change would replace, or nothing."""
        is_formula = np.array([isinstance(value, Formula) for value in self.found.values])
        if self.is_painted or not is_formula.any():
            return ""
        places = np.argwhere(is_formula[self.found.codes])
        top, left = self.area.top, self.area.left
        return first_few((cell_name(top + row, left + column) for row, column in places[:FEW]), len(places))

    def check(self) -> list[str]:
        """Refuse if the board may not be changed. Return notes on what `force` overrode."""
        if self.read_only:
            raise self.read_only
        if self.doubt and not self.is_copy:
            raise self.refusal(
                f"may not be a board: {self.doubt.reason}. Nothing was changed.",
                Remedy("If it is one, add ", *listed(self.doubt.options)),
                _CHANGE_A_COPY,
            )
        if self.world.rule.has_dying_cells and self.spelling.name != "digits":
            as_workbook = Command("new", ("NEW.xlsx",), (Option("pattern", self.sheet.book.title),))
            formatted = Command("format", (), (Option("template", "classic"),))
            raise self.refusal(
                f"is {'painted' if self.is_painted else f'written in {self.spelling.name}'}, and only numbers can hold "
                f"the dying cells of the rule {self.world.rule}.",
                Remedy("Turn it into numbers with ", as_workbook if self.sheet.extent else formatted),
                "choose a rule with two states",
            )
        obstacles = [*self.sheet.obstacles(self.area), *(self.record.obstacles() if self.record else ())]
        if self.formulas:
            cause = f"holds formulas ({self.formulas}), which would be replaced by values"
            obstacles.append(Obstacle(cause, (), f"formulas in the board ({self.formulas}) were replaced by values"))
        return check_obstacles(obstacles, self.subject, self.force)

    def advanced(self, gens: int, progress: Progress | None = None) -> State:
        """Return the state `gens` generations on, in the board's own world. Nothing is written."""
        return self.state.advanced(gens, self.world, progress)

    def options_needed(self, cells: Grid) -> list[Option]:
        """What the next run must be told, once `cells` are written, to read this same board."""
        if self.world.rule.has_dying_cells:  # which a run under another rule would not know for cells
            return [Option("range", str(self.area))] if self.is_guessed and self.can_be_recorded else []
        return options_needed(
            Place(self.sheet, self.area, self.how, doubt=self.doubt), self.spelling, self.where, cells
        )

    def spelled(self, cells: Grid) -> Block:
        """The values that the board would hold with `cells` alive."""
        return self.spelling.values(cells, self.found)

    def store(self, state: State, block: Block | None = None) -> None:
        """Write `state`. The cells are spelled as they were found, unless `block` spells them."""
        plane = self.record.plane_for(state) if self.record else None  # first, since it may refuse
        if block is None or self.is_painted:
            self.spelling.write(self.sheet, self.area, state.cells)
        else:
            self.sheet.write(self.area, block)
        names.remember_states(self.sheet, self.world.rule.states)
        if self.record:
            self.record.save(state, plane)


def check_obstacles(obstacles: list[Obstacle], subject: str, force: bool) -> list[str]:
    """Refuse, unless `force` overrides them all, and then return a note on each. Those that it cannot come first."""
    for obstacle in sorted(obstacles, key=lambda obstacle: obstacle.if_forced is not None):
        if obstacle.if_forced is None:
            raise BoardError(f"{obstacle.cause}.", *obstacle.remedies, subject=subject)
        if not force:
            raise BoardError(f"{obstacle.cause}.", *obstacle.remedies, *_OVERRIDES, subject=subject)
    return list(dict.fromkeys(obstacle.if_forced for obstacle in obstacles if obstacle.if_forced))

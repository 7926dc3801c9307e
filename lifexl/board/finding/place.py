"""What the user said about the board, and where it turned out to be."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from lifexl.errors import BoardError, UsageError, first_few
from lifexl.life.grid import MAX_CELLS, MAX_SIDE
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.spelling.hints import Hints
from lifexl.spelling.marks import ONE, ZERO, token
from lifexl.spelling.paint import PaintSpelling, check_colour
from lifexl.spelling.values import ValueSpelling


@dataclass(frozen=True)
class Where:
    """The user's options for finding and reading the board. They are checked and normalised on creation."""

    sheet: str | None = None
    range: str | None = None
    live: str | None = None
    dead: str | None = None
    painted: bool = False

    def __post_init__(self) -> None:
        for option, value in (("sheet", self.sheet), ("range", self.range)):
            if not isinstance(value, str | None):
                raise UsageError(f"{option} takes a name or an address as text, not {value!r}.")
        live, dead = (None if mark is None else str(mark).strip() or str(mark)[:1] for mark in (self.live, self.dead))
        if self.painted:
            live, dead = (None if mark is None else check_colour(mark) for mark in (live, dead))
        elif live is not None and (token(live) is None or (token(live) == ZERO and dead is None)):
            raise UsageError(
                "The mark that live cells hold cannot be blank or 0.", Remedy("Give one such as ", Option("live", "x"))
            )
        if dead is not None and token(live or ONE) == token(dead):
            raise UsageError(f"{live or dead!r} cannot mean both alive and dead.", "Give two different marks")
        for name, mark in (("live", live), ("dead", dead), ("painted", bool(self.painted))):
            object.__setattr__(self, name, mark)

    @property
    def hints(self) -> Hints:
        return Hints(self.live, self.dead, self.painted)

    def leave_out(self) -> Remedy:
        """Return a remedy that says to leave out the options that were given, for a target to which none applies."""
        given = [Option(name) for name, value in vars(self).items() if value not in (None, False)]
        return Remedy("Leave out ", *listed(given, " and "))


def listed(options: list[Option], between: str = " ") -> list[Option | str]:
    """Return `options` with `between` between them, as the parts of a remedy."""
    return [part for option in options for part in (between, option)][1:]


class How(Enum):
    """How a board's place was determined."""

    GIVEN = auto()  # the user gave a range
    RECORDED = auto()  # the name LifeBoard points at it
    BLOCK = auto()  # guessed, and every cell holds the live or the dead mark
    FOUND = auto()  # guessed in any other way
    EMPTY = auto()  # the sheet is blank, so it has the classic macro's board


class Doubt(NamedTuple):
    """Why the cells may not be a board, and the options with which the user says that they are.

    A doubt about something else has its own words for what is in question, and for the case that the options confirm.
    """

    reason: str
    options: list[Option]
    question: str = "may not be a board"
    case: str = "it is one"


class Place(NamedTuple):
    """Where a board is, and how that is known. `spelling` is None if it has not been worked out yet."""

    sheet: Sheet
    area: Area
    how: How
    notes: tuple[str, ...] = ()
    spelling: ValueSpelling | PaintSpelling | None = None
    doubt: Doubt | None = None


class NoBoard(BoardError):
    pass


class SeveralBoards(BoardError):
    def __init__(self, title: str, candidates: list[str], option: str) -> None:
        cause = f"has more than one board: {first_few(candidates[:8], len(candidates))}."
        super().__init__(cause, Remedy("Choose one with ", Option(option)), subject=title)
        self.candidates = candidates


def check_fits(area: Area, what: str, error: type[BoardError | UsageError] = BoardError) -> None:
    """Raise `error` if `area` is over the size limit for a board. `what` is the subject of the message."""
    if area.size > MAX_CELLS or max(area.shape) > MAX_SIDE:
        raise error(
            f"is {area.width:,}x{area.height:,} cells. The limit in a workbook is 25 million cells, "
            f"and {MAX_SIDE:,} a side.",
            Remedy("Choose a smaller board with ", Option("range"), " or ", Option("size")),
            subject=what,
        )

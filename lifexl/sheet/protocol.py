"""What lifexl needs of a spreadsheet. Each back end supplies a Book and its Sheets, and knows no Life."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lifexl.errors import FileError
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.layout import Layout
from lifexl.sheet.values import Block, Cells, Constant

if TYPE_CHECKING:
    from lifexl.sheet.styler import Styler


class Obstacle(NamedTuple):
    """A reason not to write. One with an `if_forced` text may be overridden, and that text is then noted."""

    cause: str
    remedies: tuple[Remedy | str, ...]
    if_forced: str | None = None


def structure_obstacle(what: str, area: Area | None = None) -> Obstacle:
    """For merged cells and the like, which a write would damage."""
    where = f" ({area})" if area else ""
    return Obstacle(
        f"overlaps {what}{where}", ("Move one of them", Remedy("choose other cells with ", Option("range")))
    )


def table_parts(address: str, has_header: object, has_totals: object) -> Iterator[tuple[str, Area]]:
    """The rows of the table at `address` that a board may not overlap, each with what it is."""
    for area in Area.parse_all(address):
        if has_header:
            yield "a table's header", area._replace(bottom=area.top)
        if has_totals:
            yield "a table's totals row", area._replace(top=area.bottom)


LOCKED = Obstacle(
    "has locked cells, and the sheet is protected",
    ("Unprotect it (Review > Unprotect Sheet)", "unlock the board's cells"),
    "the sheet is protected, and locked cells were changed",
)


class Name(NamedTuple):
    """A defined name. `scope` is the sheet that it belongs to, or None for the whole workbook."""

    name: str
    scope: str | None
    text: str


class Sheet(ABC):
    """Cells are read and written in whole blocks only."""

    name: str
    book: "Book"
    # The cells that exist, for a sheet that is a bare grid and does not go on for ever.
    extent: Area | None = None

    @abstractmethod
    def survey(self) -> Cells:
        """Every cell that holds something, and perhaps some blank ones."""

    def read(self, area: Area) -> Block:
        return self.survey().block(area)

    @abstractmethod
    def write(self, area: Area, block: Block) -> None:
        """Replace the values and keep the styles. Text stays text."""

    def obstacles(self, area: Area) -> list[Obstacle]:
        return []

    def set_result(self, cell: Area, result: Constant) -> None:
        """Store what the formula in `cell` now gives, for programs that do not recalculate."""
        return

    def is_hidden(self) -> bool:
        return False

    @cached_property
    def layout(self) -> Layout:
        return Layout()

    def styler(self) -> "Styler":
        raise self.book.only_cells()


class Book(ABC):
    title: str
    # False for one made from a pattern, or from a file that lifexl only reads.
    is_writable = True
    # False for a file that may have defined names which cannot be read.
    has_names = True

    @abstractmethod
    def sheets(self) -> list[Sheet]:
        """The worksheets, without chart sheets."""

    def active(self) -> Sheet:
        return self.sheets()[0]

    def sheet(self, name: str) -> Sheet | None:
        """The worksheet of that name. Letter case does not count, as in Excel."""
        return next((sheet for sheet in self.sheets() if sheet.name.casefold() == name.casefold()), None)

    def has_tab(self, name: str) -> bool:
        """Whether any sheet, even a chart sheet, has that name."""
        return self.sheet(name) is not None

    def may_have_macros(self) -> bool:
        """False if the workbook is known to have none."""
        return False

    def names(self, prefix: str = "") -> list[Name]:
        """The defined names. Where each is slow to get, those that lack `prefix` may be left out."""
        return []

    def table_names(self) -> list[str]:
        """Excel keeps these and the defined names in one list."""
        return []

    def define(self, name: str, scope: str | None, text: str | None) -> None:
        """Set a defined name, or remove it if `text` is None."""
        raise self.only_cells()

    def check_takes_sheet(self) -> None:
        """Refuse, before anything is changed, if `add_hidden_sheet` would fail."""
        return

    def add_hidden_sheet(self, name: str) -> Sheet:
        raise self.only_cells()

    def only_cells(self) -> FileError:
        return FileError(
            "holds only cells, not colours or settings.",
            Remedy("Make a workbook of it with: ", Command("new", ("BOOK.xlsx",), (Option("pattern", "FILE"),))),
            subject=self.title,
        )

"""What lifexl needs of a spreadsheet. Each back end supplies a Book and its Sheets, and knows no Life."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lifexl.errors import FileError
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import Area
from lifexl.sheet.layout import Layout
from lifexl.sheet.values import Block, Cells, Constant, Formulas

if TYPE_CHECKING:
    from lifexl.sheet.styler import Styler


class Obstacle(NamedTuple):
    """A reason not to write. If `if_forced` is set, `force` overrides the obstacle and that text becomes a note."""

    cause: str
    remedies: tuple[Remedy | str, ...]
    if_forced: str | None = None


def structure_obstacle(what: str, area: Area | None = None) -> Obstacle:
    """Return the obstacle for merged cells and the like, which a write would damage."""
    where = f" ({area})" if area else ""
    return Obstacle(
        f"overlaps {what}{where}", ("Move one of them", Remedy("choose other cells with ", Option("range")))
    )


def table_parts(address: str, has_header: object, has_totals: object) -> Iterator[tuple[str, Area]]:
    """Yield the rows of the table at `address` that a board may not overlap, each with a description."""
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


class Table(NamedTuple):
    """An Excel table, on the sheet called `sheet`. `columns` are its columns' names, if the back end knows them."""

    name: str
    sheet: str
    area: Area
    columns: Sequence[str] = ()


class Sheet(ABC):
    """A worksheet. Its cells are read and written in whole blocks only."""

    name: str
    book: "Book"
    # The cells that exist, if the sheet is a text grid and so has a fixed size. None for a workbook's sheet.
    extent: Area | None = None
    # True if `set_result` does anything.
    stores_results = False

    @abstractmethod
    def survey(self) -> Cells:
        """Return every cell that holds something. Some blank cells may be included."""

    def read(self, area: Area) -> Block:
        return self.survey().block(area)

    def formulas(self) -> Formulas:
        return Formulas.among(self.survey())

    @abstractmethod
    def write(self, area: Area, block: Block) -> None:
        """Replace the values and keep the styles. Text stays text."""

    def obstacles(self, area: Area) -> list[Obstacle]:
        """Return the reasons not to write to `area`, such as merged or locked cells."""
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
        raise _cells_only_error(self.book)


class Book(ABC):
    """A workbook, or a text grid or pattern presented as one. `title` is what messages call it."""

    title: str
    # False for a book made from a pattern, or from a file that lifexl only reads.
    is_writable = True
    # False for a kind of file whose defined names lifexl cannot read.
    has_names = True
    # True for a kind of file whose paint lifexl cannot read, unless the file is known to have none.
    may_hide_paint = False

    @abstractmethod
    def sheets(self) -> list[Sheet]:
        """Return the worksheets, without chart sheets."""

    def active(self) -> Sheet:
        return self.sheets()[0]

    def sheet(self, name: str) -> Sheet | None:
        """Return the worksheet with this name, or None. Letter case is ignored, as in Excel."""
        return next((sheet for sheet in self.sheets() if sheet.name.casefold() == name.casefold()), None)

    def has_tab(self, name: str) -> bool:
        """Return whether any sheet, even a chart sheet, has this name."""
        return self.sheet(name) is not None

    def may_have_macros(self) -> bool:
        """Return False only if the workbook is known to have no macros."""
        return False

    def names(self, prefix: str = "") -> list[Name]:
        """Return the defined names. A slow back end may leave out those that do not begin with `prefix`."""
        return []

    def tables(self) -> list[Table]:
        """Return the tables, whose names share a namespace with the defined names in Excel."""
        return []

    def define(self, name: str, scope: str | None, text: str | None) -> None:
        """Set a defined name, or remove it if `text` is None."""
        raise _cells_only_error(self)

    def check_can_add_sheet(self) -> None:
        """Raise if `add_hidden_sheet` would fail, so that the caller can stop before it changes anything."""
        return

    def add_hidden_sheet(self, name: str) -> Sheet:
        raise _cells_only_error(self)


def _cells_only_error(book: Book) -> FileError:
    return FileError(
        "holds only cells, not colours or settings.",
        Remedy("Make a workbook of it with: ", Command("new", ("BOOK.xlsx",), (Option("pattern", "FILE"),))),
        subject=book.title,
    )

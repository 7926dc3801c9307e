"""The few things that a back end does to change how a sheet looks. ops/styling/apply_style.py puts them together."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from enum import Enum, auto
from typing import NamedTuple

from lifexl.sheet.appearance import Appearance, Background, Button, Page, Ruling, Style, Validation
from lifexl.sheet.area import Area
from lifexl.sheet.layout import ConditionalFormat


class Feature(Enum):
    """What some back ends cannot do."""

    LISTS = auto()
    CHECKBOXES = auto()
    PAGE_SETUP = auto()


class PageSetup(NamedTuple):
    """What a sheet already says about printing. `margin_text` is all of its headers and footers."""

    scale: int
    is_fitted: bool
    has_orientation: bool
    has_area: bool
    margin_text: str


class Styler(ABC):
    lacks: frozenset[Feature] = frozenset()

    @abstractmethod
    def set_style(self, area: Area, style: Style | None) -> None:
        """Replace the cells' style, or clear it."""

    @abstractmethod
    def draw_lines(self, ruling: Ruling) -> None:
        """Centre the board's cells, and give them lines on each side where the user has drawn none."""

    @abstractmethod
    def set_sizes(self, board: Area, cell_pixels: int, column_pixels: Mapping[int, int]) -> None:
        """Make the board's cells square, and set the widths of some other columns."""

    @abstractmethod
    def rules(self, board: Area) -> list[ConditionalFormat]:
        """In order of priority. Those that do not touch `board` may be left out."""

    @abstractmethod
    def replacing_rules(
        self, appearance: Appearance, old: Sequence[ConditionalFormat], on_top: bool
    ) -> AbstractContextManager[None]:
        """Put the highlights in place of those of the `old` rules that are ours, unless the body fails.

        Earlier highlights win. With `on_top` they must also win over the user's rules.
        """

    @abstractmethod
    def remove_own_validations(self) -> None: ...

    @abstractmethod
    def has_validation(self, area: Area) -> bool:
        """Whether any of these cells has a validation of the user's."""

    @abstractmethod
    def add_validations(self, validations: Sequence[Validation]) -> None: ...

    def set_background(self, background: Background) -> None:
        """Style the empty cells that have no style of the user's."""
        return

    def set_buttons(self, buttons: Sequence[Button]) -> None:
        """Put our buttons in these places, and remove the rest of them. openpyxl keeps no shapes, so it has none."""
        return

    def hide_gridlines(self) -> None:
        """This and the next four are called only with Feature.PAGE_SETUP."""
        raise NotImplementedError

    def zoom_out_to(self, percent: int) -> None:
        """A smaller zoom stays."""
        raise NotImplementedError

    def page_setup(self) -> PageSetup:
        raise NotImplementedError

    def fit_to_page(self, landscape: bool) -> None:
        """An orientation that the user has chosen stays."""
        raise NotImplementedError

    def set_page(self, page: Page) -> None:
        """Replace the print area, the scale, the orientation, the header and the footer."""
        raise NotImplementedError

    def finish(self) -> None:
        """Called last."""
        return

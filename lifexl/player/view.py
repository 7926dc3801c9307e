"""The board on the screen: half-blocks in age colours, a cursor, and panning."""

from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from lifexl.life.state import State
from lifexl.player.game import Game
from lifexl.themes.catalogue import theme_named

_THEME = replace(theme_named("age"), dead="1B2430", live="4ADE80")
# These colours follow the theme's palette in one list, so they are indexed from its end.
_MORE_COLOURS = "3B82F6", "FFFFFF", "000000"
_CURSOR_ON_DEAD, _CURSOR_ON_LIVE, _OUTSIDE = -3, -2, -1


@cache
def _character(upper: int, lower: int, colours: tuple[str, ...]) -> tuple[str, Style]:
    """Return the glyph and the style that show two cells, given their colour numbers.

    The glyph's shape follows the live cells, so that the board can be read on a terminal with no colours too.
    """
    dark = (0, _OUTSIDE)
    if upper == lower:
        glyph, ink, paper = " " if upper in dark else "█", upper, upper
    elif upper in dark and lower in dark:
        glyph, ink, paper = " ", upper, upper
    else:
        glyph, ink, paper = ("▄", lower, upper) if upper in dark else ("▀", upper, lower)
    return glyph, Style(color=f"#{colours[ink]}", bgcolor=f"#{colours[paper]}")


class BoardView(Widget):
    """The visible part of the board, two rows of cells to a line. `top` and `left` are its first row and column."""

    DEFAULT_CSS = "BoardView { height: 1fr; background: #000000; }"
    ALLOW_SELECT = False

    class Toggled(Message):
        """A click changed a cell."""

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self._theme = game, _THEME.for_rule(game.world.rule)
        self._colours = (*self._theme.palette(), *_MORE_COLOURS)
        self.height, self.width = game.state.cells.shape
        self.cursor = (self.height // 2, self.width // 2)
        self.shows_cursor = False
        self.top = self.left = 0

    def on_resize(self) -> None:
        self._pan_to(self.cursor[0] - self.size.height, self.cursor[1] - self.size.width // 2)

    def _pan_to(self, top: int, left: int) -> None:
        self.top = max(0, min(top, self.height - 2 * self.size.height))
        self.left = max(0, min(left, self.width - self.size.width))
        self.refresh()

    def pan(self, down: int, across: int) -> tuple[int, int]:
        """Scroll by `down` and `across` quarters of the view, and keep the cursor in sight.

        Return the columns and the rows that were left to go when the view reached the board's edge.
        """
        top = self.top + down * max(1, min(self.height, 2 * self.size.height) // 4)
        left = self.left + across * max(1, min(self.width, self.size.width) // 4)
        self._pan_to(top, left)
        row, column = self.cursor
        self.cursor = (
            max(self.top, min(row, self.top + 2 * self.size.height - 1)),
            max(self.left, min(column, self.left + self.size.width - 1)),
        )
        return left - self.left, top - self.top

    def show_middle(self) -> None:
        self.cursor = (self.height // 2, self.width // 2)
        self.on_resize()

    def move_cursor(self, down: int, across: int) -> None:
        row = max(0, min(self.height - 1, self.cursor[0] + down))
        column = max(0, min(self.width - 1, self.cursor[1] + across))
        self.cursor, self.shows_cursor = (row, column), True
        top = max(min(self.top, row), row - 2 * self.size.height + 1)
        self._pan_to(top, max(min(self.left, column), column - self.size.width + 1))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Toggle a cell. A character shows two: the left button takes the upper one, and the right the lower."""
        row, column = self.top + 2 * event.y + (event.button != 1), self.left + event.x
        if row < self.height and column < self.width:
            self.cursor = (row, column)
            self.game.toggle(row, column)
            self.post_message(self.Toggled())

    def on_mouse_scroll_down(self) -> None:
        self.pan(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self.pan(-1, 0)

    def render_line(self, y: int) -> Strip:
        state, top = self.game.state, self.top + 2 * y
        window = np.s_[top : top + 2, self.left : self.left + self.size.width]
        part = State(state.cells[window], ages=None if state.ages is None else state.ages[window])
        numbers = np.full((2, self.size.width), _OUTSIDE)
        height, width = part.cells.shape
        numbers[:height, :width] = self._theme.palette_indexes(part, self.game.world, {})
        row, column = self.cursor[0] - top, self.cursor[1] - self.left
        if self.shows_cursor and 0 <= row < height and 0 <= column < width:
            numbers[row, column] = _CURSOR_ON_LIVE if part.cells[row, column] else _CURSOR_ON_DEAD
        runs = (
            (_character(pair[0], pair[1], self._colours), len(list(run)))
            for pair, run in groupby(map(tuple, numbers.T.tolist()))
        )
        return Strip([Segment(glyph * count, style) for (glyph, style), count in runs], self.size.width)

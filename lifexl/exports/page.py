"""Laying out a handout's boards so that they fill a page. All lengths are in pixels, at 96 to the inch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, product
from math import ceil

from lifexl.sheet.area import Area

MARGIN_INCHES = 0.5
TITLE, RULES, NAME_LABEL = Area.at(1, 2), Area.at(2, 2), Area.at(3, 2)

# The size that fits inside the margins of both A4 and Letter, less some width because columns print wider than shown.
_LANDSCAPE, _PORTRAIT = (890, 695), (650, 955)
# A landscape page suits a screen better, so portrait is chosen only for cells that are this much larger.
_PORTRAIT_GAIN = 1.15
_FIRST_ROW = 5
_SPARE_LINES = 0.6  # extra lines for the rules, in case a translation is longer
_TITLE_HEIGHT, _LINE_HEIGHT, _NAME_HEIGHT, _HEADING_HEIGHT = 32, 21, 34, 34
_LETTER_WIDTH, _HEADING_WIDTH, _NAME_LABEL_WIDTH, _NAME_WIDTH = 7.0, 140, 100, 380
_EDGE, _LEAST_GAP, _LARGEST_CELL = 12, 24, 120
# A cell is never smaller than this on the screen. If it would be, the whole page is enlarged, and shrunk to print.
_SMALLEST_CELL, _MOST_SCALE = 18, 4


@dataclass(frozen=True)
class Page:
    """The layout of `count` boards of `shape`, under a title, the rules and perhaps a line for a name.

    `letters` is the length of the rules' text, and `per_row` is how many boards stand side by side.
    """

    shape: tuple[int, ...]
    count: int
    letters: int
    has_name: bool
    per_row: int
    is_landscape: bool

    @classmethod
    def best(cls, shape: tuple[int, ...], count: int, letters: int, has_name: bool) -> "Page":
        """Return the layout whose cells print largest."""
        pages = (
            cls(shape, count, letters, has_name, *choice) for choice in product(range(1, count + 1), (True, False))
        )
        return max(pages, key=lambda page: page.printed_cell * (_PORTRAIT_GAIN if page.is_landscape else 1))

    @property
    def _paper(self) -> tuple[int, int]:
        return _LANDSCAPE if self.is_landscape else _PORTRAIT

    @property
    def _board_rows(self) -> int:
        return ceil(self.count / self.per_row)

    @property
    def _top_heights(self) -> list[int]:
        lines = ceil(self.letters * _LETTER_WIDTH / self._paper[0] + _SPARE_LINES)
        return [_TITLE_HEIGHT, lines * _LINE_HEIGHT, _NAME_HEIGHT if self.has_name else _EDGE // 2]

    @cached_property
    def _fitting_cell(self) -> float:
        (width, height), rows = self._paper, self._board_rows
        across = (width - self.per_row * _LEAST_GAP) / (self.per_row * self.shape[1])
        down = (height - sum(self._top_heights) - rows * _HEADING_HEIGHT) / (rows * self.shape[0])
        return min(across, down, _LARGEST_CELL)

    @property
    def cell(self) -> int:
        """The side of a board's cell on the screen."""
        return max(_SMALLEST_CELL, int(self._fitting_cell))

    @property
    def scale(self) -> float:
        """How much larger than usual the text and the gaps are."""
        return max(1, _SMALLEST_CELL / max(self._fitting_cell, _SMALLEST_CELL / _MOST_SCALE))

    @cached_property
    def _gaps(self) -> tuple[int, int]:
        """The gap between two boards, and the gap after the last of a row. They spread the boards over the page."""
        board, paper = self.shape[1] * self.cell, self._paper[0] * self.scale
        least = max(_LEAST_GAP * self.scale, _HEADING_WIDTH * self.scale - board)
        spread = (paper - self.per_row * board - least) / max(1, self.per_row - 1)
        gap = max(least, min(spread, board))
        return round(gap), round(max(least, paper - self.per_row * (board + gap) + gap))

    @property
    def size(self) -> tuple[float, float]:
        (gap, last), rows = self._gaps, self._board_rows
        width = self.per_row * (self.shape[1] * self.cell + gap) - gap + last
        return width, (sum(self._top_heights) + rows * _HEADING_HEIGHT) * self.scale + rows * self.shape[0] * self.cell

    @property
    def printed_cell(self) -> float:
        """The side of a board's cell on paper, once the page has been shrunk to fit."""
        return self.cell * min(1, *(paper / used for paper, used in zip(self._paper, self.size, strict=True)))

    @cached_property
    def widths(self) -> list[int]:
        """The width of each column, from A on."""
        gap, last = self._gaps
        return [_EDGE, *([*[self.cell] * self.shape[1], gap] * self.per_row)[:-1], last]

    @cached_property
    def heights(self) -> list[int]:
        band = [round(_HEADING_HEIGHT * self.scale), *[self.cell] * self.shape[0]]
        return [*(round(height * self.scale) for height in self._top_heights), *band * self._board_rows]

    @property
    def used(self) -> Area:
        return Area(1, 2, len(self.heights), len(self.widths))

    @property
    def boards(self) -> list[Area]:
        """The cells of each board. Its heading goes in the row above."""
        places = (divmod(index, self.per_row) for index in range(self.count))
        down, across = self.shape[0] + 1, self.shape[1] + 1
        return [Area.at(_FIRST_ROW + row * down, 2 + column * across, *self.shape) for row, column in places]

    @property
    def name_line(self) -> Area:
        def column_from(pixels: float) -> int:
            ends = enumerate(accumulate(self.widths[1:]), 2)
            return next((column for column, end in ends if end >= pixels * self.scale), self.used.right)

        first = min(self.used.right, column_from(_NAME_LABEL_WIDTH) + 1)
        return NAME_LABEL._replace(left=first, right=max(first, column_from(_NAME_LABEL_WIDTH + _NAME_WIDTH)))

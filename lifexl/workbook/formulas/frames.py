"""The formulas of a workbook of formulas, which runs Life with no macros, no Python and no circular references.

Every generation up to the last, the *horizon*, is a *frame* on a hidden sheet. A frame is the board with a border one
cell wide, and its middle is one array formula over the frame above. A border cell is the opposite edge times a switch
that is 1 where the board wraps. Where ages are kept, a live cell holds its age plus 1. The board on show picks a frame
with INDEX. The two sheets reach each other only through defined names.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from lifexl.errors import UsageError
from lifexl.life.engine import Ages, generations
from lifexl.life.grid import Grid
from lifexl.life.rules import wrapped_axes
from lifexl.life.world import World
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.values import Block, Formula, Value
from lifexl.workbook import names
from lifexl.workbook.panel import rule_formulas
from lifexl.workbook.panel.layout import OWN_DRAWING

DEFAULT_HORIZON = 100
MOST_CELLS = 5_000_000

# More defined names: the generation on show, and the list of generations that starts with the next.
SHOWN, NEXT = "LifeShown", "LifeNext"

_RULE_TABLE, _WRAP_X, _WRAP_Y, _SHOWN, _PICKED, _ZERO = (Area.at(1, column) for column in range(6, 12))
_FIRST_ROW = 3
_NOTHING_CHANGES = "0" * 9 + "1" * 9

_DRAW = "The start: type 1 to draw, 0 to rub out."
_NO_DRAWING = f"To draw here, start from {OWN_DRAWING}."


@dataclass(frozen=True)
class Frames:
    """The hidden sheet for a board of `height` by `width`: where everything is, and what it holds."""

    height: int
    width: int
    horizon: int
    keeps_ages: bool
    pattern_count: int

    def check(self) -> None:
        """Refuse if the frames would take too many cells or rows."""
        if self.stack.size > MOST_CELLS or self.stack.bottom > LAST_ROW:
            most = min(MOST_CELLS // self.stack.width, LAST_ROW - _FIRST_ROW) // (self.height + 2) - 1
            fewer = Remedy(f"At {self.width}x{self.height}, give ", Option("gens", most), " or less")
            raise UsageError(
                f"A workbook of formulas keeps every generation in cells, up to a limit of {MOST_CELLS:,}.",
                fewer if most > 0 else Remedy("Give a smaller ", Option("size")),
            )

    @property
    def stack(self) -> Area:
        """The cells of all the frames, one under another."""
        return Area.at(_FIRST_ROW, 1, (self.height + 2) * (self.horizon + 1), self.width + 2)

    @property
    def table(self) -> Area:
        """The cells that list each generation and its population, for the chart."""
        return Area.at(_FIRST_ROW, self.stack.right + 2, self.horizon + 1, 2)

    @property
    def next_generations(self) -> Area:
        """The cells that the Generation's drop-down list shows. They begin with the next generation."""
        return Area.at(_FIRST_ROW, self.table.right + 2, max(1, self.horizon))

    @property
    def patterns(self) -> Area:
        """The cells of the offered patterns: a column of their names, and beside it their boards, one under another."""
        rows = max(1, self.pattern_count * self.height)
        return Area.at(_FIRST_ROW, self.next_generations.right + 2, rows, self.width + 1)

    @property
    def ages(self) -> Area:
        return Area.at(self.patterns.bottom + 2, self.patterns.left, self.height, self.width)

    def named(self) -> dict[str, Area]:
        """Return the areas that get a defined name, by that name."""
        places = {names.FRAMES: self.stack, names.PATTERNS: self.patterns, SHOWN: _SHOWN, NEXT: self.next_generations}
        return places | ({names.AGES: self.ages} if self.keeps_ages else {})

    def pattern_block(self, patterns: Mapping[str, Grid]) -> Block:
        codes = np.zeros(self.patterns.shape, np.int32)
        if patterns:
            codes[:, 1:] = np.vstack(list(patterns.values()))
            codes[: len(patterns), 0] = range(2, len(patterns) + 2)
        return Block(codes, [None, 1, *patterns])

    def captions(self, generation: int = 0, picked: int = 0) -> tuple[Formula, Formula]:
        """Return the captions of the board and of the start."""
        board = f'"Generation "&{SHOWN}&" of {self.horizon}"'
        is_drawn = f'OR({names.PATTERN}="",{names.PATTERN}="{OWN_DRAWING}")'
        start = f'IF({is_drawn},"{_DRAW}","{_NO_DRAWING}")'
        return Formula(board, f"Generation {generation} of {self.horizon}"), Formula(
            start, _NO_DRAWING if picked else _DRAW
        )

    def shown_board(self, cells: Grid) -> Block:
        """Return the formulas of the board on show, with `cells` as their cached results."""
        return self._from_shown_frame("MIN(1,{})", cells)

    def formulas(self, start: Grid, world: World, generation: int = 0, picked: int = 0) -> Iterator[tuple[Area, Block]]:
        """Yield the hidden sheet's formulas, block by block, with their results while `generation` is on show.

        `start` is the drawing, or the pattern with the number `picked`.
        """
        frames = list(islice(self._frames(start, world), self.horizon + 1))
        yield _RULE_TABLE.joined(_ZERO), self._switches(world, generation, picked)
        yield self.stack, self._stacked(frames, world.wrap)
        sums = (
            Formula(f'COUNTIF({self._middle(g)},">0")+{_ZERO.absolute}', int(np.count_nonzero(f)))
            for g, f in enumerate(frames)
        )
        yield self.table, Block.of(enumerate(sums))
        count, ahead = self.horizon + 1, range(1, self.next_generations.height + 1)
        yield (
            self.next_generations,
            Block.of([Formula(f"MOD({SHOWN}+{n},{count})", (generation + n) % count)] for n in ahead),
        )
        if self.keeps_ages:
            yield self.ages, self._from_shown_frame("MAX(0,{}-1)", np.maximum(0, frames[generation] - 1))

    def _frames(self, start: Grid, world: World) -> Iterator[Ages]:
        held = np.zeros(start.shape, np.int64)
        for cells in generations(start, world):
            held = cells * (held + 1) if self.keeps_ages else cells.astype(np.int64)
            yield held

    def _middle(self, generation: int, down: int = 0, across: int = 0) -> Area:
        """Return the cells of a generation's frame without its border, moved `down` and `across`."""
        return Area.at(_FIRST_ROW + generation * (self.height + 2) + 1 + down, 2 + across, self.height, self.width)

    def _from_shown_frame(self, formula: str, results: Grid | Ages) -> Block:
        """Return a block that applies `formula` to each cell of the frame on show. `{}` stands for that cell."""
        top = f"{SHOWN}*{self.height + 2}"
        return Block.of(
            [Formula(formula.format(f"INDEX({names.FRAMES},{top}+{r},{c})"), result) for c, result in enumerate(row, 2)]
            for r, row in enumerate(results.tolist(), 2)
        )

    def _switches(self, world: World, generation: int, picked: int) -> Block:
        """Return the row of cells that read the panel.

        The first is the rule as 18 digits: the next state of a dead cell with 0 to 8 live neighbours, and then of a
        live one.
        """
        cases = list(product(((names.BORN, world.rule.born), (names.SURVIVES, world.rule.survives)), range(9)))
        digits = "&".join(f'IF(ISNUMBER(FIND("{n}",{name})),"1","0")' for (name, _), n in cases)
        table = Formula(
            f'IF({names.MESSAGE}="",{digits},"{_NOTHING_CHANGES}")',
            "".join(str(int(n in counts)) for (_, counts), n in cases),
        )
        wraps = [
            Formula(f"IF({rule_formulas.joins(names.WRAP, axis)},1,0)", int(on))
            for axis, on in zip("xy", wrapped_axes(world.wrap), strict=True)
        ]
        shown = Formula(f"MAX(0,MIN({self.horizon},INT(N({names.GENERATION}))))", generation)
        listed = self.patterns._replace(right=self.patterns.left).absolute
        pick = Formula(f'IFERROR(MATCH({names.PATTERN}&"",{listed},0),0)', picked)
        # LibreOffice does not propagate a change through an array formula that it has not yet worked out, so the
        # chart would stay stale beyond the generations that had been on show. Each population therefore adds the
        # last cell here, a zero that depends directly on the inputs.
        inputs = f"LEN({_RULE_TABLE.absolute})+{_WRAP_X.absolute}+{_WRAP_Y.absolute}+SUM({self._middle(0).absolute})"
        return Block.of([[table, *wraps, shown, pick, Formula(f"0*({inputs})", 0)]])

    def _start_formula(self, row: int, column: int) -> str:
        """Return the formula for one cell of generation 0, which comes from the drawing or the picked pattern."""
        picked = _PICKED.absolute
        drawn = f"IFERROR(0+(INDEX({names.START},{row},{column})+0=1),0)"
        return f"IF({picked}=0,{drawn},0+INDEX({names.PATTERNS},({picked}-1)*{self.height}+{row},{column + 1}))"

    def _step_formula(self, before: int) -> str:
        """Return the array formula for the generation that follows generation `before`."""
        alive = "({}>0)" if self.keeps_ages else "{}"
        square = "+".join(alive.format(self._middle(before, *step)) for step in product((-1, 0, 1), repeat=2))
        state = f"MID({_RULE_TABLE.absolute},1+{square}+8*{alive.format(self._middle(before))},1)"
        return f"{state}*({self._middle(before)}+1)" if self.keeps_ages else f"0+{state}"

    def _stacked(self, frames: list[Ages], wrap: str) -> Block:
        """Return the formulas of all the frames and their borders, with `frames` as their cached results."""
        wrap_x, wrap_y = wrapped_axes(wrap)
        bordered = np.pad(np.array(frames, np.int32), ((0, 0), (1, 1), (1, 1)), mode="wrap")
        bordered[:, :, [0, -1]] *= wrap_x
        bordered[:, [0, -1], :] *= wrap_y
        stack, codes = self.stack, bordered.reshape(self.stack.shape)
        values: list[Value] = list(range(int(codes.max()) + 1))

        def put(area: Area, formula: str, is_array: bool = True) -> None:
            corner = area.corner.within(stack)
            values.append(Formula(formula, int(codes[corner].item()), fills=area if is_array else None))
            codes[corner] = len(values) - 1

        first = self._middle(0)
        for row, column in product(range(self.height), range(self.width)):
            put(Area.at(first.top + row, first.left + column), self._start_formula(row + 1, column + 1), is_array=False)
        for generation in range(len(frames)):
            middle = self._middle(generation)
            if generation:
                put(middle, self._step_formula(generation - 1))
            for border, edge in ((middle.left - 1, middle.right), (middle.right + 1, middle.left)):
                source = middle._replace(left=edge, right=edge)
                put(middle._replace(left=border, right=border), f"{source}*{_WRAP_X.absolute}")
            for border, edge in ((middle.top - 1, middle.bottom), (middle.bottom + 1, middle.top)):
                source = stack._replace(top=edge, bottom=edge)
                put(stack._replace(top=border, bottom=border), f"{source}*{_WRAP_Y.absolute}")
        return Block(codes, values)

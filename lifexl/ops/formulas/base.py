"""The base class of the boards that operations change in a workbook of formulas."""

from dataclasses import dataclass, fields
from typing import Any, Self

from lifexl.board.board import Board
from lifexl.board.stored.record import Record
from lifexl.templates.formula_ranges import FormulaRanges


@dataclass(frozen=True, eq=False, kw_only=True)
class FormulasBoard(Board):
    """A board whose `store` writes the inputs of the workbook's formulas, and leaves the formulas in place."""

    ranges: FormulaRanges
    # The record of the board on show, which says where the panel's cells are.
    panel: Record

    @classmethod
    def from_board(cls, board: Board, ranges: FormulaRanges, panel: Record, **changes: Any) -> Self:
        """Return a copy of `board` as this class, with `changes` made to its fields."""
        copied = {field.name: getattr(board, field.name) for field in fields(Board)}
        return cls(**(copied | changes), ranges=ranges, panel=panel)

"""The same board on other cells of its sheet. Every cell keeps its address, and nothing is written here."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lifexl.board.board import Board
from lifexl.board.finding.place import check_fits
from lifexl.board.spelling.marks import token
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import FEW, describe, read_values
from lifexl.board.state import State
from lifexl.life.engine import Grid
from lifexl.life.pattern import cropped
from lifexl.messages import Command, Option, Remedy
from lifexl.ops.changes import carried
from lifexl.ops.panel_place import own_cells
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block


def reframed(board: Board, area: Area, takes_in_cells: bool) -> Board:
    """`board` at `area`. What the user has typed on the new cells is refused, unless it `takes_in_cells`."""
    if isinstance(board.spelling, PaintSpelling):
        raise board.refusal("is painted.", Remedy("Turn it into 0s and 1s first, with ", Command("format")))
    if not WHOLE_SHEET.covers(area):
        raise board.refusal("would reach past the end of the sheet.", "Choose a smaller size")
    if board.sheet.extent and not board.sheet.extent.covers(area):
        options = Option("pattern", board.sheet.book.title), Option("size", f"{area.width}x{area.height}")
        raise board.refusal(
            "is a text grid, which keeps its size.",
            Remedy("Make a workbook of it with ", Command("new", ("NEW.xlsx",), options)),
        )
    check_fits(area, board.subject)
    found, (state, notes) = _without_panel(board, area), _state_at(board, area)
    added = np.ones(area.shape, bool)
    if shared := area.overlap(board.area):
        added[shared.within(area)] = False
    if takes_in_cells:
        typed = read_values(found, area, board.spelling, board.subject)
        state = state.edited(state.cells | (typed & added))
    else:
        _check_free(board, area, found, added)
    return replace(board, area=area, found=found, state=state, notes=(*board.notes, *notes), wanted=None)


def vacated(former: Area, area: Area) -> list[Area]:
    """The cells of `former` that are not in `area`."""
    shared = former.overlap(area)
    if shared is None:
        return [former]
    strips = (
        former._replace(bottom=shared.top - 1),
        former._replace(top=shared.bottom + 1),
        Area(shared.top, former.left, shared.bottom, shared.left - 1),
        Area(shared.top, shared.right + 1, shared.bottom, former.right),
    )
    return [strip for strip in strips if min(strip.shape) > 0]


def clear(sheet: Sheet, areas: list[Area]) -> None:
    for area in areas:
        sheet.write(area, Block(np.zeros(area.shape, np.uint8), [None]))


def _without_panel(board: Board, area: Area) -> Block:
    """What `area` holds, once the panel has moved out of the way."""
    block = board.sheet.read(area)
    codes, panel = block.codes.copy(), board.record.panel.area if board.record else None
    for cell in own_cells(board.sheet, panel) if panel else ():
        if area.covers(cell):
            codes[cell.within(area)] = len(block.values)
    return Block(codes, [*block.values, None])


def _check_free(board: Board, area: Area, found: Block, added: NDArray[np.bool_]) -> None:
    is_used = np.array([token(value) is not None for value in found.values])
    taken = np.argwhere(is_used[found.codes] & added).tolist()
    if taken:
        first = [(area.top + row, area.left + column, found.at(row, column)) for row, column in taken[:FEW]]
        raise board.refusal(
            f"cannot become {area.width}x{area.height}, which would cover cells of yours: "
            f"{describe(first, len(taken))}.",
            "Move them",
            "choose a smaller size",
        )


def _state_at(board: Board, area: Area) -> tuple[State, list[str]]:
    state, old = board.state, board.area
    if board.record and (board.world.is_open or state.outside):
        return _on_plane(board, area)
    # The start may be of another size, if rows were added in Excel. It then lies at the top left corner.
    start = None if state.start is None else (state.start, Area.at(old.top, old.left, *state.start.shape))
    _check_kept(board, state.cells, old, area, "live cells")
    if start and state.generation:
        _check_kept(board, *start, area, "cells of the starting board, which reset brings back,")
    ages = None if state.ages is None else carried(state.ages, old, area)
    moved = State(carried(state.cells, old, area), state.generation, ages, start and carried(*start, area))
    return moved.with_start(), []


def _on_plane(board: Board, area: Area) -> tuple[State, list[str]]:
    """Nothing is lost there: the window shows more of the plane, or less."""
    from lifexl.life.plane.quadtree import Box
    from lifexl.life.plane.window import Outside, split
    from lifexl.ops import pan

    def window(outside: Outside) -> Box:
        return Box(outside.top + area.top - board.area.top, outside.left + area.left - board.area.left, *area.shape)

    before = board.state
    state, notes = pan.through_window(before, window(before.outside or Outside()), board.world.rule)
    if before.generation and before.start is not None:
        outside = before.start_outside or Outside()
        start, start_outside = split(outside.around(before.start), window(outside))
        state = replace(state, start=start, start_outside=start_outside)
    return state, notes


def _check_kept(board: Board, cells: Grid, old: Area, new: Area, what: str) -> None:
    live, top, left = cropped(cells)
    held = Area.at(old.top + top, old.left + left, *live.shape)
    if live.any() and not new.covers(held):
        least = held.joined(new.corner)
        raise board.refusal(
            f"cannot become {new}: the {what} lie in {held}, and some would be dropped.",
            Remedy("Make it at least ", Option("size", f"{least.width}x{least.height}")),
            f"take in all of {held}",
        )

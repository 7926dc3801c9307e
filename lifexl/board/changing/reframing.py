"""Giving a board another range on its sheet. Every cell keeps its address, and only `clear` writes anything."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board
from lifexl.board.changing import losses
from lifexl.board.changing.changes import carried
from lifexl.board.changing.guard import Guard, covered
from lifexl.board.changing.readers import Readers
from lifexl.board.changing.view import through_window
from lifexl.board.finding.place import check_fits
from lifexl.life.dying import drop_extra_states
from lifexl.life.grid import Grid, cropped
from lifexl.life.plane.quadtree import Box
from lifexl.life.plane.window import Outside, split
from lifexl.life.state import State
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import WHOLE_SHEET, Area, stacked
from lifexl.sheet.protocol import Obstacle, Sheet
from lifexl.sheet.values import Block
from lifexl.spelling.dying import split_off_dying
from lifexl.spelling.paint import PaintSpelling
from lifexl.spelling.reading import read_values
from lifexl.workbook import names
from lifexl.workbook.panel.old_panel import OldPanel


def reframed(board: Board, area: Area, takes_in_cells: bool) -> Board:
    """Return `board` with `area` as its range.

    If the user has typed on the added cells, that is refused. With `takes_in_cells`, those values are read as cells of
    the board instead.
    """
    board = losses.under_rule(board) if board.is_on_plane else board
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
    panel = board.record.old_panel() if board.record else OldPanel()
    found, (state, notes) = _read_without_panel(board, area, panel), _state_at(board, area)
    if takes_in_cells:
        plain, dying = split_off_dying(found, max(board.world.rule.states, names.most_states(board.sheet)))
        typed = read_values(plain, area, board.spelling, board.subject)
        typed = typed if dying is None else typed | dying
        state = state.edited(np.where((typed > 0) & ~covered(area, [board.area]), typed, state.cells))
    else:
        notes += _check_free(board, area, panel)
    return replace(board, area=area, found=found, state=state, notes=(*board.notes, *notes), requested_area=None)


def vacated(former: Area, area: Area) -> list[Area]:
    """Return the part of `former` that is not in `area`, as up to four rectangles."""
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


def clear(sheet: Sheet, areas: Sequence[Area]) -> None:
    """Empty `areas`. Those that lie one under another go in one write, because each write to an open Excel is slow."""
    for area in stacked(sorted(areas, key=lambda area: (area.left, area.right, area.top))):
        sheet.write(area, Block.blank(area.shape))


def _read_without_panel(board: Board, area: Area, panel: OldPanel) -> Block:
    """Read `area`, with blanks for the panel's cells, because the panel will move out of the way."""
    block = board.sheet.read(area)
    codes = block.codes.copy()
    for cell in panel.cells:
        if area.covers(cell):
            codes[cell.within(area)] = len(block.values)
    return Block(codes, [*block.values, None])


def _check_free(board: Board, area: Area, panel: OldPanel) -> list[str]:
    """Refuse if `area` would cover something of the user's. Return notes on what `force` overrode.

    `force` lets the board cover fills, lines, objects and cells that a formula reads, but never values.
    """
    own_cells, added = [board.area, *panel.cells], vacated(area, board.area)
    guard = Guard(board.sheet, own_cells, [board.area, *panel.areas])
    cause, obstacles = f"cannot become {area.width}x{area.height}, which would cover cells of yours", []
    for strip in added:
        if values := guard.values_in(strip):
            raise board.refusal(f"{cause}: {values}.", "Move them", "choose a smaller size")
        obstacles += [
            Obstacle(
                f"{cause}: {what}", ("Move or clear that", "choose a smaller size"), f"{what}, and is now on the board"
            )
            for what in guard.in_the_way(strip)
        ]
    if found := Readers(board.sheet, own_cells, following=(names.BOARD, *names.PANEL_CELLS)).describe(added):
        change = f"cannot become {area.width}x{area.height}, which would change what is read by {found}"
        remedies = (f"Use the name {names.BOARD} there, which follows the board", "choose a smaller size")
        obstacles.append(Obstacle(change, remedies, f"the board's new cells may be read by {found}"))
    return board.allow(obstacles)


def _state_at(board: Board, area: Area) -> tuple[State, list[str]]:
    """Return the board's state in the range `area`, and notes. Refuse if a live cell would be dropped."""
    state, old = board.state, board.area
    if board.record and board.is_on_plane:
        return _state_on_plane(board, area)
    # The start may be of another size, if rows were added in Excel. It then lies at the top left corner.
    start = None if state.start is None else (state.start, Area.at(old.top, old.left, *state.start.shape))
    _check_kept(board, state.cells, old, area, "live cells")
    if start and state.generation:
        _check_kept(board, *start, area, "cells of the starting board, which reset brings back,")
    ages = None if state.ages is None else carried(state.ages, old, area)
    moved = State(carried(state.cells, old, area), state.generation, ages, start and carried(*start, area))
    return moved.with_start(), []


def _state_on_plane(board: Board, area: Area) -> tuple[State, list[str]]:
    """Do what `_state_at` does, on the open plane. No cell is lost, because only the window changes."""

    def window(outside: Outside) -> Box:
        return Box(outside.top + area.top - board.area.top, outside.left + area.left - board.area.left, *area.shape)

    before = board.state
    state, notes = through_window(before, window(before.outside), board.world.rule)
    if before.generation and before.start is not None:
        outside = before.start_outside
        start, start_outside = split(
            outside.whole_plane(drop_extra_states(board.world.rule, before.start)[0]), window(outside)
        )
        state = replace(state, start=start, start_outside=start_outside)
    return state, notes


def _check_kept(board: Board, cells: Grid, old: Area, new: Area, what: str) -> None:
    """Refuse unless `new` covers every live cell of `cells`, which lie at `old`."""
    live, top, left = cropped(cells)
    held = Area.at(old.top + top, old.left + left, *live.shape)
    if live.any() and not new.covers(held):
        least = held.joined(new.corner)
        raise board.refusal(
            f"cannot become {new}: the {what} lie in {held}, and some would be dropped.",
            Remedy("Make it at least ", Option("size", f"{least.width}x{least.height}")),
            f"take in all of {held}",
        )

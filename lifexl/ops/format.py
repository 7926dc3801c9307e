"""The format operation: give a board a template's look, a panel and a record."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board, check_obstacles
from lifexl.board.finding.place import Where
from lifexl.board.spelling.hints import Hints
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import FEW
from lifexl.board.spelling.values import DIGITS
from lifexl.board.stored import names
from lifexl.board.stored.record import Record, has_record
from lifexl.errors import UsageError, first_few
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops import edit
from lifexl.ops.apply_style import apply_style
from lifexl.ops.outside import live_cells
from lifexl.ops.panel_place import cells_in_use, formulas_reading, own_cells, place_panel
from lifexl.ops.reframing import clear, reframed, vacated
from lifexl.ops.result import Result
from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.values import Cells
from lifexl.templates import panel as panels
from lifexl.templates.appearance import appearance_for
from lifexl.templates.kinds import Kind, cannot_run, check_world, kind_of
from lifexl.templates.panel import Panel
from lifexl.templates.shortcuts import DEFAULT_KEYS
from lifexl.templates.stored import stored_theme, theme_of
from lifexl.templates.theme import Theme

_SETTINGS = (names.RULE, names.WRAP, names.YELLOW, names.RED)


def format_board(
    board: Board, theme: Theme | None, keys: Mapping[str, str] = DEFAULT_KEYS, former: Area | None = None
) -> Result:
    """With no `theme`, the board keeps the one that it has. `former` are its cells before it was resized."""
    if theme and theme.needs_formulas:
        raise UsageError(
            "A workbook of formulas is made whole.",
            Remedy("Use: ", Command("new", ("BOOK",), (Option("template", theme.name),))),
        )
    if board.wanted:
        board.check()
        board, former = reframed(board, board.wanted, takes_in_cells=True), board.area
    board, left = _with_record(board), vacated(former, board.area) if former else []
    sheet, area, notes = board.sheet, board.area, replace(board, spelling=DIGITS).check()
    record = board.record or Record(sheet)
    theme = theme or (theme_of(board) if board.is_painted else stored_theme(record.template))
    kind = kind_of(sheet)
    taken = _check_names(board, theme, kind)
    notes += check_obstacles(record.formula_obstacles(_SETTINGS), board.subject, board.force)
    notes += _what_is_lost(board, record, theme, is_resized=bool(former))
    state = board.state.with_ages() if theme.keeps_ages else replace(board.state, ages=None)
    state = state.with_start()
    check_world(board.world, theme)
    plane = record.hidden.plane_for(state, board.world.is_open)

    old_area = record.panel.area if has_record(sheet) else None
    old_cells = own_cells(sheet, old_area) if old_area else []
    in_use = cells_in_use(sheet, [area, *old_cells, *left])
    lines = panels.lines(theme, kind, keys)
    panel = Panel(theme, lines, place_panel(board, in_use, len(lines), None if former else old_area), kind)
    notes += check_obstacles(sheet.obstacles(panel.area), f"{sheet.book.title}: the panel at {panel.area}", board.force)
    notes += _left_behind(record, panel, in_use)
    block = panel.block(area, state, board.world, {**record.thresholds(), names.SPEED: record.speed()})

    appearance = appearance_for(
        theme, area, panel, whole_sheet=len(in_use.rows) <= 10 and _near(in_use, area.joined(panel.area))
    )
    widths = {column: pixels for column, pixels in appearance.column_pixels.items() if column not in in_use.columns}
    cleared = [(old_area, None)] if old_area and not in_use.inside(old_area).any() else [(c, None) for c in old_cells]
    notes += apply_style(
        sheet,
        replace(appearance, styles=(*cleared, *((a, None) for a in left), *appearance.styles), column_pixels=widths),
    )
    if not board.record and (shared := in_use.window(area._replace(top=area.bottom + 1, bottom=LAST_ROW)).bounds()):
        notes.append(f"{shared} shares the board's columns, which are now narrow; widen them or move it to read it")
    notes += _respell(board)
    clear(sheet, [cells for cells in (*old_cells, *left) if not (panel.area.covers(cells) or area.covers(cells))])
    sheet.write(panel.area, block)
    sheet.write(area, theme.spelling.block(state.cells))
    places = {names.BOARD: area, names.PANEL: panel.area, **panel.cells}
    for name in (names.BOARD, names.PANEL, *names.PANEL_CELLS):
        if name not in taken:
            names.define(sheet, name, places.get(name))
    record.hidden.save(state, plane, theme.name)
    notes += filter(None, [theme.caveat(board.world), cannot_run(kind, board.world)])
    if state.out_of_sight and not board.world.is_open:
        notes.append(f"the next step drops {live_cells(state.out_of_sight)} outside the window")
    notes += [f"the name {name} is your own, so the panel does without it" for name in sorted(taken & set(places))]
    formatted = replace(board, spelling=theme.spelling, notes=() if board.record and not former else board.notes)
    return edit.status(formatted, state, notes)


def _with_record(board: Board) -> Board:
    """Cells that cover a recorded board which can no longer be read, as after rows were put in, are that board."""
    recorded = names.recorded_board(board.sheet)
    if board.record or not (recorded and board.area.covers(recorded) and has_record(board.sheet)):
        return board
    record = Record(board.sheet)
    state = record.load(board.state.cells, recorded.top - board.area.top, recorded.left - board.area.left)
    return replace(board, record=record, state=state)


def _check_names(board: Board, theme: Theme, kind: Kind) -> set[str]:
    """Refuse to replace or hide a name of the user's. Return those that are theirs and can be done without."""
    taken = names.users_names(board.sheet)
    needed = {names.BOARD, names.PANEL, names.DATA, *_SETTINGS[:2], names.GENERATION, *theme.thresholds()}
    needed |= {names.OUTSIDE} if board.world.is_open else set()
    needed |= {names.CODE, names.SPEED, names.PLACE} if kind is Kind.MACROS else set()
    if clashing := sorted(taken & (needed | {names.AGES} if theme.keeps_ages else needed)):
        raise names.clash(clashing, board.sheet.book)
    return taken


def _what_is_lost(board: Board, record: Record, theme: Theme, is_resized: bool) -> list[str]:
    """Notes on what the workbook stored, and will no longer."""
    if not has_record(board.sheet):
        return []
    if board.record is None:
        old = record.places.get(names.BOARD)
        return [f"this is a new board, so the generation, the start and the ages of the one at {old} are dropped"]
    notes = []
    if record.lost():
        notes.append(f"the panel had lost its cells for {', '.join(record.lost())}, which now start afresh")
    had_ages = board.state.ages is not None and board.state.ages.any()
    if (record.hidden.loses_ages(board.area.shape) and not is_resized) or (had_ages and not theme.keeps_ages):
        notes.append("the cells' ages are dropped")
    return notes


def _left_behind(record: Record, panel: Panel, in_use: Cells) -> list[str]:
    """A note on the user's formulas that read a cell of the panel which has now moved."""
    moved = [cell for name, cell in record.panel.places.items() if panel.cells.get(name) != cell]
    found = formulas_reading(record.sheet, Area.joined(*moved), in_use) if moved else []
    cause = f"the panel's cells have moved, but not the addresses in {first_few(found[:FEW], len(found))}"
    return [Note(cause, f"use their names there, such as {names.POPULATION}, which follow them")] if found else []


def _respell(board: Board) -> list[str]:
    """A painted board loses its paint, which would no longer follow the cells."""
    if isinstance(board.spelling, PaintSpelling):
        board.spelling.write(board.sheet, board.area, np.zeros_like(board.state.cells))
    if board.spelling.name in ("digits", "booleans") and board.where.hints == Hints():
        return []
    options = replace(board.where, sheet=None, range=None)
    what = "the paint is" if board.is_painted else "the marks are"
    return [Note(f"{what} now 1s and 0s", *([options.leave_out()] if options != Where() else []))]


def _near(cells: Cells, area: Area) -> bool:
    return bool(cells.inside(area.grown(10)).all())

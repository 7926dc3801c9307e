"""The format operation: give a board a template's look, a panel and a record."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lifexl.board.board import Board, check_obstacles
from lifexl.board.finding.place import Where
from lifexl.board.spelling.hints import Hints
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.values import DIGITS
from lifexl.board.stored import names
from lifexl.board.stored.hidden_sheet import Words
from lifexl.board.stored.record import Record, has_record
from lifexl.errors import UsageError, first_few
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops import edit
from lifexl.ops.cells.guard import Guard, covered
from lifexl.ops.cells.outside import live_cells
from lifexl.ops.cells.reframing import clear, reframed, vacated
from lifexl.ops.result import Result
from lifexl.ops.styling.apply_style import apply_style
from lifexl.ops.styling.macros import fresh_copy
from lifexl.ops.styling.panel_place import place_panel
from lifexl.ops.styling.references import list_readers
from lifexl.sheet.area import LAST_ROW, Area
from lifexl.sheet.values import Cells, shown
from lifexl.templates import panel as panels
from lifexl.templates.appearance import appearance_for
from lifexl.templates.board_theme import stored_theme, theme_of
from lifexl.templates.kinds import Kind, cannot_run, check_world, kind_of
from lifexl.templates.old_panel import OldPanel, old_panel
from lifexl.templates.panel import Panel
from lifexl.templates.shortcuts import DEFAULT_KEYS
from lifexl.templates.theme import Line, Theme

_MOST_QUOTED = 3
_DIGITS_THAT_FIT = 2  # in a column of a board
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
    theme = (theme or (theme_of(board) if board.is_painted else stored_theme(record.template))).under(board.world.rule)
    kind = kind_of(sheet)
    has_old_macros = kind is Kind.MACROS and not names.is_visible(sheet, names.MACROS_VERSION)
    if has_old_macros and board.world.rule.has_dying_cells:
        raise board.refusal("has macros of an earlier lifexl, which run no Generations rule.", fresh_copy(sheet))
    if not has_record(sheet):
        sheet.book.check_takes_sheet()
    taken = _check_names(board, theme, kind)
    notes += check_obstacles(record.formula_obstacles((*_SETTINGS, *names.FIGURES)), board.subject, board.force)
    notes += _what_is_lost(board, record, theme, is_resized=bool(former))
    state = board.state.with_ages() if theme.keeps_ages else replace(board.state, ages=None)
    state = state.with_start()
    check_world(board.world, theme)
    plane = record.hidden.plane_for(state, board.world.is_open)

    old = old_panel(record) if has_record(sheet) else OldPanel()
    old_area, old_cells = old.area, old.cells
    guard = Guard(sheet, [area, *old_cells, *left], [area, *filter(None, [old_area])], left)
    in_use, fills_left = guard.values, [(cells, *guard.fills_in(cells)) for cells in left]
    lines, spare_words = _in_users_words(panels.lines(theme, kind, keys), old, record)
    panel = Panel(
        theme, lines, place_panel(board, guard, len(lines), None if former else old_area), kind, not has_old_macros
    )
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
    for cells, paint, is_users in fills_left:  # which were cleared along with the board's lines
        if (is_users := is_users & ~covered(cells, [panel.area])).any():
            sheet.layout.repaint(cells, paint, is_users)
    notes += _narrowed(area, in_use, (former or area) if board.record else None)
    notes += _respell(board, theme, kind, in_use)
    clear(sheet, [cells for cells in (*old_cells, *left) if not (panel.area.covers(cells) or area.covers(cells))])
    sheet.write(panel.area, block)
    sheet.write(area, theme.spelling.block(state.cells))
    places = {names.BOARD: area, names.PANEL: panel.area, **panel.cells}
    for name in (names.BOARD, names.PANEL, *names.PANEL_CELLS):
        if name not in taken:
            names.define(sheet, name, places.get(name))
    names.remember_states(sheet, theme.states)
    record.hidden.save(state, plane, theme.name)
    record.hidden.save_spare_words(spare_words)
    if put_away := [repr(label or text) for key, (label, text) in spare_words.items() if key in old.words]:
        listed = first_few(put_away[:_MOST_QUOTED], len(put_away))
        notes.append(f"this panel has no line for your words {listed}, which are kept for when it has")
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


def _in_users_words(lines: list[Line], old: OldPanel, record: Record) -> tuple[list[Line], Words]:
    """The new panel's lines, and the user's words for those that it lacks."""
    words = {key: pair for key, pair in record.hidden.spare_words.items() if key not in old.keys} | dict(old.words)
    in_panel = {line.key for line in lines}
    return panels.retyped(lines, words), {key: pair for key, pair in words.items() if key not in in_panel}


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
    figures = record.results(board.state, board.world.rule)
    notes += [f"{typed}, where the formula is now back" for typed in record.typed_over(figures)]
    had_ages = board.state.ages is not None and board.state.ages.any()
    if (record.hidden.loses_ages(board.area.shape) and not is_resized) or (had_ages and not theme.keeps_ages):
        notes.append("the cells' ages are dropped")
    return notes


def _left_behind(record: Record, panel: Panel, in_use: Cells) -> list[str]:
    """A note on all of the user's that reads a cell of the panel which has now moved."""
    moved = [cell for name, cell in record.panel.places.items() if panel.cells.get(name) != cell]
    moved += [cell._replace(left=max(1, cell.left - 1)) for cell in moved]  # with their labels
    found = list_readers(record.sheet, Area.joined(*moved), in_use) if moved else ""
    cause = f"the panel's cells have moved, but not the addresses in {found}"
    return [Note(cause, f"use their names there, such as {names.POPULATION}, which follow them")] if found else []


def _narrowed(area: Area, in_use: Cells, already: Area | None) -> list[str]:
    """A note on the user's cells in the columns that become narrow. A title or a numbering above can still be read."""
    cells = in_use.window(area._replace(top=1, bottom=LAST_ROW))
    if already:
        cells = cells.where(~cells.inside(already._replace(top=1, bottom=LAST_ROW)))
    figures = (shown(value) for value in cells.values)
    is_long = np.array(
        [not isinstance(value, str | None) and len(str(value)) > _DIGITS_THAT_FIT for value in figures], bool
    )
    shared = cells.where((cells.rows > area.bottom) | is_long[cells.codes]).bounds()
    note = f"{shared} shares the board's columns, which are now narrow; widen them or move it to read it"
    return [note] if shared else []


def _respell(board: Board, theme: Theme, kind: Kind, in_use: Cells) -> list[str]:
    """A painted board loses its paint, which would no longer follow the cells."""
    if isinstance(board.spelling, PaintSpelling):
        board.spelling.write(board.sheet, board.area, np.zeros_like(board.state.cells))
    notes: list[str] = []
    if board.spelling.name not in ("digits", "booleans") or board.where.hints != Hints():
        options = replace(board.where, sheet=None, range=None)
        what = "the paint is" if board.is_painted else "the marks are"
        notes.append(Note(f"{what} now 1s and 0s", *([options.leave_out()] if options != Where() else [])))
    if board.spelling.name != theme.spelling.name and not board.is_painted:
        found = list_readers(board.sheet, board.area, in_use)
        notes += [f"the board now holds {theme.spelling.name}, so check what reads it: {found}"] * bool(found)
    book = board.sheet.book
    has_own_macros = kind is not Kind.MACROS and book.may_have_macros() and not book.title.lower().endswith(".xlsx")
    if has_own_macros and board.spelling.name != theme.spelling.name and board.state.cells.any():
        notes.append(
            f"the workbook's own macros may look for the board's old {board.spelling.name}, and no longer work"
        )
    return notes


def _near(cells: Cells, area: Area) -> bool:
    return bool(cells.inside(area.grown(10)).all())

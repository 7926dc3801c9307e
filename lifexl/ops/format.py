"""The format operation: give a board a template's look, a panel and a record."""

from collections.abc import Mapping
from contextlib import suppress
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
from lifexl.errors import BoardError, UsageError, first_few
from lifexl.life.world import NO_OVERRIDES
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.ops import edit
from lifexl.ops.cells import losses
from lifexl.ops.cells.guard import Guard, covered
from lifexl.ops.cells.readers import Readers
from lifexl.ops.cells.reframing import clear, reframed, vacated
from lifexl.ops.result import Result
from lifexl.ops.styling import effects
from lifexl.ops.styling.apply_style import apply_style
from lifexl.ops.styling.macros import fresh_copy_remedy
from lifexl.ops.styling.panel_place import place_panel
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
    """Apply `theme` to the board, and write its panel and its record. With no `theme`, the board keeps its own.

    `former` is the range that the board had before it was resized.
    """
    if theme and theme.needs_formulas:
        raise UsageError(
            "A workbook of formulas is made whole.",
            Remedy("Use: ", Command("new", ("BOOK",), (Option("template", theme.name),))),
        )
    if board.requested_area:
        board.check()
        board, former = reframed(board, board.requested_area, takes_in_cells=True), board.area
    board, vacated_areas = _with_covered_record(board), vacated(former, board.area) if former else []
    sheet, area, notes = board.sheet, board.area, replace(board, spelling=DIGITS).check()
    record = board.record or Record(sheet)
    theme = (theme or (theme_of(board) if board.is_painted else stored_theme(record.template))).for_rule(
        board.world.rule
    )
    kind = kind_of(sheet)
    has_old_macros = kind is Kind.MACROS and not names.is_visible(sheet, names.MACROS_VERSION)
    if has_old_macros and board.world.rule.has_dying_cells:
        raise board.refusal("has macros of an earlier lifexl, which run no Generations rule.", fresh_copy_remedy(sheet))
    if not has_record(sheet):
        sheet.book.check_can_add_sheet()
    taken = _check_names(board, theme, kind)
    _check_can_run(board, record, kind)
    notes += check_obstacles(record.formula_obstacles((*_SETTINGS, *names.FIGURES)), board.subject, board.force)
    notes += _lost_record_notes(board, record, theme, is_resized=bool(former))
    state = board.state.with_ages() if theme.keeps_ages else replace(board.state, ages=None)
    state = state.with_start()
    check_world(board.world, theme)
    plane = record.hidden.plane_for(state, board.world.is_open)

    # Lay out the new panel, on cells that are free or were the old panel's.
    old = old_panel(record) if has_record(sheet) else OldPanel()
    old_area, old_cells = old.area, old.cells
    guard = Guard(sheet, [area, *old_cells, *vacated_areas], [area, *filter(None, [old_area])], vacated_areas)
    users_cells, vacated_fills = guard.values, [(cells, *guard.fills_in(cells)) for cells in vacated_areas]
    lines, spare_words = _in_users_words(panels.lines(theme, kind, keys), old, record)
    own_cells = [area, *old_cells]
    readers = Readers(sheet, own_cells, following=[names.BOARD, *(line.name for line in lines if line.name)])
    place = place_panel(board, guard, readers, len(lines), old_area, is_resized=bool(former))
    panel = Panel(theme, lines, place, kind, not has_old_macros)
    notes += check_obstacles(sheet.obstacles(panel.area), f"{sheet.book.title}: the panel at {panel.area}", board.force)
    block = panel.block(area, state, board.world, {**record.thresholds(), names.SPEED: record.speed()})
    spelled, board_readers = theme.spelling.block(state.cells), Readers(sheet, own_cells)
    notes += board.allow(
        losses.extra_states(board)
        + effects.of_replacing_record(board, record)
        + effects.of_panel(readers, record, old, panel, block)
        + effects.of_spelling(board, kind, spelled, former, board_readers, theme.spelling.name)
    )
    spelled = spelled if former else effects.with_blanks_kept(board, spelled, board_readers)

    # Nothing has been written so far. The styles go first, then the values, then the record.
    holds_little_else = len(users_cells.rows) <= 10 and _are_all_near(users_cells, area.joined(panel.area))
    appearance = appearance_for(theme, area, panel, whole_sheet=holds_little_else)
    widths = {
        column: pixels for column, pixels in appearance.column_pixels.items() if column not in users_cells.columns
    }
    cleared = [old_area] if old_area and not users_cells.inside(old_area).any() else old_cells
    styles = (*((cells, None) for cells in (*cleared, *vacated_areas)), *appearance.styles)
    notes += apply_style(sheet, replace(appearance, styles=styles, column_pixels=widths))
    for cells, paint, is_users in vacated_fills:  # the user's fills were cleared along with the board's lines
        if (is_users := is_users & ~covered(cells, [panel.area])).any():
            sheet.layout.repaint(cells, paint, is_users)
    notes += _narrow_column_notes(area, users_cells, (former or area) if board.record else None)
    notes += _respell(board)
    abandoned = (*old_cells, *vacated_areas)
    clear(sheet, [cells for cells in abandoned if not (panel.area.covers(cells) or area.covers(cells))])
    sheet.write(panel.area, block)
    sheet.write(area, spelled)
    places = {names.BOARD: area, names.PANEL: panel.area, **panel.cells}
    for name in (names.BOARD, names.PANEL, *names.PANEL_CELLS):
        if name not in taken:
            names.define(sheet, name, places.get(name))
    names.remember_rule(sheet, board.world.rule)
    record.hidden.save(state, plane, theme.name)
    record.hidden.save_spare_words(spare_words)
    if put_away := [repr(label or text) for key, (label, text) in spare_words.items() if key in old.words]:
        listed = first_few(put_away[:_MOST_QUOTED], len(put_away))
        notes.append(f"this panel has no line for your words {listed}, which are kept for when it has")
    notes += filter(None, [cannot_run(kind, board.world)])
    if state.out_of_sight and not board.world.is_open:
        notes.append(losses.beyond_the_edges(board, state))
    notes += [f"the name {name} is your own, so the panel does without it" for name in sorted(taken & set(places))]
    board = replace(board, notes=() if board.record and not former else board.notes)
    return edit.status(replace(board, spelling=theme.spelling, has_generation=True), state, notes)


def _with_covered_record(board: Board) -> Board:
    """Return `board` with the record of the recorded board that it covers, if it covers one.

    This recovers a recorded board that can no longer be read, as happens after rows are inserted into it.
    """
    recorded = names.recorded_board(board.sheet)
    if board.record or not (recorded and board.area.covers(recorded) and has_record(board.sheet)):
        return board
    record = Record(board.sheet)
    state = record.load(board.state.cells, recorded.top - board.area.top, recorded.left - board.area.left)
    return replace(board, record=record, state=state)


def _in_users_words(lines: list[Line], old: OldPanel, record: Record) -> tuple[list[Line], Words]:
    """Return `lines` with the user's retyped words, and the retyped words for which this panel has no line."""
    words = {key: pair for key, pair in record.hidden.spare_words.items() if key not in old.keys} | dict(old.words)
    in_panel = {line.key for line in lines}
    return panels.retyped(lines, words), {key: pair for key, pair in words.items() if key not in in_panel}


def _check_names(board: Board, theme: Theme, kind: Kind) -> set[str]:
    """Refuse if a defined name that the board needs belongs to the user. Return the optional names that do."""
    taken = names.users_names(board.sheet)
    needed = {names.BOARD, names.PANEL, names.DATA, *_SETTINGS[:2], names.GENERATION, *theme.thresholds()}
    needed |= {names.OUTSIDE} if board.world.is_open else set()
    needed |= {names.CODE, names.SPEED, names.PLACE} if kind is Kind.MACROS else set()
    if clashing := sorted(taken & (needed | {names.AGES} if theme.keeps_ages else needed)):
        raise names.name_clash_error(clashing, board.sheet.book)
    return taken


def _check_can_run(board: Board, record: Record, kind: Kind) -> None:
    """Refuse to store a rule or edges that the workbook's own macros cannot run, unless its panel has them already."""
    if reason := cannot_run(kind, board.world):
        with suppress(BoardError):
            if record.world(NO_OVERRIDES).completed() == board.world:
                return
        option = Option("wrap" if board.world.rule.counts_all_eight else "rule")
        plain = Command("new", ("NEW.xlsx",), (Option("pattern", board.sheet.book.title), option))
        raise UsageError(
            f"{reason[0].upper()}{reason[1:]}.",
            Remedy("Choose another ", option),
            Remedy("put the board in a workbook with no macros, with ", plain),
        )


def _lost_record_notes(board: Board, record: Record, theme: Theme, is_resized: bool) -> list[str]:
    """Return notes on what the workbook has stored so far, and will lose by being formatted."""
    if board.record is None:
        return []
    notes = []
    if record.lost():
        notes.append(f"the panel had lost its cells for {', '.join(record.lost())}, which now start afresh")
    figures = record.results(board.state, board.world.rule)
    notes += [f"{typed}, where the formula is now back" for typed in record.typed_over(figures)]
    had_ages = board.state.ages is not None and board.state.ages.any()
    if (record.hidden.loses_ages(board.area.shape) and not is_resized) or (had_ages and not theme.keeps_ages):
        notes.append("the cells' ages are dropped")
    return notes


def _narrow_column_notes(area: Area, users_cells: Cells, already_narrow: Area | None) -> list[str]:
    """Return a note if the user has cells in the board's columns, which become too narrow to read.

    Text and short numbers above the board are left out, because a title or a numbering can still be read.
    """
    cells = users_cells.window(area._replace(top=1, bottom=LAST_ROW))
    if already_narrow:
        cells = cells.where(~cells.inside(already_narrow._replace(top=1, bottom=LAST_ROW)))
    figures = (shown(value) for value in cells.values)
    is_long = np.array(
        [not isinstance(value, str | None) and len(str(value)) > _DIGITS_THAT_FIT for value in figures], bool
    )
    shared = cells.where((cells.rows > area.bottom) | is_long[cells.codes]).bounds()
    note = f"{shared} shares the board's columns, which are now narrow; widen them or move it to read it"
    return [note] if shared else []


def _respell(board: Board) -> list[str]:
    """Prepare for the board to take the theme's spelling, and return a note if it has been in marks or paint.

    A painted board's paint is removed here, because it would no longer follow the cells.
    """
    if isinstance(board.spelling, PaintSpelling):
        board.spelling.write(board.sheet, board.area, np.zeros_like(board.state.cells))
    if board.spelling.name in ("digits", "booleans") and board.where.hints == Hints():
        return []
    options = replace(board.where, sheet=None, range=None)
    what = "the paint is" if board.is_painted else "the marks are"
    return [Note(f"{what} now 1s and 0s", *([options.leave_out()] if options != Where() else []))]


def _are_all_near(cells: Cells, area: Area) -> bool:
    return bool(cells.inside(area.grown(10)).all())

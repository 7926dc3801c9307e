"""Which sheet and which cells are the board. Every back end and every command comes through here."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lifexl.board.finding.board_signs import ring_of_values
from lifexl.board.finding.candidates import Source
from lifexl.board.finding.given import given_range, named_sheet
from lifexl.board.finding.place import Doubt, How, NoBoard, Place, SeveralBoards, Where, check_fits, listed
from lifexl.board.finding.survey import CLASSIC, SortedCells, Survey, first_cells
from lifexl.board.finding.verdict import Judged, Verdict, best, judge_sheet
from lifexl.board.spelling.marks import ONE, ZERO, token
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.board.spelling.reading import advice, describe
from lifexl.board.spelling.values import OTHER
from lifexl.board.stored import names
from lifexl.errors import first_few
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.area import Area, column_letters, label
from lifexl.sheet.protocol import Book, Sheet
from lifexl.sheet.values import Formula

_TAKE_THEM_IN = Remedy("give ", Option("range"), " to take them in")


class _OnSheet(NamedTuple):
    """What one sheet has: one place, several that cannot be told apart, or none and the reason."""

    places: list[Place]
    # Whether they seem to be meant as boards, even with a doubt or a stray.
    is_drawing: bool = False
    has_strays: bool = False
    explain: Callable[[], NoBoard] | None = None


def find(book: Book, where: Where, changed: Survey | None = None) -> Place:
    """`changed` stands in for one sheet, to see what would be found after a change."""
    sheet = None if where.sheet is None else named_sheet(book, where.sheet)

    def on_sheet(sheet: Sheet) -> _OnSheet:
        if area := names.recorded_board(sheet):
            return _OnSheet([_recorded(sheet, area)], is_drawing=True)
        return _guessed(changed if changed and changed.sheet is sheet else Survey(sheet, where.hints))

    if where.range is not None:
        place = given_range(book, sheet, where.range)
    else:
        place = _only(book, on_sheet(sheet)) if sheet else _in_book(book, on_sheet)
    check_fits(place.area, f"{book.title}: {label(place.sheet.name, place.area)}")
    return place


def _only(book: Book, found: _OnSheet) -> Place:
    if found.explain:
        raise found.explain()
    if len(found.places) > 1:
        option = "sheet" if len({place.sheet.name for place in found.places}) == len(found.places) else "range"
        raise SeveralBoards(book.title, [label(place.sheet.name, place.area) for place in found.places], option)
    return found.places[0]


def _in_book(book: Book, on_sheet: Callable[[Sheet], _OnSheet]) -> Place:
    """The active sheet's drawing, whatever is wrong with it; else a sure board elsewhere; else a doubtful one."""
    active, own = book.active(), names.data_sheets(book)
    shown = [sheet for sheet in book.sheets() if sheet not in own and not sheet.is_hidden()]
    if active not in shown and shown:
        active = shown[0]
    here = on_sheet(active)
    if here.is_drawing:
        return _only(book, here)
    elsewhere = [on_sheet(sheet) for sheet in shown if sheet is not active]
    drawings = [found for found in elsewhere if found.is_drawing]
    sure = [found for found in drawings if not found.has_strays and not any(place.doubt for place in found.places)]
    is_empty = here.explain is not None or here.places[0].how is How.EMPTY
    if chosen := sure or (drawings if is_empty else []):
        return _only(book, _OnSheet([place for found in chosen for place in found.places]))
    doubtful = [place for found in elsewhere for place in found.places if place.doubt]
    return doubtful[0] if here.explain and len(doubtful) == 1 else _only(book, here)


def _recorded(sheet: Sheet, area: Area) -> Place:
    check_fits(area, f"{sheet.book.title}: {label(sheet.name, area)}")
    around = sheet.read(area.grown())
    is_digit = np.zeros(len(around.values), bool)
    used = around.used_codes()
    is_digit[used] = [token(around.values[code]) in (ZERO, ONE) for code in used]
    adjoining = is_digit[around.codes]
    adjoining[area.within(area.grown())] = False
    note = Note(f"0/1 cells adjoin the recorded board {area} and are left out", _TAKE_THEM_IN)
    return Place(sheet, area, How.RECORDED, (note,) if adjoining.any() else ())


def _guessed(survey: Survey) -> _OnSheet:
    judged = judge_sheet(survey)
    if chosen := sorted(best(judged), key=lambda each: each.candidate.area):
        data = [each.candidate.area for each in judged if each.data]
        places = [_place(survey, each, data) for each in chosen]
        if all(each.is_drawing for each in chosen):
            return _OnSheet(places, True, any(each.candidate.strays for each in chosen))
        if len(places) == 1:
            return _OnSheet(places)
    elif _is_empty(survey):
        return _OnSheet([Place(survey.sheet, CLASSIC, How.EMPTY, _lost_name(survey.sheet))])
    return _OnSheet([], explain=lambda: _no_board(survey, judged))


def _is_empty(survey: Survey) -> bool:
    """A board of marks that has died out leaves nothing to show that it was there."""
    return not len((survey.cells.window(CLASSIC) if survey.hints.live else survey.cells).rows)


def _confirming(survey: Survey, each: Judged) -> list[Option]:
    sheet, found = survey.sheet, each.candidate
    options = [Option("range", str(found.area))]
    if isinstance(found.spelling, PaintSpelling) and survey.values(found.area):
        options.append(Option("painted", True))
    if len(sheet.book.sheets()) > 1:
        options.insert(0, Option("sheet", sheet.name))
    return options


def _place(survey: Survey, each: Judged, data: list[Area]) -> Place:
    found = each.candidate
    notes = _lost_name(survey.sheet)
    if not isinstance(found.spelling, PaintSpelling):
        cells = survey.sorted_by(found.spelling)
        is_alone = len(cells.cells.rows) == found.live + found.dead
        if ring_of_values(survey, found):
            if isinstance(survey.values(Area.at(found.area.top - 1, found.area.left))[0], Formula):
                wrap = Remedy("if they join its edges, add ", Option("wrap", "both"))
                notes += (Note("the formulas round the board are no part of it", wrap),)
        elif not is_alone and not found.left_out and (loose := _left_out(survey, cells, found.area, data)):
            notes += (Note(f"live cells in {loose} lie outside the board", _TAKE_THEM_IN),)
        notes += _blank_lines(survey, found.area) if found.source is Source.BLOCK else ()
    doubt = None if each.verdict is Verdict.SURE else Doubt(each.doubt, _confirming(survey, each))
    is_written_out = found.live + found.dead == found.area.size
    return Place(survey.sheet, found.area, How.BLOCK if is_written_out else How.FOUND, notes, found.spelling, doubt)


def _left_out(survey: Survey, cells: SortedCells, board: Area, data: list[Area]) -> Area | None:
    """The bounds of the live cells that were typed outside the board, and outside what is somebody's `data`."""
    loose = cells.loose(board)
    for area in data:
        loose = loose.where(~loose.inside(area))
    return loose.where(~survey.is_formula[loose.codes]).bounds()


def _lost_name(sheet: Sheet) -> tuple[str, ...]:
    lost = f"the name {names.BOARD} no longer points at cells, so the board was looked for afresh"
    return (lost,) if names.is_defined(sheet, names.BOARD) else ()


def _blank_lines(survey: Survey, area: Area) -> tuple[str, ...]:
    """A blank line could also be the gap between two boards, so the user hears how it was read."""
    cells = survey.cells.window(area)
    if len(cells.rows) > area.size - min(area.shape):
        return ()
    rows = np.setdiff1d(np.arange(area.top, area.bottom + 1), cells.rows).tolist()
    columns = np.setdiff1d(np.arange(area.left, area.right + 1), cells.columns).tolist()
    lines = [f"row {row}" for row in rows] + [f"column {column_letters(column)}" for column in columns]
    return (
        (f"blank lines inside the board were read as dead cells: {first_few(lines[:4], len(lines))}",) if lines else ()
    )


def _no_board(survey: Survey, judged: list[Judged]) -> NoBoard:
    """Says what is there, and which cells came nearest."""
    nearest = sorted(judged, key=lambda each: (-each.verdict, -each.candidate.area.size))[:3]
    remedies: list[Remedy | str] = []
    if nearest:
        what = " ".join(f"{each.candidate.area} looks like one, but {each.doubt}." for each in nearest)
        options = _confirming(survey, nearest[0])
        remedies.append(Remedy(f"If {nearest[0].candidate.area} is your board, add ", *listed(options)))
    else:
        cells = survey.sorted_by(survey.spelling(CLASSIC))
        others = cells.others.window(CLASSIC) if cells.count(CLASSIC)[OTHER] else cells.others
        first = first_cells(others if len(others.rows) else survey.cells)
        what = f"{describe(first, len(others.rows))}."
        remedies += advice([value for _, _, value in first], has_live_cells=False)
    return NoBoard(
        f"no board found on the sheet {survey.sheet.name!r}. {what} "
        "A board is a block of 1s (alive) and 0s or blanks (dead), of marks, or of painted cells.",
        *remedies,
        Remedy("Point to one with ", Option("sheet"), " or ", Option("range")),
        Remedy("make one with ", Command("new")),
        subject=f"{survey.sheet.book.title}:",
    )

"""Running the finder's stages on a workbook. Every back end and every command comes through here."""

from collections.abc import Callable, Iterator

import numpy as np

from lifexl.board.finding import decide, explain
from lifexl.board.finding.decide import Judged, SheetGrade, SheetResult
from lifexl.board.finding.given import given_range, named_sheet
from lifexl.board.finding.measure import Facts, measure
from lifexl.board.finding.place import How, Place, SeveralBoards, Where, check_fits
from lifexl.board.finding.propose.candidates import Candidate, Proposer, Source
from lifexl.board.finding.survey import CLASSIC, Survey
from lifexl.messages import Note
from lifexl.sheet.area import Area, label
from lifexl.sheet.protocol import Book, Sheet
from lifexl.spelling.dying import as_alive
from lifexl.spelling.marks import ONE, ZERO, token
from lifexl.workbook import names


def find(book: Book, where: Where, changed: Survey | None = None, states: int = 2) -> Place:
    """Return the place of the board in `book`, or raise if there is none or there are several.

    `changed` stands in for one sheet, to see what would be found after a change. If `states` is more than two, the
    numbers of dying cells count as live cells.
    """

    def survey_of(sheet: Sheet) -> Survey:
        if changed and changed.sheet is sheet:
            return changed
        return Survey(sheet, where.hints, as_alive(sheet.survey(), states) if states > 2 else None)

    sheet = None if where.sheet is None else named_sheet(book, where.sheet)
    place = given_range(book, sheet, where.range) if where.range is not None else _search(book, sheet, survey_of)
    check_fits(place.area, f"{book.title}: {label(place.sheet.name, place.area)}")
    return place


def _search(book: Book, only: Sheet | None, survey_of: Callable[[Sheet], Survey]) -> Place:
    """Find the board when no range was given. Other sheets are searched only if the first does not settle it."""
    searches: dict[SheetResult, Search] = {}

    def outcomes() -> Iterator[SheetResult]:
        for sheet in [only] if only else _sheets_to_search(book):
            search = Search(sheet, survey_of)
            searches[search.outcome] = search
            yield search.outcome

    others = outcomes()
    places = [place for outcome in decide.choose_sheets(next(others), others) for place in searches[outcome].places()]
    if len(places) > 1:
        option = "sheet" if len({place.sheet.name for place in places}) == len(places) else "range"
        raise SeveralBoards(book.title, [label(place.sheet.name, place.area) for place in places], option)
    return places[0]


def _sheets_to_search(book: Book) -> list[Sheet]:
    """Return the visible sheets, with the active one first.

    In a lesson or a worksheet only sheets with a recorded board count, so that its pictures and answers are never
    taken for the board.
    """
    active, own = book.active(), names.data_sheets(book)
    shown = [sheet for sheet in book.sheets() if sheet not in own and not sheet.is_hidden()]
    if book.sheet(names.MARKING):
        shown = list(filter(names.recorded_board, shown)) or shown
    return sorted(shown, key=lambda sheet: sheet is not active) or [active]


class Search:
    """The search of one sheet, whose result is `outcome`. It is skipped if the sheet has a recorded board."""

    def __init__(self, sheet: Sheet, survey_of: Callable[[Sheet], Survey]) -> None:
        self._sheet, self._recorded = sheet, names.recorded_board(sheet)
        if self._recorded:
            self.outcome = SheetResult(SheetGrade.SURE)
            return
        self._survey = survey = survey_of(sheet)
        self._candidates: dict[Facts, Candidate] = {}
        proposer = Proposer(survey)
        for source in Source:
            if decide.is_worth_looking_for(source, list(self._candidates), survey.layout.is_slow):
                found = proposer.candidates(source)
                self._candidates |= {measure(survey, candidate, found): candidate for candidate in found}
        self.judged = decide.surviving_candidates(self._candidates)
        # If a live mark was given, only B2:AE31 need be blank, because a board of marks that dies out leaves no trace.
        is_empty = not len((survey.cells.window(CLASSIC) if survey.hints.live else survey.cells).rows)
        live = survey.hints.live
        is_empty = is_empty and not (sheet.extent and live and any(live in text for text in survey.texts))
        self.outcome = decide.on_sheet(self.judged, is_empty)

    def places(self) -> list[Place]:
        """Return the place of each board that was chosen, or raise if the sheet has none."""
        if self._recorded:
            return [_recorded_place(self._sheet, self._recorded)]
        if self.outcome.holds is SheetGrade.NOTHING:
            raise explain.no_board(self._survey, self.judged)
        empty = Place(self._sheet, CLASSIC, How.EMPTY, explain.lost_name_notes(self._sheet))
        return list(map(self._place, self.outcome.chosen)) or [empty]

    def _place(self, each: Judged) -> Place:
        found, survey = self._candidates[each.facts], self._survey
        how = How.BLOCK if found.live + found.dead == found.area.size else How.FOUND
        outside = explain.live_outside(survey, found, each, self.judged)
        notes, doubt = explain.notes(survey, found, each, outside), explain.doubt(survey, each, self.judged, outside)
        return Place(self._sheet, found.area, how, notes, found.spelling, doubt)


def _recorded_place(sheet: Sheet, area: Area) -> Place:
    """Return the place of a recorded board, with a note if 0s or 1s lie just outside it."""
    check_fits(area, f"{sheet.book.title}: {label(sheet.name, area)}")
    around = sheet.read(area.grown())
    is_digit = np.zeros(len(around.values), bool)
    used = around.used_codes()
    is_digit[used] = [token(around.values[code]) in (ZERO, ONE) for code in used]
    adjoining = is_digit[around.codes]
    adjoining[area.within(area.grown())] = False
    note = Note(f"0/1 cells adjoin the recorded board {area} and are left out", explain.TAKE_THEM_IN)
    return Place(sheet, area, How.RECORDED, (note,) if adjoining.any() else ())

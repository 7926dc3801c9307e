"""The finder's words for the user: why it doubts a board, what it noticed, and why it found none."""

from collections.abc import Sequence

import numpy as np

from lifexl.board.finding.decide import Judged, Verdict, Weight, is_outnumbered
from lifexl.board.finding.place import Doubt, NoBoard, listed
from lifexl.board.finding.propose.candidates import Candidate
from lifexl.board.finding.survey import CLASSIC, Survey, first_cells
from lifexl.errors import first_few
from lifexl.messages import Command, Note, Option, Remedy
from lifexl.sheet.area import Area, column_letters
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Cells, Formula
from lifexl.spelling.paint import PaintSpelling
from lifexl.spelling.reading import advice, describe
from lifexl.spelling.values import OTHER
from lifexl.workbook import names

TAKE_THEM_IN = Remedy("give ", Option("range"), " to take them in")

# The words for each of decide.py's rules. They are format strings, in which `f` is the candidate's facts.
WORDS = {
    "dead_cells_written_out": "its dead cells are written out",
    "usual_marks": "its marks are the usual ones, or those that you gave",
    "at_b2": "it lies at B2",
    "whole_grid": "it is the whole grid",
    "one_mark_in_a_grid": "it holds one mark",
    "conditional_format": "a conditional format covers it",
    "mark_named_by_rule": "a conditional format colours its mark",
    "defined_name": "it has a name",
    "lines": "it has lines drawn",
    "one_fill": "it has a coloured background or border",
    "ring_of_values": "it has a ring round it",
    "matching_formulas": "a block of formulas has the same size",
    "square_cells": "its cells are square",
    "life_title": "a title speaks of Life",
    "irregular_paint": "its paint is irregular",
    "percentages": "it is formatted as percentages",
    "narrow": "it is under three cells wide",
    "small_and_unusual": "it is small, and its marks are not the usual ones",
    "too_few_cells": "hardly any of its live cells touch",
    "bands": "its colours are bands",
    "solid_run": "{f.solid_run} is only a run of one value at the sheet's edge",
    "cells_left_out": "{f.left_out}",
    "formulas_touch_it": "the formulas in {f.formulas_beside} may belong to it",
    "hidden_lines": "some of its rows or columns are hidden",
    "legend": "its two marks are a few among blank cells",
    "values_on_paint": "it is painted, but has values in {f.values_on_paint}",
    "numbered_records": "its rows are numbered under the heading {f.numbered_under!r}",
    "title_of_data": "its title says {f.title_of_data!r}",
    "cut_off": "live cells lie outside it too",
    "loose_checkboxes": "it holds only checkboxes, and hardly any of the ticked ones touch",
    "one_of_many": "it is one of {f.alike} drawings of the same size",
    "gallery": "it has captions among its cells, as a gallery of patterns has",
    "strip": "it is only a strip of {f.area.size} cells, on a sheet that holds more",
    "headings_above": "it has headings in {f.headings}",
    "labels_beside": "it has labels in {f.labels}",
    "data_runs_on": "other data runs on in {f.data_beyond}",
    "in_a_table": "it is part of {f.part_of[0]} ({f.part_of[1]})",
    "among_other_values": "many other values lie among its cells",
    "checkboxes": "it holds only a checkbox or two",
}


def reason(each: Judged) -> str:
    """Return the reason why the candidate is not sure."""
    if against := each.names(Weight.DATA, Weight.DOUBT, Weight.AGAINST):
        return ", and ".join(WORDS[name].format(f=each.facts) for name in against[:2])
    support = each.names(Weight.FOR)
    return f"all that speaks for it is that {WORDS[support[0]]}" if support else "nothing marks its edges"


def doubt(survey: Survey, each: Judged, judged: Sequence[Judged], outside: Cells) -> Doubt | None:
    if each.verdict is not Verdict.SURE:
        return Doubt(reason(each), _confirming_options(survey, each))
    if is_outnumbered(each, judged, outside):
        return Doubt(f"more live cells lie outside it, in {outside.bounds()}", _confirming_options(survey, each))
    return None


def live_outside(survey: Survey, found: Candidate, each: Judged, judged: Sequence[Judged]) -> Cells:
    """Return the typed live cells outside a board of values that are not data, and that no sign has accounted for."""
    if isinstance(found.spelling, PaintSpelling) or each.facts.has_ring or each.facts.left_out or each.is_cut_off:
        return Cells.none()
    cells = survey.sorted_by(found.spelling)
    if len(cells.cells.rows) == found.live + found.dead:
        return Cells.none()
    loose = cells.loose(found.area)
    for data in (other.facts.area for other in judged if other.names(Weight.DATA)):
        loose = loose.where(~loose.inside(data))
    return loose.where(~survey.is_formula[loose.codes])


def _confirming_options(survey: Survey, each: Judged) -> list[Option]:
    """Return the options with which the user can say that this candidate is the board."""
    options = [Option("range", str(each.facts.area))]
    if each.facts.is_painted and survey.values(each.facts.area):
        options.append(Option("painted", True))
    if len(survey.sheet.book.sheets()) > 1:
        options.insert(0, Option("sheet", survey.sheet.name))
    return options


def lost_name_notes(sheet: Sheet) -> tuple[str, ...]:
    """Return a note if the sheet still has the name LifeBoard, which must have lost its cells for a search to run."""
    lost = f"the name {names.BOARD} no longer points at cells, so the board was looked for afresh"
    return (lost,) if names.is_defined(sheet, names.BOARD) else ()


def notes(survey: Survey, found: Candidate, each: Judged, outside: Cells) -> tuple[str, ...]:
    """Return notes about a board that was found, such as live cells that were left outside it."""
    said, facts, area = list(lost_name_notes(survey.sheet)), each.facts, found.area
    if isinstance(found.spelling, PaintSpelling):
        if facts.live_beside and not each.is_cut_off:
            said.append(Note(f"cells in {facts.live_beside} are painted as live ones, outside the board", TAKE_THEM_IN))
        return tuple(said)
    if facts.has_ring and isinstance(survey.values(Area.at(area.top - 1, area.left))[0], Formula):
        wrap = Remedy("if they join its edges, add ", Option("wrap", "both"))
        said.append(Note("the formulas round the board are no part of it", wrap))
    if typed := outside.bounds():
        said.append(Note(f"live cells in {typed} lie outside the board", TAKE_THEM_IN))
    return (*said, *(_blank_line_notes(survey, area) if facts.is_block else ()))


def _blank_line_notes(survey: Survey, area: Area) -> list[str]:
    """Return a note on blank rows or columns inside the board, because each could be a gap between two boards."""
    cells = survey.cells.window(area)
    if len(cells.rows) > area.size - min(area.shape):
        return []
    rows = np.setdiff1d(np.arange(area.top, area.bottom + 1), cells.rows).tolist()
    columns = np.setdiff1d(np.arange(area.left, area.right + 1), cells.columns).tolist()
    lines = [f"row {row}" for row in rows] + [f"column {column_letters(column)}" for column in columns]
    return [f"blank lines inside the board were read as dead cells: {first_few(lines[:4], len(lines))}"] * bool(lines)


def no_board(survey: Survey, judged: Sequence[Judged]) -> NoBoard:
    """Return the error for a sheet with no board.

    It names up to three ranges that came nearest, grouped by reason. If there are none, it lists what the sheet
    holds.
    """
    nearest = sorted(judged, key=lambda each: (-each.verdict, -each.facts.area.size))
    by_reason: dict[str, list[str]] = {}
    for area, each in list({each.facts.area: each for each in reversed(nearest)}.items())[::-1][:3]:
        by_reason.setdefault(reason(each), []).append(str(area))
    remedies: list[Remedy | str] = []
    if nearest:
        what = " ".join(
            f"{areas[0]} looks like one, but {why}."
            + f" The same goes for {' and '.join(areas[1:])}." * bool(areas[1:])
            for why, areas in by_reason.items()
        )
        remedies.append(
            Remedy(f"If {nearest[0].facts.area} is your board, add ", *listed(_confirming_options(survey, nearest[0])))
        )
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

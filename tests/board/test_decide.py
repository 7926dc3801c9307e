"""The finder's policy, on facts that are written by hand. Each line of it has a case that goes wrong without it."""

from dataclasses import replace

import pytest

from lifexl.board.finding import decide, explain
from lifexl.board.finding.decide import SheetGrade, SheetResult, Verdict
from lifexl.board.finding.measure import Facts
from lifexl.board.finding.propose.candidates import Source
from lifexl.board.finding.propose.frames import Frame
from lifexl.sheet.area import Area

BESIDE = Area.parse("C4:C13")


def facts(address="D4:M13", source=Source.BLOCK, *frames, **others):
    return Facts(Area.parse(address), source, frozenset(frames), **{"live": 30, "touching": 30} | others)


def block(address="D4:M13", **others):
    """Sure, with just the two signs that it needs."""
    dead = Area.parse(address).size - others.get("live", 30)
    return facts(address, **{"dead": dead, "has_usual_marks": True} | others)


def frame(*frames, address="D4:M13", **others):
    """With one sign for it, besides its frames."""
    return facts(address, Source.FRAME, *frames, **{"has_usual_marks": True} | others)


def loose(**others):
    return facts("B2:AE31", Source.SCATTERED, **{"has_usual_marks": True} | others)


def painted(*frames, **others):
    return frame(*frames, **{"spelling": "painted", "is_digits": False} | others)


SURE_BY = {
    "dead_cells_written_out": block(),
    "usual_marks": block(),
    "at_b2": loose(),
    "whole_grid": facts("A1:J10", Source.WHOLE_GRID, dead=1, has_usual_marks=True),
    "one_mark_in_a_grid": facts("A1:J10", Source.WHOLE_GRID),
    "conditional_format": frame(Frame.CONDITIONAL_FORMAT),
    "mark_named_by_rule": frame(is_mark_coloured=True),
    "defined_name": frame(Frame.NAME),
    "lines": frame(Frame.RULED),
    "one_fill": frame(Frame.BACKGROUND),
    "ring_of_values": frame(has_ring=True, headings=BESIDE, labels=BESIDE, data_beyond=BESIDE, formulas_beside=BESIDE),
    "matching_formulas": frame(has_matching_formulas=True, formulas_beside=BESIDE),
    "square_cells": frame(has_square_cells=True),
    "life_title": frame(has_life_title=True, title_of_data="rota", numbered_under="id"),
    "irregular_paint": painted(distinct_paint_lines=8),
}
NOT_SURE_BY = {
    "percentages": block(is_percentages=True),
    "narrow": block(narrowest=2),
    "small_and_unusual": block("D4:G7", live=5, has_usual_marks=False, has_square_cells=True),
    "too_few_cells": loose(live=2, touching=0),
    "bands": painted(Frame.RULED, is_banded=True),
    "solid_run": loose(solid_run=BESIDE),
    "cells_left_out": block(left_out="column N touches it"),
    "formulas_touch_it": block(formulas_beside=BESIDE),
    "hidden_lines": block(has_hidden_lines=True),
    "legend": loose(has_guessed_dead_mark=True),
    "values_on_paint": painted(Frame.RULED, values_on_paint=BESIDE),
    "numbered_records": block(numbered_under="id"),
    "title_of_data": block(title_of_data="rota"),
    "cut_off": frame(Frame.CONDITIONAL_FORMAT, live_beside=BESIDE, live_outside=31),
    "loose_checkboxes": loose(spelling="booleans", live=2, dead=1, touching=0),
    "one_of_many": block(alike=5),
    "gallery": frame(Frame.CONDITIONAL_FORMAT, strays=1, captions=1, drawings_inside=2),
    "strip": block("B2:D2", live=1, cells_outside=10),
    "headings_above": block(headings=BESIDE),
    "labels_beside": block(labels=BESIDE),
    "data_runs_on": block(data_beyond=BESIDE),
    "in_a_table": block(part_of=("a filter", BESIDE)),
    "among_other_values": block(strays=11),
    "checkboxes": loose(spelling="booleans", live=0, dead=2, touching=0, has_square_cells=True),
}


def test_every_rule_has_a_case_and_words():
    assert [rule.name for rule in decide.RULES] == [*SURE_BY, *NOT_SURE_BY] == list(explain.WORDS)


@pytest.mark.parametrize("name", SURE_BY | NOT_SURE_BY)
def test_a_rule_decides_its_case(name, monkeypatch):
    case = (SURE_BY | NOT_SURE_BY)[name]
    judged = decide.judge(case)
    assert (judged.verdict is Verdict.SURE) == (name in SURE_BY)
    assert name in SURE_BY or explain.reason(judged) == explain.WORDS[name].format(f=case)
    monkeypatch.setattr(decide, "RULES", [rule for rule in decide.RULES if rule.name != name])
    assert (decide.judge(case).verdict is Verdict.SURE) != (name in SURE_BY)


@pytest.mark.parametrize(
    ("case", "verdict"),
    [
        (block(headings=BESIDE, labels=BESIDE), Verdict.NONE),
        (NOT_SURE_BY["checkboxes"], Verdict.NONE),
        (loose(spelling="booleans", live=3, touching=3), Verdict.SURE),
        (loose(live=1, touching=0, is_all_there_is=True), Verdict.SURE),
        (loose(live=6, touching=0), Verdict.SURE),
        (loose(is_digits=False, other_values=11), Verdict.DOUBTFUL),
        (loose(is_digits=False, other_values=11, is_mark_given=True), Verdict.SURE),
        (frame(Frame.CONDITIONAL_FORMAT, live_beside=BESIDE), Verdict.SURE),
        (frame(Frame.RULED, live_beside=BESIDE), Verdict.DOUBTFUL),
        (block("B2:AE31", title_of_data="rota"), Verdict.SURE),
        (block(strays=3, captions=3), Verdict.SURE),
    ],
)
def test_the_exceptions_within_rules(case, verdict):
    assert decide.judge(case).verdict is verdict


def chosen(candidates):
    return [each.facts for each in decide.choose(decide.surviving_candidates(candidates))]


WEAK = block(has_usual_marks=False)
# The first of each is the board.
SET_ASIDE = {
    "_is_frame_over_a_block": [block(), frame(Frame.CONDITIONAL_FORMAT, address="C3:N14")],
    "_is_empty_frame": [WEAK, frame(address="A1:B100", live=0, dead=1, has_usual_marks=False)],
    "_is_block_in_its_frame": [frame(Frame.NAME, has_usual_marks=False, strays=1), WEAK],
    "_gives_next_generation": [block(), block("P4:Y13", is_all_formulas=True)],
    "_is_already_judged": [block(headings=BESIDE), loose()],
}
PREFERRED = {
    "a drawing": [block(has_hidden_lines=True), block("B20:K29", has_usual_marks=False)],
    "not an empty box": [block(), frame(Frame.RULED, address="P2:AZ40", live=0)],
    "not an extra": [block(), NOT_SURE_BY["strip"]],
    "at B2": [block("B2:I9"), block("P2:AZ40")],
    "not dwarfed": [block("P2:AZ40"), block()],
    "alive": [block(), block("P4:Y13", live=0)],
    "not painted": [block(), painted(Frame.RULED, address="P4:Y13")],
}


@pytest.mark.parametrize("goes", decide.SET_ASIDE, ids=lambda goes: goes.__name__)
def test_what_is_set_aside(goes, monkeypatch):
    candidates = SET_ASIDE[goes.__name__]
    assert chosen(candidates) == candidates[:1]
    monkeypatch.setattr(decide, "SET_ASIDE", [other for other in decide.SET_ASIDE if other is not goes])
    assert chosen(candidates) != candidates[:1]


@pytest.mark.parametrize("name", decide.PREFERENCES)
def test_each_preference(name, monkeypatch):
    assert chosen(PREFERRED[name]) == PREFERRED[name][:1]
    monkeypatch.setattr(decide, "PREFERENCES", {key: rule for key, rule in decide.PREFERENCES.items() if key != name})
    assert chosen(PREFERRED[name]) != PREFERRED[name][:1]


@pytest.mark.parametrize(
    "candidates",
    [
        [frame(Frame.RULED, address="C3:Z20", live=60), frame(Frame.CONDITIONAL_FORMAT)],
        [frame(Frame.RULED), frame(Frame.CONDITIONAL_FORMAT, address="C3:Z20", strays=1)],
        [frame(Frame.OUTLINE, address="C3:Z20"), frame(Frame.RULED)],
        [frame(Frame.RULED), frame(Frame.RULED, address="C3:Z20")],
        [frame(Frame.CONDITIONAL_FORMAT, address="C3:Z20"), frame(Frame.CONDITIONAL_FORMAT)],
    ],
    ids=["the whole drawing", "no strays", "the better frame", "the inner lines", "the outer colours"],
)
def test_of_frames_that_overlap(candidates):
    assert chosen(candidates) == chosen(candidates[::-1]) == candidates[:1]


@pytest.mark.parametrize(
    ("active", "others", "winners"),
    [
        ("FLAWED", ["SURE"], [0]),
        ("EXTRAS", ["FLAWED", "SURE"], [2]),
        ("EXTRAS", ["FLAWED"], [0]),
        ("DOUBTFUL", ["SURE", "SURE"], [1, 2]),
        ("EMPTY", ["DOUBTFUL", "EXTRAS"], [2]),
        ("EMPTY", ["DOUBTFUL"], [0]),
        ("NOTHING", ["EMPTY", "DOUBTFUL"], [2]),
        ("NOTHING", ["DOUBTFUL", "DOUBTFUL"], [0]),
    ],
)
def test_which_sheet(active, others, winners):
    sheets = [SheetResult(SheetGrade[name]) for name in (active, *others)]
    assert decide.choose_sheets(sheets[0], sheets[1:]) == [sheets[index] for index in winners]


def test_a_typed_board_wins_over_sheets_of_formulas_in_its_shape():
    twin, typed = (decide.on_sheet([decide.judge(replace(block(), is_all_formulas=it))], False) for it in (True, False))
    assert decide.choose_sheets(SheetResult(SheetGrade.NOTHING), [twin, typed]) == [typed]

"""The quadtree, HashLife and the window, against a set of live cells and against Golly."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lifexl
from lifexl.life import library
from lifexl.life.analysis.plane.populations import PopulationCounter
from lifexl.life.engine import advance
from lifexl.life.formats import read_pattern
from lifexl.life.plane import hashlife, window
from lifexl.life.plane.hashlife import HashLife
from lifexl.life.plane.quadtree import Box, Plane
from lifexl.life.plane.window import Outside, best_view, split
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import CONWAY
from lifexl.life.world import World
from tests.life.strategies import calm_rules, open_rules
from tests.support import needs
from tests.support.life import (
    ACORN,
    GLIDER,
    LIDKA,
    aged,
    golly_cells,
    golly_rle,
    grid,
    live_cells,
    picture,
    seen_through,
    set_ages,
    soup,
)
from tests.support.needs import rounds

GUN = library.named("gosper").cells

places = st.integers(-70, 70)
far_places = places | st.sampled_from([-(2**70) - 3, 10**18])
sides = st.integers(1, 70)
seeds = st.integers(0, 9999)


def later(cells, gens, rule=CONWAY):
    after, outside, _ = window.advance(cells, Outside(), gens, rule)
    return outside.whole_plane(after)


@settings(max_examples=rounds(60))
@given(seeds, sides, sides, far_places, far_places, st.builds(Box, places, places, sides, sides))
def test_a_plane_is_a_set_of_cells(seed, height, width, top, left, near):
    cells, box = soup(height, width, seed, 0.1), near._replace(top=top + near.top, left=left + near.left)
    live, plane = live_cells(cells, top, left), Plane.of(cells, top, left)
    assert (set(plane.points()), plane.population) == (live, len(live))
    shown, outside = split(plane, box)
    assert picture(shown) == picture(seen_through(live, box[2:], box.top, box.left))
    assert set(outside.plane.points()) == live - live_cells(shown, box.top, box.left)
    assert outside.whole_plane(shown).same(plane)
    assert Plane.of(cells, top, left + 1).same(plane) == (not live)
    if live:
        rows, columns = zip(*live, strict=True)
        bounds = plane.bounds()
        assert (bounds.top, bounds.left) == (min(rows), min(columns))
        assert (bounds.bottom - 1, bounds.right - 1) == (max(rows), max(columns))


@settings(max_examples=rounds(40))
@given(seeds, open_rules, st.integers(0, 36), places, places)
def test_any_rule_agrees_with_the_set_even_at_the_speed_of_light(seed, rule, gens, top, left):
    cells = soup(5, 6, seed)
    after, outside, _ = window.advance(cells, Outside(Plane(), top, left), gens, parse_rule(rule))
    expected = aged(dict.fromkeys(live_cells(cells, top, left), 0), gens, rule)
    assert set(outside.whole_plane(after).points()) == set(expected)


@settings(max_examples=rounds(30))
@given(seeds, calm_rules, st.lists(st.integers(0, 3) | st.integers(0, 170), min_size=1, max_size=3), places, places)
def test_ages_are_exact_however_the_generations_are_split(seed, rule, stretches, top, left):
    cells = np.pad(soup(9, 9, seed), ((3, 8), (9, 15)))
    expected = set_ages(cells, sum(stretches), rule, "open")
    outside, ages = Outside(Plane(), top, left), np.zeros(cells.shape, np.int64)
    for gens in stretches:
        cells, outside, ages = window.advance(cells, outside, gens, parse_rule(rule), ages)
    assert {cell: ages[cell] for cell in live_cells(cells)} == {
        cell: expected[cell] for cell in live_cells(seen_through(expected, cells.shape))
    }
    assert not (ages * (1 - cells)).any()
    assert outside.population + cells.sum() == len(expected)


def test_ages_after_long_jumps_are_those_of_a_board_too_large_to_have_mattered():
    cells = np.pad(soup(20, 20, 4), 20)
    wide = np.pad(cells, 170)
    _, expected = advance(wide, 700, World(), np.zeros(wide.shape, np.int64))
    _, _, ages = window.advance(cells, Outside(), 700, CONWAY, np.zeros(cells.shape, np.int64))
    assert len(np.unique(ages)) > 8
    assert np.array_equal(ages, expected[170:-170, 170:-170])


def test_the_guns_ages_at_generation_10_to_the_12():
    cells, gens = np.pad(GUN, 6), 10**12
    after, outside, ages = window.advance(cells, Outside(), gens, CONWAY, np.zeros(cells.shape, np.int64))
    soon = 90 + gens % 30
    expected = {cell: gens if age == soon else age for cell, age in set_ages(cells, soon, wrap="open").items()}
    assert outside.population + int(after.sum()) == len(expected) + (gens - soon) // 30 * 5
    assert {cell: ages[cell] for cell in live_cells(after)}.items() <= expected.items()
    assert (ages == gens).sum() == 4


@settings(max_examples=rounds(15))
@given(seeds, calm_rules, st.integers(1, 150))
def test_the_population_of_every_generation(seed, rule, gens):
    cells = soup(8, 8, seed)
    ages, expected = dict.fromkeys(live_cells(cells), 0), []
    for _ in range(gens):
        expected.append(len(ages))
        ages = aged(ages, 1, rule)
    assert PopulationCounter(HashLife(parse_rule(rule))).during(Plane.of(cells), gens).tolist() == expected


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3678/S34678", "B3/S2-i34q"])
@pytest.mark.parametrize("seed", range(3))
def test_soups_end_as_in_golly(tmp_path, rule, seed):
    needs.program("bgolly")
    cells = soup(24, 24, seed, 0.5)
    (tmp_path / "in.rle").write_text(golly_rle(cells, rule, "open"))
    ours = {(row - 12, column - 12) for row, column in later(cells, 2048, parse_rule(rule)).points()}
    assert ours == golly_cells(tmp_path / "in.rle", 2048, 2048)


@pytest.mark.parametrize(
    ("cells", "gens", "population"),
    [(GUN, 10**6, 166_713), (read_pattern(LIDKA, "").cells, 32_768, 1623), (grid(GLIDER), 10**18, 5)],
    ids=["gun", "lidka", "glider"],
)
def test_known_populations(cells, gens, population):
    assert later(cells, gens).population == population


def test_evolve_returns_the_window_and_what_left_it_can_come_back():
    assert picture(lifexl.evolve(grid("###"), 1, wrap="open")) == ".#."
    assert picture(lifexl.evolve(grid("###"), 10**18, wrap="open")) == "###"
    assert not lifexl.evolve(grid(GLIDER, (8, 8)), 40, wrap="open").any()


def test_emptying_the_tables_changes_nothing_and_keeps_them_small(monkeypatch):
    cells, zeros = np.pad(grid(ACORN), 20), np.zeros((43, 47), np.int64)
    expected = window.advance(cells, Outside(), 1200, CONWAY, zeros)
    monkeypatch.setattr(hashlife, "MOST_REMEMBERED", 300)
    monkeypatch.setattr(hashlife, "_CHECK_EVERY", 50)
    found = window.advance(cells, Outside(), 1200, CONWAY, zeros)
    assert found[1].whole_plane(found[0]).same(expected[1].whole_plane(expected[0]))
    assert np.array_equal(found[2], expected[2])

    sizes = []
    with HashLife(CONWAY, lambda done: sizes.append(len(life.leaves))) as life:
        life.advance(Plane.of(cells), 2000)
    assert life.work > 2000 > 4 * max(sizes)
    assert not life.leaves


@pytest.mark.parametrize(("bound", "words"), [("MOST_WORK", "too irregular"), ("MOST_SQUARES", "too large to hold")])
def test_a_run_that_passes_a_bound_stops(monkeypatch, bound, words):
    monkeypatch.setattr(hashlife, bound, 100)
    with pytest.raises(lifexl.BoardError, match=f"{words}.*fewer generations"):
        lifexl.evolve(soup(9, 9), 400, "B2/S", "open")


def test_progress_is_reported_and_may_abandon_the_run():
    reports = []
    window.advance(GUN, Outside(), 10**6, CONWAY, progress=reports.append)
    assert reports == sorted(reports)
    assert (len(set(reports)) >= 8, reports[-1]) == (True, 10**6)
    with pytest.raises(ZeroDivisionError):
        window.advance(soup(9, 9), Outside(), 10**18, parse_rule("B2/S"), progress=lambda done: 1 / 0)


def test_the_best_view_is_centred_on_all_cells_or_else_on_the_busiest():
    assert best_view(later(grid(GLIDER), 4 * 10**15), (9, 11)) == Box(10**15 - 3, 10**15 - 4, 9, 11)
    plane = later(GUN, 30 * 10**9)
    assert live_cells(GUN) <= live_cells(plane.window(box := best_view(plane, (45, 72))), box.top, box.left)
    assert best_view(Plane(), (5, 5)) == Box(0, 0, 5, 5)

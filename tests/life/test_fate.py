"""What becomes of patterns on the open plane, and the census of what they leave."""

import numpy as np
import pytest

import lifexl
from lifexl.life import library
from lifexl.life.analysis import census
from lifexl.life.analysis.census import by_name
from lifexl.life.analysis.plane.fate import find_fate
from lifexl.life.formats import read_pattern
from lifexl.life.objects import points_of
from lifexl.life.plane import hashlife
from lifexl.life.plane.quadtree import Plane
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import CONWAY
from tests.support import needs
from tests.support.life import GLIDER, golly_population, golly_rle, grid, set_ages, set_life, soup

# Paul Callahan's ten cells, which turn into a block-laying switch engine.
SWITCH_ENGINE = "6bo$4bob2o$4bobo$4bo$2bo$obo!"


def count(*arguments):
    return by_name(census.find(*arguments))


def cells_of(name):
    return read_pattern(name, "").cells if name.endswith("!") else library.named(name).cells


def fate_of(cells, gens=10_000, rule="B3/S23"):
    return find_fate(cells if isinstance(cells, Plane) else Plane.of(cells), parse_rule(rule), gens)


@pytest.mark.parametrize(
    ("name", "fate", "settles_at", "cells", "peak", "peak_at", "gliders"),
    [
        ("r-pentomino", "settles", 1103, 116, 319, 821, 6),
        ("acorn", "settles", 5206, 633, 1057, 4408, 13),
        ("b-heptomino", "settles", 148, 28, 123, 121, 2),
        ("pi-heptomino", "oscillates", 173, 55, 201, 115, 0),
        ("diehard", "dies", 130, 0, 40, 94, 0),
    ],
)
def test_known_results(name, fate, settles_at, cells, peak, peak_at, gliders):
    found = fate_of(cells_of(name))
    assert (found.name, found.settles_at, found.populations[settles_at]) == (fate, settles_at, cells)
    assert (max(found.populations), found.populations.index(peak)) == (peak, peak_at)
    assert by_name(found.escaped) == ({"glider": gliders} if gliders else {})
    assert len(found.populations) == settles_at + found.period + 1
    sizes = {classic.name: int(classic.cells.sum()) for classic in library.CLASSICS} | {"mango": 8}
    assert sum(sizes[name] * count for name, count in by_name(found.objects).items()) == cells


def test_the_r_pentominos_census():
    expected = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert by_name(fate_of(cells_of("r-pentomino")).objects) == expected


@pytest.mark.parametrize(
    "classic",
    [c for c in library.CLASSICS if c.lifespan or c.kind in (*library.REPEATING, "gun")],
    ids=lambda c: c.name,
)
def test_each_built_in_pattern_is_what_the_library_says(classic):
    found = fate_of(classic.cells)
    if classic.lifespan:
        assert found.settles_at == classic.lifespan
        return
    fates = {"still life": "still", "oscillator": "oscillates", "spaceship": "moves", "gun": "grows"}
    assert (found.name, found.period) == (fates[classic.kind], classic.period)
    assert by_name(found.objects)[classic.name] == 1
    assert set(by_name(found.objects)) <= {classic.name, "glider"}
    assert (found.kind, found.gain) == (("gun", 5) if classic.kind == "gun" else (None, None))


def test_a_gun_is_still_a_gun_when_its_gliders_are_too_many_to_count():
    found = fate_of(hashlife.HashLife(CONWAY).advance(Plane.of(cells_of("gosper")), 10**9))
    assert (found.name, found.kind, found.period, found.gain, by_name(found.objects)) == ("grows", "gun", 30, 5, {})


def test_a_gun_with_a_stray_glider_is_a_gun():
    assert fate_of(Plane.of(cells_of("gosper")) | Plane.of(grid(GLIDER)[::-1], -20, 0)).kind == "gun"


def test_a_puffer_is_no_gun():
    found = fate_of(cells_of(SWITCH_ENGINE))
    assert (found.name, found.kind, found.gain * 288 // found.period) == ("grows", "puffer", 32)


def test_a_glider_on_its_way_to_a_block_has_not_settled():
    start = Plane.of(grid(GLIDER)) | Plane.of(grid("##/##"), 1000, 1000)
    assert fate_of(start, 3000).name == "unknown"
    assert fate_of(start).settles_at > 3980
    assert fate_of(Plane.of(grid(GLIDER)) | Plane.of(grid("##/##"), 1000, 1020), 3000).settles_at == 0


def test_ships_that_will_meet_have_not_settled():
    start = Plane.of(grid(GLIDER)) | Plane.of(grid(GLIDER)[:, ::-1], 0, 10**6)
    assert fate_of(start, 500).name == "unknown"
    assert fate_of(Plane.of(grid(GLIDER)) | Plane.of(grid(GLIDER)[:, ::-1], 0, -(10**6)), 500).name == "settles"


def test_a_gun_whose_gliders_will_be_eaten_does_not_grow():
    gun, eater = Plane.of(cells_of("gosper")), Plane.of(cells_of("eater"), 400, 414)
    found = fate_of(gun | eater)
    assert (found.name, found.period) == ("oscillates", 30)


def test_the_cells_decide_when_a_pattern_goes_still_and_not_their_number():
    start = grid(".#.#/##.#/#...")
    later = [set(set_ages(start, gens, wrap="open")) for gens in range(4)]
    assert later[1] != later[2] == later[3]
    found = fate_of(start)
    assert (found.name, found.settles_at, found.populations) == ("still", 2, [6] * 4)


@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q"])
@pytest.mark.parametrize("seed", range(4))
def test_soups_end_with_gollys_population(tmp_path, rule, seed):
    needs.program("bgolly")
    cells = soup(10, 10, seed, 0.5)
    found = fate_of(cells, rule=rule)
    (tmp_path / "in.rle").write_text(golly_rle(cells, rule, "open"))
    far = golly_population(tmp_path / "in.rle", "-a", "HashLife", "-m", str(2**20), "-i", str(2**20))
    assert found.populations[found.settles_at + (2**20 - found.settles_at) % found.period] == far
    assert census.OTHER not in by_name(found.objects)


@pytest.mark.parametrize("gens", [0, 1, 5, 100])
def test_a_short_look_is_unknown(gens):
    found = fate_of(cells_of("r-pentomino"), gens)
    assert (found.name, len(found.populations)) == ("unknown", gens + 1)


def test_the_bound_on_work_ends_the_look_early(monkeypatch):
    monkeypatch.setattr(hashlife, "MOST_WORK", 3000)
    found = fate_of(soup(9, 9), rule="B2/S")
    assert (found.name, 100 < len(found.populations) < 1000) == ("unknown", True)


@pytest.mark.parametrize("code", ["xs9_31ego", "xs8_3pm", "xs9_4aar", "xp2_2a54", "xp3_4hh186z07", "xq7_3nw17862z6952"])
def test_objects_are_named_by_their_apgcodes_in_any_orientation(code):
    cells = set_life(np.pad(np.rot90(read_pattern(code, "").cells), 4))
    known = {"xp2_2a54": "clock", "xq7_3nw17862z6952": "loafer"}
    assert count(points_of(cells), CONWAY, 42) == {known.get(code, code): 1}


def test_under_another_rule_an_object_is_named_only_if_it_does_the_same():
    points = points_of(grid("##......#.#/##.......#.", (6, 20)))
    assert count(points, parse_rule("B/S123"), 1) == {"block": 1, "xs3_25": 1}
    assert count(points, parse_rule("B/S123")) == {}


@pytest.mark.parametrize("name", ["gosper-glider-gun", "simkin-glider-gun"])
def test_a_gun_is_counted_as_one_object_in_each_phase(name):
    cells = np.pad(np.rot90(cells_of(name)), 90)
    for gens in range(0, 240, 7):
        objects = count(points_of(lifexl.evolve(cells, gens)), CONWAY)
        assert objects.pop(name) == 1
        assert set(objects) <= {"glider"}

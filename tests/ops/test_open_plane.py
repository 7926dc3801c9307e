"""The open plane in workbooks and commands, against a set of live cells."""

import io

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifexl
from lifexl.board.changing.view import AGES_UNKNOWN
from lifexl.life.plane import hashlife
from lifexl.sheet.area import cell_name
from lifexl.workbook import plane as stored_plane
from tests.life.strategies import calm_rules
from tests.support import books, needs
from tests.support.life import (
    GLIDER,
    R_PENTOMINO,
    aged,
    golly_cells,
    grid,
    live_cells,
    picture,
    seen_through,
    set_life,
    soup,
)
from tests.support.needs import rounds

SHAPE = (7, 9)


def version(path):
    return books.values(path, "B1:B1", "LifeData")[0][0]


def stored_ages(path):
    return np.array([[age or 0 for age in row] for row in books.values(path, "B2:J8", "LifeData")])


def on_hidden_sheet(path, change):
    return books.edited(path, lambda sheet: change(sheet.parent["LifeData"]))


@pytest.fixture
def gone(path):
    """A glider that has left its window of 9 by 7, and is 10 cells on."""
    lifexl.new(path, pattern="glider", size=SHAPE[::-1], wrap="open", gens=40)
    return path


class Model:
    """A workbook and the set of live cells, side by side."""

    def __init__(self, path, cells, rule):
        self.path, self.rule, self.top, self.left = path, rule, 0, 0
        self.ages, self.generation = dict.fromkeys(live_cells(cells), 0), 0
        self.start = dict(self.ages), 0, 0
        self.check(lifexl.new(path, pattern=cells, size=SHAPE[::-1], rule=rule, wrap="open", template="age"))

    def step(self, gens):
        self.ages, self.generation = aged(self.ages, gens, self.rule), self.generation + gens
        return lifexl.step(self.path, gens)

    def pan(self, by):
        was_in_view = live_cells(self.window(), self.top, self.left)
        self.left, self.top = self.left + by[0], self.top + by[1]
        result = lifexl.pan(self.path, by)
        if AGES_UNKNOWN in result.notes:
            assert self.is_edited
            self.ages |= dict.fromkeys(live_cells(self.window(), self.top, self.left) - was_in_view, 0)
        return result

    def toggle(self, place):
        cell = self.top + place[0], self.left + place[1]
        if self.ages.pop(cell, None) is None:
            self.ages[cell] = 0
        self.is_edited = True
        return lifexl.toggle(self.path, cell_name(2 + place[0], 2 + place[1]))

    def type_dead(self, place):
        self.ages.pop((self.top + place[0], self.left + place[1]), None)
        self.is_edited = True
        books.typed(self.path, **{cell_name(2 + place[0], 2 + place[1]): 0})
        return lifexl.step(self.path, 0)

    def reset(self, _):
        (self.ages, self.top, self.left), self.generation = self.start, 0
        self.ages = dict(self.ages)
        return lifexl.reset(self.path)

    def window(self):
        return seen_through(self.ages, SHAPE, self.top, self.left)

    def check(self, result):
        if not self.generation:
            self.start, self.is_edited = (dict(self.ages), self.top, self.left), False
        cells = self.window()
        assert books.values(self.path, "B2:J8") == cells.tolist() == result.cells.tolist()
        assert (result.generation, result.origin) == (self.generation, (self.left, self.top))
        assert (result.population, result.visible) == (len(self.ages), cells.sum())
        expected = [[self.ages.get((self.top + r, self.left + c), 0) for c in range(9)] for r in range(7)]
        assert stored_ages(self.path).tolist() == expected


on_board = st.tuples(st.integers(0, 6), st.integers(0, 8))
actions = st.one_of(
    st.tuples(st.just("step"), st.integers(1, 3) | st.integers(1, 70)),
    st.tuples(st.just("pan"), st.tuples(st.integers(-9, 9), st.integers(-9, 9))),
    st.tuples(st.sampled_from(["toggle", "type_dead", "reset"]), on_board),
)


@settings(max_examples=rounds(20))
@given(st.integers(0, 999), calm_rules, st.integers(5, 40), st.lists(actions, min_size=4, max_size=8))
def test_steps_pans_and_edits_in_any_order(tmp_path_factory, seed, rule, first, script):
    model = Model(tmp_path_factory.mktemp("model") / "book.xlsx", soup(*SHAPE, seed, 0.45), rule)
    for action, argument in [("step", first), *script]:
        model.check(getattr(model, action)(argument))
    lifexl.export(model.path, out := model.path.with_suffix(".mc"))
    assert lifexl.show(out).population == len(model.ages)


@settings(max_examples=rounds(3))
@given(st.integers(1, 999), calm_rules, st.lists(actions, min_size=3, max_size=3))
def test_libreoffice_may_save_between_any_two_of_them(tmp_path_factory, office, seed, rule, script):
    model = Model(tmp_path_factory.mktemp("model") / "book.xlsx", soup(*SHAPE, seed, 0.45), rule)
    for number, (action, argument) in enumerate([("step", 20), *script, ("step", 5)]):
        model.check(getattr(model, action)(argument))
        model.path = office.convert(model.path, model.path.with_name(f"saved{number}.xlsx"))


def test_fifty_single_steps_equal_fifty_at_once_and_golly(path, tmp_path):
    needs.program("bgolly")
    lifexl.new(path, pattern=soup(*SHAPE, 3, 0.5), size=SHAPE[::-1], wrap="open", template="age")
    lifexl.export(path, tmp_path / "start.rle")
    lifexl.step(path, 50, output=(at_once := tmp_path / "at_once.xlsx"))
    for _ in range(50):
        result = lifexl.step(path)
    assert result.population > result.visible
    for address, sheet in (("A1:N20", "Life"), ("A1:J8", "LifeData")):
        assert books.values(path, address, sheet) == books.values(at_once, address, sheet)
    lifexl.export(path, tmp_path / "end.rle")
    assert golly_cells(tmp_path / "end.rle", 0) == golly_cells(tmp_path / "start.rle", 50)


def test_a_glider_leaves_and_is_found_again(gone):
    result = lifexl.step(gone, "4e12")
    assert str(result) == "Life!B2:J8  generation 4000000000040  5 alive, 0 in view (0%)"
    assert "no live cell is in view" in lifexl.pan(gone, "-3, 1e3").notes[0]
    result = lifexl.pan(gone, centre=True)
    assert (result.origin, picture(result.cells)) == ((10**12 + 10,) * 2, picture(grid(GLIDER, SHAPE, (2, 3))))
    result = lifexl.reset(gone)
    assert (result.origin, result.population, result.visible) == ((0, 0), 5, 5)


def test_reset_brings_back_what_lay_outside_at_the_start(path):
    start = lifexl.new(path, pattern="gosper", size="8x6", wrap="open")
    assert start.population == 36 > start.visible
    lifexl.step(path, 100)
    lifexl.pan(path, (5, 5))
    assert lifexl.reset(path) == start
    assert lifexl.step(path, 10**6).population == 166_713


def test_libreoffice_saves_the_plane_and_its_panel_counts_all_of_it(path, office, monkeypatch):
    cells = soup(260, 260, density=0.5)
    lifexl.new(path, pattern=cells, size="30x30", wrap="open", template="heat")
    before = lifexl.step(path, 2)
    assert len(books.values(path, "H1:H1", "LifeData")[0][0]) > 8000
    saved = office.convert(path, path.with_name("saved.xlsx"), lambda document: document.calculateAll())
    assert books.named(saved, "LifePopulation").value == before.population
    assert books.named(saved, "LifeShare").value == pytest.approx(before.visible / 900)
    assert lifexl.step(saved, 3).population == lifexl.evolve(np.pad(cells, 5), 5).sum()
    assert lifexl.reset(saved).population == cells.sum()


def test_a_panel_made_for_edges_learns_to_count_the_plane(path, office):
    lifexl.new(path, pattern="glider", size=SHAPE[::-1])
    books.typed(path, **{books.named(path, "LifeWrap").coordinate: "Open"})
    assert lifexl.step(path, 40).notes == ()
    assert (books.named(path, "LifePopulation").value, books.named(path, "LifeShare").value) == (5, 0)
    saved = office.convert(path, path.with_name("saved.xlsx"), lambda document: document.calculateAll())
    assert (books.named(saved, "LifePopulation").value, books.named(saved, "LifeShare").value) == (5, 0)


def test_format_version_2_still_opens(path):
    """This file is never regenerated: it stands for the workbooks that users already have.

    It holds the R-pentomino, begun at (-1, 3) with its top row outside the window, 300 generations on and panned.
    """
    path.write_bytes((needs.ROOT / "tests/released/format-2.xlsx").read_bytes())
    start = live_cells(grid(R_PENTOMINO), -1, 3)
    ages = aged(dict.fromkeys(start, 0), 310)
    result = lifexl.step(path, 10)
    assert (result.generation, result.wrap, result.origin, result.population) == (310, "open", (10, -10), len(ages))
    assert result.visible > 5
    assert stored_ages(path).tolist() == [[ages.get((r - 10, c + 10), 0) for c in range(9)] for r in range(7)]
    result = lifexl.reset(path)
    assert (result.origin, result.population, picture(result.cells)) == ((0, 0), 5, picture(seen_through(start, SHAPE)))


def test_edges_drop_what_lies_outside_and_say_so(gone):
    assert "keeps 5 live cells outside" in lifexl.format(gone, wrap="none").notes[0]
    assert lifexl.format(gone, wrap="open").population == 5
    result = lifexl.step(gone, wrap="both", force=True)
    assert (result.population, result.notes) == (0, ("the 5 live cells outside the window are gone",))
    assert lifexl.show(gone).notes == ()


def test_one_open_run_of_a_board_with_edges_warns_of_the_next(path):
    lifexl.new(path, pattern="glider", size="9x7")
    assert "its panel gives it edges" in lifexl.step(path, 40, wrap="open").notes[0]
    assert lifexl.step(path, 4, wrap="open").population == 5


@pytest.mark.parametrize(("name", "way"), [("plain.xlsx", "format"), ("grid.csv", "new")])
def test_a_plain_board_says_what_left_and_cannot_pan(tmp_path, name, way):
    cells, path = grid(GLIDER, (8, 8)), tmp_path / name
    books.saved(path, cells) if way == "format" else np.savetxt(path, cells, "%d", ",")
    result = lifexl.step(path, 24, wrap="open", force=True)
    assert picture(lifexl.show(path).cells) == picture(set_life(cells, 24, wrap="open"))
    assert f"{5 - result.visible} live cells left the window" in result.notes[0]
    assert f"lifexl.{way}(" in result.notes[0]
    with pytest.raises(lifexl.BoardError, match=rf"nothing outside.*lifexl.{way}\("):
        lifexl.pan(path, centre=True)


def test_filling_the_window_clears_the_plane_and_other_edits_leave_it(gone):
    assert lifexl.fill(gone, "live", area="B2:C3").population == 9
    assert lifexl.fill(gone, "invert").population == 5 + 63 - 4
    result = lifexl.fill(gone, "dead")
    assert (result.population, result.generation, lifexl.step(gone).population) == (0, 0, 0)


def test_a_stamp_may_reach_outside_the_window(path):
    lifexl.new(path, size="9x7", wrap="open")
    assert lifexl.stamp(path, "gosper").population == 36
    assert lifexl.step(path, 30).population == 41
    lifexl.fill(path, "dead")
    result = lifexl.stamp(path, "bo$2bo$3o!", at="J8")
    assert (result.population, result.visible) == (5, 0)
    assert picture(lifexl.pan(path, (8, 6)).cells) == picture(grid(GLIDER, SHAPE))


def test_a_board_that_is_enlarged_takes_in_the_cells_that_it_covers(path):
    lifexl.new(path, pattern="glider", size="9x7", wrap="open", gens=16)
    books.edited(path, lambda sheet: setattr(sheet.defined_names["LifeBoard"], "attr_text", "Life!$B$2:$K$12"))
    result = lifexl.step(path, 0)
    assert (result.population, picture(result.cells)) == (5, picture(grid(GLIDER, (11, 10), (6, 7))))


def test_a_copied_sheet_gets_a_plane_of_its_own(gone, office):
    office.convert(gone, copy := gone.with_name("copy.xlsx"), lambda book: book.Sheets.copyByName("Life", "Twin", 1))
    assert lifexl.pan(copy, centre=True, sheet="Twin").visible == 5
    result = lifexl.show(copy, sheet="Life")
    assert (result.population, result.visible, result.notes) == (5, 0, ())


@pytest.mark.parametrize(
    "damage",
    [
        lambda sheet: sheet.cell(1, 8, sheet["H1"].value[:-9]),
        lambda sheet: sheet.cell(1, 8, 17),
        lambda sheet: sheet.cell(1, 7, 10**9),
        lambda sheet: sheet.delete_cols(8),
        lambda sheet: sheet.parent.remove(sheet),
    ],
)
def test_a_damaged_plane_is_reported_and_never_misread(gone, damage):
    on_hidden_sheet(gone, damage)
    result = lifexl.step(gone)
    assert (result.population, "outside the window are lost" in result.notes[-1]) == (0, True)
    assert lifexl.step(gone).notes == ()


@pytest.mark.parametrize(
    ("module", "bound", "words"),
    [(hashlife, "MOST_WORK", "too irregular"), (stored_plane, "_MOST_CELLS", "cannot hold")],
)
def test_a_run_past_a_bound_changes_nothing(path, monkeypatch, module, bound, words):
    lifexl.new(path, random=0.3, seed=1, rule="Seeds", wrap="open")
    sheet, before = openpyxl.load_workbook(path).active, path.read_bytes()
    values = list(sheet.values)
    monkeypatch.setattr(module, bound, 1)
    for target in (path, sheet):
        with pytest.raises(lifexl.BoardError, match=words):
            lifexl.step(target, 300)
    assert (path.read_bytes(), list(sheet.values)) == (before, values)


def test_an_openpyxl_worksheet_keeps_the_plane(gone):
    book = openpyxl.load_workbook(gone)
    assert lifexl.step(book.active, 4).population == 5
    book.save(gone)
    assert lifexl.pan(gone, centre=True).origin == (11, 11)


@pytest.mark.parametrize(
    ("template", "options", "words"),
    [
        ("formulas", {"wrap": "open"}, "cannot follow the open plane"),
        ("formulas", {"rule": "B2-a/S12"}, "only counts neighbours"),
        ("changes", {"rule": "B2-a/S12"}, "only counts neighbours"),
        ("classic", {"wrap": "open", "rule": "B0/S8"}, "no open plane"),
    ],
)
def test_a_template_that_cannot_follow_says_so(path, template, options, words):
    with pytest.raises(lifexl.UsageError, match=words):
        lifexl.new(path, template=template, **options)
    assert not path.exists()


def test_the_changes_template_says_what_it_cannot_follow(path):
    assert lifexl.new(path, template="changes", wrap="open").notes == ()
    books.typed(path, **{books.named(path, "LifeRule").coordinate: "B2-a/S12"})
    assert "cannot follow the rule B2-a/S12" in lifexl.step(path).notes[0]


def test_exports_of_the_plane(gone, tmp_path):
    for suffix in ("csv", "cells"):
        assert "holds only the window" in lifexl.export(gone, tmp_path / f"out.{suffix}").notes[0]
    for suffix in ("rle", "mc"):
        out = tmp_path / f"out.{suffix}"
        assert lifexl.export(gone, out, 4).notes == ()
        lifexl.new(again := tmp_path / "again.xlsx", pattern=out, force=True)
        assert lifexl.pan(again, centre=True).origin == (11, 11)
    lifexl.export("r-pentomino", tmp_path / "out.png", 200, cell=1, size="9x7", wrap="open")
    expected = set_life(grid(R_PENTOMINO, SHAPE, (2, 3)), 200, wrap="open")
    assert picture(np.asarray(Image.open(tmp_path / "out.png").convert("L")) == 0) == picture(expected)


@pytest.mark.parametrize(
    ("target", "options", "wrap"),
    [
        ("acorn", {}, "open"),
        ("xq4_153", {}, "open"),
        ("acorn", {"size": "30x30"}, "none"),
        ("x = 3, y = 1, rule = B3/S23:T9,9 3o!", {}, "both"),
        ("x = 3, y = 1, rule = B03/S23 3o!", {}, "none"),
    ],
)
def test_a_pattern_with_no_size_and_no_edges_is_on_the_plane(path, target, options, wrap):
    assert lifexl.show(target, **options).wrap == lifexl.step(target, output=path, **options).wrap == wrap
    assert lifexl.new(path, pattern=target, force=True, **options).wrap == wrap.replace("open", "none")


def test_what_analyze_says(run):
    assert run("analyze", "r-pentomino").out.splitlines()[:4] == [
        "The pattern settles at generation 1103, with 116 cells. After that, everything repeats or flies away.",
        "The population peaks at 319 in generation 821.",
        "What remains: 8 blocks, 4 beehives, 4 blinkers, 1 boat, 1 loaf, 1 ship.",
        "What flies off: 6 gliders.",
    ]
    found = run("analyze", "b-heptomino", "--json").json
    expected = {"fate": "settles", "settles_at": 148, "final_population": 28, "escaped": {"glider": 2}}
    assert {key: found[key] for key in expected} == expected
    found = run("analyze", "gosper", "--json").json
    assert [found[key] for key in ("fate", "source", "period", "growth")] == ["grows", "gun", 30, 5]
    assert "is a gun" in found["summary"]


def test_analyze_says_when_the_edge_changed_the_outcome(run, path):
    cells = lifexl.new(path, pattern="gosper-glider-gun").cells
    found = run("analyze", path, "--json").json
    changed = found["edge_changed_at"]
    assert live_cells(set_life(cells, changed - 1)) == set(aged(dict.fromkeys(live_cells(cells), 0), changed - 1))
    assert live_cells(set_life(cells, changed)) != set(aged(dict.fromkeys(live_cells(cells), 0), changed))
    assert f"from generation {changed}. For the answer with no edges, use --wrap open" in found["summary"]
    assert found["objects"] == {"glider": 2, "gosper-glider-gun": 1}
    lifexl.step(path, 200)
    assert f"{changed}. For the answer with no edges, use lifexl reset" in run("analyze", path).out


def test_an_edge_that_is_touched_need_not_matter_and_a_wrapped_one_may(path):
    block = lifexl.analyze(books.saved(path, grid("##/##", (6, 6))))
    assert (block.edge_reached_at, block.edge_changed_at, "edge" in block.summary) == (0, None, False)
    glider = lifexl.analyze(books.saved(path, grid(GLIDER, (8, 8), (1, 1))), wrap="both")
    assert (glider.edge_reached_at, glider.edge_changed_at) == (None, 17)


def test_the_command_line_takes_what_people_copy(run, path, monkeypatch):
    forum = b"Code: Select all\r\n\r\nx = 3, y = 3, rule = LifeHistory\r\nBA$2.C$3A!\r\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(forum)))
    made = run("new", path, "--pattern", "-", "--edges", "open", "--gens", "1e6", "--json")
    assert (made.json["generation"], made.json["population"], made.json["visible"]) == (10**6, 5, 0)
    assert "odd states are alive" in made.err
    assert run("pan", path, "--by", "250000,250000", "--json").json["visible"] == 5
    assert run("pan", path, "--by", "-1,-2", "--json").json["origin"] == [249_999, 249_998]
    assert run("stamp", path, "xs4_33", "--at", "B2", "--json").json["population"] == 9


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["pan", "book.xlsx"], "--by 20,-10"),
        (["pan", "book.xlsx", "--by", "1,1", "--centre"], "in one way"),
        (["pan", "book.xlsx", "--by", "3"], "columns right and rows down"),
        (["pan", "book.xlsx", "--by", "1e31,0"], "10^30"),
        (["step", "book.xlsx", "--gens", "1e-2"], "such as 50, 1e6"),
        (["step", "3o!"], "-o NEW.xlsx"),
        (["show", "bo$2q!"], "is no pattern"),
        (["show", "xs5_33"], "whole apgcode"),
        (["show", "-"], "Standard input is empty"),
    ],
)
def test_refusals(run, gone, monkeypatch, arguments, words):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    before, outcome = gone.read_bytes(), run(*arguments)
    assert (outcome.status in (1, 2), words in outcome.err.replace('"', ""), gone.read_bytes()) == (True, True, before)

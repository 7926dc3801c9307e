"""The built-in patterns, and the pattern files that lifexl reads and writes."""

import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import lifexl
from lifexl.life.analysis import census
from lifexl.life.formats import read_pattern
from lifexl.life.grid import cropped
from lifexl.life.objects import groups, points_of
from lifexl.life.rules import CONWAY, WRAPS
from lifexl.themes.catalogue import theme_named
from tests.support import books, needs
from tests.support.life import GLIDER, SAMPLE, golly, golly_population, golly_rle, grid, picture, set_life, soup
from tests.support.needs import rounds


def of_kind(*kinds):
    return pytest.mark.parametrize("classic", [c for c in lifexl.patterns() if c.kind in kinds], ids=lambda c: c.name)


def trimmed(cells):
    return picture(cropped(cells)[0])


def test_the_library_has_the_classics():
    by_name = {classic.name: classic for classic in lifexl.patterns()}
    assert len(by_name) >= 30
    assert {"glider", "gosper-glider-gun", "r-pentomino", "pi-heptomino"} <= set(by_name)
    assert picture(by_name["macro-sample"].cells) == SAMPLE


@of_kind("still life", "oscillator", "spaceship")
def test_each_stated_period(classic):
    start = cells = np.pad(classic.cells, 8)
    for generation in range(1, classic.period + 1):
        cells = set_life(cells)
        assert (trimmed(cells) == trimmed(start)) == (generation == classic.period)
    assert np.array_equal(cells, start) == (classic.kind != "spaceship")


@of_kind("gun")
def test_each_gun_fires_one_glider_a_period(classic):
    cells = lifexl.evolve(np.pad(classic.cells, 150), classic.period)
    gun = np.s_[150:-150, 150:-150]
    repeats = [n for n in range(1, classic.period + 1) if np.array_equal(lifexl.evolve(cells, n)[gun], cells[gun])]
    assert repeats == [classic.period]
    assert lifexl.evolve(cells, classic.period).sum() == cells.sum() + 5


@of_kind("puffer", "rake")
@pytest.mark.slow("blinker-puffer", "space-rake")
def test_each_puffer_grows_steadily_and_a_rake_leaves_only_gliders(classic):
    analysis = lifexl.analyze(classic.name)
    assert (analysis.fate, analysis.source) == ("grows", "puffer")
    assert (analysis.growth * classic.period == 5 * analysis.period) == (classic.kind == "rake")
    early, late = (lifexl.show(classic.name, 8192 + times * classic.period).population for times in (0, 3))
    assert (late - early) / (3 * classic.period) == pytest.approx(analysis.growth / analysis.period, rel=0.01)


@of_kind("puffer", "rake", "spacefiller", "reflector")
def test_golly_runs_each_to_the_same_population(classic, tmp_path):
    needs.program("bgolly")
    (tmp_path / "in.rle").write_text(f"x = 0, y = 0\n{classic.rle}!\n")
    assert lifexl.show(classic.name, 512).population == golly_population(tmp_path / "in.rle", "-m", "512", "-i", "512")


def test_the_spacefiller_fills_half_of_a_diamond():
    """Its corners move at c/2, so the diamond has an area of half the generations squared."""
    assert lifexl.show("spacefiller", 4096).population == pytest.approx(4096**2 / 4, rel=0.02)


@of_kind("reflector")
def test_each_reflector_turns_its_glider_and_stays_whole(classic):
    def glider_at(gens):
        cells = lifexl.evolve(np.pad(classic.cells, 70), gens)
        (glider,) = filter(is_glider, groups(points_of(cells), 1))
        return np.mean(list(glider), axis=0), cells

    (first, start), (second, _), (third, end), (fourth, _) = map(glider_at, (0, 4, 240, 244))
    assert np.dot(second - first, fourth - third) == pytest.approx(0)
    assert ((start > end).sum(), (end > start).sum()) == (5, 5)


def is_glider(group):
    return census.by_name(census.find(group, CONWAY)) == {"glider": 1}


@of_kind("methuselah", "sample")
@pytest.mark.slow("diehard", "pentomino")
def test_each_stated_lifespan(classic):
    """From then on, and not before, only gliders differ from four generations later."""
    lifespan = classic.lifespan + (classic.name == "switch-engine")  # its population repeats before its cells do
    cells = lifexl.evolve(np.pad(classic.cells, lifespan // 4 + 60), lifespan - 1)
    differences = []
    for _ in range(14):
        differences.append(int((cells ^ lifexl.evolve(cells, 4)).sum()))
        cells = lifexl.evolve(cells)
    assert differences[1:-2] == differences[3:]
    assert differences[0] != differences[2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("o3$o!", "#/././#"),
        ("x=3,y=1,rule=B3/S23\n3o!", "###"),
        ("x=3,y=1\n2b200o!", ".." + "#" * 200),
        ("#CXRLE Pos=5,5\r#C hello\rx = 3, y = 3\rbo$2bo$3o! and then some text\rx = 9", GLIDER),
        ("x = 12, y = 1\n1\n2o!", "#" * 12),
        ("bo$2bo$3o!", GLIDER),
        ("x = 3, y = 3, rule = 23/3\n.A$2.A$3A", GLIDER),
        ("!Name: two\nO.\n\n.O\n", "#./../.#"),
        (".O\n..O\nOOO", GLIDER),
        ("#Life 1.05\n#D text\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n", GLIDER),
        ("#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n", GLIDER),
        ("#Life 1.05\n#P\n.*\n..*\n***\n", GLIDER),
        ("Code: Select all\n\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!", GLIDER),
        ("CODE: SELECT ALLx = 3, y = 3\nbo$2bo$3o!", GLIDER),
        ("Code: Select all\nbo$2bo$3o!", GLIDER),
        ("Look at this! It moves:\n[code]x = 3, y = 3, rule = Life\nbo$2bo$3o![/code]\nNice?", GLIDER),
        ("```rle\nx = 3, y = 3\nbo$2bo$3o!\n```", GLIDER),
        ("x = 3, y = 3, rule = B3/S23 bo$2bo$ 3o!", GLIDER),
        ("x = 3, y = 3, rule = Day & Night\nbo$2bo$3o!", GLIDER),
        ("x = 3, y = 3, rule = LifeHistory\nBAD$.FC$AEA!", GLIDER),
        ("x = 3, y = 3, rule = B3/S23Super\nXpA$2NW$G2I!", GLIDER),
        ("[M2]\n#R LifeHistory\n1 2 1 0 4\n1 0 0 3 0\n1 5 1 0 0\n1 1 0 0 0\n2 1 2 3 4", GLIDER),
        ("x = 99999, y = 99999\nbo$2bo$3o!", GLIDER),
        ("xq4_153\n", "###/..#/.#."),
        ("xs4_33", "##/##"),
        ("xs3_1y01z0w1", "#....#/....../....../....../....../...#.."),
        ("[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n", GLIDER),
    ],
)
def test_pattern_text(text, expected):
    assert picture(read_pattern(text, "").cells) == expected


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(
    "text", ["#C café\nx = 3, y = 3\nbo$2bo$3o!\n", "!café\n.O.\n..O\nOOO\n", "0;1;0\n0;0;1\n1;1;1\n"]
)
def test_files_are_known_by_content_in_any_encoding(tmp_path, text, encoding, line_end, zipped):
    data = text.replace("\n", line_end).encode(encoding)
    (tmp_path / "saved.txt").write_bytes(gzip.compress(data) if zipped else data)
    assert trimmed(lifexl.show(tmp_path / "saved.txt").cells) == GLIDER


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("B3/S23:K30*,30", "Klein bottle"),
        ("B3/S23:C30,30", "cross-surface"),
        ("B3/S23:S30", "sphere"),
        ("B3/S23:T30,0", "infinite tube"),
        ("B3/S23:T30+5,20", "shifted torus"),
        ("B3/S23:P2,2", "outside its own"),
        ("B2o/S2m34H", "hexagonal rule with letters"),
        ("WireWorld", "multi-state"),
        ("Banks-IV", "rule table"),
    ],
)
def test_other_worlds_are_refused_by_name(tmp_path, rule, words):
    (tmp_path / "in.rle").write_text(f"x = 3, y = 3, rule = {rule}\nbo$2bo$3o!")
    with pytest.raises(lifexl.FileError, match=rf"in\.rle.*{words}"):
        lifexl.show(tmp_path / "in.rle")


def test_a_files_rule_and_torus_carry_into_a_new_workbook(tmp_path, path):
    (tmp_path / "in.rle").write_text("x = 3, y = 3, rule = B36/S23:T12,8\nbo$2bo$3o!")
    lifexl.new(path, pattern=tmp_path / "in.rle")
    result = lifexl.show(path)
    assert (result.rule, result.wrap, picture(result.cells)) == (
        "B36/S23",
        "both",
        picture(grid(GLIDER, (8, 12), (3, 5))),
    )


def test_a_pattern_gets_room_and_is_never_clipped(path):
    with pytest.raises(lifexl.BoardError, match="at least 36x9"):
        lifexl.new(path, pattern="gosper-glider-gun", size="30x30")
    assert not path.exists()
    assert lifexl.new(path, pattern="Gosper glider gun", gens=60).notes == ()
    assert "reached the edge" in lifexl.step("glider", 100, size="30x30", output=path, force=True).notes[0]
    with pytest.raises(lifexl.BoardError, match="Did you mean glider"):
        lifexl.stamp(path, "glidr")


@settings(max_examples=rounds(18))
@given(
    shape=st.tuples(st.integers(1, 12), st.integers(1, 90)),
    density=st.sampled_from([0, 0.05, 0.5, 1]),
    rule=st.sampled_from(["B3/S23", "B0/S8", "B2-a/S12"]),
    wrap=st.sampled_from(WRAPS),
)
def test_export_then_import_gives_the_same_board(tmp_path, path, shape, density, rule, wrap):
    rule = rule.replace("B0", "B1") if wrap == "open" else rule
    made = lifexl.new(path, size=shape[::-1], random=density, seed=1, rule=rule, wrap=wrap, force=True)
    for suffix in ("rle", "mc", "cells", "csv"):
        lifexl.export(path, out := tmp_path / f"out.{suffix}")
        again = lifexl.new(tmp_path / "again.xlsx", pattern=out, force=True)
        assert picture(again.cells) == picture(made.cells)
        assert suffix == "csv" or (again.rule, again.wrap) == (rule, wrap)
    assert max(map(len, (tmp_path / "out.rle").read_text().splitlines())) <= 70
    lifexl.export(path, tmp_path / "out.png", cell=1)
    assert picture(np.asarray(Image.open(tmp_path / "out.png").convert("L")) == 0) == picture(made.cells)


@pytest.mark.parametrize("wrap", ["none", "both"])
@pytest.mark.parametrize("size", ["30x30", "17x24", "8x5"])
def test_golly_continues_our_rle_and_we_read_its_macrocell(tmp_path, path, size, wrap):
    needs.program("bgolly")
    lifexl.new(path, size=size, random=0.4, seed=2, rule="B36/S23", wrap=wrap)
    lifexl.export(path, tmp_path / "out.rle")
    ours = lifexl.step(path, 6).cells
    assert ours.any()
    assert picture(golly(tmp_path / "out.rle", 6, ours.shape)) == picture(ours)
    assert picture(lifexl.show(tmp_path / "out.mc").cells) == picture(ours)


def test_a_bounded_rle_with_no_position_is_placed_as_golly_places_it(tmp_path):
    needs.program("bgolly")
    cells = soup(4, 5, density=0.6)
    (tmp_path / "in.rle").write_text(golly_rle(cells).partition("\n")[2].replace("P5,4", "P8,9"))
    assert picture(lifexl.show(tmp_path / "in.rle").cells) == picture(golly(tmp_path / "in.rle", 0, (9, 8)))


def test_a_gif_shows_each_generation_in_the_templates_colours(tmp_path, path):
    start, theme = lifexl.new(path, pattern="r-pentomino", template="dark").cells, theme_named("dark")
    lifexl.export(path, tmp_path / "out.gif", 12, cell=8)
    frames = [
        np.asarray(frame.convert("RGB"))[4 : 8 * len(start) : 8, 4::8]
        for frame in ImageSequence.Iterator(Image.open(tmp_path / "out.gif"))
    ]
    colours = np.array([list(bytes.fromhex(colour)) for colour in (theme.dead, theme.live)])
    assert [frame.tolist() for frame in frames] == [colours[set_life(start, n)].tolist() for n in range(13)]


def test_a_long_gif_of_a_still_life(tmp_path):
    assert lifexl.export("block", tmp_path / "out.gif", 700, cell=1, frame_ms=1000).generation == 700
    assert Image.open(tmp_path / "out.gif").size == (30, 30)


GRIDS = {
    "commas": "{},{},{}\n{},{},{}\n{},{},{}\n",
    "no last line end": "{};{};{}\r\n{};{};{}\r\n{};{};{}",
    "tabs": "{}\t{}\t{}\r{}\t{}\t{}\r{}\t{}\t{}\r",
    "spaces": " {}  {} {} \n{} {} {}\n{} {} {}\n\n",
    "quoted and padded": 'sep=;\n"{}"; {};{} \n{};"{}";{}\n{};{};{}\n',
    "a title and notes": 'Café "Life"\n\n{},{},{},,"a, note\nin two lines"\n{},{},{},,\n{},{},{},,x\n',
    "numbering": ",1,2,3\n1,{},{},{}\n2,{},{},{}\n3,{},{},{}\n",
    "a margin": ",,,\n,{},{},{}\n,{},{},{}\n,{},{},{}\n",
    "doubled line ends": "{},{},{}\r\r\n{},{},{}\r\r\n{},{},{}\r\r\n",
    "empty lines": "{},{},{}\n\n{},{},{}\n{},{},{}\n",
}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", GRIDS)
@pytest.mark.parametrize("spelling", [("0", "1"), ("FALSE", "TRUE")])
def test_a_delimited_file_changes_in_place_and_keeps_its_form(tmp_path, layout, encoding, spelling):
    def data(text):
        return GRIDS[layout].format(*(spelling[cell] for cell in grid(text).ravel())).encode(encoding)

    (tmp_path / "board.csv").write_bytes(data(".../###/..."))
    lifexl.step(tmp_path / "board.csv")
    assert (tmp_path / "board.csv").read_bytes() == data(".#./.#./.#.")
    lifexl.fill(tmp_path / "board.csv", "invert")
    assert (tmp_path / "board.csv").read_bytes() == data("#.#/#.#/#.#")


def test_a_stray_in_a_delimited_file_is_named(tmp_path):
    (tmp_path / "board.csv").write_text("0,0,0,0\n0,2,1,0\n0,1,1,0\n0,0,0,0\n")
    with pytest.raises(lifexl.BoardError, match="B2 holds 2"):
        lifexl.step(tmp_path / "board.csv")


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_only_the_board_comes_along_from_other_formats(path, office, suffix):
    cells = soup(6, 7)
    old = office.convert(books.saved(path, cells, "D5", A1="Title"), path.with_suffix(suffix))
    before = old.read_bytes()
    assert (lifexl.show(old).range, picture(lifexl.show(old).cells)) == ("D5:J10", picture(cells))
    assert "only the board came along" in lifexl.step(old, 2, output=path, force=True).notes[0]
    assert books.values(path, "B2:H7") == set_life(cells, 2).tolist()
    assert picture(lifexl.new(path, pattern=old, force=True).cells) == picture(cells)
    assert old.read_bytes() == before


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("xq4_153/b36s23", "B36/S23"),
        ("https://catagolue.example/object/xq4_153/b3s2-i34q", "B3/S2-i34q"),
        ("x = 3, y = 3, rule = tlife\nbo$2bo$3o!", "B3/S2-i34q"),
    ],
)
def test_rules_as_catalogues_give_them(text, rule):
    result = lifexl.show(text)
    assert (result.rule, result.population) == (rule, 5)

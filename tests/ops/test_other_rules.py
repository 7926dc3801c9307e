"""Dying cells and hexagons, through each command."""

import numpy as np
import openpyxl
import pytest
from PIL import Image

import lifexl
from lifexl.life.rule_text import parse_rule
from lifexl.themes.catalogue import theme_named
from tests.support import books, layouts, needs, validator
from tests.support.families import BRAIN, STAR_WARS, counting, soup_of
from tests.support.life import set_life, soup

CELLS, BOARD = soup_of((9, 11), 4, seed=3), "B2:L10"
SHIP = "x = 2, y = 2, rule = /2/3\n2A$2B!"


def made(path, cells=CELLS, rule="Star Wars", **options):
    lifexl.new(path, pattern=cells, size=cells.shape[::-1], rule=rule, **options)
    return path


@pytest.mark.parametrize("template", ["classic", "numbers", "heat"])
def test_a_workbook_holds_the_states_and_counts_all_that_are_not_dead(path, template):
    made(path, template=template, wrap="x")
    results, expected = [lifexl.step(path, gens) for gens in (1, 3, 2)], STAR_WARS.run(CELLS, 6, "x")
    assert books.values(path, BOARD) == expected.tolist()
    assert [result.notes for result in results] == [()] * 3
    figures = [books.named(path, f"Life{name}").value for name in ("Population", "RuleCode", "Survives")]
    assert figures == [results[-1].population, "B2/S345/C4", "3, 4 or 5"]
    assert results[-1].population == np.count_nonzero(expected)
    assert lifexl.reset(path).cells.tolist() == CELLS.tolist()


def test_editing(path):
    made(path, np.array([[0, 1, 2, 3], [3, 2, 1, 0], [0] * 4]))
    assert lifexl.toggle(path, "B2:E2").cells.tolist() == [[1, 0, 0, 0], [3, 2, 1, 0], [0] * 4]
    assert lifexl.stamp(path, SHIP, at="D3", rotate=90).cells.tolist() == [[1, 0, 0, 0], [3, 2, 2, 1], [0, 0, 2, 1]]
    assert lifexl.stamp(path, [[3]], at="B4").population == 8
    lifexl.step(path)
    before, larger = lifexl.show(path).cells, lifexl.resize(path, "6x4")
    assert (larger.cells[:3, :4].tolist(), larger.notes) == (before.tolist(), ())
    assert lifexl.reset(path).cells[2].tolist() == [3, 0, 2, 1, 0, 0]
    assert lifexl.fill(path, "invert").cells[2].tolist() == [0, 1, 0, 0, 1, 1]
    assert set(lifexl.fill(path, seed=1).cells.ravel()) == {0, 1}


@pytest.mark.parametrize("how", ["panel", "option", "format", "fewer states"])
def test_going_back_leaves_a_board_that_can_be_read_stepped_and_reset(path, how):
    lifexl.step(made(path), 2)
    now = STAR_WARS.run(CELLS, 2)
    rule, kept, options = (BRAIN, 2, {}) if how == "fewer states" else (counting("3", "23"), 1, {})
    if how == "format":
        assert "count as dead" in " ".join(lifexl.format(path, rule="Life", force=True).notes)
        assert "Dying: 2" not in str(books.values(path, "M1:P40"))
    elif how == "option":
        options = {"rule": "Life"}
    else:
        books.typed(path, **{books.named(path, "LifeRule").coordinate: rule.text})
    assert how == "format" or "count as dead" in " ".join(lifexl.show(path, **options).notes)
    assert lifexl.step(path, **options, force=True).cells.tolist() == rule.run(now * (now <= kept)).tolist()
    assert lifexl.reset(path).cells.tolist() == CELLS.tolist()
    assert lifexl.step(path, force=not options).generation == 1


def test_a_stray_number_is_still_refused(path):
    lifexl.new(path, size="5x5")
    with pytest.raises(lifexl.BoardError, match="C3 holds 2"):
        lifexl.step(books.typed(path, C3=2))
    with pytest.raises(lifexl.BoardError, match="C3 holds 4"):
        lifexl.step(books.typed(made(path, force=True), C3=4))


def test_a_rule_picked_in_the_panel_runs_and_says_what_colours_it(path):
    made(path, soup(9, 11), "Life")
    books.typed(path, **{books.named(path, "LifeRule").coordinate: "Brian's Brain"})
    result = lifexl.step(path, 2)
    assert result.cells.tolist() == BRAIN.run(soup(9, 11), 2).tolist()
    assert "lifexl.format" in result.notes[0]
    assert "lifexl format" in books.named(path, "LifeMessage").value
    lifexl.format(path)
    lifexl.format(path, "dark")
    assert (lifexl.step(path).notes, str(books.values(path, "M1:T40")).count("Dying: 2")) == ((), 1)
    assert not books.named(path, "LifeMessage").value


@pytest.mark.parametrize("cells", [soup(9, 11), CELLS, 2 * soup(9, 11)], ids=["two states", "all", "none alive"])
def test_the_rule_alone_says_that_a_plain_board_has_more_states(path, cells):
    books.saved(path, cells, spelling=range(4), A1="Star Wars")
    for gens in (1, 2):
        assert lifexl.step(path, rule="345/2/4").cells.tolist() == STAR_WARS.run(cells, gens).tolist()
    now = STAR_WARS.run(cells, 2)
    assert lifexl.step(path, rule="Life", force=True).cells.tolist() == set_life(now == 1).tolist()


@pytest.mark.parametrize("states", [3, 8, 30])
def test_numbering_is_not_taken_for_dying_cells(tmp_path, states):
    cells, rule = soup_of((8, 9), states), counting("2", "", states)
    table = np.block([[np.arange(10)], [np.arange(1, 9)[:, None], cells]])
    np.savetxt(csv := tmp_path / "numbered.csv", table, "%d", ",")
    csv.write_text(csv.read_text()[1:])
    assert [lifexl.step(csv, rule=rule.text).range for _ in range(3)] == ["B2:J9"] * 3
    assert lifexl.show(csv, rule=rule.text).cells.tolist() == rule.run(cells, 3).tolist()


def test_totals_are_not_taken_for_dying_cells():
    cells = soup(8, 9)
    sheet = books.workbook(np.column_stack((cells, cells.sum(axis=1))), spelling=range(30)).active
    with pytest.raises(lifexl.BoardError, match="totals"):
        lifexl.step(sheet, rule="/2/30")


def test_edits_keep_the_dying_cells_of_a_board_without_a_panel(path):
    now = lifexl.step(books.saved(path, soup(9, 11)), rule="/2/3").cells
    now[0, 0], now[7:, :2] = now[0, 0] == 0, [[1, 1], [2, 2]]
    lifexl.toggle(path, "B2"), lifexl.stamp(path, SHIP, at="B9"), lifexl.resize(path, "12x9")
    assert books.values(path, BOARD) == now.tolist()


def test_reset_on_the_open_plane_does_not_bring_dying_cells_to_life(path):
    lifexl.step(made(path))
    lifexl.format(path, rule="Life", wrap="open", force=True)
    result = lifexl.reset(path, force=True)
    assert (result.cells.tolist(), "count as dead" in result.notes[0]) == ((CELLS == 1).tolist(), True)


def test_a_workbook_as_a_pattern_says_what_it_loses(path):
    result = lifexl.new(path.with_name("brain.xlsx"), pattern=made(path), rule="/2/3")
    assert (result.cells.tolist(), "count as dead" in result.notes[0]) == ((CELLS * (CELLS < 3)).tolist(), True)
    assert "is meant for the rule B2/S345/C4" in " ".join(lifexl.stamp(path.with_name("brain.xlsx"), path).notes)


@pytest.mark.parametrize("states", [4, 200])
def test_text_grids(tmp_path, path, states):
    cells, rule = soup_of((6, 7), states), counting("2", "345", states)
    lifexl.export(cells, csv := tmp_path / "grid.csv", rule=rule.text)
    (json := tmp_path / "grid.json").write_text(str(cells.tolist()))
    for _ in range(2):
        lifexl.step(csv, rule=rule.text), lifexl.step(json, rule=rule.text)
    assert np.loadtxt(csv, int, delimiter=",").tolist() == rule.run(cells, 2).tolist()
    assert json.read_text() == str(rule.run(cells, 2).tolist())
    assert lifexl.new(path, pattern=csv, rule=rule.text).cells.tolist() == rule.run(cells, 2).tolist()


def marked(path):
    return books.saved(path, soup(6, 6), spelling=".#")


def painted(path):
    layouts.outlined(sheet := layouts.painted(soup(8, 8), "B2"), "B2:I9")
    layouts.squares(sheet)
    sheet.parent.save(path)
    return path


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda path: lifexl.new(path, rule="/2/3", wrap="open"), "has no open plane"),
        (lambda path: lifexl.new(path, rule="/2/3", formulas=True), "formulas has only dead and live"),
        (lambda path: lifexl.new(path, rule="/2/3", template="checkbox"), "no way to show the dying"),
        (lambda path: lifexl.new(path, rule="/2/3", template="changes"), "no way to show the dying"),
        (lambda path: lifexl.new(path, rule="B2/S34H", formulas=True), "only counts neighbours, all eight"),
        (lambda path: lifexl.new(path.with_suffix(".xlsm"), rule="B2/S/C3V", macros=True), "all eight"),
        (lambda path: lifexl.step(marked(path), rule="/2/3"), "written in marks, and only numbers"),
        (lambda path: lifexl.step(painted(path), rule="/2/3"), "painted, and only numbers"),
        (lambda path: lifexl.step(made(path, soup(4, 4), "Life", template="checkbox"), rule="/2/3"), "only numbers"),
        (lambda path: lifexl.export(SHIP, path.with_suffix(".png"), template="changes"), "no way to show dying"),
        (lambda path: lifexl.export(SHIP, path.with_suffix(".mc")), r"\.rle"),
        (lambda path: lifexl.export(SHIP, path.with_suffix(".cells")), r"\.rle"),
    ],
)
def test_what_cannot_run_a_rule_says_so(path, call, cause):
    with pytest.raises(lifexl.LifeError, match=cause):
        call(path)


@pytest.mark.parametrize("make", [marked, painted])
def test_format_turns_such_a_board_into_numbers(path, make):
    cells = lifexl.show(make(path)).cells
    lifexl.format(path, "classic", rule="/2/3")
    assert lifexl.step(path, 2).cells.tolist() == BRAIN.run(cells, 2).tolist()


def test_show_and_analyze(run):
    assert "│                            ████                            │" in run("show", SHIP).out
    assert "░░░░" in run("show", SHIP).out
    ship = lifexl.analyze(SHIP, wrap="both")
    assert (ship.fate, ship.period, ship.speed, set(ship.populations)) == ("oscillates", 30, "c orthogonal", {4})
    lone = lifexl.analyze("o!", rule="/2/9")
    assert (lone.fate, lone.settles_at, lone.populations[:9]) == ("dies", 8, (1,) * 8 + (0,))
    assert "reached the edge in generation 14" in lifexl.show(SHIP, 20).notes[0]
    assert "count as dead" in lifexl.show(SHIP, rule="Seeds").notes[0]


def shade_of(theme, state):
    return next((shade.colour for shade in theme.shades() if shade.first <= state <= shade.last), None)


def expected_colours(theme, cells):
    return [[shade_of(theme, state) or (theme.dead, theme.live)[state] for state in row] for row in cells.tolist()]


@pytest.mark.parametrize("states", [3, 4, 10, 11, 256])
def test_dying_cells_fade_step_by_step(tmp_path, states):
    theme, cells = theme_named("classic").for_rule(parse_rule(f"/2/{states}")), np.arange(states)[None]
    lifexl.export(cells, tmp_path / "all.png", rule=f"/2/{states}", cell=1)
    with Image.open(tmp_path / "all.png") as image:
        drawn = [bytes(pixel).hex().upper() for pixel in np.asarray(image.convert("RGB"))[0]]
    assert [drawn] == expected_colours(theme, cells)
    assert (drawn[1:] + drawn[:1], len(set(drawn))) == (sorted(drawn), min(states, 10))


@pytest.mark.parametrize(("template", "states"), [("classic", 4), ("dark", 30), ("heat", 4)])
def test_libreoffice_draws_the_shades(office, path, template, states):
    needs.program("pdftoppm")
    from tests.support.drawing import colours

    cells, rule = soup_of((9, 11), states), f"345/2/{states}"
    validator.assert_valid(made(path, cells, rule, template=template))
    document = office.open(path)
    style = document.StyleFamilies.getByName("PageStyles").getByName(document.Sheets.getByIndex(0).PageStyle)
    style.HeaderIsOn = style.FooterIsOn = False
    drawn = colours(document, path.with_name("drawn.png"), BOARD, cells.shape)
    document.close(True)
    assert drawn.tolist() == expected_colours(theme_named(template).for_rule(parse_rule(rule)), cells)


@pytest.mark.parametrize("shape", [(5, 6), (6, 5)], ids=str)
@pytest.mark.parametrize("cell", [9, 20])
def test_each_hexagon_touches_its_six_neighbours(tmp_path, shape, cell):
    def pixels_of(*places):
        cells = np.zeros(shape, np.uint8)
        cells[tuple(zip(*places, strict=True))] = 1
        lifexl.export(cells, tmp_path / "hex.png", rule="B2/S34H", cell=cell)
        with Image.open(tmp_path / "hex.png") as image:
            return np.argwhere(np.asarray(image) == 1)

    middle = pixels_of((2, 2))
    for down, across in np.ndindex(3, 3):
        distance = np.hypot(*(pixels_of((1 + down, 1 + across)).mean(0) - middle.mean(0))) / cell
        assert distance == pytest.approx({(1, 1): 0, (0, 2): 3**0.5, (2, 0): 3**0.5}.get((down, across), 1), abs=0.05)
    assert 0.7 < len(middle) / np.prod(np.ptp(middle, axis=0) + 1) < 0.9  # it fills about 3/4 of its box
    for corner in ((0, 0), (0, -1), (-1, 0), (-1, -1)):
        assert len(pixels_of(corner)) == pytest.approx(len(middle), rel=0.15)


def test_a_worksheet_explains_dying_cells_and_is_marked(path):
    lifexl.export(SHIP, path, 2, blank=True)
    workbook = openpyxl.load_workbook(path)
    sheet, answers = workbook.active, openpyxl.load_workbook(path.with_name("book-key.xlsx")).active
    assert any("becomes a 2, and then a 0" in str(cell.value) for row in sheet.iter_rows() for cell in row)
    for number in (1, 2):
        for row in sheet[workbook.defined_names[f"LifeTask{number}"].attr_text.split("!")[1].replace("$", "")]:
            for cell in row:
                state = answers[cell.coordinate].value
                cell.value = state if number == 1 else state % 2  # in the second, dying cells are forgotten
    workbook.save(path)
    assert [(task.score, len(task.wrong)) for task in lifexl.mark(path).pupils[0].tasks] == [(1, 0), (0, 2)]


def test_the_add_in_steps_toggles_goes_back_and_recolours(user, path):
    made(path)
    sheet = user.open(None)
    user.press("step", "step")
    assert lifexl.show(sheet).cells.tolist() == STAR_WARS.run(CELLS, 2).tolist()
    user.excel.enter(books.named(path, "LifeRule").coordinate, "Life")
    user.press("step", "back", "back")
    user.excel.enter(books.named(path, "LifeRule").coordinate, "Brian's Brain")
    user.press("colour:dark", "step")
    now = STAR_WARS.run(CELLS)
    result = lifexl.show(sheet)
    assert (result.cells.tolist(), result.notes) == (BRAIN.run(now * (now < 3)).tolist(), ())

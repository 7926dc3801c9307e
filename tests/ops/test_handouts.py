"""Handouts, looking ahead, a GIF's caption, and a class's files at once."""

import base64
import json

import numpy as np
import openpyxl
import pytest
from PIL import Image, ImageSequence

import lifexl
from tests.support import books, needs
from tests.support.life import picture, set_life, soup

CELLS = soup(7, 8)


def boards(sheet, shape=CELLS.shape):
    """The cells under each title, in the order of reading."""
    titles = [cell for row in sheet.rows for cell in row if str(cell.value).startswith("Generation ")]
    return {
        title.value: [[title.offset(1 + row, column).value for column in range(shape[1])] for row in range(shape[0])]
        for title in titles
    }


def generations(cells, count, **world):
    return {f"Generation {gens}": set_life(cells, gens, **world).tolist() for gens in range(count + 1)}


def test_a_handout_has_each_generation_under_its_title(path, tmp_path):
    before = books.saved(path, CELLS).read_bytes()
    lifexl.export(path, tmp_path / "strip.xlsx", 5, rule="HighLife", wrap="x")
    (sheet,) = openpyxl.load_workbook(tmp_path / "strip.xlsx")
    assert list(boards(sheet).items()) == list(generations(CELLS, 5, rule="B36/S23", wrap="x").items())
    assert "born with 3 or 6 live neighbours" in sheet["B2"].value
    assert ("left edge joins the right" in sheet["B2"].value, path.read_bytes()) == (True, before)


def test_without_a_key_the_answers_go_beside_the_worksheet(path, run):
    assert "in strip-key.xlsx" in run("export", books.saved(path, CELLS), "strip.xlsx", "--gens", 2, "--blank").out
    (questions, scheme), (answers,) = map(openpyxl.load_workbook, ("strip.xlsx", "strip-key.xlsx"))
    assert (boards(answers), scheme.title) == (generations(CELLS, 2), "LifeMarking")
    assert list(boards(questions).values()) == [CELLS.tolist(), *[[[None] * 8] * 7] * 2]
    assert run("export", path, "out.png", "--blank").status == run("export", path, "a.xlsx", "-n", 500).status == 2


@pytest.mark.parametrize("shape", [(3, 3), (30, 30)])
def test_a_handout_prints_on_one_page_in_colour(path, office, shape):
    needs.program("pdftoppm")
    from tests.support.drawing import page

    lifexl.export(
        books.saved(path, soup(*shape)),
        out := path.with_name("strip.xlsx"),
        range=f"B2:{'D4' if shape[0] == 3 else 'AE31'}",
    )
    assert boards(openpyxl.load_workbook(out).active, shape) == generations(soup(*shape), 5)
    image, pages = page(document := office.open(out), path.with_name("page.png"))
    document.close(True)
    assert (pages, (np.asarray(image) == (0x1E, 0x3A, 0x8A)).all(axis=2).any()) == (1, True)


def test_with_a_key_the_pupils_file_has_no_answers(path, run):
    outcome = run("export", books.saved(path, CELLS), "sheet.xlsx", "--gens", 2, "--blank", "--key", "key.xlsx")
    (questions, scheme), (answers,) = map(openpyxl.load_workbook, ("sheet.xlsx", "key.xlsx"))
    assert (outcome.err, boards(answers), scheme.sheet_state) == ("", generations(CELLS, 2), "veryHidden")
    assert list(boards(questions).values()) == [CELLS.tolist(), *[[[None] * 8] * 7] * 2]
    stored = json.loads(base64.b64decode(scheme["A2"].value[1:]))
    assert [answer for _, answer in stored["tasks"]] == [None, None]


@pytest.mark.parametrize(
    "options",
    [
        "--key key.xlsx",
        "--blank --key key.csv",
        "--blank --key SHEET.xlsx",
        "--blank --key book.xlsx",
        "--blank --key no/key.xlsx",
    ],
)
def test_a_key_that_cannot_be_written_stops_the_worksheet_too(path, run, tmp_path, options):
    before = books.saved(path, CELLS).read_bytes()
    assert run("export", path, "sheet.xlsx", *options.split()).status > 0
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize(
    ("pattern", "options", "shape"),
    [
        ("glider", {}, (7, 6)),
        ("blinker", {"wrap": "both"}, (5, 5)),
        ("lightweight-spaceship", {"gens": 36}, (7, 25)),
        ("glider", {"size": "9x8"}, (8, 9)),
        ("x = 3, y = 3, rule = B3/S23:T6,7\nbo$2bo$3o!", {}, (7, 6)),
    ],
)
def test_a_patterns_boards_are_as_small_as_its_run_allows_unless_it_has_a_size(path, pattern, options, shape):
    lifexl.export(pattern, path, **options)
    sheet = openpyxl.load_workbook(path).active
    first, *_, last = boards(sheet, shape).values()
    assert sum(cell.value in (0, 1) for row in sheet.rows for cell in row) == len(boards(sheet)) * np.prod(shape)
    assert np.sum(last) == np.sum(first) == lifexl.show(pattern).population


def test_cells_too_small_to_write_in_come_with_the_range_that_is_enough(path, run):
    lifexl.new(path, pattern="glider")
    assert "--range N14:S20" in run("export", path, "a.xlsx", "--blank", "--key", "key.xlsx").err
    assert run("export", path, "a.xlsx", "--blank", "--key", "key.xlsx", "--range", "N14:S20").err == ""


@pytest.mark.parametrize(("pattern", "gens"), [("glider", 5), ("blinker", 1), ("pulsar", 3), ("glider", 8)])
def test_a_worksheet_fills_one_page(path, office, pattern, gens):
    needs.program("pdftoppm")
    from tests.support.drawing import page

    lifexl.export(pattern, path, gens, blank=True, key=path.with_name("key.xlsx"))
    image, pages = page(document := office.open(path), path.with_name("page.png"), dpi=25.4)  # in millimetres
    document.close(True)
    assert (pages, max(image.size) > 215, min(image.size) > 150) == (1, True, True), image.size


def test_show_looks_ahead_without_writing(path, run):
    before = books.saved(path, CELLS).read_bytes()
    assert picture(lifexl.show(path, 6, wrap="both").cells) == picture(set_life(CELLS, 6, wrap="both"))
    assert (run("show", path, "--gens", "1e1", "--json").json["generation"], path.read_bytes()) == (10, before)


def test_each_frame_of_a_gif_has_its_own_caption(tmp_path):
    lifexl.export("block", tmp_path / "out.gif", 3, cell=8)
    frames = [np.asarray(frame.convert("L")) for frame in ImageSequence.Iterator(Image.open(tmp_path / "out.gif"))]
    assert (len({frame[:240].tobytes() for frame in frames}), len({frame[240:].tobytes() for frame in frames})) == (
        1,
        4,
    )


def test_step_takes_many_files_and_one_failure_does_not_stop_the_rest(run, tmp_path):
    for name in ("ann.xlsx", "cy.xlsx"):
        books.saved(tmp_path / name, CELLS)
    (tmp_path / "bob.xlsx").write_text("not a workbook")
    (tmp_path / "~$di.xlsx").write_text("Excel's marker")
    outcome = run("step", "*.xlsx", "ann.xlsx")
    assert [line.partition(":")[0] for line in outcome.out.splitlines()] == ["ann.xlsx", "cy.xlsx"]
    assert (outcome.status, outcome.err.count("Error"), "bob.xlsx" in outcome.err) == (1, 1, True)
    assert [books.values(name, "B2:I8") for name in ("ann.xlsx", "cy.xlsx")] == [set_life(CELLS).tolist()] * 2
    assert run("step", "ann.xlsx", "cy.xlsx", "-o", "out.xlsx").status == 2
    assert "does not exist" in run("step", "*.xlsm").err


def test_many_files_give_one_json_object_each(tmp_path, capsys, monkeypatch):
    from lifexl import cli

    monkeypatch.chdir(tmp_path)
    books.saved(tmp_path / "ann.xlsx", CELLS)
    assert cli.run(["step", "missing.xlsx", "ann.xlsx", "--json"]) == 1
    failed, stepped = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sorted(failed), stepped["file"], stepped["generation"]) == (["error", "file"], "ann.xlsx", 1)


def test_a_rule_with_no_survival_is_put_in_words_too(path):
    lifexl.export("glider", path, 2, rule="Seeds", blank=True)
    rules = openpyxl.load_workbook(path).active["B2"].value
    assert "is born with 2 live neighbours. A live cell (1) always dies." in rules

"""Workbooks of formulas."""

import numpy as np
import openpyxl
import pytest

import lifexl
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block
from lifexl.themes.catalogue import theme_named
from tests.support import books, needs
from tests.support.life import grid, picture, set_life, soup
from tests.templates.test_templates import age_colours

CELLS = soup(8, 9, seed=3)
BOARD, START, HIDDEN = "B2:J9", "O2:W9", "A1:AC150"
GLIDER = grid(".#./..#/###", (8, 9), (2, 3))
WORLDS = [
    ("Conway's Life", "Dead edges", "B3/S23", "none"),
    ("Day and Night", "Left joins right", "B3678/S34678", "x"),
    ("125/36", "y", "B36/S125", "y"),
    ("b3s23", "All edges join", "B3/S23", "both"),
    ("banana", "both", "B/S012345678", "both"),
    ("Life", "open", "B/S012345678", "none"),
]


def made(path, template="formulas", **options):
    lifexl.new(path, template=template, formulas=True, pattern=CELLS, size="9x8", gens=12, **options)
    return path


def type_in(document, **values):
    for name, value in values.items():
        cell = document.NamedRanges.getByName(f"Life{name}").ReferredCells.getCellByPosition(0, 0)
        setattr(cell, "String" if isinstance(value, str) else "Value", value)


def read(document, name):
    return document.NamedRanges.getByName(f"Life{name}").ReferredCells.getDataArray()


def typed(path, **values):
    """openpyxl would drop the formulas' results."""
    book = FileBook(Package(path.read_bytes(), path.name))
    for name, value in values.items():
        book.active().write(Area.parse(books.named(path, f"Life{name}").coordinate), Block.of([[value]]))
    path.write_bytes(b"".join(book.finish()))
    return path


def test_previews_show_the_board_beside_its_start(path):
    made(path)
    assert books.values(path, BOARD) == books.values(path, START) == CELLS.tolist() == lifexl.show(path).cells.tolist()
    assert books.named(path, "LifePopulation").value == CELLS.sum()
    book = openpyxl.load_workbook(path)
    assert [sheet.title for sheet in book if sheet.sheet_state == "visible"] == ["Life"]
    assert len(book.active._charts) == 1
    assert [book.active[cell].protection.locked for cell in ("B2", "O2", "M3", "M4")] == [True, False, False, False]
    assert b"fullCalcOnLoad" not in books.parts(path)["xl/workbook.xml"]


@pytest.mark.parametrize("options", [{"range": START}, {"range": "B2:C3", "force": True}])
def test_other_cells_than_the_board_are_not_stepped(path, options):
    with pytest.raises(lifexl.BoardError, match=r"type a number.*LifeGeneration"):
        lifexl.step(made(path), **options)


def above_the_working(path):
    """The working has no stored results."""
    panel = openpyxl.load_workbook(path).defined_names["LifePanel"]
    return "A1:W" + panel.attr_text.rpartition("$")[2]


@pytest.mark.parametrize(("template", "start"), [("formulas", "My drawing"), ("heat", "Glider")])
def test_step_and_reset_set_the_generation_and_keep_the_stored_results_right(path, template, start, request):
    cells = GLIDER if start == "Glider" else CELLS
    typed(made(path, template, wrap="both"), Pattern=start)
    formulas = [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active["A1:J9"]]
    assert (lifexl.step(path, 4).generation, lifexl.step(path, 5).notes) == (4, ())
    assert books.values(path, BOARD) == set_life(cells, 9, wrap="both").tolist()
    assert (books.named(path, "LifeGeneration").value, books.values(path, START)) == (9, CELLS.tolist())
    assert [[cell.value for cell in row] for row in openpyxl.load_workbook(path).active["A1:J9"]] == formulas
    again = path.with_name("reset.xlsx")
    assert lifexl.reset(path, output=again).generation == 0
    assert books.values(again, BOARD) == cells.tolist()
    assert not [name for name in books.parts(path) if "vba" in name.lower() or "ctrl" in name.lower()]

    request.getfixturevalue("office").convert(path, again, lambda document: document.calculateAll())
    for address, sheet in ((HIDDEN, "LifeFrames"), (above_the_working(path), "Life")):
        stored, worked_out = ([v for row in books.values(p, address, sheet) for v in row] for p in (path, again))
        assert stored == pytest.approx(worked_out)


def test_a_board_that_has_died_is_still_counted_on(path):
    lifexl.new(path, formulas=True, size="4x4", gens=3)
    assert lifexl.step(path, 2).generation == lifexl.show(path).generation == 2


@pytest.mark.parametrize(
    ("options", "words"), [({"gens": 13}, "formulas end at 12"), ({"rule": "Seeds"}, "follow the rule and the edges")]
)
def test_step_refuses_what_the_formulas_would_not_show(path, options, words):
    before = made(path).read_bytes()
    with pytest.raises(lifexl.BoardError, match=words):
        lifexl.step(path, force=True, **options)
    assert path.read_bytes() == before


def test_what_formulas_cannot_do_is_refused(path):
    with pytest.raises(lifexl.UsageError, match=r"lifexl.new\("):
        lifexl.format(books.saved(path, CELLS), "formulas")
    for options, reason in (({"template": "checkbox"}, "cannot be made of formulas"), ({"wrap": "open"}, "open plane")):
        with pytest.raises(lifexl.UsageError, match=reason):
            lifexl.new(path, formulas=True, force=True, **options)


@pytest.mark.parametrize("template", ["formulas", "age"])
def test_libreoffice_follows_each_change_unasked_and_so_does_the_chart(path, office, template):
    document, start = office.open(made(path, template)), CELLS.copy()
    (chart,) = (each.EmbeddedObject for each in document.Sheets.getByIndex(0).Charts)
    series = chart.FirstDiagram.CoordinateSystems[0].ChartTypes[0].DataSeries[0]
    (source,) = (
        each.Values.SourceRangeRepresentation for each in series.DataSequences if each.Values.Role == "values-y"
    )
    plotted = document.Sheets.getCellRangesByName(source)[0]
    for typed_rule, typed_wrap, rule, wrap in (*WORLDS[1:], WORLDS[0]):
        start[0, 0] ^= 1
        type_in(document, Rule=typed_rule, Wrap=typed_wrap, Start=int(start[0, 0]))
        assert [row[0] for row in plotted.getDataArray()] == [set_life(start, g, rule, wrap).sum() for g in range(13)]
        for generation in (1, 12, 99, 0):
            type_in(document, Generation=generation)
            assert picture(read(document, "Board")) == picture(set_life(start, min(generation, 12), rule, wrap))
    type_in(document, Pattern="Glider")
    for generation in (1, 2, 3):
        type_in(document, Generation=read(document, "Next")[0][0])
        assert picture(read(document, "Board")) == picture(set_life(GLIDER, generation))
    document.close(True)


@pytest.mark.parametrize("template", ["formulas", "age"])
def test_in_ironcalc(path, template):
    import ironcalc

    model = ironcalc.load_from_xlsx(str(made(path, template)), "en", "UTC")
    cells = [books.named(path, f"Life{name}") for name in ("Rule", "Wrap", "Generation", "Pattern")]
    for (*texts, rule, wrap), (pick, start) in zip(
        WORLDS, [("My drawing", CELLS), ("Glider", GLIDER)] * 3, strict=True
    ):
        for cell, text in zip(cells, (*texts, "7", pick), strict=True):
            model.set_user_input(0, cell.row, cell.column, text)
        model.evaluate()
        found = [[int(model.get_formatted_cell_value(0, row, c)) for c in range(2, 11)] for row in range(2, 10)]
        assert picture(found) == picture(set_life(start, 7, rule, wrap))


@pytest.mark.parametrize("template", ["classic", "dark", "age", "heat", "changes"])
def test_drawn_colours(template, path, drawn):
    theme, cells = theme_named(template), set_life(CELLS, 9, wrap="both")
    if template == "changes":
        colours = np.array([theme.dead, theme.dying, theme.born, theme.live])
        expected = colours[cells + 2 * set_life(cells, wrap="both")].tolist()
    else:
        expected = age_colours(template, 9, wrap="both")
    found = drawn(made(path, template), change=lambda document: type_in(document, Wrap="All edges join", Generation=9))
    assert found.tolist() == expected


@pytest.mark.parametrize(("template", "wrap"), [("formulas", "x"), ("heat", "both")])
def test_stored_results_equal_recalculated_ones_after_an_edit(path, office, template, wrap):
    made(path, template, wrap=wrap, rule="HighLife")
    office.convert(path, saved := path.with_name("saved.xlsx"), lambda document: type_in(document, Generation=5))
    for book in (path, saved):
        assert lifexl.toggle(book, "C3:D4").notes == ()
        again = office.convert(book, path.with_name("again.xlsx"), lambda document: document.calculateAll())
        for address, sheet in ((HIDDEN, "LifeFrames"), (above_the_working(path), "Life")):
            stored, worked_out = ([v for row in books.values(p, address, sheet) for v in row] for p in (book, again))
            assert stored == pytest.approx(worked_out)


def test_stamp_toggle_and_fill_edit_the_start(path):
    typed(made(path, "dark"), Generation=5)
    assert picture(lifexl.show(path).cells) == picture(set_life(CELLS, 5))
    assert lifexl.fill(path, "dead").generation == 0
    lifexl.stamp(path, "glider")
    lifexl.toggle(path, "B2")
    lifexl.toggle(path, "W9")
    expected = GLIDER.copy()
    expected[0, 0] = expected[-1, -1] = 1
    assert books.values(path, START) == books.values(path, BOARD) == expected.tolist()
    assert picture(lifexl.show(typed(path, Generation=4)).cells) == picture(set_life(expected, 4))
    assert all(cell.data_type == "f" for row in openpyxl.load_workbook(path).active[BOARD] for cell in row)


def test_a_pattern_that_is_too_large_gets_advice_that_works(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    lifexl.new(path, pattern="glider", size="10x10", template="age", formulas=True, gens=3)
    with pytest.raises(lifexl.BoardError, match="does not fit") as refusal:
        lifexl.stamp(path, "gosper-glider-gun")
    (remedy,) = refusal.value.message.remedies
    lifexl.new(*remedy.commands[0].arguments, **remedy.options)
    assert (remedy.options["template"], lifexl.stamp("NEW.xlsx", "gosper-glider-gun").range) == ("age", "B2:AS18")


def test_it_is_read_copied_and_edited_after_openpyxl_has_dropped_its_results(path):
    start = lifexl.new(path, pattern="glider", size="10x10", formulas=True, gens=8).cells
    book = openpyxl.load_workbook(path)
    ((title, cell),) = book.defined_names["LifeGeneration"].destinations
    book[title][cell] = 5
    book.save(path)
    assert picture(lifexl.show(path).cells) == picture(set_life(start, 5))
    assert picture(lifexl.new(path.with_name("copy.xlsx"), pattern=path, formulas=True, gens=1).cells) == picture(start)
    assert lifexl.toggle(path, "B2").population == 6


def test_a_picked_pattern_is_the_start_and_does_not_replace_a_drawing_unasked(path):
    typed(made(path), Pattern="glider", Generation=2)
    assert picture(lifexl.show(path).cells) == picture(set_life(GLIDER, 2))
    with pytest.raises(lifexl.BoardError, match="would replace the drawing"):
        lifexl.toggle(path, "B2")
    assert lifexl.toggle(path, "B2", force=True).population == 6
    assert books.named(path, "LifePattern").value == "My drawing"


def test_the_released_formulas_workbook_is_read_and_its_start_edited(path, office):
    path.write_bytes((needs.ROOT / "tests/released/formulas-1.xlsx").read_bytes())
    start = lifexl.show(path).cells
    assert (start.sum(), lifexl.show(path, sheet="Start").population) == (5, 5)
    with pytest.raises(lifexl.BoardError, match="workbook of formulas"):
        lifexl.step(path, sheet="Start")
    assert picture(lifexl.step(path, 2).cells) == picture(set_life(start, 2, "B36/S23", "both"))
    start[0, 0] = 1
    assert lifexl.toggle(path, "B2").notes == ()
    assert picture(lifexl.show(path).cells) == picture(start)
    document = office.open(path)
    assert picture(read(document, "Board")) == picture(start)
    type_in(document, Generation=3)
    document.calculateAll()
    assert picture(read(document, "Board")) == picture(set_life(start, 3, "B36/S23", "both"))
    document.close(True)

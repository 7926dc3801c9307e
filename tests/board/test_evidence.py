"""A sheet for each of the finder's rules, on which its facts are measured, and the verdicts that they add up to."""

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

import lifexl
from lifexl.backends.openpyxl.sheet import OpenpyxlBook
from lifexl.board.finding import decide
from lifexl.board.finding.find import Search
from lifexl.board.finding.survey import Survey
from lifexl.spelling.hints import Hints
from lifexl.storage.sources import open_source
from tests.support import layouts
from tests.support.layouts import coloured, outlined, painted, ruled, squares, table, tinted, written
from tests.support.life import GLIDER, grid, set_life, soup

CELLS, BOARD = soup(8, 10), "D4:M11"
DIGITS, ONES, CROSSES, LETTERS = (0, 1), (None, 1), (None, "x"), ("a", "b")


def board(spelling=DIGITS, **others):
    sheet = written(CELLS, "D4", spelling)
    for address, value in others.items():
        sheet[address] = value
    return sheet


def each_cell(sheet, where, **attributes):
    for row in sheet[where]:
        for cell in row:
            for name, value in attributes.items():
                setattr(cell, name, value(cell) if callable(value) else value)
    return sheet


def changed(sheet, change):
    change(sheet)
    return sheet


def charted(sheet):
    chart = BarChart()
    chart.add_data(Reference(sheet, 4, 4, 13, 11))
    sheet.parent.create_sheet("Chart").add_chart(chart, "A1")


def with_table(sheet):
    each_cell(sheet, "D3:M3", value=lambda cell: str(cell.column - 3))
    sheet.add_table(Table(displayName="Marks", ref="D3:M11"))


def sprites():
    sheet = layouts.blank()
    for number in range(6):
        written(soup(6, 6, number), f"B{2 + 8 * number}", DIGITS, sheet)
    return sheet


SHEETS = {
    "dead_cells_written_out": board,
    "usual_marks": lambda: board((".", "O")),
    "at_b2": lambda: written(CELLS, "B2", LETTERS),
    "conditional_format": lambda: coloured(board(CROSSES), BOARD, 5),
    "mark_named_by_rule": lambda: coloured(board(LETTERS), "A1:XFD1048576", "b"),
    "defined_name": lambda: changed(
        board(CROSSES), lambda sheet: sheet.defined_names.add(DefinedName("Pond", attr_text="Life!$D$4:$M$11"))
    ),
    "lines": lambda: outlined(board(CROSSES), BOARD),
    "one_fill": lambda: tinted(board(CROSSES), BOARD, "FFFF99"),
    "ring_of_values": lambda: written(CELLS, "D4", DIGITS, each_cell(layouts.blank(), "C3:N12", value="=1+1")),
    "matching_formulas": lambda: each_cell(board(LETTERS), "P4:Y11", value="=1+1"),
    "square_cells": lambda: squares(board(LETTERS)),
    "life_title": lambda: board(LETTERS, A1="Le jeu de la vie"),
    "irregular_paint": lambda: ruled(painted(soup(12, 12), "D4", sheet=layouts.blank()), "D4:O15"),
    "legend": lambda: written(grid("#/."), "F15", ("dead", "alive")),
    "percentages": lambda: each_cell(board(), BOARD, number_format="0%"),
    "narrow": lambda: written(soup(20, 2), "D4", DIGITS),
    "small_and_unusual": lambda: written(soup(4, 4), "D4", (3, 5)),
    "too_few_cells": lambda: written(grid("#...#"), "A4", ONES),
    "solid_run": lambda: written(np.ones((6, 2), int), "A1", ONES),
    "cells_left_out": lambda: board(C11="Absent"),
    "formulas_touch_it": lambda: each_cell(board(), "N4:N11", value="=A1"),
    "hidden_lines": lambda: changed(board(), lambda sheet: setattr(sheet.row_dimensions[7], "hidden", True)),
    "values_on_paint": lambda: changed(
        painted(soup(20, 20), "D4", dead="DDDDDD"), lambda sheet: sheet.cell(4, 4, "Gen 3")
    ),
    "numbered_records": lambda: each_cell(board(C3="Pupil"), "C4:C11", value=lambda cell: cell.row - 3),
    "title_of_data": lambda: board(A1="Attendance, March"),
    "cut_off": lambda: outlined(written(soup(12, 14), "C3", (None, "q")), BOARD),
    "bands": lambda: ruled(painted(grid("######/......" + "/......" * 4), "D4"), "D4:I9"),
    "loose_checkboxes": lambda: written(grid("#..#..#"), "C3", (None, True)),
    "one_of_many": sprites,
    "gallery": lambda: coloured(each_cell(board(ONES), "E7:G7", value="a small ship"), BOARD),
    "strip": lambda: written(grid("#.."), "B2", DIGITS, each_cell(layouts.blank(), "F6:G9", value="Words")),
    "checkboxes": lambda: written(grid("#."), "C3", (False, True)),
    "headings_above": lambda: table(layouts.blank(), CELLS, "D4", labels=False),
    "labels_beside": lambda: table(layouts.blank(), CELLS, "D4", headings=False),
    "data_runs_on": lambda: each_cell(board(), "N4:N11", value=lambda cell: cell.row**2),
    "in_a_table": lambda: changed(board(), with_table),
    "among_other_values": lambda: each_cell(board(), "E6:L7", value=lambda cell: cell.coordinate),
}
RULES = {rule.name: rule for rule in decide.RULES}


def signs_of(sheet):
    return {rule.name for each in Search(sheet, lambda sheet: Survey(sheet, Hints())).judged for rule in each.held}


@pytest.fixture(params=["file", "worksheet"])
def opened(request, path):
    def opened(sheet):
        sheet.parent.save(path)
        return (open_source(path).content if request.param == "file" else OpenpyxlBook(sheet.parent)).active()

    return opened


def test_every_sign_has_an_example():
    assert set(SHEETS) == set(RULES) - {"whole_grid", "one_mark_in_a_grid"}  # which the text grids have


@pytest.mark.parametrize("name", SHEETS)
def test_a_sign_is_seen_where_it_holds(name, opened):
    assert name in signs_of(opened(SHEETS[name]()))


def test_a_plain_block_shows_no_other_sign(opened):
    assert signs_of(opened(board())) == {"dead_cells_written_out", "usual_marks"}


@pytest.mark.parametrize(
    "change", [charted, lambda sheet: setattr(sheet.auto_filter, "ref", "D3:M11")], ids=["chart", "filter"]
)
def test_other_ranges_of_data(change, opened):
    assert "in_a_table" in signs_of(opened(changed(board(), change)))


@pytest.mark.parametrize(
    ("above", "beside", "is_data"),
    [
        (range(1, 11), range(1, 9), False),
        (range(10), range(8), False),
        ("ABCDEFGHIJ", range(8, 0, -1), False),
        ("ABCDEFGHIJ", [], True),
        (range(2011, 2021), [], True),
        ([], range(45000, 45008), True),
    ],
)
def test_plain_numbering_is_neither_headings_nor_labels(above, beside, is_data, opened):
    sheet = board()
    for index, value in enumerate(above):
        sheet.cell(3, 4 + index, value)
    for index, value in enumerate(beside):
        sheet.cell(4 + index, 3, value)
    assert bool(signs_of(opened(sheet)) & {"headings_above", "labels_beside"}) == is_data


DOUBTFUL = [
    name
    for name, rule in RULES.items()
    if rule.weight.name in ("AGAINST", "DOUBT") and name not in ("gallery", "bands")
]
DOUBTFUL += ["headings_above", "in_a_table"]


@pytest.mark.parametrize("name", DOUBTFUL)
def test_a_doubtful_board_is_shown_and_copied_but_changed_only_as_the_refusal_says(name, run, path):
    SHEETS[name]().parent.save(path)
    before, shown = path.read_bytes(), run("show", path, "--json")
    assert (shown.status, "may not be a board" in shown.json["notes"][0]) == (0, True)
    copied = run("step", path, "-o", "copy.xlsx")
    assert (copied.status, "may not be a board" in copied.err) == (0, True)
    for options in ([], ["--force"]):
        refused = run("step", path, *options)
        assert (refused.status, path.read_bytes()) == (1, before)
    confirming = refused.err.partition("If it is one, add ")[2].partition(",")[0].split()
    assert run("step", path, *confirming, "--json").json["range"] == shown.json["range"]


def test_with_no_board_the_nearest_cells_are_named(run, path):
    table(layouts.blank(), CELLS, "D4").parent.save(path)
    for arguments in (["show"], ["step"], ["step", "-o", "copy.xlsx"]):
        outcome = run(*arguments, path)
        assert outcome.status == 1
        assert "D4:M11 looks like one, but it has headings in D3:M3, and it has labels in C4:C11" in outcome.err
        assert "add --range D4:M11" in outcome.err


def two_sheets(path, active, other, state="visible"):
    other(active.parent.create_sheet("Other")).sheet_state = state
    active.parent.save(path)
    return path


def sure(sheet):
    return written(CELLS, "B2", DIGITS, sheet)


def test_which_sheet(path):
    note, typo = (lambda: written(grid("#"), "A1", (None, "Read me"))), written(grid(GLIDER), "C3", ONES)
    typo["D4"] = "l"
    assert lifexl.step(two_sheets(path, table(layouts.blank(), CELLS, "D4", labels=False), sure)).sheet == "Other"
    for active, other, state, words in (
        (typo, sure, "visible", "D4 holds 'l'"),
        (SHEETS["hidden_lines"](), sure, "visible", "Life!D4:M11 may not be a board"),
        (note(), lambda sheet: table(sheet, CELLS, "D4", labels=False), "visible", "sheet='Other' range='D4:M11'"),
        (note(), sure, "hidden", "no board found"),
    ):
        with pytest.raises(lifexl.BoardError, match=words):
            lifexl.step(two_sheets(path, active, other, state))
    assert lifexl.step(path, sheet="Other").population == set_life(CELLS).sum()


@pytest.mark.parametrize(
    "sheet",
    [layouts.blank, lambda: written(CELLS * 0, "D4", DIGITS), lambda: squares(ruled(layouts.blank(), "C3:V22"))],
)
def test_a_step_with_nothing_alive_leaves_the_file_alone(sheet, path):
    sheet().parent.save(path)
    before = path.read_bytes()
    assert (lifexl.step(path, 3).population, path.read_bytes()) == (0, before)
    with pytest.raises(lifexl.FileError, match="no change to undo"):
        lifexl.undo(path)


def test_a_sample_is_not_taken_for_the_board(path):
    sheet = painted(soup(20, 20, density=0.2), "C3", dead="DDDDDD")
    painted(grid(GLIDER, (5, 5), (1, 1)), "C30", dead="DDDDDD", sheet=sheet)
    written(grid(GLIDER, (5, 5), (1, 1)), "K30", DIGITS, sheet).parent.save(path)
    assert lifexl.show(path).range == "C3:V22"


def test_typed_cells_win_over_formulas_that_have_results(path, office):
    sheet = written(CELLS, "D4", DIGITS, each_cell(layouts.blank(), "C3:N12", value="=1-1"))
    each_cell(sheet, "O4:X11", value=0)
    each_cell(sheet, "D20:M27", value=lambda cell: f"={cell.offset(-16, 0).coordinate}").parent.save(path)
    saved = office.convert(path, path.with_name("saved.xlsx"))
    assert openpyxl.load_workbook(saved, data_only=True).active["C3"].value == 0
    assert lifexl.step(saved).range == BOARD


def labelled(sheet, first, labels, down=0, across=0):
    for index, text in enumerate(labels):
        sheet[first].offset(index * down, index * across).value = text
    return sheet


DAYS, TASKS = ["Mon", "Tue", "Wed", "Thu", "Fri"], [f"Task {n}" for n in range(12)]
TWENTY = soup(20, 20)


def continued_table():
    return written(soup(15, 10), "D14", DIGITS, table(layouts.blank(), CELLS, "D4"))


@pytest.mark.parametrize(
    "sheet",
    [
        lambda: labelled(written(TWENTY, "D4", DIGITS), "C4", DAYS, down=4),
        lambda: labelled(ruled(painted(soup(12, 20), "G4"), "G4:Z15"), "B4", TASKS, down=1),
        lambda: labelled(ruled(painted(np.tri(4, 20, 5), "B4"), "B4:U28"), "A4", TASKS[:4], down=1),
        lambda: labelled(board(), "D1", TASKS[:10], across=1),
        lambda: labelled(labelled(board(), "C4", "ABCDEFGH", down=1), "D3", range(1, 11), across=1),
        lambda: each_cell(squares(ruled(board(ONES), BOARD)), "C4:C11", value="=Names!A1"),
        lambda: changed(board(), lambda s: s.defined_names.add(DefinedName("solver_adj", attr_text="Life!$D$4:$M$11"))),
        lambda: written(grid("#"), "C4", ONES, written(grid("#"), "A1", (None, "Version"))),
        continued_table,
        lambda: written(grid("#/./#/#/./."), "C3", (False, True)),
    ],
    ids=["merged", "far", "few rows", "gap", "lettered rows", "formulas", "solver", "one 1", "continued", "list"],
)
def test_data_whose_labels_are_easy_to_miss_is_not_changed(sheet, path):
    sheet().parent.save(path)
    before = path.read_bytes()
    with pytest.raises(lifexl.BoardError):
        lifexl.step(path)
    assert path.read_bytes() == before


def next_generation(sheet, where, across):
    def formula(cell):
        return f"=IF(SUM({cell.offset(-1, across - 1).coordinate}:{cell.offset(1, across + 1).coordinate})=3,1,0)"

    return each_cell(sheet, where, value=formula)


def numbered(corner):
    sheet = labelled(labelled(written(TWENTY, "D4", DIGITS), "C4", range(1, 21), down=1), "D3", range(1, 21), across=1)
    return labelled(sheet, "C3", [corner])


def walled(wall):
    sheet = each_cell(each_cell(layouts.blank(), "C3:X24", value=wall), "D4:W23", value=None)
    return written(TWENTY, "D4", (None, "O") if wall else DIGITS, sheet)


@pytest.mark.parametrize(
    "sheet",
    [
        lambda: tinted(painted(TWENTY, "D4", "FFFF00", "000080"), "Z1:AM30", "BFBFBF"),
        lambda: coloured(coloured(written(TWENTY, "D4", ONES), "D4:W9"), "D10:W23"),
        lambda: coloured(outlined(written(TWENTY, "D4", ONES), "D4:W23"), "B2:Y25"),
        lambda: layouts.ringed(walled(0), "D4", TWENTY.shape),
        lambda: walled("#"),
        lambda: next_generation(written(TWENTY, "D4", ONES), "AA4:AT23", -23),
        lambda: numbered("y\\x"),
        lambda: numbered("My board"),
        lambda: numbered("No."),
        lambda: labelled(numbered("row"), "D3", "ABCDEFGHIJKLMNOPQRST", across=1),
        lambda: labelled(coloured(written(TWENTY, "D4", ONES), "D4:W23"), "D3", ["Student: Priya"]),
        lambda: labelled(written(TWENTY, "D4", DIGITS), "X4", TWENTY.sum(axis=1).tolist(), down=1),
        lambda: labelled(ruled(painted(TWENTY, "D4", sheet=layouts.blank()), "D4:W23"), "Z8", ["alive", "dead"], 1),
        lambda: each_cell(written(TWENTY, "D4", DIGITS), "C4:C23", value="=ROW()-3"),
        lambda: labelled(written(TWENTY, "D4", DIGITS), "D3", ["Start", "Stop", "Step", "Clear"], across=5),
    ],
    ids="panel split wide zeros wall twin axes title no letters name totals legend row buttons".split(),
)
def test_boards_whose_edges_are_easy_to_mistake(sheet, path):
    sheet().parent.save(path)
    result = lifexl.step(path)
    assert (result.range, result.cells.tolist()) == ("D4:W23", set_life(TWENTY).tolist())


def test_typed_1s_win_over_their_twin_once_it_has_results(path, office):
    next_generation(written(TWENTY, "Z2", ONES), "B2:U21", 24).parent.save(path)
    assert lifexl.step(office.convert(path, path.with_name("saved.xlsx"))).range == "Z2:AS21"


def test_column_letters_run_on_past_z(path):
    cells, letters = soup(30, 30), [openpyxl.utils.get_column_letter(n) for n in range(1, 31)]
    sheet = labelled(labelled(written(cells, "B2", DIGITS), "A2", range(1, 31), down=1), "B1", letters, across=1)
    assert lifexl.step(sheet).cells.tolist() == set_life(cells).tolist()


def test_typed_totals_of_which_one_side_is_all_0s_and_1s(tmp_path):
    (path := tmp_path / "grid.csv").write_text("0,0,0,0,0,0\n0,1,1,1,0,3\n0,0,0,0,0,0\n0,0,0,0,0,0\n0,1,1,1,0,\n")
    assert lifexl.show(path).range == "A1:E4"


def test_a_doubtful_ground_is_not_taken_for_scattered_paint(path):
    painted(grid(GLIDER, (30, 30), (4, 4)), "E7", "FF0000", "202020", layouts.blank()).parent.save(path)
    with pytest.raises(lifexl.BoardError, match="range='E7:AH36'"):
        lifexl.step(path)

"""Stored names are checked before they are trusted, and stored state is never dropped without a word."""

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

import lifexl
from tests.support import books
from tests.support.life import picture, set_life, soup

CELLS = soup(24, 9, seed=4)


@pytest.fixture
def book(path):
    lifexl.new(path, pattern=CELLS, size="9x24", template="age", rule="HighLife", wrap="both", gens=20)
    return path


def later(gens):
    return picture(set_life(CELLS, gens, "B36/S23", "both"))


def ages(path):
    return books.values(path, "B2:J25", "LifeData")


@pytest.mark.parametrize(
    ("change", "board"),
    [
        (lambda sheet: sheet.insert_rows(1, 3), "B5:J28"),
        (lambda sheet: sheet.insert_rows(2), "B3:J26"),
        (lambda sheet: sheet.insert_cols(1), "C2:K25"),
        (lambda sheet: sheet.insert_cols(1, 14), "P2:X25"),
        (lambda sheet: sheet.insert_cols(11, 2), "B2:J25"),
        (lambda sheet: sheet.insert_cols(13), "B2:J25"),
        (lambda sheet: sheet.delete_rows(1), "B1:J24"),
        (lambda sheet: sheet.delete_cols(1), "A2:I25"),
        (lambda sheet: (sheet.insert_rows(1, 2), sheet.insert_cols(1, 2)), "D4:L27"),
    ],
)
def test_cells_moved_without_their_names_are_refused_and_then_recorded_again_whole(book, run, change, board):
    old_ages, before = ages(book), books.edited(book, change).read_bytes()
    refused = run("step", book)
    assert (refused.status, book.read_bytes()) == (1, before)
    assert f"lifexl format --range {board}" in refused.err
    result = lifexl.format(book, range=board)
    assert (result.rule, result.wrap, result.generation, ages(book)) == ("B36/S23", "both", 20, old_ages)
    assert [cell.value for row in openpyxl.load_workbook(book).active.rows for cell in row].count("Generation") == 1
    assert (picture(lifexl.step(book).cells), picture(lifexl.reset(book).cells)) == (later(21), later(0))


@pytest.mark.parametrize("row", [8, 24])
def test_a_row_put_into_the_board_is_noticed(book, row):
    books.edited(book, lambda sheet: sheet.insert_rows(row))
    with pytest.raises(lifexl.BoardError, match="range='B2:J26'"):
        lifexl.step(book)
    result = lifexl.format(book, range="B2:J26")
    assert (result.rule, result.wrap, result.generation) == ("B36/S23", "both", 20)
    assert "ages are dropped" in result.notes[0]


@pytest.mark.parametrize("cleared", ["L1:M40", "L2:M6"])
def test_a_cell_put_to_other_use_is_no_longer_the_generation(book, cleared):
    books.edited(book, lambda sheet: [setattr(cell, "value", None) for row in sheet[cleared] for cell in row])
    books.typed(book, L4="Rent", M4=1200)
    for _ in range(5):
        result = lifexl.step(book)
    assert (books.values(book, "L4:M4"), result.generation) == ([["Rent", 1200]], 1)
    assert "the panel has lost its cells for Generation" in result.notes[0]
    assert picture(lifexl.reset(book).cells) == later(0)
    assert "start afresh" in lifexl.format(book).notes[0]
    assert books.values(book, "L4:M4") == [["Rent", 1200]]


@pytest.mark.parametrize(
    "labels", [{"L4": "Sukupolvi"}, {"L4": None}, {f"L{row}": f"Sana {row}" for row in range(2, 13)}]
)
def test_labels_may_be_reworded(book, labels):
    result = lifexl.step(books.typed(book, **labels))
    assert (result.generation, picture(result.cells)) == (21, later(21))


def with_name(path, name, text, is_local):
    book = books.workbook(CELLS, Z1=0.25)
    (book.active if is_local else book).defined_names[name] = DefinedName(name, attr_text=text)
    book.save(path)
    return path


@pytest.mark.parametrize("is_local", [True, False])
@pytest.mark.parametrize(
    ("name", "text"), [("LifeData", "Life!$Z$1"), ("lifedata", '"notes"'), ("LifeRule", "Life!$Z$1")]
)
def test_format_does_not_take_a_name_of_the_users(path, name, text, is_local):
    before = with_name(path, name, text, is_local).read_bytes()
    with pytest.raises(lifexl.BoardError, match=r"its own name Life.*Rename yours"):
        lifexl.format(path, force=True)
    assert path.read_bytes() == before
    assert lifexl.step(path).notes == ()


@pytest.mark.parametrize("is_local", [True, False])
def test_the_panel_does_without_a_name_that_it_does_not_need(path, is_local):
    with_name(path, "LifeShare", "Life!$Z$1", is_local)
    for _ in range(2):
        assert "LifeShare is your own" in lifexl.format(path).notes[-1]
    lifexl.step(path)
    assert (books.named(path, "LifeShare").coordinate, books.named(path, "LifeShare").value) == ("Z1", 0.25)


@pytest.mark.parametrize(
    ("name", "formula", "operation"),
    [
        ("Generation", "=10*2", lifexl.step),
        ("Generation", "=10*2", lifexl.format),
        ("Rule", '="B36/S"&23', lifexl.format),
    ],
)
def test_a_formula_in_a_setting_is_replaced_only_with_force(book, office, name, formula, operation):
    cell = books.named(book, f"Life{name}").coordinate
    saved = office.convert(books.typed(book, **{cell: formula}), book.with_name("saved.xlsx"))
    with pytest.raises(lifexl.BoardError, match=f"formula for its {name} in {cell}.*force=True"):
        operation(saved)
    result = operation(saved, force=True)
    assert (f"the formula in {cell} was replaced by a value" in result.notes, result.rule) == (True, "B36/S23")


def test_a_setting_whose_formula_has_no_result_is_not_taken_for_the_default_in_silence(book):
    books.typed(book, **{books.named(book, "LifeRule").coordinate: '="B36/S"&23'})
    for operation in (lifexl.show, lifexl.analyze, lifexl.step):
        with pytest.raises(lifexl.BoardError, match="no stored result"):
            operation(book)
    assert lifexl.step(book, rule="HighLife").generation == 21


def test_what_is_dropped_is_said(book):
    assert "ages are dropped" in lifexl.format(book, "classic").notes[0]
    books.edited(book, lambda sheet: sheet.parent.remove(sheet.parent["LifeData"]))
    assert "hidden sheet is gone" in lifexl.step(book).notes[0]
    with pytest.raises(lifexl.BoardError, match="would be a new board"):
        lifexl.format(book, range="B40:F46")
    result = lifexl.format(book, range="B40:F46", force=True)
    assert ("this is a new board" in result.notes[0], result.rule, result.generation) == (True, "B36/S23", 0)

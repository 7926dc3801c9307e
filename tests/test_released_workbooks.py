"""A workbook that a release made acts as a new one does. Each holds a glider on 12x10 cells, stepped twice."""

import shutil

import openpyxl
import pytest

import lifexl
from tests.support import books
from tests.support.life import picture, set_life
from tests.support.needs import ROOT

CHANGES = {
    "resize": lambda path: lifexl.resize(path, "40x30"),
    "shrink": lambda path: lifexl.resize(path, "11x10"),
    "format": lifexl.format,
    "restyle": lambda path: lifexl.format(path, "heat", rule="HighLife"),
    "grow": lambda path: lifexl.stamp(path, "gosper-glider-gun", grow=True),
}


def released(template, path):
    return shutil.copyfile(ROOT / f"tests/released/435fbe7-{template}.xlsx", path)


def contents(path):
    sheet = openpyxl.load_workbook(path)["Life"]
    cells = {cell.coordinate: cell.value for row in sheet for cell in row if cell.value is not None}
    return cells, {name: entry.attr_text for name, entry in sheet.defined_names.items()}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("template", ["classic", "age", "changes"])
def test_a_change_to_the_panel_leaves_nothing_of_the_old_one(template, change, path):
    lifexl.new(path, template=template, pattern="glider", size="12x10")
    lifexl.step(path, 2)
    old = released(template, path.with_name("old.xlsx"))
    assert CHANGES[change](old) == CHANGES[change](path)
    assert contents(old) == contents(path)


def test_a_workbook_of_formulas_shows_its_next_generation(path):
    start = lifexl.show(released("formulas", path)).cells
    assert lifexl.step(path, 3).notes == ()
    assert picture(books.values(path, "B2:M11")) == picture(set_life(start, 3))
    assert books.named(path, "LifeMessage").data_type != "n"  # It still has a result, which is empty text.

"""An open sheet takes every template, through rules that need no translating."""

import numpy as np
import pytest

import lifexl
from lifexl.backends.live.rule_names import in_r1c1
from lifexl.sheet.area import Area
from lifexl.themes.catalogue import THEMES, theme_named
from tests.support import books, needs
from tests.support.life import set_ages, set_life, soup

CELLS, BOARD = soup(8, 9, seed=3), "B2:J9"


def test_references_are_put_relative_to_the_cell_that_uses_them():
    formula = 'AND(C3=1+("A1"=""),SUM(B2:D$9)>$M$4,ROWS($B$2:C3),LOG10(LifeAges))'
    assert in_r1c1(formula, "It's", Area.parse("C3")).replace("'It''s'!", "@") == (
        'AND(@RC=1+("A1"=""),SUM(@R[-1]C[-1]:R9C[1])>@R4C13,ROWS(@R2C2:RC),LOG10(LifeAges))'
    )


@pytest.mark.parametrize("theme", [theme for theme in THEMES if not theme.needs_formulas], ids=lambda theme: theme.name)
@pytest.mark.sampled_on_windows("age")
def test_each_template_goes_on_and_comes_off_again(excel, path, theme):
    sheet = excel.open(books.saved(path, CELLS))
    lifexl.format(sheet, theme.name)
    formulas = [rule.formula1 or rule.formula for rule in sheet.range(BOARD).conditional_formats]
    assert formulas
    assert not any("(" in formula for formula in formulas)
    assert lifexl.step(sheet, 2).cells.tolist() == set_life(CELLS, 2).tolist()
    lifexl.format(sheet, "classic")
    assert len(list(sheet.range(BOARD).conditional_formats)) == 3
    assert not any("LifeColour" in name.name for name in sheet.book.names)


@pytest.mark.parametrize("template", ["age", "heat", "changes"])
def test_libreoffice_draws_the_right_colours(office, excel, path, template):
    needs.program("pdftoppm")
    from tests.support.drawing import colours

    sheet, theme = excel.open(books.saved(path, CELLS)), theme_named(template)
    lifexl.format(sheet, template, wrap="both")
    now = lifexl.step(sheet, 9).cells
    expected = np.array([theme.dead, theme.live])[now]
    if template == "changes":
        expected = np.array([theme.dead, theme.dying, theme.born, theme.live])[now + 2 * set_life(now, wrap="both")]
    for cell, age in set_ages(CELLS, 9, wrap="both").items() if theme.keeps_ages else ():
        expected[cell] = [theme.live, *(band.colour for band in theme.bands if age >= band.age)][-1]
    sheet.book.impl.document.calculateAll()
    assert (
        colours(sheet.book.impl.document, path.with_name("drawn.png"), BOARD, CELLS.shape).tolist() == expected.tolist()
    )


@pytest.mark.sampled_on_windows()
def test_a_light_template_leaves_none_of_a_dark_ones_lines(excel, path):
    lifexl.new(path, pattern=CELLS, size="9x8", template="heat")
    lifexl.format(sheet := excel.open(path), "classic")
    assert bytes(sheet.range("D4").borders["edge_left"].color).hex().upper() == THEMES[0].grid

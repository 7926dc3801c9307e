"""Rules that tell the shapes of a neighbourhood apart."""

import numpy as np
import pytest

import lifexl
from lifexl.life.hensel import shapes
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import WRAPS
from tests.life.strategies import isotropic_rule
from tests.support import needs
from tests.support.life import R_PENTOMINO, golly, golly_rle, grid, set_life

# Each of the 512 cases, with a dead line between them.
EVERY_CASE = np.block(
    [
        [np.pad((16 * row + column >> np.arange(9) & 1).reshape(3, 3), (0, 1)) for column in range(16)]
        for row in range(32)
    ]
).astype(np.uint8)


@pytest.mark.parametrize("seed", range(12))
def test_each_case_and_each_spelling_is_as_golly_has_it(tmp_path, seed):
    needs.program("bgolly")
    rule = isotropic_rule(seed, 0.5).replace("B0", "B")
    (tmp_path / "in.rle").write_text(golly_rle(EVERY_CASE, str(parse_rule(rule))))
    assert np.array_equal(lifexl.evolve(EVERY_CASE, 1, rule), golly(tmp_path / "in.rle", 1, EVERY_CASE.shape))
    assert f"#R {parse_rule(rule)}:" in (tmp_path / "in.mc").read_text()


def test_those_rules_tell_all_51_shapes_apart():
    births = [parse_rule(isotropic_rule(seed, 0.5)) for seed in range(12)]
    answers = {tuple(shape in rule.born_shapes or int(shape[0]) in rule.born for rule in births) for shape in shapes()}
    assert len(answers) == len(set(shapes())) == 51


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B2-a/S12", "B2c/S", "B/S4t", "B01e2345678/S012345678"])
def test_rules_close_to_a_totalistic_one(rule):
    assert np.array_equal(lifexl.evolve(EVERY_CASE, 1, rule), set_life(EVERY_CASE, 1, rule))


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize(("rule", "populations"), [("B3/S2-i34q", [6, 8, 8]), ("B3-cnqy/S23-k4r", [6, 4, 4])])
def test_known_populations(rule, populations, wrap):
    cells = grid(R_PENTOMINO, (120, 120), (60, 60))
    assert [lifexl.evolve(cells, gens, rule, wrap).sum() for gens in (1, 10, 100)] == populations

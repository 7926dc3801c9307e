"""What is worked out from packed states, against the set-based Life, in both layouts."""

import numpy as np
import pytest

from lifexl.life import packed
from lifexl.life.analysis.bounded import edge_reached_at, find_fate
from lifexl.life.engine import advance
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import BOUNDED_WRAPS, wrapped_axes
from lifexl.life.world import World
from tests.support.life import grid, set_ages, set_life, soup

GLIDER, R_PENTOMINO, BLINKER = ".O./..O/OOO", ".OO/OO./.O.", "OOO"


@pytest.fixture(autouse=True, params=[0, 10**9], ids=["array", "integer"])
def layout(request, monkeypatch):
    monkeypatch.setattr(packed, "INTEGER_CELLS", request.param)


@pytest.mark.parametrize("gens", [1, 62, 63, 64, 140])
def test_ages_run_on_from_one_run_of_states_to_the_next(gens):
    cells = soup(18, 20)
    ages = advance(cells, gens, World(wrap="x"), np.zeros(cells.shape, np.int64))[1]
    expected = set_ages(cells, gens, wrap="x")
    assert ages.tolist() == [[expected.get((row, column), 0) for column in range(20)] for row in range(18)]


@pytest.mark.parametrize("wrap", BOUNDED_WRAPS)
@pytest.mark.parametrize(
    ("picture", "rule"), [(GLIDER, "B3/S23"), (R_PENTOMINO, "B3/S23"), (BLINKER, "B1/S"), (BLINKER, "B03/S23")]
)
def test_populations_and_the_first_generation_at_an_edge(picture, rule, wrap):
    boards, world = [grid(picture, (19, 24), (9, 8))], World(parse_rule(rule), wrap)
    for _ in range(40):
        boards.append(set_life(boards[-1], 1, rule, wrap))
    wrap_x, wrap_y = wrapped_axes(wrap)
    at_edge = [(not wrap_x and b[:, [0, -1]].any()) or (not wrap_y and b[[0, -1]].any()) for b in boards]
    first = at_edge.index(True) if any(at_edge) else None
    fate, last = find_fate(boards[0], world, 40)
    assert fate.populations == [board.sum() for board in boards[: len(fate.populations)]]
    assert last.tolist() == boards[len(fate.populations) - 1].tolist()
    assert edge_reached_at(boards[0], world, 40) == fate.edge_reached_at == first
    if first:
        assert [edge_reached_at(boards[0], world, gens) for gens in (first - 1, first)] == [None, first]


def test_a_glider_is_seen_to_move_and_a_blinker_never_reaches_the_edge():
    assert find_fate(grid(GLIDER, (40, 90), (9, 60)), World(), 8)[0].motion == (1, 1, 4, 0)
    assert edge_reached_at(grid(BLINKER, (20, 20), (9, 8)), World(), 10**18) is None

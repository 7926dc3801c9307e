import numpy as np
import openpyxl
import pytest

import lifexl
from tests.support import books
from tests.support.life import GLIDER, R_PENTOMINO, SAMPLE, grid, set_life


def analyzed(cells, **options):
    return lifexl.analyze(books.workbook(cells).active, **options)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (grid(SAMPLE, (30, 30)), {}, {"fate": "oscillates", "period": 2, "settles_at": 12, "objects": {"blinker": 2}}),
        (grid(SAMPLE), {}, {"period": 2, "settles_at": 12, "final_population": 3}),
        (
            grid("###/#.#/#.#", (50, 80), (24, 39)),
            {},
            {"peak_population": 201, "peak_at": 115, "period": 2, "settles_at": 173, "final_population": 55},
        ),
        (grid(R_PENTOMINO, (30, 30), (13, 13)), {}, {"period": 2, "settles_at": 202, "final_population": 11}),
        (
            grid(R_PENTOMINO, (30, 30), (13, 13)),
            {"wrap": "both"},
            {"period": 2, "settles_at": 143, "final_population": 36},
        ),
        (
            grid("......#./##....../.#...###", (30, 30), (13, 11)),
            {},
            {"fate": "dies", "settles_at": 130, "objects": {}},
        ),
        (
            grid(GLIDER, (8, 8)),
            {},
            {"fate": "still", "settles_at": 23, "objects": {"block": 1}, "speed": "c/4 diagonal"},
        ),
        (grid(GLIDER, (8, 8)), {"wrap": "both"}, {"period": 32, "settles_at": 0, "velocity": (1, 1, 4)}),
        (grid(GLIDER, (30, 30)), {"gens": 20}, {"fate": "moves", "period": None, "settles_at": None}),
        (grid(R_PENTOMINO, (30, 30), (13, 13)), {"gens": 50}, {"fate": "unknown", "period": None, "speed": None}),
        (np.zeros((4, 4), int), {"rule": "B0/S", "wrap": "both"}, {"period": 2, "populations": (0, 16, 0)}),
        (np.roll(grid("##/##", (9, 9)), -1, (0, 1)), {"wrap": "both"}, {"objects": {"block": 1}}),
    ],
)
def test_known_results(cells, options, expected):
    analysis = analyzed(cells, **options)
    assert {name: getattr(analysis, name) for name in expected} == expected


def test_the_gun_and_its_gliders():
    gun = next(classic for classic in lifexl.patterns() if classic.name == "gosper-glider-gun").cells
    analysis = analyzed(np.pad(gun, ((1, 30), (1, 11))), gens=100)
    assert [analysis.populations[generation] for generation in (0, 30, 60, 100)] == [36, 41, 46, 63]
    assert analysis.objects["glider"] == 3


@pytest.mark.parametrize(
    ("name", "speed"), [("lwss", "c/2 orthogonal"), ("loafer", "c/7 orthogonal"), ("copperhead", "c/10 orthogonal")]
)
def test_speeds(name, speed):
    assert speed in lifexl.analyze(name).summary


@pytest.mark.parametrize(
    "classic", [c for c in lifexl.patterns() if c.period and c.kind != "gun"], ids=lambda c: c.name
)
def test_each_known_object_is_counted_in_each_phase(classic):
    cells = np.rot90(np.pad(classic.cells, 6))
    for _ in range(classic.period):
        assert analyzed(cells, gens=0).objects == {classic.name: 1}
        cells = lifexl.evolve(cells)


def test_generations_are_counted_as_the_workbook_counts_them(path):
    lifexl.new(path, pattern="diehard", gens=100)
    assert "empty from generation 130" in lifexl.analyze(path).summary


def test_the_chart_workbook_and_an_unchanged_input(path):
    cells, chart = grid(SAMPLE, (30, 30)), path.with_name("chart.xlsx")
    before = books.saved(path, cells).read_bytes()
    lifexl.analyze(path, chart=chart)
    assert books.values(chart, "A2:B16") == [[n, set_life(cells, n).sum()] for n in range(15)]
    (native,) = openpyxl.load_workbook(chart).active._charts
    assert native.series[0].yVal.numRef.f == "'Population'!$B$2:$B$16"
    with pytest.raises(lifexl.UsageError, match="being read"):
        lifexl.analyze(path, chart=path)
    assert path.read_bytes() == before

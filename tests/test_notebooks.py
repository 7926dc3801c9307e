"""Arrays and DataFrames as boards, results that draw themselves, and the notebook in examples/."""

import base64
import io
import json
import re
import subprocess
import sys

import numpy as np
import pandas
import pytest
from PIL import Image

import lifexl
from tests.support.life import set_life, soup
from tests.support.needs import ROOT

CELLS = soup(5, 7, seed=4)
FORMS = {
    "array": np.array,
    "lists": np.ndarray.tolist,
    "tuples": lambda cells: tuple(map(tuple, cells.tolist())),
    "floats": lambda cells: cells * 1.0,
    "DataFrame": lambda cells: pandas.DataFrame(cells, columns=list("abcdefg")),
    "nullable": lambda cells: pandas.DataFrame(cells == 1).convert_dtypes(),
    "with blanks": lambda cells: pandas.DataFrame(cells).replace(0, np.nan),
    "nullable with blanks": lambda cells: pandas.DataFrame(cells).replace(0, np.nan).convert_dtypes(),
    "mixed": lambda cells: pandas.DataFrame(cells).astype({0: bool, 1: float}),
}


@pytest.mark.parametrize("form", FORMS)
def test_an_array_is_a_board_with_dead_edges_and_a_pattern(form, path, tmp_path):
    board = FORMS[form](CELLS)
    assert lifexl.show(board, 3).cells.tolist() == set_life(CELLS, 3).tolist()
    assert lifexl.show(board, 3, wrap="both").cells.tolist() == set_life(CELLS, 3, wrap="both").tolist()
    assert lifexl.analyze(board, 4).curve == tuple(set_life(CELLS, gens).sum() for gens in range(5))
    lifexl.export(board, tmp_path / "next.csv", 1)
    assert np.loadtxt(tmp_path / "next.csv", delimiter=",").tolist() == set_life(CELLS).tolist()
    assert lifexl.new(path, pattern=board, size="7x5").cells.tolist() == CELLS.tolist()
    assert lifexl.stamp(path, board, flip="y").cells.tolist() == CELLS[::-1].tolist()


def test_a_result_does_not_share_the_callers_array():
    assert not np.shares_memory(lifexl.show(cells := CELLS.astype(np.uint8)).cells, cells)


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ([[0, 1], [1]], "same length"),
        ([0, 1, 0], "1-D"),
        ([[1, None], [0, 1]], r"Cell \(0, 1\) holds None"),
        (pandas.DataFrame({"name": ["Ann"], "paid": [1]}), "holds 'Ann'"),
    ],
)
def test_what_is_no_board_is_refused(board, cause):
    with pytest.raises(lifexl.UsageError, match=cause):
        lifexl.show(board)


def test_an_array_is_not_stepped_in_place():
    with pytest.raises(lifexl.UsageError, match="evolve"):
        lifexl.step(CELLS)


def test_lifexl_does_not_import_pandas():
    program = "import sys, lifexl; lifexl.show([[1]])._repr_html_(); sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT).returncode == 0


def picture_in(html):
    return Image.open(io.BytesIO(base64.b64decode(re.search(r'base64,([^"]*)', html)[1])))


def test_a_result_draws_its_cells_and_its_sheets_name_stays_text(tmp_path):
    np.savetxt(grid := tmp_path / "a&b.csv", CELLS, "%d")
    html = lifexl.show(grid)._repr_html_()
    assert (np.asarray(picture_in(html).convert("L"))[8::16, 8::16] == 0).tolist() == (CELLS == 1).tolist()
    assert "a&amp;b" in html


@pytest.mark.parametrize(("target", "gens"), [("gosper", 1000), ([[0]], 0), ("diehard", 200), ("blinker", 10**5)])
def test_an_analysis_draws_a_curve_that_ends_as_its_population_does(target, gens):
    analysis = lifexl.analyze(target, gens)
    line = np.abs(np.asarray(picture_in(analysis._repr_html_()), int) - (0x1E, 0x3A, 0x8A)).sum(axis=2) < 40
    rows, columns = np.nonzero(line)
    if gens:
        first, last = rows[columns == columns.min()].mean(), rows[columns == columns.max()].mean()
        assert np.sign(round(first - last)) == np.sign(analysis.curve[-1] - analysis.curve[0])
    assert analysis.summary.splitlines()[0] in analysis._repr_html_()


def test_the_notebook(tmp_path, monkeypatch):
    """IPython runs it in a process of its own, since it leaves hooks behind."""
    notebook = json.loads((ROOT / "examples/life.ipynb").read_text("utf-8"))
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    program = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, shown = InteractiveShell.instance(), []
for source in json.load(sys.stdin):
    (outcome := shell.run_cell(source, silent=False)).raise_error()
    shown.append(sorted(shell.display_formatter.format(outcome.result)[0]) if outcome.result is not None else [])
print(json.dumps(shown))
"""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    sources = json.dumps(["".join(cell["source"]) for cell in cells])
    ran = subprocess.run([sys.executable, "-c", program], input=sources.encode(), cwd=tmp_path, capture_output=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    stored = [sorted(cell["outputs"][-1].get("data", [])) if cell["outputs"] else [] for cell in cells]
    assert json.loads(ran.stdout.splitlines()[-1]) == stored
    assert stored.count(["image/png", "text/html", "text/plain"]) == 3
    assert lifexl.show(tmp_path / "soup.xlsx").population

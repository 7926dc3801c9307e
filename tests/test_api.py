"""An argument of the wrong type is a LifeError, whichever it is."""

import inspect
import subprocess
import sys

import pytest

import lifexl
from tests.support import books
from tests.support.life import soup
from tests.support.needs import ROOT

WRONG = ["0.3", 2.5, 7, b"x", object(), [None], {}, None, "a\0b"]
CALLS = {
    "step": {"target": "book.xlsx"},
    "show": {"target": "glider"},
    "new": {"path": "new.xlsx", "size": "4x4", "force": True},
    "format": {"target": "book.xlsx"},
    "resize": {"target": "book.xlsx", "size": "6x6"},
    "function": {"target": "book.xlsx"},
    "reset": {"target": "book.xlsx"},
    "fill": {"target": "book.xlsx"},
    "stamp": {"target": "book.xlsx", "pattern": "block"},
    "export": {"target": "book.xlsx", "out": "out.gif", "gens": 1},
    "analyze": {"target": "book.xlsx", "gens": 1},
    "evolve": {"cells": [[0]]},
}


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.slow("step", "show", "evolve")
def test_no_argument_raises_anything_else(name, run, path):
    function, faults = getattr(lifexl, name), []
    original = books.saved(path, soup(5, 5)).read_bytes()
    for parameter in inspect.signature(function).parameters:
        for value in WRONG:
            path.write_bytes(original)
            try:
                function(**CALLS[name] | {parameter: value})
            except lifexl.LifeError:
                pass
            except Exception as error:
                faults.append((parameter, value, error))
    assert faults == []


def test_a_density_is_a_number(path):
    with pytest.raises(lifexl.UsageError, match=r"from 0 to 1, not '0\.3'"):
        lifexl.fill(books.saved(path, soup(5, 5)), density="0.3")


def test_a_small_step_imports_no_slow_library(tmp_path):
    program = "import sys, lifexl; lifexl.step(sys.argv[1], output=sys.argv[2]); print(*sys.modules)"
    command = [sys.executable, "-c", program, ROOT / "examples/sample.xlsx", tmp_path / "out.xlsx"]
    imported = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert "lifexl.ops.edit" in imported
    assert {"openpyxl", "PIL", "xlwings", "chardet", "rich"}.isdisjoint(imported)

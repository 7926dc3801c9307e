"""A program written against a release keeps working. The files in released/ were made by those releases."""

import json

import pytest

import lifexl
from tests.support import books, surface
from tests.support.life import soup
from tests.support.needs import ROOT

RELEASED, NOW = json.loads((ROOT / "tests/released/surface-1.json").read_text()), surface.surface()

RESULT_KEYS = {"sheet": str, "range": str, "width": int, "height": int, "rule": str, "wrap": str}
RESULT_KEYS |= {"generation": int, "population": int, "notes": list}
ANALYSIS_KEYS = {"fate": str, "period": int, "settles_at": int, "peak_population": int, "peak_at": int}
ANALYSIS_KEYS |= {"final_population": int, "generations_run": int, "speed": str, "velocity": list}
ANALYSIS_KEYS |= {"edge_reached_at": int, "objects": dict, "summary": str}
PATTERN_KEYS = {"name": str, "kind": str, "period": int, "discoverer": str, "height": int, "width": int}


@pytest.mark.parametrize("name", RELEASED["commands"])
def test_commands_keep_their_arguments_and_flags(name):
    old, new = RELEASED["commands"][name], NOW["commands"][name]
    assert len(new["arguments"]) >= len(old["arguments"])
    assert new["arguments"].count("required") <= old["arguments"].count("required")
    assert set(old["switches"]) <= set(new["switches"])
    assert set(old["options"]) <= set(new["options"])


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_functions_and_classes_keep_their_parameters(name):
    old, new = RELEASED["signatures"][name], NOW["signatures"][name]
    by_position = [entry for entry in old if "keyword_only" not in entry]
    assert new[: len(by_position)] == by_position
    assert set(old) <= set(new)
    assert [entry for entry in new if entry.endswith(" required") and entry not in old] == []


def test_errors_keep_their_bases_and_can_still_be_made_from_text():
    for name, bases in RELEASED["errors"].items():
        assert set(bases) <= set(NOW["errors"][name])
        error = getattr(lifexl, name)("some text")
        assert (str(error), error.args) == ("some text", ("some text",))


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        ("new other.xlsx", RESULT_KEYS),
        ("step book.xlsx", RESULT_KEYS),
        ("show book.xlsx", RESULT_KEYS),
        ("format book.xlsx", RESULT_KEYS),
        ("reset book.xlsx", RESULT_KEYS),
        ("fill book.xlsx dead", RESULT_KEYS),
        ("toggle book.xlsx C3", RESULT_KEYS),
        ("stamp book.xlsx block", RESULT_KEYS),
        ("export book.xlsx out.rle", RESULT_KEYS),
        ("analyze book.xlsx", RESULT_KEYS | ANALYSIS_KEYS),
        ("patterns glider", PATTERN_KEYS | {"lifespan": type(None)}),
        ("patterns", {"patterns": list}),
        ("templates", {"templates": list}),
        ("addin build -o out.xlam", {"path": str, "keys": dict}),
    ],
)
def test_json_keeps_its_keys(run, path, arguments, keys):
    lifexl.new(path, pattern="glider", size="8x8")
    printed = run(*arguments.split(), "--json").json
    assert {key: type(printed[key]) for key in keys} == keys


def test_what_python_returns_keeps_its_shape(path):
    result = lifexl.step(books.saved(path, soup(6, 6)))
    assert set(RESULT_KEYS) <= set(result.as_dict())
    assert (result.cells.shape, result.cells.dtype, type(result.notes)) == ((6, 6), "uint8", tuple)
    assert isinstance(lifexl.analyze(path).populations, tuple)
    assert {"classic", "dark", "numbers", "age", "heat", "changes", "checkbox", "formulas"} <= set(
        lifexl.list_templates()
    )
    glider = next(entry for entry in lifexl.patterns() if entry.name == "glider")
    assert (glider.kind, glider.period, glider.lifespan, glider.cells.sum()) == ("spaceship", 4, None, 5)
    assert glider.discoverer

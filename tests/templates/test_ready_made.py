"""The workbooks in workbooks/."""

import base64
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest

import lifexl
from tests.support import books, needs, validator
from tests.support.life import set_life
from tests.support.macros import sources
from workbooks.source.ready_made import READY_MADE

FOLDER = needs.ROOT / "workbooks"


def contents(path):
    found = {name: data for name, data in books.parts(path).items() if "docProps" not in name}
    if "xl/vbaProject.bin" in found:
        found["xl/vbaProject.bin"] = sources(path)
    return found


def meaning(xml):
    """What a part says, whichever libraries wrote it.

    openpyxl spells XML differently when it has lxml, as on a Mac. Python 3.14 on Windows compresses a stored plane
    into other bytes, because it has zlib-ng.
    """
    if not isinstance(xml, bytes):
        return xml
    xml = re.sub(rb"(?<=>:)eA[\w+/=]+", lambda plane: zlib.decompress(base64.b64decode(plane[0])).hex().encode(), xml)
    return books.canonical(ElementTree.fromstring(xml))


@pytest.mark.parametrize("name", READY_MADE)
def test_they_are_what_the_code_makes(name, tmp_path):
    """To bring them up to date, run: python docs/make_gallery.py"""
    READY_MADE[name](path := tmp_path / name)
    stored, made = contents(FOLDER / name), contents(path)
    assert stored.keys() == made.keys()
    for part in stored:
        assert stored[part] == made[part] or meaning(stored[part]) == meaning(made[part]), part


def test_there_is_one_for_each_template_and_no_stray():
    assert set(lifexl.list_templates()) < {path.stem for path in FOLDER.glob("*.xls?")}
    assert {path.name for path in FOLDER.glob("*.xls?")} == set(READY_MADE)


@pytest.mark.parametrize("name", ["gun", "function", "lesson-1-rules", "formulas"])
def test_the_open_xml_sdk_finds_no_fault(name):
    validator.assert_valid(FOLDER / f"{name}.xlsx")


def test_the_one_to_open_first_becomes_a_smile_and_stays_one():
    face = set_life(lifexl.show(FOLDER / "START-HERE.xlsm").cells, 32)
    assert np.array_equal(set_life(face, 3), face)
    assert lifexl.analyze(FOLDER / "START-HERE.xlsm").objects == {"pulsar": 2, "block": 10}
    mouth = [17 + face[17:, column].argmax() for column in range(25) if face[17:, column].any()]
    assert mouth == sorted(mouth)  # it sinks from the corner to the middle


def test_the_gun_has_fired_past_its_window():
    gun = lifexl.show(FOLDER / "gun.xlsx")
    assert (gun.wrap, gun.generation, gun.population, gun.visible < gun.population) == ("open", 300, 36 + 50, True)

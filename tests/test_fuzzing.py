"""Seeded mutation of workbooks, pattern files, rules and all that lifexl stores.

LIFEXL_FUZZ sets the rounds for each kind of file, for a long run.
"""

import base64
import gzip
import json
import os
import random
import re
import zlib
from contextlib import suppress
from functools import partial
from xml.etree import ElementTree
from xml.parsers import expat
from xml.sax.saxutils import escape

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import Font
from PIL import Image

import lifexl
from lifexl.backends.xlsx.package import Damaged
from lifexl.backends.xlsx.shared_strings import SharedStrings
from lifexl.life.rule_text import parse_rule
from tests.support import books, layouts, needs
from tests.support.life import set_life, soup

ROUNDS = int(os.environ.get("LIFEXL_FUZZ", needs.rounds(200)))
TOKENS = [
    *(
        b"<",
        b">",
        b"/",
        b'"',
        b"&",
        b"\0",
        b"\xff",
        b" ",
        b"\n",
        b"\r",
        b"-1",
        b"0",
        b"9" * 5,
        b"9" * 25,
        b"1e999",
        b"nan",
    ),
    *(b"<c/>", b"<row/>", b"<f/>", b"<!--", b"<![CDATA[", b' t="s"', b' t="e"', b' s="99"', b"#REF!", b"XFD1048576"),
    *(b"$", b"!", b"#", b"o", b"*", b":T", b",", b";", b"\t", b"#P ", b"x=", "²".encode(), "٣".encode()),
]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 4])):
        at, length = chance.randrange(len(data) + 1), chance.choice([0, 1, 1, 4, 30])
        kind = chance.randrange(6)
        spans = [match.span(match.lastindex) for match in re.finditer(rb'="([^"]*)"|>([^<]+)<|(\d+)', data)]
        elements = [match.span() for match in re.finditer(rb"<[^<>]*/>|<(\w+)[^<>]*>[^<]*</\1>| \w+=\"[^\"]*\"", data)]
        if kind == 0:
            data[at : at + 1] = chance.randbytes(1)
        elif kind == 1:
            data[at : at + length] = chance.choice([b"", data[at : at + length] * 2])
        elif kind == 2 and elements:
            start, end = chance.choice(elements)
            data[start:end] = data[start:end] * chance.choice([0, 2])
        elif kind > 3 and spans:
            data[slice(*chance.choice(spans))] = chance.choice([b"", *TOKENS])
        else:
            data[at : at + length] = chance.choice(TOKENS)
    return bytes(data)


def assert_both_happened(outcomes):
    """Check that the mutations were neither all harmless nor all fatal. A short run has too few to tell."""
    assert set(outcomes) == {True, False} or ROUNDS < 200


def attempt(path, operation, **spelling):
    """Whether it worked. If it did not, the refusal is clear and the file is as it was."""
    before = path.read_bytes()
    try:
        result = operation(path)
    except lifexl.LifeError as error:
        assert len(str(error)) > 30
        assert path.read_bytes() == before
        return False
    if path.read_bytes() != before:
        again = lifexl.show(path, sheet=result.sheet, range=result.range, **spelling)
        assert again.cells.tolist() == result.cells.tolist()
    return True


@pytest.mark.parametrize("operation", [lifexl.step, lambda path: lifexl.format(path, "heat")], ids=["step", "format"])
@pytest.mark.parametrize("layer", ["zip", "xml"])
@pytest.mark.parametrize("kind", ["plain", "template"])
def test_mutated_workbooks(path, kind, layer, operation):
    books.saved(path, soup(5, 5), A1="Title", H9="=SUM(B2:F6)")
    if kind == "template":
        lifexl.format(path, "age")
        lifexl.step(path)
    original, parts, chance = path.read_bytes(), books.parts(path), random.Random(1)
    names = [name for name in parts if "theme" not in name and "docProps" not in name]
    worked = []
    for _ in range(ROUNDS):
        if layer == "zip":
            path.write_bytes(mutated(original, chance))
        else:
            name = chance.choice([*names, books.SHEET_PART, books.SHEET_PART])
            books.write_parts(path, parts | {name: mutated(parts[name], chance)})
        worked.append(attempt(path, operation))
    assert_both_happened(worked)


SEEDS = {
    "rle": b"#CXRLE Pos=-1,-1\n#N glider\nx = 3, y = 3, rule = B3/S23:T12,10\nbo$2bo$3o!\n",
    "cells": b"!Name: glider\n!lifexl board: rule B3/S23, wrap x\n.O.\n\n..O\nOOO\n",
    "life 1.05": b"#Life 1.05\n#R 23/3\n#P -1 -1\n.*\n..*\n#P 5 5\n***\n",
    "life 1.06": b"#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": b"[M2] (golly 3.3)\n#R B3/S23:P80,80\n.*$..*$***$\n4 0 1 1 0\n5 2 0 0 2\n6 3 0 0 3\n",
    "grid": b'sep=;\r\n0;1;0;0\r\n"0";0;1;0\r\n1;1;1;0\r\n0;0;0;0\r\n',
    "spaces": b"0 1 0 0\n0 0 1 0\n 1 1  1 0\n",
    "json": b'{"board": [\n  [0, 1, 0, 0],\n  [0, 0, 1, 0],\n  [1, 1, 1, 0]\n]}',
    "numpy": b"board = np.array([[False,  True, False],  # top\n [False,  True, False], [ True,  True, False]])",
    "floats": b"[[0. 1. 0.]\n [0. 1. 1.]\n [0. 1. 0.]]",
    "kata": b"Generation 1:\n3 5\n.....\n.***.\n..*..\n",
    "size on two lines": b"# A glider of mine\r\n3\r\n4\r\n-X--\r\n--X-\r\nXXX-\r\n",
    "sized and spaced": b"3 3\n0 1 0\n0 1 1\n0 1 0\n",
    "utf-16": "0\t1\t0\n0\t0\t1\n1\t1\t1\n".encode("utf-16"),
    "gzip": gzip.compress(b"x = 3, y = 3\nbo$2bo$3o!\n", mtime=0),
}


@pytest.mark.parametrize("kind", SEEDS)
def test_mutated_pattern_files(tmp_path, kind):
    path, chance, worked = tmp_path / "pattern.txt", random.Random(1), []
    for _ in range(ROUNDS * 2):
        path.write_bytes(mutated(SEEDS[kind], chance))
        worked.append(attempt(path, lifexl.show) and (attempt(path, lifexl.step) or True))
    assert_both_happened(worked)


def test_mutated_json_is_read_as_json_reads_it(tmp_path):
    """If it is still a list of rows, it is stepped as that list. If it is not JSON, no cell is silently dropped."""
    path, chance, worked = tmp_path / "board.json", random.Random(1), []
    for _ in range(ROUNDS * 3):
        text = mutated_text(json.dumps(soup(4, 5).tolist(), indent=chance.choice([None, 1])), "[],01 .", chance)
        path.write_bytes(text.encode())
        with suppress(ValueError, TypeError):
            rows = np.array(json.loads(text))
            if rows.ndim == 2 and np.isin(rows, (0, 1)).all():
                lifexl.step(path)
                assert json.loads(path.read_bytes()) == set_life(rows).tolist()
                continue
        worked.append(attempt(path, lifexl.show))
        numbers = re.findall(r"\d[\d.e]*", text[text.find("[") : text.rfind("]")])
        assert not worked[-1] or (shown := lifexl.show(path)).notes or shown.cells.size == len(numbers), text
    assert_both_happened(worked)


@pytest.mark.parametrize("kind", ["png", "gif", "bmp", "jpeg"])
def test_mutated_pictures(tmp_path, kind):
    path, chance, worked = tmp_path / f"logo.{kind}", random.Random(1), []
    Image.fromarray(soup(8, 8).astype(np.uint8) * 255).save(path)
    original = path.read_bytes()
    for _ in range(ROUNDS // 2):
        path.write_bytes(mutated(original, chance))
        worked.append(attempt(path, lifexl.show))
    assert_both_happened(worked)


def test_mutated_fills(path):
    cells = soup(8, 8)
    sheet = layouts.painted(cells, "B2", dead="FFFF99")
    layouts.outlined(sheet, "B2:I9")
    layouts.squares(sheet)
    sheet.parent.save(path)
    parts, chance, worked = books.parts(path), random.Random(1), []
    for _ in range(ROUNDS):
        name = chance.choice(["xl/styles.xml", "xl/styles.xml", "xl/theme/theme1.xml", books.SHEET_PART])
        books.write_parts(path, parts | {name: mutated(parts[name], chance)})
        spelling = chance.choice([{}, {"painted": True, "dead": "FFFF99"}, {"painted": True, "live": "000000"}])
        worked.append(attempt(path, partial(lifexl.step, **spelling), **spelling))
    assert_both_happened(worked)


def test_a_painted_cell_with_a_missing_style_does_not_get_a_new_one(path):
    cells = np.zeros((8, 8), np.uint8)
    cells[2, 2:5] = 1
    sheet = layouts.painted(cells, "B2")
    sheet["E3"].font, sheet["H8"].number_format = Font(bold=True), "0.0"  # The birth at E3 needs a new style.
    sheet.parent.save(path)
    parts = books.parts(path)
    missing = b'<c r="H8" s="%d"' % len(openpyxl.load_workbook(path)._cell_styles)
    xml, count = re.subn(rb'<c r="H8" s="\d+"', missing, parts[books.SHEET_PART])
    books.write_parts(path, parts | {books.SHEET_PART: xml})
    options = {"range": "B2:I9", "painted": True}
    assert (count, lifexl.step(path, **options).population) == (1, 3)
    assert lifexl.show(path, **options).cells.tolist() == set_life(cells).tolist()


def test_mutated_tables(path):
    """Enough numbers for the quick way of reading. What is accepted must be XML, and still there afterwards."""
    numbers = (f'<row r="{n}"><c r="A{n}"><v>{n}.5</v></c><c r="B{n}"><v>{n}</v></c></row>' for n in range(20, 150))
    parts = books.parts(books.with_sheet_xml(path, books.rows_xml(soup(5, 5)) + "".join(numbers)))
    chance, worked = random.Random(1), []
    for _ in range(ROUNDS // 2):
        xml = mutated(parts[books.SHEET_PART], chance)
        worked.append(attempt(books.write_parts(path, parts | {books.SHEET_PART: xml}), lifexl.step))
        if worked[-1]:
            expat.ParserCreate().Parse(xml, True)
            assert books.parts(path)[books.SHEET_PART].endswith(xml[-len(xml) // 2 :])
    assert_both_happened(worked)


def test_mutated_shared_strings():
    """Where a parser finds the table sound, each string is the one that it finds."""
    items = b'<si><t>a</t></si><si/><si><r><t>b</t></r></si><si><t xml:space="preserve"> c</t></si>'
    chance, compared = random.Random(1), 0
    for _ in range(ROUNDS * 5):
        xml = b"<sst>%b</sst>" % mutated(items * 2, chance)
        strings, found = SharedStrings(xml), []
        with suppress(Damaged):
            found.extend(map(strings.text, range(20)))
        with suppress(ElementTree.ParseError):
            sound = ElementTree.fromstring(xml).findall("si")
            runs = (item.findall("t") + item.findall("r/t") for item in sound)
            expected = ["".join(text for run in each for text in run.itertext()) for each in runs]
            assert found == expected
            compared += 1
    assert compared > ROUNDS


@pytest.mark.parametrize("layer", ["cells", "squares"])
def test_mutated_stored_planes(path, layer):
    """Damage to the cells that hold the plane is noticed. Squares that pass the checksum still crash nothing."""
    lifexl.new(path, pattern="r-pentomino", size="9x9", wrap="open")
    whole = lifexl.step(path, 60)
    parts, chance, seen = books.parts(path), random.Random(1), set()
    name, text = next((name, found[-1]) for name in parts if (found := re.findall(rb">:([\w+/=]{40,})<", parts[name])))
    for _ in range(ROUNDS // 4):
        if layer == "cells":
            new = escape(mutated(text, chance).decode("latin-1")).encode()
        else:
            new = base64.b64encode(zlib.compress(mutated(zlib.decompress(base64.b64decode(text)), chance)))
        books.write_parts(path, parts | {name: parts[name].replace(text, new)})
        with suppress(lifexl.FileError):
            found = lifexl.show(path)
            seen.add(is_noticed := any("are lost" in note for note in found.notes))
            assert layer == "squares" or is_noticed or found.population == whole.population
        attempt(path, chance.choice([lifexl.step, lifexl.reset, partial(lifexl.pan, centre=True)]))
    assert_both_happened(seen)


def test_mutated_copies_in_the_undo_folder(path, tmp_path, monkeypatch):
    """The file ends up as one of its two versions, whole."""
    monkeypatch.setenv("LIFEXL_UNDO", str(folder := tmp_path / "undo"))
    old = books.saved(path, soup(5, 5)).read_bytes()
    lifexl.step(path)
    [entry], new, chance, worked = folder.iterdir(), path.read_bytes(), random.Random(1), []
    header, _, copy = entry.read_bytes().partition(b"\n")
    for _ in range(ROUNDS):
        path.write_bytes(new)
        in_header = chance.random() < 0.7
        entry.write_bytes(b"\n".join([mutated(header, chance), copy] if in_header else [header, mutated(copy, chance)]))
        try:
            lifexl.undo(path, force=chance.random() < 0.5)
            assert path.read_bytes() == old
        except lifexl.LifeError as error:
            assert (len(str(error)) > 30, path.read_bytes()) == (True, new)
        worked.append(path.read_bytes() == old)
    assert_both_happened(worked)


def mutated_text(text, alphabet, chance):
    """Half of the time with a letter of its own language, since random bytes are seldom accepted."""
    if chance.random() < 0.5:
        return mutated(text.encode(), chance).decode(errors="replace")
    at = chance.randrange(len(text) + 1)
    return text[:at] + chance.choice(alphabet) + text[at + chance.randrange(2) :]


@pytest.mark.parametrize("code", ["xq4_153", "xs14_g88m952z121", "xp15_4r4z4r4", "xp2_7y1ew7zzx7"])
def test_mutated_apgcodes(code):
    chance, worked = random.Random(1), []
    for _ in range(ROUNDS // 2):
        try:
            lifexl.show(mutated_text(code, "0123456789avwxyz_", chance), gens=2)
            worked.append(True)
        except lifexl.LifeError as error:
            assert len(str(error)) > 30
            worked.append(False)
    assert_both_happened(worked)


@pytest.mark.parametrize("rule", ["B3/S2-i34q", "B2ce3-ajk4w/S1e2-a3ijnr7c8", "b02a_s23-k"])
def test_mutated_isotropic_rules(rule):
    """One that is accepted is spelled back as the same rule, and steps as the set-based Life does."""
    cells, chance, worked = soup(8, 8), random.Random(1), []
    for _ in range(ROUNDS // 2):
        text = mutated_text(rule, "0123456789-/BScekainyqjrtwz", chance)
        try:
            spelled = str(parsed := parse_rule(text))
        except lifexl.LifeError as error:
            assert len(str(error)) > 30
            worked.append(False)
            continue
        assert parse_rule(spelled) == parsed
        assert lifexl.evolve(cells, 1, text).tolist() == set_life(cells, 1, spelled).tolist()
        worked.append(True)
    assert_both_happened(worked)

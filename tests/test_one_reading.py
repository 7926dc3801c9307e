"""Every command reads a target in the same way, which is the way that its owner meant."""

import json
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import lifexl
from lifexl.life.grid import cropped
from tests.support import books, layouts
from tests.support.life import set_life
from tests.support.needs import rounds


def drawn(cells, dead, live, gap="", trim=""):
    return "".join(gap.join(live if cell else dead for cell in row).rstrip(trim) + "\n" for row in cells.tolist())


def text(write):
    return lambda path, cells: path.write_text(write(cells), "utf-8")


def typed(dead, live):
    return lambda path, cells: books.saved(path, cells, spelling=(dead, live))


def painted(dead, live):
    def save(path, cells):
        sheet = layouts.painted(cells, "C3", live, dead)
        layouts.ruled(sheet, layouts.address("C3", cells.shape)).parent.save(path)

    return save


def pixels(dead, live):
    return lambda path, cells: Image.fromarray(np.array([dead, live], np.uint8)[cells]).save(path)


def pairs(cells):
    return [(x, y) for y, x in np.argwhere(cells).tolist()]


def rle(cells):
    return drawn(cells, "b", "o").replace("\n", "$") + "!"


# Each kind's file name, and what writes its cells there. These have dead edges, and `step` changes them in place.
GRIDS = {
    "digits.xlsx": typed(0, 1),
    "L and D.xlsx": typed("D", "L"),
    "T and F.xlsx": typed("F", "T"),
    "odd marks.xlsx": typed("p", "q"),
    "black on none.xlsx": painted(None, "000000"),
    "green on white.xlsx": painted("FFFFFF", "00B050"),
    "red on blue.xlsx": painted("0000FF", "FF0000"),
    "panel.xlsx": lambda path, cells: lifexl.new(path, pattern=cells, size=cells.shape[::-1]),
    "dots.txt": text(lambda cells: drawn(cells, ".", "O")),
    "digits.txt": text(lambda cells: drawn(cells, "0", "1")),
    "0 on dots.txt": text(lambda cells: drawn(cells, ".", "0")),
    "0 on lines.txt": text(lambda cells: drawn(cells, "_", "0")),
    "1 on dashes.txt": text(lambda cells: drawn(cells, "-", "1")),
    "emoji.txt": text(lambda cells: drawn(cells, "⬜\ufe0f", "⬛\ufe0f")),
    "sized emoji.txt": text(lambda cells: "{} {}\n".format(*cells.shape) + drawn(cells, "⬜\ufe0f", "🟩")),
    "short rows.txt": text(lambda cells: "{1}x{0}\n".format(*cells.shape) + drawn(cells, " ", "*", trim=" ")),
    "padded rows.txt": text(
        lambda cells: "{} {}\n".format(*cells.shape) + drawn(cells, " ", "#").replace("\n", "   \n")
    ),
    "Y and N.csv": text(lambda cells: drawn(cells, "N", "Y", ",")),
    "A and D.tsv": text(lambda cells: drawn(cells, "D", "A", "\t")),
    "list.json": text(lambda cells: json.dumps(cells.tolist())),
    "matlab.m": text(lambda cells: f"board = [{drawn(cells, '0', '1', ' ').strip().replace(chr(10), '; ')}];\n"),
    "matlab lines.m": text(lambda cells: f"% Mine\nA = [\n{drawn(cells, '0', '1', ', ')}];\n"),
    "array.npy": lambda path, cells: np.save(path, cells.astype(bool)),
}
# These have dead edges too, and are only read.
PICTURES = {
    "black on white.png": pixels(255, 0),
    "mask.pgm": pixels(0, 1),
    "blue on clear.png": pixels((9, 9, 9, 0), (0, 0, 255, 255)),
    "bounded.rle": text(lambda cells: "x = {1}, y = {0}, rule = B3/S23:P{1},{0}\n".format(*cells.shape) + rle(cells)),
}
# These are on the open plane.
PATTERNS = {
    "runs.rle": text(rle),
    "dots.cells": text(lambda cells: drawn(cells, ".", "O")),
    "headed.csv": text(lambda cells: "row,col\n" + "".join(f"{y},{x}\n" for x, y in pairs(cells))),
    "tuples.py": text(lambda cells: f"cells = {[(x - 5, y - 5) for x, y in pairs(cells)]}"),
}
KINDS = GRIDS | PICTURES | PATTERNS


RIGHT_OPTIONS = {
    "odd marks": {"live": "q", "dead": "p"},
    "red on blue": {"painted": True, "dead": "0000FF"},
    "green on white": {"painted": True, "dead": "FFFFFF"},
    "black on white": {"live": "black"},
}


def settling_options(path):
    """The options that a refusal names, with the owner's values. Only a toss-up or a few stray cells may need any."""
    copy = path.with_name(f"trial{path.suffix}")
    copy.write_bytes(path.read_bytes())
    try:
        lifexl.step(copy) if path.name in GRIDS else lifexl.show(copy)
    except lifexl.BoardError as error:
        named = {name: value for remedy in error.message.remedies for name, value in remedy.options.items()}
        if "hardly any of its live cells touch" in str(error):
            return {"range": named["range"]}
        assert named.keys() & {"live", "dead"}, error
        return RIGHT_OPTIONS[path.stem]
    return {}


@pytest.mark.parametrize("name", KINDS)
@settings(max_examples=rounds(5))
@given(
    shape=st.tuples(st.integers(8, 12), st.integers(8, 12)),
    percent=st.integers(5, 60),
    gens=st.integers(1, 3),
    seed=st.integers(0, 99),
)
def test_all_commands_agree(name, shape, percent, gens, seed):
    size = shape[0] * shape[1]
    cells = (np.random.default_rng(seed).permutation(size) < size * percent // 100).reshape(shape).astype(np.uint8)
    if name in PATTERNS:
        expected = cropped(set_life(np.pad(cells, gens), gens).astype(np.uint8))[0]
    else:
        expected = set_life(cells, gens)

    def check(result):
        found = cropped(result.cells)[0] if name in PATTERNS else result.cells
        assert (found.tolist(), result.wrap) == (expected.tolist(), "open" if name in PATTERNS else "none")

    with tempfile.TemporaryDirectory() as folder:
        KINDS[name](path := Path(folder, name), cells)
        options = settling_options(path)
        check(lifexl.show(path, gens, **options))
        assert lifexl.analyze(path, gens, **options).curve[-1] == expected.sum()
        endings = [".xlsx", path.suffix] if name in GRIDS else [".xlsx", ".rle", ".mc", ".cells"]
        for out in (Path(folder, f"step{ending}") for ending in dict.fromkeys(endings)):
            check(lifexl.step(path, gens, output=out, **options))
            if expected.any() or out.suffix != path.suffix:
                check(lifexl.show(out, **(options if out.suffix == path.suffix else {})))
        for out in (Path(folder, f"export{ending}") for ending in (".rle", ".png")):
            check(lifexl.export(path, out, gens, **options))
            check(lifexl.show(out))
        for _ in range(gens if name in GRIDS and set_life(cells, gens - 1).any() else 0):
            result = lifexl.step(path, **options)
        if name in GRIDS and set_life(cells, gens - 1).any():
            check(result)


@pytest.mark.parametrize("ending", [".png", ".gif", ".rle", ".mc", ".cells", ".csv"])
@pytest.mark.parametrize(
    ("template", "world"),
    [
        *((template, {"wrap": "both", "rule": "HighLife"}) for template in lifexl.list_templates()),
        ("dark", {"rule": "Star Wars"}),
        ("heat", {"rule": "B2/S34H", "wrap": "x"}),
        ("changes", {"wrap": "open"}),
    ],
)
def test_every_export_reads_back(template, world, ending, path):
    lifexl.new(path, template=template.replace("formulas", "classic"), random=0.5, seed=1, size="14x9", gens=9, **world)
    before, out = lifexl.show(path), path.with_suffix(ending)
    if ending in (".mc", ".cells") and before.cells.max() > 1:
        with pytest.raises(lifexl.UsageError, match="no dying cells"):
            lifexl.export(path, out)
        return
    notes = lifexl.export(path, out, 2 * (ending == ".gif")).notes
    after = lifexl.show(out, **(world if ending == ".csv" else {}))
    assert (after.cells.tolist(), after.rule, after.wrap) == (before.cells.tolist(), before.rule, before.wrap)
    assert after.population == (before.visible if ending in (".csv", ".cells") else before.population)
    assert any("cannot hold" in note for note in notes) == (ending == ".csv")


def test_a_picture_that_was_drawn_on_is_read_by_its_pixels(tmp_path):
    from PIL.PngImagePlugin import PngInfo

    lifexl.export("block", out := tmp_path / "out.png", size="8x8", cell=1)
    with Image.open(out) as image:
        (kept := PngInfo()).add_text("comment", image.info["comment"])
        image.putpixel((1, 1), 1)
        image.save(edited := tmp_path / "edited.png", pnginfo=kept)
    assert (lifexl.show(out).population, lifexl.show(edited).population) == (4, 5)

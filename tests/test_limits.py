"""Each stated limit is refused at once, under a cap on memory and on processor time."""

import base64
import gzip
import subprocess
import sys
import zipfile
import zlib

import pytest

import lifexl
from tests.support import books
from tests.support.books import MAIN
from tests.support.life import soup
from tests.support.needs import posix_only

pytestmark = [posix_only, pytest.mark.slow]
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def capped(folder, arguments, megabytes=200):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))

    command = [sys.executable, "-m", "lifexl", *arguments.split()]
    return subprocess.run(command, cwd=folder, preexec_fn=cap, capture_output=True, text=True)


def bomb(path):
    parts = books.parts(books.saved(path))
    del parts[books.SHEET_PART]
    books.write_parts(path, parts)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive, archive.open(books.SHEET_PART, "w") as part:
        part.writelines(b" " * 10**6 for _ in range(300))


def lying_bomb(path):
    bomb(path)
    path.write_bytes(path.read_bytes().replace((300 * 10**6).to_bytes(4, "little"), (1000).to_bytes(4, "little")))


def holding(data):
    return lambda path: path.write_bytes(data() if callable(data) else data)


def with_strings(path, items, title):
    """A board whose title is the shared string of that number."""
    rows = f'<row r="1"><c r="A1" t="s"><v>{title}</v></c></row>' + books.rows_xml(soup(5, 5))
    parts, links = books.parts(books.with_sheet_xml(path, rows)), "xl/_rels/workbook.xml.rels"
    link = f'><Relationship Id="s" Type="{LINKS}/sharedStrings" Target="strings.xml"/>'
    parts[links] = parts[links].replace(b"><Relationship ", link.encode() + b"<Relationship ", 1)
    books.write_parts(path, parts | {"xl/strings.xml": b"<sst xmlns='%b'>%b</sst>" % (MAIN.encode(), items)})


def crowded(part, end, entry):
    """A board, with three million of `entry` before `end` in one part."""

    def make(path):
        parts = books.parts(books.saved(path, soup(5, 5)))
        books.write_parts(path, parts | {part: parts[part].replace(end, entry * 3_000_000 + end)})

    return make


def test_an_endless_pipe_is_refused_and_not_cut_short(tmp_path):
    outcome = capped(tmp_path, "show /dev/zero")
    assert (outcome.returncode, "gives over 64 MB" in outcome.stderr) == (1, True)


DOUBLING = b"[M2]\n*$\n" + b"".join(b"%d %d %d %d %d\n" % (n + 3, n, n, n, n) for n in range(1, 60))


@pytest.mark.parametrize(
    ("make", "arguments", "words"),
    [
        (books.saved, "step in --gens 1000000000000000001", "10^18"),
        (books.saved, "step in --range A1:XFD1048576", "25 million"),
        (books.saved, "step in --range A1:A10001", "10,000 a side"),
        (lambda path: books.saved(path, B2=1, XFD1048576=1), "step in", "far from all the rest"),
        (books.saved, "new out.xlsx --size 10001x1", "10,000"),
        (books.saved, "new out.xlsx --size 5001x5000 --random 0.5", "25 million"),
        (books.saved, "new out.xlsx --template formulas --gens 100000", "--gens 4881"),
        (books.saved, "export in out.gif --gens 1000000", "10,000 generations"),
        (books.saved, "export in out.png --cell 100000", "20,000 pixels"),
        (bomb, "step in", "inflate"),
        (lying_bomb, "step in", "checksum"),
        (holding(b"x = 1, y = 1\n99999999999999999999o!"), "show in", "limit"),
        (holding(b"x = 1, y = 1\n" + b"9" * 10_000 + b"o!"), "show in", "limit"),
        (holding(b"x = 1, y = 1\n" + b"9999o" * 10_000 + b"!"), "show in", "limit"),
        (holding(b"x = 1, y = 1, rule = B3/S23:T999999,999999\no!"), "show in", "limit"),
        (holding(b"#Life 1.06\n0 0\n999999999 999999999\n"), "analyze in --wrap none", "more than any board"),
        (holding(b"#Life 1.05\n*\n#P 999999999 0\n*\n"), "analyze in --wrap x", "more than any board"),
        (holding(b"!\n" + b"O" * 10_001), "show in", "limit"),
        (holding(b"0," * 20_000), "show in", "limit"),
        (holding(DOUBLING), "export in out.rle", "too much for RLE"),
        (holding(DOUBLING), "analyze in --wrap none", "more than any board"),
        (holding(lambda: (b"0," * 5100 + b"1\n") * 5000), "step in", "25 million"),
        (holding(lambda: b"0,1," * 3_000_000), "step in", "16,384 columns"),
        (holding(lambda: b"0 1\n" + b"0 1 " * 3_000_000), "step in", "16,384 columns"),
        (holding(lambda: b"0,1\n" * 5_000_000), "step in", "1,048,576 rows"),
        (holding(b"#." * 8000 + b"\n#" * 100_000), "step in", "25 million"),
        (holding(b"xp2_" + b"yz" * 2_000_000 + b"1"), "show in", "limit"),
        (holding(b"xp2_" + b"z" * 4_000_000 + b"1"), "show in", "limit"),
        (lambda path: with_strings(path, b"<si/>" * 11_000_000, 10_999_999), "step in", "10,000,000 shared strings"),
        (crowded("xl/styles.xml", b"</fills>", b"<fill/>"), "step in --range B2:F6 --painted", "2,000,000"),
        (crowded("xl/workbook.xml", b"</workbook>", b"<a/>"), "step in", "2,000,000"),
        (crowded(books.SHEET_PART, b"</sheetData>", b"<row/>"), "step in", "more rows"),
        (books.saved, "step in --range A1:XFD1048576 --painted", "25 million"),
        (books.saved, "resize in --size 5001x5000", "25 million"),
        (holding(lambda: gzip.compress(b"o" * 300_000_000, 1)), "show in", "limit"),
    ],
)
def test_limits_are_refused_at_once_in_little_memory(tmp_path, make, arguments, words):
    make(tmp_path / "in")
    outcome = capped(tmp_path, arguments)
    assert outcome.returncode in (1, 2)
    assert words in outcome.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_a_grid_separated_by_spaces_is_counted_before_it_is_cut_up(tmp_path):
    (tmp_path / "in").write_bytes((b"0 " * 5999 + b"1\n") * 6000)
    assert "25 million" in capped(tmp_path, "step in", megabytes=300).stderr


def test_millions_of_strings_that_no_cell_uses_cost_only_their_bytes(tmp_path):
    with_strings(tmp_path / "in", b"<si><t>Life</t></si>" + b"<si/>" * 19_000_000, 0)
    assert "B2:F6  1 generation on" in capped(tmp_path, "step in", megabytes=250).stdout


def test_a_stored_plane_that_inflates_without_end_is_only_lost(path):
    lifexl.new(path, pattern="glider", size="9x9", wrap="open")
    text = base64.b64encode(zlib.compress(b"0,0" + b"\n" * 150_000_000, 9)).decode()
    pieces = [":" + text[start : start + 8000] for start in range(0, len(text), 8000)]

    def store(sheet):
        for column, value in enumerate([0, len(pieces), *pieces], 6):
            sheet.parent["LifeData"].cell(1, column, value)

    outcome = capped(path.parent, f"show {books.edited(path, store).name}")
    assert "are lost" in outcome.stderr

"""The two ways of reading a sheet's XML, and what is written back."""

import re

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.styles import Font

import lifexl
from lifexl.backends.xlsx.cells import scan_fast, scan_general
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.sheet.values import CellError, Formula
from tests.support import books
from tests.support.books import MAIN, SHEET_PART
from tests.support.life import set_life, soup

CELLS = soup(5, 6)
BOARD = "B2:G6"
ROWS = books.rows_xml(CELLS)
SHEET = f'<worksheet xmlns="{MAIN}"><dimension ref="A1"/><sheetData>{ROWS}</sheetData></worksheet>'


def forbid(monkeypatch, module):
    def scan(*arguments):
        raise scan_fast.Irregular

    monkeypatch.setattr(module, "scan", scan)


SPELLINGS = {
    "prefix": re.sub(r"<(/?)", r"<\1x:", SHEET).replace("xmlns=", "xmlns:x="),
    "long prefix": re.sub(r"<(/?)", r"<\1spreadsheet:", SHEET).replace("xmlns=", "xmlns:spreadsheet="),
    "prefix on cells only": books.rows_xml(CELLS, f'<y:c xmlns:y="{MAIN}" r={{r}}><y:v>{{v}}</y:v></y:c>'),
    "single quotes": SHEET.replace('"', "'"),
    "address last": books.rows_xml(CELLS, '<c t="n" r={r}><v>{v}</v></c>'),
    "spaces": books.rows_xml(CELLS, "\n <c\tr = {r} >\n<v > {v} </v ></c\n>", "\n<row  r={r} >", "\n</row >"),
    "indented": books.rows_xml(CELLS, "\r\n  <c r={r}>\r\n<v>{v}</v>\r\n</c>", "\r\n<row r={r}>", "\r\n</row>"),
    "rows without r": "<row/>" + re.sub(r'<row r="\d+"', "<row", ROWS),
    "nothing has r": "<row/>" + re.sub(r' r="\w+"', "", ROWS).replace("<row>", "<row><c/>"),
    "comments": books.rows_xml(CELLS, '<!-- <c r="A1"><v>7</v></c></row> --><c r={r}><v>{v}</v></c>'),
    "cdata": books.rows_xml(CELLS, "<c r={r}><v><![CDATA[{v}]]></v></c>"),
    "entities": ROWS.replace("<v>1", "<v>&#49;"),
    "decimals": books.rows_xml(CELLS, "<c r={r}><v>{v}.0E0</v></c>"),
    "rich text": books.rows_xml(CELLS, '<c r={r} t="inlineStr"><is><r><t>{v}</t></r><r><t> </t></r></is></c>'),
    "row extensions": books.rows_xml(CELLS, end="<extLst/></row>"),
    "utf-16": ('<?xml version="1.0" encoding="UTF-16"?>' + SHEET).encode("utf-16"),
    "latin-1": ('<?xml version="1.0" encoding="ISO-8859-1"?><!--é-->' + SHEET).encode("latin-1"),
    "byte-order mark": SHEET.encode("utf-8-sig"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_any_valid_xml_steps(path, spelling):
    books.with_sheet_xml(path, SPELLINGS[spelling])
    before = books.parts(path)[SHEET_PART]
    assert lifexl.step(path, 2).range == BOARD
    after = books.parts(path)[SHEET_PART]
    rows = openpyxl.load_workbook(path).active[BOARD]
    assert [[cell.value for cell in row] for row in rows] == set_life(CELLS, 2).tolist()
    assert books.sheet_model(after)[1:] == books.sheet_model(before)[1:]
    assert (after[:40], after.count(b"<!--"), after.count(b"extLst")) == (
        before[:40],
        before.count(b"<!--"),
        before.count(b"extLst"),
    )


@pytest.mark.parametrize("spelling", ["prefix", "long prefix", "indented", "rich text", "utf-16"])
def test_regular_boards_take_the_fast_path(path, spelling, monkeypatch):
    forbid(monkeypatch, scan_general)
    assert lifexl.show(books.with_sheet_xml(path, SPELLINGS[spelling])).cells.tolist() == CELLS.tolist()


def test_a_board_of_many_chunks(path):
    cells = soup(150, 720)
    lifexl.step(books.with_sheet_xml(path, books.rows_xml(cells)))
    assert np.array_equal(books.values(path, "B2:AAS151"), set_life(cells))


text = st.text("ab<&>\"' é=1", min_size=1, max_size=120).filter(lambda text: not text.startswith("="))
contents = (
    st.none() | st.booleans() | st.integers(-2, 10**9) | st.floats(0, 1) | text | st.just("#N/A") | st.just("=A1+1")
)
places = st.tuples(
    st.integers(1, 12) | st.sampled_from([99, 100, 1048576]), st.integers(1, 30) | st.sampled_from([702, 703, 16384])
)


@settings(max_examples=60)
@given(st.dictionaries(places, st.tuples(contents, st.booleans()), max_size=40))
def test_both_paths_and_openpyxl_read_and_write_alike(path, cells):
    book = books.workbook()
    for place, (value, bold) in cells.items():
        book.active.cell(*place, value).font = Font(bold=bold)
    book.save(path)
    theirs = {place: cell.value for place, cell in openpyxl.load_workbook(path).active._cells.items()}
    for other_path in (scan_general, scan_fast):
        with pytest.MonkeyPatch.context() as monkeypatch:
            forbid(monkeypatch, other_path)
            table = FileBook(Package(path.read_bytes(), "")).active().store
        found = table.cells()
        ours = {}
        for row, column, code in zip(found.rows.tolist(), found.columns.tolist(), found.codes, strict=True):
            value = found.values[code]
            ours[row, column] = (
                f"={value.text}"
                if isinstance(value, Formula)
                else value.text
                if isinstance(value, CellError)
                else value
            )
        assert ours == theirs
        if cells:
            assert b"".join(table.chunks()) == books.parts(path)[SHEET_PART]


def test_new_cells_take_their_rows_style_else_their_columns(path):
    xml = (
        f'<worksheet xmlns="{MAIN}"><dimension ref="C3"/><cols><col min="2" max="3" style="5"/></cols><sheetData>'
        '<row r="2" s="7" customFormat="1"/><row r="3" s="8" spans="3:3"><c r="C3" s="9"><v>1</v></c></row>'
        "</sheetData></worksheet>"
    )
    lifexl.step(books.with_sheet_xml(path, xml), range="B2:D4")
    after = books.parts(path)[SHEET_PART]
    styles = [cell[1].get("s") for cell in books.sheet_model(after)[0].values()]
    assert styles == ["7", "7", "7", "5", "9", None, "5", "5", None]
    assert b'<dimension ref="B2:D4"/>' in after
    assert b"spans" not in after


def test_formulas_outside_lose_their_results_and_are_marked_for_recalculation(path):
    total = '<row r="9"><c r="A9"><f>SUM(B2:G6)</f><v>12</v></c></row>'
    parts = books.parts(books.with_sheet_xml(path, ROWS + total))
    parts["xl/workbook.xml"] = re.sub(rb"<calcPr[^>]*>", b"", parts["xl/workbook.xml"])
    result = lifexl.step(books.write_parts(path, parts))
    assert result.notes == ()
    assert total.replace("<v>12</v>", "").encode() in books.parts(path)[SHEET_PART]
    assert b'<calcPr fullCalcOnLoad="1"/></workbook>' in books.parts(path)["xl/workbook.xml"]


def test_formulas_in_the_board_are_replaced_only_when_asked_and_orphan_nobody(path):
    rows = (
        '<row r="1"><c r="A1"><f t="shared" ref="A1:B2" si="0">C1*$D$1</f><v>1</v></c>'
        '<c r="B1"><f t="shared" si="0"/><v>0</v></c></row>'
        '<row r="2"><c r="A2"><f t="shared" si="0"/><v>1</v></c><c r="B2"><f t="shared" si="0"/><v>0</v></c></row>'
    )
    before = books.with_sheet_xml(path, rows).read_bytes()
    with pytest.raises(lifexl.BoardError, match=r"formulas \(A1, A2\).*force=True"):
        lifexl.step(path, range="A1:A2")
    copy = path.with_name("copy.xlsx")
    assert "were replaced" in lifexl.step(path, 0, range="A1:A2", output=copy).notes[0]
    assert path.read_bytes() == before
    assert list(openpyxl.load_workbook(copy).active.values) == [(1, "=D1*$D$1"), (1, "=D2*$D$1")]


def test_a_formula_with_no_result_is_an_error(path):
    for others in ({"C3": "=RANDBETWEEN(0,1)"}, {"spelling": ("=RANDBETWEEN(0,1)",) * 2}):
        with pytest.raises(lifexl.BoardError, match=r"no stored \(cached\) result.*Open the workbook in Excel"):
            lifexl.step(books.saved(path, CELLS, **others), force=True)


@pytest.mark.parametrize("mark", ["=1+1", "<&>", "'", '"', "_x0041_", "#N/A"])
def test_a_mark_stays_text(path, mark):
    lifexl.fill(books.saved(path), "live", range="B2:C2", live=mark)
    assert books.values(path, "B2:C2") == [[mark, mark]]
    assert lifexl.show(path, range="B2:C2", live=mark).population == 2


@pytest.mark.parametrize(
    "xml",
    [
        '<row r="3"/><row r="2"/>',
        '<row r="2"><c r="C2"/><c r="B2"/></row>',
        '<row r="2"><c r="B2"/><c r="B2"/></row>',
        '<row r="2"><c r="B3"/></row>',
        '<row r="2"><c r="XFE2"/></row>',
        '<row r="1048577"/>',
        '<row r="2"><c r="B2" t="s"><v>9</v></c></row>',
        '<row r="2"><c r="B2"><v>1</c></row>',
        '<row r="2" ht="1" ht="2"/>',
        '<!DOCTYPE worksheet [<!ENTITY a "1">]>' + SHEET,
        ('<!DOCTYPE worksheet [<!ENTITY a "1">]>' + SHEET).encode("utf-16"),
    ],
)
def test_broken_xml_is_refused(path, xml):
    before = books.with_sheet_xml(path, xml).read_bytes()
    with pytest.raises(lifexl.FileError, match="damaged"):
        lifexl.step(path)
    assert path.read_bytes() == before

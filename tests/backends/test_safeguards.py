"""Refusals and safeguards that otherwise only other people's workbooks would reach."""

import pytest
from openpyxl.worksheet.table import Table

import lifexl
from tests.support import books
from tests.support.books import MAIN, SHEET_PART
from tests.support.life import grid, soup

CELLS = soup(5, 6)
ROWS = books.rows_xml(CELLS)


@pytest.mark.parametrize(
    ("password", "is_free"), [("", True), (' password="CC1A"', False), (' hashValue="AA=="', False)]
)
def test_an_editable_range_counts_only_without_a_password(path, run, password, is_free):
    ranges = f'<protectedRanges><protectedRange sqref="B2:G6" name="Board"{password}/></protectedRanges>'
    xml = f'<worksheet xmlns="{MAIN}"><sheetData>{ROWS}</sheetData><sheetProtection sheet="1"/>{ranges}</worksheet>'
    outcome = run("step", books.with_sheet_xml(path, xml))
    assert (outcome.status == 0, "locked cells" not in outcome.err) == (is_free, is_free)


def test_a_replaced_cell_keeps_its_extensions(path):
    extension = '<extLst><ext uri="mine"/></extLst>'
    lifexl.fill(books.with_sheet_xml(path, ROWS.replace("</v></c>", f"</v>{extension}</c>", 1)), "invert")
    assert books.parts(path)[SHEET_PART].count(extension.encode()) == 1


def test_a_part_that_fails_its_checksum_is_refused(path):
    data = books.saved(path, CELLS).read_bytes()
    at = data.rindex(SHEET_PART.encode()) - 30  # the checksum in the zip's directory
    path.write_bytes(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])
    with pytest.raises(lifexl.FileError, match="fails its checksum"):
        lifexl.step(path)


def test_a_signed_workbook_needs_force(path):
    books.write_parts(path, books.parts(books.saved(path, CELLS)) | {"_xmlsignatures/sig1.xml": b"<Signature/>"})
    with pytest.raises(lifexl.BoardError, match="digitally signed"):
        lifexl.step(path)
    assert "signature is now invalid" in lifexl.step(path, force=True).notes[0]


def test_a_tables_totals_row_is_never_written(path):
    book = books.workbook(CELLS, J1="a", K1="b")
    book.active.add_table(Table(displayName="Costs", ref="J1:K5", totalsRowCount=1))
    book.save(path)
    with pytest.raises(lifexl.BoardError, match="totals row"):
        lifexl.fill(path, "live", range="J4:K5", force=True)


def test_a_cell_cleared_by_hand_does_not_hand_its_age_on(path):
    lifexl.new(path, pattern=grid("##/##", (4, 4)), size="4x4", template="age", gens=9)
    lifexl.step(books.typed(path, B2=0), 0)
    assert books.values(path, "B2:C3", "LifeData") == [[None, 9], [9, 9]]

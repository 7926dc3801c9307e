"""Other people's workbooks, and the classic macro, from ../shared."""

import re
import shutil
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import lifexl
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.board.finding.find import Where
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block
from lifexl.storage import targets
from tests.support import books, needs, validator
from tests.support.life import GLIDER, SAMPLE, grid, picture, set_life, soup

NAMES = sorted(path.name for path in needs.SHARED.glob("workbooks/*.xls[xm]") if "pass_protected" not in path.name)
each_workbook = pytest.mark.parametrize("name", NAMES or ["any workbook"])
FREE = Area.parse("DA200:DH207")


def copy_of(name, tmp_path):
    return shutil.copyfile(needs.shared(f"workbooks/{name}"), tmp_path / name)


def assert_still_valid(name, path):
    """Last in a test, since it skips where the validator is missing."""
    if sys.platform != "win32":  # the files are the same as on Linux
        validator.assert_no_new_errors(needs.shared(f"workbooks/{name}"), path)


def changed_parts(before, after):
    return {name for name in before | after if before.get(name) != after.get(name)}


def without_calculation(xml):
    root = ElementTree.fromstring(xml)
    for element in root:
        element.attrib.pop("fullCalcOnLoad", None)
    return [books.canonical(child) for child in root if books.local(child) != "calcPr" or child.attrib]


def assert_only_these_cells_changed(before, after, area):
    changed = changed_parts(before, after)
    assert [name for name in before if name in after] == list(after)
    for name in [name for name in changed if name.lower().endswith("workbook.xml")]:
        assert without_calculation(before[name]) == without_calculation(after[name])
        changed.remove(name)
    if any("calcChain" in name for name in changed):
        for name in [name for name in changed if re.search(r"calcChain|\.rels$|Content_Types", name)]:
            assert after.get(name, b"") == re.sub(rb"<[^<]*calcChain[^>]*>", b"", before[name]) or name not in after
            changed.remove(name)
    (part,) = changed
    (old_cells, old_rows, old_rest), (cells, rows, rest) = (books.sheet_model(xml[part]) for xml in (before, after))
    books.assert_true_dimension(after[part])
    assert rest == old_rest
    assert {number: rows[number] for number in old_rows} == old_rows
    tags = [child[1] for cell in old_cells.values() for child in cell[3]]
    arrays = [Area.parse(tag["ref"]) for tag in tags if tag.get("t") in ("array", "dataTable")]
    for place in old_cells | cells:
        if area.covers(Area.at(*place)):
            assert place not in old_cells or cells[place][1].get("s") == old_cells[place][1].get("s")
        elif cells.get(place) != old_cells[place]:
            assert_only_a_formula_changed(
                old_cells[place], cells[place], any(a.covers(Area.at(*place)) for a in arrays)
            )


def assert_only_a_formula_changed(old, new, is_in_an_array):
    """It may have lost its result, or have been given the text of a formula that it shared with a cell of the board."""
    (old_formula, old_result), (formula, result) = (
        [[child for child in cell[3] if child[0].endswith("}f") == is_formula] for is_formula in (True, False)]
        for cell in (old, new)
    )
    assert (bool(old_formula) or is_in_an_array, result in (old_result, []), new[1].get("s")) == (
        True,
        True,
        old[1].get("s"),
    )
    assert formula == old_formula or (old_formula[0][1]["t"] == "shared" and formula[0][2])


@pytest.mark.parametrize(
    "name", [name for name in NAMES if re.search("formula|shared|Strict|array", name, re.I)] or ["any"]
)
def test_libreoffice_shows_no_old_result_after_cells_are_written_over(name, tmp_path, office):
    def shown():
        return [sheet.getCellRangeByName("A1:Z60").getDataArray() for sheet in document.Sheets]

    path = office.convert(copy_of(name, tmp_path), tmp_path / "saved.xlsx", lambda document: document.calculateAll())
    with_a_board_over_cells_in_use(path, soup(3, 3))
    document = office.open(path)
    on_loading = shown()
    document.calculateAll()
    assert on_loading == shown()
    document.close(True)


def with_a_board_over_cells_in_use(path, cells):
    book = FileBook(Package(path.read_bytes(), path.name))
    sheet = book.active()
    places = (Area.at(row, 2, 3, 3) for row in range(1, 200))
    area = next(place for place in places if all(obstacle.if_forced for obstacle in sheet.obstacles(place)))
    sheet.write(area, Block(1 - cells, (1, 0)))
    path.write_bytes(b"".join(book.finish()))
    return sheet, area


def read_by_another(path, sheet, area, request):
    try:
        return books.values(path, str(area), sheet)
    except Exception:  # calamine cannot open every one of these
        document = request.getfixturevalue("office").open(path)
        rows = document.Sheets.getByName(sheet).getCellRangeByName(str(area)).getDataArray()
        document.close(True)
        return [list(row) for row in rows]


@each_workbook
def test_a_board_in_free_cells_changes_nothing_else(name, tmp_path, request):
    path = copy_of(name, tmp_path)
    before = books.parts(path)
    lifexl.stamp(path, "glider", range=str(FREE), at="DA200", force=True)
    result = lifexl.step(path, 4, range=str(FREE), force=True)
    assert_only_these_cells_changed(before, books.parts(path), FREE)
    assert picture(read_by_another(path, result.sheet, FREE, request)) == picture(grid(GLIDER, (8, 8), (1, 1)))
    assert_still_valid(name, path)


@each_workbook
def test_a_board_written_over_cells_in_use_changes_nothing_else(name, tmp_path, request):
    path, cells = copy_of(name, tmp_path), soup(3, 3)
    before = books.parts(path)
    sheet, area = with_a_board_over_cells_in_use(path, cells)
    assert_only_these_cells_changed(before, books.parts(path), area)
    assert read_by_another(path, sheet.name, area, request) == cells.tolist()
    assert_still_valid(name, path)


@each_workbook
def test_format_keeps_what_is_there(name, tmp_path, request):
    path = copy_of(name, tmp_path)
    before = books.parts(path)
    lifexl.stamp(path, "glider", range=str(FREE), at="DA200", force=True)
    lifexl.format(path, "checkbox", range=str(FREE), force=True)
    lifexl.format(path, "age", force=True)
    result = lifexl.step(path, 4, force=True)
    after = books.parts(path)
    assert (result.range, result.generation) == (str(FREE), 4)
    assert picture(read_by_another(path, result.sheet, FREE, request)) == picture(grid(GLIDER, (8, 8), (1, 1)))
    assert all("calcChain" in part for part in before.keys() - after.keys())  # as the first panel's formulas went
    for part in changed_parts(before, after) & before.keys() & after.keys():
        old, new = (ElementTree.fromstring(xml[part]) for xml in (before, after))
        if books.local(old) == "worksheet":
            assert books.sheet_model(before[part])[0].items() <= books.sheet_model(after[part])[0].items()
            assert {books.local(child) for child in old.iter()} <= {books.local(child) for child in new.iter()}
        elif books.local(old) == "styleSheet":
            for entries in old:
                now = new.find(entries.tag)
                assert list(map(books.canonical, entries)) == list(map(books.canonical, now))[: len(entries)]
                assert int(now.get("count", len(now))) == len(now) or books.canonical(now) == books.canonical(entries)
        else:
            assert books.local(old) in ("workbook", "Types", "Relationships")
    assert_still_valid(name, path)


@pytest.mark.parametrize("template", lifexl.list_templates())
def test_a_new_workbook_is_valid(template, path):
    lifexl.new(path, pattern="glider", template=template)
    if template != "formulas":
        lifexl.step(path, 3)
    validator.assert_valid(path)


def test_a_handout_and_a_chart_are_valid(path):
    lifexl.export("glider", path, size="8x8", blank=True)
    validator.assert_valid(path)
    lifexl.analyze("pulsar", chart=path)
    validator.assert_valid(path)


@pytest.mark.parametrize(
    ("name", "address"), [("Rich5-Game_of_Life.xlsm", "A1:AX50"), ("nip403-gameoflife.xlsm", "A1:O15")]
)
def test_real_life_workbooks_step_whole_with_no_option(name, address, tmp_path):
    path = copy_of(name, tmp_path)
    before, cells = books.parts(path), [[value or 0 for value in row] for row in books.values(path, address)]
    assert [lifexl.step(path).range for _ in range(3)] == [address] * 3
    assert books.values(path, address) == set_life(cells, 3).tolist()
    assert_only_these_cells_changed(before, books.parts(path), Area.parse(address))
    assert_still_valid(name, path)


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("calamine-pass_protected.xlsx", {}, "encrypted"),
        ("calamine-any_sheets.xls", {}, r"\.xls workbook.*output='NEW\.xlsx'"),
        ("calamine-any_sheets.xlsb", {}, r"\.xlsb.*output='NEW\.xlsx'"),
        ("calamine-any_sheets.ods", {}, r"\.ods.*output='NEW\.xlsx'"),
        ("poi-ms-office-2010-signed.xlsx", {"range": "D4:H9"}, "signed.*force=True"),
        ("xlsxwriter-protect04.xlsx", {"range": "D4:H9"}, "locked.*force=True"),
        ("xlsxwriter-array_formula01.xlsx", {"range": "A1:A2", "force": True}, "array formula"),
        ("openxlsxdata-pivot_notes.xlsx", {"range": "C3", "force": True}, "pivot table"),
        ("calamine-issue_565_multi_axis_shared.xlsx", {"range": "A1:B2"}, "formulas.*force=True"),
    ],
)
def test_refusals_leave_the_file_as_it_was(name, options, words, tmp_path):
    path = copy_of(name, tmp_path).rename(tmp_path / "renamed.xlsx")
    before = path.read_bytes()
    with pytest.raises(lifexl.LifeError, match=words):
        lifexl.step(path, **options)
    assert path.read_bytes() == before


def test_an_editable_range_of_a_protected_sheet_is_not_locked(tmp_path):
    assert lifexl.step(copy_of("xlsxwriter-protect04.xlsx", tmp_path), range="A1").population == 0


@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods"])
def test_other_formats_are_read(suffix):
    board = targets.load_pattern(needs.shared(f"workbooks/calamine-any_sheets.{suffix}"), Where(range="A1"))
    assert board.cells.tolist() == [[1]]


def test_checkbox_styles_are_as_excel_writes_them(path):
    theirs = books.parts(needs.shared("workbooks/openxlsxdata-checkboxes.xlsx"))
    lifexl.new(path, template="checkbox")
    ours, bags = books.parts(path), "xl/featurePropertyBag/featurePropertyBag.xml"
    assert books.canonical(ElementTree.fromstring(ours[bags])) == books.canonical(ElementTree.fromstring(theirs[bags]))
    extension = f"{{{books.MAIN}}}cellXfs/*/{{{books.MAIN}}}extLst"
    found = [books.canonical(ElementTree.fromstring(xml["xl/styles.xml"]).find(extension)) for xml in (ours, theirs)]
    assert found[0] == found[1]
    for part, pattern in (
        ("[Content_Types].xml", rb'"[^"]*featurepropertybag\+xml"'),
        ("xl/_rels/workbook.xml.rels", rb'"http[^"]*Bag"'),
    ):
        assert re.search(pattern, theirs[part])[0] in ours[part]


@pytest.mark.parametrize("kind", ["sample", "soup", "template"])
def test_each_generation_equals_the_classic_macros(kind, path, office):
    from tests.support.office import add_macros, run_macro

    books.saved(path, grid(SAMPLE, (30, 30)) if kind == "sample" else soup(30, 30))
    shutil.copyfile(path, path.with_name("made.xlsx"))
    if kind == "template":
        lifexl.format(path, "age")
    document = office.open(shutil.copyfile(path, path.with_name("macro.xlsx")))
    add_macros(document, needs.shared("reference/lifegame.bas").read_text())
    for _ in range(4):
        run_macro(document, "Standard.Classic.lifegame")
        lifexl.step(path)
        theirs = document.Sheets.getByIndex(0).getCellRangeByName("B2:AE31").getDataArray()
        assert np.array_equal(books.values(path, "B2:AE31"), theirs)
    document.close(True)
    validator.assert_no_new_errors(path.with_name("made.xlsx"), path)

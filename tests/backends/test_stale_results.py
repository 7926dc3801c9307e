"""After a change, a formula's stored result is right or absent, and one that the change cannot reach keeps it."""

import random
import re

import openpyxl
import pytest
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table

import lifexl
from lifexl.sheet.formulas import dependents
from tests.support import books
from tests.support.books import MAIN
from tests.support.life import grid, set_life, soup

CELLS = grid("###", (10, 10), (4, 3))  # The blinker is E6:G6, so a step changes E6, G6, F5 and F7.
NAMES = {
    "Grid": "Life!$B$2:$K$11",
    "Alias": "Grid",
    "Far": "Life!$Z$50",
    "YTD2020": "Life!$E$6",
    "YTD2021": "Life!$Z$50",
    "Z0": "Life!$E$6",
    "Beside": "Life!A1",
    "Moving": "OFFSET(Life!$Z$50,-44,-21)",
    "Count": "_xlfn.LAMBDA(_xlpm.n,IF(_xlpm.n,Count(_xlpm.n-1),SUM(Life!$E$6)))",
    "Loop": "Loop+Far",
}
READERS = """
    SUM(Life!B2:K11)  life!e6  Life!$E$6  'Life'!F5  SUM(Life!F:F)  SUM(Life!$7:$9)  SUM(Life!K11:B2)  SUM(Grid)
    SUM(alias)  YTD2020  Z0  Beside  Moving  Count(3)  SUM(First:Last!E6)  SUM('First:Last'!E6)  INDIRECT("Life!E"&6)
    OFFSET(Life!Z50,-44,-21)  SUM(Life!A1:INDEX(Life!Z50:Z60,1))  SUM(Life!A1:Life!Z50)  SUM(Life!A1:Far)
    SUMIF(Life!Z1:Z9,"",Life!E1)  "a""b"&Life!E6&"'"  IF(1<2,Life!E6,"&")  SUM(Costs[Alive])  SUM(Costs)
    SUM(Costs[[#All],[Fixed]:[Alive]])  'It''s_Ü'!A1  SUM(Last!H1:H3)  Last!H3  Last!Own  SUM([0]!Grid)
""".split()
OTHERS = """
    1E5+6*7  E6  Life!F6  SUM(Life!A1:D20)  SUM(Life!20:30)  SUM(Life!M:N)  "Life!E6"  Far  Loop  SUM(Costs[Fixed])
    [1]Life!E6  OFFSET(First!A1,1,1)  SUMIF(Life!Z1:Z3,"",Life!E1)  LOG10(100)  Own  Life!#REF!  NOW()  First!E6
    YTD2021  Life!E60  Life!E1000006  SUM(Life!60:66)
""".split()


def with_results(path):
    """Store 7 as the result of every formula."""
    parts = books.parts(path)
    return books.write_parts(path, {name: re.sub(rb"<v ?/>|<v></v>", b"<v>7</v>", xml) for name, xml in parts.items()})


def results(path, sheet):
    return {cell.coordinate: cell.value for row in openpyxl.load_workbook(path, data_only=True)[sheet] for cell in row}


def among_other_things(path, formula):
    """The formula is in Sums!A1."""
    book = books.workbook(CELLS)
    book.create_sheet("First", 0)
    last = book.create_sheet("Last")
    book.create_sheet("It's_Ü")["A1"], book.create_sheet("Sums")["A1"] = "=Life!E6", f"={formula}"
    for row in (["Fixed", "Alive"], ["=1+1", "=Life!G6"]):
        last.append(row)
    last.add_table(Table(displayName="Costs", ref="A1:B2"))
    last["H1"], last["H2"], last["H3"] = ArrayFormula("H1:H3", "=Life!F5:F7"), 7, 7
    last.defined_names["Own"] = DefinedName("Own", attr_text="Life!$E$6")
    for name, text in (NAMES | {"Own": "1"}).items():
        book.defined_names[name] = DefinedName(name, attr_text=text)
    book.save(path)
    return with_results(path)


@pytest.mark.parametrize("formula", READERS + OTHERS)
def test_a_formula_loses_its_result_only_if_it_may_read_a_changed_cell(formula, path):
    assert lifexl.step(among_other_things(path, formula), sheet="Life").notes == ()
    assert results(path, "Sums") == {"A1": None if formula in READERS else 7}
    assert openpyxl.load_workbook(path)["Sums"]["A1"].value == f"={formula}"
    assert [results(path, "Last")[cell] for cell in ("A2", "B2", "H1", "H2", "H3")] == [7, None, None, None, None]


@pytest.mark.parametrize("formula", ["SUM(First:Last!E6)", "SUM(Costs)", "Alias", "'It''s_Ü'!A1", 'indirect("x")'])
def test_a_sheet_is_reached_that_never_mentions_the_board(formula, path):
    parts = books.parts(among_other_things(path, formula))
    assert b"Life" not in parts["xl/worksheets/sheet5.xml"]
    lifexl.step(path, sheet="Life")
    assert results(path, "Sums") == {"A1": None}


SHEETS = {
    "plain": '<row r="20"><c r="A20" t="str"><f>E6&amp;""</f><v>1</v></c><c r="B20"><f>F6</f><v>7</v></c></row>',
    "no addresses": '<row r="20"><c t="b"><f>E6=1</f><v>1</v></c><c><f>F6</f><v>7</v></c></row>',
    "spaced": "<row r='20'><c t='e' r='A20'>\n<!-- a --> <f >1/E6</f >\n <v >#N/A</v ></c>"
    "<c r='B20'> <f>F6</f> <v>7</v> </c></row>",
    "escaped": '<row r="20"><c r="A20"><f><![CDATA[0<E6]]></f><v>1</v></c><c r="B20"><f>&#70;6</f><v>7</v></c></row>',
    "shared": '<row r="19"><c r="A19"><f t="shared" ref="A19:B20" si="0">E5</f><v>7</v></c></row><row r="20">'
    '<c r="A20"><f t="shared" si="0"/><v>1</v></c><c r="B20"><f t="shared" si="0"></f><v>7</v></c></row>',
    "array with no addresses": '<row r="19"><c><f t="array" ref="A19:A20">E5:E6</f><v>0</v></c></row>'
    '<row r="20"><c><v>1</v></c><c><v>7</v></c><c s="0"/></row>',
    "data table": '<row r="18"><c r="A18"><f>E6</f><v>1</v></c></row><row r="19"><c r="A19">'
    '<f t="dataTable" ref="A19:A20" r1="Z1"/><v>1</v></c></row>'
    '<row r="20"><c r="A20"><v>1</v></c><c r="B20"><v>7</v></c></row>',
}


@pytest.mark.parametrize("form", ["utf-8", "utf-16", "prefixed"])
@pytest.mark.parametrize("kind", SHEETS)
def test_however_the_xml_is_written(kind, form, path):
    xml = f'<worksheet xmlns="{MAIN}"><sheetData>{books.rows_xml(CELLS)}{SHEETS[kind]}</sheetData></worksheet>'
    if form == "prefixed":
        xml = re.sub(r"<(/?)(?=[a-z])", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")
    lifexl.step(books.with_sheet_xml(path, xml.encode("utf-16" if form == "utf-16" else "utf-8")), range="B2:K11")
    cells = books.sheet_model(books.parts(path)[books.SHEET_PART])[0]
    stored = [[text for tag, _, text, _ in cells[20, column][3] if tag.endswith("}v")] for column in (1, 2)]
    assert (stored, "t" in cells[20, 1][1]) == ([[], ["7"]], False)


@pytest.mark.parametrize("most_runs", [dependents._MOST_RUNS, 0])
@pytest.mark.parametrize("seed", range(6))
def test_a_random_web_of_formulas_against_a_plain_search(seed, most_runs, path, monkeypatch):
    """With too many runs the answer may be wider, but never narrower."""
    monkeypatch.setattr(dependents, "_MOST_RUNS", most_runs)
    chance, cells = random.Random(seed), soup(6, 6, seed)
    book, reads = books.workbook(cells), {}
    book.create_sheet("Other")

    def place():
        return chance.choice(book.sheetnames), chance.randint(1, 24), chance.randint(1, 24)

    for sheet, row, column in (place() for _ in range(350)):
        if sheet == "Other" or max(row, column) > 8:
            (title, top, left), down, across = place(), chance.randint(0, 3), chance.randint(0, 2)
            address = f"{get_column_letter(left)}{top}:{get_column_letter(left + across)}{top + down}"
            book[sheet].cell(row, column, f"=SUM({title}!{address})")
            reads[sheet, row, column] = {(title, top + r, left + c) for r in range(down + 1) for c in range(across + 1)}
    book.save(path)
    lifexl.step(with_results(path), sheet="Life", range="B2:G7")
    reached = {("Life", row + 2, column + 2) for row, column in zip(*(cells != set_life(cells)).nonzero(), strict=True)}
    while more := {cell for cell, read in reads.items() if read & reached} - reached:
        reached |= more
    after = openpyxl.load_workbook(path, data_only=True)
    lost = {cell for cell in reads if after[cell[0]].cell(*cell[1:]).value is None}
    assert lost == reached & set(reads) if most_runs else lost >= reached & set(reads)
    assert 0 < len(reached & set(reads)) < len(reads)


def test_formulas_that_differ_only_in_the_digits_of_a_name_are_told_apart(path):
    book = books.workbook(CELLS)
    book.active.title = "Sheet1"
    book.create_sheet("Sheet2"), book.create_sheet("Week 1")
    for name, text in {"Item_1": "Sheet1!$E$6", "Item_01": "Sheet1!$E$60"}.items():
        book.defined_names[name] = DefinedName(name, attr_text=text)
    book.create_sheet("Week 2").append(
        ["=Sheet2!E6", "=Sheet1!E6", "=Item_01", "=Item_1", "='Week 1'!B1", "='Week 2'!B1"]
    )
    book.save(path)
    lifexl.step(with_results(path))
    assert list(results(path, "Week 2").values()) == [7, None] * 3


def test_a_long_chain_is_followed_to_its_end(path):
    book = books.workbook(CELLS, M1="=E6", N1="=F6")
    for row in range(2, 3000):
        book.active[f"M{row}"], book.active[f"N{row}"] = f"=SUM(M$1:M{row - 1})", f"=N{row - 1}"
    book.save(path)
    lifexl.step(with_results(path), range="B2:K11")
    assert books.values(path, "M1:N2999") == [[None, 7]] * 2999


def test_the_panel_keeps_its_results_and_what_reads_them_does_not(path):
    lifexl.new(path, pattern="r-pentomino", size="10x10")
    with_results(books.typed(path, A30="=LifePopulation", A31="=LifeGeneration", A32="=LifeRule", A33="=LifeBoard"))
    assert lifexl.step(path).population == books.named(path, "LifePopulation").value == 6
    assert books.values(path, "A30:A33") == [[None], [None], [7], [None]]


def test_a_name_that_moves_changes_what_reads_it(path):
    lifexl.new(path, size="10x10")
    lifexl.resize(with_results(books.typed(path, A30="=ROWS(LifeBoard)", A31="=6*7")), "10x9")
    assert books.values(path, "A30:A31") == [[None], [7]]


def test_a_rule_that_follows_the_board_is_never_guessed(path, run):
    lifexl.new(path, pattern="glider", size="10x10")
    books.typed(path, **{books.named(path, "LifeRule").coordinate: '=IF(LifeGeneration,"Seeds","Life")'})
    lifexl.step(with_results(path), rule="Life")
    assert books.named(path, "LifeRule").value is books.named(path, "LifeBorn").value is None
    for outcome in (run("step", path), run("show", path, "--gens", 1)):
        assert (outcome.status, "no stored result" in outcome.err) == (1, True)


def test_a_function_of_the_workbooks_own_macros_may_read_anything(tmp_path):
    from pyopenvba import ExcelFile

    with ExcelFile.create_new(path := tmp_path / "own.xlsm") as file:
        file.save()
    books.put((book := openpyxl.load_workbook(path, keep_vba=True)).active, CELLS)
    book.create_sheet("Sums").append(["=COUNTLIVE()", "=SUM(6,7)"])
    book.save(path)
    lifexl.step(with_results(path))
    assert results(path, "Sums") == {"A1": None, "B1": 7}


def test_a_sheet_that_mirrors_the_board_is_not_shown_as_it_was(path, run):
    book = books.workbook(CELLS)
    mirror = book.create_sheet("Mirror")
    for row in book["Life"]["B2:K11"]:
        for cell in row:
            mirror[cell.coordinate] = f"=Life!{cell.coordinate}"
    book.save(path)
    parts = books.parts(path)
    stored = iter(CELLS.ravel().tolist())
    name = "xl/worksheets/sheet2.xml"
    books.write_parts(
        path, parts | {name: re.sub(rb"<v ?/>|<v></v>", lambda _: b"<v>%d</v>" % next(stored), parts[name])}
    )
    assert lifexl.show(path, sheet="Mirror").population == 3
    lifexl.step(path)
    for options in ([], ["--range", "B2:K11"]):
        outcome = run("show", path, "--sheet", "Mirror", *options)
        assert (outcome.status, "Open the workbook in Excel and save it" in outcome.err) == (1, True)


@pytest.mark.parametrize("formula", ["SUM(Grid)", "SUM(Costs[Alive])", "SUM(Last!H1:H3)", 'Life!E6&"x"', "Life!E6=0"])
def test_libreoffice_shows_the_new_result(formula, path, office):
    def shown(is_recalculated):
        document = office.open(saved)
        if is_recalculated:
            document.calculateAll()
        values = document.Sheets.getByName("Sums").getCellRangeByName("A1").getDataArray()
        document.close(True)
        return values

    saved = office.convert(among_other_things(path, formula), path.with_name("saved.xlsx"), lambda d: d.calculateAll())
    before = shown(False)
    lifexl.toggle(saved, "E6", "G6", "F5", sheet="Life")
    assert before != shown(False) == shown(True)

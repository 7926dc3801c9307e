"""=LIFE, in two formula engines that share no code: ironcalc and pyOpenVBA's."""

import re

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

import lifexl
from lifexl.workbook import function
from tests.support import books, needs
from tests.support.life import picture, set_life, soup

CELLS = soup(6, 7, seed=3)
# What follows the cells, and the generations, rule and wrap that it means.
CALLS = [
    ("", 1, "B3/S23", "none"),
    (",0", 0, "B3/S23", "none"),
    (",5", 5, "B3/S23", "none"),
    (',3,"Conway\'s Life","both"', 3, "B3/S23", "both"),
    (',3,"day and night","X"', 3, "B3678/S34678", "x"),
    (',2,"125/36","Top joins bottom"', 2, "B36/S125", "y"),
    (',2,"s0/b02"', 2, "B02/S0", "none"),
    (',,,"both"', 1, "B3/S23", "both"),
    (",2,Z1,Z2", 2, "B3/S23", "none"),
]
FAULTS = [
    (',1,"banana"', function.BAD_RULE),
    (',1,"B3/S23","open"', function.BAD_WRAP),
    (",-1", function.BAD_GENS),
    (",1.5", function.BAD_GENS),
    (',"many"', function.BAD_GENS),
]


class Ironcalc:
    def __init__(self, path):
        import ironcalc

        self.model = ironcalc.load_from_xlsx(str(path), "en", "UTC")

    def enter(self, address, text):
        self.model.set_user_input(0, *openpyxl.utils.coordinate_to_tuple(address), text)

    def values(self, top, left, height, width):
        self.model.evaluate()
        rows, columns = range(top, top + height), range(left, left + width)
        return [[self.model.get_formatted_cell_value(0, row, column) for column in columns] for row in rows]


class PyOpenVba:
    def __init__(self, path):
        from pyopenvba.apps.excel import ExcelApplication

        self.excel = ExcelApplication.open(path, with_vba=False)
        self.excel.add_module("Sub Enter(address, text)\nWorksheets(1).Range(address).Formula2 = text\nEnd Sub")

    def enter(self, address, text):
        self.excel.run("Enter", address, text)

    def values(self, top, left, height, width):
        rows, columns = range(top, top + height), range(left, left + width)
        return [[self.excel.evaluate(f"CStr(Worksheets(1).Cells({r},{c}).Value)") for c in columns] for r in rows]


def board(engine, top, left, shape):
    return picture([[int(value) for value in row] for row in engine.values(top, left, *shape)])


@pytest.fixture(params=[Ironcalc, PyOpenVba])
def engine(request):
    return request.param


def test_it_follows_its_arguments(engine, path):
    lifexl.function(books.saved(path, CELLS))
    sheet = engine(path)
    for arguments, gens, rule, wrap in CALLS:
        sheet.enter("B12", f"=LIFE(B2:H7{arguments})")
        assert board(sheet, 12, 2, CELLS.shape) == picture(set_life(CELLS, gens, rule, wrap)), arguments
    for arguments, sentence in FAULTS:
        sheet.enter("B12", f"=LIFE(B2:H7{arguments})")
        assert sheet.values(12, 2, 1, 1) == [[sentence]]


@pytest.mark.parametrize(("address", "shape"), [("B2:E2", (1, 4)), ("B2:D3", (2, 3)), ("B2", (1, 1))])
def test_a_thin_board_is_its_own_neighbour(engine, address, shape, path):
    lifexl.function(books.saved(path, cells := 1 - soup(*shape, seed=5)))
    sheet = engine(path)
    sheet.enter("B12", f'=LIFE({address},1,"B36/S2358","both")')
    assert board(sheet, 12, 2, shape) == picture(set_life(cells, 1, "B36/S2358", "both"))


def test_the_ready_made_workbook_spills(engine):
    path = needs.ROOT / "workbooks/function.xlsx"
    start = lifexl.show(path, range="AD2:BA25").cells
    assert books.values(path, "B2:Y25") == set_life(start, 20, wrap="both").tolist()
    assert re.search(rb'<c r="B2"[^>]* cm="1"', books.parts(path)[books.SHEET_PART])
    sheet = engine(path)
    sheet.enter("AB5", "2")
    assert board(sheet, 2, 2, start.shape) == picture(set_life(start, 2))


def test_the_typed_definition_is_the_stored_one(path):
    sheet = Ironcalc(books.saved(path, CELLS))
    sheet.enter("B12", f"={function.TYPED}(B2:H7,2)")
    assert board(sheet, 12, 2, CELLS.shape) == picture(set_life(CELLS, 2))
    assert len(function.STORED) < 8192  # the longest formula that Excel takes


def test_only_the_name_is_added_and_undo_takes_it_away(path, run):
    books.workbook(CELLS, A1="Not a board", K1="=1+1").save(path)
    original, before = path.read_bytes(), books.parts(path)
    assert run("function", path, "--json").json["function"] == "LIFE"
    after = books.parts(path)
    assert [name for name in after if after[name] != before.get(name)] == ["xl/workbook.xml"]
    without = re.sub(rb"<definedNames.*?(</definedNames>|(?<=s) ?/>)", b"", after["xl/workbook.xml"])
    assert without == re.sub(rb"<definedNames ?/>", b"", before["xl/workbook.xml"])
    lifexl.function(path)
    lifexl.undo(path)
    assert path.read_bytes() == original


def test_it_needs_no_board_and_takes_a_worksheet(path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Shopping"
    book.save(path)
    lifexl.function(path, output=path.with_name("out.xlsx"))
    lifexl.function(book.active)
    assert "LIFE" not in openpyxl.load_workbook(path).defined_names
    for other in (book, openpyxl.load_workbook(path.with_name("out.xlsx"))):
        assert other.defined_names["LIFE"].attr_text == function.STORED


def test_the_users_own_name_is_kept(path):
    book = books.workbook(CELLS)
    book.defined_names["Life"] = DefinedName("Life", attr_text="42")
    book.save(path)
    with pytest.raises(lifexl.BoardError, match="its own name LIFE"):
        lifexl.function(path)
    assert "was replaced" in lifexl.function(path, force=True).notes[1]
    assert list(openpyxl.load_workbook(path).defined_names) == ["LIFE"]


def test_a_grid_cannot_hold_it(tmp_path):
    (grid := tmp_path / "grid.csv").write_text("0,1\n1,0\n")
    with pytest.raises(lifexl.FileError, match=r"Save it as \.xlsx"):
        lifexl.function(grid)

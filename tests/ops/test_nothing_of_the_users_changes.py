"""Random commands on a random board, among random things of the user's."""

import tempfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

import lifexl
from tests.support import books, layouts
from tests.support.life import soup
from tests.support.needs import rounds

KINDS = ("text", "one", "formula", "paint", "lines", "table", "note", "name", "chart")
# Each has a gap between itself and the largest first board, so that the board is the one that the test made.
PLACES = [(row, column) for row in range(2, 20, 3) for column in range(2, 20, 3) if max(row, column) > 10]
SIDES = st.integers(4, 8)
# Each goes in column A, from row 40 down, of any of SHEETS. They read the board, the free cells, and each other.
SHEETS = ("Life", "Sums", "Ann's")
FORMULAS = """
    SUM(Life!B2:E5)  COUNTIF(Life!B2:I9,"O")  COUNT(Life!B2:I9)  SUM(Life!2:9)  COUNTA(Life!C1:N30)  Life!C3&"!"
    SUM(INDIRECT("Life!B2:D"&4))  SUM(OFFSET(Life!A1,1,1,3,3))  SUMIF(Life!A2:A5,"<>x",Life!C2)  6*7
    SUM(Corner)  Life!A40&"a"  Sums!A40&Sums!A41  'Ann''s'!A40&"b"  SUM(Life:Sums!B2:C3)
""".split()


def put(sheet, kind, row, column):
    cell, name = sheet.cell(row, column), f"Mine_{row}_{column}"
    if kind in ("text", "one", "formula"):
        cell.value = {"text": "Mine", "one": 1, "formula": "=6*7"}[kind]
    elif kind == "paint":
        cell.fill = layouts.fill("FF0000")
    elif kind == "lines":
        layouts.ruled(sheet, f"{cell.coordinate}:{cell.coordinate}")
    elif kind == "table":
        sheet.add_table(
            Table(displayName=name, ref=f"{cell.coordinate}:{cell.offset(1, 0).coordinate}", headerRowCount=0)
        )
    elif kind == "note":
        cell.comment = Comment("Mine", "Me")
    elif kind == "name":
        sheet.parent.defined_names[name] = DefinedName(name, attr_text=f"Life!{cell.coordinate}")
    else:
        (chart := BarChart()).add_data(Reference(sheet, 1, 40, 1, 42))
        chart.width = chart.height = 0.1
        sheet.add_chart(chart, cell.coordinate)


class Workbook(RuleBasedStateMachine):
    def __init__(self, office=None):
        super().__init__()
        self.office = office

    @initialize(
        shape=st.tuples(SIDES, SIDES),
        seed=st.integers(0, 9),
        spelling=st.sampled_from([(0, 1), (".", "O"), (False, True)]),
        things=st.dictionaries(st.sampled_from(PLACES), st.sampled_from(KINDS), min_size=1, max_size=6),
        formulas=st.lists(st.tuples(st.sampled_from(SHEETS), st.sampled_from(FORMULAS)), max_size=6),
    )
    def make(self, shape, seed, spelling, things, formulas):
        self.folder, self.things = tempfile.TemporaryDirectory(), things
        self.path, sheet = Path(self.folder.name, "book.xlsx"), layouts.written(soup(*shape, seed), "B2", spelling)
        for (row, column), kind in things.items():
            put(sheet, kind, row, column)
        book, self.formulas = sheet.parent, []
        book.defined_names["Corner"] = DefinedName("Corner", attr_text="Life!$B$2:$C$3")
        for name in SHEETS[1:]:
            book.create_sheet(name)
        for row, (name, formula) in enumerate(formulas, 40):
            if "A4" not in formula or row > 41:  # so that none reads itself
                book[name][f"A{row}"] = f"={formula}"
                self.formulas.append((name, f"A{row}"))
        book.save(self.path)
        if self.office:  # which stores the formulas' results
            self.office.convert(self.path, self.path.with_name("saved.xlsx")).replace(self.path)
        self.mine = books.saved(self.path.with_name("mine.xlsx"), A1="Mine")
        self.my_bytes, self.output = self.mine.read_bytes(), self.path.with_name("output.xlsx")
        self.first_bytes, self.first = self.path.read_bytes(), self.users_things()
        self.board = layouts.address("B2", shape)

    def users_things(self):
        """A name does not make a cell the user's, and a template's background may show in one that has no fill."""
        book = openpyxl.load_workbook(self.path)
        sheet, found = book["Life"], {}
        for (row, column), kind in self.things.items():
            cell = sheet.cell(row, column)
            look = (kind == "paint" and cell.fill.fgColor.rgb, kind == "lines" and cell.border.top.style)
            found[row, column] = kind != "name" and (cell.value, cell.comment and cell.comment.text, *look)
        names = {name: entry.attr_text for name, entry in book.defined_names.items() if name.startswith("Mine")}
        charts = {name: data for name, data in books.parts(self.path).items() if "chart" in name or "table" in name}
        return found, names, charts, [book[name][cell].value for name, cell in self.formulas]

    def command(self, function, *arguments, **options):
        before = self.path.read_bytes()
        try:
            result = function(self.path, *arguments, **options)
        except lifexl.LifeError:
            assert self.path.read_bytes() == before
        else:
            assert result.range == self.board or function is lifexl.resize or options.get("grow")
            self.board = result.range

    @rule(gens=st.integers(1, 4))
    def step(self, gens):
        self.command(lifexl.step, gens)

    @rule(width=st.integers(3, 18), height=st.integers(3, 18))
    def resize(self, width, height):
        self.command(lifexl.resize, (width, height))

    @rule(template=st.sampled_from(["classic", "dark", "age", "checkbox"]))
    def format(self, template):
        before = self.results(self.path)
        self.command(lifexl.format, template)
        assert self.results(self.path) == before

    @rule(pattern=st.sampled_from(["glider", "toad"]), at=st.sampled_from([None, "B2", "D4", "E5"]))
    def stamp(self, pattern, at):
        self.command(lifexl.stamp, pattern, at=at, grow=True)

    @rule(how=st.sampled_from(["random", "dead", "live"]))
    def fill(self, how):
        self.command(lifexl.fill, how, **({"seed": 1} if how == "random" else {}))

    @rule()
    def toggle(self):
        self.command(lifexl.toggle, "B2:C3")

    @rule()
    def reset(self):
        self.command(lifexl.reset)

    @rule(way=st.sampled_from(["step", "export", "chart"]), is_mine=st.booleans())
    def save_over_another_file(self, way, is_mine):
        out = self.mine if is_mine else self.output
        try:
            if way == "step":
                lifexl.step(self.path, output=out)
                self.results(out)
            elif way == "export":
                lifexl.export(self.path, out, 1)
            else:
                lifexl.analyze(self.path, 5, chart=out)
        except lifexl.LifeError as error:
            assert ("already exists" in str(error)) == is_mine
        else:
            assert not is_mine

    def results(self, path):
        """What LibreOffice shows for the user's formulas. All that it shows is the same after a recalculation."""

        def shown():
            return {
                name: document.Sheets.getByName(name).getCellRangeByName("A1:AZ50").getDataArray() for name in SHEETS
            }

        if not self.office:
            return None
        document = self.office.open(path)
        try:
            on_loading = shown()
            document.calculateAll()
            assert on_loading == shown()
        finally:
            document.close(True)
        return [on_loading[name][int(cell[1:]) - 1][0] for name, cell in self.formulas]

    @invariant()
    def the_users_things_are_unchanged(self):
        assert (self.users_things(), self.mine.read_bytes()) == (self.first, self.my_bytes)
        self.results(self.path)

    def teardown(self):
        if hasattr(self, "first"):
            with pytest.raises(lifexl.FileError, match="no change to undo"):
                while True:
                    lifexl.undo(self.path)
            assert self.path.read_bytes() == self.first_bytes
            with suppress(OSError):
                self.folder.cleanup()


TestWorkbook = Workbook.TestCase
TestWorkbook.settings = settings(max_examples=rounds(30), stateful_step_count=8)


def test_libreoffice_shows_nothing_that_a_recalculation_changes(office):
    run_state_machine_as_test(
        lambda: Workbook(office), settings=settings(max_examples=rounds(20), stateful_step_count=6)
    )

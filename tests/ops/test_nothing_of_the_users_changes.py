"""Random commands on a random board, among random things of the user's."""

import tempfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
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
    @initialize(
        shape=st.tuples(SIDES, SIDES),
        seed=st.integers(0, 9),
        spelling=st.sampled_from([(0, 1), (".", "O"), (False, True)]),
        things=st.dictionaries(st.sampled_from(PLACES), st.sampled_from(KINDS), min_size=1, max_size=6),
    )
    def make(self, shape, seed, spelling, things):
        self.folder, self.things = tempfile.TemporaryDirectory(), things
        self.path, sheet = Path(self.folder.name, "book.xlsx"), layouts.written(soup(*shape, seed), "B2", spelling)
        for (row, column), kind in things.items():
            put(sheet, kind, row, column)
        sheet.parent.save(self.path)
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
        return found, names, charts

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
        self.command(lifexl.format, template)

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

    @invariant()
    def the_users_things_are_unchanged(self):
        assert self.users_things() == self.first

    def teardown(self):
        if hasattr(self, "first"):
            with pytest.raises(lifexl.FileError, match="no change to undo"):
                while True:
                    lifexl.undo(self.path)
            assert self.path.read_bytes() == self.first_bytes
            with suppress(OSError):
                self.folder.cleanup()


TestWorkbook = pytest.mark.sampled_on_windows()(Workbook.TestCase)
TestWorkbook.settings = settings(max_examples=rounds(30), stateful_step_count=8)

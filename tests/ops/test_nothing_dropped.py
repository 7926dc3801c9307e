"""A change in place drops no cell and alters no result that the user did not ask it to, unless it is forced."""

import shlex
from pathlib import Path

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName

import lifexl
from tests.support import books, layouts
from tests.support.life import GLIDER, grid, soup

CELLS, BRAIN = soup(10, 10), "Brian's Brain"


@pytest.fixture
def refused(run):
    """Run a command line that must be refused, and return its message. No file may change."""

    def refused(line):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        outcome = run(*shlex.split(line))
        assert (outcome.status > 0, {path: path.read_bytes() for path in Path().iterdir()}) == (True, before)
        return outcome.err

    return refused


def advice(message):
    """The arguments of the command that the message gives for keeping the cells."""
    return shlex.split(message.partition("To keep")[2].partition(" lifexl ")[2].partition(". To go ahead")[0])


@pytest.fixture
def plane(path):
    lifexl.new(path, pattern="glider", size="8x8", wrap="open")
    assert lifexl.step(path, 40).visible == 0
    return path


@pytest.mark.parametrize("options", ["--wrap none", "--wrap both", "--wrap x --gens 0", ""])
def test_a_step_with_edges_keeps_the_cells_outside(plane, refused, run, options):
    if not options:
        lifexl.format(plane, wrap="none")
    message = refused(f"step book.xlsx {options}")
    assert ("5 live cells outside" in message, "--force" in message, " -o " in message) == (True, True, True)
    for way_on in ("-o copy.xlsx", "--force"):
        assert run(*advice(message), "--json").json["population"] == 5
        assert "are gone" in run("step", plane, *options.split(), *way_on.split()).err


@pytest.mark.parametrize("name", ["book.xlsx", "grid.csv"])
def test_cells_do_not_leave_a_file_that_cannot_keep_them(name, refused, run):
    cells = grid(GLIDER, (8, 8), (1, 1))
    books.saved(Path("book.xlsx"), cells)
    Path("grid.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in cells.tolist()))
    assert run("step", name, "--wrap", "open", "--gens", 4).status == 0
    keeping = advice(refused(f"step {name} --wrap open --gens 40"))
    assert "left the window" in run("step", name, "--wrap", "open", "--gens", 40, "-o", f"copy-{name}").err
    assert (run(*keeping).status, lifexl.step(keeping[1], 40).population) == (0, 5)


@pytest.mark.parametrize("line", ["format book.xlsm --macros --wrap none", "format book.xlsm --range B130:K139"])
def test_format_keeps_the_plane(plane, refused, run, line):
    lifexl.step(plane, 0, output="book.xlsm")
    assert "--force" in refused(line)
    assert "dropped" in run(*line.split(), "--force").err


def test_the_player_does_not_save_over_cells_that_it_dropped(plane):
    from lifexl.board.finding.place import Where
    from lifexl.player.game import Game
    from lifexl.storage.targets import Request

    game = Game(plane, Request(Where()))
    game.next_wrap()
    game.step()
    with pytest.raises(lifexl.BoardError, match="5 live cells outside"):
        game.save()


@pytest.mark.parametrize("rule", [BRAIN, "Star Wars", "B2/S34/C5H"])
def test_a_board_with_no_panel_goes_on_under_the_rule_of_its_dying_cells(path, rule):
    lifexl.step(books.saved(path, CELLS), rule=rule)
    assert lifexl.show(path, 1).cells.tolist() == lifexl.evolve(CELLS, 2, rule).tolist()
    lifexl.step(path)
    assert lifexl.new(path.with_name("new.xlsx"), pattern=path).rule == lifexl.format(path).rule
    assert books.values(path, "B2:K11") == lifexl.evolve(CELLS, 2, rule).tolist()


@pytest.mark.parametrize("line", ["step", "format", "step --rule Life", "format --rule B2/S/C3", "format -t dark"])
def test_a_rule_with_fewer_states_is_refused_with_the_one_to_give(path, refused, run, line):
    lifexl.new(path, pattern=CELLS, size="10x10")
    dying = (lifexl.step(path, 3, rule="Star Wars").cells > 1).sum()
    name, *options = line.split()
    assert '--rule "Star Wars"' in refused(f"{name} book.xlsx {' '.join(options)}")
    lifexl.toggle(path, "B2"), lifexl.toggle(path, "B2"), lifexl.resize(path, "12x12")
    assert (lifexl.show(path, rule="Star Wars").cells > 1).sum() in (dying, dying - 1)
    assert "as dead" in run(name, path, *options, "--force").err


def test_dying_cells_whose_rule_was_not_recorded(path, refused):
    book = books.workbook(lifexl.evolve(CELLS, 1, BRAIN), spelling=(0, 1, 2))
    for name, text in {"LifeStates": "3", "LifeBoard": "Life!$B$2:$K$11"}.items():
        book.active.defined_names[name] = DefinedName(name, attr_text=text)
    book.save(path)
    assert all(f'such as --rule "{BRAIN}"' in refused(f"{name} book.xlsx") for name in ("step", "format"))
    assert lifexl.stamp(path, "block", at="B2").cells.max() == 2


@pytest.mark.parametrize("options", ["--rule B2/S34H", "--rule tlife", "--wrap open", "--macros --rule B13/S012V"])
def test_a_macro_workbook_is_not_given_what_its_macros_cannot_run(refused, options):
    lifexl.new("m.xlsm", macros=True, pattern="glider")
    assert "cannot follow" in refused(f"format m.xlsm {options}")


@pytest.mark.parametrize("extra", ["5", "1e6", "10^6", "1_000", "2.5"])
def test_a_number_is_not_taken_for_a_file(path, refused, extra):
    books.saved(path, CELLS)
    for line in (f"step book.xlsx {extra}", f"step {extra} book.xlsx", f"show glider {extra}"):
        assert "--gens" in refused(line) and extra in refused(line)


@pytest.mark.parametrize("line", ["step book.xlsx HighLife", "step book.xlsx B36/S23", "undo book.xlsx 2"])
def test_nor_is_any_other_value(path, refused, line):
    lifexl.step(books.saved(path, CELLS))
    assert "is not a file" in refused(line)


def test_the_line_claims_only_a_generation_that_the_file_stores(path, run):
    books.saved(path, grid(GLIDER, (10, 10)))
    lines = [
        run(*line.split()).out.splitlines()[-1] for line in ("step book.xlsx", "step book.xlsx -n 10", "show book.xlsx")
    ]
    assert lines == [f"Life!B2:K11  {when}5 alive (5%)" for when in ("1 generation on  ", "10 generations on  ", "")]
    assert run("step", path, "--gens", 3, "--json").json["generation"] == 3
    assert ["generation 0" in run("format", path).out, "generation 1" in run("step", path).out] == [True, True]


def with_formula(path, formula, spelling=(0, 1), sheet="Life"):
    book = books.workbook(CELLS, spelling=spelling)
    (book.create_sheet(sheet) if sheet != "Life" else book.active)["A40"] = formula
    book.defined_names["Rows"] = DefinedName("Rows", attr_text="Life!$2:$11")
    book.save(path)
    return path


@pytest.mark.parametrize("sheet", ["Life", "Sums"])
@pytest.mark.parametrize(
    ("formula", "read"),
    [("=SUM(Life!2:11)", "A2:CZ11"), ("=SUM(Rows)", "A2:CZ11"), ("=SUM(Life!M:P)", "M1:P99"), ("=Life!N5", "N5:N5")],
)
def test_the_panel_keeps_off_cells_that_a_formula_reads(path, formula, read, sheet):
    before = books.values(with_formula(path, formula, sheet=sheet), read)
    for template in ("classic", "age"):
        assert (lifexl.format(path, template).notes[1:], books.values(path, read)) == ((), before)
    assert lifexl.step(path).generation == 1


@pytest.mark.parametrize("sheet", ["Life", "Sums"])
@pytest.mark.parametrize(
    ("formula", "spelling", "line"),
    [
        ('=COUNTIF(Life!B2:K11,"x")', (None, "x"), "format"),
        ("=COUNTA(Rows)", (".", "O"), "format"),
        ("=SUM(Life!B2:K11)", (0, 1), "format -t checkbox"),
        ("=SUM(Life!B2:K11)", ("0", "1"), "format"),
        ("=SUM(Life!B2:K11)", (2, 1), "format --live 1 --dead 2"),
        ("=Life!C3", (False, True), "format"),
        ('=SUM(INDIRECT("Life!"&"2:11"))', (0, 1), "format"),
        ("=COUNT(Life!2:11)", (0, 1), "resize --size 12x10"),
    ],
)
def test_a_change_to_what_a_formula_reads_is_refused(path, refused, run, formula, spelling, line, sheet):
    name, *options = line.split()
    with_formula(path, formula, spelling, sheet)
    assert f"{sheet}!A40" in refused(f"{name} book.xlsx {' '.join(options)}")
    assert f"{sheet}!A40" in run(name, path, *options, "--force").err


def test_blanks_stay_blank_under_a_formula_that_may_count_them(path):
    before = books.values(with_formula(path, "=COUNT(B2:K11)", (None, 1)), "B2:K11")
    lifexl.format(path, range="B2:K11")
    assert books.values(path, "B2:K11") == before


def test_a_shared_formula_counts_in_each_of_its_cells(path):
    shared = '<row r="40"><c r="A40"><f t="shared" ref="A40:B40" si="0">M5</f></c>'
    shared += '<c r="B40"><f t="shared" si="0"/></c></row>'
    lifexl.format(books.with_sheet_xml(path, books.rows_xml(CELLS) + shared))
    assert books.values(path, "M5:N5") == [[None, None]]


def test_a_formula_that_uses_the_panels_names_is_no_obstacle_until_one_goes(path, refused):
    lifexl.new(path, pattern="glider", size="10x10", template="age")
    books.typed(path, A40="=LifePopulation/ROWS(LifeBoard)", A41="=LifeRedAge")
    assert lifexl.resize(path, "20x20").notes == ()
    assert "in Life!A41." in refused("format book.xlsx -t dark")


def test_values_on_a_painted_board_are_not_replaced(path, refused):
    sheet = layouts.painted(CELLS, "B2")
    sheet["C3"] = "mine"
    sheet.parent.save(path)
    assert "values of its own" in refused("format book.xlsx --painted --range B2:K11")
    assert openpyxl.load_workbook(path).active["C3"].value == "mine"

"""A class set: the list of names, the starts, the key, and what is refused."""

import os
import zipfile
from itertools import permutations
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import lifexl
from tests.support.life import set_life
from tests.support.pupils import filled, first_board, marked, scores, worked

NAMES = ["Ann Lee", "Zoë Müller", "Iñigo O'Neil"]
LISTS = {
    "plain.txt": "Ann Lee\nZoë Müller\nIñigo O'Neil",
    "notepad.txt": "\ufeffAnn Lee\r\n\r\n  Zoë   Müller \r\nIñigo O'Neil\r\n\r\n",
    "mac.txt": "Ann Lee\rZoe\u0308 Mu\u0308ller\rIñigo O'Neil\r",
    "ansi.csv": "Ann Lee\r\nZoë Müller\r\nIñigo O'Neil\r\n".encode("cp1252"),
    "unicode.txt": "Name\tForm\r\nAnn Lee\t9B\r\nZoë Müller\t9B\r\nIñigo O'Neil\t9B\r\n".encode("utf-16"),
    "headed.txt": "Names\nAnn Lee\nZoë Müller\nIñigo O'Neil",
    "moodle.csv": '"First name",Surname,"Email address"\nAnn,Lee,a@x.org\nZoë,Müller,z@x.org\nIñigo,O\'Neil,i@x.org',
    "german.csv": "sep=;\nKlasse 9B;;\nNr;Name;Vorname\n1;Lee;Ann\n2;Müller;Zoë\n3;O'Neil;Iñigo\n;;\n",
    "numbered.csv": "1,Ann Lee,red\n2,Zoë Müller,blue\n3,Iñigo O'Neil,red",
    "canvas.csv": 'Student,ID\n    Points Possible,\nAnn Lee,1\nZoë Müller,2\nIñigo O\'Neil,3\n"Student, Test",4',
    "classroom.csv": "Last Name,First Name,Life\nDate,,1 May\nPoints,,5\nLee,Ann,\nMüller,Zoë,\nO'Neil,Iñigo,",
    "register.csv": "Student,Student First Name,Legal Surname\n1,Ann,Lee\n2,Zoë,Müller\n3,Iñigo,O'Neil",
    "numbers.csv": "Student,Name\n1001,Ann Lee\n1002,Zoë Müller\n1003,Iñigo O'Neil",
    "outlook.txt": "Ann Lee <a@x.org>; Zoë Müller <z@x.org>; Iñigo O'Neil <i@x.org>;",
    "columns.csv": "Ann,Lee,a@x.org\nZoë,Müller,\nIñigo,O'Neil,",
}


@pytest.fixture
def names(tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(NAMES), "utf-8")
    return tmp_path / "names.txt"


def class_of(count, folder, **options):
    (folder / "many.txt").write_text("\n".join(f"Pupil {number}" for number in range(count)))
    return lifexl.assign(folder / "many.txt", folder / "class", **options)


@pytest.mark.parametrize("name", LISTS)
def test_a_class_list_is_read_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_bytes(LISTS[name] if isinstance(LISTS[name], bytes) else LISTS[name].encode())
    assert list(lifexl.assign(tmp_path / name, tmp_path / "class", gens=1).names) == NAMES


def test_a_class_list_may_be_a_workbook_or_have_last_names_first(tmp_path):
    book = openpyxl.Workbook()
    for row in [["9B"], [], ["ID", "Student name"], *enumerate(NAMES)]:
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert list(lifexl.assign(tmp_path / "list.xlsx", tmp_path / "a").names) == NAMES
    for name, text in (
        ("a.txt", "Lee, Ann\nde Wit, Bo"),
        ("a.csv", '"Lee, Ann",7\n"de Wit, Bo",8'),
        ("b.csv", "Lee, Ann\nde Wit, Bo"),
    ):
        (tmp_path / name).write_text(text)
        assert lifexl.assign(tmp_path / name, tmp_path / "b").names == ("Lee, Ann", "de Wit, Bo")


def test_any_name_stays_text_and_gets_a_file_of_its_own_in_the_folder(tmp_path):
    odd = ["=1+1", "../../up", "CON", "Ann", "ann", "Ann", "a/b:c*?", "007", "<&>", "~$x", ".", "李" * 90, 'Bo "B" Kim']
    (tmp_path / "names.txt").write_text("\n".join(odd), "utf-8")
    made = lifexl.assign(tmp_path / "names.txt", tmp_path / "class", gens=1)
    assert sorted(map(str, (tmp_path / "class").iterdir())) == sorted(made.files)
    assert [Path(file).name for file in made.files[1:6]] == [
        "up.xlsx",
        "_CON.xlsx",
        "Ann.xlsx",
        "ann (2).xlsx",
        "Ann (3).xlsx",
    ]
    assert sorted(pupil.name for pupil in lifexl.mark(tmp_path / "class").pupils) == sorted(odd)
    cells = [cell for cell in openpyxl.load_workbook(made.key).active["B"] if cell.value in odd]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in odd]


@pytest.mark.parametrize("world", [{}, {"wrap": "both", "rule": "B36/S23"}, {"wrap": "open"}], ids=str)
def test_the_starts_are_about_equally_hard_and_no_ones_answers_fit_anothers_worksheet(tmp_path, world):
    made = class_of(30, tmp_path, seed=3, **world)
    starts = list(map(first_board, made.files))
    is_open = world.get("wrap") == "open"
    runs = [np.array([start, *worked(start, **({} if is_open else world))]) for start in starts]
    work = [np.count_nonzero(run[1:]) + np.count_nonzero(run[1:] != run[:-1]) for run in runs]
    assert (len({int(start.sum()) for start in starts}), max(work) / min(work) < 1.25) == (1, True)
    for mine, theirs in permutations(runs, 2):
        assert (mine != theirs).any(axis=(1, 2)).all() and (mine[1] != theirs[1]).sum() > mine[1].sum() / 2
    assert not is_open or all(set_life(np.pad(run[0], 6), 5).sum() == run[5].sum() for run in runs)
    assert scores(filled(made.files[0], tmp_path / "own.xlsx", "x", runs[0][1:])) == [1] * 5
    assert scores(filled(made.files[0], tmp_path / "copied.xlsx", "x", runs[1][1:])) == [0] * 5


@pytest.mark.parametrize("options", [{}, {"size": "20x9", "gens": 7, "rule": "B2/S"}], ids=str)
def test_the_key_holds_everyones_answers_and_a_worksheet_holds_only_its_own_start(tmp_path, names, options):
    made = lifexl.assign(names, tmp_path / "class", **options)
    (key,) = openpyxl.load_workbook(tmp_path / "class-key.xlsx")
    titles = [cell for row in key.rows for cell in row if str(cell.value).startswith("Generation")]
    (height, width), expected = first_board(made.files[0]).shape, []
    for name, file in zip(NAMES, made.files, strict=True):
        start = first_board(file)
        expected += [start, *worked(start, gens=options.get("gens", 5), rule=options.get("rule", "B3/S23"))]
        with zipfile.ZipFile(file) as book:
            text = b"".join(map(book.read, book.namelist())).decode()
        assert (marked(file).name, [other for other in NAMES if other.split()[0] in text]) == (name, [name])
    shown = [
        [[title.offset(1 + row, column).value for column in range(width)] for row in range(height)] for title in titles
    ]
    assert np.array_equal(shown, expected)
    assert [cell.value for cell in key["B"] if cell.value in NAMES] == NAMES


def test_a_rule_with_dying_cells_is_assigned_and_marked(tmp_path, names):
    file = lifexl.assign(names, tmp_path / "class", rule="/2/3", gens=2, seed=1).files[0]
    boards = [lifexl.evolve(first_board(file), gens, "/2/3") for gens in (1, 2)]
    assert scores(filled(file, file, "Ann", boards)) == [1, 1]


def test_a_seed_makes_the_same_set_again_and_running_twice_costs_undo_one_copy(tmp_path, names):
    def starts(made):
        return [first_board(file).tolist() for file in made.files]

    first = starts(made := lifexl.assign(names, tmp_path / "class"))
    assert starts(lifexl.assign(names, tmp_path / "other")) != first
    assert starts(lifexl.assign(names, tmp_path / "class", seed=made.seed + 1)) != first
    lifexl.undo(made.key)
    with pytest.raises(lifexl.FileError, match="no change to undo"):
        lifexl.undo(made.files[0])
    assert starts(lifexl.assign(names, tmp_path / "class", seed=made.seed)) == first


def test_a_pupil_who_joins_late_changes_no_other_worksheet_and_the_key_holds_them_all(tmp_path, names, run):
    first = [first_board(file).tolist() for file in lifexl.assign(names, tmp_path / "class").files]
    Path("late.txt").write_text("Zed")
    assert "at the end of the old list" in run("assign", "late.txt", "class").err
    names.write_text("\n".join([*NAMES, "Zed"]), "utf-8")
    assert [first_board(file).tolist() for file in lifexl.assign(names, tmp_path / "class").files][:3] == first


def test_marking_replaces_neither_the_key_nor_the_blank_worksheets(tmp_path, names, run):
    blank = Path(lifexl.assign(names, tmp_path / "class").files[0])
    filled(blank, blank.name, "Ann Lee", [1])
    for option in ("-o class-key.xlsx", "--feedback class"):
        assert "made by another command" in run("mark", blank.name, *option.split()).err


def test_a_pupils_work_is_not_replaced(tmp_path, names, run):
    done = Path(lifexl.assign(names, tmp_path / "class").files[1])
    filled(done, done, "Zoë", [1])
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.xlsx")}
    assert "already exists" in run("assign", "names.txt", "class").err
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.xlsx")} == before
    assert run("assign", "names.txt", "class", "--force").status == run("undo", done).status == 0
    assert done.read_bytes() == before[done]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("names.txt class --key class/key.xlsx", "pupils would get the key"),
        ("names.txt . --key key.xlsx", "pupils would get the key"),
        ("names.txt class --key key.csv", "end key.csv in .xlsx"),
        ("names.txt class --key no/key.xlsx", "does not exist"),
        ("names.txt names.txt", "is a file"),
        ("names.txt no/class", "Make the folder above it"),
        ("names.txt class --size 2x2", "too few starts"),
        ("names.txt class --rule B/S", "too few starts"),
        ("names.txt class --size 900x900", "holds up to"),
        ("names.txt class --gens 0", "needs a board"),
        ("names.txt class --seed -1", "from 0 up"),
        ("missing.txt class", "does not exist"),
        ("blank.txt class", "has no names"),
        ("long.txt class", "the limit is 1,000"),
        ("essay.txt class", "over 100 letters"),
        ("photo.txt class", "is not plain text"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(tmp_path, names, run, arguments, cause):
    for name, data in {
        "blank": b"Name\n\n",
        "long": b"Ann\n" * 1001,
        "essay": b"word " * 30,
        "photo": b"\x89PNG\0\0",
    }.items():
        (tmp_path / f"{name}.txt").write_bytes(data)
    before, outcome = sorted(os.listdir()), run("assign", *arguments.split())
    assert (outcome.status > 0, cause in outcome.err, sorted(os.listdir())) == (True, True, before), outcome.err


def test_the_key_prints_whole_pupils_on_each_page(tmp_path, office):
    document = office.open(Path(class_of(14, tmp_path, seed=1).key))
    sheet = document.Sheets[0]
    tops = [sheet.getCellByPosition(1, end.Position).String for end in sheet.RowPageBreaks if end.Position < 120]
    document.close(True)
    assert tops == ["Pupil 6", "Pupil 12"]

"""Marking worksheets, as pupils return them."""

import csv
import json
import random
import re
import shlex
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import PatternFill

import lifexl
from lifexl import cli
from tests.support import books, needs, validator
from tests.support.life import set_life, soup
from tests.support.pupils import HANDS, filled, first_board, named


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    """A glider's: six boards of 6x7, at B5, I5 and P5, and at B13, I13 and P13."""
    folder = tmp_path_factory.mktemp("worksheet")
    lifexl.export("glider", folder / "blank.xlsx", blank=True, key=folder / "key.xlsx")
    return folder / "blank.xlsx"


def worked(start, slips=(), gens=5, **world):
    """A pupil's boards, each from the one before. A slip is a task, a row and a column."""
    boards = [start]
    for number in range(1, gens + 1):
        boards.append(set_life(boards[-1], **world))
        for _, row, column in (slip for slip in slips if slip[0] == number):
            boards[-1][row, column] ^= 1
    return boards[1:]


def marked(path):
    (pupil,) = lifexl.mark(path).pupils
    assert pupil.error is None
    return pupil


def test_a_folder_for_each_pupil_is_marked_and_other_files_are_named(blank, tmp_path):
    for name in ("Ann", "Zoe", ".hidden"):
        (tmp_path / name).mkdir()
        filled(blank, tmp_path / name / "worksheet.xlsx", name, [])
    (tmp_path / "tom.numbers").write_bytes(b"x")
    marks = lifexl.mark(tmp_path, output=tmp_path / "marks.csv")
    assert [pupil.name for pupil in marks.pupils] == ["Ann", "Zoe"]
    assert marks.notes == (f"{tmp_path / 'tom.numbers'} is not a workbook, and was not marked",)
    assert "nothing was filled in" in (tmp_path / "marks.csv").read_text("utf-8")


def test_marking_again_keeps_the_corrected_marks(blank, tmp_path):
    pupil, output = filled(blank, tmp_path / "ann.xlsx", "Ann", []), tmp_path / "marks.xlsx"
    assert lifexl.mark(pupil, output=output).notes == ()
    corrected = books.typed(output, C2=1).read_bytes()
    with pytest.raises(lifexl.FileError, match="already exists"):
        lifexl.mark(pupil, output=output)
    assert "was replaced" in lifexl.mark(pupil, output=output, force=True).notes[0]
    lifexl.undo(output)
    assert output.read_bytes() == corrected


@pytest.mark.parametrize(
    ("typed", "name"),
    [({"C3": "Bob"}, "Bob"), ({"B3": "Name: Bob Li"}, "Bob Li"), ({"B3": "Nom de l'élève :"}, ""), ({}, "")],
)
def test_a_name_typed_short_of_its_line_is_read(blank, path, typed, name):
    assert marked(books.typed(filled(blank, path, None, []), **typed)).name == name


def scores(path):
    return [task.score for task in marked(path).tasks]


@pytest.fixture
def slipped(blank, path):
    """Ann's, with one slip in task 2, at R7."""
    return filled(blank, path, "Ann", worked(first_board(blank), [(2, 2, 2)]))


@pytest.mark.parametrize("hand", HANDS)
def test_one_slip_costs_one_mark_in_any_hand(blank, path, hand):
    pupil = marked(filled(blank, path, "Ann", worked(first_board(blank), [(2, 2, 2)]), hand))
    assert [(task.score, task.follows_on, task.wrong) for task in pupil.tasks] == [
        (1, False, ()),
        (0, False, ("R7",)),
        *[(1, True, ())] * 3,
    ]
    assert (pupil.name, pupil.score, pupil.out_of, pupil.notes) == ("Ann", 4, 5, ())


def test_a_true_board_counts_after_a_wrong_one_and_a_second_slip_is_named_alone(blank, path):
    true, start = worked(first_board(blank)), first_board(blank)
    assert scores(filled(blank, path, "Ann", [start, *true[1:]])) == [0, 1, 1, 1, 1]
    twice = marked(filled(blank, path, "Ann", worked(start, [(1, 2, 2), (3, 6, 0)])))
    assert [task.wrong for task in twice.tasks] == [("K7",), (), ("B19",), (), ()]


def test_an_untouched_board_earns_nothing_and_nothing_follows_from_it(blank, path):
    true = worked(first_board(blank))
    assert scores(blank) == [0] * 5
    assert scores(filled(blank, path, "Ann", [true[0], None, 0 * true[0], true[3]])) == [1, 0, 0, 1, 0]


def test_an_untouched_board_is_right_where_the_true_one_is_empty(path):
    lifexl.export("o$bo$2bo!", path, 3, blank=True)
    assert scores(path) == [0, 1, 1]


@pytest.mark.parametrize("entry", [2, "?", "=1+", "#N/A", 0.5, "o"])
def test_anything_else_is_wrong_and_is_named_and_costs_one_mark(blank, path, entry):
    boards = worked(first_board(blank))
    row, column = np.argwhere(boards[0])[0]
    boards[0] = boards[0].astype(object)
    boards[0][row, column] = entry
    pupil = marked(filled(blank, path, "Ann", boards))
    assert (pupil.score, pupil.tasks[0].wrong) == (4, ("J7",))
    assert pupil.notes[0].startswith("in task 1, J7 holds")


def test_shading_that_covers_a_board_is_no_paint(blank, path):
    book = openpyxl.load_workbook(blank)
    for cell in (cell for number in range(1, 6) for row in named(book, f"LifeTask{number}") for cell in row):
        cell.fill = PatternFill("solid", fgColor="FFFFF2CC")
    book.save(path)
    assert not any(task.answered for task in marked(path).tasks)
    assert scores(filled(path, path, "Ann", worked(first_board(blank)), "paint")) == [1] * 5


def test_a_pupil_may_shade_the_dead_cells_or_paint_among_zeros(blank, path):
    grey, true = PatternFill("solid", fgColor="FFD9D9D9"), worked(first_board(blank))
    for live, dead in ((1, grey), (grey, 0)):
        assert scores(filled(blank, path, "Ann", [np.where(board, live, dead) for board in true])) == [1] * 5


@pytest.mark.parametrize(
    ("hand", "expected", "note"), [("digits", [0, 1, 1, 1, 1], "check any marks"), ("ones", [0] * 5, "earns nothing")]
)
def test_a_board_that_is_empty_too_soon_is_noted_once(blank, path, hand, expected, note):
    lone = np.pad([[1]], ((3, 3), (2, 3)))
    pupil = marked(filled(blank, path, "Ann", [lone, *[0 * lone] * 4], hand))
    assert [task.score for task in pupil.tasks] == expected
    assert [(text.startswith("in task 2"), note in text) for text in pupil.notes] == [(True, True)]


@pytest.mark.parametrize("world", [{"rule": "B36/S23", "wrap": "both"}, {"wrap": "x"}, {"rule": "B013/S2"}])
def test_the_worksheet_carries_its_rule_and_edges(path, tmp_path, world):
    lifexl.export(books.saved(tmp_path / "soup.xlsx", soup(7, 8)), path, blank=True, **world)
    assert scores(filled(path, path, "Ann", worked(soup(7, 8), [(3, 0, 0)], **world))) == [1, 1, 0, 1, 1]


def test_on_the_open_plane_the_cells_beyond_the_window_count(path, tmp_path):
    lifexl.new(book := tmp_path / "plane.xlsx", pattern="r-pentomino", size="6x6", wrap="open", gens=12)
    lifexl.export(book, path, blank=True)
    plane = set_life(np.pad(lifexl.reset(book).cells, 20), 12)
    true = [board[20:-20, 20:-20] for board in worked(plane)]
    assert not np.array_equal(true[-1], worked(first_board(path))[-1])
    assert scores(filled(path, path, "Ann", true)) == [1] * 5


def retype_everything(sheet):
    for cell in (cell for row in sheet.rows for cell in row if cell.data_type == "s" and cell.value != "Ann"):
        cell.value = "Sukupolvi"


def clear(sheet, address):
    for cell in (cell for row in sheet[address] for cell in row):
        cell.value = None


BY_OPENPYXL = {
    "renamed": (lambda sheet: setattr(sheet, "title", "Ann's 'work'"), "R7"),
    "scheme renamed": (lambda sheet: setattr(sheet.parent["LifeMarking"], "title", "Tabelle2"), "R7"),
    "row on top": (lambda sheet: sheet.insert_rows(1, 2), "R9"),
    "row in a board": (lambda sheet: sheet.insert_rows(7), "R8"),
    "row between boards": (lambda sheet: sheet.insert_rows(12), "R7"),
    "column first": (lambda sheet: sheet.insert_cols(1), "S7"),
    "column in a board": (lambda sheet: sheet.insert_cols(17), "S7"),
    "title deleted": (lambda sheet: sheet.delete_rows(1), "R6"),
    "translated": (lambda sheet: (retype_everything(sheet), sheet.insert_rows(4)), "R8"),
    "names deleted": (lambda sheet: sheet.parent.defined_names.clear(), "R7"),
    "margin cleared": (lambda sheet: clear(sheet, "A1:A30"), "R7"),
    "some rulers cleared": (lambda sheet: (clear(sheet, "A5:A8"), sheet.insert_rows(1)), "R8"),
    "margin deleted": (lambda sheet: sheet.delete_cols(1), "Q7"),
    "gap deleted": (lambda sheet: sheet.delete_cols(8), "Q7"),
    "sheet in front": (lambda sheet: setattr(sheet.parent, "active", sheet.parent.create_sheet("Mine", 0)), "R7"),
}


@pytest.mark.parametrize("change", BY_OPENPYXL)
def test_what_openpyxl_does_to_a_file_changes_no_mark(slipped, change):
    change, cell = BY_OPENPYXL[change]
    marks = lifexl.mark(books.edited(slipped, change))
    (pupil,) = marks.pupils
    assert (pupil.name, pupil.score, pupil.tasks[1].wrong, pupil.notes) == ("Ann", 4, (cell,), ())
    assert marks.mistakes == [(2, "R7", 1)]


def cut_and_paste(sheet):
    sheet.moveRange(sheet.getCellRangeByName("P30").CellAddress, sheet.getCellRangeByName("P5:U11").RangeAddress)


def shift_down(sheet):
    sheet.insertCells(sheet.getCellRangeByName("B4:U4").RangeAddress, "DOWN")


BY_LIBREOFFICE = {
    "saved": (lambda sheet: None, "R7"),
    "renamed": (lambda sheet: sheet.setName("Ann's work"), "R7"),
    "row on top": (lambda sheet: sheet.Rows.insertByIndex(0, 1), "R8"),
    "row in a board": (lambda sheet: sheet.Rows.insertByIndex(5, 2), "R9"),
    "column in a board": (lambda sheet: sheet.Columns.insertByIndex(16, 1), "S7"),
    "margin deleted": (lambda sheet: sheet.Columns.removeByIndex(0, 1), "Q7"),
    "board moved": (cut_and_paste, "R32"),
    "gap deleted": (lambda sheet: sheet.Columns.removeByIndex(7, 1), "Q7"),
    "cells shifted down": (shift_down, "R8"),
}


@pytest.mark.parametrize("change", BY_LIBREOFFICE)
def test_what_libreoffice_does_to_a_file_changes_no_mark(slipped, office, change):
    change, cell = BY_LIBREOFFICE[change]
    saved = office.convert(slipped, slipped.with_name("saved.xlsx"), lambda document: change(document.Sheets[0]))
    pupil = marked(saved)
    assert (pupil.name, pupil.score, pupil.tasks[1].wrong, pupil.notes) == ("Ann", 4, (cell,), ())


def test_libreoffices_own_kind_of_file_is_marked_with_a_note_about_paint(slipped, office):
    pupil = marked(office.convert(slipped, slipped.with_suffix(".ods")))
    assert (pupil.name, pupil.score, "paint cannot be seen" in pupil.notes[0]) == ("Ann", 4, True)


@pytest.mark.parametrize(
    ("change", "expected", "note"),
    [
        (lambda sheet: sheet.delete_rows(15), [1, 0, 0, 0, 0], "task 3 has no mark, because some of its cells"),
        (lambda sheet: sheet.cell(5, 2, 1), [1, 0, 1, 1, 1], "its first board has been changed"),
        (lambda sheet: (sheet.insert_rows(7), sheet.cell(7, 10, 1)), [1, 0, 1, 1, 1], "in task 1, entries in a row"),
        (
            lambda sheet: (sheet.parent.copy_worksheet(sheet), clear(sheet, "B13:U19")),
            [1, 0, 1, 1, 1],
            "it has 2 copies of the sheet, of which 'Handout Copy' was marked",
        ),
    ],
)
def test_what_may_bear_on_the_marks_is_noted(slipped, change, expected, note):
    assert scores(books.edited(slipped, change)) == expected
    assert marked(slipped).notes[0].startswith(note)


NAMES = ['=HYPERLINK("x")', "+1", "-Bo", "@me", "007", "1/2", 'O\'Neil, "Al"', "Zoë 李", "TRUE"]


def test_a_name_stays_text(blank, tmp_path, office):
    files = [filled(blank, tmp_path / f"{number}.xlsx", name, []) for number, name in enumerate(NAMES)]
    lifexl.mark(files, output=tmp_path / "marks.xlsx"), lifexl.mark(*files, output=tmp_path / "marks.csv")
    cells = openpyxl.load_workbook(tmp_path / "marks.xlsx").active["A"][1:-2]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))[1:-2]
    assert [row[0] for row in rows] == [*(f"'{name}" for name in NAMES[:4]), *NAMES[4:]]
    document = office.open(tmp_path / "marks.xlsx")
    assert [document.Sheets[0].getCellByPosition(0, row).String for row in range(1, len(NAMES) + 1)] == NAMES
    document.close(True)


def test_a_name_is_read_from_anywhere_on_its_line(blank, path):
    line = named(openpyxl.load_workbook(blank), "LifePupil")[0][0]
    typed = {line.offset(0, 1).coordinate: " Ann\n", line.offset(0, 3).coordinate: 7}
    assert (marked(blank).name, marked(books.typed(shutil.copyfile(blank, path), **typed)).name) == ("", "Ann 7")


def unmarkable(blank, folder):
    """Each file, and what its line says."""
    (folder / "empty.xlsx").touch()
    (folder / "text.xlsx").write_text("my dog ate it")
    (folder / "cut.xlsx").write_bytes(blank.read_bytes()[:3000])
    shutil.copyfile(blank.with_name("key.xlsx"), folder / "key.xlsx")
    for name, cell, value in (("changed", "A2", ":e30="), ("garbled", "A2", "é"), ("newer", "B1", 2)):
        book = openpyxl.load_workbook(blank)
        book["LifeMarking"][cell] = value
        book.save(folder / f"{name}.xlsx")
    books.edited(shutil.copyfile(blank, folder / "gone.xlsx"), lambda sheet: sheet.delete_rows(7, 9))
    causes = {"empty": "is empty", "text": "not a workbook", "cut": "cut.xlsx", "key": "is no worksheet"}
    return causes | {
        "changed": "been changed",
        "garbled": "been changed",
        "newer": "Upgrade",
        "gone": "cannot be found",
    }


def test_a_file_that_cannot_be_marked_gets_its_own_line(slipped, blank, tmp_path, run):
    causes = unmarkable(blank, tmp_path)
    outcome = run("mark", "*.xlsx", "missing.xlsx", "-o", "marks.csv")
    assert (outcome.status, outcome.err.count("Error: "), "Ann  4 of 5" in outcome.out) == (1, len(causes) + 1, True)
    rows = {row["File"]: row for row in csv.DictReader(Path("marks.csv").read_text("utf-8-sig").splitlines())}
    assert [name for name, cause in causes.items() if cause not in rows[f"{name}.xlsx"]["Notes"]] == []
    assert (rows["book.xlsx"]["Total"], rows["missing.xlsx"]["Total"]) == ("4", "")


def test_damage_anywhere_in_a_file_is_a_line_and_no_crash(slipped, tmp_path):
    rng, parts = random.Random(5), books.parts(slipped)
    for number in range(60):
        name = rng.choice([name for name in parts if "sheet" in name or "workbook" in name or "styles" in name])
        at, data = rng.randrange(len(parts[name])), parts[name]
        with zipfile.ZipFile(tmp_path / f"{number}.xlsx", "w") as damaged:
            for each, content in (
                parts | {name: data[:at] + rng.choice([b"", b"9", b"99999"]) + data[at + 1 :]}
            ).items():
                damaged.writestr(each, content)
    pupils = lifexl.mark(tmp_path, output=tmp_path / "marks.xlsx").pupils
    assert (len(pupils), {bool(pupil.error) for pupil in pupils}) == (61, {False, True})


def test_json_has_one_object_for_each_file(slipped, capsys):
    assert cli.run(["mark", str(slipped), "missing.xlsx", "--json"]) == 1
    pupil, failed = map(json.loads, capsys.readouterr().out.splitlines())
    assert pupil.pop("tasks")[1] == {"task": 2, "score": 0, "answered": True, "follows_on": False, "wrong": ["R7"]}
    assert pupil == {"file": str(slipped), "name": "Ann", "score": 4, "out_of": 5, "notes": []}
    assert (sorted(failed), "matches no file" in failed["error"]) == (["error", "file"], True)


def test_the_marks_replace_earlier_marks_and_never_a_pupils_file(slipped, blank, tmp_path, run):
    for _ in range(2):
        assert run("mark", "*.xlsx", "-o", "marks.xlsx").out.count(".xlsx") == 1
    (tmp_path / "bad.xlsx").write_text("damaged")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for arguments in (("*.xlsx", "book.xlsx"), (blank, "book.xlsx"), ("*.xlsx", "bad.xlsx"), ("*.xlsx", "marks.txt")):
        assert run("mark", arguments[0], "-o", arguments[1], "--force").status == 2
    assert "was not written" in run("mark", "bad.xlsx", "-o", "marks.xlsx").err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_each_worksheet_in_a_pile_has_its_own_table(slipped, blank, tmp_path):
    lifexl.export("toad", other := tmp_path / "toad.xlsx", 2, blank=True)
    marks = lifexl.mark(other, slipped, blank, output=(out := tmp_path / "marks.xlsx"))
    assert "2 different worksheets" in marks.notes[0]
    assert [(sheet.max_row, sheet.max_column) for sheet in openpyxl.load_workbook(out)] == [(5, 10), (4, 7)]


def test_the_open_xml_sdk_finds_no_fault(blank, slipped, tmp_path):
    lifexl.mark(slipped, "missing.xlsx", output=tmp_path / "marks.xlsx")
    validator.assert_valid(blank), validator.assert_valid(tmp_path / "marks.xlsx")


def manual_command(name):
    (line,) = re.findall(rf"(?m)^lifexl ({name} .*)", (needs.ROOT / "docs/teachers.md").read_text("utf-8"))[:1]
    return shlex.split(line)


def test_the_whole_job_from_the_manuals_commands(run, tmp_path, office):
    """Thirty pupils, each with known slips, a hand of their own, and something done to the file."""
    make, mark = manual_command("export"), manual_command("mark")
    assert run(*make).status == 0
    (folder := tmp_path / "class").mkdir()
    rng, start, expected, slipped_on = random.Random(20), first_board(make[2]), {}, Counter()
    while len(expected) < 30:
        number, tasks = len(expected), rng.sample(range(1, 6), rng.randrange(3))
        slips = [(task, rng.randrange(2, 4), rng.randrange(2, 4)) for task in tasks]
        boards, true = worked(start, slips), worked(start)
        if any(not board.any() for board in boards) or any(
            np.sum(boards[t - 1] != true[t - 1]) < 2 for t in sorted(tasks)[1:]
        ):
            continue  # a board that died could be left untouched, and a second slip could undo the first
        name, hand = None if number % 10 == 9 else f"Pupil {number}", list(HANDS)[number % len(HANDS)]
        change = [None, *(change for change, _ in BY_OPENPYXL.values())][number % 7]
        path = filled(make[2], folder / f"{number:02}.xlsx", name, boards, hand, change if number % 5 else None)
        if number % 5 == 0:
            change = list(BY_LIBREOFFICE.values())[number // 5][0]
            office.convert(path, tmp_path / "saved.xlsx", lambda book, change=change: change(book.Sheets[0])).replace(
                path
            )
        expected[str(path.relative_to(tmp_path))] = (
            name,
            *(int(task not in tasks) for task in range(1, 6)),
            5 - len(tasks),
        )
        slipped_on.update(named(openpyxl.load_workbook(make[2]), f"LifeTask{t}")[r][c].coordinate for t, r, c in slips)
    before = {file: file.read_bytes() for file in folder.iterdir()}

    outcome = run(*mark)
    assert (outcome.status, outcome.err, {file: file.read_bytes() for file in folder.iterdir()}) == (0, "", before)
    recalculated = office.convert(
        books.edited(shutil.copyfile(mark[-1], tmp_path / "bare.xlsx"), str), tmp_path / "again.xlsx"
    )
    for table in (mark[-1], recalculated):
        _, *pupils, totals, _ = openpyxl.load_workbook(table, data_only=True).active.values
        assert {row[1]: (row[0], *row[2:8]) for row in pupils} == expected
        assert list(totals[2:8]) == [sum(row[column] for row in expected.values()) for column in range(1, 7)]
    assert {cell: count for _, cell, count in lifexl.mark(folder).mistakes} == slipped_on
    assert f"({max(slipped_on.values())})" in outcome.out.splitlines()[-1].split(",")[1]

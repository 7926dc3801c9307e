"""Marking files that pupils have changed or damaged, and the table of marks."""

import csv
import json
import random
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

import lifexl
from lifexl import cli
from tests.support import books, validator
from tests.support.pupils import filled, first_board, marked, named, scores, worked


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
    [({"C3": "Bob"}, "Bob"), ({"B3": "Name: Bob Li"}, "Bob Li"), ({"B3": "Nom de l'élève :"}, "book"), ({}, "book")],
)
def test_a_name_typed_short_of_its_line_is_read(blank, path, typed, name):
    assert marked(books.typed(filled(blank, path, None, []), **typed)).name == name


@pytest.fixture
def slipped(blank, path):
    """Ann's, with one slip in task 2, at R7."""
    return filled(blank, path, "Ann", worked(first_board(blank), [(2, 2, 2)]))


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


def test_in_an_ods_typed_work_is_marked_and_painted_work_is_not(slipped, blank, office, tmp_path):
    true = worked(first_board(blank))
    painted = filled(blank, tmp_path / "painted.xlsx", "Bo", true, "paint")
    mixed, unfinished = (
        filled(start, tmp_path / f"{n}.xlsx", n, true[:2]) for start, n in ((painted, "Cy"), (blank, "Di"))
    )
    files = [office.convert(path, path.with_suffix(".ods")) for path in (slipped, painted, mixed, unfinished)]
    ann, bo, cy, di = lifexl.mark(files, output=tmp_path / "marks.csv").pupils
    assert (ann.name, ann.score, ann.notes, bo.name, bo.out_of, di.score) == ("Ann", 4, (), "Bo", 0, 2)
    assert ("task 1 may be painted" in bo.error, "task 3 may be painted" in cy.error) == (True, True)
    *_, whole = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))[:5]
    assert (whole["Name"], whole["Total"], whole["Out of"]) == ("Whole class", "6", "10")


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
    cells = openpyxl.load_workbook(tmp_path / "marks.xlsx").active["A"][1 : len(NAMES) + 1]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    rows = list(csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))[1 : len(NAMES) + 1]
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
    for name, cell, value in (("changed", "A2", ":e30="), ("garbled", "A2", "é"), ("newer", "B1", 3)):
        book = openpyxl.load_workbook(blank)
        book["LifeMarking"][cell] = value
        book.save(folder / f"{name}.xlsx")
    books.edited(shutil.copyfile(blank, folder / "gone.xlsx"), lambda sheet: sheet.delete_rows(7, 9))
    causes = {"empty": "is empty", "text": "not a workbook", "cut": "cut short", "key": "is no worksheet"}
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
    wrong = {"wrong": ["R7"], "reasons": ["had 4 neighbours, so it stays dead"]}
    assert pupil.pop("tasks")[1] == {"task": 2, "score": 0, "answered": True, "follows_on": False, **wrong}
    assert pupil == {"file": str(slipped), "name": "Ann", "score": 4, "out_of": 5, "notes": []}
    assert (sorted(failed), "matches no file" in failed["error"]) == (["error", "file", "name"], True)


def test_the_marks_replace_earlier_marks_and_never_a_pupils_file(slipped, blank, tmp_path, run):
    for _ in range(2):
        assert run("mark", "*.xlsx", "-o", "marks.xlsx").out.count(".xlsx") == 1
    (tmp_path / "bad.xlsx").write_text("damaged")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for arguments in (("*.xlsx", "book.xlsx"), (blank, "book.xlsx"), ("*.xlsx", "bad.xlsx"), ("*.xlsx", "marks.txt")):
        assert run("mark", arguments[0], "-o", arguments[1], "--force").status == 2
    assert "was not written" in run("mark", "bad.xlsx", "-o", "marks.xlsx").err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_different_worksheets_share_one_table(slipped, blank, tmp_path):
    lifexl.export("toad", other := tmp_path / "toad.xlsx", 2, blank=True)
    marks = lifexl.mark(other, slipped, blank, output=(out := tmp_path / "marks.xlsx"))
    assert "2 different worksheets" in marks.notes[0]
    (sheet,) = openpyxl.load_workbook(out, data_only=True)
    assert [row[2:9] for row in sheet.values][1:5] == [
        (0, 0, None, None, None, 0, 2),
        (1, 0, 1, 1, 1, 4, 5),
        (0, 0, 0, 0, 0, 0, 5),
        (1, 0, 1, 1, 1, 4, 12),
    ]


def test_each_cell_of_the_marks_shows_whole(slipped, tmp_path, office):
    """LibreOffice is asked how high each row would have to be."""
    long = tmp_path / "Maximilian Featherstonehaugh-Cholmondeley_1234567_assignsubmission_file/my worksheet (1).xlsx"
    long.parent.mkdir()
    books.typed(shutil.copyfile(slipped, long), B5=1, E3=None, J7="?", K13="?")
    lifexl.mark(slipped, long, "missing.xlsx", output=tmp_path / "marks.xlsx")
    document = office.open(tmp_path / "marks.xlsx")
    rows = [document.Sheets[0].Rows.getByIndex(index) for index in range(5)]
    heights = [row.Height for row in rows]
    for row in rows:
        row.OptimalHeight = True
    needed = [row.Height for row in rows]
    document.close(True)
    assert all(has >= needs for has, needs in zip(heights, needed, strict=True)) and needed[2] > 2 * needed[0]


def test_the_open_xml_sdk_finds_no_fault(blank, slipped, tmp_path):
    (tmp_path / "names.txt").write_text("Ann\nBo")
    made = lifexl.assign(tmp_path / "names.txt", tmp_path / "class")
    marks = lifexl.mark(slipped, "missing.xlsx", output=tmp_path / "marks.xlsx", feedback=tmp_path / "feedback")
    for file in (blank, tmp_path / "marks.xlsx", made.files[1], made.key):
        validator.assert_valid(Path(file))
    validator.assert_no_new_errors(slipped, Path(marks.pupils[0].feedback))

"""A class's files as folders and as platforms' zips: who is found, what they are called, and what is left out."""

import io
import os
import zipfile
from pathlib import Path

import pytest

import lifexl
from lifexl.classwork.marking import collecting
from tests.support.pupils import filled, first_board, worked

# Where each platform puts the files of Ann Lee and Zoë Kim, and the names that they should get.
NAMES = ["Ann Lee", "Zoë Kim"]
LAYOUTS = {
    "moodle": ("{name}_10{n}_assignsubmission_file/worksheet.xlsx", NAMES),
    "older moodle": ("{name}_10{n}_assignsubmission_file_/my work.xlsx", NAMES),
    "flat moodle": ("{name}_10{n}_assignsubmission_file_worksheet.xlsx", NAMES),
    "blind moodle": ("Participant_10{n}_assignsubmission_file/worksheet.xlsx", ["Participant 100", "Participant 101"]),
    "canvas": ("{sortable}_34093{n}_20849028{n}_worksheet-1.xlsx", ["kimzoë", "leeann"]),
    "late canvas": ("{sortable}_LATE_34093{n}_20849028{n}_life_2026_1_2.xlsx", ["kimzoë", "leeann"]),
    "anonymous canvas": ("anon_aB{n}_20849028{n}_worksheet.xlsx", ["anon aB0", "anon aB1"]),
    "classroom": ("Life homework/{name} - Life homework.xlsx", NAMES),
    "forms": ("Life homework - {name}.xlsx", NAMES),
    "copies": ("Copy of {name} - worksheet (1).xlsx", NAMES),
    "teams": ("9B - Student Work/Submitted files/{name}/Life homework/Version 1/worksheet.xlsx", NAMES),
    "teams in spanish": ("{name}/Tarea/Versión 2/hoja.xlsx", NAMES),
    "only versions": ("class/{name}/Version 1/worksheet.xlsx", NAMES),
    "folders": ("{name}/homework/sheet{n}.xlsx", NAMES),
    "deep": ("2026/9B/life/{name}/a/b/c/worksheet.xlsx", NAMES),
    "flat": ("{name}.xlsx", NAMES),
}


@pytest.fixture(scope="module")
def work(blank, tmp_path_factory):
    """The bytes of nameless worksheets, by their scores."""
    path, true = tmp_path_factory.mktemp("work") / "work.xlsx", worked(first_board(blank))
    return [filled(blank, path, None, true[:score]).read_bytes() for score in range(6)]


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def handed_in(folder, files, as_zip=True):
    if as_zip:
        (folder / "class.zip").write_bytes(zipped(files))
        return folder / "class.zip"
    for name, data in files.items():
        (folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "class" / name).write_bytes(data)
    return folder / "class"


def results(*paths, **options):
    return [(pupil.name, None if pupil.error else pupil.score) for pupil in lifexl.mark(*paths, **options).pupils]


@pytest.mark.parametrize("as_zip", [True, False], ids=["zip", "folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.sampled_on_windows("teams", "folders")
def test_each_pupil_is_named_without_the_platforms_additions(tmp_path, work, layout, as_zip):
    pattern, expected = LAYOUTS[layout]
    sortable = ["".join(reversed(name.lower().split())) for name in NAMES]
    files = {pattern.format(name=NAMES[n], sortable=sortable[n], n=n): work[n + 1] for n in (0, 1)}
    marks = lifexl.mark(handed_in(tmp_path, files, as_zip))
    assert ([pupil.name for pupil in marks.pupils], {pupil.score for pupil in marks.pupils}) == (expected, {1, 2})
    assert marks.notes == ()


@pytest.mark.parametrize("layout", ["moodle", "forms", "classroom", "teams", "folders", "flat"])
def test_so_is_a_pupil_who_is_alone(tmp_path, work, layout):
    name = LAYOUTS[layout][0].format(name="Ann Lee", n=0).replace("Life homework", "worksheet")
    assert results(handed_in(tmp_path, {name: work[3]})) == [("Ann Lee", 3)]


@pytest.mark.parametrize(
    "names",
    [
        {"Ann.xlsx": "Ann", "Bo.xlsx": "Bo", "Cy.xlsx": "Cy", "late/Di.xlsx": "Di", "late/Ed.xlsx": "Ed"},
        {"7A/Ann.xlsx": "Ann", "7A/Bo.xlsx": "Bo", "7B/Cy.xlsx": "Cy"},
        {"Ann/glider.xlsx": "Ann", "Ann/toad.xlsx": "Ann", "Bo/life.xlsx": "Bo", "Bo/more toad.xlsx": "Bo"},
        {"Ann/HW/Version 1/a.xlsx": "Ann", "Ann/HW2/Version 1/toad.xlsx": "Ann", "Bo/HW/Version 1/a.pdf": "Bo"},
        {"Ann/HW/Version 1/a.xlsx": "Ann", "Ann/HW/Version 2/photo.jpg": None},
        {"Ann_1_assignsubmission_file/a.xlsx": "Ann", "Ann_1_assignsubmission_onlinetext/onlinetext.html": None},
    ],
)
def test_a_mixed_layout_gives_each_pupil_their_own_rows(tmp_path, work, path, names):
    lifexl.export("toad", path, blank=True)
    files = {name: path.read_bytes() if "toad" in name else work[1] for name in names}
    assert [name for name, _ in results(handed_in(tmp_path, files))] == list(filter(None, names.values()))


def test_folders_for_groups_name_no_pupil_and_a_typed_name_wins(tmp_path, work, blank, path):
    files = {"9A/ann.xlsx": work[1], "9A/bo.xlsx": work[2], "9B/cy.xlsx": work[3], "9B/di.xlsx": work[4]}
    files["9B/e.xlsx"] = filled(blank, path, "Ed", []).read_bytes()
    assert results(handed_in(tmp_path, files)) == [("ann", 1), ("bo", 2), ("cy", 3), ("di", 4), ("Ed", 0)]


@pytest.mark.parametrize("as_zip", [True, False], ids=["zip", "folder"])
def test_the_last_version_counts_and_every_file_that_is_left_out_is_named(tmp_path, work, as_zip):
    files = {
        f"Submitted files/Ann/Life/Version {n}/worksheet.xlsx": work[score] for n, score in ((1, 5), (9, 1), (10, 3))
    }
    files |= {
        "Submitted files/Bo/Life/Version 1/worksheet.xlsx": work[2],
        "Working files/Bo/Life/worksheet.xlsx": work[4],
    }
    files |= {f"Submitted files/Bo/Life/Version 1/photo{number}.jpg": b"x" for number in range(7)}
    litter = {
        "__MACOSX/._a.xlsx": b"x",
        "Submitted files/.DS_Store": b"x",
        "Submitted files/Bo/Life/Version 1/~$worksheet.xlsx": b"x",
    }
    files["Submitted files/Cy/Life/Version 1/work.numbers"] = b"x"
    marks = lifexl.mark(handed_in(tmp_path, files | litter, as_zip), output=tmp_path / "marks.csv")
    assert [(pupil.name, pupil.score, bool(pupil.error)) for pupil in marks.pupils] == [
        ("Ann", 3, False),
        ("Bo", 2, False),
        ("Cy", 0, True),
    ]
    table = (tmp_path / "marks.csv").read_text("utf-8-sig").replace(os.sep, "/")
    assert [name for name in files | litter if name not in table] == list(litter)


def test_a_pupils_own_zip_is_opened_and_nothing_is_written(tmp_path, work):
    inner = zipped({"my stuff/worksheet.xlsx": work[4]})
    files = {"leeann_12_34_work.zip": inner, "../../kimbo_56_78_a.xlsx": work[1], "/C:/moecy_9_10_b.zip": work[2]}
    before = list(tmp_path.parent.rglob("*")), (path := handed_in(tmp_path, files))
    assert sorted(results(path)) == [("kimbo", 1), ("leeann", 4), ("moecy", 2)]
    assert {*tmp_path.parent.rglob("*")} == {*before[0], path}
    lifexl.mark(path, feedback=tmp_path / "back")
    assert sorted(os.listdir(tmp_path / "back")) == [
        "kimbo_56_78_a.xlsx",
        "leeann_12_34_worksheet.xlsx",
        "moecy_9_10_worksheet.xlsx",
    ]


@pytest.mark.parametrize(
    "spelled", ["Zoë".encode(), "Zoe\u0308".encode(), "Zoë".encode("cp437")], ids=["utf-8", "macOS", "Windows"]
)
def test_a_name_in_a_zip_that_does_not_state_its_encoding(tmp_path, work, spelled):
    stand_in = b"@" * len(spelled)
    data = zipped({f"{stand_in.decode()}\\worksheet.xlsx": work[1]}).replace(stand_in + b"\\", spelled + b"\\")
    (tmp_path / "class.zip").write_bytes(data.replace(stand_in + b"/", spelled + b"/"))
    assert results(tmp_path / "class.zip") == [("Zoë", 1)]


def test_a_bad_zip_of_one_pupils_does_not_stop_the_class(tmp_path, work):
    deep = zipped({"a.zip": zipped({"b.zip": zipped({"c.xlsx": work[5]})})})
    files = {"Ann/a.xlsx": work[2], "Bo/a.zip": zipped({"a.xlsx": work[1]})[:200], "Cy/a.zip": deep, "Di/a.xlsx": b""}
    ann, *others = lifexl.mark(handed_in(tmp_path, files)).pupils
    causes = {"Bo": "cut short", "Cy": "3 zips inside each other", "Di": "is empty"}
    assert (ann.score, {pupil.name: causes[pupil.name] in pupil.error for pupil in others}) == (
        2,
        dict.fromkeys(causes, True),
    )


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MOST_FILES", 1, "files in a zip"), ("MOST_BYTES_EACH", 99, "100 MB"), ("MOST_BYTES_UNZIPPED", 99, "1 GB")],
)
def test_a_zip_past_a_limit_is_not_unzipped(tmp_path, work, monkeypatch, run, limit, value, cause):
    handed_in(tmp_path, {"a.xlsx": work[1], "b.xlsx": work[2]})
    monkeypatch.setattr(collecting, limit, value)
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    outcome = run("mark", "class.zip", "-o", "marks.xlsx", "--feedback", "back")
    assert (outcome.status, cause in outcome.err, os.listdir()) == (1, True, ["class.zip"])


def test_damage_anywhere_in_a_zip_is_a_line_and_no_crash(tmp_path, work):
    data, outcomes = zipped({"Ann/a.xlsx": work[1]}), set()
    for at in [*range(60), *range(len(data) - 80, len(data))]:
        (tmp_path / "class.zip").write_bytes(data[:at] + bytes([data[at] ^ (1, 12, 255)[at % 3]]) + data[at + 1 :])
        try:
            outcomes.update(score for _, score in results(tmp_path / "class.zip"))
        except lifexl.UsageError as error:
            assert "nothing to mark" in str(error)
    assert outcomes == {1, None}


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege on Windows")
def test_a_link_to_a_folder_is_followed_once_and_a_hidden_folder_is_named(tmp_path, work):
    folder = handed_in(tmp_path, {"Ann/a.xlsx": work[1], "Bo/a.xlsx": work[2], ".old/Cy/a.xlsx": work[3]}, as_zip=False)
    (folder / "Ann/loop").symlink_to(folder)
    (folder / "Bo").rename(tmp_path / "elsewhere")
    (folder / "Bo").symlink_to(tmp_path / "elsewhere")
    assert results(folder, folder / "Ann/a.xlsx") == [("Ann", 1), ("Bo", 2)]
    assert str(folder / ".old") in lifexl.mark(folder).notes[0]


def test_identical_files_and_slips_are_pointed_out_and_change_no_mark(tmp_path, work, blank, path):
    def slipped(name, *slips, hand="digits"):
        return filled(blank, path, name, worked(first_board(blank), slips), hand).read_bytes()

    files = dict.fromkeys(["Ann.xlsx", "Bo.xlsx"], work[4]) | dict.fromkeys(["Cy.xlsx", "Di.xlsx"], work[0])
    files |= {"e.xlsx": slipped("Ed", (2, 2, 2)), "f.xlsx": slipped("Fay", (2, 2, 2), (5, 0, 0), hand="ticks")}
    files |= {"g.xlsx": slipped("Gus"), "h.xlsx": slipped("Hal"), "i.xlsx": slipped("Ivy", (2, 6, 0))}
    marks = lifexl.mark(handed_in(tmp_path, files))
    assert marks.notes == (
        "Ann and Bo handed in identical files",
        "Ed and Fay have identical slips in task 2, which may be chance",
    )
    assert [pupil.score for pupil in marks.pupils] == [4, 4, 0, 0, 4, 3, 5, 5, 4]


def test_a_pupil_who_hands_in_anothers_worksheet_keeps_their_own_row(tmp_path, path):
    (tmp_path / "names.txt").write_text("Ann Lee\nBo Kim\nCy Moe")
    anns = lifexl.assign(tmp_path / "names.txt", tmp_path / "set", seed=1).files[0]
    done = {name: filled(anns, path, name, worked(first_board(anns))).read_bytes() for name in ("Ann Lee", "Cy Moe")}
    files = {
        "leeann_1_2_a.xlsx": done["Ann Lee"],
        "kimbo_3_4_a.xlsx": done["Ann Lee"],
        "moecy_5_6_a.xlsx": done["Cy Moe"],
    }
    marks = lifexl.mark(handed_in(tmp_path, files), feedback=tmp_path / "back")
    assert [(pupil.name, pupil.notes, Path(pupil.feedback).name[:5]) for pupil in marks.pupils] == [
        ("kimbo", ("this worksheet was made for Ann Lee",), "kimbo"),
        ("Ann Lee", (), "leean"),
        ("Cy Moe", ("this worksheet was made for Ann Lee",), "moecy"),
    ]
    assert marks.notes[1] == "kimbo, Ann Lee and Cy Moe each have the worksheet that was made for Ann Lee"
    assert results(handed_in(tmp_path, {"kimbo_3_4_a.xlsx": done["Ann Lee"]})) == [("kimbo", 5)]
    assert results(handed_in(tmp_path, {"anon_x1_4_a.xlsx": done["Ann Lee"]})) == [("Ann Lee", 5)]
    folders = dict.fromkeys(["Ann Lee/Ann Lee.xlsx", "Bo Kim/Ann Lee.xlsx"], done["Ann Lee"])
    assert results(handed_in(tmp_path, folders)) == [("Ann Lee", 5), ("Bo Kim", 5)]

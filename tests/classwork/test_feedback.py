"""What each pupil gets back, what the class summary says, and the teacher's whole job."""

import csv
import os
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

import lifexl
from tests.support import books, needs
from tests.support.life import set_life, soup
from tests.support.pupils import HANDS, filled, first_board, named, neighbours, worked
from workbooks.source.lessons import LESSONS


def ringed(path):
    sheet = next(sheet for sheet in openpyxl.load_workbook(path) if sheet.title in ("Handout", "Questions"))
    reds = (
        cell
        for row in sheet.rows
        for cell in row
        if (top := cell.border.top) and top.color and top.color.rgb == "FFDC2626"
    )
    return {cell.coordinate for cell in reds}


def lines(path):
    return [cell.value for cell in openpyxl.load_workbook(path).active["B"] if cell.value]


def explained(path):
    return dict(match.groups() for line in lines(path) if (match := re.fullmatch(r"•  Row .* \((\w+)\) (.*)\.", line)))


def reason(before, row, column):
    count, after = neighbours(before, row, column), set_life(before)[row, column]
    fate = [["stays dead", "is born"], ["dies", "survives"]][before[row, column]][after]
    return f"had {count} neighbour{'s' * (count != 1)}, so it {fate}"


def work_in(path):
    sheets = openpyxl.load_workbook(path).worksheets
    cells = [cell for sheet in sheets if not sheet.title.startswith("Feedback") for row in sheet.rows for cell in row]
    return {
        (cell.parent.title, cell.coordinate): (getattr(cell.value, "text", cell.value), cell.fill.fgColor.rgb)
        for cell in cells
    }


def counting_itself(board):
    return set_life(board, rule="B3/S12")


def in_place(board):
    board = board.copy()
    for row, column in np.ndindex(board.shape):
        board[row, column] = neighbours(board, row, column) in ((3,), (2, 3))[board[row, column]]
    return board


def without_corners(board):
    around = np.pad(board, 1)
    counts = around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:]
    return ((counts == 3) | (board == 1) & (counts == 2)).astype(np.uint8)


def misworked(start, way, gens=5):
    return [start := way(start) for _ in range(gens)]


def test_a_pupil_gets_their_own_file_back_with_the_wrong_cells_ringed_and_explained(blank, path, tmp_path):
    def personal(sheet):
        sheet.insert_rows(7)
        sheet.parent.create_sheet("Feedback")["A1"] = "It was fun"

    boards = worked(first_board(blank), [(2, 2, 2), (2, 3, 3)])
    before = filled(blank, path, "Ann", boards, "paint", personal).read_bytes()
    (pupil,) = lifexl.mark(path, feedback=tmp_path / "back").pupils
    assert (pupil.feedback, path.read_bytes()) == (str(tmp_path / "back/book.xlsx"), before)
    assert explained(pupil.feedback) == {"R8": reason(boards[0], 2, 2), "S9": reason(boards[0], 3, 3)}
    assert (ringed(pupil.feedback), work_in(pupil.feedback)) == ({"R8", "S9"}, work_in(path))
    book = openpyxl.load_workbook(pupil.feedback)
    assert ([sheet.title for sheet in book if sheet.sheet_view.tabSelected], book["Feedback"]["A1"].value) == (
        ["Feedback 2"],
        "It was fun",
    )
    assert lines(pupil.feedback)[0] == f"Your mark: {pupil.score} of 5"


def test_feedback_that_is_corrected_and_handed_in_again_loses_its_old_rings_and_words(blank, path, tmp_path):
    start = first_board(blank)
    filled(blank, path, "Ann", misworked(start, counting_itself))
    (first,) = lifexl.mark(path, feedback=tmp_path / "back").pupils
    filled(first.feedback, path, "Ann", worked(start, [(5, 0, 0)]))
    (second,) = lifexl.mark(path, feedback=tmp_path / "back").pupils
    assert (ringed(second.feedback), list(explained(second.feedback))) == ({"P13"}, ["P13"])
    assert openpyxl.load_workbook(second.feedback).sheetnames == ["Handout", "LifeMarking", "Feedback"]


def test_feedback_is_never_marked_as_work_and_never_replaces_it(blank, path, run):
    before = filled(blank, path, "Ann", [1]).read_bytes()
    for _ in range(2):
        outcome = run("mark", ".", "-o", "marks.xlsx", "--feedback", "back")
        assert (outcome.status, outcome.out.count("Ann")) == (0, 1)
    assert "left out as made by lifexl" in outcome.err
    outcome = run("mark", path, "-o", "other.xlsx", "--feedback", ".", "--force")
    assert ("would replace it" in outcome.err, path.read_bytes(), os.path.exists("other.xlsx")) == (True, before, False)


def test_the_marks_and_the_feedback_are_saved_together_or_not_at_all(blank, path, run):
    filled(blank, path, "Ann", [1])
    Path("marks.csv").write_text("mine")
    assert (run("mark", path, "-o", "marks.csv", "--feedback", "back").status, os.path.exists("back")) == (1, False)


def test_a_lessons_feedback_rings_numbers_and_boards(path, tmp_path):
    questions = LESSONS["lesson-1-rules"]().questions
    answers = [np.copy(question.answer) for question in questions]
    answers[0], answers[1][0, 0], answers[3][0, 0], answers[4] = 9, 1, 1, None
    filled(needs.ROOT / "workbooks/lesson-1-rules.xlsx", path, "Ann", answers)
    (pupil,) = lifexl.mark(path, feedback=tmp_path / "back").pupils
    wrong = [task.wrong[0] for task in pupil.tasks if task.wrong]
    assert explained(pupil.feedback) == {wrong[1]: reason(questions[1].picture.cells, 0, 0), wrong[2]: "should be dead"}
    assert (set(wrong) <= ringed(pupil.feedback), lines(pupil.feedback)[0]) == (True, "Your mark: 5 of 9")
    assert work_in(pupil.feedback) == work_in(path)


@pytest.mark.parametrize(
    ("world", "cells", "reasons"),
    [
        ({"rule": "/2/3"}, "2o!", {"had 1 neighbour, so it dies, and becomes 2", "was dying, as a 2, so it becomes 0"}),
        ({"rule": "B2i/S"}, "obo!", {"had 2 neighbours, placed so that it is born"}),
        ({"rule": "B1/SH"}, "o!", {"had 1 neighbour, so it is born", "had 0 neighbours, so it stays dead"}),
    ],
)
def test_the_reasons_are_in_the_terms_of_any_rule(path, world, cells, reasons):
    lifexl.export(cells, path, 2, size="5x5", blank=True, **world)
    first = lifexl.evolve(first_board(path), 1, world["rule"])
    tries = ([1 + 0 * first], [0 * first], [first, first])
    found = {
        text
        for boards in tries
        for task in lifexl.mark(filled(path, path.with_name("a.xlsx"), "", boards)).pupils[0].tasks
        for text in task.reasons
    }
    assert reasons <= found


@pytest.mark.parametrize(
    ("way", "what"),
    [
        (counting_itself, "Counting the cell itself"),
        (in_place, "Using cells that had already changed"),
        (without_corners, "Leaving out the corners"),
        (lambda board: set_life(board, wrap="both"), "Mistaking the edges"),
        (lambda board: set_life(board, rule="B/S23"), "Missed births"),
        (lambda board: set_life(board, rule="B3/S2345678"), "Cells kept alive with too many neighbours"),
        (lambda board: set_life(board, rule="B3/S0123"), "Cells kept alive with too few neighbours"),
        (lambda board: set_life(board, rule="B3/S3"), "Cells killed that should survive"),
        (lambda board: set_life(board, rule="B34/S23"), "Births with the wrong number of neighbours"),
        (lambda board: 1 - board, "Boards that do not come from the one before"),
    ],
)
def test_the_summary_names_a_habit_in_the_rules_terms(path, tmp_path, way, what):
    lifexl.export(books.saved(tmp_path / "soup.xlsx", soup(8, 8)), path, 3, blank=True)
    mistakes = lifexl.mark(filled(path, path, "Ann", misworked(soup(8, 8), way, 3))).mistakes
    assert [(mistake.what, mistake.pupils) for mistake in mistakes] == [(what, 1)]


def manual_command(name):
    (line,) = re.findall(rf"(?m)^lifexl ({name} .*)", (needs.ROOT / "docs/teachers.md").read_text("utf-8"))[:1]
    return shlex.split(line)


def pupils_boards(number, start, rng):
    """Return a pupil's boards, and the slips that they were given: a missed birth, or a crowded cell kept alive."""
    if number % 10 == 7:
        return misworked(start, counting_itself), None
    boards, slips = [start], []
    for task in range(1, 6):
        before, board = boards[-1], set_life(boards[-1])
        crowded = [cell for cell in np.argwhere(before).tolist() if neighbours(before, *cell) > 3]
        cells = crowded if number % 2 else np.argwhere(board > before).tolist()
        if cells and len(slips) < number % 3 and board.sum() > 3 and rng.random() < 0.7:
            row, column = rng.choice(cells)
            board[row, column] ^= 1
            slips.append((task, row, column))
        boards.append(board)
    return boards[1:], slips


def expected_marks(start, boards):
    """The contract, written again: a score for each board, and the board before it that its reasons must come from."""
    true, own, is_on_track = start, start, True
    for board in boards:
        sources = sorted([true, own], key=lambda source: (set_life(source) != board).sum())
        if not is_on_track and np.array_equal(set_life(sources[0]), board):
            sources = [true]
        right = set_life(sources[0])
        count = (right != board).sum()
        yield int(count == 0), sources[0], np.argwhere(right != board).tolist()
        is_on_track = count == 0 or (is_on_track and count <= max(2, right.sum() / 2))
        true, own = set_life(true), board


def test_the_whole_job_from_the_manuals_commands(run, tmp_path, office):
    """Thirty pupils, each with known slips or a misunderstanding, a hand of their own, and perhaps LibreOffice."""
    assign, mark, rng = manual_command("assign"), manual_command("mark"), random.Random(20)
    names = [f"Pupil {chr(0x3B1 + number)}{number:02}" for number in range(30)]
    Path(assign[1]).write_text("\n".join(names), "utf-8")
    assert run(*assign, "--seed", 5).status == 0
    scores, reasons, habits, handed_in = {}, {}, Counter(), {}
    with zipfile.ZipFile(mark[1], "w") as archive:
        for number, name in enumerate(names):
            blank = Path(assign[2], f"{name}.xlsx")
            start, book = first_board(blank), openpyxl.load_workbook(blank)
            (boards, slips), hand = pupils_boards(number, start, rng), list(HANDS)[number % len(HANDS)]
            boards = [board if board.any() or hand == "digits" else 0 for board in boards]
            path = filled(blank, tmp_path / f"{number}.xlsx", None if number % 4 == 0 else name, boards, hand)
            if number % 6 == 0:
                path = office.convert(path, tmp_path / f"saved{number}{'.ods' if number == 12 else '.xlsx'}")
            archive.write(path, f"{name}_{4000 + number}_assignsubmission_file/{name}{path.suffix}")
            verdicts = list(expected_marks(start, [board + 0 * start for board in boards]))
            scores[name], handed_in[name] = [score for score, *_ in verdicts], path
            assert slips is None or scores[name] == [
                int(task not in {slip[0] for slip in slips}) for task in range(1, 6)
            ]
            reasons[name] = {
                named(book, f"LifeTask{task}")[row][column].coordinate: reason(before, row, column)
                for task, (_, before, wrong) in enumerate(verdicts, 1)
                for row, column in wrong
            }
            slip = "Cells kept alive with too many neighbours" if number % 2 else "Missed births"
            habits.update(["Counting the cell itself"] if slips is None else [slip] * bool(slips))
    before = Path(mark[1]).read_bytes()

    outcome = run(*mark)
    assert (outcome.status, outcome.err, Path(mark[1]).read_bytes()) == (0, "", before)
    assert {what: int(count) for what, count in re.findall(r"(?m)^  (.*): (\d+) pupil", outcome.out)} == habits
    table = mark[mark.index("-o") + 1]
    recalculated = office.convert(
        books.edited(shutil.copyfile(table, tmp_path / "bare.xlsx"), str), tmp_path / "again.xlsx"
    )
    assert run(*mark[:2], "-o", "marks.csv").status == 0
    text = [
        [*row[:2], *map(int, row[2:9])]
        for row in list(csv.reader(Path("marks.csv").read_text("utf-8-sig").splitlines()))[1:32]
    ]
    for *pupils, whole in (
        text,
        *(list(openpyxl.load_workbook(file, data_only=True).active.values)[1:32] for file in (table, recalculated)),
    ):
        assert {row[0]: list(row[2:9]) for row in pupils} == {name: [*row, sum(row), 5] for name, row in scores.items()}
        assert list(whole[2:9]) == [*np.sum(list(scores.values()), axis=0), sum(map(sum, scores.values())), 150]
    copies = sorted(Path(mark[mark.index("--feedback") + 1]).iterdir())
    for name, copy in zip(names, copies, strict=True):
        assert (explained(copy), ringed(copy)) == (reasons[name], set(reasons[name]))
        assert (copy.name.startswith(name), lines(copy)[0]) == (True, f"Your mark: {sum(scores[name])} of 5")
        assert handed_in[name].suffix == ".ods" or work_in(copy) == work_in(handed_in[name])
        text = b"".join(books.parts(copy).values()).decode()
        assert [other for other in names if other in text and other != name] == []

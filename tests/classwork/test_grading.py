"""Which boards earn a mark, in whatever way they are filled in, and whether a worksheet is fair."""

import shutil

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.drawing.image import Image
from openpyxl.styles import PatternFill

import lifexl
from tests.support import books, needs
from tests.support.life import set_life, soup
from tests.support.pupils import HANDS, PAINT, filled, first_board, marked, named, scores, worked
from workbooks.source.lessons import LESSONS

GREY, YELLOW = (PatternFill("solid", fgColor=colour) for colour in ("FFD9D9D9", "FFFFFF00"))
LIVE = [
    1,
    1.0,
    "1",
    True,
    "x",
    "X",
    "O",
    "o",
    "×",
    "✓",
    "✔",
    "■",
    "█",
    "●",
    "*",
    "#",
    "+",
    "/",
    "A",
    "L",
    "alive",
    7,
    "🙂",
]
DEAD = [None, 0, "0", False, " ", ".", "-", "_", "·", "□", "dead"]
PAIRS = [
    ("L", "D"),
    ("Y", "N"),
    ("X", "O"),
    (1, "O"),
    ("✓", "✗"),
    ("✓", "x"),
    ("●", "○"),
    ("A", "B"),
    ("WAHR", "FALSCH"),
]
PAIRS += [("O", "X"), (PAINT, ".")]
PAIRS += [("○", None), (".", None), ("-", 0), (PAINT, None), (PAINT, GREY), (PAINT, 0), (YELLOW, " "), (1, GREY)]


def released(name, path):
    return shutil.copyfile(needs.ROOT / f"tests/released/bc32a16-{name}.xlsx", path)


@pytest.mark.parametrize("hand", HANDS)
def test_one_slip_costs_one_mark_in_any_hand(blank, path, hand):
    pupil = marked(filled(blank, path, "Ann", worked(first_board(blank), [(2, 2, 2)]), hand))
    assert [(task.score, task.follows_on, task.wrong) for task in pupil.tasks] == [
        (1, False, ()),
        (0, False, ("R7",)),
        *[(1, True, ())] * 3,
    ]
    assert (pupil.name, pupil.score, pupil.out_of, pupil.notes) == ("Ann", 4, 5, ())


@pytest.mark.parametrize("hand", PAIRS, ids=range(len(PAIRS)))
def test_a_pair_of_marks_is_read_as_it_is_meant(blank, path, hand):
    assert scores(filled(blank, path, "Ann", worked(first_board(blank)), hand)) == [1] * 5


@settings(max_examples=needs.rounds(60))
@given(st.integers(0, 10**6), st.sampled_from(LIVE), st.sampled_from(DEAD), st.sampled_from(["none", "both"]))
def test_right_work_in_any_spelling_gets_full_marks_and_random_boards_get_none(
    tmp_path_factory, seed, live, dead, wrap
):
    folder, rng = tmp_path_factory.mktemp("class"), np.random.default_rng(seed)
    (folder / "names.txt").write_text("Ann")
    (blank,) = lifexl.assign(folder / "names.txt", folder / "class", seed=seed, wrap=wrap, gens=3).files
    start = first_board(blank)
    assert (
        scores(filled(blank, folder / "right.xlsx", "Ann", worked(start, gens=3, wrap=wrap), (live, dead))) == [1] * 3
    )
    scribble = (rng.random(start.shape) < rng.choice([0.05, 0.2, 0.5])).astype(np.uint8)
    boards = [scribble, *worked(scribble, gens=2, wrap=wrap)] if seed % 2 else rng.integers(0, 2, (3, *start.shape))
    assert scores(filled(blank, folder / "random.xlsx", "Ann", boards, (live, dead))) == [0] * 3


@pytest.mark.slow("2")
@pytest.mark.parametrize("top", range(6))
def test_a_block_or_a_zero_on_every_board_earns_nothing(blank, path, top):
    for left in range(5):
        block = np.pad(np.ones((2, 2), int), ((top, 5 - top), (left, 4 - left)))
        assert scores(filled(blank, path, "Ann", [block] * 5, "ones")) == [0] * 5
    assert scores(filled(blank, path, "Ann", [0] * 5)) == [0] * 5


@pytest.mark.parametrize("hand", ["digits", "ones", "times"])
def test_paint_counts_for_nothing_on_a_board_that_is_typed(blank, path, hand):
    def highlight(sheet):
        for number in range(1, 6):
            named(sheet.parent, f"LifeTask{number}")[0][0].fill = YELLOW

    assert scores(filled(blank, path, "Ann", worked(first_board(blank)), hand, highlight)) == [1] * 5


@pytest.mark.parametrize(("extra", "follows"), [(2, True), (3, False)])
def test_a_slip_is_at_most_two_cells_of_a_glider(blank, path, extra, follows):
    slips = [(1, 6, column) for column in range(extra)]
    boards = worked(first_board(blank), slips)
    boards[1][6, 5] ^= follows  # The stray cells die, so this keeps the later boards apart from the true ones.
    assert scores(filled(blank, path, "Ann", boards))[:2] == [0, 0]
    boards = worked(first_board(blank), [(1, 1, 0), (1, 1, 1), (1, 1, 2)][:extra])
    assert scores(filled(blank, path, "Ann", boards)) == [0, *[int(follows)] * 4]


@pytest.mark.parametrize(("wrong", "follows"), [(10, True), (11, False)])
def test_a_slip_may_be_half_of_a_larger_boards_live_cells(path, tmp_path, wrong, follows):
    start = next(cells for seed in range(99) if set_life(cells := soup(8, 8, seed=seed)).sum() == 20)
    lifexl.export(books.saved(tmp_path / "soup.xlsx", start), path, 2, blank=True)
    slips = [(1, *divmod(index, 8)) for index in range(20, 20 + wrong)]
    assert scores(filled(path, path, "Ann", worked(start, slips, gens=2))) == [0, int(follows)]


def test_after_anything_worse_only_true_boards_earn_until_the_pupil_is_right_again(blank, path):
    start, true = first_board(blank), worked(first_board(blank))
    slipped = worked(start, [(2, 2, 2)])
    assert scores(filled(blank, path, "Ann", [start.T[:1, :1] * 0, *slipped[1:]])) == [0] * 5
    assert scores(filled(blank, path, "Ann", [0, true[1], *worked(true[1], [(1, 2, 2)], gens=3)])) == [0, 1, 0, 1, 1]


def test_a_second_slip_is_named_alone(blank, path):
    twice = marked(filled(blank, path, "Ann", worked(first_board(blank), [(1, 2, 2), (3, 6, 0)])))
    assert [task.wrong for task in twice.tasks] == [("K7",), (), ("B19",), (), ()]


def test_an_untouched_board_earns_nothing_and_nothing_follows_from_it(blank, path):
    true = worked(first_board(blank))
    assert scores(blank) == [0] * 5
    assert scores(filled(blank, path, "Ann", [true[0], None, 0 * true[0], true[3]])) == [1, 0, 0, 1, 0]


@pytest.mark.parametrize("entry", [2, "?", "=1+", "#N/A", 0.5])
def test_a_stray_entry_is_wrong_and_is_named_and_costs_one_mark(blank, path, entry):
    boards = worked(first_board(blank))
    boards[0] = boards[0].astype(object)
    boards[0][tuple(np.argwhere(boards[0])[0])] = entry
    pupil = marked(filled(blank, path, "Ann", boards))
    assert (pupil.score, pupil.tasks[0].wrong) == (4, ("J7",))
    assert pupil.notes[0].startswith("in task 1, J7 holds")


def test_work_that_cannot_be_read_is_not_marked(blank, path, tmp_path):
    formulas = filled(blank, path, "Ann", [np.full((7, 6), "=IF(B5=1,1,0)")])
    picture = Image(needs.ROOT / "docs/images/worksheet.png")
    drawn = filled(blank, tmp_path / "drawn.xlsx", "Bo", [], change=lambda sheet: sheet.add_image(picture, "J6"))
    ann, bo = lifexl.mark(formulas, drawn).pupils
    assert ("neither alive nor dead" in ann.error, "under a drawing" in bo.error, ann.tasks, bo.name) == (
        True,
        True,
        (),
        "Bo",
    )


@pytest.mark.parametrize(
    ("hand", "cell", "entry"),
    [("paint", (0, 0), 0), ("paint", (0, 0), YELLOW), ("paint", (2, 1), 1), ("ones", (0, 0), "x")],
)
def test_a_mix_that_could_be_right_is_not_given_0(blank, path, hand, cell, entry):
    board = worked(first_board(blank))[0].astype(object)
    filled(blank, path, "Ann", [board], hand)
    book = openpyxl.load_workbook(path)
    setattr(named(book, "LifeTask1")[cell[0]][cell[1]], "fill" if entry is YELLOW else "value", entry)
    book.save(path)
    assert "is right if it is read in another way" in lifexl.mark(path).pupils[0].error


def test_shading_that_covers_a_board_is_no_paint(blank, path):
    book = openpyxl.load_workbook(blank)
    for cell in (cell for number in range(1, 6) for row in named(book, f"LifeTask{number}") for cell in row):
        cell.fill = PatternFill("solid", fgColor="FFFFF2CC")
    book.save(path)
    assert not marked(path).is_attempted
    assert scores(filled(path, path, "Ann", worked(first_board(blank)), "paint")) == [1] * 5


@pytest.mark.parametrize("world", [{"rule": "B36/S23", "wrap": "both"}, {"wrap": "x"}, {"rule": "B013/S2"}])
def test_the_worksheet_carries_its_rule_and_edges(path, tmp_path, world):
    lifexl.export(books.saved(tmp_path / "soup.xlsx", soup(7, 8)), path, blank=True, **world)
    assert scores(filled(path, path, "Ann", worked(soup(7, 8), [(3, 0, 0)], **world))) == [1, 1, 0, 1, 1]


@pytest.mark.parametrize(
    ("pattern", "tasks"), [("o$bo$2bo!", 2), ("o!", 1), ("block", 1), ("blinker", 2), ("2o$o!", 2)]
)
def test_a_worksheet_ends_before_a_board_that_would_be_free(path, pattern, tasks):
    result = lifexl.export(pattern, path, blank=True)
    assert (result.generation, f"ends at generation {tasks}" in result.notes[0]) == (tasks, True)
    assert scores(path) == [0] * tasks
    assert scores(filled(path, path, "Ann", worked(first_board(path), gens=tasks))) == [1] * tasks


def test_a_worksheet_with_nothing_to_work_out_is_refused(path, tmp_path, run):
    lifexl.new(path)
    assert "is empty" in run("export", path, "sheet.xlsx", "--blank").err
    assert "--gens 1" in run("export", "glider", "sheet.xlsx", "--blank", "--gens", 0).err
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("pattern", "gens"), [("r-pentomino", 12), ("r-pentomino", 90), ("glider", 6), ("acorn", 30)])
def test_on_the_open_plane_the_pupil_is_shown_all_that_the_answers_depend_on(path, tmp_path, pattern, gens):
    lifexl.new(book := tmp_path / "plane.xlsx", pattern=pattern, size="8x6", wrap="open")
    plane = set_life(np.pad(lifexl.show(book).cells, 50), gens)
    lifexl.step(book, gens)
    lifexl.export(book, path, blank=True)
    seen = first_board(path)
    (height, width), true = seen.shape, [plane, *worked(plane)]
    places = [(top, left) for top in range(57 - height - 1, 51) for left in range(59 - width - 1, 51)]
    views = ([board[top : top + height, left : left + width] for board in true] for top, left in places)
    assert any(np.array_equal(view, [seen, *worked(seen)]) for view in views)
    assert scores(filled(path, path, "Ann", worked(seen))) == [1] * 5


def test_the_last_releases_worksheets_are_marked_fairly(path):
    start = first_board(released("worksheet", path))
    assert scores(filled(path, path, "Ann", worked(start, [(2, 2, 2)]), "letters")) == [1, 0, 1, 1, 1]
    assert scores(released("worksheet-dies", path)) == [0] * 5
    assert scores(filled(path, path, "Ann", worked(first_board(path)), "ones")) == [1] * 5
    assert scores(filled(released("worksheet-dies", path), path, "Ann", [1 - first_board(path)])) == [0] * 5


@pytest.mark.parametrize("beyond", ["the hidden cells", "open and empty", "dead"])
def test_the_last_releases_window_on_the_plane_is_right_whatever_the_pupil_took_to_lie_beyond(path, tmp_path, beyond):
    seen = first_board(released("worksheet-plane", path))
    lifexl.new(book := tmp_path / "plane.xlsx", pattern="r-pentomino", size="6x6")
    plane = set_life(np.pad(lifexl.show(book).cells, 20), 12) if beyond == "the hidden cells" else np.pad(seen, 20)
    boards = worked(seen) if beyond == "dead" else [board[20:-20, 20:-20] for board in worked(plane)]
    assert scores(filled(path, path, "Ann", boards)) == [1] * 5


def test_the_last_releases_lesson_is_marked(path):
    answers = [question.answer for question in LESSONS["lesson-1-rules"]().questions]
    answers[0], answers[3] = answers[0] + 1, answers[1]
    assert scores(filled(released("lesson-1", path), path, "Ann", answers)) == [0, 1, 1, 0, 1, 1, 1, 1, 1]

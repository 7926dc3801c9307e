"""Grids as courses and notebooks print them. They step in place, and all but the cells is kept."""

import json
import pprint

import numpy as np
import pytest

import lifexl
from tests.support.life import set_life, soup


def lines(text):
    return text.replace("/", "\n") + "\n"


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=repr)
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[0,0,0,0,0],[0,1,1,1,0],[0,0,0,0,0]]", "[[0,0,1,0,0],[0,0,1,0,0],[0,0,1,0,0]]"),
        ("[[0 1 0]/ [0 1 0]/ [0 1 0]]", "[[0 0 0]/ [1 1 1]/ [0 0 0]]"),
        ("[[1, 1], [1, 0]]", "[[1, 1], [1, 1]]"),
        ("[[0, 1, 1, 1]]", "[[0, 0, 1, 0]]"),
        ("[0, 1, 1, 1]", "[0, 0, 1, 0]"),
        ("[[1.0, 1.0], [1.0, 1.0], [1.0, 1.0]]", "[[1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]"),
        ("3 5/...../.***./.....", "3 5/..*../..*../..*.."),
        ("5 3/...../.***./.....", "5 3/..*../..*../..*.."),
        ("3 3/  .*. /  .*./  .*.\t", "3 3/  ... /  ***/  ...\t"),
        ("1 4/.***", "1 4/..*."),
        ("3 1/*/*/*", "3 1/./*/."),
        ("3 5/     / *** /     ", "3 5/  *  /  *  /  *  "),
        ("3 3/0 1 0/0 1 0/0 1 0", "3 3/0 0 0/1 1 1/0 0 0"),
        ("3,2/0,1/0,1/0,1", "3,2/0,0/1,1/0,0"),
        ("Generation 1/3 3/- X -/- X -/- X -", "Generation 1/3 3/- - -/X X X/- - -"),
        ("10/11/" + "00000000000/" * 9 + "01110000000", "10/11/" + "00000000000/" * 8 + "00100000000/00100000000"),
    ],
)
def test_one_step(tmp_path, before, after, end):
    (path := tmp_path / "grid.txt").write_text(lines(before), newline=end)
    ahead = lifexl.show(path, 1)
    assert (lifexl.step(path), ahead.wrap, ahead.notes) == (ahead, "none", ())
    assert path.read_bytes() == lines(after).replace("\n", end).encode()


def drawn(cells, dead, live, gap=""):
    return "".join(gap.join(live if cell else dead for cell in row) + "\n" for row in cells)


def size(cells, between=" "):
    return between.join(map(str, cells.shape))


WRITERS = {
    "json": lambda cells: json.dumps(cells.tolist()),
    "indented": lambda cells: json.dumps(cells.tolist(), indent=2),
    "json booleans": lambda cells: json.dumps((cells == 1).tolist(), separators=",:"),
    "json floats": lambda cells: json.dumps((cells * 1.0).tolist()),
    "in an object": lambda cells: json.dumps({"size": cells.shape, "rules": [{"b": 3}], "board": cells.tolist()}),
    "named": lambda cells: f"# Was [[1, 1], [1, 1]].\nboard: list[list[int]] = {cells.tolist()}\nprint(board[0][1])\n",
    "pprint": lambda cells: pprint.pformat((cells == 1).tolist(), width=50),
    "called x": lambda cells: f"import numpy as np\nx = np.array({cells.tolist()}, dtype=np.uint8)",
    "one key": lambda cells: json.dumps({"mine": cells.tolist()}),
    "texts": lambda cells: json.dumps(drawn(cells, ".", "#").split(), indent=1),
    "named texts": lambda cells: f"grid = {drawn(cells, '.', '*').split()}",
    "fenced": lambda cells: f"```\n{drawn(cells, '.', '#')}```\n",
    "underlined title": lambda cells: f"Board\n{'=' * cells.shape[1]}\n{drawn(cells, '.', '#')}",
    "after an escape": lambda cells: f"\x1b[H\x1b[2J\n{drawn(cells, '0', '1', ' ')}",
    "tuples": lambda cells: repr(tuple(map(tuple, cells.tolist()))),
    "marks": lambda cells: repr(np.array([".", "#"])[cells].tolist()),
    "marks among blanks": lambda cells: json.dumps(np.array([" ", "O"])[cells].tolist()),
    "digits as text": lambda cells: json.dumps(cells.astype(str).tolist()),
    "commented rows": lambda cells: "grid = [\n" + "".join(f"    {row},  # 1 row\n" for row in cells.tolist()) + "]",
    "row by row": lambda cells: "Generation 7:\n" + "\n".join(map(str, cells.tolist())),
    "java": lambda cells: (
        f"int[][] grid = {cells.tolist()};".replace("= [[", "= {{").replace("], [", "}, {")[:-3] + "}};"
    ),
    "numpy": str,
    "numpy floats": lambda cells: str(cells * 1.0),
    "numpy booleans": lambda cells: str(cells == 1),
    "numpy repr": repr,
    "numpy repr of booleans": lambda cells: f"other = np.zeros((3, 5))\nboard = np.{cells == 1!r}",
    "numpy scalars": lambda cells: str([list(row) for row in cells]),
    "numpy scalar booleans": lambda cells: str([list(row) for row in cells == 1]),
    "kata": lambda cells: f"Generation 1:\n{size(cells)}\n{drawn(cells, '.', '*')}",
    "size on two lines": lambda cells: f"{size(cells, chr(10))}\n{drawn(cells, '-', 'X')}",
    "comments round it": lambda cells: (
        f"# A soup\n# of mine\n{size(cells, chr(10))}\n{drawn(cells, '-', 'X')}\n# End\n"
    ),
    "title alone": lambda cells: f"My board\n\n{drawn(cells, '.', '#')}",
    "underlined": lambda cells: f"Soup\n====\n{size(cells, 'x')}\n\n{drawn(cells, '.', 'O')}",
    "digits": lambda cells: f"{size(cells)}\n{drawn(cells, '0', '1')}",
    "spaced": lambda cells: f"Generation 1:\n{size(cells)}\n{drawn(cells, '.', '*', ' ')}",
}


@pytest.mark.parametrize("shape", [(4, 4), (10, 11), (6, 45)], ids=str)
@pytest.mark.parametrize("writer", WRITERS)
def test_a_stepped_file_is_what_its_writer_would_write(tmp_path, writer, shape):
    cells, path = soup(*shape, seed=5).astype(np.uint8), tmp_path / "grid.txt"
    path.write_text(WRITERS[writer](cells))
    for gens in (1, 2):
        expected = set_life(cells, gens).astype(np.uint8)
        assert lifexl.step(path).cells.tolist() == expected.tolist()
        assert path.read_text() == WRITERS[writer](expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[0,1,0],[0,1],[0,1,0]]", "2 cells in row 2 of its list, and 3 in row 1"),
        ("[[0,1,0],[],[0,1,0]]", "0 cells in row 2"),
        (str(np.ones((40, 40), int)), r"\.\.\. in line 1, where numpy left out"),
        (repr(np.ones((400, 4), int)), r"\.\.\. in line 4, where numpy left out"),
        ("[[0,1,0],[0,1,0],[0,1", "ends in the middle"),
        ("[[0,1,0],[0,1,0]", "ends in the middle"),
        ("[[0,1,0],/[0,l,0]]", "has 'l,0]]' in line 2"),
        ("[0,1,0]/[0,1,0]/[0,l,0]", r"has 'l,0\]' in line 3"),
        ("[[0,1,0],[0,1,0]],[0,1,0]]", "a bracket too many"),
        ('[".#.", ".#", ".#."]', "2 cells in row 2"),
        ("[[0,0,0],[255,255,255],[0,0,0]]", "live='255'"),
        ("[[0] * 5 for _ in range(3)]", r"has '\*' in line 1"),
        ("[[0,1,0],[0,2,0],[0,null,0]]", "B2 holds 2, B3 holds 'null'"),
        ("a = [[0,1],[1,1]]/b = [[1,1],[1,1]]", "more than one list of rows, from line 1 and from line 2"),
        (str(np.ones((2, 2, 2), int)), "more than one list of rows"),
        ("3 5/...../.**./.....", "4 cells in line 3, where its other rows have 5"),
        ("4 5/...../.***./.....", "the size 4 by 5, but its picture has 3 rows of 5"),
        ("Title/..x../.***./.....", "C2 holds 'x'"),
        ("Generation 1:/2 3/.../***/Generation 2:/2 3/.*./.*.", "more than one picture, from line 3 and from line 7"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, text, cause):
    (path := tmp_path / "grid.txt").write_text(lines(text))
    for operation in (lifexl.step, lifexl.analyze):
        with pytest.raises(lifexl.LifeError, match=cause):
            operation(path)
    assert path.read_text() == lines(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"camera":"left","rotation":[[1.0,0.0,0.0],[0.0,1.0,0.0],[0.0,0.0,1.0]]}', "holds more"),
        ('{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,1],[0,0]]]}', "holds more"),
        ('{"columns":["paid","state"],"data":[[true,false],[true,true],[false,true]]}', "holds more"),
        ("kernel = np.array([[1,1,1],[1,0,1],[1,1,1]])/def step(board):/    return conv(board, kernel)", "holds more"),
        ("Attendance/[[1,0,1],[1,1,1],[0,1,1]]", "holds more"),
        ("Answers/0110/1011/0001", "its title is 'Answers'"),
        ("3 5/0 0 0 0 0/0 1 1 1/0 0 0 0 0", "row 3 has 4 cells.*A2:E4"),
        ("4 5/0 0 0 0 0/0 1 1 1 0/0 0 0 0 0", "4 by 5, but it has 3 rows"),
    ],
)
def test_what_may_be_data_is_changed_only_when_its_range_is_given(tmp_path, text, cause):
    (path := tmp_path / "data.txt").write_text(lines(text))
    with pytest.raises(lifexl.BoardError, match=f"may not be a board.*{cause}"):
        lifexl.step(path)
    shown = lifexl.show(path, 1)
    assert (path.read_text(), "may not be a board" in shown.notes[0]) == (lines(text), True)
    assert lifexl.step(path, range=shown.range).cells.tolist() == shown.cells.tolist()


def test_marks_that_are_named_are_used_or_refused_and_never_read_as_empty(tmp_path):
    (path := tmp_path / "grid.txt").write_text(lines("3 3/DDD/AAA/DDD"))
    assert lifexl.analyze(path, live="A", dead="D").fate == "oscillates"
    path.write_text(lines("Mine/DDD/AAA/DDD"))
    with pytest.raises(lifexl.BoardError):
        lifexl.analyze(path, live="A", dead="D")


def test_a_list_is_a_board_wherever_one_is_read(run, tmp_path):
    text = "[[0,0,0,0,0],[0,1,1,1,0],[0,0,0,0,0]]"
    (tmp_path / "board.json").write_text(text)
    assert [run("analyze", target, "--json").json["fate"] for target in ("board.json", text)] == ["oscillates"] * 2
    assert run("new", "book.xlsx", "--pattern", "board.json", "--json").json["range"] == "B2:F4"
    assert run("step", "board.json", "-o", "next.json").status == run("toggle", "next.json", "A1").status == 0
    assert run("step", "board.json", "-o", "next.csv").status == 2
    assert json.loads((tmp_path / "next.json").read_text()) == [[1, 0, 1, 0, 0], [0, 0, 1, 0, 0], [0, 0, 1, 0, 0]]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "cp1252", "shift_jis"]
)
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
def test_the_bytes_round_the_cells_are_kept(tmp_path, encoding, mark):
    title = ("盤面" if encoding == "shift_jis" else "Génération") + " 1:\n3 3\n"
    title = mark * encoding.endswith("e") + title
    (path := tmp_path / "grid.txt").write_bytes((title + lines(".*./.*./.*.")).encode(encoding))
    lifexl.step(path)
    assert path.read_bytes() == (title + lines(".../***/...")).encode(encoding)

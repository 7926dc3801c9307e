"""Text grids step in place and keep their spelling. `/` separates rows."""

import pytest

import lifexl


def blinker(dead, live, separator):
    upright, across = [[dead, live, dead]] * 3, [[dead] * 3, [live] * 3, [dead] * 3]
    return tuple("/".join(map(separator.join, rows)) for rows in (upright, across))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after", "encoding"),
    [
        ("##../#.../..../....", "##../##../..../....", "utf-8"),
        ("##../#.../..../..../  ", "##../##../..../..../  ", "utf-8"),
        ("!Mine/##/#.../....", "!Mine/##../##../....", "utf-8"),
        (" # / # / # ", "   /###/   ", "utf-8"),
        (*blinker(".", "*", " "), "utf-8"),
        (*blinker(".", "O", ""), "utf-8"),
        (*blinker("0", "1", ""), "utf-8"),
        (*blinker("□", "■", ""), "utf-8-sig"),
        (*blinker("", "x", ","), "utf-8"),
        (*blinker("", "8", "\t"), "utf-16"),
        (*blinker("-", "X", ";"), "utf-8"),
        (*blinker("FALSCH", "WAHR", ";"), "cp1252"),
        (*blinker("FAUX", "VRAI", ";"), "cp1252"),
        (*blinker("EPÄTOSI", "TOSI", ";"), "cp1252"),
        (*blinker("FAŁSZ", "PRAWDA", ";"), "cp1250"),
        (*blinker("ЛОЖЬ", "ИСТИНА", ";"), "cp1251"),
        (*blinker("ЛОЖЬ", "ИСТИНА", ";"), "utf-8"),
        (
            "WAHR;WAHR;WAHR/WAHR;WAHR;WAHR/WAHR;WAHR;WAHR",
            "WAHR;FALSCH;WAHR/FALSCH;FALSCH;FALSCH/WAHR;FALSCH;WAHR",
            "utf-8",
        ),
        ("My board/.,O,./.,O,./.,O,.", "My board/.,.,./O,O,O/.,.,.", "utf-8"),
    ],
)
def test_one_step(tmp_path, before, after, encoding, end):
    (path := tmp_path / "grid.txt").write_bytes((before.replace("/", end) + end).encode(encoding))
    lifexl.step(path)
    assert path.read_bytes() == (after.replace("/", end) + end).encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b,c/7,1,0,1/9,0,0,1/12,1,0,0/15,0,0,1",
        "id,a,b,c/1,1,0,1/2,0,0,1/3,1,0,0/4,0,0,1",
        "a,b,c/1,0,1/0,0,1/1,0,0",
        "Ann;1;0;1/Bob;0;0;1/Cy;1;0;0",
        "0,1,0,3.5/1,1,0,2.25/0,0,1,7/1,0,0,9",
        "yes,no,no/no,no,yes/yes,yes,no",
        "Name,Mon,Tue,Wed/Ann,x,,x/Bob,,x,x/Cy,x,x,",
    ],
)
def test_data_is_refused(run, tmp_path, text):
    (path := tmp_path / "data.csv").write_text(text.replace("/", "\n"))
    assert (run("step", path).status, path.read_text()) == (1, text.replace("/", "\n"))


def test_rows_of_hashes_are_cells_and_a_bare_picture_is_a_grid_unless_it_is_given_a_size(tmp_path):
    for name in ("hashes.txt", "hashes.cells"):
        (tmp_path / name).write_text("##..\n#...\n....\n")
        assert lifexl.show(tmp_path / name).cells.tolist() == [[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    (tmp_path / "glider.txt").write_text(".O.\n..O\nOOO\n")
    assert (lifexl.show(tmp_path / "glider.txt").width, lifexl.show(tmp_path / "glider.txt", size="9x9").width) == (
        3,
        9,
    )


@pytest.mark.parametrize("end", [" ", "\r", "\n", " \r\n"], ids=repr)
@pytest.mark.parametrize("separator", [" ", ",", ";"])
def test_a_long_blank_end_is_kept(tmp_path, separator, end):
    before, after = (text.replace("/", "\n") + end * 200_000 for text in blinker("0", "1", separator))
    (path := tmp_path / "grid.txt").write_bytes(before.encode())
    assert lifexl.step(path).range == "A1:C3"
    assert path.read_bytes() == after.encode()


@pytest.mark.parametrize("end", [" ", "\r"], ids=repr)
def test_a_long_blank_end_is_no_part_of_a_picture(tmp_path, end):
    before, after = (text.replace("/", "\n") + end * 200_000 for text in blinker(".", "#", ""))
    (path := tmp_path / "grid.txt").write_bytes(before.encode())
    lifexl.step(path)
    assert path.read_bytes() == after.encode()


@pytest.mark.parametrize(("dead", "live"), [("0.0", "1.0"), ("0.000e+00", "1.000e+00"), ("0,0", "1,0")])
def test_numbers_are_written_as_the_grid_writes_them(tmp_path, dead, live):
    (path := tmp_path / "grid.csv").write_text(f"{dead};{live};{dead}\n" * 3)
    lifexl.step(path)
    assert path.read_text().split() == [";".join([cell] * 3) for cell in (dead, live, dead)]

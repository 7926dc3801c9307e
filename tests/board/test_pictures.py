"""Hard cases for the finder, each drawn as its sheet looks from A1.

Cells are separated by spaces. `_` is blank, `#` is painted black, `~` grey and `%` blue, and `+` in a word is a space.
"""

import numpy as np
import pytest

import lifexl
from tests.support import books, layouts

PAINT = {"#": "000000", "~": "DDDDDD", "%": "3366CC"}


def drawn(picture):
    sheet = layouts.squares(layouts.blank())
    for row, line in enumerate(picture.strip().splitlines(), 1):
        for column, word in enumerate(line.split(), 1):
            if word in PAINT:
                sheet.cell(row, column).fill = layouts.fill(PAINT[word])
            elif word != "_":
                text = word if word.startswith("=") else word.replace("+", " ")
                sheet.cell(row, column, int(word) if word.isdecimal() else {"T": True, "F": False}.get(word, text))
    return sheet


def verdict(sheet):
    try:
        shown = lifexl.show(sheet)
    except lifexl.BoardError as error:
        return "none" if "no board found" in str(error) else str(error)
    return f"{shown.range} {'doubtful' if any('may not be a board' in note for note in shown.notes) else 'sure'}"


CASES = {
    "the manual's example": (
        "B3:F7 doubtful",
        """
        My+glider _ _ _ _ _ _
        _ _ _ _ _ _ Paid?
        _ 0 1 0 0 0 1
        _ 0 0 1 0 0 0
        _ 1 1 1 0 0 1
        _ 0 0 0 0 0 1
        _ 0 0 0 0 0 0
        """,
    ),
    "the manual's example with a gap": (
        "B3:F7 sure",
        """
        My+glider _ _ _ _ _ _
        _ _ _ _ _ _ _ _ Paid?
        _ 0 1 0 0 0 _ _ 1
        _ 0 0 1 0 0 _ _ 0
        _ 1 1 1 0 0 _ _ 1
        _ 0 0 0 0 0 _ _ 1
        _ 0 0 0 0 0 _ _ 0
        """,
    ),
    "one checkbox": ("none", "_ _ _\n_ _ _\n_ _ T"),
    "two checkboxes": ("none", "_ _ _\n_ F _\n_ _ _\n_ T _"),
    "checkboxes here and there": ("B2:AE31 doubtful", "_\n_ T _ _ F\n_\n_\n_ _ _ T"),
    "a blinker of checkboxes": ("B2:AE31 sure", "_\n_\n_ _ T T T"),
    "switches above notes": ("A1:C1 doubtful", "0 1 0\n_\n_\n_ _ _ _ _ Speed\n_ _ _ _ _ Size\n_ _ _ _ _ Seed"),
    "a strip by itself": ("A1:C1 sure", "0 1 0"),
    "sprites": (
        "A1:D4 doubtful",
        """
        0 1 0 0 _ _ 0 0 0 0 _ _ 0 1 1 0 _ _ 1 0 0 0 _ _ 0 0 0 1
        0 1 0 0 _ _ 0 1 1 0 _ _ 0 0 0 0 _ _ 0 1 0 0 _ _ 0 0 1 0
        0 1 0 0 _ _ 0 1 1 0 _ _ 0 0 0 0 _ _ 0 0 1 0 _ _ 0 1 0 0
        0 0 0 0 _ _ 0 0 0 0 _ _ 0 1 1 0 _ _ 0 0 0 1 _ _ 1 0 0 0
        """,
    ),
    "a board and the next generation": (
        "A1:D4 sure",
        """
        0 1 0 0 _ _ 0 0 0 0
        0 1 0 0 _ _ 1 1 1 0
        0 1 0 0 _ _ 0 0 0 0
        0 0 0 0 _ _ 0 0 0 0
        """,
    ),
    "a ground on a page of another colour": (
        "C3:H8 sure",
        """
        % % % % % % % % % % % %
        % % % % % % % % % % % %
        % % ~ ~ ~ ~ ~ ~ % % % %
        % % ~ ~ # ~ ~ ~ % % % %
        % % ~ ~ ~ # ~ ~ % % % %
        % % ~ # # # ~ ~ % % % %
        % % ~ ~ ~ ~ ~ ~ % % % %
        % % ~ ~ ~ ~ ~ ~ % % % %
        % % % % % % % % % % % %
        % % % % % % % % % % % %
        """,
    ),
    "days over merged columns": (
        "B2:J5 doubtful",
        """
        _ Mon _ _ Tue _ _ Wed _ _
        _ 0 1 0 0 0 1 0 0 0
        _ 0 1 0 0 0 0 0 1 0
        _ 0 0 0 1 0 0 0 0 0
        _ 1 0 0 0 0 0 1 0 0
        """,
    ),
    "a board and its buffer, with formulas between them": (
        "B2:E5 doubtful",
        """
        _
        _ 0 1 0 0 =B2 0 0 0 0
        _ 0 1 0 0 =B3 1 1 1 0
        _ 0 1 0 0 =B4 0 0 0 0
        _ 0 0 0 0 =B5 0 0 0 0
        """,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_verdict(name):
    expected, picture = CASES[name]
    assert verdict(drawn(picture)) == expected


def test_a_refusal_says_each_thing_once():
    sheet = layouts.blank()
    for at in ("B3", "B13", "B23"):
        layouts.table(sheet, np.eye(5, dtype=int), at)
        layouts.coloured(layouts.ruled(sheet, where := layouts.address(at, (5, 5))), where)
    with pytest.raises(lifexl.BoardError) as refusal:
        lifexl.show(sheet)
    sentences = str(refusal.value).split(". ")
    assert (len(set(sentences)), sum("looks like one" in sentence for sentence in sentences)) == (len(sentences), 3)


def test_a_board_of_formulas_that_show_a_mark_or_nothing_is_taken_whole(path):
    def cell(row, column):
        mark = "V" if row == 40 and column in "DEF" else ""
        return f'<c r="{column}{row}" t="str"><f>IF(COUNTIF(Old!A1:C3,"V")=3,"V","")</f><v>{mark}</v></c>'

    rows = (f'<row r="{row}">{"".join(cell(row, column) for column in "BCDEFGH")}</row>' for row in range(2, 45))
    books.with_sheet_xml(path, "".join(rows))
    assert (lifexl.show(path).range, lifexl.show(path).population) == ("B2:H44", 3)

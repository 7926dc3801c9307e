"""Filling in a worksheet or a lesson as a pupil would, through its defined names."""

import numpy as np
import openpyxl
from openpyxl.styles import PatternFill

import lifexl
from tests.support.life import set_life

PAINT = PatternFill("solid", fgColor="FF000000")
# What a pupil puts in a live cell and in a dead one.
HANDS = {
    "digits": (1, 0),
    "ones": (1, None),
    "crosses": ("x", None),
    "capitals": ("X ", " "),
    "text": ("1", "0"),
    "paint": (PAINT, None),
    "letters": ("O", "."),
    "times": ("×", None),
    "ticks": ("✓", 0),
    "squares": ("■", "□"),
}


def named(book, name):
    """The cells of that name, row by row."""
    ((title, address),) = book.defined_names[name].destinations
    address = address.replace("$", "")
    return book[title][address if ":" in address else f"{address}:{address}"]


def first_board(path):
    """The worksheet's given board, which is where the first task would be if it began in column B and row 5."""
    book = openpyxl.load_workbook(path)
    height, width = np.shape(named(book, "LifeTask1"))
    return np.array([[book.active.cell(5 + r, 2 + c).value for c in range(width)] for r in range(height)], np.uint8)


def filled(blank, path, name, answers, hand="digits", change=None):
    """An answer is a board, a value for one cell, or None. `hand` may be a pair. `change` then gets the sheet."""
    book = openpyxl.load_workbook(blank)
    (name_cell,) = named(book, "LifePupil")[0]
    name_cell.value = name
    name_cell.data_type = "s" if isinstance(name, str) else "n"
    for number, answer in enumerate(answers, 1):
        for (row, column), value in np.ndenumerate(np.array(answer, object, ndmin=2)):
            cell = named(book, f"LifeTask{number}")[row][column]
            entry = HANDS.get(hand, hand)[1 - value] if np.ndim(answer) and value in (0, 1) else value
            setattr(cell, "fill" if isinstance(entry, PatternFill) else "value", entry)
    if change:
        change(name_cell.parent)
    book.save(path)
    return path


def worked(start, slips=(), gens=5, **world):
    """A pupil's boards, each from the one before. A slip is a task, a row and a column."""
    boards = [start]
    for number in range(1, gens + 1):
        boards.append(set_life(boards[-1], **world))
        for _, row, column in (slip for slip in slips if slip[0] == number):
            boards[-1][row, column] ^= 1
    return boards[1:]


def neighbours(board, row, column):
    return int(board[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2].sum() - board[row, column])


def marked(path):
    (pupil,) = lifexl.mark(path).pupils
    assert pupil.error is None
    return pupil


def scores(path):
    return [task.score for task in marked(path).tasks]

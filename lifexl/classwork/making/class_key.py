"""The key to a class set: one sheet, with a band of boards under each pupil's name."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from pathlib import Path

import numpy as np
from openpyxl.styles import Font
from openpyxl.worksheet.pagebreak import Break

from lifexl.backends.xlsx.from_openpyxl import as_file, new_openpyxl_workbook
from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.workbook import FileBook
from lifexl.errors import LifeError
from lifexl.exports.drawing import colour_board, draw_board, set_page, set_sizes
from lifexl.exports.run import Run
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block, Value
from lifexl.storage import files
from lifexl.storage.sources import explaining_damage
from lifexl.themes.theme import Theme

_CELL, _NAME_HEIGHT, _MARGIN = 20, 30, 12  # in pixels
_COLUMNS_ON_A_PAGE, _FEWEST_COLUMNS = 54, 36
_PAGE_SHAPE = 1.25  # the height of a portrait page over its width, with room to spare on both A4 and Letter
_TOP, _LEFT = 2, 2
_SEED = "LifeSeed"


def class_key(names: Sequence[str], runs: Sequence[Run], gens: int, theme: Theme, seed: int) -> list[bytes]:
    """Return the bytes of a workbook with every generation of each pupil's run."""
    height, width = runs[0].start.shape
    per_row = min(gens + 1, max(1, _COLUMNS_ON_A_PAGE // (width + 1)))
    band = Area.at(_TOP, _LEFT, 1 + ceil((gens + 1) / per_row) * (height + 1), per_row * (width + 1) - 1)
    places = (divmod(number, per_row) for number in range(gens + 1))
    boards = [
        Area.at(_TOP + 2 + row * (height + 1), _LEFT + column * (width + 1), height, width) for row, column in places
    ]
    whole = band._replace(bottom=_TOP + len(names) * band.height - 1)

    workbook = new_openpyxl_workbook("Answers")
    page = workbook.worksheets[0]
    page.cell(1, _LEFT, "Game of Life: answers").font = Font(name="Calibri", size=18, bold=True)
    page.cell(_TOP, _LEFT).font = Font(name="Calibri", size=14, bold=True)
    draw_board(page, boards[0].corner, _CELL)
    colour_board(page, whole, theme, only_numbers=True)
    columns, heights = max(band.width, _FEWEST_COLUMNS), [_NAME_HEIGHT, *[_CELL] * (band.height - 1)]
    set_sizes(page, [_MARGIN, *[_CELL] * columns], [_NAME_HEIGHT, *heights * len(names)])
    set_page(page, Area(1, _LEFT, whole.bottom, _LEFT + columns - 1), is_landscape=False)
    page.page_setup.fitToHeight = 0
    on_a_page = max(1, int(_PAGE_SHAPE * columns * _CELL / sum(heights)))
    for count in range(on_a_page, len(names), on_a_page):
        page.row_breaks.append(Break(_TOP - 1 + count * band.height))

    book = as_file(workbook)
    sheet = book.worksheets()[0]
    styler = sheet.styler()
    for area in boards:
        styler.repeat_styles(boards[0].corner, area)
    styler.repeat_styles(band, whole)
    sheet.write(whole, _bands(names, runs, band, boards))
    book.define(_SEED, None, f'"{seed}"')
    return book.finish()


def seed_in(key: Path) -> int | None:
    """Return the seed of the class set that `key` is for, or None if it is no such key."""
    with suppress(LifeError, ValueError), explaining_damage(key):
        names = FileBook(Package(files.read(key), str(key))).names()
        return next((abs(int(name.text.strip('"'))) for name in names if name.name == _SEED), None)
    return None


def _bands(names: Sequence[str], runs: Sequence[Run], band: Area, boards: Sequence[Area]) -> Block:
    """Return the cells of all the bands. The first lies at `band`, and has its boards at `boards`."""
    states = runs[0].world.rule.states
    values: list[Value] = [*range(states), None, *(f"Generation {number}" for number in range(len(boards))), *names]
    codes = np.full((len(names), *band.shape), states, np.int32)
    codes[:, 0, 0] = np.arange(len(values) - len(names), len(values))
    cells = np.array([run.boards(len(boards) - 1) for run in runs])
    for number, area in enumerate(boards):
        rows, columns = area.within(band)
        codes[:, rows.start - 1, columns.start], codes[:, rows, columns] = states + 1 + number, cells[:, number]
    return Block(codes.reshape(-1, band.width), values)

"""Make the pictures of docs/boards.md, from LibreOffice's drawing of each sheet.

Run from the top of the checkout: python docs/make_board_pictures.py
"""

import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.support import layouts  # noqa: E402
from tests.support.drawing import page  # noqa: E402
from tests.support.life import GLIDER, grid, soup  # noqa: E402
from tests.support.office import Office  # noqa: E402

CELLS, BOARD = grid(GLIDER, (6, 7), (1, 2)), "C3:I8"


def sheets():
    def squares():
        return layouts.squares(layouts.blank())

    doubtful = layouts.written(CELLS, "C3", (0, 1), squares())
    layouts.written(soup(6, 1, density=0.5), "J3", (0, 1), doubtful)["J2"] = "Paid"
    survey = layouts.written(soup(6, 7, density=0.5), "C3", (0, 1), squares())
    for index, name in enumerate(("Ann", "Bob", "Cy", "Di", "Ed", "Flo")):
        survey.cell(3 + index, 2, name)
    for index in range(7):
        survey.cell(2, 3 + index, f"Q{index + 1}")
    survey.column_dimensions["B"].width = doubtful.column_dimensions["J"].width = 5
    return {
        "marks": layouts.ruled(layouts.written(CELLS, "C3", (None, "x"), squares()), BOARD),
        "painted": layouts.painted(CELLS, "C3", "4ADE80", "10151D"),
        "doubtful": doubtful,
        "data": survey,
    }


def main():
    with tempfile.TemporaryDirectory() as name:
        office, folder = Office(Path(name, "profile")), Path(name)
        try:
            for kind, sheet in sheets().items():
                sheet["A1"] = " "  # LibreOffice prints no page that holds only paint
                sheet.print_area, sheet.print_options.headings = "A1:K9", True
                sheet.parent.save(folder / f"{kind}.xlsx")
                image, _ = page(office.open(folder / f"{kind}.xlsx"), folder / "page.png", dpi=192)
                image.reduce(2).quantize(64).save(ROOT / f"docs/images/board-{kind}.png", optimize=True)
        finally:
            office.kill()


if __name__ == "__main__":
    main()

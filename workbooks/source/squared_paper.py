"""A lesson's sheet, whose pictures are made of square cells. It fits a laptop's screen, and a page."""

from itertools import product

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side

from lifexl.backends.openpyxl import styles
from lifexl.exports import drawing
from lifexl.sheet.area import Area
from workbooks.source.lessons import Picture

LEFT = 2
LIVE, HEADING = "1E3A8A", "E0E7FF"

_WIDTH, _MARGIN, _TITLE_HEIGHT, _HEADING_HEIGHT, _TEXT_HEIGHT = 1100, 11, 34, 26, 21  # in pixels
_RING = "EA580C"


class SquaredPaper:
    def __init__(self, workbook: Workbook, name: str, title: str, columns: int, index: int | None = None) -> None:
        self.sheet = workbook.create_sheet(name, index)
        self.right, self.cell_pixels = LEFT + columns - 1, _WIDTH // columns
        self.heights = {1: _TITLE_HEIGHT}  # of the rows that are not lines of text
        self.write(Area(1, LEFT, 1, self.right // 2), title, points=16, bold=True)

    def write(self, area: Area, text: str | None, points: int = 11, bold: bool = False, align: str = "left") -> None:
        cell = self.sheet.cell(area.top, area.left, text)
        cell.font = Font(name="Calibri", size=points, bold=bold)
        cell.alignment = Alignment(align, "top" if area.height > 1 else "center", wrap_text=area.height > 1)
        if area.size > 1:
            self.sheet.merge_cells(str(area))

    def across(self, row: int, rows: int = 1) -> Area:
        return Area(row, LEFT, row + rows - 1, self.right)

    def heading(self, row: int, text: str) -> None:
        self.write(self.across(row), text, points=12, bold=True)
        self.heights[row] = _HEADING_HEIGHT
        self.sheet.cell(row, LEFT).fill = styles.fill(HEADING)

    def picture(self, row: int, column: int, picture: Picture) -> Area:
        area = Area.at(row, column, *picture.cells.shape)
        drawing.draw_board(self.sheet, area, self.cell_pixels)
        self.heights |= dict.fromkeys(range(area.top, area.bottom + 1), self.cell_pixels)
        numbers = iter(range(1, 9))
        for down, across in product(range(area.height), range(area.width)):
            cell = self.sheet.cell(row + down, column + across)
            if picture.cells[down, across]:
                cell.fill = styles.fill(LIVE)
            if picture.numbers_neighbours and (down, across) != picture.ringed:
                cell.value = next(numbers)
        if picture.ringed:
            self._ring(row + picture.ringed[0], column + picture.ringed[1])
        return area

    def _ring(self, row: int, column: int) -> None:
        """The cells round it get the line too, or their own would be drawn over it."""
        ring = Side("thick", f"FF{_RING}")
        self.sheet.cell(row, column).border = Border(ring, ring, ring, ring)
        for side, down, across in (("bottom", -1, 0), ("top", 1, 0), ("right", 0, -1), ("left", 0, 1)):
            cell = self.sheet.cell(row + down, column + across)
            sides = {name: getattr(cell.border, name) for name in ("left", "right", "top", "bottom")}
            cell.border = Border(**sides | {side: ring})

    def arrow(self, row: int, column: int) -> None:
        self.write(Area.at(row, column), "→", align="center")

    def finish(self, bottom: int) -> Area:
        """Return the cells in use."""
        used, heights = self.across(1, bottom), [self.heights.get(row, _TEXT_HEIGHT) for row in range(1, bottom + 1)]
        drawing.set_sizes(self.sheet, [_MARGIN] + [self.cell_pixels] * used.width, heights)
        drawing.set_page(self.sheet, used, is_landscape=True)
        return used

"""Finding the working that is already on a sheet, or what is left of it, wherever it has been moved.

A cell is lifexl's only if it holds what the manifest says. Anything typed there is the user's.
"""

from collections.abc import Sequence

from lifexl.sheet.area import Area, stacked
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Formula, Value
from lifexl.workbook.manifest import Row, formula_digest


def old_working(sheet: Sheet, written: Sequence[Row], panel: Area) -> tuple[list[Area], list[Area]]:
    """Return the blocks of rows that are left of the `written` ones, and the cells in them that are lifexl's.

    If there are copies, the one in the columns of the `panel` is taken. A column may have been inserted between those.
    """
    expected = {text for row in written for text in (row.label, row.text, row.formula) if text}
    cells = sheet.survey().holding(lambda value: _content(value) in expected)
    places = zip(cells.rows.tolist(), cells.columns.tolist(), strict=True)
    held = {place: _content(cells.values[code]) for place, code in zip(places, cells.codes.tolist(), strict=True)}

    def has_label(index: int, row: int, left: int) -> bool:
        return 0 <= index < len(written) and held.get((row, left)) == written[index].label

    def beside(left: int) -> int:
        return panel.right if left == panel.left else left + 1

    def has_value(index: int, row: int, left: int) -> bool:
        return held.get((row, beside(left)), "") == (written[index].formula or written[index].text)

    def is_row(index: int, row: int, left: int) -> bool:
        """A formula is proof enough. A label needs its value, or the label that belongs above it or below it."""
        if not has_label(index, row, left):
            return bool(written[index].formula) and has_value(index, row, left) and (row, left) not in held
        return has_value(index, row, left) or any(has_label(index + step, row + step, left) for step in (-1, 1))

    candidates = {(row, left) for row, right in held for left in (panel.left, right - 1, right) if left}
    free = sorted(candidates, key=lambda place: (place[1] != panel.left, place))
    rows: list[Area] = []
    own: list[Area] = []
    for index in range(len(written)):
        if place := next((place for place in free if is_row(index, *place)), None):
            free.remove(place)
            row, left = place
            label, value = Area.at(row, left), Area.at(row, beside(left))
            own += [label] * has_label(index, *place) + [value] * has_value(index, *place)
            rows.append(label.joined(value))
    return stacked(rows), own


def _content(value: Value) -> str | None:
    return formula_digest(value.text) if isinstance(value, Formula) else value if isinstance(value, str) else None

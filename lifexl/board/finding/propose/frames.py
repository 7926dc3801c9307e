"""Finding frames: areas whose edges are marked by a conditional format, borders, fills, formulas or a defined name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from lifexl.board.finding.propose import margins
from lifexl.board.finding.survey import Survey, first_cells
from lifexl.life.grid import MAX_CELLS, MAX_SIDE
from lifexl.sheet.area import LAST_COLUMN, LAST_ROW, WHOLE_SHEET, Area
from lifexl.sheet.groups import groups
from lifexl.sheet.layout import HEAVY, NO_FILL, THIN, Lines, Paint
from lifexl.sheet.values import Codes, Formula
from lifexl.spelling.marks import ONE, ZERO
from lifexl.workbook import names

_RELATIVE_CELL = re.compile(r"(?<![\w$])[A-Z]{1,3}[0-9]+(?![\w(])")  # a relative reference
_SMALLEST_SIDE = 4  # of a frame of lines or fills
_MOST_AREAS, _MOST_FILLS, _MOST_NAMES = 30, 6, 200
_RULED = 0.9  # the share of its inner lines that a ruled board has
_BACKGROUND, _BACKGROUND_ON_AN_EDGE = 1 / 2, 1 / 4  # the least share of a board, and of an outer line, that is dead
_THICKEST_RING = 3  # in cells, for a border of the same colour as the live cells


class Frame(IntEnum):
    """What marks a frame's edges. Where frames overlap, a higher value is more likely to be the board's own."""

    NAME = 1  # a defined name of the user's
    RULED = 2  # thin lines between the cells
    BACKGROUND = 3  # one fill under most of the cells
    OUTLINE = 4  # a line round the cells
    RING = 5  # a border of cells with one fill, or with one mark
    READ_BY_FORMULAS = 6  # a block of formulas of the same size reads these cells
    CONDITIONAL_FORMAT = 9


def frames(survey: Survey) -> dict[Area, set[Frame]]:
    """Return each framed area on the sheet, with the kinds of frame that mark it."""
    found: dict[Area, set[Frame]] = defaultdict(set)
    for area in _conditional_ranges(survey):
        found[area].add(Frame.CONDITIONAL_FORMAT)
    for area in _read_by_formulas(survey):
        found[area].add(Frame.READ_BY_FORMULAS)
    for area in _inside_ring_of_marks(survey):
        found[area].add(Frame.RING)
    for area in _named_ranges(survey):
        found[area].add(Frame.NAME)
    styled = [area for area in survey.styled_areas if _could_hold_board(area, _SMALLEST_SIDE)]
    for area in sorted(styled, key=lambda area: -area.size)[:_MOST_AREAS]:
        for inner, frame in (
            *_frames_of_lines(survey.layout.lines(area), area),
            *_frames_of_fills(survey.paint(area), area),
        ):
            found[inner].add(frame)
    drawn = [area for area, kinds in found.items() if kinds & {Frame.RULED, Frame.OUTLINE}]
    for area in [area for area, kinds in found.items() if kinds == {Frame.CONDITIONAL_FORMAT}]:
        if box := next((box for box in drawn if _spills_over(survey, area, box)), None):
            found[box] |= found.pop(area)
    return {area: kinds for area, kinds in found.items() if _could_hold_board(area, 1)}


def _spills_over(survey: Survey, coloured: Area, box: Area) -> bool:
    """Return whether a conditional format reaches only a little past a drawn `box` that holds all of its values."""
    is_close = coloured.covers(box) and 2 * box.size > coloured.size
    return is_close and bool(survey.cells.window(coloured).inside(box).all())


def _could_hold_board(area: Area, side: int) -> bool:
    is_bounded = area.bottom < LAST_ROW and area.right < LAST_COLUMN
    return is_bounded and 1 < area.size <= MAX_CELLS and side <= min(area.shape) and max(area.shape) <= MAX_SIDE


def _conditional_ranges(survey: Survey) -> set[Area]:
    """Return the areas that conditional formats cover, with the pieces of a split range put back together."""
    areas: set[Area] = set()
    for pieces in {tuple(rule.areas) for rule in survey.rules if rule.areas}:
        whole = pieces[0].joined(*pieces)  # cutting and pasting leaves a range in pieces
        areas.update([whole] if sum(piece.size for piece in pieces) >= 0.9 * whole.size else pieces)
    copies: dict[str, set[Area]] = defaultdict(set)  # it can also leave a copy of the rule on each piece
    for rule in survey.rules:
        copies[_RELATIVE_CELL.sub("", rule.formula)].update(rule.areas)
    for tiles in filter(_are_one_range, copies.values()):
        whole = Area.joined(*tiles)
        areas = {whole, *(area for area in areas if not whole.covers(area))}
    return set(sorted(areas, key=lambda area: -area.size)[:_MOST_NAMES])


def _are_one_range(tiles: set[Area]) -> bool:
    """Return whether `tiles` fill a rectangle. Two of the same shape do not count: they are a board and its buffer."""
    is_pair = len(tiles) == 2 and len({tile.shape for tile in tiles}) == 1
    return len(tiles) > 1 and not is_pair and sum(tile.size for tile in tiles) == Area.joined(*tiles).size


def _read_by_formulas(survey: Survey) -> Iterator[Area]:
    """Yield each area of typed cells whose next generation a block of formulas calculates.

    Such a block is recognised by a formula that reads a 3 by 3 square of cells.
    """
    formulas = survey.cells.where(survey.is_formula[survey.cells.codes])
    for block, count in islice(groups(formulas.rows, formulas.columns), _MOST_AREAS):
        inner = formulas.window(block.inside())
        if count < block.size or not len(inner.rows):
            continue
        # The block's first cells are tried too, because only the first cell of a shared formula has its text.
        for row, column, value in (*first_cells(inner), *first_cells(formulas.window(block))):
            text = value.text if isinstance(value, Formula) and "!" not in value.text else ""
            read = Area.parse_all(" ".join(_RELATIVE_CELL.findall(text)))
            if read and (around := Area.joined(*read)).shape == (3, 3):
                area = Area.at(block.top + around.top + 1 - row, block.left + around.left + 1 - column, *block.shape)
                if WHOLE_SHEET.covers(area) and not formulas.inside(area).any():
                    yield area
                break


def _inside_ring_of_marks(survey: Survey) -> Iterator[Area]:
    """Yield each area that is surrounded by one repeated mark."""
    for mark, count in survey.tally(WHOLE_SHEET).counts.most_common(3):
        if count > 4 * _SMALLEST_SIDE and mark not in (ZERO, ONE):
            cells = survey.cells.where(survey.tokens.equal(mark)[survey.cells.codes])
            box = cells.bounds()
            if box and count == box.size - box.inside().size and not cells.inside(box.inside()).any():
                yield box.inside()


def _named_ranges(survey: Survey) -> list[Area]:
    areas = [area for area in names.users_ranges(survey.sheet) if _could_hold_board(area, margins.SMALLEST_SIDE)]
    return areas[:_MOST_NAMES]


def _groups(mask: NDArray[np.bool_], area: Area) -> list[Area]:
    """Return the largest groups among the cells of `area` that `mask` selects."""
    rows, columns = np.nonzero(mask)
    found = [group for group, _ in groups(rows + area.top, columns + area.left) if min(group.shape) >= _SMALLEST_SIDE]
    return sorted(found, key=lambda group: -group.size)[:_MOST_AREAS]


def _frames_of_lines(lines: Lines, area: Area) -> Iterator[tuple[Area, Frame]]:
    """Yield the boxes that have a line all round.

    Heavy lines are also searched by themselves, because a heavy box may stand among thin lines.
    """
    for weight in (THIN, HEAVY):
        above, left = lines.above >= weight, lines.left >= weight
        for box, is_ruled in _boxes(above, left, area, area):
            yield box, Frame.RULED if is_ruled and weight == THIN else Frame.OUTLINE


def _boxes(above: NDArray[np.bool_], left: NDArray[np.bool_], area: Area, part: Area) -> Iterator[tuple[Area, bool]]:
    """Yield each box in `part`, and whether it is ruled inside. `above` and `left` are the lines of all of `area`."""
    sides = above[:-1], left[:, :-1], above[1:], left[:, 1:]

    def misfit(line: Area, box: Area) -> float:
        outward = (sides[0], sides[2]) if line.height == 1 else (sides[1], sides[3])
        return 1 - float(outward[line.corner != box.corner][line.within(area)].mean())

    at = part.within(area)
    for group in _groups(sides[0][at] | sides[1][at] | sides[2][at] | sides[3][at], part):
        box = margins.trimmed(group, misfit)
        if box is None or min(box.shape) < _SMALLEST_SIDE:
            continue
        inner = box.inside()
        is_ruled = min(side[inner.within(area)].mean() for side in sides[:2]) >= _RULED
        yield box, bool(is_ruled)
        if not is_ruled and box.size < 100 * _MOST_AREAS**2:
            yield from _boxes(above, left, area, inner)


def _frames_of_fills(paint: Paint, area: Area) -> Iterator[tuple[Area, Frame]]:
    """Yield the areas that have a border of one fill, or one fill as their background."""
    counts = paint.counts()
    commonest = sorted(range(len(counts)), key=lambda code: -counts[code])
    for code in [code for code in commonest if counts[code] and paint.fills[code] != NO_FILL][:_MOST_FILLS]:
        yield from _frames_of_one_fill(paint.codes, code, area)


def _frames_of_one_fill(codes: Codes, code: int, area: Area) -> Iterator[tuple[Area, Frame]]:
    mask = codes == code

    def share(part: Area) -> float:
        return float(mask[part.within(area)].mean())

    def misfit(line: Area, box: Area) -> float:
        """Accept an outer line that has enough of the fill, or whose other fills also occur in the middle.

        The second test is for an edge that is crowded with live cells.
        """
        if share(line) >= _BACKGROUND_ON_AN_EDGE:
            return 0
        middle = codes[box.within(area)][box.height // 4 : -1 - box.height // 4, box.width // 4 : -1 - box.width // 4]
        return (
            0
            if share(line) and np.isin(codes[line.within(area)], [code, *np.unique(middle)]).all()
            else 1 - share(line)
        )

    for group in _groups(mask, area):
        box = margins.trimmed(group, misfit)
        if box is None or min(box.shape) < _SMALLEST_SIDE:
            continue
        if inside := _inside_ring_of_fill(mask[box.within(area)], box):
            yield inside, Frame.RING
        elif share(box) > _BACKGROUND:
            yield box, Frame.BACKGROUND


def _inside_ring_of_fill(mask: NDArray[np.bool_], box: Area) -> Area | None:
    """Return the area inside the border that `mask` forms round `box`, or None if it forms no border."""
    rows, columns = np.flatnonzero(~mask.all(axis=1)), np.flatnonzero(~mask.all(axis=0))
    if not len(rows):
        return None
    inside = Area(
        *(int(n) for n in (box.top + rows[0], box.left + columns[0], box.top + rows[-1], box.left + columns[-1]))
    )
    widths = [abs(inner - outer) for inner, outer in zip(inside, box, strict=True)]
    share = mask[inside.within(box)].mean()
    is_ring = not share or (share < _BACKGROUND and max(widths) <= _THICKEST_RING)
    return inside if is_ring and min(widths) and min(inside.shape) > _SMALLEST_SIDE else None

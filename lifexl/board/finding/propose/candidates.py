"""Building the candidates from each source, with their spellings and their counts of live, dead and stray cells."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np

from lifexl.board.finding.propose import margins
from lifexl.board.finding.propose.blocks import Blocks, blocks, spellings_in_use
from lifexl.board.finding.propose.frames import Frame, frames
from lifexl.board.finding.survey import CLASSIC, SortedCells, Survey
from lifexl.life.grid import MAX_CELLS
from lifexl.sheet.area import WHOLE_SHEET, Area
from lifexl.sheet.layout import NO_FILL
from lifexl.sheet.values import Cells
from lifexl.spelling import marks
from lifexl.spelling.hints import Hints
from lifexl.spelling.paint import PaintSpelling, read_paint
from lifexl.spelling.values import BLANK, DEAD, DIGITS, LIVE, OTHER, ValueSpelling

FEWEST_IN_A_DRAWING = MOST_TYPOS = 3
_SMALLEST_EMPTY_BOARD = 100  # cells
_CROWDED = 0.3  # a larger share of live cells than any published board has
_FEW_VALUES = 0.02  # the largest share of a painted board's cells that may hold values
_FAR = 20  # rows or columns
_MOST_FAR_STRAYS = 10


class Source(Enum):
    """What gives a candidate its edges, from the firmest to the weakest."""

    WHOLE_GRID = auto()
    BLOCK = auto()
    FRAME = auto()
    SMALL_BLOCK = auto()  # too few dead cells to show that they are a board's
    # Nothing marks the edges, so they are those of the classic macro's board, grown to take in the cells beyond it.
    SCATTERED = auto()


@dataclass(frozen=True, eq=False)
class Candidate:
    """An area that may be the board. `left_out` says why each line or cell that looks like part of it was left out."""

    area: Area
    source: Source
    spelling: ValueSpelling | PaintSpelling
    live: int
    dead: int = 0  # only the dead cells that are written out
    strays: int = 0
    frames: set[Frame] = field(default_factory=set)
    left_out: tuple[str, ...] = ()

    @property
    def marks(self) -> set[str | None]:
        """The tokens that its live and dead cells may hold."""
        if isinstance(self.spelling, PaintSpelling):
            return set()
        return {marks.token(self.spelling.live), marks.token(self.spelling.dead), marks.ZERO}

    def marked_cells(self, survey: Survey) -> Cells:
        """Return the cells that hold its live or its dead mark."""
        assert isinstance(self.spelling, ValueSpelling)
        cells = survey.sorted_by(self.spelling)
        return cells.cells.where(cells.kinds != OTHER).window(self.area)

    def live_cells(self, survey: Survey) -> Cells:
        if isinstance(self.spelling, PaintSpelling):
            rows, columns = np.nonzero(self.spelling.cells)
            return Cells(rows + self.area.top, columns + self.area.left, rows, [])
        cells = survey.sorted_by(self.spelling)
        return cells.cells.where(cells.kinds == LIVE).window(self.area)


class Proposer:
    """Finds one sheet's candidates, one source at a time."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    @cached_property
    def _blocks(self) -> list[Blocks]:
        return [blocks(self._survey, spelling) for spelling in spellings_in_use(self._survey)]

    def candidates(self, source: Source) -> list[Candidate]:
        survey = self._survey
        if source is Source.FRAME:
            return list(framed(survey, frames(survey)))
        if source is Source.SCATTERED:
            return list(scattered(survey))
        if survey.hints.painted:
            return []
        if source is Source.WHOLE_GRID:
            return list(filter(None, [whole_grid(survey)]))
        areas = {area for found in self._blocks for area in (found.clear if source is Source.BLOCK else found.small)}
        return [of_values(survey, area, source) for area in sorted(areas)]


def of_values(survey: Survey, area: Area, source: Source, frames: set[Frame] | None = None) -> Candidate:
    """Return the candidate that reads `area` by its values, less any outer lines that are data or a dead border."""
    left_out: list[str] = []
    if source is not Source.SCATTERED:
        area, left_out = margins.without_data_lines(survey, area)
    if source in (Source.BLOCK, Source.SMALL_BLOCK) and _has_dead_border(survey, area):
        area = area.inside()
    spelling = survey.spelling(area)
    _, dead, live, strays = survey.sorted_by(spelling).count(area)
    return Candidate(area, source, spelling, live, dead, strays, frames or set(), tuple(left_out))


def _has_dead_border(survey: Survey, block: Area) -> bool:
    """Return whether a block's outer lines are dead and have a colour of their own. Such a border is never stepped."""
    inner = block.inside()
    if min(inner.shape) < margins.SMALLEST_SIDE:
        return False
    cells = survey.sorted_by(survey.spelling(block))
    if any(cells.count(side)[DEAD] < side.size for side in inner.sides()):
        return False
    if NO_FILL in survey.paint(block.corner).used():
        return False
    border_fills = {fill for side in inner.sides() for fill in survey.paint(side).used()}
    return len(border_fills) == 1 and border_fills.isdisjoint(survey.paint(inner).used())


def of_paint(survey: Survey, area: Area, source: Source, frames: set[Frame] | None = None) -> Candidate:
    """Return the candidate that reads `area` by its fills."""
    spelling = read_paint(survey.paint(area), survey.hints, has_ground=frames == {Frame.BACKGROUND})
    return Candidate(area, source, spelling, int(np.count_nonzero(spelling.cells)), frames=frames or set())


def framed(survey: Survey, frames: dict[Area, set[Frame]]) -> Iterator[Candidate]:
    """Yield a candidate for each frame that holds marks, holds paint, or could be an empty board."""
    painted: list[Candidate] = []
    for whole, kinds in frames.items():
        area = whole if survey.hints.painted else _without_margins(survey, whole)
        if area is None:
            continue
        kinds = kinds | frames.get(area, set())
        if not survey.hints.painted and (held := len(survey.cells.window(area).rows)):
            found = of_values(survey, area, Source.FRAME, kinds)
            is_spelled = found.live + found.dead > found.strays
            if (not is_spelled or held < FEWEST_IN_A_DRAWING) and _is_drawn_in_paint(survey, area, held):
                painted.append(of_paint(survey, area, Source.FRAME, kinds))
            elif is_spelled:
                yield found
        elif survey.hints.painted or (survey.hints == Hints() and any(map(area.overlap, survey.styled_areas))):
            painted.append(of_paint(survey, area, Source.FRAME, kinds))
        elif _could_be_empty_board(area, kinds):
            yield of_values(survey, area, Source.FRAME, kinds)
    painted = [found for found in painted if not any(_is_patch_of(found, outer) for outer in painted)]
    for found in painted:
        if any(_is_page_round(found, inner) for inner in painted):
            continue
        if found.live or survey.hints.painted:
            yield found
        elif _could_be_empty_board(found.area, found.frames):
            yield of_values(survey, found.area, Source.FRAME, found.frames)


def _is_drawn_in_paint(survey: Survey, area: Area, held: int) -> bool:
    """Return whether `area` is a painted board, although `held` of its cells hold values such as a counter."""
    if survey.hints != Hints() or held > _FEW_VALUES * area.size or not any(map(area.overlap, survey.styled_areas)):
        return False
    cells = read_paint(survey.paint(area), survey.hints).cells
    return len({row.tobytes() for row in cells}) > 2  # bands, or a single patch, give only two different rows


def _could_be_empty_board(area: Area, frames: set[Frame]) -> bool:
    return area.size >= _SMALLEST_EMPTY_BOARD and frames != {Frame.NAME}


def _colours(found: Candidate) -> tuple[str, str]:
    """Return the dead colour and the live colour of a painted candidate."""
    assert isinstance(found.spelling, PaintSpelling)
    return found.spelling.dead.colour, found.spelling.live.colour


def _is_patch_of(inner: Candidate, outer: Candidate) -> bool:
    """Return whether `inner` is only a dense patch of the live cells of `outer`, which looks like an inverted board."""
    if inner is outer or inner.frames != {Frame.BACKGROUND} or not outer.area.covers(inner.area):
        return False
    is_reversed = _colours(inner) == _colours(outer)[::-1] and inner.live > _CROWDED * inner.area.size
    return is_reversed or (not inner.live and inner.area.size < _SMALLEST_EMPTY_BOARD)


def _is_page_round(outer: Candidate, inner: Candidate) -> bool:
    """Return whether `outer` is only the page or the border round the board `inner`.

    If `outer` were read as the board, all the paint of `inner` would be taken for live cells.
    """
    if inner is outer or not inner.frames & {Frame.RING, Frame.BACKGROUND} or not outer.area.covers(inner.area):
        return False
    has_own_colours = inner.live > 0 and _colours(outer)[0] not in _colours(inner)
    return has_own_colours or 4 * inner.area.size >= outer.area.size


def _without_margins(survey: Survey, area: Area) -> Area | None:
    """Trim any title or numbering that a frame includes. Return None unless more than half of the frame is left."""
    if not len(survey.cells.window(area).rows):
        return area
    inner = area.inside()
    if min(inner.shape) < 1:
        return area
    spelling = survey.spelling(inner)
    cells = survey.sorted_by(spelling)

    def misfit(line: Area, _: Area) -> float:
        _blank, dead, live, other = cells.count(line)
        values = survey.values(line) if other else []
        is_text = not dead + live and any(not marks.could_be_mark(marks.token(value) or "") for value in values)
        is_text = is_text and not _is_line_of_drawing(survey, line, inner)
        return is_text or margins.is_numbering(values, line) or margins.is_lettering(values)

    rest = margins.trimmed(area, misfit)
    return rest if rest and 2 * rest.size > area.size else None


def _is_line_of_drawing(survey: Survey, line: Area, inner: Area) -> bool:
    """Return whether `line` has scattered paint in the colours of `inner`. Text on such a line is not a title."""
    if not any(map(line.overlap, survey.styled_areas)):
        return False
    own, usual = survey.paint(line), survey.paint(inner)
    return int(np.count_nonzero(np.diff(own.codes.ravel()))) > 2 and own.used() <= usual.used()


def whole_grid(survey: Survey) -> Candidate | None:
    """Return all of a text grid as a candidate, less any title lines at the top and any blank margin round a block."""
    extent, bounds = survey.sheet.extent, survey.cells.bounds()
    if extent is None:
        return None
    readings = (survey.sorted_by(survey.spelling(area)) for area in (extent, bounds or extent))
    cells = min(readings, key=lambda cells: len(cells.others.rows))
    if len(cells.others.rows):
        area = extent._replace(top=int(cells.others.rows[-1]) + 1)
        is_all_there = cells.cells.inside(area).sum() == (cells.kinds != OTHER).sum() > 0
        if not is_all_there or cells.count(area)[DEAD] > cells.count(area)[BLANK]:
            return None
        return of_values(survey, area, Source.WHOLE_GRID)
    is_block = bounds and cells.count(bounds)[DEAD] > cells.count(bounds)[BLANK]
    return of_values(survey, bounds if bounds and is_block else extent, Source.WHOLE_GRID)


def scattered(survey: Survey) -> Iterator[Candidate]:
    """Yield a candidate for live cells with no marked edges: 1s, the mark that B2:AE31 holds, or paint."""
    if not survey.hints.painted:
        spellings = [survey.spelling(CLASSIC), survey.spelling(WHOLE_SHEET)]
        for spelling in [*spellings, *([DIGITS] if survey.hints == Hints() else [])]:
            if found := _scattered_values(survey, spelling):
                yield found
                return
    if survey.hints.painted or survey.hints == Hints():
        area = CLASSIC.joined(*survey.styled_areas)
        if area.size <= MAX_CELLS and (survey.hints.painted or not survey.values(area)):
            found = of_paint(survey, area, Source.SCATTERED)
            if found.live:
                yield found


def _scattered_values(survey: Survey, spelling: ValueSpelling) -> Candidate | None:
    cells = survey.sorted_by(spelling)
    near, far = _without_far_strays(cells.loose(CLASSIC))
    beyond = near.bounds()
    area = _formula_block(survey, cells) or (CLASSIC.joined(beyond) if beyond else CLASSIC)
    if survey.sheet.extent:
        area = area.overlap(survey.sheet.extent) or survey.sheet.extent
    _, dead, live, strays = cells.count(area)
    # If every marked cell has a label, the cells are data, such as a column of marks beside names.
    if dead + live <= strays or not len(cells.unlabelled(cells.cells.where(cells.kinds != OTHER).window(area)).rows):
        return None
    left_out = tuple(f"{cell} lies far from all the rest" for cell in far)
    return Candidate(area, Source.SCATTERED, spelling, live, dead, strays, left_out=left_out)


def _formula_block(survey: Survey, cells: SortedCells) -> Area | None:
    """Return the block of formulas that holds every live cell, if there is one. Its dead cells show nothing."""
    live = cells.cells.where(cells.kinds == LIVE)
    if len(live.rows) < FEWEST_IN_A_DRAWING or not survey.is_formula[live.codes].all():
        return None
    return next((block for block in survey.formula_blocks if live.inside(block).all()), None)


def _without_far_strays(loose: Cells) -> tuple[Cells, list[Area]]:
    """Split off the isolated cells that lie far from B2:AE31, because they would stretch the board for nothing.

    Return the cells that are left, and those that were split off.
    """
    far: list[Area] = []
    while len(loose.rows) and len(far) < _MOST_FAR_STRAYS:
        ends = (
            Area.at(int(loose.rows[i]), int(loose.columns[i])) for i in (loose.rows.argmax(), loose.columns.argmax())
        )
        alone = (cell for cell in ends if loose.inside(cell.grown(_FAR)).sum() < FEWEST_IN_A_DRAWING)
        stray = next((cell for cell in alone if not cell.grown(_FAR // 2).overlap(CLASSIC)), None)
        if stray is None:
            break
        far.append(stray)
        loose = loose.where(~loose.inside(stray))
    return loose, far

"""Updating the cached results in a workbook of formulas, because LibreOffice and previews do not recalculate them."""

from lifexl.life.grid import Grid
from lifexl.life.state import State
from lifexl.life.world import World
from lifexl.sheet.area import Area
from lifexl.sheet.values import Formula
from lifexl.workbook import names
from lifexl.workbook.formulas.frames import Frames
from lifexl.workbook.formulas.ranges import FormulaRanges
from lifexl.workbook.kinds import Kind, cannot_run
from lifexl.workbook.panel.words import results
from lifexl.workbook.record import Record


def store_results(ranges: FormulaRanges, panel: Record, world: World, start: Grid, shown: State) -> None:
    """Store what each formula gives when the run begins at `start`, and `shown` is the generation on show.

    A workbook that is not a file, or is not laid out as `new` makes one, is left to recalculate.
    """
    sheet, board = ranges.board
    if not (sheet.stores_results and ranges.patterns) or cannot_run(Kind.FORMULAS, world):
        return
    keeps_ages = names.is_visible(sheet, names.AGES)
    frames = Frames(*board.shape, ranges.horizon, keeps_ages, ranges.patterns[1].height // board.height)
    found = sheet.read(board)
    is_intact = all(isinstance(found.values[code], Formula) for code in found.used_codes())
    if not is_intact or (frames.stack, frames.patterns.corner) != (ranges.frames[1], ranges.patterns[1].corner):
        return
    picked = ranges.picked_number()
    for area, block in frames.formulas(start, world, shown.generation, picked):
        ranges.frames[0].write(area, block)
    sheet.write(board, frames.shown_board(shown.cells))
    panel.set_results(results(shown, world.rule, panel.manifest))
    captions = frames.captions(shown.generation, picked)
    for (owner, area), caption in zip((ranges.board, ranges.start), captions, strict=True):
        above = Area.at(max(1, area.top - 1), area.left)
        if getattr(owner.read(above).at(0, 0), "text", None) == caption.text:
            owner.set_result(above, caption.result)

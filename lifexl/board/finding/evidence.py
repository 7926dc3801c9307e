"""The weight of each sign for a board and against one. verdict.py adds them up.

A sign is a function that gives its finding in words for the user, or None.
"""

from collections.abc import Callable

from lifexl.board.finding import board_signs, data_signs, doubts
from lifexl.board.finding.candidates import Candidate
from lifexl.board.finding.survey import Survey

Sign = Callable[[Survey, Candidate], str | None]

FOR: tuple[Sign, ...] = (
    board_signs.dead_cells_written_out,
    board_signs.customary_marks,
    board_signs.place_at_b2,
    board_signs.whole_grid,
    board_signs.one_mark_in_a_grid,
    board_signs.conditional_format,
    board_signs.mark_named_by_rule,
    board_signs.defined_name,
    board_signs.lines,
    board_signs.one_fill,
    board_signs.ring_of_values,
    board_signs.twin_of_formulas,
    board_signs.square_cells,
    board_signs.title,
    board_signs.irregular_paint,
)
# Each of these cancels one sign for a board.
AGAINST: tuple[Sign, ...] = (
    doubts.percentages,
    doubts.narrow,
    doubts.small_and_unusual,
    doubts.too_few_cells,
    doubts.solid_lines,
)
# With any of these the cells are never sure.
DOUBTS: tuple[Sign, ...] = (
    doubts.cells_left_out,
    doubts.formulas_touch_it,
    doubts.hidden_lines,
    doubts.two_marks_with_no_edges,
    doubts.values_on_paint,
    data_signs.numbers_with_a_heading,
    data_signs.title_of_data,
    doubts.drawing_runs_outside,
)
# One of these is a doubt too, and with two the cells are no board.
DATA: tuple[Sign, ...] = (
    data_signs.headings_above,
    data_signs.labels_beside,
    data_signs.data_runs_on,
    data_signs.in_a_table,
    data_signs.among_other_values,
)

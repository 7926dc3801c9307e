"""The finder's whole policy. It looks at nothing but the facts of each candidate. docs/boards.md says it in words.

`RULES` gives each candidate a verdict. `SET_ASIDE` drops those that are only another view of the same cells, and
`PREFERENCES` picks among the rest. `choose_sheets` then picks among the sheets.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from lifexl.board.finding.measure import Facts
from lifexl.board.finding.propose.candidates import FEWEST_IN_A_DRAWING, MOST_TYPOS, Source
from lifexl.board.finding.propose.frames import Frame
from lifexl.board.finding.propose.margins import SMALLEST_SIDE
from lifexl.board.finding.survey import CLASSIC

_SIGNS_NEEDED = 2
_LITTLE_ELSE, _A_FEW, _FEWEST_FOR_ANY_MARKS = 10, 8, 25  # cells
_IRREGULAR = 8  # different rows, and different columns
_MANY_ALIKE = 5  # boards
_DWARFS = 4  # times the cells
_NEARLY_ALL = 0.8  # of the live cells


class Weight(Enum):
    FOR = auto()  # it takes two of these to make a drawing
    AGAINST = auto()  # cancels one of those
    DOUBT = auto()  # a drawing with one is never sure
    DATA = auto()  # with one the cells are no drawing, and with two they are no board


class Rule(NamedTuple):
    name: str
    weight: Weight
    holds: Callable[[Facts], object]


def _is_at_b2(f: Facts) -> bool:
    """Marks that only lie about on the classic macro's board count if the sheet holds little else."""
    if not f.is_scattered:
        return f.area.corner == CLASSIC.corner
    is_placed = f.area == CLASSIC and (f.other_values <= _LITTLE_ELSE or f.is_mark_given)
    return not f.is_painted and (f.is_digits or is_placed)


def _has_too_few_cells(f: Facts) -> bool:
    """1s are let off if there are several, or if they are all that the classic macro's board and its sheet hold."""
    if f.touching >= FEWEST_IN_A_DRAWING or not f.live or f.source is Source.WHOLE_GRID:
        return False
    is_let_off = f.is_digits and (f.live >= 2 * FEWEST_IN_A_DRAWING or (f.area == CLASSIC and f.is_all_there_is))
    return not (f.dead or is_let_off or f.live > f.area.size / 9)


def _is_drawn_in_a_grid(f: Facts) -> bool:
    return f.source is Source.WHOLE_GRID and f.live > 0 and not f.dead


def _is_chance(f: Facts) -> bool:
    """Any small range may happen to hold only two values."""
    return f.area.size < _FEWEST_FOR_ANY_MARKS and not (f.has_usual_marks or _is_drawn_in_a_grid(f))


def _is_cut_off(f: Facts) -> bool:
    """A conditional format was put on its very cells, so it takes both signs to doubt that."""
    signs = bool(f.live_beside), f.live_outside > f.live
    is_coloured = Frame.CONDITIONAL_FORMAT in f.frames
    return f.live > 0 and (f.source is Source.FRAME or f.is_scattered) and (all(signs) if is_coloured else any(signs))


def _is_plainly_life(f: Facts) -> bool:
    return f.has_life_title or (f.area == CLASSIC and f.is_block)


def _is_one_or_two_checkboxes(f: Facts) -> bool:
    return f.is_loose_checkboxes and f.live + f.dead < FEWEST_IN_A_DRAWING


# The user hears of the first two that speak against a board, from the last weight to the first.
RULES = (
    Rule("dead_cells_written_out", Weight.FOR, lambda f: 2 * f.dead > f.area.size - f.live),
    Rule("usual_marks", Weight.FOR, lambda f: f.has_usual_marks),
    Rule("at_b2", Weight.FOR, _is_at_b2),
    Rule("whole_grid", Weight.FOR, lambda f: f.source is Source.WHOLE_GRID),
    Rule("one_mark_in_a_grid", Weight.FOR, _is_drawn_in_a_grid),
    Rule("conditional_format", Weight.FOR, lambda f: Frame.CONDITIONAL_FORMAT in f.frames),
    Rule("mark_named_by_rule", Weight.FOR, lambda f: f.live and f.is_mark_coloured),
    Rule("defined_name", Weight.FOR, lambda f: Frame.NAME in f.frames),
    Rule("lines", Weight.FOR, lambda f: f.frames & {Frame.OUTLINE, Frame.RULED}),
    Rule("one_fill", Weight.FOR, lambda f: f.frames & {Frame.GROUND, Frame.RING}),
    Rule("ring_of_values", Weight.FOR, lambda f: f.has_ring),
    Rule("twin_of_formulas", Weight.FOR, lambda f: f.has_twin),
    Rule("square_cells", Weight.FOR, lambda f: f.has_square_cells),
    Rule("life_title", Weight.FOR, lambda f: f.has_life_title),
    Rule("irregular_paint", Weight.FOR, lambda f: f.source is Source.FRAME and f.kinds_of_line >= _IRREGULAR),
    Rule("percentages", Weight.AGAINST, lambda f: f.is_percentages),
    Rule("narrow", Weight.AGAINST, lambda f: f.narrowest < SMALLEST_SIDE),
    Rule("small_and_unusual", Weight.AGAINST, _is_chance),
    Rule("too_few_cells", Weight.AGAINST, _has_too_few_cells),
    Rule("bands", Weight.AGAINST, lambda f: f.is_banded),
    Rule("solid_run", Weight.AGAINST, lambda f: f.solid_run),
    Rule("cells_left_out", Weight.DOUBT, lambda f: f.left_out),
    Rule("formulas_touch_it", Weight.DOUBT, lambda f: f.formulas_beside and not (f.has_ring or f.has_twin)),
    Rule("hidden_lines", Weight.DOUBT, lambda f: f.has_hidden_lines),
    Rule("legend", Weight.DOUBT, lambda f: f.is_scattered and f.has_guessed_dead_mark),
    Rule("values_on_paint", Weight.DOUBT, lambda f: f.values_on_paint),
    Rule("numbered_records", Weight.DOUBT, lambda f: f.numbered_under and not _is_plainly_life(f)),
    Rule("title_of_data", Weight.DOUBT, lambda f: f.title_of_data and not _is_plainly_life(f)),
    Rule("cut_off", Weight.DOUBT, _is_cut_off),
    Rule(
        "loose_checkboxes",
        Weight.DOUBT,
        lambda f: f.is_loose_checkboxes and f.touching < FEWEST_IN_A_DRAWING <= f.live + f.dead,
    ),
    Rule("one_of_many", Weight.DOUBT, lambda f: f.alike >= _MANY_ALIKE),
    Rule("gallery", Weight.DOUBT, lambda f: not f.is_block and f.captions and f.captions + f.drawings_inside > 2),
    Rule(
        "strip",
        Weight.DOUBT,
        lambda f: min(f.area.shape) < SMALLEST_SIDE and f.area.size <= min(_A_FEW, f.cells_outside),
    ),
    Rule("headings_above", Weight.DATA, lambda f: f.headings and not f.has_ring),
    Rule("labels_beside", Weight.DATA, lambda f: f.labels and not f.has_ring),
    Rule("data_runs_on", Weight.DATA, lambda f: f.data_beyond and not (f.has_ring or f.is_scattered)),
    Rule("in_a_table", Weight.DATA, lambda f: f.part_of),
    Rule("among_other_values", Weight.DATA, lambda f: f.strays > max(MOST_TYPOS, (f.live + f.dead) / 10)),
    Rule("checkboxes", Weight.DATA, _is_one_or_two_checkboxes),
)
_NO_BOARD_BY_ITSELF = {"checkboxes"}
_EXTRAS = {"legend", "one_of_many", "gallery", "strip"}  # what a workbook has besides its board


class Verdict(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(frozen=True, eq=False)
class Judged:
    """`held` are the rules that hold for it."""

    facts: Facts
    held: tuple[Rule, ...]

    def names(self, *weights: Weight) -> list[str]:
        return [rule.name for weight in weights for rule in self.held if rule.weight is weight]

    @property
    def is_drawing(self) -> bool:
        """Whether it seems to be meant as a board, whatever is wrong with it."""
        signs = len(self.names(Weight.FOR)) - len(self.names(Weight.AGAINST))
        return signs >= _SIGNS_NEEDED and not self.names(Weight.DATA)

    @property
    def is_cut_off(self) -> bool:
        return "cut_off" in self.names(Weight.DOUBT)

    @property
    def is_extra(self) -> bool:
        return bool(_EXTRAS.intersection(self.names(Weight.DOUBT)))

    @property
    def verdict(self) -> Verdict:
        if self.is_drawing and not self.names(Weight.DOUBT):
            return Verdict.SURE
        data = self.names(Weight.DATA)
        return Verdict.NONE if len(data) > 1 or _NO_BOARD_BY_ITSELF & set(data) else Verdict.DOUBTFUL


def judge(facts: Facts) -> Judged:
    return Judged(facts, tuple(rule for rule in RULES if rule.holds(facts)))


def _is_frame_over_a_block(one: Judged, other: Judged) -> bool:
    """A block's own edges count for more than a frame's, unless the frame has the same and the block needs its help."""
    frame, block = one.facts, other.facts
    shared = frame.area.overlap(block.area) if (frame.source, block.source) == (Source.FRAME, Source.BLOCK) else None
    if not shared or not (other.is_drawing or 2 * shared.size > frame.area.size):
        return False
    return frame.area != block.area or other.is_drawing or bool(other.names(Weight.DOUBT))


def _is_empty_frame(one: Judged, other: Judged) -> bool:
    return one is other and one.facts.source is Source.FRAME and not (one.is_drawing or one.facts.live)


def _is_block_in_its_frame(one: Judged, other: Judged) -> bool:
    return (one.facts.source, other.facts.source) == (Source.BLOCK, Source.FRAME) and one.facts.area == other.facts.area


def _is_twin(one: Judged, other: Judged) -> bool:
    """Formulas in the shape of a typed drawing work out its next generation."""
    twin, typed = one.facts, other.facts
    return twin.is_all_formulas and not typed.is_all_formulas and typed.live > 0 and twin.area.shape == typed.area.shape


def _is_second_chance(one: Judged, other: Judged) -> bool:
    """Cells that were judged as a block, as data or as a painted ground are not judged again as scattered ones."""
    loose, firm = one.facts, other.facts
    if not loose.is_scattered or firm.is_scattered or not firm.area.overlap(loose.area):
        return False
    if firm.is_painted and firm.live and firm.frames & {Frame.GROUND, Frame.RING} and not other.is_cut_off:
        return loose.is_painted
    return (firm.is_block or bool(other.names(Weight.DATA))) and 2 * firm.live > loose.live


# In this order. A candidate goes if one of these holds for it and any that is still there.
SET_ASIDE = (_is_frame_over_a_block, _is_empty_frame, _is_block_in_its_frame, _is_twin, _is_second_chance)

# In this order. Each keeps the rivals for which it holds, if there are any. `largest` is the size of the largest.
PREFERENCES: dict[str, Callable[[Judged, int], object]] = {
    "a drawing": lambda each, largest: each.is_drawing,
    "not an empty box": lambda each, largest: each.facts.live + each.facts.dead,
    "not an extra": lambda each, largest: not each.is_extra,
    "at B2": lambda each, largest: each.facts.area.covers(CLASSIC.corner),
    "not dwarfed": lambda each, largest: _DWARFS * each.facts.area.size > largest,
    "alive": lambda each, largest: each.facts.live,
    "not painted": lambda each, largest: not each.facts.is_painted,
}


def standing(facts: Iterable[Facts]) -> list[Judged]:
    judged = list(map(judge, facts))
    for goes in SET_ASIDE:
        judged = [one for one in judged if not any(goes(one, other) for other in judged)]
    return judged


def is_worth_looking_for(source: Source, facts: Sequence[Facts], is_slow: bool) -> bool:
    """Candidates with weaker edges are looked for only while those found so far leave the matter open."""
    if any(f.source in (Source.WHOLE_GRID, Source.SMALL_BLOCK) for f in facts):
        return False
    sure = [f for f in facts if f.source is Source.BLOCK and judge(f).verdict is Verdict.SURE]
    if source is Source.FRAME:
        return not any(not f.is_all_formulas and (is_slow or f.area.covers(CLASSIC.corner)) for f in sure)
    return not sure and not any(each.is_drawing and each.facts.live and not each.is_cut_off for each in standing(facts))


def choose(judged: Sequence[Judged]) -> list[Judged]:
    """The one that is meant, or those that cannot be told apart, or nothing."""
    top = max((each.verdict for each in judged), default=Verdict.NONE)
    # A drawing with a doubt is not passed over for a sure one that is much smaller, such as a sample.
    rivals = _apart([each for each in judged if top and (each.verdict is top or each.is_drawing)])
    for is_preferred in PREFERENCES.values():
        largest = max((each.facts.area.size for each in rivals), default=0)
        rivals = [each for each in rivals if is_preferred(each, largest)] or rivals
    return rivals if len(rivals) == 1 or all(each.is_drawing for each in rivals) else []


def _apart(judged: list[Judged]) -> list[Judged]:
    """Of candidates that overlap, the one that holds the drawing and whose edges are best marked."""

    def rank(each: Judged) -> tuple[object, ...]:
        f = each.facts
        most = max(other.facts.live for other in judged if other.facts.area.overlap(f.area))
        is_whole = not each.is_cut_off and f.live >= _NEARLY_ALL * most
        return is_whole, not f.strays, sum(f.frames), f.area.size * (1 if Frame.CONDITIONAL_FORMAT in f.frames else -1)

    kept: list[Judged] = []
    for each in sorted(judged, key=rank, reverse=True):
        if not any(each.facts.area.overlap(other.facts.area) for other in kept):
            kept.append(each)
    return sorted(kept, key=lambda each: each.facts.area)


class Holds(IntEnum):
    """What a sheet holds."""

    NOTHING = auto()
    EMPTY = auto()
    DOUBTFUL = auto()
    EXTRAS = auto()  # such as a gallery
    FLAWED = auto()  # a drawing with a doubt or a typo
    SURE = auto()


@dataclass(frozen=True, eq=False)
class OnSheet:
    holds: Holds
    chosen: Sequence[Judged] = ()


def on_sheet(judged: Sequence[Judged], is_empty: bool) -> OnSheet:
    chosen = choose(judged)
    if not chosen:
        return OnSheet(Holds.EMPTY if is_empty and not any(each.verdict for each in judged) else Holds.NOTHING)
    if not chosen[0].is_drawing:
        return OnSheet(Holds.DOUBTFUL, chosen)
    if any(each.is_extra for each in chosen):
        return OnSheet(Holds.EXTRAS, chosen)
    is_flawed = any(each.facts.strays or each.verdict is not Verdict.SURE for each in chosen)
    return OnSheet(Holds.FLAWED if is_flawed else Holds.SURE, chosen)


def choose_sheets(active: OnSheet, others: Iterable[OnSheet]) -> list[OnSheet]:
    """The active sheet's drawing, whatever is wrong with it; else a sure board elsewhere; else the next best."""
    if active.holds >= Holds.FLAWED:
        return [active]
    others = list(others)
    if sure := [sheet for sheet in others if sheet.holds is Holds.SURE]:
        drawings = [each for sheet in sure for each in sheet.chosen]
        return [sheet for sheet in sure if not any(_is_twin(one, other) for one in sheet.chosen for other in drawings)]
    if active.holds <= Holds.EMPTY and (flawed := [sheet for sheet in others if sheet.holds >= Holds.EXTRAS]):
        return flawed
    doubtful = [sheet for sheet in others if sheet.holds is Holds.DOUBTFUL]
    return doubtful if active.holds is Holds.NOTHING and len(doubtful) == 1 else [active]

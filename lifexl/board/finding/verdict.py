"""Weighing the evidence for each candidate on a sheet, and choosing among them.

Cells are *sure* with two more signs for a board than against, and no doubt. They are *no board* with two
signs of data. All else is *doubtful*.
"""

from dataclasses import dataclass
from enum import IntEnum

from lifexl.board.finding import candidates, doubts, evidence
from lifexl.board.finding.blocks import blocks, spellings_in_use
from lifexl.board.finding.candidates import Candidate, Source
from lifexl.board.finding.frames import Frame, frames
from lifexl.board.finding.survey import CLASSIC, Survey
from lifexl.board.spelling.paint import PaintSpelling
from lifexl.sheet.area import Area

SIGNS_NEEDED = 2
_DWARFS = 4  # times the cells of the next largest
_NEARLY_ALL = 0.8  # of the live cells, for frames that overlap


class Verdict(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    SURE = 2


@dataclass(frozen=True, eq=False)
class Judged:
    """Each kind of evidence, as the names of the signs and their words. `support` stops at what was needed."""

    candidate: Candidate
    support: dict[str, str]
    against: dict[str, str]
    doubts: dict[str, str]
    data: dict[str, str]

    @property
    def is_drawing(self) -> bool:
        """Whether it seems to be meant as a board, whatever is wrong with it."""
        return not self.data and len(self.support) - len(self.against) >= SIGNS_NEEDED

    @property
    def verdict(self) -> Verdict:
        if self.is_drawing and not self.doubts:
            return Verdict.SURE
        return Verdict.DOUBTFUL if len(self.data) < 2 else Verdict.NONE

    @property
    def doubt(self) -> str:
        """Why it is not sure, in words for the user."""
        reasons = [*self.data.values(), *self.doubts.values(), *self.against.values()]
        if reasons:
            return ", and ".join(reasons[:2])
        only = next(iter(self.support.values()), None)
        return f"all that speaks for it is that {only}" if only else "nothing marks its edges"


def judge(survey: Survey, found: Candidate) -> Judged:
    def signs(table: tuple[evidence.Sign, ...], enough: int | None = None) -> dict[str, str]:
        seen: dict[str, str] = {}
        for sign in table:
            if len(seen) != enough and (words := sign(survey, found)):
                seen[sign.__name__] = words
        return seen

    against = signs(evidence.AGAINST)
    support = signs(evidence.FOR, SIGNS_NEEDED + len(against))
    return Judged(found, support, against, signs(evidence.DOUBTS), signs(evidence.DATA))


def judge_sheet(survey: Survey) -> list[Judged]:
    """Every candidate. Those with firm edges come first, and the others only where those have found no drawing."""
    if not survey.hints.painted and (whole := candidates.whole_grid(survey)):
        return [judge(survey, whole)]
    found = [] if survey.hints.painted else [blocks(survey, spelling) for spelling in spellings_in_use(survey)]
    judged = _judge_blocks(survey, {area for each in found for area in each.clear})
    sure = [each.candidate.area for each in judged if each.verdict is Verdict.SURE]
    typed = [area for area in sure if not survey.is_all_formulas(area)]
    if typed and (survey.layout.is_slow or any(area.covers(CLASSIC.corner) for area in typed)):
        return judged
    judged = _without_twins(survey, _with_frames(survey, judged, sure))
    if sure or any(each.is_drawing and each.candidate.live and not _is_partial(each) for each in judged):
        return judged
    if small := {area for each in found for area in each.small}:
        return judged + _judge_blocks(survey, small)
    for loose in candidates.scattered(survey):
        if not any(_has_claimed(each, loose) for each in judged):
            judged.append(judge(survey, loose))
    return judged


def _has_claimed(each: Judged, loose: Candidate) -> bool:
    """Cells that have been judged as a block, as data or as a painted ground get no second chance as scattered ones."""
    found = each.candidate
    if not found.area.overlap(loose.area):
        return False
    if found.live and found.frames & {Frame.GROUND, Frame.RING} and not _has_values(each) and not _is_partial(each):
        return isinstance(loose.spelling, PaintSpelling)
    return bool(each.data or found.source is Source.BLOCK) and 2 * found.live > loose.live


def _judge_blocks(survey: Survey, areas: set[Area]) -> list[Judged]:
    return [judge(survey, candidates.of_values(survey, area, Source.BLOCK)) for area in sorted(areas)]


def _with_frames(survey: Survey, judged_blocks: list[Judged], sure: list[Area]) -> list[Judged]:
    """A block's own edges count for more than a frame's. A frame with the same edges adds its evidence."""
    judged = list(judged_blocks)
    for framed in candidates.framed(survey, frames(survey, sure)):
        rivals = [
            block
            for block in judged_blocks
            if (shared := block.candidate.area.overlap(framed.area))
            and (block.is_drawing or 2 * shared.size > framed.area.size)
        ]
        if all(block.candidate.area == framed.area and not (block.is_drawing or block.doubts) for block in rivals):
            each = judge(survey, framed)
            if each.is_drawing or framed.live:
                judged = [*(other for other in judged if other not in rivals), each]
    return judged


def _without_twins(survey: Survey, judged: list[Judged]) -> list[Judged]:
    """Formulas in the shape of a typed drawing work out its next generation."""
    formulas = [each for each in judged if survey.is_all_formulas(each.candidate.area)]
    shapes = {each.candidate.area.shape for each in judged if each.candidate.live and each not in formulas}
    return [each for each in judged if not (each in formulas and each.candidate.area.shape in shapes)]


def _is_partial(each: Judged) -> bool:
    return doubts.drawing_runs_outside.__name__ in each.doubts


def best(judged: list[Judged]) -> list[Judged]:
    """The one that is meant, or those that cannot be told apart, or nothing."""
    top = max((each.verdict for each in judged), default=Verdict.NONE)
    if top is Verdict.NONE:
        return []
    # A drawing with a doubt is not passed over for a sure one that is much smaller, such as a sample.
    rivals = _apart([each for each in judged if each.verdict is top or each.is_drawing])
    rivals = [each for each in rivals if each.is_drawing] or rivals
    rivals = list(filter(_is_in_use, rivals)) or rivals
    rivals = [each for each in rivals if doubts.two_marks_with_no_edges.__name__ not in each.doubts] or rivals
    rivals.sort(key=lambda each: -each.candidate.area.size)
    rivals = [each for each in rivals if each.candidate.area.covers(CLASSIC.corner)] or rivals
    rivals = [each for each in rivals if _DWARFS * each.candidate.area.size > rivals[0].candidate.area.size]
    for is_likelier in (_has_live_cells, _has_values):
        rivals = list(filter(is_likelier, rivals)) or rivals
    return rivals


def _is_in_use(each: Judged) -> bool:
    """An empty box or patch of colour may be only a place for buttons."""
    return each.candidate.live + each.candidate.dead > 0


def _has_live_cells(each: Judged) -> bool:
    return each.candidate.live > 0


def _has_values(each: Judged) -> bool:
    return not isinstance(each.candidate.spelling, PaintSpelling)


def _apart(judged: list[Judged]) -> list[Judged]:
    """Of candidates that overlap, the one that holds the drawing and whose edges are best marked."""

    def rank(each: Judged) -> tuple[object, ...]:
        found = each.candidate
        most = max(other.candidate.live for other in judged if other.candidate.area.overlap(found.area))
        is_coloured = Frame.CONDITIONAL_FORMAT in found.frames
        size = found.area.size if is_coloured else -found.area.size
        is_whole = not _is_partial(each) and found.live >= _NEARLY_ALL * most
        return is_whole, not found.strays, sum(found.frames), size

    kept: list[Judged] = []
    for each in sorted(judged, key=rank, reverse=True):
        if not any(each.candidate.area.overlap(other.candidate.area) for other in kept):
            kept.append(each)
    return kept

"""A pupil's own file with its wrong cells ringed, and one more sheet that gives the score and the reasons.

It is made from that file alone, so it holds nothing of any other pupil's. No value of the pupil's changes.
"""

from collections.abc import Iterator
from itertools import count, groupby
from textwrap import wrap
from typing import NamedTuple

import numpy as np

from lifexl.backends.xlsx.from_openpyxl import as_file, new_openpyxl_workbook
from lifexl.backends.xlsx.workbook import WORKBOOK_TYPES, FileBook
from lifexl.backends.xlsx.worksheet import FileSheet
from lifexl.classwork.making.worksheet import Worksheet
from lifexl.classwork.marking.answers import Drawing, read_text
from lifexl.classwork.marking.paper import Answer, Paper, marked_paper
from lifexl.classwork.marking.reasons import MISUNDERSTANDINGS
from lifexl.classwork.places import Place
from lifexl.classwork.scheme import FEEDBACK
from lifexl.exports.drawing import LINE
from lifexl.sheet.appearance import Style
from lifexl.sheet.area import Area, reference, split_reference
from lifexl.sheet.values import Block
from lifexl.themes.catalogue import theme_named

_SHEET, _RING = "Feedback", "DC2626"
_TOP, _LEFT = 1, 2
_MARGIN, _TITLE_HEIGHT, _WIDTH, _LETTERS = 12, 40, 600, 88  # in pixels, and the letters that fit that width
_TITLE, _TEXT = Style("FFFFFF", "111827", bold=True, size=20), Style("FFFFFF", "111827", size=11)
_EARNED, _LOST = Style("DCFCE7", "14532D", bold=True, size=11), Style("FEE2E2", "7F1D1D", bold=True, size=11)


class _Line(NamedTuple):
    text: str | None
    style: Style = _TEXT


def with_feedback(paper: Paper) -> tuple[str, list[bytes]]:
    """Return the ending and the bytes of the pupil's copy.

    lifexl cannot write an .ods or an .xls, so a worksheet of that kind is copied into a fresh .xlsx. A lesson of that
    kind gets the sheet of reasons alone.
    """
    headings = [_heading(paper, answer) for answer in paper.answers]
    if not isinstance(paper.sheet, FileSheet) and paper.scheme.run and paper.answers:
        paper = _redrawn(paper)
    if isinstance(paper.sheet, FileSheet) and isinstance(book := paper.sheet.book, FileBook):
        sheet = _feedback_sheet(book)
        _ring(paper.sheet, paper.answers)
        where = f"The wrong cells are ringed in red on the sheet {paper.sheet.name}."
    else:
        book = as_file(new_openpyxl_workbook(_SHEET))
        sheet, where = book.worksheets()[0], f"The cells are those of your sheet {paper.sheet.name}."
    score = sum(answer.mark.score for answer in paper.answers)
    lines = [_Line(f"Your mark: {score} of {len(paper.answers)}", _TITLE)]
    lines += [_Line(where)] * any(answer.mark.wrong for answer in paper.answers)
    drawings = [None, *(answer.drawing if paper.scheme.run else None for answer in paper.answers)]
    for heading, answer, before in zip(headings, paper.answers, drawings, strict=False):
        lines += [_Line(None), *_lines(heading, answer, before)]
    _write(sheet, lines)
    book.open_on(sheet)
    suffixes = {kind: suffix for suffix, kind in WORKBOOK_TYPES.items()}
    return suffixes.get(book.parts.content_type(book.part) or "", ".xlsx"), book.finish()


def _heading(paper: Paper, answer: Answer) -> str:
    """Return what the pupil's own sheet calls a task."""
    if not paper.scheme.run:
        return f"Question {answer.mark.task}"
    area = answer.place.area if answer.place else None
    above = read_text(paper.sheet, Place([area.top - 1], [area.left])) if area and area.top > 1 else ""
    return above[: _LETTERS // 2] or f"Task {answer.mark.task}"


def _redrawn(paper: Paper) -> Paper:
    run = paper.scheme.run
    assert run is not None
    worksheet = Worksheet(run, len(paper.answers), theme_named("numbers").for_rule(run.world.rule))
    book = worksheet.opened(paper.name)
    for area, answer in zip(worksheet.page.boards[1:], paper.answers, strict=True):
        if answer.place:
            book.sheets()[0].write(area, answer.place.read(paper.sheet))
            book.sheets()[0].write(Area.at(area.top - 1, area.left), Block.of([[_heading(paper, answer)]]))
    return marked_paper(book)


def _ring(sheet: FileSheet, answers: list[Answer]) -> None:
    """Ring the wrong cells. The rings of earlier feedback go, because a pupil may correct that and hand it in."""
    styler = sheet.styler()
    for _, place, wrong, *_ in answers:
        if place:
            rings, boxes = np.zeros(place.area.shape, bool), sheet.merged_areas()
            rings[place.indices] = wrong
            area = next((box for box in boxes if box.corner == place.area), place.area)  # a lesson's box for a number
            rings = np.broadcast_to(rings, area.shape)
            styler.outline_cells(area, styler.outlined_cells(area, _RING) & ~rings, LINE, is_thick=False)
            styler.outline_cells(area, rings, _RING, is_thick=True)
    styler.finish()


def _lines(heading: str, answer: Answer, before: Drawing | None) -> Iterator[_Line]:
    """Yield the lines on one task. On a worksheet, `before` is the pupil's board that it was worked from."""
    mark = answer.mark
    yield _Line(f"{heading}: {'1 mark' if mark.score else 'no mark'}", _EARNED if mark.score else _LOST)
    yield from map(_Line, wrap(" ".join(_remarks(answer, before)), _LETTERS))
    for (row, column), address, reason in zip(
        np.argwhere(answer.wrong).tolist(), mark.wrong, mark.reasons, strict=True
    ):
        where = f"Row {row + 1}, column {column + 1} ({address})" if answer.drawing else address
        yield _Line(f"•  {where} {reason}.")


def _remarks(answer: Answer, before: Drawing | None) -> Iterator[str]:
    mark, place, _, drawing, verdict = answer
    if not place:
        yield "Some of its cells have been deleted."
    elif mark.follows_on:
        yield "This follows rightly from your board before it, so the earlier slip costs no more."
    elif not (mark.score or mark.answered):
        yield "Nothing was filled in."
    elif not mark.score and drawing and verdict:
        if drawing.unreadable.any():
            yield f"{drawing.what_is_unreadable}, which is neither alive nor dead."
        for kind in (kind for kind in MISUNDERSTANDINGS if kind in mark.kinds):
            yield f"A likely cause is {kind.title.lower()}. {kind.advice}"
        if verdict.is_astray:
            yield "This follows from your board before it, but your boards were by then too far out to earn marks."
        if before and (not before.is_touched or before.wrong_for(verdict.step.run.shown(verdict.step.before)).any()):
            yield "The neighbours here are counted on the right board before, and not on yours."


def _feedback_sheet(book: FileBook) -> FileSheet:
    """Return the sheet of earlier feedback, emptied, or else a new sheet."""
    for name in (name for name in book.names() if name.name == FEEDBACK):
        title, address = split_reference(name.text)
        if isinstance(sheet := book.sheet(title or ""), FileSheet) and (area := Area.parse(address)):
            sheet.write(area, Block.blank(area.shape))
            sheet.styler().set_style(area, None)
            return sheet
    titles = (_SHEET if number == 1 else f"{_SHEET} {number}" for number in count(1))
    return book.add_sheet(next(title for title in titles if not book.has_tab(title)))


def _write(sheet: FileSheet, lines: list[_Line]) -> None:
    area, styler = Area.at(_TOP, _LEFT, len(lines)), sheet.styler()
    sheet.write(area, Block.of([line.text] for line in lines))
    for style, group in groupby(enumerate(lines, _TOP), lambda pair: pair[1].style):
        rows = [row for row, _ in group]
        styler.set_style(Area(rows[0], _LEFT, rows[-1], _LEFT), style)
    styler.set_sizes(Area.at(_TOP, 1), _TITLE_HEIGHT, {1: _MARGIN, _LEFT: _WIDTH})
    styler.hide_gridlines()
    styler.finish()
    sheet.book.define(FEEDBACK, None, reference(sheet.name, area))

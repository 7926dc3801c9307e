"""The workbooks in workbooks/."""

from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest

import lifexl
from lifexl.life import library
from lifexl.templates import screen
from tests.support import books, needs, validator
from tests.support.life import set_ages, set_life
from tests.support.macros import sources
from workbooks.source.lessons import LESSONS
from workbooks.source.ready_made import READY_MADE

FOLDER = needs.ROOT / "workbooks"


@pytest.mark.parametrize("name", READY_MADE)
def test_they_are_what_the_code_makes(name, tmp_path):
    """To bring them up to date, run: python docs/make_gallery.py"""

    def contents(path):
        found = {name: data for name, data in books.parts(path).items() if "docProps" not in name}
        if "xl/vbaProject.bin" in found:
            found["xl/vbaProject.bin"] = sources(path)
        small = {
            name: books.canonical(ElementTree.fromstring(data))
            for name, data in found.items()
            if len(data) < 10**6 and "vbaP" not in name
        }
        return found | small

    READY_MADE[name](path := tmp_path / name)
    assert contents(FOLDER / name) == contents(path)


def test_there_is_one_for_each_template_and_no_stray():
    assert set(lifexl.list_templates()) < {path.stem for path in FOLDER.glob("*.xls?")}
    assert {path.name for path in FOLDER.glob("*.xls?")} == set(READY_MADE)


@pytest.mark.parametrize("name", ["gun", "function", "lesson-1-rules"])
def test_the_open_xml_sdk_finds_no_fault(name):
    validator.assert_valid(FOLDER / f"{name}.xlsx")


def test_the_one_to_open_first_becomes_a_smile_and_stays_one():
    face = set_life(lifexl.show(FOLDER / "START-HERE.xlsm").cells, 32)
    assert np.array_equal(set_life(face, 3), face)
    assert lifexl.analyze(FOLDER / "START-HERE.xlsm").objects == {"pulsar": 2, "block": 10}
    mouth = [17 + face[17:, column].argmax() for column in range(25) if face[17:, column].any()]
    assert mouth == sorted(mouth)  # it sinks from the corner to the middle


def test_the_gun_has_fired_past_its_window():
    gun = lifexl.show(FOLDER / "gun.xlsx")
    assert (gun.wrap, gun.generation, gun.population, gun.visible < gun.population) == ("open", 300, 36 + 50, True)


def worked_answers(lesson):
    """By a set-based Life, from the workbook's own drawing."""
    own = lifexl.show(FOLDER / f"{lesson.name}.xlsx").cells

    def start(name):
        return screen.laid_out(library.named(name), lesson.shape)

    def first(cells, is_wanted, wrap="none"):
        for generation in range(1, lesson.horizon + 1):
            if is_wanted(cells := set_life(cells, wrap=wrap)):
                return generation
        return None

    def period(cells, wrap="none"):
        return first(cells, lambda later: np.array_equal(later, cells), wrap)

    def neighbours(cells, wanted):
        (count,) = {cells[r - 1 : r + 2, c - 1 : c + 2].sum() - 1 for r, c in np.argwhere(wanted)}
        return count

    if lesson is LESSONS[0]:
        block, toad, longer = start("block"), start("toad"), own | np.roll(own, 1, axis=1)
        dying, born = (own > set_life(own)).sum(), (set_life(toad) > toad).sum()
        survivor = neighbours(own, own & set_life(own))
        return [dying, survivor, period(own), neighbours(block, block), born, set_life(longer, 10).sum()]
    if lesson is LESSONS[1]:
        moved = first(own, lambda later: np.array_equal(later, np.roll(own, (1, 1), (0, 1))))
        red = sum(age >= 7 for age in set_ages(start("beacon"), 10).values())
        periods = [period(own, "both"), period(start("pulsar")), period(start("pentadecathlon"))]
        return [moved, set_life(own, 60).sum(), *periods, red]
    (gain,) = set(np.diff([int(set_life(own, gens).sum()) for gens in (0, 30, 60)]))
    others = [set_life(start("block"), 1, "B2/S").sum(), set_life(start("blinker"), 2, "B3/S012345678").sum()]
    return [own.sum(), gain, first(start("diehard"), lambda later: not later.any()), *others]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_a_lessons_answers_are_right_and_are_in_the_teachers_page(lesson):
    answers = worked_answers(lesson)
    assert [question.answer for question in lesson.questions] == answers
    assert f"| {', '.join(map(str, answers))} |" in (needs.ROOT / "docs/teachers.md").read_text("utf-8")


def test_the_questions_mark_themselves():
    import ironcalc

    path = FOLDER / f"{LESSONS[0].name}.xlsx"
    sheet = openpyxl.load_workbook(path, read_only=True).sheetnames.index("Questions")
    model = ironcalc.load_from_xlsx(str(path), "en", "UTC")
    model.set_user_input(sheet, 4, 3, "2"), model.set_user_input(sheet, 5, 3, "7")
    model.evaluate()
    assert [model.get_formatted_cell_value(sheet, row, 4) for row in (4, 5)] == ["Right", "Not yet"]

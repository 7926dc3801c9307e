"""The workbooks in workbooks/: one to open first, one for each template, a gun, the LIFE function and the lessons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from lifexl.board.state import State
from lifexl.life import library
from lifexl.life.rules import OPEN
from lifexl.life.world import World
from lifexl.ops.formulas_workbook import formulas_workbook
from lifexl.ops.new import Start, create, create_sample
from lifexl.storage import files
from lifexl.templates import screen
from lifexl.templates.catalogue import THEMES, theme_named
from lifexl.templates.kinds import Kind
from workbooks.source.function_workbook import function_workbook
from workbooks.source.lessons import LESSONS, Lesson
from workbooks.source.questions import add_questions
from workbooks.source.smile import smile


def _start_here(path: Path) -> None:
    create(path, theme_named("dark"), Kind.MACROS, Start(State(smile()), World()), gens=None, force=True)


def _gun(path: Path) -> None:
    cells = screen.laid_out(library.named("gosper-glider-gun"), (30, 54))
    create(path, theme_named("heat"), Kind.PLAIN, Start(State(cells), World(wrap=OPEN)), gens=300, force=True)


def _function(path: Path) -> None:
    files.save(path, function_workbook(path).finish()[0])


def _lesson(path: Path, lesson: Lesson) -> None:
    cells = screen.laid_out(library.named(lesson.pattern), lesson.shape)
    theme = theme_named(lesson.template)
    book = formulas_workbook(path, cells, theme, World(), lesson.horizon, partial(add_questions, lesson=lesson))
    files.save(path, book.finish()[0])


# Each one's file name, and what saves it at a path.
READY_MADE: dict[str, Callable[[Path], object]] = {
    "START-HERE.xlsm": _start_here,
    **{f"{theme.name}.xlsx": partial(create_sample, theme=theme) for theme in THEMES},
    "gun.xlsx": _gun,
    "function.xlsx": _function,
    **{f"{lesson.name}.xlsx": partial(_lesson, lesson=lesson) for lesson in LESSONS},
}

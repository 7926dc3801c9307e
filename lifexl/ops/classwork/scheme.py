"""The marking scheme that a worksheet or a lesson carries, so that `mark` needs no key. docs/format.md describes it."""

import base64
import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from lifexl.board.stored import names
from lifexl.errors import BoardError, LifeError
from lifexl.life.formats import stored_rows
from lifexl.life.grid import Grid
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import parse_wrap
from lifexl.life.world import World
from lifexl.messages import Command, Option, Remedy
from lifexl.ops.classwork import places
from lifexl.ops.classwork.run import Run
from lifexl.sheet.area import Area, reference
from lifexl.sheet.protocol import Book

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

PUPIL, GIVEN, SHEET = "LifePupil", "LifeGiven", names.MARKING
MOST_TASKS, MOST_CELLS = 99, 200_000

_SIGNATURE, _VERSION = "lifexl marking", 1
_PREFIX, _CELL_LENGTH = ":", 8000  # the prefix keeps any program from taking a piece for a number or a formula
_PIECES = Area.at(2, 1, 1000)


class Task(NamedTuple):
    """The cells for one answer, and the right number or board.

    A task with no `answer` asks for the next generation of the scheme's run, whose later boards are never stored.
    """

    area: Area
    answer: int | Grid | None = None


@dataclass(frozen=True, eq=False)
class Scheme:
    """A worksheet's tasks, and where its cells were when the file was made.

    `name_line` is for the pupil's name, and `given` shows the first board of the `run`.
    """

    name_line: Area
    tasks: tuple[Task, ...]
    run: Run | None = None
    given: Area | None = None

    def as_text(self) -> str:
        """Return the scheme as JSON in base64, so that unhiding its sheet does not reveal a lesson's answers."""
        tasks = [[str(area), a if a is None or isinstance(a, int) else stored_rows.write(a)] for area, a in self.tasks]
        content: dict[str, Any] = {"name": str(self.name_line), "tasks": tasks}
        if run := self.run:
            content |= {"rule": str(run.world.rule), "wrap": run.world.wrap, "margin": run.margin}
            content |= {"start": stored_rows.write(run.start), "given": str(self.given)}
        return base64.b64encode(json.dumps(content).encode()).decode()


def task_name(number: int) -> str:
    return f"LifeTask{number}"


def store(scheme: Scheme, sheet: "Worksheet", used: Area) -> "Worksheet":
    """Put `scheme` into the workbook of `sheet`, all of whose contents lie in `used`. Return the hidden sheet."""
    from openpyxl.workbook.defined_name import DefinedName

    workbook, text = sheet.parent, scheme.as_text()
    assert workbook is not None
    named = {task_name(number): task.area for number, task in enumerate(scheme.tasks, 1)}
    named |= {GIVEN: scheme.given} if scheme.given else {}
    for name, area in {PUPIL: scheme.name_line.corner, **named}.items():
        workbook.defined_names[name] = DefinedName(name, attr_text=reference(sheet.title, area))
    places.add_rulers(sheet, used)
    hidden: Worksheet = workbook.create_sheet(SHEET)
    hidden.sheet_state = "hidden"
    hidden.append([_SIGNATURE, _VERSION])
    for start in range(0, len(text), _CELL_LENGTH):
        hidden.append([_PREFIX + text[start : start + _CELL_LENGTH]])
    return hidden


def is_in(book: Book) -> bool:
    return _read_stored(book) is not None


def read(book: Book) -> Scheme:
    if (stored := _read_stored(book)) is None:
        raise BoardError(
            f"is no worksheet or lesson that can be marked, because it lacks the hidden sheet {SHEET}.",
            "If it is a pupil's, ask for the whole workbook that was handed out",
            Remedy("make a worksheet with ", Command("export", ("BOOK", "OUT.xlsx"), (Option("blank", True),))),
            subject=book.title,
        )
    version, text = stored
    if isinstance(version, int | float) and version > _VERSION:
        raise BoardError("was made by a newer lifexl.", "Upgrade lifexl to mark it", subject=book.title)
    try:
        return _parsed(json.loads(base64.b64decode(text)))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, LifeError):
        raise BoardError(
            f"cannot be marked, because its hidden sheet {SHEET} has been changed.",
            "Copy the pupil's answers into a fresh copy",
            subject=book.title,
        ) from None


def _read_stored(book: Book) -> tuple[object, str] | None:
    """Return the scheme's version and text, or None if the workbook has none.

    Its sheet is recognised by its first cell, because the sheet may have been renamed.
    """
    for sheet in sorted(book.sheets(), key=lambda sheet: (sheet.name != SHEET, not sheet.is_hidden())):
        signature, version = sheet.read(Area(1, 1, 1, 2)).rows()[0]
        if signature == _SIGNATURE:
            return version, "".join(str(row[0]).removeprefix(_PREFIX) for row in sheet.read(_PIECES).rows() if row[0])
    return None


def _parsed(content: dict[str, Any]) -> Scheme:
    """Build a Scheme from its JSON. Raise ValueError, or another error that `read` catches, if that is inconsistent."""

    def area(address: str, shape: tuple[int, ...] | None = None) -> Area:
        found = Area.parse(address)
        if found is None or found.size > MOST_CELLS or shape not in (None, found.shape):
            raise ValueError(address)
        return found

    run, run_shape = None, (0, 0)
    if "start" in content:
        world = World(parse_rule(content["rule"]), parse_wrap(content["wrap"]))
        run = Run(stored_rows.read(content["start"]), world, abs(int(content["margin"])))
        run_shape = run.shown(run.start).shape

    def task(address: str, answer: int | list[str] | None) -> Task:
        if isinstance(answer, list):
            cells = stored_rows.read(answer)
            return Task(area(address, cells.shape), cells)
        return Task(area(address, run_shape)) if answer is None else Task(area(address, (1, 1)), int(answer))

    if len(content["tasks"]) > MOST_TASKS or (run and run.world.is_open):
        raise ValueError(content)
    tasks = tuple(task(*entry) for entry in content["tasks"])
    return Scheme(area(content["name"]), tasks, run, area(content["given"], run_shape) if run else None)

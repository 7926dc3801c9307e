"""The marking scheme that a worksheet or a lesson carries, so that `mark` needs no key. docs/format.md describes it.

A pupil has the file, so the scheme holds questions and no answers. The marker works the answers out.
"""

import base64
import json
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from lifexl.classwork import places
from lifexl.errors import BoardError, LifeError
from lifexl.exports.run import MOST_CELLS, MOST_GENS, Run
from lifexl.life.engine import advance
from lifexl.life.formats import stored_rows
from lifexl.life.grid import Grid
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import CONWAY, Rule, parse_wrap
from lifexl.life.world import World
from lifexl.messages import Command, Option, Remedy
from lifexl.sheet.area import Area, reference
from lifexl.sheet.protocol import Book, Sheet
from lifexl.sheet.values import Block
from lifexl.workbook import long_text, names

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

PUPIL, GIVEN, SHEET = "LifePupil", "LifeGiven", names.MARKING
# These defined names identify a workbook of marks, and the sheet of feedback in a pupil's copy.
MARKS, FEEDBACK = "LifeMarks", "LifeFeedback"

_SIGNATURE, _VERSION = "lifexl marking", 2
_PIECES = Area.at(2, 1, 1000)
_MOST_PUZZLE_CELLS, _MOST_PUZZLE_GENS = 400, 200


class Puzzle(NamedTuple):
    """A lesson's task: to draw `start` as it is `gens` generations on, on the open plane.

    With no `gens`, the task is to add the one cell that makes `start` a still life.
    """

    start: Grid
    gens: int | None
    rule: Rule = CONWAY

    def run(self) -> Run:
        margin = (self.gens or 1) + 1
        return Run(np.pad(self.start, margin), World(self.rule), margin)

    def answer(self) -> Grid:
        if self.gens is not None:
            run = self.run()
            return run.shown(advance(run.start, self.gens, run.world)[0])
        places = np.arange(self.start.size).reshape(self.start.shape)
        tries = (self.start | (places == place) for place in places[self.start == 0])
        (still,) = (cells for cells in tries if np.array_equal(Puzzle(cells, 1, self.rule).answer(), cells))
        return np.asarray(still)


class Task(NamedTuple):
    """The cells for one answer. `check` is a Puzzle, or the `number_digest` of the right number.

    A task with no `check` asks for the next generation of the scheme's run.
    """

    area: Area
    check: str | Puzzle | None = None


@dataclass(frozen=True, eq=False)
class Scheme:
    """A worksheet's tasks, and where its cells were when the file was made.

    `name_line` is for the pupil's name, and `given` shows the first board of the `run`.
    The worksheets that one `assign` made have the same `class_set`, and each knows the pupil that it was `made_for`.
    """

    name_line: Area
    tasks: tuple[Task, ...]
    run: Run | None = None
    given: Area | None = None
    class_set: str = ""
    made_for: str = ""

    def as_text(self) -> str:
        """Return the scheme as JSON in base64."""
        content: dict[str, Any] = {"name": str(self.name_line), "tasks": list(map(_stored_task, self.tasks))}
        if run := self.run:
            content |= {"rule": str(run.world.rule), "wrap": run.world.wrap, "margin": run.margin}
            content |= {"start": stored_rows.write(run.start), "given": str(self.given)}
            content |= {"set": self.class_set, "pupil": self.made_for} if self.class_set else {}
        return base64.b64encode(json.dumps(content).encode()).decode()

    def pieces(self) -> list[list[str]]:
        """Return the rows of the hidden sheet that hold the scheme."""
        return [[piece] for piece in long_text.cut(self.as_text())]


def _stored_task(task: Task) -> list[object]:
    if isinstance(puzzle := task.check, Puzzle):
        return [
            str(task.area),
            {"start": stored_rows.write(puzzle.start), "gens": puzzle.gens, "rule": str(puzzle.rule)},
        ]
    return [str(task.area), task.check]


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def number_digest(number: float, cell: Area) -> str:
    """Return a digest by which the right number for `cell` can be recognised, but not read."""
    return digest(f"{cell} {float(number)}")


def task_name(number: int) -> str:
    return f"LifeTask{number}"


def store(scheme: Scheme, sheet: "Worksheet", used: Area) -> "Worksheet":
    """Put `scheme` into the workbook of `sheet`, all of whose contents lie in `used`. Return the hidden sheet."""
    from openpyxl.workbook.defined_name import DefinedName

    workbook = sheet.parent
    assert workbook is not None
    named = {task_name(number): task.area for number, task in enumerate(scheme.tasks, 1)}
    named |= {GIVEN: scheme.given} if scheme.given else {}
    for name, area in {PUPIL: scheme.name_line.corner, **named}.items():
        workbook.defined_names[name] = DefinedName(name, attr_text=reference(sheet.title, area))
    places.add_rulers(sheet, used)
    hidden: Worksheet = workbook.create_sheet(SHEET)
    hidden.sheet_state = "veryHidden"  # Excel's Unhide does not offer it
    hidden.append([_SIGNATURE, _VERSION])
    for row in scheme.pieces():
        hidden.append(row)
    return hidden


def store_over(scheme: Scheme, hidden: Sheet) -> None:
    """Write `scheme` over an earlier one, whose text must not be longer."""
    pieces = scheme.pieces()
    hidden.write(Area.at(_PIECES.top, _PIECES.left, len(pieces)), Block.of(pieces))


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
        return _parsed(text)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, OverflowError, LifeError):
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
            return version, long_text.joined(row[0] for row in sheet.read(_PIECES).rows() if row[0])
    return None


@lru_cache(maxsize=4)
def _parsed(text: str) -> Scheme:
    """Build a Scheme from its text. Raise ValueError, or another error that `read` catches, if that is inconsistent."""
    content = json.loads(base64.b64decode(text))
    run, run_shape = None, (0, 0)
    if "start" in content:
        world = World(parse_rule(content["rule"]), parse_wrap(content["wrap"]))
        run = Run(stored_rows.read(content["start"]), world, abs(int(content["margin"])))
        run_shape = run.shown(run.start).shape
    if len(content["tasks"]) > MOST_GENS or (run and run.world.is_open):
        raise ValueError(content)
    tasks = tuple(_parsed_task(address, check, run_shape) for address, check in content["tasks"])
    if run and any(task.check is not None for task in tasks):
        raise ValueError(content)
    given = _area(content["given"], run_shape) if run else None
    return Scheme(_area(content["name"]), tasks, run, given, str(content.get("set", "")), str(content.get("pupil", "")))


def _parsed_task(address: str, check: Any, run_shape: tuple[int, ...]) -> Task:
    if check is None:
        return Task(_area(address, run_shape))
    if isinstance(check, int | str):  # version 1 has the number itself
        cell = _area(address, (1, 1))
        return Task(cell, number_digest(check, cell) if isinstance(check, int) else check)
    if isinstance(check, list):  # version 1 has the right board itself
        check = {"start": check, "gens": 0, "rule": str(CONWAY)}
    puzzle = Puzzle(stored_rows.read(check["start"]), check["gens"], parse_rule(check["rule"]))
    if puzzle.start.size > _MOST_PUZZLE_CELLS or puzzle.gens not in (None, *range(_MOST_PUZZLE_GENS + 1)):
        raise ValueError(check)
    return Task(_area(address, puzzle.answer().shape), puzzle)


def _area(address: str, shape: tuple[int, ...] | None = None) -> Area:
    found = Area.parse(address)
    if found is None or found.size > MOST_CELLS or shape not in (None, found.shape):
        raise ValueError(address)
    return found

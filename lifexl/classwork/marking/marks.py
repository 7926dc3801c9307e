"""The results of marking: for one task, for one pupil's file, and for the class."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lifexl.classwork.marking.reasons import Kind


@dataclass(frozen=True)
class TaskMark:
    """The mark for one task.

    `wrong` holds the wrong cells' addresses in the pupil's file, and `reasons` says why each is wrong. A board that
    `follows_on` is not the correct generation, but earns its mark because it follows from the pupil's previous board.
    `kinds` counts the cells that show each kind of mistake. `board` identifies a board that earned no mark.
    """

    task: int
    score: int
    answered: bool
    follows_on: bool = False
    wrong: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    kinds: Counter[Kind] = field(default_factory=Counter, repr=False, compare=False)
    board: bytes = field(default=b"", repr=False)

    def as_dict(self) -> dict[str, Any]:
        facts = {"task": self.task, "score": self.score, "answered": self.answered, "follows_on": self.follows_on}
        return facts | {"wrong": list(self.wrong), "reasons": list(self.reasons)}


@dataclass(frozen=True)
class Mark:
    """One file's marks, or the `error` that says why it has none. `feedback` is the pupil's copy, if one was made."""

    file: str
    name: str = ""
    tasks: tuple[TaskMark, ...] = ()
    notes: tuple[str, ...] = ()
    error: str | None = None
    feedback: str | None = None

    @property
    def score(self) -> int:
        return sum(task.score for task in self.tasks)

    @property
    def out_of(self) -> int:
        return len(self.tasks)

    @property
    def is_attempted(self) -> bool:
        return any(task.answered for task in self.tasks)

    def __str__(self) -> str:
        line = f"{self.file}: {self.name or '(no name)'}  "
        if self.error:
            return f"{line}not marked"
        lost = [str(task.task) for task in self.tasks if not task.score]
        line += f"{self.score} of {self.out_of}"
        return f"{line}  no mark for task{'s' * (len(lost) > 1)} {', '.join(lost)}" if lost else line

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that --json prints."""
        facts: dict[str, Any] = {"file": self.file, "name": self.name}
        if self.error:
            return facts | {"error": self.error}
        facts |= {"score": self.score, "out_of": self.out_of, "tasks": [task.as_dict() for task in self.tasks]}
        return facts | {"notes": self.notes} | ({"feedback": self.feedback} if self.feedback else {})


class Mistake(NamedTuple):
    """A kind of mistake, how many `pupils` made it, in how many `cells`, and what to tell them."""

    what: str
    pupils: int
    cells: int
    advice: str

    def __str__(self) -> str:
        pupils, cells = f"{self.pupils} pupil{'s' * (self.pupils > 1)}", f"{self.cells} cell{'s' * (self.cells > 1)}"
        return f"{self.what}: {pupils}, {cells}. {self.advice}"


@dataclass(frozen=True)
class Marks:
    """A class's marks, with one entry in `pupils` for each file."""

    pupils: tuple[Mark, ...]
    notes: tuple[str, ...] = ()

    @property
    def mistakes(self) -> list[Mistake]:
        """The kinds of mistake that the class made, commonest first."""
        each = [sum((task.kinds for task in pupil.tasks), Counter[Kind]()) for pupil in self.pupils]
        pupils, cells = Counter(kind for kinds in each for kind in kinds), sum(each, Counter[Kind]())
        found = (Mistake(kind.title, pupils[kind], cells[kind], kind.advice) for kind in Kind if kind in pupils)
        return sorted(found, key=lambda mistake: (-mistake.pupils, -mistake.cells))

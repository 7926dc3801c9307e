"""The results of marking: for one task, for one pupil's file, and for the class."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class TaskMark:
    """The mark for one task.

    `wrong` holds the wrong cells' addresses in the pupil's file, and `slips` their addresses in the worksheet as it was
    made. A task that was not `answered` has no slips. A board that `follows_on` is not the correct generation, but
    earns its mark because it follows from the pupil's previous board.
    """

    task: int
    score: int
    answered: bool
    follows_on: bool = False
    wrong: tuple[str, ...] = ()
    slips: tuple[str, ...] = field(default=(), repr=False)

    def as_dict(self) -> dict[str, Any]:
        facts = {"task": self.task, "score": self.score, "answered": self.answered, "follows_on": self.follows_on}
        return facts | {"wrong": list(self.wrong)}


@dataclass(frozen=True)
class Mark:
    """One file's marks, or the `error` that says why it has none. Files with the same `paper` had the same tasks."""

    file: str
    name: str = ""
    tasks: tuple[TaskMark, ...] = ()
    notes: tuple[str, ...] = ()
    error: str | None = None
    paper: str | None = field(default=None, repr=False)

    @property
    def score(self) -> int:
        return sum(task.score for task in self.tasks)

    @property
    def out_of(self) -> int:
        return len(self.tasks)

    def __str__(self) -> str:
        if self.error:
            return self.error
        lost = [str(task.task) for task in self.tasks if not task.score]
        line = f"{self.file}: {self.name or '(no name)'}  {self.score} of {self.out_of}"
        return f"{line}  no mark for task{'s' * (len(lost) > 1)} {', '.join(lost)}" if lost else line

    def as_dict(self) -> dict[str, Any]:
        """Return the fields that --json prints."""
        if self.error:
            return {"file": self.file, "error": self.error}
        facts = {"file": self.file, "name": self.name, "score": self.score, "out_of": self.out_of}
        return facts | {"tasks": [task.as_dict() for task in self.tasks], "notes": self.notes}


class Mistake(NamedTuple):
    """A cell of a task, and how many `pupils` had it wrong. `cell` is its address in the worksheet as it was made."""

    task: int
    cell: str
    pupils: int


@dataclass(frozen=True)
class Marks:
    """A class's marks, with one entry in `pupils` for each file."""

    pupils: tuple[Mark, ...]
    notes: tuple[str, ...] = ()

    def by_paper(self) -> list[list[Mark]]:
        """Return the files that were marked, in one list for each worksheet or lesson. The longest list is first."""
        papers: dict[str, list[Mark]] = {}
        for pupil in self.pupils:
            if pupil.paper:
                papers.setdefault(pupil.paper, []).append(pupil)
        return sorted(papers.values(), key=len, reverse=True)

    @property
    def mistakes(self) -> list[Mistake]:
        """The class's mistakes, commonest first. If the worksheets differ, the one with the most files counts."""
        return commonest_mistakes(next(iter(self.by_paper()), []))


def commonest_mistakes(pupils: Iterable[Mark]) -> list[Mistake]:
    counts = Counter((task.task, cell) for pupil in pupils for task in pupil.tasks for cell in task.slips)
    return sorted((Mistake(*where, count) for where, count in counts.items()), key=lambda m: (-m.pupils, m.task))

"""What marking gives."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class TaskMark:
    """`wrong` are addresses in the pupil's file, and `slips` are the same cells in the worksheet as it was made.

    A task that was not `answered` has no slips. One that `follows_on` is not the true generation, and has its mark for
    following from the pupil's own board before it.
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
        lost = ", ".join(str(task.task) for task in self.tasks if not task.score)
        line = f"{self.file}: {self.name or '(no name)'}  {self.score} of {self.out_of}"
        return f"{line}  no mark for {lost}" if lost else line

    def as_dict(self) -> dict[str, Any]:
        """What --json prints."""
        if self.error:
            return {"file": self.file, "error": self.error}
        facts = {"file": self.file, "name": self.name, "score": self.score, "out_of": self.out_of}
        return facts | {"tasks": [task.as_dict() for task in self.tasks], "notes": self.notes}


class Mistake(NamedTuple):
    """How many `pupils` had this cell of this task wrong. Its address is that in the worksheet as it was made."""

    task: int
    cell: str
    pupils: int


@dataclass(frozen=True)
class Marks:
    """A class's marks, with one entry in `pupils` for each file."""

    pupils: tuple[Mark, ...]
    notes: tuple[str, ...] = ()

    def by_paper(self) -> list[list[Mark]]:
        """The files that were marked, in one list for each worksheet or lesson. The largest list is first."""
        papers: dict[str, list[Mark]] = {}
        for pupil in self.pupils:
            if pupil.paper:
                papers.setdefault(pupil.paper, []).append(pupil)
        return sorted(papers.values(), key=len, reverse=True)

    @property
    def mistakes(self) -> list[Mistake]:
        """Those in the worksheet that most files are of, the commonest first."""
        return commonest_mistakes(next(iter(self.by_paper()), []))


def commonest_mistakes(pupils: Iterable[Mark]) -> list[Mistake]:
    counts = Counter((task.task, cell) for pupil in pupils for task in pupil.tasks for cell in task.slips)
    return sorted((Mistake(*where, count) for where, count in counts.items()), key=lambda m: (-m.pupils, m.task))

"""Lessons: workbooks of formulas, with questions that mark themselves."""

from typing import NamedTuple


class Question(NamedTuple):
    text: str
    answer: int


class Lesson(NamedTuple):
    """`shape` is rows and columns, and `horizon` the last generation that can be shown."""

    name: str
    title: str
    template: str
    pattern: str
    shape: tuple[int, int]
    horizon: int
    questions: tuple[Question, ...]


LESSONS = (
    Lesson(
        "lesson-1-rules",
        "Lesson 1: the rules",
        "changes",
        "blinker",
        (17, 17),
        30,
        (
            Question("Look at the colours at generation 0. How many cells will die?", 2),
            Question("How many live neighbours does the cell that will survive have?", 2),
            Question("Move on one generation at a time. At which generation does the start first come back?", 2),
            Question("Start from Block. How many live neighbours does each of its cells have?", 3),
            Question("Start from Toad, at generation 0. How many cells will be born?", 4),
            Question(
                "Start from My drawing, and add a cell to the end of the row. How many are alive at generation 10?", 6
            ),
        ),
    ),
    Lesson(
        "lesson-2-patterns",
        "Lesson 2: patterns that repeat and move",
        "age",
        "glider",
        (21, 21),
        90,
        (
            Question("After how many generations does the glider first look as it did, one cell further on?", 4),
            Question("Go to generation 60. The glider has hit the corner. How many cells are left?", 4),
            Question("Set Edges to All edges join. At which generation is the glider first back where it began?", 84),
            Question("Start from Pulsar. After how many generations does it repeat?", 3),
            Question("Start from Pentadecathlon. After how many generations does it repeat?", 15),
            Question("Start from Beacon, and go to generation 10. How many cells have turned red?", 6),
        ),
    ),
    Lesson(
        "lesson-3-growth",
        "Lesson 3: growth, and other rules",
        "dark",
        "gosper-glider-gun",
        (30, 38),
        130,
        (
            Question("How many cells does the gun have at generation 0?", 36),
            Question("Go to generation 30, and then 60. How many cells does it gain in each 30 generations?", 5),
            Question("Start from Diehard. What is the first generation with nothing alive?", 130),
            Question("Start from Block, and set Rule to Seeds. How many cells are alive at generation 1?", 8),
            Question("Start from Blinker, and set Rule to Life without Death. How many are alive at generation 2?", 9),
        ),
    ),
)

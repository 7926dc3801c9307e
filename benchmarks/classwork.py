"""Making worksheets and marking them. Times are processor time."""

import sys
import zipfile
from pathlib import Path

from benchmarks import inputs
from benchmarks.batch import HERE
from benchmarks.measure import Table, process, side_by_side
from tests.support import books, pupils
from tests.support.life import soup

LIFEXL = (sys.executable, "-P", "-m", "lifexl")
CLASSES = (300, 30)


def a_large_worksheet(table: Table, folder: Path) -> None:
    if (released := inputs.release(folder)) is None:
        return
    export = (*LIFEXL, "export", books.saved(folder / "soup.xlsx", soup(30, 30)))
    sides = (
        process(
            "env",
            f"PYTHONPATH={code}",
            *export,
            folder / f"{name}.xlsx",
            "--blank",
            "--gens",
            20,
            "--key",
            folder / f"{name}-key.xlsx",
        )
        for name, code in (("ours", HERE.parent), ("theirs", released))
    )
    ours, theirs = side_by_side(5, *sides)
    table.faster(f"a 30×30 worksheet of 20 generations, against {inputs.RELEASE}", ours.processor, theirs.processor, 5)


def a_class_set(table: Table, folder: Path) -> None:
    for count in CLASSES:
        (folder / f"{count}.txt").write_text("\n".join(f"Pupil {number}" for number in range(count)))
    sides = (process(*LIFEXL, "assign", folder / f"{count}.txt", folder / str(count), "--seed", 1) for count in CLASSES)
    many, few = side_by_side(5, *sides)
    table.slower("assign, 300 pupils against 30", many.processor, few.processor, 10)

    for count in CLASSES:
        with zipfile.ZipFile(folder / f"{count}.zip", "w") as archive:
            for number, blank in enumerate(sorted((folder / str(count)).iterdir())):
                boards = pupils.worked(pupils.first_board(blank), [(number % 6, 3, 3)])
                done = pupils.filled(blank, folder / "done.xlsx", blank.stem, boards)
                archive.write(done, f"{blank.stem}_{number}_assignsubmission_file/{blank.name}")
    sides = (
        process(
            *LIFEXL,
            "mark",
            folder / f"{count}.zip",
            "-o",
            folder / f"{count}.xlsx",
            "--feedback",
            folder / f"back{count}",
        )
        for count in CLASSES
    )
    many, few = side_by_side(5, *sides)
    table.slower("mark --feedback, 300 pupils against 30", many.processor, few.processor, 10)


def run(table: Table, folder: Path) -> None:
    a_large_worksheet(table, folder)
    a_class_set(table, folder)

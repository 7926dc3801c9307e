"""What the user's formulas add to a step, against a release that left their results alone. Times are processor time."""

import sys
from pathlib import Path

from benchmarks import inputs
from benchmarks.batch import GENS, HERE
from benchmarks.measure import Table, process, side_by_side

FORMULAS = {
    "that read the board": "{cell}*2+{row}",
    "that also read each other": "IF(SUM(A$1:{above})&gt;0,{above},SUM(S1!$B$2:$AE$31))",
    "that do not read the board": "{above}*2+{row}",
}


def run(table: Table, folder: Path) -> None:
    if (released := inputs.release(folder)) is None:
        return
    for what, text in FORMULAS.items():
        for where, is_apart in (("below it", False), ("on another sheet", True)):
            book = inputs.with_formulas(folder / "formulas.xlsx", text, is_apart)
            step = (sys.executable, "-P", "-m", "lifexl", "step", book, "--gens", GENS, "-o")
            ours, theirs = side_by_side(
                7,
                process("env", f"PYTHONPATH={HERE.parent}", *step, folder / "ours.xlsx"),
                process("env", f"PYTHONPATH={released}", *step, folder / "theirs.xlsx"),
            )
            work = f"30×30 with 50,000 formulas {where}, {what}, against {inputs.RELEASE}"
            table.slower(work, ours.processor, theirs.processor, 2)

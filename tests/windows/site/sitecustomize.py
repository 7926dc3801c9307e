"""On the path of each Python that the tests start under Wine, whose `tasklist` prints nothing.

xlwings runs `taskkill /F` on each Excel that `tasklist` names and that has no workbook. This one names the
stand-ins that the running test has started, and nothing else.
"""

import os
import subprocess
from pathlib import Path

_run = subprocess.run


def run(command, *arguments, **options):
    if command[0] != "tasklist":
        return _run(command, *arguments, **options)
    ids = [path.name for path in Path(os.environ["LIFEXL_TEST_EXCELS"]).iterdir()]
    lines = ["", "Image Name PID", "===", *(f"EXCEL.EXE {pid} Console 1 100,000 K" for pid in ids)]
    return subprocess.CompletedProcess(command, 0, "\n".join(lines))


subprocess.run = run

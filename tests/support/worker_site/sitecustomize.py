"""On the path of each Python that the test add-in starts, so that its xlwings finds LibreOffice."""

import os
import sys
from pathlib import Path

if "lifexl.addin.worker" in sys.orig_argv:
    if Path(os.environ["LIFEXL_TEST_FOLDER"], "no workers").exists():
        os._exit(1)
    with Path(os.environ["LIFEXL_TEST_FOLDER"], "workers").open("a") as pids:
        print(os.getpid(), file=pids)

if any("lifexl.excel" in argument or "lifexl.addin" in argument for argument in sys.orig_argv):
    sys.path.append(str(Path(__file__).resolve().parents[3]))
    from tests.support import uno_engine

    uno_engine.install(os.environ["LIFEXL_TEST_PIPE"])

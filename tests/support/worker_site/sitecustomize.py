"""On the path of each Python that the test add-in starts, so that its xlwings finds LibreOffice."""

import os
import sys
from pathlib import Path


class _WithEngine:
    """Adds the engine when the worker is imported, which is just after xlwings. No test process loads it sooner."""

    def find_spec(self, name, path, target):
        if name == "lifexl.addin.worker.loop":
            if Path(os.environ["LIFEXL_TEST_FOLDER"], "broken").exists():
                raise ImportError("a library is broken")
            sys.path.append(str(Path(__file__).resolve().parents[3]))
            from tests.support import uno_engine

            uno_engine.install(os.environ["LIFEXL_TEST_PIPE"])


if "lifexl.addin.worker.serving" in sys.orig_argv:
    if Path(os.environ["LIFEXL_TEST_FOLDER"], "no workers").exists():
        os._exit(1)
    with Path(os.environ["LIFEXL_TEST_FOLDER"], "workers").open("a") as pids:
        print(os.getpid(), file=pids)

sys.meta_path.insert(0, _WithEngine())

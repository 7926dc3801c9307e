import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.life import picture
from tests.support.office import wait_for
from tests.windows.stand_in import StandIn


class Computer:
    """A user's account with the add-in installed, and the stand-in Excels that are running in it."""

    def __init__(self, folder, library):
        self.folder, self.library, self.excels = folder, library, []
        self.home, self._ids = folder / "Zoë Smith", folder / "excels"
        self.own, self.addin = self.home / ".lifexl", self.home / "Roaming/Microsoft/Excel/XLSTART/lifexl.xlam"
        self._ids.mkdir()
        self.environment = {
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / "Roaming"),
            "PYTHONPATH": str(Path(__file__).with_name("site")),
            "LIFEXL_TEST_EXCELS": str(self._ids),
        }
        self.lifexl("addin", "install").check_returncode()

    def python(self, *arguments):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=os.environ | self.environment, capture_output=True, text=True, timeout=300)

    def lifexl(self, *arguments):
        return self.python("-m", "lifexl", *arguments)

    def start_excel(self, workbook=None):
        self.excels.append(excel := StandIn(self.library, self.environment))
        (self._ids / str(excel.pid)).touch()
        if workbook:
            excel.load_addin(self.addin)
            excel.open_book(workbook)
        return excel

    def has_worker(self):
        """A worker keeps its log open until its very end, and Windows will not rename an open file."""
        log = self.own / "worker.log"
        try:
            log.rename(log.with_suffix(".old")).rename(log)
        except OSError as error:
            return isinstance(error, PermissionError)
        return False

    def wait_for_cells(self, excel, expected, address):
        wait_for(lambda: picture(excel.get(f'Range("{address}").Value')) == picture(expected), 120, 0.05)

    def close(self):
        for excel in self.excels:
            excel.end()
        wait_for(lambda: not self.has_worker(), 120, 0.1)


@pytest.fixture
def computer(tmp_path, type_library):
    computer = Computer(tmp_path, type_library)
    yield computer
    computer.close()

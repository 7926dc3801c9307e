"""Make workbooks/, and the pictures in docs/images/ from LibreOffice's drawing of each.

Run from the top of the checkout: python docs/make_gallery.py
"""

import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

import lifexl  # noqa: E402
from lifexl.templates.catalogue import THEMES  # noqa: E402
from tests.support.drawing import page  # noqa: E402
from tests.support.office import Office  # noqa: E402
from tests.support.window import Window  # noqa: E402
from workbooks.source.ready_made import READY_MADE  # noqa: E402


def _print_everything(document) -> None:
    """A workbook prints only its board, and a picture is to show the panel too."""
    sheet = document.Sheets.getByIndex(0)
    used = sheet.createCursor()
    used.gotoEndOfUsedArea(False)
    end = used.RangeAddress
    sheet.setPrintAreas([sheet.getCellRangeByPosition(0, 0, end.EndColumn + 1, end.EndRow + 1).RangeAddress])
    style = document.StyleFamilies.getByName("PageStyles").getByName(sheet.PageStyle)
    style.HeaderIsOn, style.FooterIsOn, style.ScaleToPages = False, False, 1
    style.IsLandscape, style.Width, style.Height = True, 42000, 29700


def _record_start(folder: Path, out: Path) -> None:
    """The screen from a real click on Start until the smile has been there a while, at the speed that it ran."""
    window = Window(folder)
    try:
        window.open(ROOT / "workbooks/START-HERE.xlsm")
        window.fill_screen()
        box = window.box(window.sheet.getCellRangeByName("A1:BC36"))
        frames, times = [window.picture().crop(box)], [time.monotonic() - 1.2]
        window.click_button("Start / Stop")
        while time.monotonic() - times[0] < 7:
            frames.append(window.picture().crop(box))
            times.append(time.monotonic())
            time.sleep(0.06)
    finally:
        window.close()
    palette = frames[0].quantize(64)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [round(1000 * (later - earlier)) for earlier, later in pairwise(times)]
    first.save(out, save_all=True, append_images=rest, duration=[*durations, 100], loop=0, optimize=True)


def _class_pictures(office: Office, folder: Path, images: Path) -> None:
    """The first printed page of a worksheet, and of a lesson."""
    lifexl.export("glider", worksheet := folder / "worksheet.xlsx", blank=True)
    for name, path in (("worksheet", worksheet), ("lesson", ROOT / "workbooks/lesson-1-rules.xlsx")):
        image, _ = page(office.open(path), folder / "page.png", dpi=288)
        image.reduce(4 if name == "worksheet" else 3).quantize(64).save(images / f"{name}.png", optimize=True)


def main() -> None:
    images = ROOT / "docs/images"
    images.mkdir(exist_ok=True)
    lifexl.export("o!", images / "hexagons.png", 11, template="numbers", rule="B1/S123456H", size="27x27", cell=14)
    for name, make in READY_MADE.items():
        make(ROOT / f"workbooks/{name}")
    with tempfile.TemporaryDirectory() as folder:
        _record_start(Path(folder, "window"), images / "start-here.gif")
        office = Office(Path(folder, "profile"))
        try:
            _class_pictures(office, Path(folder), images)
            for name in (*(f"{theme.name}.xlsx" for theme in THEMES), "brians-brain.xlsm"):
                document = office.open(ROOT / "workbooks" / name)
                _print_everything(document)
                image, _ = page(document, Path(folder, "page.png"), dpi=288)
                image.reduce(3).quantize(128).save(images / f"{Path(name).stem}.png", optimize=True)
        finally:
            office.kill()


if __name__ == "__main__":
    main()

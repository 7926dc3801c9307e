"""The first screen, the dark background and the printed page."""

import subprocess

import numpy as np
import openpyxl
import pytest
from openpyxl.styles import PatternFill

import lifexl
from lifexl.board.finding.place import Where
from lifexl.formatting.appearance import size_in_pixels
from lifexl.life import library
from lifexl.ops.new import first_board
from lifexl.sheet.area import Area
from lifexl.storage.targets import Request
from lifexl.themes import screen
from lifexl.themes.catalogue import theme_named
from lifexl.workbook.kinds import Kind
from lifexl.workbook.panel.lines import lines_for
from tests.support import books, needs
from tests.support.life import set_life, soup

DARK = theme_named("dark").background


def formatted(path, kind, template):
    if kind == "file":
        lifexl.format(path, template)
    else:
        books.edited(path, lambda sheet: lifexl.format(sheet, template))
    return openpyxl.load_workbook(path).active


@pytest.mark.parametrize("formulas", [False, True])
def test_every_built_in_pattern_fits_the_screen_at_a_readable_zoom(formulas):
    theme = theme_named("heat" if formulas else "checkbox")
    kind = Kind.FORMULAS if formulas else Kind.PLAIN
    for classic in library.CLASSICS:
        cells = first_board(Request(Where()), classic.name, None, None, kind).state.cells
        height, width = cells.shape
        shown = Area.at(2, 2, max(height, len(lines_for(theme, kind))), 2 * width + 4 if formulas else width + 3)
        assert (cells.sum(), screen.zoom(*size_in_pixels(shown, theme)) >= 65) == (classic.cells.sum(), True), (
            classic.name
        )


@pytest.mark.parametrize("gun", ["gosper-glider-gun", "simkin-glider-gun"])
@pytest.mark.parametrize("size", [None, "60x50"])
def test_a_gun_starts_in_the_corner_that_it_fires_away_from(path, gun, size):
    cells = lifexl.new(path, pattern=gun, size=size).cells
    middle = (np.array(cells.shape) - 1) / 2
    start, later = (np.argwhere(board).mean(axis=0) for board in (cells, set_life(cells, 120)))
    assert (np.sign(later - start) == np.sign(middle - start)).all()
    places = np.argwhere(cells)
    assert np.minimum(places.min(axis=0), np.array(cells.shape) - 1 - places.max(axis=0)).tolist() == [2, 2]


@pytest.mark.parametrize(("name", "lifespan"), [("diehard", 130), ("thunderbird", 243)])
def test_a_methuselah_that_can_fit_is_given_its_room(path, name, lifespan):
    lifexl.new(path, pattern=name)
    analysis = lifexl.analyze(path)
    assert (analysis.settles_at, analysis.edge_changed_at) == (lifespan, None)


@pytest.mark.parametrize("kind", ["file", "worksheet"])
def test_a_dark_background_reaches_the_edge_and_goes_with_its_template(path, kind):
    def dark(sheet):
        spans = [span for span in sheet.column_dimensions.values() if str(span.fill.fgColor.rgb).endswith(DARK)]
        cells = [cell for cell in sheet._cells.values() if str(cell.fill.fgColor.rgb).endswith(DARK)]
        return sum(span.max - span.min + 1 for span in spans), len(cells)

    book = books.workbook(soup(8, 9), A12="mine")
    book.active["C14"].fill = PatternFill("solid", "FFFF00FF")
    book.save(path)
    formatted(path, kind, "heat")
    sheet = formatted(path, kind, "dark")
    assert dark(sheet)[0] == 16_384
    assert all(span.width > 1 for span in sheet.column_dimensions.values())
    assert sheet["L25"].fill.fgColor.rgb.endswith(DARK)  # where the longer panel was
    assert (sheet["A12"].has_style, sheet["C14"].fill.fgColor.rgb) == (False, "FFFF00FF")
    lifexl.resize(path, "12x9")
    assert dark(formatted(path, kind, "classic")) == (0, 0)


def test_a_sheet_that_holds_much_else_keeps_its_background_and_its_zoom(path):
    books.workbook(soup(50, 9), **{f"Z{row}": "mine" for row in range(1, 20)}).save(path)
    sheet = formatted(path, "file", "dark")
    assert not any(span.has_style for span in sheet.column_dimensions.values())
    assert (sheet.sheet_view.zoomScale, sheet.print_area) == (None, "")


@pytest.mark.parametrize("kind", ["file", "worksheet"])
def test_the_print_area_follows_the_board_and_leaves_out_nothing_of_the_users(path, kind):
    lifexl.new(path, size="9x8")
    lifexl.resize(path, "20x10")
    assert formatted(path, kind, "age").print_area == "'Life'!$B$2:$U$11"
    sheet = formatted(books.typed(path, B13="My note"), kind, "age")
    assert (sheet.print_area, sheet.sheet_properties.pageSetUpPr.fitToPage) == ("", True)


@pytest.mark.parametrize(
    "options", [{}, {"template": "heat", "size": "14x6"}, {"pattern": "gosper"}, {"template": "formulas", "gens": 1}]
)
def test_a_printed_page_has_a_large_board_and_no_shortcuts(path, office, options):
    needs.program("pdftoppm")
    from tests.support.drawing import page

    lifexl.new(path, **options)
    document = office.open(path)
    image, pages = page(document, out := path.with_name("page.png"), dpi=25.4)
    document.close(True)
    text = subprocess.check_output(["pdftotext", out.with_suffix(".pdf"), "-"], text=True)
    assert (pages, "Ctrl" in text, "Newborn" in text) == (1, False, options.get("template") == "heat")
    assert image.width > 155  # millimetres

"""Handing a new workbook from openpyxl, which builds it, to lifexl's own back end, which fills in its cells."""

import io
from pathlib import Path

import openpyxl

from lifexl.backends.xlsx.package import Package
from lifexl.backends.xlsx.styles.writing import with_fonts_in_order
from lifexl.backends.xlsx.workbook import FileBook

_STYLES = "xl/styles.xml"


def new_openpyxl_workbook(sheet: str) -> openpyxl.Workbook:
    """Return a workbook whose only sheet is called `sheet`."""
    workbook = openpyxl.Workbook()
    workbook.properties.creator, workbook.properties.title = "lifexl", "Game of Life"
    workbook.worksheets[0].title = sheet
    return workbook


def as_file(workbook: openpyxl.Workbook, path: Path = Path("book.xlsx")) -> FileBook:
    """Return `workbook` as it would be saved at `path`, opened by lifexl's own back end. Nothing is saved."""
    buffer = io.BytesIO()
    workbook.save(buffer)
    package = Package(buffer.getvalue(), str(path))
    package.write(_STYLES, [with_fonts_in_order(package.read(_STYLES).decode()).encode()])
    book = FileBook(package)
    book.convert(path.suffix.lower())
    return book

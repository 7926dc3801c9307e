"""A workbook as LibreOffice draws it."""

import subprocess

import numpy as np
from PIL import Image

from tests.support.office import properties


def page(document, out, dpi=96, number=1):
    """One printed page, trimmed to what is on it, and the number of pages."""
    pdf = out.with_suffix(".pdf")
    document.storeToURL(pdf.as_uri(), properties(FilterName="calc_pdf_Export"))
    subprocess.run(
        ["pdftoppm", "-r", str(dpi), "-png", "-f", str(number), "-singlefile", pdf, out.with_suffix("")], check=True
    )
    image = Image.open(out.with_suffix(".png")).convert("RGB")
    rows, columns = np.nonzero((np.asarray(image) < 250).any(axis=2))
    info = subprocess.check_output(["pdfinfo", pdf], text=True)
    pages = int(info.partition("Pages:")[2].split()[0])
    return image.crop((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)), pages


def colours(document, out, address, shape, sheet=0):
    """The drawn colour of each cell of a board, in hex; or `mixed` where something is written in it."""
    cells = document.Sheets.getByIndex(sheet).getCellRangeByName(address)
    for index, other in enumerate(document.Sheets):
        other.setPrintAreas([cells.RangeAddress] * (index == sheet))
    pixels = np.asarray(page(document, out, dpi=150)[0])
    height, width = pixels.shape[0] / shape[0], pixels.shape[1] / shape[1]

    def colour(row, column):
        middle = pixels[
            int((row + 0.3) * height) : int((row + 0.7) * height),
            int((column + 0.3) * width) : int((column + 0.7) * width),
        ]
        return bytes(middle[0, 0]).hex().upper() if (middle == middle[0, 0]).all() else "mixed"

    return np.array([[colour(row, column) for column in range(shape[1])] for row in range(shape[0])])

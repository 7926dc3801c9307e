"""A Sheet over the array in one of numpy's .npy files."""

import io

import numpy as np

from lifexl.backends.grids import records
from lifexl.backends.grids.memory import MemoryBook
from lifexl.errors import FileError
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Sheet
from lifexl.sheet.values import Block, Cells


class ArraySheet(Sheet):
    """An array of numbers or booleans. It keeps its type when it is written to."""

    extent: Area

    def __init__(self, data: bytes, title: str, name: str) -> None:
        try:
            self._array = array = np.load(io.BytesIO(data), allow_pickle=False)
        except Exception as error:  # such as for a header that claims more than the memory holds
            raise FileError(
                f"is a numpy file that cannot be read ({error}).", "Save it with numpy.save", subject=title
            ) from None
        if array.ndim != 2 or array.dtype.kind not in "biuf" or not array.size:
            cause = (
                f"holds an array of {array.dtype} with the shape {array.shape}, and a board is a 2-D array of numbers."
            )
            raise FileError(cause, "Save one board in each file", subject=title)
        records.check_size(array.shape[1], array.shape[0], title)
        self.book, self.name, self.extent = MemoryBook(title, is_writable=True), name, Area.at(1, 1, *array.shape)
        self.book.tabs.append(self)

    def survey(self) -> Cells:
        values = np.unique(self._array)
        return Block(values.searchsorted(self._array), values.tolist()).scattered(self.extent)

    def write(self, area: Area, block: Block) -> None:
        values = np.array([value or 0 for value in block.values])
        if (
            not self.extent.covers(area)
            or values.dtype.kind not in "biuf"
            or (values.astype(self._array.dtype) != values).any()
        ):
            raise FileError(
                f"has only the cells {self.extent}, and holds only {self._array.dtype}.",
                "Save it as a workbook",
                subject=self.book.title,
            )
        self._array[area.within(self.extent)] = values[block.codes]

    def data(self) -> bytes:
        np.save(buffer := io.BytesIO(), self._array)
        return buffer.getvalue()

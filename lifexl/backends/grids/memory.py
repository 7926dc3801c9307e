"""A Book whose cells are held in memory."""

from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Book, Sheet
from lifexl.sheet.values import Block, Cells


class MemoryBook(Book):
    def __init__(self, title: str, is_writable: bool = False) -> None:
        self.title, self.is_writable = title, is_writable
        self.tabs: list[Sheet] = []

    def sheets(self) -> list[Sheet]:
        return self.tabs


class MemorySheet(Sheet):
    def __init__(self, book: MemoryBook, name: str, cells: Cells, hidden: bool = False) -> None:
        self.book, self.name, self._cells, self._hidden = book, name, cells, hidden
        book.tabs.append(self)

    def survey(self) -> Cells:
        return self._cells

    def write(self, area: Area, block: Block) -> None:
        self._cells = self._cells.overwritten(area, block)

    def is_hidden(self) -> bool:
        return self._hidden

"""A write that has to wait for a busy Excel keeps what the user typed meanwhile."""

import threading

from lifexl.backends.live.book import LiveBook
from lifexl.sheet.area import Area
from lifexl.sheet.values import Block
from tests.support import books
from tests.support.life import soup


def test_a_block_is_written_around_a_cell_that_was_typed_in(user):
    user.open(books.workbook(soup(12, 12)))
    sheet, area = LiveBook(user.sheet.book).sheet("Life"), Area.parse("B2:C3")
    sheet.read(area)
    sheet.write(Area.parse("A20"), Block.of([["the first write"]]))
    user.excel.enter("C2", "=3+4")
    user.excel.is_busy = True
    threading.Timer(0.3, setattr, (user.excel, "is_busy", False)).start()
    sheet.write(area, Block.of([[2, 3], [4, 5]]))
    assert [list(row) for row in user.sheet.range("B2:C3").raw_value] == [[2, 7], [4, 5]]
    assert user.sheet.range("C2").formula == "=3+4"

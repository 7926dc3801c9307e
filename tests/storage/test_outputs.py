"""Which file a change is saved as."""

import os

import pytest

import lifexl
from tests.support import books
from tests.support.life import set_life, soup

CELLS = soup(8, 8)


@pytest.fixture
def book(path):
    return books.saved(path, CELLS)


def test_an_output_that_is_a_hard_link_leaves_the_input_alone(book):
    os.link(book, link := book.with_name("link.xlsx"))
    before = book.read_bytes()
    lifexl.step(book, output=link, force=True)
    assert (book.read_bytes(), books.values(link, "B2:I9")) == (before, set_life(CELLS).tolist())


def test_breaking_a_hard_link_is_noted(book):
    os.link(book, book.with_name("link.xlsx"))
    assert "hard links" in lifexl.step(book, output=book).notes[0]
    assert lifexl.step(book).notes == ()


@pytest.mark.parametrize("name", ["o.pdf", "o.docx", "o.html", "o.csv", "o.xls", "o.xlam", "o.anything"])
def test_a_workbook_is_not_written_under_the_name_of_another_kind(run, book, name):
    outcome = run("step", book, "-o", name)
    assert (outcome.status, "End the name in .xlsx" in outcome.err, list(book.parent.iterdir())) == (2, True, [book])


@pytest.mark.parametrize("name", ["copy", "copy.tmp", "COPY.XLSX"])
def test_a_name_that_promises_no_other_kind_will_do(run, book, name):
    assert (run("step", book, "-o", name).status, lifexl.show(name).population) == (0, set_life(CELLS).sum())


def test_the_same_ending_leaves_the_content_types_alone(book):
    parts, name = books.parts(book), "[Content_Types].xml"
    kind = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"
    types = parts[name].replace(b'"application/xml"', b'"%b"' % kind)
    start = types.index(b'<Override PartName="/xl/workbook.xml"')
    parts[name] = types[:start] + types[types.index(b">", start) + 1 :]
    lifexl.step(books.write_parts(book, parts), output=book.with_name("copy.xlsx"))
    assert books.parts(book.with_name("copy.xlsx"))[name] == parts[name]

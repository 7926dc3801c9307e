"""Reading the pupils' names from a class list, which has a row for each."""

import csv
import locale
import re
from pathlib import Path

import chardet

from lifexl.classwork.names import one_line
from lifexl.errors import FileError
from lifexl.sheet.protocol import Book
from lifexl.sheet.values import shown
from lifexl.storage import files
from lifexl.storage.sources import READ_ONLY_SUFFIXES, explaining_damage, source_of

MOST_PUPILS, _LONGEST_NAME, _MOST_BYTES = 1000, 100, 5_000_000
# A few names cannot tell one Latin code page from another, so the only one here is that of this computer's Excel.
_LATIN = locale.getencoding() if re.fullmatch(r"cp125[047]", locale.getencoding()) else "cp1252"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", _LATIN, "cp1251", "cp1253", "cp932", "gb18030")
# The headings of a whole name, of a first name and of a last name, without their spaces.
_WHOSE = r"(pupil'?s?|student'?s?|learner|child|legal|preferred|full|display)*"
_WHOLE = re.compile(rf"{_WHOSE}(names?(\(.*\))?|surname,?forename)|pupils?|students?|learners?|schüler|élève")
_FIRST = re.compile(rf"{_WHOSE}((first|given)names?|forenames?)|first|vorname|prénom|nombre|voornaam|etunimi")
_LAST = re.compile(rf"{_WHOSE}((last|family)names?|surnames?)|last|nachname|nom|apellidos?1?|achternaam|sukunimi")
# Canvas's and Classroom's gradebooks have these rows among their pupils.
_NOT_PUPILS = ("Points Possible", "Student, Test", "Date", "Points")
_ROWS_ABOVE_HEADINGS = 5


def read_names(path: Path) -> list[str]:
    """Return the names in a text file, a CSV file or the active sheet of a workbook."""
    if not path.exists():
        raise FileError("does not exist.", "Save the class list there, with one name on each line", subject=path)
    rows = [row for row in ([one_line(field) for field in row] for row in _rows(path)) if any(row)]
    names = _under_headings(rows)
    names = list(map(_name_in, rows)) if names is None else names
    if not 0 < len(names) <= MOST_PUPILS:
        count = f"has {len(names):,} names, and the limit is {MOST_PUPILS:,}." if names else "has no names."
        raise FileError(count, "Give a list of one class, with one name on each line", subject=path)
    if len(longest := max(names, key=len)) > _LONGEST_NAME:
        cause = f"has a name of over {_LONGEST_NAME} letters, which begins {longest[:30]!r}."
        raise FileError(cause, "Put each name on a line of its own", subject=path)
    return names


def _rows(path: Path) -> list[list[str]]:
    if len(data := files.read(path)) > _MOST_BYTES:
        raise FileError("is over the limit of 5 MB for a class list.", "Copy the names to a text file", subject=path)
    if path.suffix.lower() in (".xlsx", ".xlsm", *READ_ONLY_SUFFIXES):
        with explaining_damage(path):
            if isinstance(book := source_of(data, path).content, Book):
                return _rows_of_sheet(book)
    encoding = chardet.detect(data, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None or re.search(r"\0|^\{\\rtf", text := data.decode(encoding, "replace").rstrip("\x1a")):
        raise FileError("is not plain text.", "Save the class list as .txt, .csv or .xlsx", subject=path)
    lines = [line for line in text.splitlines() if not re.fullmatch(r"sep=.", line)]
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines))
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # a quotation mark that is part of a name
        rows = [line.split(separator) for line in lines]
    is_table = separator != "," or re.search(r'(?m),\S|,\r?$|^"|@|^\d+,', text) or _under_headings(rows) is not None
    if len(rows) == 1 and all(" " in field.strip() for field in rows[0] if field.strip()):  # a class on one line
        return [[field.partition("<")[0]] for field in rows[0]]
    return rows if is_table else [[line] for line in lines]  # "Lee, Ann" is one name


def _rows_of_sheet(book: Book) -> list[list[str]]:
    cells = book.active().survey().holding(lambda value: isinstance(shown(value), str))
    area = cells.bounds()
    rows = cells.block(area._replace(bottom=min(area.bottom, area.top + 2 * MOST_PUPILS))).rows() if area else []
    return [[str(shown(value) or "") for value in row] for row in rows]


def _under_headings(rows: list[list[str]]) -> list[str] | None:
    """Return the names in the columns that are headed as names, or None if there are no such headings."""
    for index, row in enumerate(rows[:_ROWS_ABOVE_HEADINGS]):
        below = rows[index + 1 :]
        is_numbers = [bool(below) and all("".join(it[at : at + 1]).isdigit() for it in below) for at in range(len(row))]
        headings = [re.sub(r"[\s_:-]", "", text).casefold() * (not is_numbers[at]) for at, text in enumerate(row)]
        first, last, whole = (
            [column for column, text in enumerate(headings) if kind.fullmatch(text)][:1]
            for kind in (_FIRST, _LAST, _WHOLE)
        )
        if columns := first + last if first and last else first + whole + last:
            parts = ([row[column] for column in columns if column < len(row)] for row in below)
            return [name for part in parts if (name := one_line(" ".join(part))) not in ("", *_NOT_PUPILS)]
    return None


def _name_in(row: list[str]) -> str:
    """Return the name in a row with no heading: its first words that are no number or address, and any last name."""
    fields = [field for field in row if any(map(str.isalpha, field)) and "@" not in field] or [max(row, key=len)]
    first, second = [*fields, ""][:2]
    is_more_name = (" " not in first or second[:1].isupper()) and not any(map(str.isdigit, second))
    return f"{first} {second}".strip() if is_more_name else first

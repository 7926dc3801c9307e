"""Looking up the sheet and the range that the user named."""

import re
import unicodedata

from lifexl.board.finding.place import How, Place, SeveralBoards
from lifexl.errors import BoardError, UsageError, first_few, suggestion
from lifexl.messages import Option, Remedy
from lifexl.sheet.area import Area, label, split_reference
from lifexl.sheet.protocol import Book, Sheet
from lifexl.workbook import names

_GIVE_AN_ADDRESS = Remedy("Give ", Option("range"), " an address such as B2:AE31")


def named_sheet(book: Book, name: str) -> Sheet:
    """Return the worksheet called `name`, ignoring case, outer spaces and Unicode form. Raise if there is none."""

    def normalised(text: str) -> str:
        return unicodedata.normalize("NFC", text).strip().casefold()

    sheets = book.sheets()
    found = book.sheet(name) or next((sheet for sheet in sheets if normalised(sheet.name) == normalised(name)), None)
    if found is None:
        known = [sheet.name for sheet in sheets]
        raise BoardError(
            f"{book.title} has no worksheet named {name!r}.{suggestion(name, known)}",
            Remedy("Give ", Option("sheet"), f" one of: {first_few(map(repr, known[:12]), len(known))}"),
        )
    return found


def given_range(book: Book, sheet: Sheet | None, text: str) -> Place:
    """Return the place that `text` stands for. It is an address or a defined name, with or without a sheet."""
    sheet_name, address = split_reference(text)
    named = None if sheet_name is None else named_sheet(book, sheet_name)
    home = named or sheet or book.active()
    area = Area.parse(address)
    if area is None:
        if not re.fullmatch(r"[^\W\d][\w.\\]*", address):
            raise UsageError(f"{text!r} is not a range. Give an address such as B2:AE31, or a defined name.")
        home, area = _look_up_name(book, home, address)
    if sheet and sheet is not home:
        raise UsageError(
            f"The range {text} is on the sheet {home.name!r}, not {sheet.name!r}.",
            f"Give a range on {sheet.name!r}",
            Remedy("drop ", Option("sheet")),
        )
    return Place(home, area, How.GIVEN)


def _look_up_name(book: Book, sheet: Sheet, wanted: str) -> tuple[Sheet, Area]:
    """Return the cells of a defined name. Try the names of `sheet`, then the workbook's, then any other sheet's."""
    matches = [name for name in book.names() if name.name.casefold() == wanted.casefold()]
    visible = [n for n in matches if n.scope == sheet.name] or [n for n in matches if n.scope is None] or matches
    if len(visible) > 1:
        raise SeveralBoards(book.title, [label(name.scope or "", name.name) for name in visible], "sheet")
    if not book.has_names:
        raise BoardError(
            f"is a kind of file whose defined names lifexl cannot read, so it cannot look up {wanted!r}.",
            _GIVE_AN_ADDRESS,
            subject=book.title,
        )
    if not visible:
        raise BoardError(
            f"{book.title} has no defined name {wanted!r}.{suggestion(wanted, (n.name for n in book.names()))}",
            _GIVE_AN_ADDRESS,
        )
    target = names.resolve(book, visible[0])
    if target is None:
        raise BoardError(
            f"{book.title}: the name {wanted} stands for {visible[0].text[:80]}, which is not one block of cells.",
            _GIVE_AN_ADDRESS,
        )
    return target

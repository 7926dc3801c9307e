"""The workbook's table of strings, which may hold half a million when the board's sheet uses one.

A regular expression skips over the strings in pages of 256, only as far as the one that is wanted. Only that page
is parsed.
"""

import re

from lifexl.backends.xlsx.cells.pool import rich_text
from lifexl.backends.xlsx.markup import TAG, parse, to_utf8, unescape_text
from lifexl.backends.xlsx.package import Damaged, TooLarge

MOST_STRINGS = 10_000_000
_PAGE = 256  # items

_SI = rb"(?:[^\s<>/:!?]+:)?si(?=[\s/>])"
_ATTRIBUTES = rb"""(?:[^>"'/]++|"[^"]*+"|'[^']*+')*+"""
_NOT_AN_ELEMENT = rb"[^<]++|<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
_ALL_BUT_ITEMS = rb"(?:%b|<(?![!?]|/?%b))*+" % (_NOT_AN_ELEMENT, _SI)
_ANY_ITEM = rb"%b<%b%b(?:/>|>%b</%b\s*>)" % (_ALL_BUT_ITEMS, _SI, _ATTRIBUTES, _ALL_BUT_ITEMS, _SI)
_USUAL_ITEM = (
    rb'<si><t(?: xml:space="preserve")?>[^<]*+</t></si>|<si/>'  # _ANY_ITEM matches these too, but more slowly.
)
# Matches an item whose text is valid XML and needs no unescaping.
_SIMPLE_ITEM = r'<si><t(?: xml:space="preserve")?>([^<>&\x00-\x1f\ud800-\udfff\ufffe\uffff]*+)</t></si>'
_ITEMS = rb"(?s)(?:%b|%b){1,%d}+" % (_USUAL_ITEM, _ANY_ITEM, _PAGE)


class SharedStrings:
    def __init__(self, data: bytes) -> None:
        self._xml = xml = to_utf8(data)[0]
        prolog = re.match(rb"(?s)(?:%b)*+" % _NOT_AN_ELEMENT, xml)
        root = TAG.match(xml, prolog.end()) if prolog else None
        if root and root[0].startswith(b"<!"):
            raise Damaged("its XML carries a DTD, which no spreadsheet writes")
        self._items = re.compile(_ITEMS)
        self._starts = [root.end() if root else len(xml)]  # of each page that has been reached
        self._pages: dict[int, list[str]] = {}

    def text(self, index: int) -> str:
        page, place = divmod(index, _PAGE)
        if page not in self._pages:
            self._pages[page] = self._read(page) if index >= 0 else []
        if place >= len(self._pages[page]):
            raise Damaged("a cell's text is missing from its table of strings")
        return self._pages[page][place]

    def _read(self, page: int) -> list[str]:
        starts = self._starts
        while len(starts) <= page + 1:
            items = self._items.match(self._xml, starts[-1])
            if not items:
                return []
            if (len(starts) - 1) * _PAGE >= MOST_STRINGS:
                raise TooLarge(f"it has over {MOST_STRINGS:,} shared strings")
            starts.append(items.end())
        return _texts(self._xml[starts[page] : starts[page + 1]])


def _texts(items: bytes) -> list[str]:
    pieces = re.split(_SIMPLE_ITEM, items.decode(errors="surrogateescape"))
    if not any(pieces[0::2]):
        return list(map(unescape_text, pieces[1::2]))
    return [rich_text(item) for item in parse(b"<sst>%b</sst>" % items).all("si")]

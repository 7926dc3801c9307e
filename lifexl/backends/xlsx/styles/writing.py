"""Adding to a workbook's styles. Nothing there is changed or renumbered, and nothing is added twice."""

import re
from collections.abc import Collection
from typing import Any
from xml.etree import ElementTree

from openpyxl.styles import Border
from openpyxl.styles.numbers import BUILTIN_FORMATS_REVERSE
from openpyxl.xml.functions import tostring

from lifexl.backends.openpyxl import styles
from lifexl.backends.xlsx.markup import Markup, Node, escape
from lifexl.backends.xlsx.styles.reading import StylesPart
from lifexl.sheet.appearance import Highlight, Ruling, Style
from lifexl.sheet.area import Area

_ORDER = "numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst".split()
_FORMAT_ORDER = ("alignment", "protection", "extLst")
# The order in which Excel writes them, and which the Open XML SDK asks for.
_FONT_ORDER = "b i strike condense extend outline shadow u vertAlign sz color name family charset scheme".split()
_PLAIN = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
# What each list must start with, in a workbook that has none.
_FIRST = {
    "fonts": ['<font><sz val="11"/><name val="Calibri"/></font>'],
    "fills": [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")],
    "borders": ["<border/>"],
    "cellStyleXfs": [_PLAIN],
    "cellXfs": [_PLAIN],
    "dxfs": [],
}

# Excel 365 draws a checkbox in a cell whose style points, through this chain of bags, at a Checkbox.
_BAGS = "http://schemas.microsoft.com/office/spreadsheetml/2022/featurepropertybag"
_CHECKBOX_URI = "{C7286773-470A-42A8-94C5-96B5CB345126}"
_CHECKBOX = f'<ext uri="{_CHECKBOX_URI}" xmlns:xfpb="{_BAGS}"><xfpb:xfComplement i="0"/></ext>'
_BAG_PART = (
    f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<FeaturePropertyBags xmlns="{_BAGS}">'
    '<bag type="Checkbox"/>'
    '<bag type="XFControls"><bagId k="CellControl">0</bagId></bag>'
    '<bag type="XFComplement"><bagId k="XFControls">1</bagId></bag>'
    '<bag type="XFComplements" extRef="XFComplementsMapperExtRef">'
    '<a k="MappedFeaturePropertyBags"><bagId>2</bagId></a></bag></FeaturePropertyBags>'
)


def to_xml(thing: Any) -> str:
    """Return one of openpyxl's objects as XML."""
    return with_fonts_in_order(bytes(tostring(thing.to_tree())).decode())


def with_fonts_in_order(xml: str) -> str:
    """Sort each font's children as Excel does. They must all be empty elements, as openpyxl writes them."""

    def sort(font: re.Match[str]) -> str:
        children = sorted(re.finditer(r"<(\w+)[^>]*>", font[1]), key=lambda child: _FONT_ORDER.index(child[1]))
        return f"<font>{''.join(child[0] for child in children)}</font>"

    return re.sub(r"<font>(.*?)</font>", sort, xml)


class Stylesheet:
    def __init__(self, part: StylesPart) -> None:
        self._part, self.xml = part, part.xml()
        self._is_strict = any("purl.oclc.org" in value for value in self.xml.root.attrs.values())
        self._entries: dict[str, list[bytes]] = {}
        for tag, first in _FIRST.items():
            nodes = [child for parent in self.xml.root.all(tag) for child in parent.children]
            self._entries[tag] = [self.xml.raw(node) for node in nodes] or list(map(self.xml.qualified, first))

    def _number(self, tag: str, xml: str | bytes) -> int:
        """Return the place of an entry in the list `tag`, adding it first if it is new."""
        entries, entry = self._entries[tag], self.xml.qualified(xml) if isinstance(xml, str) else xml
        if entry not in entries:
            entries.append(entry)
        return entries.index(entry)

    def _entry(self, tag: str, number: int) -> Markup:
        entries = self._entries[tag]
        return Markup(entries[number if 0 <= number < len(entries) else 0])

    def commit(self) -> None:
        present = {tag: len(self.xml.ensure(tag, _ORDER).children) for tag in self._entries}
        self._part.extend({tag: entries[present[tag] :] for tag, entries in self._entries.items()})

    def default_font_size(self) -> float:
        size = self._entry("fonts", 0).root.first("sz")
        text = size.attrs.get("val", "") if size else ""
        return float(text) if text.replace(".", "", 1).isdecimal() else 11

    def panel_format(self, style: Style) -> int:
        font = self._number("fonts", to_xml(styles.font(style)))
        fill = self._number("fills", to_xml(styles.fill(style.fill)))
        border = self._number("borders", to_xml(styles.outline(style.outline))) if style.outline else 0
        protection = '<protection locked="0"/>' if style.unlocked else ""
        return self._number(
            "cellXfs",
            f'<xf numFmtId="{BUILTIN_FORMATS_REVERSE[style.number_format]}" fontId="{font}" fillId="{fill}" '
            f'borderId="{border}" xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" '
            f'applyAlignment="1" applyProtection="1">{to_xml(styles.alignment(style))}{protection}</xf>',
        )

    def filled_with(self, colours: Collection[str]) -> set[int]:
        """Return the cell formats whose fill is one of `colours`."""
        return self._formats_with("fills", "fillId", colours)

    def with_lines_of(self, colour: str) -> set[int]:
        """Return the cell formats that have a line of this colour."""
        return self._formats_with("borders", "borderId", [colour])

    def _formats_with(self, tag: str, attribute: str, colours: Collection[str]) -> set[int]:
        wanted = [f'"FF{colour}"'.encode() for colour in colours]
        found = {n for n, entry in enumerate(self._entries[tag]) if any(rgb in entry.upper() for rgb in wanted)}
        formats = range(len(self._entries["cellXfs"]) if found else 0)
        return {number for number in formats if self._entry("cellXfs", number).root.number(attribute) in found}

    def outlined(self, old: int, colour: str, is_thick: bool) -> int:
        """Return format `old` with a line all round it."""
        entry = self._entry("cellXfs", old)
        entry.set(entry.root, borderId=self._border(styles.outline(colour, is_thick)), applyBorder=1)
        return self._number("cellXfs", entry.data)

    def without_paint(self, old: int) -> int:
        """Return format `old` with the workbook's usual fill and font, or the usual format if it has no lines."""
        entry = self._entry("cellXfs", old)
        entry.set(entry.root, fillId=0, fontId=0)
        return self._number("cellXfs", entry.data) if entry.root.number("borderId") else 0

    def board_format(self, old: int, zone: Area, ruling: Ruling) -> int:
        """Return the user's format `old`, centred, ruled, and with or without a checkbox."""
        entry = self._entry("cellXfs", old)
        entry.set(entry.root, borderId=self._ruled(entry.root.number("borderId"), zone, ruling), applyBorder=1)
        if entry.root.first("alignment") is None:
            entry.add(entry.root, '<alignment horizontal="center" vertical="center"/>', _FORMAT_ORDER)
            entry.set(entry.root, applyAlignment=1)
        boxes = [node for node in entry.root.all("extLst", "ext") if node.attrs.get("uri") == _CHECKBOX_URI]
        if ruling.checkboxes and not boxes:
            entry.add(entry.ensure("extLst", _FORMAT_ORDER), _CHECKBOX)
            self._add_bags()
        elif not ruling.checkboxes:
            entry.remove(boxes)
            entry.remove(node for node in entry.root.all("extLst") if not node.children)
        return self._number("cellXfs", entry.data)

    def _ruled(self, old: int, zone: Area, ruling: Ruling) -> int:
        try:
            border = Border.from_tree(_element(self._entry("borders", old).root))
        except (TypeError, ValueError):
            return old
        assert border is not None
        return self._border(styles.with_grid_lines(border, zone, ruling))

    def _border(self, border: Border) -> int:
        xml = to_xml(border)
        if self._is_strict:
            xml = xml.replace("left", "start").replace("right", "end")
        return self._number("borders", xml)

    def _add_bags(self) -> None:
        parts, workbook = self._part.parts, self._part.workbook
        if not parts.related(workbook, "FeaturePropertyBag"):
            parts.add(
                workbook,
                "featurePropertyBag/featurePropertyBag{}.xml",
                _BAG_PART.encode(),
                "http://schemas.microsoft.com/office/2022/11/relationships/FeaturePropertyBag",
                "application/vnd.ms-excel.featurepropertybag+xml",
            )

    def differential(self, highlight: Highlight, value_format: str | None) -> int:
        format_id = self._number_format(value_format) if value_format else 0
        return self._number("dxfs", to_xml(styles.differential(highlight, value_format, format_id)))

    def _number_format(self, code: str) -> int:
        def formats() -> list[Node]:
            return self.xml.root.all("numFmts", "numFmt")

        for node in formats():
            if node.attrs.get("formatCode") == code:
                return node.number("numFmtId")
        taken = formats() + self.xml.root.all("dxfs", "dxf", "numFmt")
        number = max([163, *(node.number("numFmtId") for node in taken)]) + 1
        self.xml.ensure("numFmts", _ORDER)
        self.xml.extend({"numFmts": [self.xml.qualified(f'<numFmt numFmtId="{number}" formatCode="{escape(code)}"/>')]})
        return number


def _element(node: Node) -> Any:
    """Convert `node` for openpyxl, which knows neither prefixes nor the names that Strict files give the sides."""
    attrs = {name: value for name, value in node.attrs.items() if not name.startswith("xmlns")}
    element = ElementTree.Element({"start": "left", "end": "right"}.get(node.tag, node.tag), attrs)
    element.extend(map(_element, node.children))
    return element

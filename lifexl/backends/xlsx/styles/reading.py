"""What a cell's style says: its fill, its lines, its number format and whether it is locked."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from lifexl.backends import colours
from lifexl.backends.xlsx.markup import Markup, Node
from lifexl.backends.xlsx.parts import Parts, Relationship
from lifexl.sheet.layout import NO_FILL, CellStyle, Fill, is_percent_format, line_weight

_PERCENT_FORMATS = {9: "0%", 10: "0.00%"}
_SIDES = (("top",), ("left", "start"), ("bottom",), ("right", "end"))  # Strict files use the second names


def canonical(node: Node, without: tuple[str, ...] = ()) -> str:
    """Return a text that is equal for elements that differ only in their prefixes or the order of their attributes."""
    attributes = sorted(pair for pair in node.attrs.items() if pair[0] not in without)
    return f"{node.tag}{attributes}({','.join(map(canonical, node.children))})"


class Styles:
    """A workbook's styles as they are now. Styles that are added later are not seen."""

    def __init__(self, root: Node, read_theme: Callable[[], bytes]) -> None:
        self._root, self._read_theme = root, read_theme
        self.formats = self._root.all("cellXfs", "xf")
        self._fills, self._borders = self._root.all("fills", "fill"), self._root.all("borders", "border")
        self.style = cache(self._style)

    def is_locked(self, number: int) -> bool:
        found = _entry(self.formats, number)
        return not found or all(node.flag("locked", True) for node in found.all("protection"))

    def _style(self, number: int) -> CellStyle:
        found = _entry(self.formats, number)
        if found is None:
            return CellStyle()
        border = _entry(self._borders, found.number("borderId"))
        drawn = {side.tag: line_weight(side.attrs.get("style")) for side in border.children} if border else {}
        sides = tuple(max(drawn.get(name, 0) for name in names) for names in _SIDES)
        code = self._number_formats.get(found.number("numFmtId"), "")
        return CellStyle(self.fill(found.number("fillId")), sides, is_percent_format(code))

    def fills(self) -> list[Fill]:
        return [self.fill(number) for number in range(len(self._fills))]

    def fill(self, number: int) -> Fill:
        node = _entry(self._fills, number)
        if node is None or not node.children:
            return NO_FILL
        kind = node.children[0]
        if kind.tag == "patternFill" and kind.attrs.get("patternType", "none") == "none":
            return NO_FILL
        colour = kind.first("fgColor") or kind.first("stop", "color")
        # A solid fill hides its background colour, which programs fill in as they please.
        is_solid = colour and kind.attrs.get("patternType") == "solid"
        key = canonical(colour if colour and is_solid else kind)
        return Fill(key, colours.resolved(colour.attrs if colour else {}, self._palette, lambda: self._theme))

    @cached_property
    def _number_formats(self) -> dict[int, str]:
        own = self._root.all("numFmts", "numFmt")
        return _PERCENT_FORMATS | {node.number("numFmtId"): node.attrs.get("formatCode", "") for node in own}

    @cached_property
    def _palette(self) -> list[str]:
        return [node.attrs.get("rgb", "") for node in self._root.all("colors", "indexedColors", "rgbColor")]

    @cached_property
    def _theme(self) -> list[str]:
        return colours.theme_colours(self._read_theme())


class StylesPart:
    """The styles of the part `workbook`. `add` gives a workbook that has none an empty part for them."""

    def __init__(self, parts: Parts, workbook: str, add: Callable[[], Relationship]) -> None:
        self.parts, self.workbook, self._add = parts, workbook, add

    def xml(self) -> Markup:
        return self.parts.xml(next(iter(self.parts.related(self.workbook, "styles")), None) or self._add().target)

    @cached_property
    def now(self) -> Styles:
        parts, themes = self.parts, self.parts.related(self.workbook, "theme")[:1]
        root = self.xml().root if parts.related(self.workbook, "styles") else Node("", {}, 0, 0)
        return Styles(root, lambda: b"".join(map(parts.package.read, themes)))

    def extend(self, lists: Mapping[str, Sequence[bytes]]) -> None:
        """Add entries to the part's lists. The styles are read afresh when they are next wanted."""
        self.xml().extend(lists)
        vars(self).pop("now", None)


def _entry(nodes: list[Node], number: int) -> Node | None:
    return nodes[number] if 0 <= number < len(nodes) else None

"""Changing only the fill of a cell's style. A style that exists already is used again, so that they do not pile up."""

from lifexl.backends.xlsx.markup import with_attributes
from lifexl.backends.xlsx.package import Damaged
from lifexl.backends.xlsx.styles.reading import StylesPart, canonical
from lifexl.sheet.layout import NO_FILL, Fill


class Repainter:
    def __init__(self, part: StylesPart) -> None:
        self._part, self._styles = part, part.now
        if not (self._styles.formats and self._styles.fills()):
            raise Damaged("it has no styles in which to store a colour")
        self._xml = part.xml()
        self._data = self._xml.data
        self._fills = self._styles.fills()
        self._new: dict[str, list[bytes]] = {"fills": [], "cellXfs": []}
        self._known: dict[tuple[str, Fill], int] = {}
        for number, node in enumerate(self._styles.formats):
            fill = self._styles.style(number).fill
            if fill == NO_FILL or node.flag("applyFill", True):
                self._known.setdefault((self._all_but_fill(number), fill), number)

    def _all_but_fill(self, number: int) -> str:
        return canonical(self._styles.formats[number], without=("fillId", "applyFill"))

    def with_fill(self, style: int, fill: Fill) -> int:
        """Return the number of a style that is `style` with `fill`."""
        style = style if 0 <= style < len(self._styles.formats) else 0
        fill = self._stored(fill)
        key = self._all_but_fill(style), fill
        if key not in self._known:
            node = self._styles.formats[style]
            changes = {"fillId": self._fills.index(fill), "applyFill": 1}
            tag = with_attributes(self._data[node.start : node.inner], changes)
            self._known[key] = len(self._styles.formats) + len(self._new["cellXfs"])
            self._new["cellXfs"].append(tag + self._data[node.inner : node.end])
        return self._known[key]

    def _stored(self, fill: Fill) -> Fill:
        """Return the workbook's own copy of `fill`. It is added unless the workbook has a fill of that colour."""
        if fill in self._fills:
            return fill
        if same := [known for known in self._fills if known.colour == fill.colour and "patternType" not in known.key]:
            return same[0]
        solid = f'<patternFill patternType="solid"><fgColor rgb="FF{fill.colour}"/></patternFill>'
        self._new["fills"].append(self._xml.qualified(f"<fill>{'<patternFill/>' if fill == NO_FILL else solid}</fill>"))
        self._fills.append(fill)
        return fill

    def commit(self) -> None:
        self._part.extend(self._new)

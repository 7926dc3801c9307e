"""A Sheet that is open in Excel: its cells, and its obstacles, layout and styler."""

from functools import cached_property

from lifexl.backends.live import obstacles
from lifexl.backends.live.cells import LiveCells
from lifexl.backends.live.layout import LiveLayout
from lifexl.backends.live.styler import LiveStyler
from lifexl.sheet.area import Area
from lifexl.sheet.protocol import Obstacle


class LiveSheet(LiveCells):
    def obstacles(self, area: Area) -> list[Obstacle]:
        if area not in self._obstacles:
            self._obstacles[area] = obstacles.find(self, area)
        return [*self._obstacles[area], *obstacles.filters(self, area)]

    @cached_property
    def layout(self) -> LiveLayout:
        return LiveLayout(self)

    def styler(self) -> LiveStyler:
        vars(self).pop("layout", None)
        return LiveStyler(self)

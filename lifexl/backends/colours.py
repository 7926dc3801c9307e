"""Turning a workbook's colour into RRGGBB. It may be stored as RGB, a palette index, or a theme colour with a tint."""

import colorsys
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

_BASIC = "000000 FFFFFF FF0000 00FF00 0000FF FFFF00 FF00FF 00FFFF "
# The last two are the system's text and window colours.
PALETTE = (
    _BASIC * 2 + "800000 008000 000080 808000 800080 008080 C0C0C0 808080 "
    "9999FF 993366 FFFFCC CCFFFF 660066 FF8080 0066CC CCCCFF 000080 FF00FF FFFF00 00FFFF 800080 800000 008080 0000FF "
    "00CCFF CCFFFF CCFFCC FFFF99 99CCFF FF99CC CC99FF FFCC99 3366FF 33CCCC 99CC00 FFCC00 FF9900 FF6600 666699 969696 "
    "003366 339966 003300 333300 993300 993366 333399 333333 000000 FFFFFF"
).split()
_THEME_ORDER = "lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink".split()
_OFFICE_THEME = "FFFFFF 000000 E7E6E6 44546A 4472C4 ED7D31 A5A5A5 FFC000 5B9BD5 70AD47 0563C1 954F72".split()
_UNKNOWN = "000000"


def theme_colours(xml: bytes) -> list[str]:
    """Return the colours in a theme's XML, in the order in which cells number them."""
    found = (
        re.search(rb'<(?:\w+:)?%b>\s*<[^>]*(?:lastClr|Clr val)="([0-9A-Fa-f]{6})"' % name.encode(), xml)
        for name in _THEME_ORDER
    )
    return [match[1].decode() if match else usual for match, usual in zip(found, _OFFICE_THEME, strict=True)]


def resolved(colour: Mapping[str, str], palette: Sequence[str], theme: Callable[[], list[str]]) -> str:
    """Return RRGGBB for the attributes of a colour's XML element, or black if they cannot be read.

    `palette` is the workbook's own, or empty. `theme` is called only if the colour needs it.
    """
    with suppress(ValueError, IndexError):
        if "theme" in colour:
            text = theme()[int(colour["theme"])]
        elif "indexed" in colour:
            text = [*palette, *PALETTE[len(palette) :]][int(colour["indexed"])]
        else:
            text = colour.get("rgb", _UNKNOWN)
        red, green, blue = (part / 255 for part in bytes.fromhex(text[-6:]))
        hue, light, saturation = colorsys.rgb_to_hls(red, green, blue)
        tint = float(colour.get("tint", 0))
        light += tint * (1 - light if tint > 0 else light)
        return bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, light, saturation)).hex().upper()
    return _UNKNOWN

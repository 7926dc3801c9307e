"""PNG pictures and GIF animations."""

import base64
import io
from collections.abc import Iterator
from functools import cache
from html import escape
from math import isqrt
from numbers import Integral, Real

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from lifexl.errors import UsageError
from lifexl.life.grid import Grid
from lifexl.life.rules import Rule
from lifexl.life.state import State
from lifexl.life.world import World
from lifexl.messages import Option, Remedy
from lifexl.render import hexagons
from lifexl.themes.theme import Theme

MOST_FRAMES = 10_000
_MOST_PIXELS, _MOST_SIDE = 600_000_000, 20_000  # Pillow holds all frames of a GIF at once
_USUAL_SIDE, _NOTEBOOK_SIDE, _NARROWEST_CAPTION = 960, 480, 100


def cell_size(shape: tuple[int, int], frames: int, wanted: int | None) -> int:
    """Return a cell's width in pixels: `wanted`, or else what suits a slide. Refuse a picture past the limits."""

    def fits(size: int) -> bool:
        return max(shape) * size <= _MOST_SIDE and shape[0] * shape[1] * size**2 * frames <= _MOST_PIXELS

    if wanted is not None and not (isinstance(wanted, Integral) and wanted >= 1):
        raise UsageError(
            "A cell is a whole number of pixels wide, and at least 1.", Remedy("Give ", Option("cell", 1), " or more")
        )
    sizes = [wanted] if wanted else range(max(1, min(20, _USUAL_SIDE // max(shape))), 0, -1)
    size = next(filter(fits, sizes), None)
    if size is None or frames > MOST_FRAMES + 1:
        raise UsageError(
            f"That picture is past the limits: {MOST_FRAMES:,} generations, {_MOST_SIDE:,} pixels a side and "
            "600 million pixels in all.",
            Remedy("Give fewer ", Option("gens"), ", a smaller ", Option("cell"), " or a smaller ", Option("range")),
        )
    return size


def largest_side(frames: int, cell: int | None) -> int:
    """Return how many cells wide a square board may be, if its picture is to stay within the limits."""
    return min(_MOST_SIDE, isqrt(_MOST_PIXELS // frames)) // (cell or 1)


def extent(shape: tuple[int, ...], rule: Rule) -> tuple[int, int]:
    """Return the height and the width of a board's picture, in cells."""
    return hexagons.extent(shape) if rule.is_hexagonal else (shape[0], shape[1])


def picture(numbers: Grid, theme: Theme, size: int, rule: Rule) -> Image.Image:
    """Draw a board from `numbers`, which index the theme's palette. Cells that are large enough get grid lines."""
    colours = [*theme.palette(), theme.grid]
    line = len(colours) - 1 if size >= 6 else None
    if rule.is_hexagonal:
        pixels = hexagons.pixels(numbers, size, len(colours), line)
        colours.append(theme.background or theme.paper)
    else:
        pixels = numbers.repeat(size, axis=0).repeat(size, axis=1)
        if line is not None:
            pixels[::size] = pixels[:, ::size] = pixels[-1] = pixels[:, -1] = line
    image = Image.fromarray(pixels)
    image.putpalette(bytes.fromhex("".join(colours)))
    return image


def captioned(image: Image.Image, text: str) -> Image.Image:
    """Return `image` with `text` on a strip under it, in the image's own colours. A thumbnail is left as it is."""
    if image.width < _NARROWEST_CAPTION:
        return image
    size = max(11, min(24, image.width // 30))
    palette = image.getpalette() or []
    dead = sum(palette[:3])
    ink = max(range(len(palette) // 3), key=lambda index: abs(sum(palette[3 * index : 3 * index + 3]) - dead))
    taller = image.crop((0, 0, image.width, image.height + size * 3 // 2))  # the new pixels have colour 0
    ImageDraw.Draw(taller).text((size // 2, image.height + size // 6), text, ink, font(size))
    return taller


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def png(image: Image.Image, comment: str = "") -> bytes:
    buffer, texts = io.BytesIO(), PngImagePlugin.PngInfo()
    if comment:
        texts.add_text("comment", comment)
    image.save(buffer, "PNG", pnginfo=texts)
    return buffer.getvalue()


def small_png(cells: Grid, rule: Rule) -> bytes:
    """Return a PNG of the board in black and white, for a notebook."""
    theme, size = Theme("", "").for_rule(rule), max(1, min(16, _NOTEBOOK_SIDE // max(extent(cells.shape, rule))))
    return png(picture(theme.palette_indexes(State(cells), World(rule), {}), theme, size, rule))


def html(image: bytes, lines: list[str]) -> str:
    """Return HTML that shows the PNG `image` with `lines` of text under it."""
    source = f"data:image/png;base64,{base64.b64encode(image).decode()}"
    text = escape("\n".join(lines))
    return f'<img src="{source}" alt="" style="max-width:100%"><pre style="white-space:pre-wrap">{text}</pre>'


def check_frame_time(frame_ms: int) -> None:
    if not (isinstance(frame_ms, Real) and 20 <= frame_ms <= 60_000):
        raise UsageError(
            "A GIF's frame lasts from 20 to 60000 ms.", Remedy("Give ", Option("frame_ms"), " in that range")
        )


def gif(first: Image.Image, others: Iterator[Image.Image], frame_ms: int, comment: str) -> bytes:
    buffer = io.BytesIO()
    first.save(
        buffer, "GIF", save_all=True, append_images=others, duration=frame_ms, loop=0, optimize=False, comment=comment
    )
    return buffer.getvalue()

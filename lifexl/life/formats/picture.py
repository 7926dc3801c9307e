"""A board from a picture file. There are three kinds.

A picture that lifexl exported carries its own cells: see picture_label.py. One in two flat colours is a grid, with a
cell for each pixel and a dead ground. Any other is a *photograph*, which is scaled down, and is alive where it is dark.
"""

import io
import re
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageOps, UnidentifiedImageError

from lifexl.errors import BoardError, UsageError
from lifexl.life.formats import picture_label
from lifexl.life.formats.common import BadPattern
from lifexl.life.grid import Grid, fits_a_board, is_plainly_rarer
from lifexl.life.pattern import Pattern
from lifexl.life.plane.window import Outside
from lifexl.life.world import PartialWorld
from lifexl.messages import Option, Remedy

MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "ICO", "PPM", "AVIF")
_USUAL_SHAPE = (64, 64)  # with no size given, a larger photograph is scaled down to fit this
_MIDDLE_GREY = 128
_TOO_LARGE = f"is past the limit for a picture, which is {MOST_PIXELS // 10**6} million pixels. Save a smaller copy"
# The start of a PBM file, in which 1 is black, and of a PGM file whose only levels are 0 and 1, in which 1 is white.
_BITMAP, _TWO_LEVELS = rb"P[14]\s", rb"P[25](?:(?:\s|#.*)++\d++){2}(?:\s|#.*)++1\s"

Colour = tuple[int, ...]  # red, green, blue and opacity
_BLACK, _ONE, _WHITE = ((level, level, level, 255) for level in (0, 1, 255))


@dataclass(frozen=True, eq=False)
class Picture(Pattern):
    """A pattern with a cell for each pixel. Given a size, it is scaled to that."""

    is_photograph: bool = False

    def fitted_to(self, height: int, width: int) -> Grid:
        is_too_large = self.cells.shape[0] > height or self.cells.shape[1] > width
        if self.is_photograph and is_too_large:
            return _scaled(self.cells, height, width)
        return super().fitted_to(height, width)

    def on_board(self, shape: tuple[int, int] | None) -> Grid:
        if shape:
            return Pattern(_scaled(self.cells, *shape)).on_board(shape)
        if not (self.is_photograph or fits_a_board(*self.cells.shape)):
            size = f"{self.cells.shape[1]:,}x{self.cells.shape[0]:,}"
            raise BoardError(
                f"{self.name} has {size} pixels, too many for a board.", Remedy("Scale it with ", Option("size"))
            )
        return self.fitted_to(*_USUAL_SHAPE) if self.is_photograph else self.cells

    def on_plane(self, shape: tuple[int, int] | None) -> tuple[Grid, Outside]:
        cells = self.on_board(shape)
        return Pattern(cells).on_plane((len(cells), cells.shape[1]))


def _scaled(cells: Grid, height: int, width: int) -> Grid:
    """Scale `cells` to the largest size that fits, keeping their proportions.

    A cell is alive if it is at least half as dark as the darkest, so that a drawing in thin lines does not vanish.
    """
    scale = min(height / cells.shape[0], width / cells.shape[1])
    size = max(1, round(cells.shape[1] * scale)), max(1, round(cells.shape[0] * scale))
    shares = Image.fromarray(np.ascontiguousarray(cells * np.uint8(255))).resize(size, Image.Resampling.BOX)
    return np.asarray(np.asarray(shares) > np.asarray(shares).max() // 2, np.uint8)


def read(data: bytes, name: str, live: str | None = None, dead: str | None = None) -> Pattern | None:
    """Return the picture in `data`, or None if it is not a picture. An animation gives its first frame.

    `live` and `dead` are colours, if the user has named them.
    """
    image = _opened(data)
    if image is None:
        return None
    if exported := picture_label.read(image, name):
        return exported
    world, chosen = PartialWorld(wrap="none"), live if live is not None else dead
    if counts := image.getcolors(2):
        colours: dict[Colour, int] = {colour: count for count, colour in counts}  # type: ignore[misc]
        alive = (
            _live_colour(data, image, colours, name) if chosen is None else _chosen(colours, chosen, live is not None)
        )
        cells = (
            _pixels(image) == _pixels(Image.new("RGBA", (1, 1), alive)) if alive else np.zeros(image.size[::-1], bool)
        )
        return Picture(
            cells.view(np.uint8),
            name,
            world,
            notes=() if alive else (f"{name} is all one colour, so no cell is alive",),
        )
    greys = _grey_levels(image) if chosen is None else _distances(image, _colour(chosen), live is not None)
    darkest, lightest = int(greys.min()), int(greys.max())
    limit = _MIDDLE_GREY if darkest < _MIDDLE_GREY and chosen is None else (darkest + lightest + 1) // 2
    which = (
        "its darker parts are alive"
        if chosen is None
        else f"its parts {'far from' if live is None else 'near'} {chosen} are alive"
    )
    note = f"{name} has more than two colours, so it is read as a photograph: it is scaled to fit, and {which}"
    return Picture((greys < limit).view(np.uint8), name, world, notes=(note,), is_photograph=True)


def _opened(data: bytes) -> Image.Image | None:
    """Return the picture upright and in RGBA, with all transparent pixels alike, or None if `data` is no picture."""
    Image.init()
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=[kind for kind in _FORMATS if kind in Image.OPEN])
            if image.width * image.height <= MOST_PIXELS:
                return _in_colour(ImageOps.exif_transpose(image) or image)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        pass
    except MemoryError:
        raise
    except Exception as error:  # each of Pillow's readers has errors of its own
        raise BadPattern(f"is a picture that is damaged or cut short ({error}). Get a fresh copy") from None
    raise BadPattern(_TOO_LARGE)


def _in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I") and np.max(values := np.asarray(image)) > 255:  # which a conversion would clip
        opacity = np.where(values == image.info.get("transparency"), 0, 255)
        image = Image.fromarray(np.dstack([np.clip(values >> 8, 0, 255), opacity]).astype(np.uint8))
    image = image.convert("RGBA")
    image.paste(0, mask=image.getchannel("A").point(lambda opacity: 0 if opacity else 255))
    return image


def _pixels(image: Image.Image) -> "np.ndarray[tuple[int, ...], np.dtype[np.uint32]]":
    """Return each pixel's colour as one number."""
    return np.asarray(image).view(np.uint32)[..., 0]


def _live_colour(data: bytes, image: Image.Image, counts: dict[Colour, int], name: str) -> Colour | None:
    """Return which of a picture's one or two colours is alive, or None. Raise if either could be the ground."""
    if counts.keys() <= {_BLACK, _ONE}:  # a mask of 0s and 1s
        return _ONE if _ONE in counts else None
    if re.match(_TWO_LEVELS, data):
        return _WHITE
    if len(counts) == 1:
        return None
    dark, light = sorted(counts, key=lambda colour: (255 - colour[3], sum(colour[:3])))
    if not light[3] or counts[light] >= counts[dark] or _has_border(image, light):
        return light if _has_border(image, dark) and light[3] else dark
    if is_plainly_rarer(counts[light], counts[dark]) or _has_border(image, dark):
        return light
    if re.match(_BITMAP, data):
        return dark
    options = (Option("live", bytes(colour[:3]).hex().upper()) for colour in (dark, light))
    raise BoardError(
        f"{name} has about as much of each of its two colours, so either could be alive.",
        *(Remedy(words, option) for words, option in zip(("Say which with ", "with "), options, strict=True)),
    )


def _has_border(image: Image.Image, colour: Colour) -> bool:
    """Return whether all the outermost pixels have this colour."""
    pixels = np.asarray(image)
    return all((side == colour).all() for side in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]))


def _colour(text: str) -> Colour:
    """Parse RRGGBB, a colour's English name, or a level of grey."""
    if re.fullmatch("[0-9A-Fa-f]{6}", text):
        text = f"#{text}"
    elif re.fullmatch("[0-9]{1,3}", text):
        text = f"rgb({text},{text},{text})"
    try:
        return *ImageColor.getrgb(text)[:3], 255
    except ValueError:
        raise UsageError(f"{text!r} is not a colour.", "For a picture, write one as FFFFFF or as white") from None


def _chosen(colours: dict[Colour, int], text: str, is_live: bool) -> Colour | None:
    """Return the live colour, given the user's name for the live one or for the dead one."""
    named = _colour(text)
    away = {
        colour: sum(abs(a - b) for a, b in zip(colour, named, strict=True)) + 999 * (not colour[3])
        for colour in colours
    }
    nearest, *others = sorted(colours, key=away.__getitem__)
    if not others:
        return nearest if (away[nearest] < _MIDDLE_GREY) == is_live else None
    return nearest if is_live else others[0]


def _grey_levels(image: Image.Image) -> Grid:
    """Return each pixel's grey level, from 0 for black to 255 for white. A transparent pixel counts as white."""
    grey, opacity = image.convert("LA").split()
    grey = grey.point(lambda shade: min(shade, 254))  # so that a white logo differs from a transparent background
    return np.asarray(Image.composite(grey, Image.new("L", grey.size, 255), opacity))


def _distances(image: Image.Image, colour: Colour, is_live: bool) -> Grid:
    """Return levels like `_grey_levels`, which are low near the live `colour` or far from the dead one."""
    away = np.asarray(ImageChops.difference(image, Image.new("RGBA", image.size, colour)))[..., :3].max(axis=2)
    return np.where(np.asarray(image.getchannel("A")) < _MIDDLE_GREY, np.uint8(255), away if is_live else 255 - away)

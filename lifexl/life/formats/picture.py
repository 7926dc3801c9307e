"""A board from a picture file such as a logo: what is dark is alive, and what is light or transparent is dead."""

import io
import warnings
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from lifexl.life.formats.common import BadPattern
from lifexl.life.grid import Grid
from lifexl.life.pattern import Pattern
from lifexl.life.world import PartialWorld

MOST_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "ICO", "PPM", "AVIF")
_USUAL_SHAPE = (64, 64)  # with no size given, a larger picture is scaled down to fit this
_MIDDLE_GREY = 128
_TOO_LARGE = f"is past the limit for a picture, which is {MOST_PIXELS // 10**6} million pixels. Save a smaller copy"


@dataclass(frozen=True, eq=False)
class Picture(Pattern):
    """A pattern with a cell for each pixel. It is scaled to fit where another pattern would be refused."""

    def fitted_to(self, height: int, width: int) -> Grid:
        fits = self.cells.shape[0] <= height and self.cells.shape[1] <= width
        return self.cells if fits else _scaled(self.cells, height, width)

    def on_board(self, shape: tuple[int, int] | None) -> Grid:
        cells = self.fitted_to(*_USUAL_SHAPE) if shape is None else _scaled(self.cells, *shape)
        return Pattern(cells).on_board(shape or (len(cells), cells.shape[1]))


def _scaled(cells: Grid, height: int, width: int) -> Grid:
    """Scale `cells` to the largest size that fits, keeping their proportions.

    A cell is alive if it is at least half as dark as the darkest, so that a drawing in thin lines does not vanish.
    """
    scale = min(height / cells.shape[0], width / cells.shape[1])
    size = max(1, round(cells.shape[1] * scale)), max(1, round(cells.shape[0] * scale))
    shares = Image.fromarray(np.ascontiguousarray(cells * np.uint8(255))).resize(size, Image.Resampling.BOX)
    return np.asarray(np.asarray(shares) > np.asarray(shares).max() // 2, np.uint8)


def read(data: bytes, name: str) -> Picture | None:
    """Return the picture in `data`, or None if it is not a picture. An animation gives its first frame."""
    Image.init()
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=[kind for kind in _FORMATS if kind in Image.OPEN])
            greys = _grey_levels(image) if image.width * image.height <= MOST_PIXELS else None
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError:
        greys = None
    except MemoryError:
        raise
    except Exception as error:  # each of Pillow's readers has errors of its own
        raise BadPattern(f"is a picture that is damaged or cut short ({error}). Get a fresh copy") from None
    if greys is None:
        raise BadPattern(_TOO_LARGE)
    darkest, lightest = int(greys.min()), int(greys.max())
    limit, notes = _MIDDLE_GREY, []
    if darkest >= _MIDDLE_GREY:
        limit = (darkest + lightest + 1) // 2
        alive = "its darker parts are alive" if darkest < lightest else "no cell is alive"
        notes.append(f"no part of {name} is darker than middle grey, so {alive}")
    return Picture((greys < limit).astype(np.uint8), name, PartialWorld(wrap="none"), notes=tuple(notes))


def _grey_levels(image: Image.Image) -> Grid:
    """Return each pixel's grey level, from 0 for black to 255 for white. A transparent pixel counts as white."""
    upright = ImageOps.exif_transpose(image) or image
    if upright.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip
        values = np.asarray(upright)
        return np.where(values == upright.info.get("transparency"), 255, np.clip(values >> 8, 0, 255)).astype(np.uint8)
    grey, opacity = upright.convert("RGBA").convert("LA").split()
    grey = grey.point(lambda shade: min(shade, 254))  # so that a white logo differs from a transparent background
    return np.asarray(Image.composite(grey, Image.new("L", grey.size, 255), opacity))

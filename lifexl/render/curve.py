"""A line chart of the population, generation by generation."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from lifexl.render import pictures

_WIDTH, _HEIGHT = 640, 280
_OVERSAMPLE = 3  # Pillow does not antialias lines, so the chart is drawn this much larger and scaled down
_INK, _GRID, _LINE = "#1F2937", "#E5E7EB", "#1E3A8A"


def png(populations: Sequence[int], first: int) -> bytes:
    """Draw the chart, and return it as a PNG. `first` is the generation of the first population."""
    image = Image.new("RGB", (_WIDTH * _OVERSAMPLE, _HEIGHT * _OVERSAMPLE), "white")
    draw, font = ImageDraw.Draw(image), pictures.font(12 * _OVERSAMPLE)
    last, gap = first + max(1, len(populations) - 1), 6 * _OVERSAMPLE
    step = _round_step(max(populations), 5)
    most = max(1, -(-max(populations) // step)) * step
    left, right = draw.textlength(f"{most:,}", font) + 3 * gap, image.width - draw.textlength(f"{last:,}", font) - gap
    top, bottom = 5 * gap, image.height - 7 * gap

    for count in range(0, most + 1, step):
        y = bottom - (bottom - top) * count / most
        draw.line([(left, y), (right, y)], _GRID if count else _INK, _OVERSAMPLE)
        draw.text((left - gap, y), f"{count:,}", _INK, font, anchor="rm")
    step = _round_step(last - first, 8 if last < 10**6 else 3)
    for generation in range(-(-first // step) * step, last + 1, step):
        x = left + (right - left) * (generation - first) / (last - first)
        draw.text((x, bottom + gap), f"{generation:,}", _INK, font, anchor="mt")
    draw.text((gap, gap), "Live cells", _INK, font)
    draw.text(((left + right) / 2, image.height - gap), "Generation", _INK, font, anchor="ms")

    xs = left + (right - left) * np.arange(len(populations)) / (last - first)
    ys = bottom - (bottom - top) * np.array(populations, float) / most
    draw.line(np.column_stack((xs, ys)).ravel().tolist(), _LINE, 2 * _OVERSAMPLE - 1)
    return pictures.png(image.reduce(_OVERSAMPLE))


def _round_step(span: int, most_steps: int) -> int:
    """Return the smallest of 1, 2, 5, 10, 20 and so on that covers `span` in at most `most_steps` steps."""
    steps = (digit * int(10**power) for power in range(len(str(span)) + 1) for digit in (1, 2, 5))
    return next(step for step in steps if step * most_steps >= span)

"""Storing a text that is too long for one cell, as pieces in several."""

from collections.abc import Iterable

_CELL_LENGTH = 8000  # older versions of Excel take no longer text from Python
_PREFIX = ":"  # so that no program takes a piece for a number or a formula


def cut(text: str) -> list[str]:
    return [_PREFIX + text[start : start + _CELL_LENGTH] for start in range(0, len(text), _CELL_LENGTH)]


def joined(pieces: Iterable[object]) -> str:
    return "".join(str(piece).removeprefix(_PREFIX) for piece in pieces)

"""Plaintext `.cells`: a picture in dots and Os, with comments that begin with `!`."""

import re

import numpy as np

from lifexl.life.formats import common, stored_rows
from lifexl.life.formats.common import BadPattern
from lifexl.life.grid import Grid
from lifexl.life.pattern import Pattern
from lifexl.life.world import World


def is_row(line: str) -> bool:
    return bool(re.fullmatch(r"[.Oo*]+|[01]{2,}", line))


def read(lines: list[str], name: str) -> Pattern:
    comments = [line for line in lines if line[:1] in ("!", "#")]
    rows = [line for line in lines if line[:1] not in ("!", "#")]
    while rows and not rows[-1]:
        rows.pop()
    if not rows:
        raise BadPattern("has only comments, and no cells. Draw them with . for dead and O for alive")
    header = common.read_board_comment(comments)
    return Pattern(picture(rows), name, header.world)


def picture(rows: list[str]) -> Grid:
    """Return the cells that `rows` draw. Short rows are filled up with dead cells."""
    width = max(1, *map(len, rows))
    common.check_span(width, len(rows))
    cells = np.zeros((len(rows), width), np.uint8)
    # Among dots a 0 may well be a mistyped O, so digits count only in a picture that has no dots.
    stray_in = re.compile(r"[^.Oo*Xx]" if any("." in row for row in rows) else r"[^Oo*Xx01]")
    for index, row in enumerate(rows):
        if stray := stray_in.search(row):
            raise BadPattern(f"has {stray[0]!r} in row {index + 1} of its cells. Use . for dead and O for alive")
        characters = np.frombuffer(row.encode(), np.uint8)
        cells[index, : len(row)] = (characters != ord(".")) & (characters != ord("0"))
    return cells


def write(cells: Grid, name: str, world: World) -> str:
    lines = [f"!Name: {common.one_line(name)}", f"!{common.board_comment(world)}", *stored_rows.write(cells)]
    return "\n".join(lines) + "\n"

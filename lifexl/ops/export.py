"""The export operation: a board as a pattern file, a grid or a picture."""

from collections.abc import Iterator

import numpy as np

from lifexl.board.board import Board
from lifexl.board.state import State
from lifexl.errors import UsageError
from lifexl.life.engine import Progress
from lifexl.life.formats import plaintext, rle
from lifexl.messages import Option, Remedy
from lifexl.ops import edit
from lifexl.ops.outside import live_cells
from lifexl.ops.result import Result
from lifexl.templates.catalogue import theme_named
from lifexl.templates.stored import theme_of
from lifexl.templates.theme import Theme

SUFFIXES = (".rle", ".mc", ".cells", ".csv", ".png", ".gif", ".xlsx")
_DEFAULT_GENS = {".gif": 100, ".xlsx": 5}
_LONGEST_FRAME_MS = 600_000  # a GIF counts hundredths of a second in 16 bits


def export(
    board: Board,
    suffix: str,
    gens: int | None = None,
    theme: Theme | None = None,
    cell: int | None = None,
    frame_ms: int = 100,
    progress: Progress | None = None,
    blank: bool = False,
) -> tuple[bytes, Result]:
    """The file's bytes. A GIF or a handout shows the board and `gens` more generations, other formats only the last."""
    if suffix not in SUFFIXES:
        raise UsageError(f"export writes {', '.join(SUFFIXES)}. End the file's name in one of them.")
    if blank and suffix != ".xlsx":
        raise UsageError(
            "Only a handout has boards to fill in.",
            "End the file's name in .xlsx",
            Remedy("leave out ", Option("blank")),
        )
    if gens is None:
        gens = _DEFAULT_GENS.get(suffix, 0)
    notes = []
    if suffix == ".xlsx":
        from lifexl.ops.handout import handout

        data, state = handout(board, gens, theme or theme_named("numbers"), blank, progress)
    elif suffix in (".png", ".gif"):
        theme = theme or theme_of(board)
        data, state = _drawn(board, suffix == ".gif", gens, theme, cell, frame_ms, progress)
    else:
        state = board.state.advanced(gens, board.world, progress)
        data = _csv(state) if suffix == ".csv" else pattern_text(board, state, suffix).encode(errors="replace")
    if suffix in (".csv", ".cells") and state.out_of_sight:
        left_out = live_cells(state.out_of_sight)
        notes.append(f"a {suffix} file holds only the window, without the {left_out} outside; .rle and .mc hold all")
    if suffix in (".rle", ".mc") and board.world.wrap in ("x", "y"):
        notes.append("Golly has no board that wraps one way only, and will run this one with dead edges")
    if suffix in (".rle", ".mc") and 0 in board.world.rule.born:
        notes.append("Golly runs a substitute for rules with B0, so it will show other cells")
    return data, edit.status(board, state, notes + edit.edge_notes(board, gens))


def pattern_text(board: Board, state: State, suffix: str) -> str:
    if suffix == ".cells":
        return plaintext.write(state.cells, board.sheet.name, board.world)
    from lifexl.life.formats import macrocell
    from lifexl.life.plane.window import Outside

    outside = (state.outside or Outside()) if board.world.is_open else None
    return (rle.write if suffix == ".rle" else macrocell.write)(state.cells, board.sheet.name, board.world, outside)


def _csv(state: State) -> bytes:
    text = np.full((len(state.cells), 2 * state.cells.shape[1]), ord(","), np.uint8)
    text[:, 0::2], text[:, -1] = state.cells + ord("0"), ord("\n")
    return text.tobytes()


def _drawn(
    board: Board, animated: bool, gens: int, theme: Theme, cell: int | None, frame_ms: int, progress: Progress | None
) -> tuple[bytes, State]:
    from PIL.Image import Image

    from lifexl.render import pictures

    if animated:
        pictures.check_frame_time(frame_ms)
    size = pictures.cell_size(board.area.shape, gens + 1 if animated else 1, cell)
    thresholds = board.record.thresholds() if board.record else {}
    state = board.state.with_ages() if theme.keeps_ages else board.state

    def draw() -> Image:
        image = pictures.picture(theme.colour_numbers(state, board.world, thresholds), theme, size)
        return pictures.captioned(image, f"Generation {state.generation:,}") if animated else image

    if not animated:
        state = state.advanced(gens, board.world, progress)
        return pictures.png(draw()), state

    def frames() -> Iterator[Image]:
        nonlocal state
        yield (last := draw())
        held = frame_ms
        for done in range(1, gens + 1):
            state = state.advanced(1, board.world)
            image = draw()
            held = held + frame_ms if image == last else frame_ms  # Pillow merges frames that are alike
            if held <= _LONGEST_FRAME_MS:
                yield (last := image)
            if progress:
                progress(done)

    return pictures.gif(frames(), frame_ms), state

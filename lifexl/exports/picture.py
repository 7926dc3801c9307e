"""Running a board, and drawing it as a PNG or as an animated GIF."""

from collections.abc import Iterator

from PIL.Image import Image

from lifexl.board.board import Board
from lifexl.board.changing import view
from lifexl.board.changing.view import through_window
from lifexl.life.engine import Progress
from lifexl.life.formats import picture_label
from lifexl.life.state import State
from lifexl.render import pictures
from lifexl.themes.theme import Theme

_LONGEST_FRAME_MS = 600_000  # a GIF counts hundredths of a second in 16 bits


def draw_file(
    board: Board, animated: bool, gens: int, theme: Theme, cell: int | None, frame_ms: int, progress: Progress | None
) -> tuple[bytes, State]:
    """Return a GIF of the board and `gens` more generations, or a PNG of the last of them, and that last state."""
    if animated:
        pictures.check_frame_time(frame_ms)
    count, world = gens + 1 if animated else 1, board.world
    # This call is only a check: it refuses a picture that is too large before any work is done.
    pictures.cell_size(pictures.extent(board.area.shape, world.rule), count, cell)
    thresholds = board.record.thresholds() if board.record else {}
    state = board.state.with_ages() if theme.keeps_ages else board.state
    if board.is_unsized and world.is_open and gens:
        largest_side = min(
            view.LARGEST_SIDE, pictures.largest_side(count, cell) * 2 // (3 if world.rule.is_hexagonal else 2)
        )
        first_shown = board.state if animated else board.advanced(gens, progress)
        window = view.window_for(first_shown, world.rule, count - 1, largest_side)
        if not (animated or theme.keeps_ages):  # ages need a second run, because they are counted only in the window
            state, gens = first_shown, 0
        state = through_window(state, window, world.rule)[0]
    if not animated:
        state = state.advanced(gens, world, progress)
    size = pictures.cell_size(pictures.extent(state.cells.shape, world.rule), count, cell)

    def draw() -> Image:
        image = pictures.picture(theme.palette_indexes(state, world, thresholds), theme, size, world.rule)
        return pictures.captioned(image, f"Generation {state.generation:,}") if animated else image

    def frames_after(last: Image) -> Iterator[Image]:
        nonlocal state
        held = frame_ms
        for done in range(1, gens + 1):
            state = view.in_view(board, state.advanced(1, world))
            image = draw()
            held = held + frame_ms if image == last else frame_ms  # Pillow merges frames that are alike
            if held <= _LONGEST_FRAME_MS:
                yield (last := image)
            if progress:
                progress(done)

    first = draw()
    label = picture_label.write(first, state.cells, state.outside, world)
    data = pictures.gif(first, frames_after(first), frame_ms, label) if animated else pictures.png(first, label)
    return data, state

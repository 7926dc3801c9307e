"""The player's Textual application: its keys, timer, dialogs and status line."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.timer import Timer
from textual.widgets import Input, Label, Static
from textual.worker import get_current_worker

from lifexl.errors import LifeError, UsageError
from lifexl.life.engine import check_gens, whole_number
from lifexl.life.state import State
from lifexl.ops.result import Result, describe_alive
from lifexl.player.game import Game
from lifexl.player.view import BoardView
from lifexl.player.wording import KEYS

FRAME_MS = (20, 35, 60, 100, 200, 400, 1000, 2000)

_KEYS_LINE = "space run  n step  g go N  +/- speed  t toggle  w wrap  s save  ? keys  q quit"
_HELP = """\
space    start or stop            arrows        move the cursor
n        one step                 t, enter      toggle its cell
g        N steps                  left click    toggle an upper cell
+ -      faster, slower           right click   toggle a lower cell
r        random                   shift+arrows  pan
c        clear                    f             find the live cells
w        wrap: none, x, y,        s             save
         both, open (no edges)    a             save as a new workbook
q        quit, without saving

Green cells are young. They turn yellow at age 5, and red at 7.
Under a Generations rule, dying cells fade, and no wrap is open."""
_DIRECTIONS = {"up": "-1, 0", "down": "1, 0", "left": "0, -1", "right": "0, 1"}


class _Dialog(ModalScreen[str]):
    """Shows `text`. If it is given an `answer`, it also has an input box that starts with that answer."""

    CSS = """
    _Dialog { align: center middle; }
    Label, Input { width: 76; max-width: 100%; }
    Label { padding: 1 2; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,space,enter", "dismiss")]

    def __init__(self, text: str, answer: str | None = None) -> None:
        super().__init__()
        self._text, self._answer = text, answer

    def compose(self) -> ComposeResult:
        yield Label(self._text, markup=False)
        if self._answer is not None:
            yield Input(self._answer)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class _Cancelled(Exception):
    """Raised in the worker thread to abandon a long run."""


class Player(App[None]):
    CSS = "Static { height: auto; background: #252E3D; color: #E5E9F0; } #keys { color: #9AA3AF; height: 1; }"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "start_stop"),
        Binding("n,full_stop", "step"),
        Binding("g,N", "ask_steps"),
        Binding("plus,equals_sign", "speed(-1)"),
        Binding("minus", "speed(1)"),
        Binding("r", "edit('randomise')"),
        Binding("c", "edit('clear')"),
        Binding("w", "edit('next_wrap')"),
        Binding("t,enter", "toggle_cell"),
        Binding("f", "find"),
        Binding("s", "save"),
        Binding("a", "save_as"),
        Binding("question_mark,h,f1", "keys"),
        Binding("q,ctrl+c", "quit"),
        *(Binding(key, f"move({step})") for key, step in _DIRECTIONS.items()),
        *(Binding(f"shift+{key}", f"pan({step})") for key, step in _DIRECTIONS.items()),
    ]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.view = game, BoardView(game)
        self.status = Static(markup=False)
        self.frame_ms = 100
        self._timer: Timer | None = None
        self._is_working = False

    def compose(self) -> ComposeResult:
        yield self.view
        yield self.status
        yield Static(_KEYS_LINE, id="keys", markup=False)

    def on_mount(self) -> None:
        self._redraw("; ".join(self.game.board.dropped))

    def on_board_view_toggled(self) -> None:
        self._redraw()

    def _redraw(self, message: str = "") -> None:
        game, state = self.game, self.game.state
        parts = (
            f"generation {state.generation}",
            describe_alive(state.population, state.visible, state.cells.size, state.origin(game.world)),
            f"{'running' if self._timer else 'paused'} {self.frame_ms} ms",
            f"{game.world.rule}  wrap {game.world.wrap}",
        )
        self.status.update(message or "  ".join(parts))
        self.view.refresh()

    def _set_running(self, running: bool) -> None:
        """Start or stop the animation. Either way, a run of N steps that is under way is abandoned."""
        self.workers.cancel_all()
        self._is_working = False
        if self._timer:
            self._timer.stop()
        self._timer = self.set_interval(self.frame_ms / 1000, self._frame) if running else None
        self._redraw()

    def _frame(self) -> None:
        if self._timer:
            self._attempt(self._step)

    def _step(self) -> None:
        self.game.step()
        self._redraw()

    def action_start_stop(self) -> None:
        self._set_running(not self._timer and not self._is_working)

    def action_step(self) -> None:
        self._set_running(False)
        self._attempt(self._step)

    def action_speed(self, slower: int) -> None:
        self.frame_ms = FRAME_MS[max(0, min(len(FRAME_MS) - 1, FRAME_MS.index(self.frame_ms) + slower))]
        self._set_running(bool(self._timer))

    def action_edit(self, method: str) -> None:
        getattr(self.game, method)()
        self._redraw()

    def action_move(self, down: int, across: int) -> None:
        self.view.move_cursor(down, across)

    def action_pan(self, down: int, across: int) -> None:
        beyond = self.view.pan(down, across)
        if any(beyond) and self.game.world.is_open:
            self._move_window(beyond)

    def action_find(self) -> None:
        self.view.show_middle()
        self._move_window(None)

    def _move_window(self, by: tuple[int, int] | None) -> None:
        self._attempt(lambda: self._redraw("; ".join(self.game.pan(by))))

    def action_toggle_cell(self) -> None:
        self.view.move_cursor(0, 0)
        self.game.toggle(*self.view.cursor)
        self._redraw()

    def action_keys(self) -> None:
        self.push_screen(_Dialog(_HELP))

    def _ask(self, question: str, answer: str, then: Callable[[str], None]) -> None:
        self._set_running(False)
        self.push_screen(_Dialog(question, answer), lambda text: self._attempt(partial(then, text)) if text else None)

    def _attempt(self, action: Callable[[], None]) -> None:
        """Call `action`. If it fails, stop the animation and show why in the status line."""
        try:
            action()
        except LifeError as error:
            self._show_refusal(error)
        except Exception as error:  # whatever went wrong, the board on the screen must not be lost
            self._set_running(False)
            self._redraw(f"That failed ({error}). The board is as it was.")

    def _show_refusal(self, error: LifeError) -> None:
        self._set_running(False)
        self._redraw(KEYS.sentences(error.message))

    def action_ask_steps(self) -> None:
        self._ask("How many generations?", "100", self._run_generations)

    def _run_generations(self, text: str) -> None:
        """Advance by the number of generations in `text`, in a thread so that the keys still work."""
        if (count := whole_number(text)) is None:
            raise UsageError(f"{text!r} is not a whole number. Press g, and type one such as 50 or 1e6.")
        gens, game, before = check_gens(count), self.game, self.game.state

        def progress(done: int) -> None:
            if get_current_worker().is_cancelled:
                raise _Cancelled

        def finish(state: State) -> None:
            if self._is_working and game.state is before:
                game.state = state
            self._is_working = False
            self._redraw()

        def work() -> None:
            try:
                self.call_from_thread(finish, before.advanced(gens, game.world, progress))
            except LifeError as error:
                self.call_from_thread(self._show_refusal, error)
            except _Cancelled:
                pass

        self._is_working = True
        self._redraw(f"Running {gens:,} generations. Space cancels.")
        self.run_worker(work, thread=True)

    def action_save(self) -> None:
        if self.game.file is None:
            self.action_save_as()
            return
        self._set_running(False)
        self._attempt(lambda: self._show_saved(self.game.save()))

    def action_save_as(self) -> None:
        name = f"{os.path.splitext(self.game.title)[0]}.xlsx" if self.game.file is None else "life.xlsx"
        self._ask("Save as a new workbook named:", name, lambda text: self._show_saved(self.game.save_as(text)))

    def _show_saved(self, result: Result) -> None:
        self._redraw("; ".join([f"Saved {self.game.title}: {result}", *map(KEYS.say, result.notes)]))


def run(game: Game) -> Result:
    """Run the player until the user quits, and return the board as it was left."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise LifeError("The player needs a terminal. For a pipe or a file, use lifexl show or lifexl export.")
    player = Player(game)
    with _quitting_on_signals(player):
        player.run()
    return game.result()


@contextmanager
def _quitting_on_signals(player: Player) -> Iterator[None]:
    """Quit the player on SIGTERM or SIGHUP, which would otherwise end it before Textual restores the terminal."""

    def quit_player(*_: object) -> None:
        with suppress(RuntimeError):  # the player is not running yet, or no longer
            asyncio.get_running_loop().call_soon_threadsafe(player.exit)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    earlier = {number: signal.signal(number, quit_player) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)

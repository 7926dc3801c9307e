"""A command on one sheet: the shared operations, with the add-in's questions and its history round them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lifexl.addin.dialogs import Dialogs
from lifexl.addin.history import MOST_CHANGES, History, Latest, digest
from lifexl.addin.queue import Press
from lifexl.addin.settings import Settings
from lifexl.addin.sheet_history import SheetHistory
from lifexl.addin.snapshots import Snapshot
from lifexl.addin.tracking import TrackedSheet
from lifexl.backends.live import calls
from lifexl.backends.live.sheet import LiveSheet
from lifexl.board.board import Board
from lifexl.board.finding.place import How
from lifexl.board.state import State
from lifexl.board.stored import names
from lifexl.errors import BoardError
from lifexl.life.engine import Progress
from lifexl.messages import PLAIN
from lifexl.ops import edit
from lifexl.ops.formulas.counter import CounterBoard
from lifexl.ops.result import Result
from lifexl.sheet.area import Area
from lifexl.sheet.values import shown
from lifexl.templates.kinds import Kind, kind_of
from lifexl.templates.theme import Theme

_NO_WAY_BACK = "there is nothing to go back to"


class Declined(Exception):
    """The user said no to a question."""


class Session:
    """One press, or several steps merged, on one sheet.

    A busy Excel makes a command start over, up to its first change. `agreed` then holds the questions that
    the user has already said yes to.
    """

    def __init__(
        self, press: Press, sheet: TrackedSheet, dialogs: Dialogs, history: History, folder: Path, agreed: set[str]
    ) -> None:
        self.press, self.sheet, self.dialogs, self.folder, self.agreed = press, sheet, dialogs, folder, agreed
        self.history = SheetHistory(history, sheet.press, sheet.excel)

    @property
    def keys(self) -> dict[str, str]:
        return Settings.load(self.folder).keys

    def open(self, address: str | None = None, is_running: bool = False, may_move: bool = False) -> Board:
        """The sheet's board. A plain workbook's generation and start come from the history."""
        board = self.sheet.board(address, may_move)
        cells = board.state.cells
        if not is_running:
            self.history.match(cells, self.sheet.is_saved)
        if board.record:
            return board
        if (latest := self._latest(board)) and latest.generation:
            return replace(board, state=State(cells, latest.generation, None, latest.start))
        return replace(board, state=State(cells, start=cells))

    def open_to_change(self, is_running: bool = False) -> Board:
        """A blank sheet is coloured first. So is a painted board, since painting is slow and Back could not undo it."""
        board = self.accepted(self.open(is_running=is_running))
        if board.is_painted:
            self.confirm(
                board,
                f"The board {board.label} is painted, and Life works on 0s and 1s.\n\n"
                "Turn it into 0s and 1s that look the same? Back does not bring the paint back.",
            )
        elif board.how is not How.EMPTY or _live(board).is_protected:
            return board
        self.colour(board, None)
        return self.open()

    def open_to_step(self, is_running: bool = False) -> Board:
        """For the commands that a workbook of formulas takes too."""
        return edit.steppable(self.open_to_change(is_running))

    def accepted(self, board: Board) -> Board:
        """A doubtful board is selected and asked about, once for each sheet."""
        if board.doubt and not self._latest(board):
            sheet = _live(board)
            with suppress(calls.ExcelError):  # the user may have gone to another sheet
                sheet.book.call(lambda: sheet.range(board.area).impl.select())
            self.confirm(
                board,
                f"{board.label} in {self.press.book} may not be a Life board: {board.doubt.reason}.\n\n"
                "If those cells are your data, choose No. Is this a Life board, which Life may change?",
            )
        return replace(board, doubt=None)

    def _latest(self, board: Board) -> Latest | None:
        """If the history is of this board: it lies where it did, or has moved with its cells as they were."""
        latest = self.history.latest()
        if latest is None or latest.area == str(board.area):
            return latest
        has_shape = any(area.shape == board.area.shape for area in Area.parse_all(latest.area))
        return latest if has_shape and latest.digest == digest(board.state.cells) else None

    def turn_to(self, board: Board) -> None:
        """Back must not write another board's past into this one."""
        if not self._latest(board):
            self.history.forget()

    def confirm(self, board: Board, question: str) -> None:
        if question in self.agreed:
            return
        if not self.dialogs.ask(question):
            raise Declined
        self.agreed.add(question)
        _live(board).check_unedited()  # the question waited for any edit to end

    def _permit(self, board: Board) -> None:
        self._permit_counting(board)
        if board.formulas:
            is_array = _live(board).has_array_formulas(board.area)
            back = (
                "Back brings back only their values, as they fill several cells"
                if is_array
                else "Back brings them back"
            )
            question = f"Replace them with plain values? {back}."
            self.confirm(board, f"The board {board.label} holds formulas ({board.formulas}).\n\n{question}")
        self.turn_to(board)

    def _permit_counting(self, board: Board) -> None:
        board.check()
        for obstacle in board.record.formula_obstacles([names.GENERATION]) if board.record else ():
            self.confirm(board, f"The board {board.label} {obstacle.cause}.\n\nGo ahead?")

    def change(
        self,
        board: Board,
        operation: Callable[[Board], Result],
        can_go_back: bool = True,
        then: Iterable[Snapshot] = (),
    ) -> Result:
        """`then` are the states on the way, for an operation that stands for several presses."""
        self._permit(board)
        before, snapshot = board.state, _snapshot(board)
        try:
            result = operation(board)
        except Exception:
            if _live(board).book.is_changed:  # Excel refused half way
                self.history.note(str(board.area), before, [snapshot])
            raise
        after = State(result.cells, result.generation, None, before.start if result.generation else result.cells)
        self.history.note(str(board.area), after, [snapshot, *then] if can_go_back else ())
        if result.notes == board.notes:
            self.sheet.keep(board)
        return result

    def colour(self, board: Board, theme: Theme | None) -> Result:
        from lifexl.ops.format import format_board

        can_go_back = not board.is_painted and board.how is not How.EMPTY
        result = self.change(board, lambda board: format_board(board, theme, self.keys), can_go_back)
        self.sheet.forget()  # formatting changes the answers that were remembered
        return result

    def reshape(self, board: Board, operation: Callable[[Board], Result]) -> Result:
        """For a change of the board's edges, which Back cannot undo. A plain board's count goes on."""
        self._permit(board)
        result = operation(board)
        self.sheet.forget()
        if (latest := self.history.latest()) and latest.area != result.range:
            self.history.forget()
        self.history.note(result.range, State(result.cells, result.generation, None, board.state.start))
        return result

    def step(self, presses: int, gens: int, progress: Progress | None = None) -> Result:
        """Merged presses are written once, but Back still undoes them one by one."""
        board = self.open_to_step()
        if isinstance(board, CounterBoard):  # a held key steps as far as the formulas reach
            presses = max(1, min(presses, board.last_generation - board.state.generation))

        def each_press() -> Iterator[Snapshot]:
            state = board.state
            for done in range(1, presses):
                state = state.advanced(gens, board.world)
                if presses - done <= MOST_CHANGES:
                    yield Snapshot(state, board.spelled(state.cells))

        return self.change(board, lambda board: edit.step(board, presses * gens, progress), then=each_press())

    def frame(self, is_first: bool) -> tuple[Result, str | None]:
        """One generation of an animation, and why it should stop, if it should.

        Back undoes a run of frames as one change. An edit by the user, or a save, begins a new run.
        """
        board = self.open_to_step(is_running=not is_first)
        latest = self._latest(board)
        is_counted_on = not is_first and latest is not None and latest.generation != board.state.generation
        if is_counted_on and kind_of(board.sheet) is Kind.MACROS:
            return edit.status(board), "the workbook's own macros have taken over"
        is_edited = bool(board.formulas) or latest is None or latest.digest != digest(board.state.cells)
        result = self.change(
            board, lambda board: edit.step(board, 1), is_first or is_edited or self.history.is_newly_saved()
        )
        if isinstance(board, CounterBoard) and result.generation == board.last_generation:
            return result, "the workbook's formulas end here"
        if _has_moved(board, result) and (result.population or not board.world.rule.stays_empty):
            return result, None
        return result, "the board has gone still" if result.population else "the board has died out"

    def back(self) -> Result | str:
        try:
            board = self.open()
        except BoardError:  # such as a board filled with 1s, whose edges no longer show
            if (latest := self.history.latest()) is None:
                return _NO_WAY_BACK
            board = self.open(latest.area)
        snapshot, latest = self.history.last_change(), self.history.latest()
        if snapshot is None or latest is None:
            return _NO_WAY_BACK
        if board.is_guessed and str(board.area) != latest.area and board.area.shape != snapshot.block.codes.shape:
            board = self.open(latest.area)
        if board.area.shape != snapshot.block.codes.shape:
            raise board.refusal("has changed size since the last change, so Back cannot undo that.")
        board = edit.steppable(replace(board, doubt=None))  # it has been changed before
        self._permit_counting(board)
        is_edited = latest.digest != digest(board.state.cells) or latest.area != str(board.area)
        if isinstance(board, CounterBoard) and board.state.start is not None:
            # Only the Generation cell goes back, so no edit is lost and there is nothing to ask.
            generation = min(snapshot.state.generation, board.last_generation)
            snapshot = snapshot._replace(state=State(board.state.start).advanced(generation, board.world))
        elif is_edited:
            question = f"{board.label} was edited after Life last changed it.\n\nGo back, and lose those edits?"
            self.confirm(board, question)
        elif board.formulas:
            self.confirm(board, f"{board.label} holds formulas ({board.formulas}).\n\nGo back, and lose them?")
        state = replace(snapshot.state, ages=None) if board.state.ages is None else snapshot.state.with_ages()
        result = edit.put(board, state, snapshot.block)
        self.history.drop_last_change()
        self.history.note(str(board.area), state)
        if not board.is_guessed or not replace(board, found=snapshot.block).has_blanks:
            self.sheet.keep(board)  # so that Back can be held down too
        return replace(result, notes=board.notes)


def _snapshot(board: Board) -> Snapshot:
    """An array formula, written back cell by cell, would give other values."""
    found = board.found
    if board.formulas and _live(board).has_array_formulas(board.area):
        found = found._replace(values=list(map(shown, found.values)))
    return Snapshot(board.state, found)


def _has_moved(before: Board, after: Result) -> bool:
    """Whether any cell has changed, in the window or outside it."""
    if not (after.cells == before.state.cells).all() or after.population != before.state.population:
        return True
    was, now = before.state.outside, before.record.hidden.plane.now if before.record else None
    return bool(was and now and not now.plane.same(was.plane))


def _live(board: Board) -> LiveSheet:
    assert isinstance(board.sheet, LiveSheet)
    return board.sheet


def status_line(outcome: object) -> str | None:
    if isinstance(outcome, Result):
        notes = [PLAIN.say(note) for note in outcome.notes]
        return "  |  ".join([str(outcome), *notes])
    return outcome if isinstance(outcome, str) else None

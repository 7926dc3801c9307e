"""The public functions: each command of the command line, on a path, a worksheet or a live sheet.

A `target` is a path, an openpyxl Worksheet or an xlwings Sheet. A path may also name a pattern file or a
built-in pattern, be RLE or an apgcode itself, or be `-` for standard input. What only reads a board also takes an
array, nested lists or a DataFrame of 0s and 1s. `gens` may be written 1e6 or "10^6".
`sheet` and `range` say where the board is. `live` and `dead` are its marks or, if it is `painted`, its colours.
A file is changed in place unless `output` names another, and a sheet is left for its owner to save. `force`
overrides the refusals that can be overridden. Every refusal is a LifeError, and nothing is written then.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from lifexl.board.board import Board
from lifexl.board.finding.place import Where
from lifexl.defaults import DEFAULT_ANALYSIS_GENS, DEFAULT_FRAME_MS
from lifexl.errors import UsageError
from lifexl.life.engine import Progress, check_gens
from lifexl.life.grid import check_size, turned
from lifexl.life.rule_text import parse_rule
from lifexl.life.rules import parse_wrap
from lifexl.life.world import PartialWorld
from lifexl.messages import Option, Remedy
from lifexl.ops import edit
from lifexl.ops.files.saving import change
from lifexl.ops.result import Analysis, Result
from lifexl.storage import outputs
from lifexl.storage.targets import FilePath, Request, Target, as_path, load_pattern, reading

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from lifexl.life.library import Classic
    from lifexl.ops.classwork.marks import Marks
    from lifexl.ops.function import Defined

Size = str | tuple[int, int]


def _request(
    where: Where,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
) -> Request:
    return Request(
        where,
        PartialWorld(None if rule is None else parse_rule(rule), None if wrap is None else parse_wrap(wrap)),
        None if size is None else _shape(size),
    )


def _shape(size: Size) -> tuple[int, int]:
    """Rows and columns, from `WxH` or (width, height)."""
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    match = re.fullmatch(r"\s*([0-9]{1,18})\s*[xX×]\s*([0-9]{1,18})\s*", text)
    if not match:
        raise UsageError(f"{size!r} is not a size. Write columns x rows, as in 40x30.")
    check_size(int(match[1]), int(match[2]))
    return int(match[2]), int(match[1])


def _checked(progress: Progress | None) -> Progress | None:
    if progress and not callable(progress):
        raise UsageError(f"progress takes a function, which is told the generations done, not {progress!r}.")
    return progress


def step(
    target: Target,
    gens: int = 1,
    *,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Advance the board. `rule` and `wrap` hold for this run. `progress` is told the generations done."""
    gens, request = check_gens(gens), _request(Where(sheet, range, live, dead, painted), rule, wrap, size)
    return change(target, request, lambda board: edit.step(board, gens, _checked(progress)), output, force)


def show(
    target: "Target | ArrayLike",
    gens: int = 0,
    *,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Read the board, look `gens` generations ahead, and change nothing. The result's `cells` hold it."""
    gens = check_gens(gens)
    with reading(target, _request(Where(sheet, range, live, dead, painted), rule, wrap, size)) as board:
        return edit.look_ahead(board, gens, _checked(progress))


def new(
    path: FilePath,
    *,
    size: Size | None = None,
    template: str = "classic",
    formulas: bool = False,
    macros: bool = False,
    pattern: "Target | ArrayLike | None" = None,
    random: float | None = None,
    seed: int | None = None,
    rule: str | None = None,
    wrap: str | None = None,
    gens: int | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    force: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Make a workbook that is empty, holds `pattern`, or is filled at the density `random`.

    The board starts `gens` generations on. With `macros` it has buttons and keys of its own, and `path` ends in .xlsm.
    With `formulas`, or the template of that name, formulas work out the board, and `gens` is the last generation.
    `sheet` to `painted` say what the board is when `pattern` is a workbook.
    """
    from lifexl.ops.new import create, first_board
    from lifexl.templates.catalogue import theme_named
    from lifexl.templates.kinds import chosen_kind

    theme, request = theme_named(template), _request(Where(sheet, range, live, dead, painted), rule, wrap, size)
    kind = chosen_kind(theme, formulas, macros)
    start = first_board(request, pattern, random, seed, kind)
    return create(
        as_path(path), theme, kind, start, None if gens is None else check_gens(gens), force, _checked(progress)
    )


def format(
    target: Target,
    template: str | None = None,
    *,
    macros: bool = False,
    rule: str | None = None,
    wrap: str | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Give the board a template's look and store its settings. What is not given stays as it is.

    With `macros` the workbook gains buttons and keys of its own. It must then be a file, and be saved as .xlsm.
    """
    from lifexl.ops.format_target import format_target
    from lifexl.templates.catalogue import theme_named

    theme, request = (
        None if template is None else theme_named(template),
        _request(Where(sheet, range, live, dead, painted), rule, wrap),
    )
    return format_target(target, replace(request, may_move=True), theme, macros, output, force)


def resize(
    target: Target,
    size: Size,
    *,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Make the board `size`, from its top left corner. No cell of the user's is covered, and no live one dropped."""
    from lifexl.ops import resize as resizing

    shape, request = _shape(size), _request(Where(sheet, range, live, dead, painted))
    return change(target, request, lambda board: resizing.resize(board, shape), output, force)


def function(target: Target, *, output: "FilePath | None" = None, force: bool = False) -> "Defined":
    """Define =LIFE(cells, [gens], [rule], [wrap]) in the workbook, and change nothing else."""
    from lifexl.ops.function import define_in

    return define_in(target, output, force)


def reset(
    target: Target,
    *,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Return to generation 0, in a workbook made by `new` or `format`."""
    return change(target, _request(Where(sheet, range, live, dead, painted)), edit.reset, output, force)


def undo(path: FilePath, *, output: "FilePath | None" = None, force: bool = False) -> Result:
    """Put the file back as it was before lifexl last changed or replaced it. Call it again to go further back."""
    from lifexl.ops.undo import undo_last_change

    return undo_last_change(as_path(path), None if output is None else as_path(output), force)


def pan(
    target: Target,
    by: str | tuple[int, int] | None = None,
    *,
    centre: bool = False,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Move the window over the open plane: `by` (columns right, rows down), or to `centre` the live cells."""
    from lifexl.ops import pan as panning

    if (by is not None) == bool(centre):
        raise UsageError(
            "Say where to pan to, in one way.",
            Remedy("Give ", Option("by", "20,-10")),
            Remedy("give ", Option("centre", True)),
        )
    shift = None if by is None else panning.parse_shift(by)
    request = _request(Where(sheet, range, live, dead, painted))
    return change(target, request, lambda board: panning.pan(board, shift), output, force)


def fill(
    target: Target,
    how: str = "random",
    *,
    density: float | None = None,
    seed: int | None = None,
    area: str | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Fill the board, or an `area` of it. `how` is random, dead, live, invert or stripes."""
    request = _request(Where(sheet, range, live, dead, painted))
    return change(target, request, lambda board: edit.fill(board, how, density, seed, area), output, force)


def toggle(
    target: Target,
    *cells: str | list[str],
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Flip cells, such as `"C5"` or `"C5:E5"`."""
    addresses = [address for cell in cells for address in (cell if isinstance(cell, list) else [str(cell)])]
    return change(
        target,
        _request(Where(sheet, range, live, dead, painted)),
        lambda board: edit.toggle(board, addresses),
        output,
        force,
    )


def stamp(
    target: Target,
    pattern: "Target | ArrayLike",
    *,
    at: str | None = None,
    rotate: int = 0,
    flip: str | None = None,
    grow: bool = False,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    output: "FilePath | None" = None,
    force: bool = False,
) -> Result:
    """Place `pattern`, turned clockwise and then flipped, with its top left corner `at`, or centred.

    With `grow`, a board that is too small for it is made larger.
    """
    from lifexl.ops import stamp as stamping

    def operation(board: Board) -> Result:
        found = load_pattern(pattern, Where(), board.world.rule).whole()
        found = replace(found, cells=turned(found.cells, rotate, flip))
        return (stamping.stamp_growing if grow else stamping.stamp)(board, found, at)

    return change(target, _request(Where(sheet, range, live, dead, painted)), operation, output, force)


def export(
    target: "Target | ArrayLike",
    out: FilePath,
    gens: int | None = None,
    *,
    template: str | None = None,
    cell: int | None = None,
    frame_ms: int = DEFAULT_FRAME_MS,
    blank: bool = False,
    key: "FilePath | None" = None,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    progress: Progress | None = None,
) -> Result:
    """Write the board, `gens` generations on, as .rle, .mc, .cells, .csv or .png, or the way there as .gif.

    An .xlsx is a handout with each generation side by side. With `blank` it is a worksheet, where all but the first
    are left to fill in. The answers are then on its second sheet, or in the workbook that `key` names.
    """
    from lifexl.ops import export as exporting
    from lifexl.templates.catalogue import theme_named

    out, theme = as_path(out), None if template is None else theme_named(template)
    gens = None if gens is None else check_gens(gens)
    paths = [out]
    if key is not None:
        paths.append(as_path(key))
        outputs.check_key(paths[1], out)
    for path in paths:
        outputs.check(path, target)
    with reading(target, _request(Where(sheet, range, live, dead, painted), rule, wrap, size)) as board:
        made, result = exporting.export(
            board,
            out.suffix.lower(),
            gens,
            theme,
            cell,
            frame_ms,
            _checked(progress),
            blank,
            has_key=key is not None,
        )
    notes = [note for path, data in zip(paths, made, strict=True) for note in outputs.save(path, [data])]
    return replace(result, notes=(*result.notes, *notes))


def mark(*books: "FilePath | Iterable[FilePath]", output: "FilePath | None" = None) -> "Marks":
    """Mark worksheets and lessons, or all those in a folder. `output` names an .xlsx or a .csv for the marks.

    A file that cannot be marked raises nothing: its entry in the result's `pupils` has an `error`.
    """
    from lifexl.ops.classwork.mark import mark_files

    groups = (book if isinstance(book, Iterable) and not isinstance(book, str) else [book] for book in books)
    return mark_files(
        [as_path(name) for group in groups for name in group], None if output is None else as_path(output)
    )


def analyze(
    target: "Target | ArrayLike",
    gens: int = DEFAULT_ANALYSIS_GENS,
    *,
    chart: "FilePath | None" = None,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
    progress: Progress | None = None,
) -> Analysis:
    """Say what becomes of the board within `gens` generations.

    `chart` names an .xlsx or a .csv for the populations. It covers `gens` if they are given, else the way to the fate.
    """
    from lifexl.ops import analyze as analysing

    if chart is not None:
        if as_path(chart).suffix.lower() not in (".xlsx", ".csv"):
            raise UsageError(
                f"The chart goes in a workbook, so end {chart} in .xlsx.", "For its figures alone, use .csv"
            )
        outputs.check(as_path(chart), target)
    with reading(target, _request(Where(sheet, range, live, dead, painted), rule, wrap, size)) as board:
        analysis = analysing.analyze(board, gens, _checked(progress))
    if chart is not None:
        from lifexl.ops.files.chart import chart_file

        notes = outputs.save(as_path(chart), chart_file(as_path(chart), analysis))
        return replace(analysis, notes=(*analysis.notes, *notes))
    return analysis


def play(
    target: "FilePath | None" = None,
    *,
    rule: str | None = None,
    wrap: str | None = None,
    size: Size | None = None,
    sheet: str | None = None,
    range: str | None = None,
    live: str | None = None,
    dead: str | None = None,
    painted: bool = False,
) -> Result:
    """Run the full-screen terminal player, and return the board as it was left."""
    from lifexl.player.app import run
    from lifexl.player.game import Game

    return run(Game(target, _request(Where(sheet, range, live, dead, painted), rule, wrap, size)))


def patterns() -> "tuple[Classic, ...]":
    """The built-in patterns. Each has a name, kind, period, lifespan, discoverer and cells."""
    from lifexl.life.library import CLASSICS

    return CLASSICS


def list_templates() -> dict[str, str]:
    """Each template's name, and what it is for."""
    from lifexl.templates.catalogue import THEMES

    return {theme.name: theme.about for theme in THEMES}

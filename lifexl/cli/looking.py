"""The commands that leave their input as it is, unless the player is told to save."""

from typing import Any

import click

import lifexl
from lifexl.cli import options
from lifexl.cli.output import draw, print_json, progress_bar, report
from lifexl.cli.wording import COMMAND_LINE

_ANY_BOARD = "BOOK|NAME|FILE|RLE"


@click.command()
@click.argument("target", metavar=_ANY_BOARD)
@options.gens("Look this many generations ahead, without writing.", 0)
@options.world
@options.size
@options.reads
def show(as_json: bool, **given: Any) -> None:
    """Draw the board in the terminal."""
    with progress_bar(given["gens"]) as progress:
        result = lifexl.show(progress=progress, **given)
    report(result, as_json, lambda: draw(result.cells))


@click.command()
@click.argument("target", metavar=_ANY_BOARD)
@click.argument("out")
@options.gens("Generations to run first, or to show in a GIF or a handout.  [default: 0, 100, 5]")
@click.option("--template", "-t", metavar="T", help="Whose colours a picture has.  [default: the board's]")
@click.option("--cell", type=int, metavar="PIXELS", help="The size of a cell in a picture.")
@click.option("--frame-ms", type=int, metavar="MS", default=100, show_default=True, help="A GIF's time per frame.")
@click.option("--blank", is_flag=True, help="In a handout, leave the later boards to be filled in.")
@options.world
@options.size
@options.reads
def export(as_json: bool, **given: Any) -> None:
    """Write the board as .rle, .mc, .cells, .csv, .png, an animated .gif or an .xlsx handout."""
    with progress_bar(given["gens"]) as progress:
        result = lifexl.export(progress=progress, **given)
    report(result, as_json)


@click.command()
@click.argument("target", metavar=_ANY_BOARD)
@options.gens("How far to look.", 10_000)
@click.option("--chart", metavar="OUT.xlsx", help="Write the population per generation, with a chart.")
@options.world
@options.size
@options.reads
def analyze(as_json: bool, **given: Any) -> None:
    """Say whether the board dies, goes still, oscillates, moves, settles or grows."""
    with progress_bar(given["gens"]) as progress:
        analysis = lifexl.analyze(progress=progress, **given)
    report(analysis, as_json, lambda: click.echo(COMMAND_LINE.say(analysis.summary)))


@click.command()
@click.argument("target", metavar=f"[{_ANY_BOARD}]", required=False)
@options.world
@options.size
@options.reads
def play(as_json: bool, **given: Any) -> None:
    """Watch and edit a board in a full-screen player."""
    report(lifexl.play(**given), as_json)


@click.command()
@options.as_json
def templates(as_json: bool) -> None:
    """List the templates."""
    found = lifexl.list_templates()
    if as_json:
        print_json({"templates": [{"name": name, "about": about} for name, about in found.items()]})
    else:
        click.echo("\n".join(f"{name:10}{about}" for name, about in found.items()))


@click.command()
@click.argument("name", required=False)
@options.as_json
def patterns(name: str | None, as_json: bool) -> None:
    """List the built-in patterns, or draw one."""
    from lifexl.life.library import named

    found = lifexl.patterns() if name is None else (named(name),)
    if as_json:
        keys = ("name", "kind", "period", "lifespan", "discoverer")
        entries = [
            {key: getattr(entry, key) for key in keys} | dict(zip(("height", "width"), entry.cells.shape, strict=True))
            for entry in found
        ]
        print_json({"patterns": entries} if name is None else entries[0])
        return
    if name is not None:
        draw(found[0].cells)
    for entry in found:
        timing = f"period {entry.period}" if entry.period else f"settles at {entry.lifespan}"
        size = f"{entry.cells.shape[1]}x{entry.cells.shape[0]}"
        click.echo(f"{entry.name:23} {entry.kind:11} {timing:16} {size:6} {entry.discoverer}")


COMMANDS = (show, export, analyze, play, templates, patterns)

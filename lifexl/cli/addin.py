"""The commands that build, install and check the Excel add-in."""

import sys
from pathlib import Path

import click

from lifexl.cli import options
from lifexl.cli.output import print_json
from lifexl.errors import UsageError

_keys = click.option(
    "--key",
    "keys",
    multiple=True,
    metavar="COMMAND=KEY",
    help="Change a shortcut, as in step=Ctrl+Shift+Y or back=none. The commands with keys are step, run, back, toggle.",
)


def _done(line: str, as_json: bool, **facts: object) -> None:
    if as_json:
        print_json(facts)
    else:
        click.echo(line)


@click.group()
def addin() -> None:
    """Install the add-in that puts Life on Excel's ribbon and keys."""


@addin.command()
@click.option("-o", "--output", metavar="FILE", required=True, help="Where to write it, such as lifexl.xlam.")
@_keys
@options.as_json
def build(output: str, keys: tuple[str, ...], as_json: bool) -> None:
    """Write the add-in for this computer, without installing it."""
    from lifexl.addin.packaging.install import addin_for, chosen_keys
    from lifexl.addin.settings import Places
    from lifexl.storage import files
    from lifexl.templates.shortcuts import DEFAULT_KEYS

    if not output.lower().endswith(".xlam"):
        raise UsageError(f"Excel knows an add-in by its ending, so end {output} in .xlam.")
    chosen = chosen_keys(keys, dict(DEFAULT_KEYS))
    files.save(Path(output), [addin_for(Places.here(), sys.executable, chosen)])
    _done(f"Built {output}, which runs {sys.executable}", as_json, path=output, keys=chosen)


@addin.command()
@_keys
@click.option("--frame-ms", type=int, metavar="MS", help="The time per frame of Start.  [default: 100]")
@options.as_json
def install(keys: tuple[str, ...], frame_ms: int | None, as_json: bool) -> None:
    """Install the add-in for this user, or update it."""
    from lifexl.addin.commands import help_lines
    from lifexl.addin.packaging import install as installer
    from lifexl.addin.settings import Places

    places = Places.here()
    settings = installer.install(places, sys.executable, keys, frame_ms)
    lines = [*help_lines(settings.keys), "", f"Installed in {places.startup}. Restart Excel to get the Life tab."]
    _done("\n".join(lines), as_json, folder=str(places.startup), keys=settings.keys, frame_ms=settings.frame_ms)


@addin.command()
@options.as_json
def uninstall(as_json: bool) -> None:
    """Remove the add-in, with its settings and history."""
    from lifexl.addin.packaging import install as installer
    from lifexl.addin.settings import Places

    removed = installer.uninstall(Places.here())
    _done(
        "Removed the add-in. Restart Excel." if removed else "The add-in was not installed.", as_json, removed=removed
    )


@addin.command()
@options.as_json
def check(as_json: bool) -> int:
    """Diagnose the set-up, and step a scratch workbook in Excel."""
    from lifexl.addin.check import check as findings
    from lifexl.addin.settings import Places

    found = []
    for finding in findings(Places.here()):
        found.append(finding)
        if not as_json:
            click.echo(f"{'ok     ' if finding.ok else 'PROBLEM'}  {finding.text}")
    ok = all(finding.ok for finding in found)
    verdict = "The add-in works." if ok else "The add-in is not ready."
    _done(verdict, as_json, ok=ok, findings=[finding._asdict() for finding in found])
    return 0 if ok else 1

"""The command line. Each command parses its options, calls the public API, and prints the result."""

import errno
import gc
import io
import os
import sys
from typing import NoReturn

import click

from lifexl import __version__
from lifexl.cli import addin, changing, classwork, looking
from lifexl.cli.help import SectionedGroup
from lifexl.cli.output import print_error
from lifexl.errors import LifeError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    cls=SectionedGroup,
    sections={
        "Run a board": (changing.step, looking.show, looking.play, changing.reset, changing.undo),
        "Make a workbook": (changing.new, changing.format, changing.function, looking.templates, looking.patterns),
        "Edit a board": (changing.stamp, changing.toggle, changing.fill, changing.resize, changing.pan),
        "Study and share": (looking.analyze, looking.export),
        "Teach a class": (classwork.assign, classwork.mark),
        "Inside Excel": (addin.addin,),
    },
    epilog="To begin: lifexl new life.xlsx --pattern glider, then lifexl step life.xlsx --gens 20",
)
@click.version_option(__version__, prog_name="lifexl", message="%(prog)s %(version)s")
def cli() -> None:
    """Conway's Game of Life in Excel."""


def main() -> NoReturn:
    """Set up the process, run the command in `sys.argv`, and exit with its status."""
    # lifexl does no linear algebra, and numpy's threads for it take time and memory to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Imports make many objects and no garbage. Collecting during them and at exit takes a tenth of a small step's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    status = run(sys.argv[1:])
    if "xlwings" not in sys.modules:  # xlwings' garbage holds Excel's objects, and left there would keep Excel running
        gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        status = cli.main(arguments, "lifexl", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except LifeError as error:
        return print_error(error)
    except (click.Abort, KeyboardInterrupt):
        return _fail("Interrupted. A file is only ever replaced whole, so none is half written.", 130)
    except MemoryError:
        return _fail(
            "Memory ran out, and nothing was changed. Close other programs, or use a smaller file or board.", 1
        )
    except OSError as error:
        if _is_closed_pipe(error):
            return _leave_closed_pipe()
        return _fail(f"{error.filename or 'The output'}: {error.strerror or error}. Check it and try again.", 1)
    finally:
        _remove_expired_copies()
    return status if isinstance(status, int) else 0


def _remove_expired_copies() -> None:
    """Keep undo's time limit even if lifexl is only used to look at things."""
    from lifexl.storage import undo

    undo.remove_expired()


def _is_closed_pipe(error: OSError) -> bool:
    """Return whether `error` is a closed pipe on Windows, as after `| more` is quit.

    Windows reports that as an invalid argument. On other systems click handles a closed pipe itself.
    """
    return sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename and not sys.stdout.isatty()


def _leave_closed_pipe() -> int:
    """Send any unwritten output to the null device, because Python would otherwise complain of it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 1


def _fail(message: str, status: int) -> int:
    click.echo(f"Error: {message}", err=True)
    return status

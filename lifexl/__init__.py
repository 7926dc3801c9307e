"""Conway's Game of Life in Excel. The names here are the public API; the modules under it are not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lifexl.errors import BoardError, FileError, LifeError, UsageError

if TYPE_CHECKING:
    from lifexl.addin.worker.serving import serve
    from lifexl.api import (
        analyze,
        assign,
        export,
        fill,
        format,
        function,
        list_templates,
        mark,
        new,
        pan,
        patterns,
        play,
        reset,
        resize,
        show,
        stamp,
        step,
        toggle,
        undo,
    )
    from lifexl.life.evolve import evolve
    from lifexl.ops.result import Analysis, Result

__version__ = "0.3.0"

__all__ = [
    "Analysis",
    "BoardError",
    "FileError",
    "LifeError",
    "Result",
    "UsageError",
    "analyze",
    "assign",
    "evolve",
    "export",
    "fill",
    "format",
    "function",
    "list_templates",
    "mark",
    "new",
    "pan",
    "patterns",
    "play",
    "reset",
    "resize",
    "serve",
    "show",
    "stamp",
    "step",
    "toggle",
    "undo",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that the help does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'lifexl' has no attribute {name!r}")
    modules = {
        "evolve": "life.evolve",
        "serve": "addin.worker.serving",
        "Result": "ops.result",
        "Analysis": "ops.result",
    }
    return getattr(import_module(f"lifexl.{modules.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

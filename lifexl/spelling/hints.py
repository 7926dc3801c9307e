"""What the user may say about how a board is spelled."""

from typing import NamedTuple


class Hints(NamedTuple):
    """The marks that the user gave for live and dead cells. With `painted` they are colours."""

    live: str | None = None
    dead: str | None = None
    painted: bool = False

"""Compressing on a second core. zlib lets go of Python's lock, so this saves about a tenth where ISA-L is missing."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

_THREADS = 2

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def mapped(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Do what `map` does, on threads. Only a few items are taken ahead, so that they do not fill the memory."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2:
        yield from map(function, first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(_THREADS) as pool:
        jobs: deque[Future[_Result]] = deque()
        for item in chain(first, items):
            jobs.append(pool.submit(function, item))
            if len(jobs) > 2 * _THREADS:
                yield jobs.popleft().result()
        while jobs:
            yield jobs.popleft().result()

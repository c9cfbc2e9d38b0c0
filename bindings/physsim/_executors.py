"""Spreads work over a `concurrent.futures` executor."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor, as_completed
from itertools import pairwise
from typing import TypeVar

from ._arrays import as_length
from ._progress import Progress, reporter

_Result = TypeVar("_Result")
_DEFAULT_PARTS = 64


def split(count: int, parts: int | None) -> list[tuple[int, int]]:
    """The first index and the end of each part. There is at least one."""
    parts = _DEFAULT_PARTS if parts is None else as_length("parts", parts)
    parts = max(min(parts, count), 1)
    return list(pairwise(count * part // parts for part in range(parts + 1)))


def run_tasks(
    executor: Executor, tasks: Iterable[Callable[[], _Result]], progress: Progress, label: str
) -> list[_Result]:
    """The results, in order. A failure or Ctrl-C cancels the tasks that have not begun.

    Each task is one opaque callable, since Dask looks inside arguments for tasks of its own.
    """
    futures = []
    try:
        for task in tasks:
            futures.append(executor.submit(task))
        with reporter(progress, label) as listener:
            for finished, future in enumerate(as_completed(futures), 1):
                future.result()
                if listener:
                    listener(finished / len(futures))
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()

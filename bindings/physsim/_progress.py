"""The `progress=` argument of long calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .errors import ArgumentError

# True shows a bar. A function gets the share that is done, and stops the call by raising.
Progress = bool | Callable[[float], object]


@contextmanager
def reporter(progress: Progress, label: str) -> Iterator[Callable[[float], object] | None]:
    """The function that gets the reports, if there is one."""
    if callable(progress):
        yield progress
    elif not progress:
        yield None
    else:
        try:
            from tqdm.auto import tqdm
        except ImportError:
            raise ArgumentError("progress=True needs the package tqdm") from None
        layout = "{l_bar}{bar}| {elapsed}<{remaining}"
        with tqdm(total=100, desc=label, bar_format=layout) as bar:
            yield lambda fraction: bar.update(int(100 * fraction) - bar.n)
            bar.update(100 - bar.n)

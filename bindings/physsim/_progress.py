"""The `progress=` argument of long calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ._callbacks import Callback
from .errors import ArgumentError

# True shows a bar. A function gets the share that is done, and stops the call by raising.
Progress = bool | Callable[[float], object]

# By the user pointer of the simulator whose call they listen to.
listeners: dict[int, Callable[[float], object] | None] = {}


def _report(fraction: float, user: int) -> int:
    if listener := listeners.get(user):
        listener(fraction)
    return 0


# Installed even with no listener, since Python runs signal handlers only within Python code.
REPORT = Callback("progress", "ps_progress_fn", _report, lambda same: same)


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

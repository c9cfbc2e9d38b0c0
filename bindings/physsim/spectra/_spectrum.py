"""The function `spectrum`, and its result."""

from __future__ import annotations

import operator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array, as_count, as_length, as_pair, read_only
from .._progress import Progress
from .._simulator import Call
from ..errors import ArgumentError
from ..shape._shape import Shape, require_shape
from ._search import Request, Search, Symmetry, as_mirrors


class Spectrum:
    """The levels that `spectrum` found.

    A pickle keeps the levels but not the eigenfunctions, so the first call of `eigenfunction` after
    unpickling repeats the search.

    Attributes:
        k: The wavenumbers, ascending. A degenerate level is repeated.
        error: An estimate of the absolute error of each.
        unfolded: `weyl_count(k)`, whose mean spacing is 1, for level statistics.
        weyl_excess: A smoothly weighted count of the levels, minus that of Weyl's law. It is near
            0 if none is missing.
    """

    def __init__(self, request: Request, progress: Progress = False) -> None:
        if not isinstance(request, Request):
            raise ArgumentError("make a Spectrum with the function physsim.spectrum")
        search = Search(request, progress)
        self._request = request
        self._search = search
        self.k, self.error = map(read_only, search.levels())
        self.unfolded = read_only(search.weyl_counts(self.k))
        self.weyl_excess = search.weyl_excess()

    @cached_property
    def _search(self) -> Search:
        return Search(self._request)

    @property
    def shape(self) -> Shape:
        """The shape whose levels these are."""
        return self._request.shape

    def eigenfunction(self, index: int, x: ArrayLike, y: ArrayLike) -> FloatArray:
        """The eigenfunction of `k[index]` at the points (x, y), which broadcast. It is 0 outside.

        The integral of its square over the whole shape is 1. Its sign is arbitrary.
        """
        try:
            number = range(len(self))[operator.index(index)]
        except (TypeError, IndexError):
            raise ArgumentError(f"there is no level {index!r} among {len(self)}") from None
        coordinates = as_array("x", x), as_array("y", y)
        try:
            points = np.stack(np.broadcast_arrays(*coordinates), axis=-1)
        except ValueError as error:
            raise ArgumentError(f"x and y do not broadcast: {error}") from None
        return self._search.eigenfunction(number, as_array("points", points))[()]

    def weyl_count(self, k: ArrayLike) -> FloatArray:
        """Weyl's law: the mean number of levels of this symmetry class below each k."""
        return self._search.weyl_counts(as_array("k", k))[()]

    def __len__(self) -> int:
        return len(self.k)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_search"}

    def __repr__(self) -> str:
        span = f", k from {self.k[0]:.6g} to {self.k[-1]:.6g}" if len(self) else ""
        return f"<Spectrum of {len(self)} levels{span}>"


def _finding(count: int | None, between: ArrayLike | None) -> Call:
    if count is not None and between is None:
        return "ps_spectrum_find_lowest", as_length("count", count)
    if count is None and between is not None:
        return "ps_spectrum_find_between", *as_pair("between", between)
    raise ArgumentError("give either count or between, but not both")


def spectrum(
    shape: Shape,
    count: int | None = None,
    *,
    between: ArrayLike | None = None,
    symmetry: Symmetry | None = None,
    threads: int = 1,
    progress: Progress = False,
) -> Spectrum:
    """The wavenumbers k at which -Laplacian(u) = k^2 u has a solution that is zero on the rim.

    It finds the lowest `count`, or all those `between=(low, high)`, with no grid. The shape must be
    star-shaped, with no holes and no re-entrant corners; for any other use `Membrane.modes`. See
    physsim-spectrum(7).

    `symmetry` keeps one class: {"x": "odd", "y": "even"} gives the eigenfunctions that are odd in x
    and even in y about the centroid. A key may also be the angle of a mirror line to the x axis.

    `NumericalError` means that the levels cannot be made accurate, or do not fit Weyl's law.

    >>> square = ps.Shape.rectangle(0, 0, np.pi, np.pi)
    >>> np.round(ps.spectrum(square, count=4).k ** 2, 4)  # m^2 + n^2
    array([2., 5., 5., 8.])
    """
    request = Request(
        require_shape("shape", shape),
        as_mirrors(symmetry),
        _finding(count, between),
        as_count("threads", threads),
    )
    return Spectrum(request, progress)

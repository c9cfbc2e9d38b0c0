"""The layouts in which C takes a matrix, and how a Python matrix is put into each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arrays import FloatArray, as_array, from_python_code
from ..errors import ArgumentError
from ._matrices import Entries, Indices, band_entries, entries_of, is_sparse


def _gather(places: Indices, values: FloatArray, count: int) -> FloatArray:
    return np.bincount(places, values, count).astype(np.float64, copy=False)


def _union(*lists: Indices) -> Indices:
    """np.unique hashes, which takes seconds for millions of entries that are nearly in order."""
    places = np.sort(np.concatenate(lists))
    distinct: Indices = places[np.diff(places, prepend=-1) != 0]
    return distinct


@dataclass(frozen=True)
class Dense:
    n: int

    @property
    def count(self) -> int:
        return self.n * self.n

    def declaration(self) -> tuple[Any, ...]:
        """The C function that sets this layout, and its arguments."""
        return ("ps_ode_set_dense",)

    def arrange(self, name: str, matrix: Any) -> FloatArray:
        """The `count` values of a matrix, in C's order."""
        if is_sparse(matrix):
            entries = entries_of(name, matrix, self.n)
            return _gather(entries.rows * self.n + entries.columns, entries.values, self.count)
        try:  # the usual case, which as_array would slow down
            array = np.asarray(matrix)
            if array.dtype.char == "d" and array.shape == (self.n, self.n):
                return array.ravel()
        except ValueError as error:
            if from_python_code(error):
                raise
        if self.n == 1 and as_array(name, matrix).size == 1:
            return as_array(name, matrix).ravel()
        return as_array(name, matrix, (self.n, self.n)).ravel()


@dataclass(frozen=True)
class Banded:
    n: int
    lower: int
    upper: int
    full: bool | None = None  # see `band_entries`

    @property
    def count(self) -> int:
        return self.n * (self.lower + self.upper + 1)

    def declaration(self) -> tuple[Any, ...]:
        return "ps_ode_set_banded", self.lower, self.upper

    def arrange(self, name: str, matrix: Any) -> FloatArray:
        entries = band_entries(name, matrix, self.n, (self.lower, self.upper), full=self.full)
        offsets = entries.columns - entries.rows
        inside = (offsets >= -self.lower) & (offsets <= self.upper)
        for stray in np.flatnonzero(~inside & (entries.values != 0))[:1]:
            raise ArgumentError(
                f"{name} has the entry ({entries.rows[stray]}, {entries.columns[stray]}), which is "
                f"outside lband={self.lower} and uband={self.upper}"
            )
        places = entries.rows * (self.lower + self.upper + 1) + self.lower + offsets
        return _gather(places[inside], entries.values[inside], self.count)


@dataclass(frozen=True)
class Sparse:
    n: int
    places: Indices  # row n + column for each entry, rising

    @staticmethod
    def covering(n: int, *matrices: Entries) -> "Sparse":
        return Sparse(n, _union(*(m.rows * n + m.columns for m in matrices)))

    @property
    def count(self) -> int:
        return len(self.places)

    def compressed_rows(self) -> tuple[Any, ...]:
        """n, row_starts, entries and columns."""
        starts = np.searchsorted(self.places, np.arange(self.n + 1) * self.n)
        return self.n, starts.astype(np.uintp), self.count, (self.places % self.n).astype(np.uintp)

    def declaration(self) -> tuple[Any, ...]:
        return "ps_ode_set_sparse", *self.compressed_rows()

    def arrange(self, name: str, matrix: Any) -> FloatArray:
        if not is_sparse(matrix) and as_array(name, matrix).ndim == 1:
            return as_array(name, matrix, (self.count,))
        entries = entries_of(name, matrix, self.n)
        used = entries.values != 0
        places = (entries.rows * self.n + entries.columns)[used]
        found = np.searchsorted(self.places, places)
        missing = np.append(self.places, -1)[found] != places
        if missing.any():
            row, column = divmod(places[missing][0], self.n)
            error = OutgrownPatternError(
                f"{name} has the entry ({row}, {column}), which jac_sparsity must include"
            )
            error.layout, error.grown = self, Sparse(self.n, _union(self.places, places))
            raise error
        return _gather(found, entries.values[used], self.count)


Layout = Dense | Banded | Sparse


class OutgrownPatternError(ArgumentError):
    """A sparse matrix drops its zeros, so a Jacobian can gain entries during a run."""

    layout: Sparse
    grown: Sparse

"""Reads square matrices in the forms that people have them, without importing scipy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import as_array
from ..errors import ArgumentError

Indices = NDArray[np.int64]

# Checks and converts like `as_array`: it takes a name, a value and a shape.
Converter = Callable[[str, Any, Any], NDArray[Any]]


@dataclass(frozen=True)
class Entries:
    """A matrix as a list of entries. Those at the same place add up."""

    rows: Indices
    columns: Indices
    values: NDArray[Any]


def is_sparse(matrix: Any) -> bool:
    return isinstance(matrix, Entries) or hasattr(matrix, "tocoo")


def entries_of(name: str, matrix: Any, n: int, convert: Converter = as_array) -> Entries:
    """What a sparse n by n matrix stores, or the entries of a dense one that are not zero."""
    if isinstance(matrix, Entries):
        return matrix
    if not is_sparse(matrix):
        dense = convert(name, matrix, (n, n))
        rows, columns = np.nonzero(dense)
        return Entries(rows, columns, dense[rows, columns])
    if matrix.shape != (n, n):
        raise ArgumentError(f"{name} must have shape {(n, n)}, not {matrix.shape}")
    listed = matrix.tocoo()
    values = convert(name, listed.data, None)
    return Entries(listed.row.astype(np.int64), listed.col.astype(np.int64), values)


def _looks_full(matrix: NDArray[Any], lower: int, upper: int) -> bool:
    """It is zero outside the band, and not zero in the corners that a packed one leaves unused."""
    rows, columns = np.nonzero(matrix)
    inside = (columns - rows <= upper) & (rows - columns <= lower)
    packed_rows = rows + columns - upper
    return bool(inside.all() and ((packed_rows < 0) | (packed_rows >= len(matrix))).any())


def band_entries(
    name: str,
    matrix: Any,
    n: int,
    band: tuple[int, int],
    convert: Converter = as_array,
    full: bool | None = None,
) -> Entries:
    """The same for a matrix that may be packed, with entry (i, j) at [upper + i - j, j].

    Where both forms are n by n, `full` says which it is, or else its corners do.
    """
    if is_sparse(matrix):
        return entries_of(name, matrix, n, convert)
    lower, upper = band
    packed = convert(name, matrix, None)
    shape = (lower + upper + 1, n)
    if packed.shape != shape:
        if packed.shape == (n, n):
            return entries_of(name, packed, n, convert)
        raise ArgumentError(f"{name} must have shape {shape} or {(n, n)}, not {packed.shape}")
    if shape == (n, n) and (_looks_full(packed, lower, upper) if full is None else full):
        return entries_of(name, packed, n, convert)
    diagonals, columns = np.indices(shape)
    rows = diagonals + columns - upper
    inside = (rows >= 0) & (rows < n)
    return Entries(rows[inside], columns[inside], packed[inside])

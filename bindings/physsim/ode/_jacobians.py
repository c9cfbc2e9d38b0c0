"""Chooses a Jacobian's layout, and puts a constant one into it."""

from typing import Any

import numpy as np

from .._arrays import FloatArray, as_count
from ..errors import ArgumentError
from ._adapters import as_matrix_pair
from ._layouts import Banded, Dense, Layout, Sparse
from ._matrices import entries_of, is_sparse

# Up to this n a sparse Jacobian is treated as dense, unless a pattern is given.
SMALL = 32


def stated_layout(n: int, pattern: Any, lower: int | None, upper: int | None) -> Layout | None:
    """The one that jac_sparsity, or lband and uband, ask for."""
    if lower is None and upper is None:
        return (
            None if pattern is None else Sparse.covering(n, entries_of("jac_sparsity", pattern, n))
        )
    if pattern is not None:
        raise ArgumentError("give either jac_sparsity or lband and uband, but not both")
    return Banded(n, as_count("lband", lower or 0), as_count("uband", upper or 0))


def layout_like(n: int, order: int, sample: Any) -> Layout:
    """Sparse if this value of the Jacobian is. For order 2 it is a pair of matrices."""
    given = [sample] if order == 1 else as_matrix_pair("jac", sample)
    matrices = [matrix for matrix in given if matrix is not None]
    if any(map(is_sparse, matrices)):
        return Sparse.covering(n, *(entries_of("jac", matrix, n) for matrix in matrices))
    return Dense(n)


def constant_values(jac: Any, order: int, layout: Layout) -> FloatArray:
    if order == 1:
        return layout.arrange("jac", jac)
    pair = as_matrix_pair("jac", jac)
    parts = [np.zeros(layout.count) if m is None else layout.arrange("jac", m) for m in pair]
    return np.concatenate(parts)

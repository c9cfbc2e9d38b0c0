"""The lowest modes of a disc, with their shapes: ours, and scipy's from our matrices."""

from collections.abc import Callable
from ctypes import c_size_t, c_uint64
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..comparison import OURS, Contender, require
from ..library import CONSTANTS, Handle

_COUNT = 20
_TOLERANCE = 1e-9  # of the residual, relative, as in libphyssim
# The squared zeros of the Bessel functions, which are the unit disc's lowest eigenvalues.
_BESSEL = [5.783185962947, *[14.68197064212] * 2, *[26.37461642716] * 2, 30.47126234366]


def _our_eigenvalues(membrane: Handle) -> np.ndarray:
    omega = np.empty(_COUNT)
    shapes = np.empty((_COUNT, membrane.read("rows"), membrane.read("columns")))
    membrane.call("get_modes", _COUNT, omega, shapes.size, shapes)
    return omega**2


def _symmetric_matrix(membrane: Handle) -> Any:
    """M^-1/2 K M^-1/2, for the standard eigenproblem is faster than the generalised one."""
    from scipy import sparse

    nodes = membrane.fetch("get_counter", c_uint64, CONSTANTS["PS_MEMBRANE_FREE_NODES"])
    entries = membrane.fetch("get_stiffness", c_size_t, 0, None, 0, None, None)
    starts, columns = np.empty(nodes + 1, np.uintp), np.empty(entries, np.uintp)
    values, masses = np.empty(entries), np.empty(nodes)
    membrane.fetch("get_stiffness", c_size_t, nodes + 1, starts, entries, columns, values)
    membrane.call("get_masses", nodes, masses)
    stiffness = sparse.csr_array((values, columns.astype(np.int32), starts.astype(np.int32)))
    scaling = sparse.diags_array(masses**-0.5)
    return (scaling @ stiffness @ scaling).tocsc()


def eigsh_eigenvalues(matrix: Any, count: int = _COUNT) -> np.ndarray:
    """Shift and invert, with SuperLU's symmetric ordering, which halves the fill of its default."""
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    inverse = LinearOperator(matrix.shape, factors.solve, dtype=float)
    start = np.random.default_rng(1).standard_normal(matrix.shape[0])
    return np.sort(eigsh(matrix, count, sigma=0, OPinv=inverse, tol=_TOLERANCE, v0=start)[0])


def _repeating(name: str, solve: Callable[[], np.ndarray]) -> Contender:
    return Contender(name, lambda repeats: len([solve() for _ in range(repeats)]))


def contenders(side: int) -> list[Contender]:
    spacing = 2 / (side - 1)
    circle = Handle("shape", "create_circle", 1, 0, 0)
    membrane = Handle("membrane", "create", circle, spacing, CONSTANTS["PS_FLOAT64"])
    found = _our_eigenvalues(membrane)
    error = np.abs(found[: len(_BESSEL)] / _BESSEL - 1).max()
    require(error < 4 * spacing**2, f"the disc's eigenvalues are off by {error:.1e}")
    ours = _repeating(OURS, lambda: _our_eigenvalues(membrane))
    if find_spec("scipy") is None:
        return [ours, Contender("eigsh")]
    matrix = _symmetric_matrix(membrane)
    error = np.abs(eigsh_eigenvalues(matrix) / found - 1).max()
    require(error < 10 * _TOLERANCE, f"eigsh and {OURS} differ by {error:.1e}")
    return [ours, _repeating("eigsh", lambda: eigsh_eigenvalues(matrix))]

"""Many modes of a grid, beside scipy's and numpy's from our matrices; and the sag of two grids."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np

import physsim

from ..comparison import OURS, Contender, require
from ..membrane.modes import eigsh_eigenvalues

_MOST_DENSE_NODES = 2500  # beyond this, eigsh is the quicker for these counts


def repeating(name: str, solve: Callable[[], object]) -> Contender:
    return Contender(name, lambda repeats: sum(solve() is not None for _ in range(repeats)))


def _symmetric_matrix(drum: physsim.Membrane) -> Any:
    from scipy import sparse

    matrices = drum.matrices()
    scaling = sparse.diags_array(matrices.masses**-0.5)
    return (scaling @ matrices.stiffness @ scaling).tocsc()


def eigsh(drum: physsim.Membrane, count: int) -> Contender:
    if find_spec("scipy") is None:
        return Contender("eigsh")
    matrix = _symmetric_matrix(drum)
    return repeating("eigsh", lambda: eigsh_eigenvalues(matrix, count))


def mode_contenders(shape: physsim.Shape, spacing: float, count: int) -> list[Contender]:
    drum = physsim.Membrane(shape, spacing)
    ours = repeating(OURS, lambda: drum.modes(count))
    if find_spec("scipy") is None:
        return [ours, Contender("eigsh")]
    matrix = _symmetric_matrix(drum)
    if drum.free_nodes > _MOST_DENSE_NODES:
        peer, right = eigsh(drum, count), eigsh_eigenvalues(matrix, count)
    else:
        dense = matrix.toarray()
        peer, right = repeating("eigh", lambda: np.linalg.eigh(dense)), np.linalg.eigvalsh(dense)
    error = np.abs(drum.modes(count).omega ** 2 / right[:count] - 1).max()
    require(error < 1e-8, f"{peer.name} and {OURS} differ by {error:.1e}")
    return [ours, peer]


def sag(name: str, spacing: float) -> Contender:
    """Under unit gravity the unit disc sags by (1 - r^2) / 4."""
    drum = physsim.Membrane(physsim.Shape.circle(1), spacing, gravity=1)
    error = abs(drum.sag().min() + 0.25)
    require(error < spacing**2, f"the disc's sag is off by {error:.1e}")
    return repeating(name, drum.sag)

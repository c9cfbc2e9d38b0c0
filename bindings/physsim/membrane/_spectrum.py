"""The results of a membrane's eigenproblem, and the matrices that define it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray
from ..shape import Shape


@dataclass(frozen=True, eq=False, repr=False)
class Modes:
    """The result of `Membrane.modes`.

    Attributes:
        omega: The undamped angular frequencies of the grid, ascending.
        shapes: `shapes[k, j, i]` is the height of mode k at (x[i], y[j]). The modes are orthonormal
            with the masses of the nodes as weights. The sign of each makes its first value above
            0.6 of its largest magnitude positive.
        x: The position of each column of nodes.
        y: The position of each row of nodes.
        region: The shape that the membrane covers.
    """

    omega: FloatArray
    shapes: FloatArray
    x: FloatArray
    y: FloatArray
    region: Shape

    @property
    def frequency(self) -> FloatArray:
        """The frequencies in cycles per unit of time."""
        return self.omega / (2 * np.pi)

    def __len__(self) -> int:
        return len(self.omega)

    def __repr__(self) -> str:
        return f"<{len(self)} Modes, omega from {self.omega[0]:.6g} to {self.omega[-1]:.6g}>"


@dataclass(frozen=True, eq=False, repr=False)
class Matrices:
    """K and M of the eigenproblem K u = omega^2 M u, over the nodes that can move.

    Attributes:
        data: The entries of K, in compressed sparse row format.
        indices: The column of each entry.
        indptr: Where each row starts.
        masses: The diagonal of M.
        node_map: `node_map[j, i]` is the number of the node at (x[i], y[j]), or -1 if it is fixed.
    """

    data: FloatArray
    indices: NDArray[np.intp]
    indptr: NDArray[np.intp]
    masses: FloatArray
    node_map: NDArray[np.int64]

    @property
    def stiffness(self) -> Any:
        """K as a scipy.sparse.csr_array."""
        from scipy.sparse import csr_array

        size = len(self.masses)
        return csr_array((self.data, self.indices, self.indptr), shape=(size, size))

    def __repr__(self) -> str:
        return f"<Matrices of {len(self.masses)} nodes, with {len(self.data)} entries in K>"

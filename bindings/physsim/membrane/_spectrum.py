"""The results of a membrane's eigenproblem, and the matrices that define it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray
from ..shape import Shape


@dataclass(frozen=True, eq=False, repr=False)
class Modes:
    """The lowest modes. shapes[k, j, i] is the height of mode k at (x[i], y[j]).

    `omega` holds the grid's undamped angular frequencies, ascending. The shapes are orthonormal in
    the nodes' masses, and the first value above 0.6 of a shape's largest magnitude is positive.
    """

    omega: FloatArray
    shapes: FloatArray
    x: FloatArray
    y: FloatArray
    region: Shape

    @property
    def frequency(self) -> FloatArray:
        """In cycles per unit of time."""
        return self.omega / (2 * np.pi)

    def __len__(self) -> int:
        return len(self.omega)

    def __repr__(self) -> str:
        return f"<{len(self)} Modes, omega from {self.omega[0]:.6g} to {self.omega[-1]:.6g}>"


@dataclass(frozen=True, eq=False, repr=False)
class Matrices:
    """K and M of K u = omega^2 M u, over the free nodes.

    K is in compressed sparse rows, and M is the diagonal `masses`. node_map[j, i] is the number of
    the node at (x[i], y[j]), or -1 if it is fixed.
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

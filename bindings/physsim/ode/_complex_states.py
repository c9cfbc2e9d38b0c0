"""Restates a complex problem as a real one, with each real part followed by its imaginary part.

As in scipy, a Jacobian is that of a complex-differentiable function: a + ib acts as the block
[[a, -b], [b, a]].
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arrays import FloatArray, as_array, as_count, from_python_code
from .._compiled import is_compiled
from ..errors import ArgumentError
from ._events import as_events
from ._matrices import Entries, band_entries, entries_of, is_sparse
from ._options import per_component


def as_complex(name: str, value: Any, shape: Any) -> NDArray[np.complex128]:
    try:
        given = np.asarray(value)
        given = given.astype(complex) if given.dtype.kind == "O" and given.ndim else given
    except (TypeError, ValueError) as error:
        if from_python_code(error):
            raise
        raise ArgumentError(f"{name} must hold numbers: {error}") from None
    real = as_array(name, given.real, shape)
    return np.require(given if given.dtype.kind == "c" else real, complex, ["C", "A", "E"])


def _blocks(entries: Entries) -> Entries:
    real, imaginary = entries.values.real, entries.values.imag
    return Entries(
        np.add.outer([0, 0, 1, 1], 2 * entries.rows).ravel(),
        np.add.outer([0, 1, 0, 1], 2 * entries.columns).ravel(),
        np.concatenate([real, -imaginary, imaginary, real]),
    )


def _real_matrix(name: str, matrix: Any, n: int, band: tuple[int, int] | None = None) -> Any:
    if band:
        return _blocks(band_entries(name, matrix, n, band, as_complex))
    if is_sparse(matrix):
        return _blocks(entries_of(name, matrix, n, as_complex))
    dense = as_complex(name, matrix, None)
    dense = as_complex(name, dense.reshape(1, 1) if dense.size == 1 else dense, (n, n))
    real = np.empty((2 * n, 2 * n))
    real[::2, ::2] = real[1::2, 1::2] = dense.real
    real[1::2, ::2], real[::2, 1::2] = dense.imag, -dense.imag
    return real


def _on_complex(function: Any, convert: Any = lambda result: result) -> Any:
    """Compiled functions see the real problem."""
    if is_compiled(function) or not callable(function):
        return function
    return lambda t, y, *args: convert(function(t, y.view(complex), *args))


def real_function(name: str, function: Any, n: int) -> Any:
    def convert(result: Any) -> FloatArray:
        values = as_complex(f"the result of {name}", result, None)
        if values.size != n:
            raise ArgumentError(f"the result of {name} must have shape ({n},), not {values.shape}")
        return values.ravel().view(float)

    return _on_complex(function, convert)


def _real_jacobian_options(options: dict[str, Any], n: int) -> dict[str, Any]:
    real: dict[str, Any] = {}
    band = None
    if options.keys() & {"lband", "uband"}:
        band = (
            as_count("lband", options.get("lband", 0)),
            as_count("uband", options.get("uband", 0)),
        )
        real.update(lband=2 * band[0] + 1, uband=2 * band[1] + 1)
    if "jac_sparsity" in options:
        pattern = entries_of("jac_sparsity", options["jac_sparsity"], n, as_complex)
        real["jac_sparsity"] = _blocks(pattern)
    jac = options.get("jac")
    if callable(jac):
        real["jac"] = _on_complex(jac, lambda m: _real_matrix("the result of jac", m, n, band))
    elif jac is not None and not is_compiled(jac):
        real["jac"] = _real_matrix("jac", jac, n, band)
    return real


def real_options(options: dict[str, Any], n: int) -> dict[str, Any]:
    """`options` holds no None."""
    if "nonnegative" in options:
        raise ArgumentError("nonnegative needs a real state")
    real = options | _real_jacobian_options(options, n)
    for name in ("rtol", "atol"):
        real[name] = per_component(name, options[name], n).repeat(2)
    if (mass := options.get("mass")) is not None:
        if not is_sparse(mass) and (diagonal := as_complex("mass", mass, None)).ndim < 2:
            values = np.full(n, diagonal) if diagonal.ndim == 0 else as_complex("mass", mass, (n,))
            mass = Entries(np.arange(n), np.arange(n), values)
        real["mass"] = _real_matrix("mass", mass, n)
    if "index" in options:
        real["index"] = as_array("index", options["index"], (n,)).repeat(2)
    for name in options.keys() & {"jac_product", "preconditioner", "preconditioner_setup"}:
        raise ArgumentError(f"{name} needs a real state")
    if "time_derivative" in options:
        real["time_derivative"] = real_function("time_derivative", options["time_derivative"], n)
    events = as_events(options.get("events"))
    real["events"] = [replace(event, function=_on_complex(event.function)) for event in events]
    return real

"""The pollution problem in Python: with array operations for the interpreter, loops for numba."""

import numpy as np

_SPECIES = 20
# The constant, two species consumed and three produced. Species count from 1, and 0 is none.
_REACTIONS = np.array([
    (0.35, 1, 0, 2, 3, 0), (26.6, 2, 4, 1, 0, 0), (1.23e4, 5, 2, 1, 6, 0), (8.6e-4, 7, 0, 5, 5, 8),
    (8.2e-4, 7, 0, 8, 0, 0), (1.5e4, 7, 6, 5, 8, 0), (1.3e-4, 9, 0, 5, 8, 10),
    (2.4e4, 9, 6, 11, 0, 0), (1.65e4, 11, 2, 1, 10, 12), (9e3, 11, 1, 13, 0, 0),
    (0.022, 13, 0, 1, 11, 0), (1.2e4, 10, 2, 1, 14, 0), (1.88, 14, 0, 5, 7, 0),
    (1.63e4, 1, 6, 15, 0, 0), (4.8e6, 3, 0, 4, 0, 0), (3.5e-4, 4, 0, 16, 0, 0),
    (0.0175, 4, 0, 3, 0, 0), (1e8, 16, 0, 6, 6, 0), (4.44e11, 16, 0, 3, 0, 0),
    (1240, 17, 6, 5, 18, 0), (2.1, 19, 0, 2, 0, 0), (5.78, 19, 0, 1, 3, 0),
    (0.0474, 1, 4, 19, 0, 0), (1780, 19, 1, 20, 0, 0), (3.12, 20, 0, 1, 19, 0),
])  # fmt: skip

_CONSTANTS = _REACTIONS[:, 0].copy()
_INDICES = _REACTIONS[:, 1:].astype(np.intp) - 1
_SIGNS = np.array([-1.0, -1.0, 1.0, 1.0, 1.0])
_FIRST, _SECOND = _INDICES[:, 0].copy(), _INDICES[:, 1].copy()
_EACH = np.arange(len(_CONSTANTS))
_STOICHIOMETRY = (np.arange(_SPECIES)[:, None, None] == _INDICES) @ _SIGNS
_ONE = np.ones(1)  # stands at index -1, for a missing species


def rhs(t: float, y: np.ndarray) -> np.ndarray:
    factors = np.concatenate((y, _ONE))
    return _STOICHIOMETRY @ (_CONSTANTS * factors[_FIRST] * factors[_SECOND])


def jacobian(t: float, y: np.ndarray) -> np.ndarray:
    factors = np.concatenate((y, _ONE))
    slopes = np.zeros((len(_CONSTANTS), _SPECIES + 1))
    slopes[_EACH, _FIRST] = _CONSTANTS * factors[_SECOND]
    slopes[_EACH, _SECOND] = _CONSTANTS * factors[_FIRST]
    return _STOICHIOMETRY @ slopes[:, :_SPECIES]


def fill_rhs(t: float, y: np.ndarray, dydt: np.ndarray) -> None:
    dydt[:] = 0
    for reaction in range(len(_CONSTANTS)):
        first, second = _FIRST[reaction], _SECOND[reaction]
        rate = _CONSTANTS[reaction] * y[first] * (y[second] if second >= 0 else 1.0)
        for place, species in enumerate(_INDICES[reaction]):
            if species >= 0:
                dydt[species] += _SIGNS[place] * rate


def fill_jacobian(t: float, y: np.ndarray, dfdy: np.ndarray) -> None:
    for reaction in range(len(_CONSTANTS)):
        first, second = _FIRST[reaction], _SECOND[reaction]
        for place, species in enumerate(_INDICES[reaction]):
            weight = _SIGNS[place] * _CONSTANTS[reaction]
            if species >= 0 and second >= 0:
                dfdy[species, first] += weight * y[second]
                dfdy[species, second] += weight * y[first]
            elif species >= 0:
                dfdy[species, first] += weight

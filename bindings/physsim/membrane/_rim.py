"""The kinds of rim, as users give them and as C takes them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from .._arrays import as_count, choose
from .._declarations import CONSTANTS
from ..errors import ArgumentError
from ..shape import Shape

_RIMS = {name: CONSTANTS[f"PS_RIM_{name.upper()}"] for name in ("fixed", "free", "absorbing")}

# One kind for every wall, or the kinds of some walls, the rest being fixed.
Rim = str | Mapping[int, str]


def check_rim(shape: Shape, rim: Rim) -> str | dict[int, str]:
    if not isinstance(rim, Mapping):
        choose("rim", rim, _RIMS)
        return rim
    kinds = {as_count("a wall in rim", wall): kind for wall, kind in rim.items()}
    for wall, kind in kinds.items():
        if wall >= shape.wall_count:
            raise ArgumentError(f"rim names wall {wall}, but there are {shape.wall_count} walls")
        choose(f"rim[{wall}]", kind, _RIMS)
    return kinds


def rim_array(shape: Shape, rim: str | dict[int, str]) -> NDArray[np.intc]:
    if isinstance(rim, str):
        return np.array([_RIMS[rim]], np.intc)
    kinds = np.full(shape.wall_count, _RIMS["fixed"], np.intc)
    kinds[list(rim)] = [_RIMS[kind] for kind in rim.values()]
    return kinds

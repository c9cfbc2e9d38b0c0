"""The arguments of paths whose walls may be Bezier curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._arrays import FloatArray, as_array, as_count
from ..errors import ArgumentError


def control_points(vertices: FloatArray, controls: Any) -> FloatArray:
    """Two points for each wall. One that is no Bezier curve gets its own ends."""
    points = np.stack([vertices, np.roll(vertices, -1, axis=0)], axis=1)
    if not isinstance(controls, Mapping):
        if not hasattr(controls, "__len__") or len(controls) != len(vertices):
            raise ArgumentError(
                f"controls must be a dict, or have an item for each of the {len(vertices)} walls"
            )
        controls = dict(enumerate(controls))
    for key, pair in controls.items():
        if (wall := as_count("a wall in controls", key)) >= len(vertices):
            raise ArgumentError(f"controls names wall {wall}, but there are {len(vertices)} walls")
        if pair is not None:
            points[wall] = as_array(f"controls[{wall}]", pair, (2, 2))
    return points

"""Birkhoff coordinates, the tangent map, phase portraits and Poincare sections."""

from __future__ import annotations

import ctypes
import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._arrays import FloatArray, as_array
from .._progress import Progress
from ..errors import ArgumentError
from ._arguments import ABSENT, Limits, allocate
from ._survey import surveying

if TYPE_CHECKING:
    from ._billiard import Billiard


class _Coordinates(NamedTuple):
    t: FloatArray
    s: FloatArray
    p: FloatArray
    perimeter: float


class Portrait(_Coordinates):
    """The result of `Billiard.phase_portrait`. It unpacks as (t, s, p, perimeter).

    Its arrays have a row for each particle and a column for each collision, padded with NaN.

    Attributes:
        t: The time of each collision.
        s: The arc length along the boundary.
        p: The sine of the angle of incidence.
        perimeter: The range of s.
        normal: The inward unit normal at each collision, with x and y along a third axis.
        joints: The values of s at which a wall begins or has a corner.
    """

    normal: FloatArray = ABSENT
    joints: FloatArray = ABSENT


class Section(NamedTuple):
    """The result of `Billiard.section`.

    Its arrays have a row for each particle and a column for each crossing, padded with NaN.

    Attributes:
        t: The time of each crossing.
        distance: The position along the line, measured from its given point.
        along: The velocity along the line.
        across: The velocity towards the line's left. Select one sign for a one-sided section.
    """

    t: FloatArray
    distance: FloatArray
    along: FloatArray
    across: FloatArray


def convert(
    billiard: Billiard,
    function: str,
    name: str,
    value: ArrayLike,
    widths: tuple[int, int],
    progress: Progress,
    *settings: float,
) -> FloatArray:
    rows = as_array(name, value)
    if rows.shape[-1:] != widths[:1]:
        raise ArgumentError(f"{name} must have shape (..., {widths[0]}), not {rows.shape}")
    results = np.empty((*rows.shape[:-1], widths[1]))
    count = rows.size // widths[0]
    billiard._run(function, count, rows, *settings, results, None, progress=progress)
    return results


def list_records(
    billiard: Billiard,
    function: str,
    depth: int,
    width: int,
    progress: Progress,
    *settings: object,
) -> FloatArray:
    with surveying(billiard, progress) as survey:
        records = allocate("the length of the run", (survey.count, depth, width))
        filled = np.zeros(survey.count, np.uintp)
        survey.follow(function, *settings, survey.count, depth, records, filled)
    records[np.arange(depth) >= filled[:, None]] = math.nan
    return np.moveaxis(records, -1, 0)


def joints(billiard: Billiard) -> FloatArray:
    count = ctypes.c_size_t()
    billiard._call("ps_billiard_get_joints", 0, None, ctypes.byref(count))
    lengths = np.empty(count.value)
    billiard._call("ps_billiard_get_joints", len(lengths), lengths, ctypes.byref(count))
    return lengths


def portrait(billiard: Billiard, limits: Limits, progress: Progress) -> Portrait:
    function = "ps_survey_list_collisions_detailed"
    columns = list_records(billiard, function, limits[1], 5, progress, *limits)
    result = Portrait(columns[0], columns[1], columns[2], billiard.shape.perimeter)
    result.normal, result.joints = np.moveaxis(columns[3:], 0, -1), joints(billiard)
    return result

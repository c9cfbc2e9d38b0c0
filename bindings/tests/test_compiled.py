"""Compiled callbacks are recognised, and their signatures checked."""

import ctypes
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from scipy import LowLevelCallable

import physsim as ps
from physsim.shape._boundary import wrap_boundary

BOUNDS = (-1, -1, 1, 1)
DOUBLE, VOID = ctypes.c_double, ctypes.c_void_p


@numba.cfunc("float64(float64, float64, voidptr)")
def disc(x, y, user):
    return 1 - x * x - y * y


@numba.cfunc("float64(float64, float64, CPointer(float64))")
def disc_of_radius(x, y, radius):
    if radius[0] < 0:
        raise ValueError("negative radius")
    return radius[0] ** 2 - x * x - y * y


@numba.cfunc("intc(uint64, int64, uintp, voidptr, voidptr, voidptr)")
def absorb(particle, wall, count, impact, velocity, user):
    return 1


@numba.cfunc("intc(uint64, int64, uintp, voidptr, voidptr, voidptr)")
def refuse(particle, wall, count, impact, velocity, user):
    raise ValueError("no reflection")


@numba.cfunc("float64(float64, voidptr)")
def ramp(t, user):
    return 2 * t


def with_radius(radius):
    return LowLevelCallable(disc_of_radius.ctypes, ctypes.cast(ctypes.byref(radius), VOID))


@pytest.mark.parametrize("function", [disc, disc.ctypes, LowLevelCallable(disc.ctypes)])
def test_each_kind_is_called_directly(function):
    shape = ps.Shape.implicit(function, BOUNDS)
    assert wrap_boundary(function, None)[0].address == disc.address
    assert shape.area == pytest.approx(np.pi)


def test_a_cfunc_pickles_by_name():
    billiard = ps.Billiard(ps.Shape.implicit(disc, BOUNDS))
    billiard.set_wall_law(absorb)
    orbit = pickle.loads(pickle.dumps(billiard)).trace((0, 0), (1, 0), 5)
    assert orbit.t == pytest.approx([0, 1])
    drum = ps.Membrane(billiard.shape, 0.25)
    drum.add_force((0, 0), ramp)
    twin = pickle.loads(pickle.dumps(drum))
    twin.step(3)
    assert twin.attachments[0].value == pytest.approx(2 * twin.time)


def test_a_low_level_callable_brings_its_user_data():
    radius = DOUBLE(0.5)
    assert ps.Shape.implicit(with_radius(radius), BOUNDS).area == pytest.approx(np.pi / 4)


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_in_a_cfunc_reaches_the_caller(threads):
    radius = DOUBLE(-1)
    with pytest.raises(ValueError, match="negative radius"):
        ps.Shape.implicit(with_radius(radius), BOUNDS)
    billiard = ps.Billiard(ps.Shape.circle(1), threads=threads)
    billiard.scatter(1000, seed=1)
    billiard.set_wall_law(refuse)
    with pytest.raises(ValueError, match="no reflection"):
        billiard.advance(10)


@pytest.mark.parametrize("wrap", [lambda function: function, LowLevelCallable])
@pytest.mark.parametrize(
    "types", [(DOUBLE, DOUBLE, DOUBLE), (ctypes.c_int, DOUBLE, DOUBLE, VOID), (DOUBLE,) * 4]
)
def test_a_wrong_signature_is_refused_with_the_right_one(types, wrap):
    function = wrap(ctypes.CFUNCTYPE(*types)(lambda *arguments: 0))
    with pytest.raises(ps.ArgumentError, match=r"double \(double, double, void \*\)"):
        ps.Shape.implicit(function, BOUNDS)


NOTEBOOK = """
import pickle, sys
import numba
import physsim as ps

def double(x):
    return 2 * x

helper, radius = numba.njit(double), 0.25

@numba.cfunc("float64(float64, float64, voidptr)", error_model="numpy")
def wall(x, y, user):
    return helper(radius) ** 2 - x * x - y * y

@numba.cfunc("float64(float64, float64, voidptr)")
def stale(x, y, user):
    return radius - x * x - y * y

sys.stdout.buffer.write(pickle.dumps(ps.Shape.implicit(wall, (-1, -1, 1, 1))))
radius = 0.5
pickle.dumps(ps.Shape.implicit(stale, (-1, -1, 1, 1)))
"""


def test_a_cfunc_with_no_module_goes_as_source_unless_that_would_change_it():
    environment = {**os.environ, "PYTHONPATH": str(Path(ps.__file__).parents[1])}
    run = subprocess.run(
        [sys.executable], input=NOTEBOOK.encode(), env=environment, capture_output=True
    )
    assert b"stale cannot be sent to another process: a value that it" in run.stderr
    assert pickle.loads(run.stdout).area == pytest.approx(np.pi / 4)

"""The life of a shape: callbacks, collection and pickling."""

import copy
import ctypes
import gc
import math
import pickle
import weakref

import numpy as np
import pytest
from scipy import LowLevelCallable

import physsim as ps
from physsim import Shape

BOUNDS = (-1, -1, 1, 1)
BOUNDARY = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double, ctypes.c_double, ctypes.c_void_p)


def disc(x, y):
    return 1 - x * x - y * y


def disc_gradient(x, y):
    return -2 * x, -2 * y


def assert_same_shape(first, second):
    assert (first.area, first.wall_count) == (second.area, second.wall_count)
    for mine, theirs in zip(first.outline(), second.outline(), strict=True):
        np.testing.assert_array_equal(mine, theirs)


def test_every_kind_of_shape_pickles():
    obstacles = [
        Shape.circle(0.5, (3, 3)),
        Shape.ellipse(0.5, 0.2, (-3, 3)),
        Shape.stadium(0.2, 1, (-3, -3)),
        Shape.polygon([(3, -3), (4, -3), (3, -2)]),
        Shape.path([(0, 3), (1, 3)], [0, 2]),
        Shape.regular_polygon(5, 0.5, (0, -3)),
        Shape.mushroom(0.5, 0.2, 0.4, (3, 0)),
        Shape.cardioid(0.3, (-3, 0)),
        Shape.implicit(disc, BOUNDS, disc_gradient, 2).scaled(0.5).translated((1.5, 1.5)),
    ]
    room = Shape.sinai(10, 0.5) & Shape.rectangle(-4.5, -6, 6, 6)
    table = (room - obstacles).with_discs([(-1.5, -1.5)], 0.1).rotated(0.3, (1, 2))
    for shape in (table, Shape.lorentz_gas(1, (3, 0), (1, 3))):
        assert_same_shape(pickle.loads(pickle.dumps(shape)), shape)
    assert copy.copy(table) is copy.deepcopy(table) is table


def test_a_long_chain_pickles_and_frees_its_links():
    shape = Shape.rectangle(0, 0, 1, 1)
    first = weakref.ref(shape)
    for _ in range(5000):
        shape = shape.translated((1, 0))
    assert first() is None
    assert pickle.loads(pickle.dumps(shape)).bounds == (5000, 0, 5001, 1)


def test_an_operand_used_twice_is_pickled_once():
    peg = Shape.regular_polygon(3).scaled(0.1)
    for _ in range(100):
        peg = peg.rotated(0.1)
    table = Shape.rectangle(-1, -1, 50, 1) - [peg.translated((i, 0)) for i in range(50)]
    assert len(pickle.dumps(table)) < 2 * len(pickle.dumps(peg))
    assert_same_shape(pickle.loads(pickle.dumps(table)), table)


def test_a_shape_does_not_follow_the_array_that_made_it():
    vertices = np.array([(0.0, 0), (2, 0), (0, 1)])
    triangle = Shape.polygon(vertices)
    vertices *= 2
    assert pickle.loads(pickle.dumps(triangle)).area == 1


def test_a_derived_shape_keeps_its_callbacks_alive():
    ring = Shape.implicit(lambda x, y: disc(x, y), BOUNDS).translated((1, 0)) - Shape.circle(0.5)
    gc.collect()
    assert ring.contains([(1.9, 0), (2.1, 0), (0.2, 0)]).tolist() == [True, False, False]


def test_a_callbacks_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        Shape.implicit(lambda x, y: 1 / 0, BOUNDS)
    with pytest.raises(ps.CallbackError, match="NaN"):
        Shape.implicit(lambda x, y: math.nan, BOUNDS)


def test_a_low_level_callable_gets_its_user_data():
    radius = ctypes.c_double(0.5)
    pointer = BOUNDARY(
        lambda x, y, user: ctypes.c_double.from_address(user).value - math.hypot(x, y)
    )
    function = LowLevelCallable(pointer, ctypes.cast(ctypes.pointer(radius), ctypes.c_void_p))
    assert Shape.implicit(function, BOUNDS).area == pytest.approx(math.pi / 4, rel=1e-8)


def test_a_compiled_callback_of_the_wrong_type_is_refused():
    with pytest.raises(ps.ArgumentError, match="gradient must have the C signature"):
        Shape.implicit(disc, BOUNDS, gradient=BOUNDARY(lambda x, y, user: 0))

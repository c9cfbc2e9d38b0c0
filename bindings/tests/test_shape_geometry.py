"""Shapes against their closed-form areas, perimeters and bounds."""

import math

import numpy as np
import pytest
from scipy.special import ellipe, gamma

import physsim as ps
from physsim import Shape

PI = math.pi
LSHAPE = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]

BUILT_IN = {
    "circle": (lambda: Shape.circle(2, (1, -1)), 4 * PI, 4 * PI, 1, (-1, -3, 3, 1)),
    "ellipse": (lambda: Shape.ellipse(2, 1), 2 * PI, 8 * ellipe(0.75), 1, (-2, -1, 2, 1)),
    "rectangle": (lambda: Shape.rectangle(0, 1, 2, 4), 6, 10, 4, (0, 1, 2, 4)),
    "stadium": (Shape.stadium, 4 + PI, 4 + 2 * PI, 4, (-2, -1, 2, 1)),
    "polygon": (lambda: Shape.polygon(LSHAPE), 3, 8, 6, (0, 0, 2, 2)),
    "path": (lambda: Shape.path([(-1, 0), (1, 0)], [0, PI]), PI / 2, 2 + PI, 2, (-1, 0, 1, 1)),
    "square": (lambda: Shape.regular_polygon(4), 2, 4 * 2**0.5, 4, (-1, -1, 1, 1)),
    "sinai": (Shape.sinai, 4 - PI / 4, 8 + PI, 5, (-1, -1, 1, 1)),
    "mushroom": (Shape.mushroom, 1 + PI / 2, 4 + PI, 6, (-1, -1, 1, 1)),
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_shapes_have_their_measures(name):
    make, area, perimeter, walls, bounds = BUILT_IN[name]
    shape = make()
    assert (shape.area, shape.perimeter) == pytest.approx((area, perimeter), rel=1e-13)
    assert shape.bounds == pytest.approx(bounds, abs=1e-13)
    assert shape.wall_count == walls
    assert shape.is_closed
    assert shape.lattice is None


def test_the_cardioid_is_measured_to_the_nine_digits_of_a_traced_wall():
    cardioid = Shape.cardioid()
    assert (cardioid.area, cardioid.perimeter) == pytest.approx((1.5 * PI, 8), rel=1e-9)
    assert cardioid.bounds == pytest.approx((-0.25, -(27**0.5) / 4, 2, 27**0.5 / 4), rel=1e-9)


def test_a_lorentz_gas_describes_one_cell():
    gas = Shape.lorentz_gas(1, (3, 0), (6, 4))
    assert gas.is_periodic
    assert (gas.area, gas.perimeter) == pytest.approx((12 - PI, 2 * PI), rel=1e-13)
    assert np.hypot(*gas.lattice.T) == pytest.approx([3, 4])
    assert gas.contains([(300.5, 400), (301.5, 400)]).tolist() == [False, True]


def test_operators_intersect_and_cut():
    left, right = Shape.circle(1), Shape.circle(1, (1, 0))
    lens = 2 * PI / 3 - 3**0.5 / 2
    assert (left & right).area == pytest.approx(lens, rel=1e-13)
    assert (left - right).area == pytest.approx(PI - lens, rel=1e-13)
    with pytest.raises(TypeError):
        left - 1
    with pytest.raises(TypeError):
        left & [right]


def test_many_obstacles_are_cut_out_in_one_call():
    room = Shape.rectangle(0, 0, 10, 10)
    centers = [(i + 0.5, j + 0.5) for i in range(10) for j in range(10)]
    for table in (
        room - (Shape.circle(0.25, center) for center in centers),
        room.with_discs(centers, 0.25),
        room.with_discs(np.array(centers, np.float32), [0.25] * 100),
    ):
        assert table.area == pytest.approx(100 - 100 * PI / 16, rel=1e-13)
        assert table.wall_count == 104
    assert (room - []).area == pytest.approx(100, rel=1e-13)


def test_transforms_compose_in_order():
    box = Shape.rectangle(0, 0, 2, 1).rotated(PI / 2).translated((1, 1)).scaled(2, center=(0, 1))
    assert box.bounds == pytest.approx((0, 1, 2, 5), abs=1e-14)


def test_a_callback_is_measured_and_composed():
    squircle = Shape.implicit(lambda x, y: 1 - x**4 - y**4, bounds=(-1, -1, 1, 1))
    area = 4 * gamma(1.25) ** 2 / gamma(1.5)
    assert squircle.area == pytest.approx(area, rel=1e-8)
    upper = Shape.implicit(lambda x, y: y, (-2, -2, 2, 2), lambda x, y: [0, 1], hessian_bound=0)
    assert not upper.is_closed
    assert "open" in repr(upper)
    assert (squircle & upper).is_closed
    assert (squircle & upper).area == pytest.approx(area / 2, rel=1e-8)


def test_contains_keeps_the_layout_of_its_points():
    grid = np.stack(np.meshgrid(np.linspace(-1, 1, 700), np.linspace(-1, 1, 500)), axis=-1)
    disc = Shape.circle(0.9)
    np.testing.assert_array_equal(disc.contains(grid), np.hypot(*grid.T).T <= 0.9)
    assert disc.contains((0, 0)) is True
    assert (1, 1) not in disc
    assert disc.contains(np.empty((0, 2))).shape == (0,)


def test_the_outline_follows_each_loop():
    points, wall = Shape.sinai().outline(1e-3)
    assert np.isnan(points[:, 0]).sum() == 1
    assert set(wall) == {-1, 0, 1, 2, 3, 4}
    chords = np.flatnonzero(wall == 4)
    assert np.hypot(*points[chords].T) == pytest.approx(0.5, abs=1e-14)
    assert np.hypot(*(points[chords] + points[chords + 1]).T).min() / 2 >= 0.5 - 1e-3


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (Shape, "constructor"),
        (lambda: Shape.circle(-1), "radius"),
        (lambda: Shape.circle("one"), "radius"),
        (lambda: Shape.circle(1, (1, 2, 3)), r"\(2,\), not \(3,\)"),
        (lambda: Shape.polygon([1, 2, 3]), r"\(n, 2\), not \(3,\)"),
        (lambda: Shape.polygon([(0, 0), (1, 1), (1, 0), (0, 1)]), "cross"),
        (lambda: Shape.path(LSHAPE, [0, 0]), r"\(6,\), not \(2,\)"),
        (lambda: Shape.regular_polygon(3.5), "whole"),
        (lambda: Shape.circle(1) - Shape.circle(2), "empty"),
        (lambda: Shape.circle(1) - [Shape.circle(0.1), 3], "must be a Shape, not int"),
        (lambda: Shape.circle(1).with_discs([(0, 0)], [0.1, 0.2]), r"\(1,\), not \(2,\)"),
        (lambda: Shape.circle(1).contains([1, 2, 3]), r"\(\.\.\., 2\)"),
        (lambda: Shape.implicit(3, (0, 0, 1, 1)), "callable"),
        (lambda: Shape.implicit(lambda x, y: x < y, (0, 0, 1, 1)), "positive inside"),
        (lambda: Shape.implicit(lambda x, y: None, (0, 0, 1, 1)), "None"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(ps.ArgumentError, match=words):
        make()

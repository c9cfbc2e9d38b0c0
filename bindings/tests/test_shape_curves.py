"""Formulas, curves, unions, barriers and periodic cells."""

import math
import pickle

import numpy as np
import pytest

import physsim as ps
from physsim import Shape

PI = math.pi
SQUARE = [(0, 0), (1, 0), (1, 1), (0, 1)]
ARCH = [(1 / 3, 4 / 3), (-1 / 3, 4 / 3)]  # of the parabola y = 1 - x^2


def quadrupole(phi):
    return 1 + 0.1 * math.cos(2 * phi)


def ellipse(t):
    return 2 * math.cos(t), math.sin(t)


@pytest.mark.parametrize(
    ("make", "area", "walls"),
    [
        (lambda: Shape.formula("1 - x^2 - y^2", (-1, -1, 1, 1)), PI, 1),
        (lambda: Shape.formula("1 - (x/a)^2 - y^2", (-2, -1, 2, 1), {"a": 2}), 2 * PI, 1),
        (lambda: Shape.polar(quadrupole), 1.005 * PI, 1),
        (lambda: Shape.polar("1 + e*cos(2*phi)", (3, 1), {"e": 0.1}), 1.005 * PI, 1),
        (lambda: Shape.parametric(ellipse, span=(-PI, PI)), 2 * PI, 1),
        (lambda: Shape.spline(SQUARE), 1.525, 1),
        (lambda: Shape.path([(1, 0), (-1, 0)], controls={0: ARCH}), 4 / 3, 2),
        (lambda: Shape.path([(1, 0), (-1, 0)], [0, PI], [ARCH, None]), 4 / 3 + PI / 2, 2),
        (lambda: Shape.circle(1) | Shape.circle(1, (1, 0)), 4 * PI / 3 + math.sqrt(3) / 2, 2),
        (lambda: Shape.polygon(SQUARE).with_barrier([(0.7, 0), (0.7, 0.6)]), 1, 6),
        (lambda: Shape.circle(2).with_interface(Shape.polygon(SQUARE)), 4 * PI, 9),
        (lambda: Shape.periodic(Shape.polygon(SQUARE), (2, 0), (0, 2)), 3, 4),
        (
            lambda: Shape.periodic(
                [Shape.circle(0.4), Shape.circle(0.2, (0.5, 0.5))], (1, 0), (0, 1)
            ),
            1 - 0.2 * PI,
            2,
        ),
    ],
)
def test_each_kind_is_measured_and_pickles(make, area, walls):
    shape = make()
    assert (shape.area, shape.wall_count) == (pytest.approx(area, rel=1e-13), walls)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(shape)).outline().points, shape.outline().points
    )


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Shape.formula(3, (0, 0, 1, 1)), "must be a string"),
        (lambda: Shape.formula(math.hypot, (0, 0, 1, 1)), "Shape.implicit"),
        (lambda: Shape.implicit("x", (0, 0, 1, 1)), "Shape.formula"),
        (lambda: Shape.formula("x\0y", (0, 0, 1, 1)), "NUL"),
        (lambda: Shape.formula("a", (0, 0, 1, 1), [1]), "must be a dict"),
        (lambda: Shape.polar(quadrupole, parameters={"a": 1}), "for a formula"),
        (lambda: Shape.parametric(ellipse, (0, 3)), "open"),
        (lambda: Shape.parametric(math.cos), "curve's point"),
        (lambda: Shape.path(SQUARE, controls={4: ARCH}), "wall 4"),
        (lambda: Shape.path(SQUARE, controls=[ARCH]), "each of the 4"),
        (lambda: Shape.periodic([3], (1, 0), (0, 1)), "must be a Shape"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(ps.ArgumentError, match=words):
        make()


class Table:
    def __init__(self):
        self.radius = 1.0
        self.shape = Shape.implicit(self.wall, (-2, -2, 2, 2)).translated((1, 0))

    def wall(self, x, y):
        return self.radius**2 - x * x - y * y


def test_a_wall_number_in_controls_may_be_a_whole_float():
    by_float, by_int = (Shape.path(SQUARE, controls={wall: ARCH}) for wall in (2.0, 2))
    assert by_float.area == by_int.area


def test_an_object_may_own_simulators_on_the_shape_of_its_method():
    table = Table()
    table.billiard = ps.Billiard(table.shape)
    table.billiard.particles = (1, 0, 1, 0)
    table.drum = ps.Membrane(table.shape, 0.1, gravity=3, rim="free")
    table.drum.advance(1)
    twin = pickle.loads(pickle.dumps(table))
    twin.billiard.advance(1.5)
    assert twin.billiard.particles[0] == pytest.approx([1.5, 0, -1, 0])
    assert twin.drum.sample(1, 0) == pytest.approx(-1.5 * twin.drum.time**2)
    assert not hasattr(twin.drum, "no_such_name")

    table.radius = 1.5
    changed = pickle.loads(pickle.dumps(table))
    for _ in range(2):
        with pytest.raises(ps.CheckpointError, match="has changed"):
            changed.billiard.advance(1)


def test_an_object_may_own_the_shape_of_its_method():
    table = Table()
    twin = pickle.loads(pickle.dumps(table))
    assert ps.Billiard(twin.shape).trace((1, 0), (1, 0), 1).t[1] == pytest.approx(1)
    table.radius = 1.5
    with pytest.raises(ps.CheckpointError, match="has changed"):
        ps.Billiard(pickle.loads(pickle.dumps(table)).shape)

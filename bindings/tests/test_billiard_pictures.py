"""Pictures of shapes and billiards, read back from their artists and pixels."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from physsim import ArgumentError, Billiard, Dielectric, Shape, plot

plt.switch_backend("Agg")


@pytest.fixture
def ax():
    figure, axes = plt.subplots()
    yield axes
    plt.close(figure)


def is_red(ax, point):
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())
    column, row = ax.transData.transform(point).astype(int)
    return pixels[-row, column, :3].tolist() == [255, 0, 0]


def test_an_obstacle_is_left_unfilled(ax):
    plot.shape(Shape.sinai(), ax, facecolor="red")
    assert [is_red(ax, point) for point in [(0.8, 0.8), (0, 0)]] == [True, False]
    assert (ax.get_aspect(), ax.get_xlabel()) == (1, "x")


def test_a_lattice_fills_the_view(ax):
    gas = Shape.lorentz_gas(1, (3, 0), (0, 3)).translated((100, 0))
    plot.shape(gas, ax, view=(20, 20, 35, 35), facecolor="red")
    assert [is_red(ax, point) for point in [(32.5, 31.5), (31, 30)]] == [True, False]


def test_curved_flights_are_drawn_curved_in_one_table(ax):
    billiard = Billiard(Shape.rectangle(-1, -1, 1, 1), magnetic_field=1)
    x, y = plot.orbit(billiard, billiard.trace((0, -0.5), (1, 0), 1), ax).get_data()
    assert len(x) > 10
    assert np.hypot(x, y - 0.5) == pytest.approx(1)
    billiard.magnetic_field, billiard.gravity = 0, (0, -2)
    x, y = plot.orbit(billiard, billiard.trace((0, 0.5), (1, 0), 1), ax).get_data()
    assert y == pytest.approx(0.5 - x**2)
    assert len(ax.patches) == 1


def test_an_orbit_that_meets_no_wall_is_drawn_as_its_circle(ax):
    billiard = Billiard(Shape.circle(), magnetic_field=-2)
    x, y = plot.orbit(billiard, billiard.trace((0, 0.5), (1, 0), 10), ax).get_data()
    assert np.hypot(x, y) == pytest.approx(0.5)
    assert y.min() == pytest.approx(-0.5)


@pytest.mark.parametrize("face", [4, 5])
def test_neither_face_of_a_lens_is_drawn_as_absorbing(ax, face):
    billiard = Billiard(Shape.rectangle(-2, -2, 2, 2).with_interface(Shape.ellipse(1, 0.5)))
    billiard.set_wall_law("absorbing")
    billiard.set_wall_law(Dielectric(1.5), face)
    plot.orbit(billiard, billiard.trace((-1.5, 0), (1, 0), collisions=5), ax)
    (marks,) = ax.collections
    assert (np.abs(marks.get_segments()).max(axis=2) == 2).all()  # the box alone


def test_a_phase_portrait_leaves_out_the_padding(ax):
    billiard = Billiard(Shape.circle())
    billiard.particles = [(0, 0.6, -1, 0), (0, 0, 0.1, 0)]
    points = plot.phase_portrait(billiard.phase_portrait(5, duration=9), ax, values=[7, 8])
    assert points.get_offsets()[:, 1].tolist() == pytest.approx([0.6] * 5)
    assert points.get_array().tolist() == [7] * 5
    assert ax.get_xlim() == pytest.approx((0, 2 * np.pi))


def test_an_animation_flies_a_copy(ax, tmp_path):
    billiard = Billiard(Shape.rectangle(-1, -1, 1, 1))
    billiard.particles = (0, 0, 1, 0)
    plot.ensemble(billiard, [0, 0.5, 1.25], ax).save(tmp_path / "a.gif", writer="pillow", dpi=30)
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == 3
    assert ax.collections[0].get_offsets().tolist() == [[0.75, 0]]
    assert billiard.time == 0


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda table: plot.orbit(table.trace((0, 0), (1, 0), 1), table), "must be a Billiard"),
        (lambda table: plot.orbit(table, table.particles), "must be an Orbit"),
        (lambda table: plot.phase_portrait(table), "must be a Portrait"),
        (lambda table: plot.ensemble(table.shape, [1]), "must be a Billiard"),
        (lambda table: plot.ensemble(table, [1], fps=0), "fps"),
        (lambda table: plot.solution(table.particles), "solve_ivp"),
    ],
)
def test_a_wrong_argument_is_named(draw, words):
    with pytest.raises(ArgumentError, match=words):
        draw(Billiard(Shape.circle(1)))

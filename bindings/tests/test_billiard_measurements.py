"""Estimates against exact laws, and against an independent simulation where there is none."""

import math

import numpy as np
import pytest

import physsim as ps
from physsim import Billiard, Estimate, Shape

PI = math.pi
STADIUM, SINAI = Shape.stadium(), Shape.sinai()


def assert_agrees(estimate, expected, uncertainty=0.0, *, precision):
    """Within four standard errors, which must be small enough for that to mean something."""
    assert np.all(estimate.error <= precision * np.abs(expected))
    assert np.all(np.abs(estimate.value - expected) <= 4 * np.hypot(estimate.error, uncertainty))


def scattered(shape, count, **options):
    billiard = Billiard(shape, threads=2, **options)
    billiard.scatter(count, seed=1)
    return billiard


def triangular_gas(gap):
    return Shape.lorentz_gas(1, (2 + gap, 0), (1 + gap / 2, (2 + gap) * 3**0.5 / 2))


def test_birkhoff_coordinates_and_tangent_maps_along_an_orbit():
    billiard = Billiard(Shape.circle(2))
    start = billiard.from_birkhoff((0, 0.6), speed=5)
    assert start == pytest.approx([2, 0, -4, 3])
    hits = billiard.trace(start[:2], start[2:], 3).particles[1:]
    steps = 4 * math.acos(0.6) * np.arange(1, 4)
    np.testing.assert_allclose(billiard.to_birkhoff(hits), np.c_[steps, [0.6] * 3], atol=1e-13)
    np.testing.assert_allclose(billiard.tangent_maps(hits), [[[1, -5], [0, 1]]] * 3, atol=1e-13)
    with pytest.raises(ps.ArgumentError, match=r"\(\.\.\., 4\), not \(3, 2\)"):
        billiard.to_birkhoff(hits[:, :2])


def test_portraits_and_sections_are_padded_and_leave_the_ensemble():
    billiard = Billiard(Shape.rectangle(-1, -1, 1, 1))
    billiard.set_wall_law("absorbing", wall=2)
    billiard.particles = starts = [[0.5, 0.5, 1, 0], [0.5, -0.5, 0, 1]]
    portrait = billiard.phase_portrait(3)
    np.testing.assert_allclose(portrait.s, [[3.5, 6.5, 3.5], [4.5, np.nan, np.nan]])
    np.testing.assert_allclose(portrait.t[0], [0.5, 2.5, 4.5])
    section = billiard.section((0, 0), (0, 1), crossings=3, duration=4)
    np.testing.assert_allclose(section.across, [[1, -1, np.nan], [np.nan] * 3])
    np.testing.assert_allclose(section.distance[0, :2], 0.5)
    assert (billiard.particles.tolist(), billiard.time) == (starts, 0)


@pytest.mark.parametrize("count", [1, 500])
def test_the_stadiums_averages_from_one_orbit_or_many(count):
    billiard = scattered(STADIUM, count)
    assert_agrees(billiard.mean_free_path(collisions=3e6 / count), 2.1818118, precision=1e-3)
    exponent = billiard.lyapunov(duration=4e6 / count)
    assert_agrees(exponent.per_time, 0.4297, 1e-4, precision=5e-3)
    assert_agrees(exponent.per_collision, 0.9375, 2e-4, precision=5e-3)
    assert exponent.each.mean() == pytest.approx(exponent.per_time.value)


def test_both_invariant_measures_give_the_free_path_of_a_mixed_table():
    billiard = scattered(Shape.mushroom(), 40_000)
    assert_agrees(billiard.mean_free_path(duration=20), 1.1308955, precision=4e-3)
    billiard.scatter_on_boundary(100_000, speed=2)
    assert_agrees(billiard.mean_free_path(collisions=1), 1.1308955, precision=4e-3)
    assert_agrees(billiard.mean_free_time(collisions=1), 1.1308955 / 2, precision=4e-3)


def test_free_orbits_are_left_out_of_the_mean_arc():
    billiard = scattered(Shape.circle(), 20_000, magnetic_field=2.5)
    assert_agrees(billiard.mean_free_path(duration=20), PI * (1 - 0.6**2) / 2, precision=0.01)


def test_the_mushrooms_regular_shares():
    billiard, count = Billiard(Shape.mushroom(), threads=2), 20_000
    for scatter, share in (billiard.scatter, 0.2389084), (billiard.scatter_on_boundary, 0.3158469):
        scatter(count)
        x, y, vx, vy = billiard.particles.T
        regular = (y >= 0) & (abs(x * vy - y * vx) > 0.5)
        assert_agrees(Estimate(regular.mean(), regular.std() / count**0.5), share, precision=0.02)
        billiard.particles = billiard.particles[:300]
        exponents = billiard.lyapunov(duration=3000).each
        assert exponents[regular[:300]].max() < 0.01 < np.quantile(exponents[~regular[:300]], 0.05)


@pytest.mark.parametrize(
    ("shape", "width", "survival", "uncertainty"),
    [
        (STADIUM, 0.1, (0.379, 0.0580), (1e-3, 5e-4)),
        (STADIUM, 0.02, (0.376, 0.0532), (2e-3, 9e-4)),
        (SINAI, 0.1, (0.377, 0.0558), (1e-3, 5e-4)),
        (SINAI, 0.02, (0.371, 0.0527), (2e-3, 9e-4)),
    ],
)
def test_escape_through_a_hole(shape, width, survival, uncertainty):
    billiard, stay = scattered(shape, 20_000), PI * shape.area / width
    billiard.add_hole((0.3, -1), width)
    escape = billiard.escape(3 * stay)
    assert_agrees(escape.survival([stay, 3 * stay]), survival, uncertainty, precision=0.04)
    with pytest.raises(ps.ArgumentError, match="had not escaped"):
        escape.mean_time()
    with pytest.raises(ps.ArgumentError, match="duration"):
        escape.survival(4 * stay)

    billiard.scatter_on_boundary(20_000, arc=(1.3 - width / 2, 1.3 + width / 2))
    escape = billiard.escape(1e9)
    assert_agrees(escape.mean_time(), stay, precision=0.015)
    assert_agrees(escape.mean_collisions(), shape.perimeter / width, precision=0.015)


@pytest.mark.parametrize(("gap", "expected", "error"), [(0.2, 0.1704, 4e-4), (0.3, 0.2482, 6e-4)])
def test_diffusion_in_the_lorentz_gas(gap, expected, error):
    diffusion = scattered(triangular_gas(gap), 20_000).diffusion(20, 200)
    assert_agrees(diffusion, expected, error, precision=0.01)


def test_displacement_is_ballistic_at_first_and_saturates():
    billiard = Billiard(Shape.rectangle(-1, -1, 1, 1))
    billiard.scatter_beam(20_000, (0, 0), (2, 0), spread=2 * PI)
    value, error = billiard.mean_square_displacement([0, 0.25, 1e3])
    assert value[:2] == pytest.approx([0, 0.25], abs=1e-15)
    assert_agrees(Estimate(value[2], error[2]), 2 / 3, precision=0.01)


@pytest.mark.parametrize("count", [1, 200])
def test_an_ergodic_table_is_filled_evenly(count):
    billiard = scattered(SINAI, count)
    density, counts, x, y = billiard.occupancy(2e5 / count, bins=(8, 4))
    assert counts.shape == (4, 8) == (len(y) - 1, len(x) - 1)
    outer = Estimate(density.value[::3], density.error[::3])
    assert_agrees(outer, 1 / SINAI.area, precision=0.03)
    hits = billiard.collision_density(collisions=4e5 / count, bins=4)
    assert hits.counts.sum() == 400_000
    assert_agrees(hits.density, 1 / (2 * SINAI.perimeter), precision=0.03)


def test_the_mean_height_in_a_wedge_is_two_thirds_of_the_energy():
    billiard = Billiard(Shape.polygon([(0, 0), (2, 2), (-2, 2)]), gravity=(0, -1))
    billiard.particles = (0.1, 0.5, 0.6, 0.8)
    _, counts, _, y = billiard.occupancy(2e4, bins=(1, 1000), bounds=(-1, 0, 1, 1))
    height = np.average((y[1:] + y[:-1]) / 2, weights=counts[:, 0])
    assert height == pytest.approx(2 / 3, abs=0.5e-3)  # half a cell


@pytest.mark.parametrize("count", [1, 40])
def test_errors_match_the_scatter_among_seeds(count):
    billiard, scores = Billiard(SINAI), []
    for seed in range(200):
        billiard.scatter(count, seed)
        value, error = billiard.mean_free_path(collisions=4000 / count)
        scores.append((value - 0.9064206) / error)
    # Student's t with about 32 samples has a deviation of 1.03, known here to 5%.
    assert np.std(scores) == pytest.approx(1.03, abs=0.2)


@pytest.mark.parametrize("force", ["none", "magnetic_field", "gravity"])
@pytest.mark.parametrize(("length", "speed"), [(2.0**-100, 2.0**10), (2.0**100, 2.0**-10)])
def test_measurements_do_not_depend_on_the_units(force, length, speed):
    def measure(length, speed):
        time = length / speed
        forces = {"magnetic_field": 0.7 / time, "gravity": (0, -0.3 * speed / time)}
        billiard = Billiard(
            SINAI.scaled(length), **{force: forces[force]} if force in forces else {}
        )
        billiard.scatter_on_boundary(20, speed=speed)
        billiard.advance(0.3 * time)  # so that the surveys begin in mid-flight
        return [
            billiard.lyapunov(5 * time).each * time,
            billiard.mean_free_path(5 * time).value / length,
            billiard.phase_portrait(4).s / length,
            billiard.section((0, 0.2 * length), (1, 1), 3, 5 * time).distance / length,
            billiard.occupancy(5 * time, bins=3).density.value * length**2,
        ]

    for scaled, plain in zip(measure(length, speed), measure(1, 1), strict=True):
        np.testing.assert_allclose(scaled, plain, rtol=1e-9)


def test_a_stretch_begun_in_mid_flight_is_that_of_a_fresh_start():
    billiard, fresh = (scattered(SINAI, 20, gravity=(0.1, -0.3)) for _ in range(2))
    billiard.advance(7)
    fresh.particles = billiard.particles
    np.testing.assert_allclose(billiard.lyapunov(4).each, fresh.lyapunov(4).each, rtol=1e-9)
    assert billiard.mean_free_path(4) == pytest.approx(fresh.mean_free_path(4), rel=1e-9)


def test_an_estimate_prints_to_its_error():
    assert str(Estimate(0.170412, 0.00123)) == "0.1704 +- 0.0012"
    assert str(Estimate(1e-9, 2e-11)) == "1.000e-09 +- 2.0e-11"
    assert str(Estimate(123.4, 12)) == "123 +- 12"
    assert str(Estimate(2.0, math.nan)) == "2 +- nan"


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda b: Billiard(SINAI).lyapunov(10), "no particles"),
        (lambda b: Billiard(SINAI).escape(10), "no particles"),
        (lambda b: b.lyapunov(), "collisions= or"),
        (lambda b: b.lyapunov(collisions=0), "positive"),
        (lambda b: b.mean_free_path(10, collisions=10), "not both"),
        (lambda b: b.mean_free_path(1e-9), "whole flight"),
        (lambda b: b.diffusion(5, 5), "early < late"),
        (lambda b: b.mean_square_displacement([2, 1]), "ascending"),
        (lambda b: b.occupancy(1, bins=(1, 2, 3)), r"\(2,\), not \(3,\)"),
        (lambda b: b.occupancy(1, bins=0), "at least 1"),
        (lambda b: b.occupancy(1, bounds=(5, 5, 6, 6)), "nothing"),
        (lambda b: b.section((0, 0), (0, 0), 1, 1), "direction"),
        (lambda b: (b.set_wall_law("diffuse"), b.lyapunov(1)), "diffuse"),
    ],
)
def test_bad_input_names_its_cause(action, words):
    with pytest.raises(ps.ArgumentError, match=words):
        action(scattered(SINAI, 3))

"""Single orbits, forces and wall laws, against geometry."""

import ctypes
import math

import numpy as np
import pytest

import physsim as ps
from physsim import Billiard, Fate, Shape

SQUARE = Shape.rectangle(-1, -1, 1, 1)


def test_a_stadium_orbit_matches_sixty_digit_arithmetic():
    orbit = Billiard(Shape.stadium()).trace((0.1, 0.2), (0.8, 0.6), collisions=3)
    assert orbit.t == pytest.approx(
        [0, 1.3141428428542850, 2.7424285285628550, 4.2030588649649639], abs=7.3e-14
    )
    assert orbit.particles[3] == pytest.approx(
        [0.78264412125890791, -1, -0.82335519951990409, 0.56752640064012791], abs=7.3e-14
    )
    assert orbit.wall.tolist() == [-1, 1, 1, 0]
    assert not orbit.corner.any()
    assert repr(orbit) == "<Orbit: 3 collisions to t = 4.20306, flying>"


def test_a_long_trace_is_joined_without_a_seam():
    billiard, reports = Billiard(SQUARE), []
    timed = billiard.trace((0, 0), (1, 0), duration=400_000, progress=reports.append)
    np.testing.assert_array_equal(timed.t[1:], np.arange(1, 400_000, 2))
    assert reports == sorted(reports)
    assert 0.9 < reports[-1] <= 1
    assert len(billiard.trace((0, 0), (1, 0), collisions=65_535)) == 65_536
    assert len(billiard.trace((0, 0), (1, 0), collisions=1e5, duration=10)) == 6
    assert len(billiard.trace((0, 0), (1, 0), collisions=0)) == 1


def test_an_endless_trace_is_refused_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr("physsim.billiard._orbits._MOST_ROWS", 100_000)
    with pytest.raises(ps.OutOfMemoryError, match="shorten"):
        Billiard(SQUARE).trace((0, 0), (1, 0), duration=1e300)


def test_frames_and_the_next_collision():
    billiard = Billiard(SQUARE)
    frames = billiard.trace_frames((0, 0), (1, 0), interval=4.25, frames=3)
    assert frames.tolist() == [[0, 0, 1, 0], [0.25, 0, 1, 0], [0.5, 0, 1, 0]]
    time, position, normal, wall, corner = billiard.next_collision((0, 0), (1, -2))
    assert (time, *position, *normal, wall, corner) == (0.5, 0.5, -1, 0, 1, 0, False)
    assert billiard.next_collision((0, 0), (1, 1)).corner
    assert billiard.trace((0, 0), (1, 1), 2).corner.tolist() == [False, True, True]


def test_an_orbit_that_never_collides_ends_at_its_start():
    billiard = Billiard(SQUARE, magnetic_field=10)
    assert billiard.next_collision((0, 0), (1, 0)) is None
    assert len(billiard.trace((0, 0), (1, 0), collisions=10**15)) == 1


def test_forces_keep_their_invariants():
    x, y, vx, vy = (
        Billiard(Shape.circle(), magnetic_field=0.5).trace((0.3, 0), (0, 1), 1000).particles.T
    )
    assert x * vy - y * vx - 0.25 * (x**2 + y**2) == pytest.approx(0.3 - 0.25 * 0.09, abs=1e-12)
    bounces = Billiard(SQUARE, gravity=(0, -2)).trace((0, 0), (0, 0), 3)
    assert bounces.t == pytest.approx([0, 1, 3, 5], abs=1e-14)


def test_a_refused_force_is_not_remembered():
    billiard = Billiard(SQUARE, gravity=(0, -1))
    with pytest.raises(ps.ArgumentError, match="gravity"):
        billiard.magnetic_field = 1
    assert billiard.magnetic_field == 0
    assert "gravity (0, -1)" in repr(billiard)


def test_walls_and_holes_absorb():
    billiard = Billiard(SQUARE)
    billiard.add_hole((-1, 0), 0.1)
    assert billiard.trace((0, 0), (1, 0), 10).fate is Fate.ABSORBED
    billiard.clear_holes()
    assert billiard.trace((0, 0), (1, 0), 10).fate is Fate.FLYING
    billiard.set_wall_law("absorbing", wall=1)
    assert billiard.trace((0, 0), (-1, 0), 10).t.tolist() == [0, 1, 3]


def test_a_reflection_function_is_told_of_each_impact():
    impacts = []

    def slow_down(impact):
        impacts.append(impact)
        return Fate.ABSORBED if impact.time > 10 else -impact.velocity / 2

    billiard = Billiard(SQUARE)
    billiard.set_wall_law(slow_down)
    assert billiard.trace((0, 0), (1, 0), 10).t.tolist() == [0, 1, 5, 13]
    _, wall, time, position, velocity, normal, random = impacts[1]
    assert (wall, time, *position, *velocity, *normal) == (3, 5, -1, 0, -0.5, 0, 1, 0)
    assert len(set(random)) == 4


def test_a_compiled_reflection_needs_no_adapter():
    doubles = ctypes.POINTER(ctypes.c_double)
    integers = ctypes.c_uint64, ctypes.c_int64, ctypes.c_size_t

    @ctypes.CFUNCTYPE(ctypes.c_int, *integers, doubles, doubles, ctypes.c_void_p)
    def speed_up(particle, wall, count, impact, velocity, user):
        velocity[0] *= -2
        return 0

    billiard = Billiard(SQUARE)
    billiard.set_wall_law(speed_up)
    assert billiard.trace((0, 0), (1, 0), 3).t.tolist() == [0, 1, 2, 2.5]


@pytest.mark.parametrize(
    ("law", "error"),
    [
        (lambda impact: None, ps.ArgumentError),
        (lambda impact: impact.velocity, ps.CallbackError),
        (lambda impact: (math.nan, 0), ps.CallbackError),
        (lambda impact: 1 / 0, ZeroDivisionError),
    ],
)
def test_a_bad_reflection_is_reported(law, error):
    billiard = Billiard(SQUARE)
    billiard.set_wall_law(law)
    with pytest.raises(error):
        billiard.trace((0, 0), (1, 0), 3)


def test_a_trace_cannot_be_disturbed_between_its_pieces():
    billiard = Billiard(SQUARE)
    with pytest.raises(ps.BusyError):
        billiard.trace((0, 0), (1, 0), 10**6, progress=lambda _: billiard.trace((0, 0), (0, 1), 1))
    assert len(billiard.trace((0, 0), (1, 0), 1)) == 2


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda b: Billiard("stadium"), "must be a Shape"),
        (lambda b: Billiard(Shape.implicit(lambda x, y: y, (-1, -1, 1, 1))), "closed"),
        (lambda b: b.trace((2, 0), (1, 0), 1), "outside"),
        (lambda b: b.trace((0, 0), (0, 0), 1), "speed|velocity"),
        (lambda b: b.trace((0, 0, 0), (1, 0), 1), r"position.*\(2,\), not \(3,\)"),
        (lambda b: b.trace((0, 0), (1, 0)), "collisions= or"),
        (lambda b: b.trace((0, 0), (1, 0), -1), "collisions"),
        (lambda b: b.trace((0, 0), (1, 0), duration=math.nan), "duration"),
        (lambda b: b.set_wall_law("sticky"), "'mirror'"),
        (lambda b: b.set_wall_law("mirror", 4), "wall"),
        (lambda b: b.set_wall_law("mirror", -2), "wall"),
        (lambda b: b.add_hole((0, 0), 0.1), "hole"),
    ],
)
def test_bad_input_names_its_cause(action, words):
    with pytest.raises(ps.ArgumentError, match=words):
        action(Billiard(SQUARE))

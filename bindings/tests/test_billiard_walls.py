"""Light, restitution, periodic orbits, normals and their pictures."""

import copy
import gc
import math
import pickle
import weakref

import matplotlib.pyplot as plt
import numpy as np
import pytest

import physsim as ps


def pass_through(impact):
    return impact.velocity


def test_a_replaced_law_is_released():
    billiard, laws = ps.Billiard(ps.Shape.stadium()), weakref.WeakSet()
    for wall in [0, 1] * 50:

        def law(impact):
            return -impact.velocity

        laws.add(law)
        billiard.set_wall_law(law, wall=wall)
    del law
    gc.collect()
    assert len(laws) == 2
    billiard.set_wall_law("mirror")
    gc.collect()
    assert len(laws) == 0


def test_light_leaves_a_disc_by_snell_and_fresnel():
    index, angle = 2, 0.4
    refraction = math.asin(index * math.sin(angle))
    reflectance = (math.sin(angle - refraction) / math.sin(angle + refraction)) ** 2
    cavity = ps.Billiard(ps.Shape.circle(1))
    cavity.set_wall_law(ps.Dielectric(index, "TM"))
    cavity.scatter_beam(20_000, (0, math.sin(angle)), (1, 0))
    escape = pickle.loads(pickle.dumps(cavity)).escape(100)
    collisions = escape.mean_collisions()
    assert collisions.value == pytest.approx(1 / (1 - reflectance), abs=4 * collisions.error)
    assert (escape.position * escape.velocity).sum(axis=1) == pytest.approx(
        index * math.cos(refraction)
    )
    far_field = escape.far_field(360)
    peak = np.argmax(far_field.counts)
    assert far_field.angle[peak] < angle - refraction < far_field.angle[peak + 1]
    assert far_field.density.value.sum() * math.pi / 180 == pytest.approx(1)
    cavity.advance(100)
    assert cavity.counters["escaped"] == 20_000


def test_only_a_splitting_law_may_transmit():
    billiard = ps.Billiard(ps.Shape.circle(1))
    billiard.set_wall_law(pass_through)
    with pytest.raises(ps.Error, match="into the wall"):
        billiard.trace((0, 0), (1, 0), 1)
    billiard.set_wall_law(ps.RaySplitting(pass_through))
    orbit = copy.deepcopy(billiard).trace((0, 0), (1, 0), 5)
    assert (orbit.fate, orbit.transmitted.tolist()) == (ps.Fate.ESCAPED, [False, True])


def test_restitution_keeps_the_tangential_velocity():
    billiard = ps.Billiard(ps.Shape.rectangle(0, 0, 9, 1))
    billiard.set_wall_law(ps.Restitution(0.5), wall=0)
    orbit = billiard.trace((1, 0.5), (1, -1), 1)
    assert orbit.velocity[1].tolist() == [1, 0.5]
    assert orbit.normal[1].tolist() == [0, 1]
    with pytest.raises(ValueError, match="polarization"):
        billiard.set_wall_law(ps.Dielectric(2, "s"))


def test_the_long_axis_of_the_stadium_is_unstable():
    orbit = ps.Billiard(ps.Shape.stadium(1, 2)).periodic_orbit((0, 0.01), (2, 0), 2)
    assert (orbit.period, orbit.stability) == (2, "unstable")
    assert (orbit.length, orbit.duration, orbit.trace) == pytest.approx((8, 4, 34))
    assert orbit.lyapunov == pytest.approx(math.log(17 + 12 * math.sqrt(2)) / 4)


def test_a_portrait_has_normals_and_still_unpacks():
    billiard = ps.Billiard(ps.Shape.circle(1))
    billiard.scatter(3)
    portrait = pickle.loads(pickle.dumps(billiard.phase_portrait(5)))
    _, s, _, _ = portrait
    assert portrait.normal == pytest.approx(-np.stack([np.cos(s), np.sin(s)], axis=-1))


@pytest.fixture
def ax():
    figure, axes = plt.subplots()
    yield axes
    plt.close(figure)


def length_of(points):
    return np.hypot(*np.diff(points, axis=0).T).sum()


@pytest.mark.parametrize("field", [0, 0.3])
@pytest.mark.parametrize("duration", [0.5, 3])
def test_a_picture_has_the_last_flight(ax, field, duration):
    billiard = ps.Billiard(ps.Shape.stadium(1, 2), magnetic_field=field)
    line = ps.plot.orbit(billiard, billiard.trace((0, 0), (0.6, 0.8), duration=duration), ax)
    assert length_of(line.get_xydata()) == pytest.approx(duration, rel=1e-4)


def test_a_picture_marks_holes_and_absorbing_walls(ax):
    billiard = ps.Billiard(ps.Shape.stadium(1, 2))
    billiard.add_hole((0.3, -1), 0.25)
    billiard.set_wall_law("absorbing", wall=2)
    ps.plot.orbit(billiard, billiard.trace((0, 0), (1, 0), 1), ax)
    (marks,) = ax.collections
    assert sum(map(length_of, marks.get_segments())) == pytest.approx(2.25)


def test_a_portrait_marks_the_joints(ax):
    billiard = ps.Billiard(ps.Shape.stadium(1, 2))
    billiard.scatter(1)
    ps.plot.phase_portrait(billiard.phase_portrait(5), ax)
    places = [segment[0, 0] for segment in ax.collections[-1].get_segments()]
    assert places == pytest.approx([2, 2 + math.pi, 4 + math.pi])

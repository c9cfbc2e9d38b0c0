"""Viscosity, mallets, free and absorbing rims, varying drag, and heights between steps."""

import copy
import pickle

import numpy as np
import pytest

import physsim as ps

SQUARE = ps.Shape.rectangle(0, 0, 1, 1)


def lowest_mode(x, y):
    return np.sin(np.pi * x) * np.sin(np.pi * y)


def test_a_mode_takes_its_decay_time():
    drum = ps.Membrane(SQUARE, 1 / 24)
    drum.set_decay_times((np.sqrt(0.5), 30), (4, 2))
    assert drum.viscosity > 0
    drum.height = lowest_mode
    start = drum.energy
    drum.advance(30)
    assert 10 * np.log10(drum.energy / start) == pytest.approx(-60, abs=0.3)


def test_a_mallet_rebounds_and_can_be_thrown_again():
    drum = ps.Membrane(SQUARE, 1 / 16)
    stick = drum.add_mallet((0.4, 0.5), mass=0.1, stiffness=1e4, radius=0.2, velocity=-1)
    assert (stick.mass, stick.stiffness, stick.exponent, stick.kind) == (0.1, 1e4, 1.5, "mallet")
    forces = drum.record(stick, 100)
    assert min(stick.velocity, stick.height) > 0
    assert stick.force == 0
    assert -forces.sum() * drum.dt == pytest.approx(0.1 * (stick.velocity + 1))
    assert drum.energy + stick.energy == pytest.approx(0.05, rel=1e-12)
    stick.throw(-2, height=0.3, position=(0.7, 0.2))
    assert (stick.velocity, stick.height, stick.position) == (-2, 0.3, (0.7, 0.2))
    assert drum.attachments == [stick]
    with pytest.raises(AttributeError):
        stick.speed = 1


def test_walls_that_are_not_named_stay_fixed():
    drum = ps.Membrane(SQUARE, 1 / 16, gravity=1, drag=4, rim={0: "free", 2: "free"})
    drum.advance(20)
    assert drum.sample(0.25, [0, 0.5, 1]) == pytest.approx(-0.25 * 0.75 / 2)
    assert drum.sag() == pytest.approx(drum.height)
    assert drum.rim == {0: "free", 2: "free"}
    with pytest.raises(TypeError):  # it would change only a copy
        drum.rim[1] = "free"


def test_a_free_disc_has_modes_and_no_sag():
    pond = ps.Membrane(ps.Shape.circle(1), 1 / 16, gravity=1, rim="free")
    expected = [0, 1.84118378, 1.84118378, 3.05423693, 3.05423693, 3.83170597]
    assert pond.modes(6).omega == pytest.approx(expected, rel=4.4e-3, abs=1e-6)
    with pytest.raises(ValueError, match="free"):
        pond.sag()


@pytest.mark.parametrize("rim", ["loose", {4: "free"}, {0: "open"}, {-1: "free"}, ["free"], None])
def test_a_bad_rim_is_refused(rim):
    with pytest.raises(ps.ArgumentError, match="rim"):
        ps.Membrane(SQUARE, 0.25, rim=rim)


def test_drag_may_be_a_function_or_an_array():
    drum = ps.Membrane(SQUARE, 1 / 8, drag=lambda x, y: 8 * x)
    assert drum.drag == 7
    assert drum.drag_map[3] == pytest.approx([*range(8), 0])
    with pytest.raises(ValueError, match="not negative"):
        drum.drag = -drum.drag_map
    drum.drag = 2
    assert np.all(drum.drag_map[drum.inside] == 2)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_has_the_rim_the_losses_and_the_mallets(duplicate):
    drum = ps.Membrane(SQUARE, 0.07, drag=np.hypot, viscosity=1e-3, rim={1: "absorbing", 2: "free"})
    stick = drum.add_mallet((0.5, 0.5), 1, 100, radius=0.2, velocity=-1)
    drum.step(5)
    twin, other = duplicate((drum, stick))
    for each in (drum, twin):
        each.step(50)
    assert twin.checkpoint() == drum.checkpoint()
    assert other.velocity == stick.velocity > -1


def test_heights_are_read_between_steps():
    drum = ps.Membrane(SQUARE, 1 / 32)
    drum.height = lowest_mode
    drum.advance(0.345)
    exact = np.cos(np.sqrt(2) * np.pi * 0.345)
    assert abs(drum.sample(0.5, 0.5) - exact) > 0.01
    assert drum.sample(0.5, 0.5, time=0.345) == pytest.approx(exact, abs=1e-4)
    assert drum.height_at(0.345)[16, 16] == drum.sample(0.5, 0.5, time=0.345)

"""The Python Membrane, against closed forms and scipy."""

import numpy as np
import pytest
from scipy import sparse, special
from scipy.sparse.linalg import eigsh, spsolve

import physsim as ps

SQUARE = ps.Shape.rectangle(0, 0, 1, 1)
DISC = ps.Shape.circle(1)


def lowest_mode(x, y):
    return np.sin(np.pi * x) * np.sin(np.pi * y)


def test_the_first_program(tmp_path):
    drum = ps.Membrane(ps.Shape.stadium(radius=1, length=2), spacing=1 / 64, gravity=1, drag=3)
    drum.add_floor(-0.1)
    drum.advance(2.0)
    drum.step(100)
    assert drum.height.shape == (len(drum.y), len(drum.x)) == (129, 257)
    assert drum.sample(0, 0) == drum.height[64, 128] == drum.height.min() == -0.1
    assert drum.time == pytest.approx(2 + 100 * drum.dt, abs=drum.dt)
    assert drum.modes(2).omega ** 2 == pytest.approx([3.18918, 5.32124], rel=2e-4)
    drum.save(tmp_path / "drum.ckpt")
    saved = drum.height
    drum.reset()
    assert (drum.time, drum.steps, drum.height.any()) == (0, 0, False)
    drum.restore(tmp_path / "drum.ckpt")
    assert np.array_equal(drum.height, saved)


@pytest.mark.parametrize(
    ("damping", "expected"), [("backward", -0.2884772978904), ("centered", -0.2811223643884)]
)
def test_a_damped_mode_follows_its_recurrence(damping, expected):
    drum = ps.Membrane(SQUARE, 1 / 32, tension=3, density=3, drag=3, dt=0.02, damping=damping)
    drum.height = lowest_mode
    drum.advance(2)
    assert drum.sample(0.5, 0.5) == pytest.approx(expected, abs=1e-12)
    assert (drum.tension, drum.density, drum.drag, drum.gravity) == ((3, 3), 3, 3, 0)
    assert (drum.damping, drum.steps) == (damping, 100)


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", 1e-9), (np.float32, 1e-4)])
def test_the_four_rod_scene(dtype, tolerance):
    square = ps.Shape.rectangle(0, 0, 99, 99)
    drum = ps.Membrane(square, 1, 20, 5, 0.25, 0.02, dt=0.1, dtype=dtype, damping="backward")
    rods = [
        drum.add_rod((25, 25), ps.Sinusoid(6, 1)),
        drum.add_rod((75, 75), lambda t: -8 * np.cos(0.7 * t)),
        drum.add_rod((55, 45), ps.Sinusoid(-8, 0.2, phase=np.pi / 2)),
        drum.add_rod((48, 52), lambda t: 10 * np.cos(0.6 * t), pushes="down"),
    ]
    drum.previous_height = 0
    forces = drum.record(rods, 1000)
    assert drum.height[70, 30] == pytest.approx(-1.181602720486, abs=tolerance)
    assert np.count_nonzero(forces, axis=0).tolist() == [475, 466, 538, 382]
    assert [rod.impulse for rod in rods] == pytest.approx(0.1 * forces.sum(axis=0))
    assert [rod.force for rod in rods] == forces[-1].tolist()


def test_modes_and_sag_agree_with_scipy_on_the_exported_matrices():
    shape = ps.Shape.ellipse(1.5, 1) - ps.Shape.circle(0.3, (0.4, 0.1))
    drum = ps.Membrane(shape, 1 / 20, tension=(1, 2), density=lambda x, y: 2 + x, gravity=3)
    matrices, modes = drum.matrices(), drum.modes(12)
    stiffness, inside = matrices.stiffness.tocsc(), drum.inside
    assert (stiffness != stiffness.T).nnz == 0
    assert matrices.node_map[inside].tolist() == list(range(drum.free_nodes))
    values, vectors = eigsh(stiffness, 12, sparse.diags_array(matrices.masses), sigma=0)
    assert modes.omega**2 == pytest.approx(values, rel=1e-11)
    assert np.abs(modes.shapes[:, inside]) == pytest.approx(np.abs(vectors.T), abs=1e-6)
    weights = 3 * drum.density_map[inside] / 20**2
    assert drum.sag()[inside] == pytest.approx(spsolve(stiffness, -weights), abs=1e-12)


def test_a_struck_disc_rings_at_the_bessel_frequencies():
    drum = ps.Membrane(ps.Shape.circle(0.2), 0.005, tension=2000, density=0.25, dtype="float32")
    assert drum.match_sample_rate(22050) == 2
    drum.strike((0, 0), 1e-3, radius=0.04)
    sound = drum.record(drum.add_probe((0.01, 0)), 44100, dtype="float32")
    spectrum = np.abs(np.fft.rfft(sound * np.hanning(len(sound))))
    for zero in special.jn_zeros(0, 3):
        pitch = zero * np.sqrt(2000 / 0.25) / (2 * np.pi * 0.2)
        low = round(0.8 * pitch)
        assert low + spectrum[low : round(1.2 * pitch)].argmax() == pytest.approx(pitch, abs=1.5)


def test_an_input_sample_is_an_impulse():
    struck, driven = (ps.Membrane(DISC, 1 / 8) for _ in range(2))
    struck.strike((0.3, 0.1), 5 * struck.dt, radius=0.4)
    expected = struck.record(struck.add_probe((0, 0.5)), 50)
    force = driven.add_force((0.3, 0.1), radius=0.4)
    found = driven.record([driven.add_probe((0, 0.5))], 50, inputs={force: [5] + [0] * 49})
    assert found[:, 0] == pytest.approx(expected, abs=1e-14)
    assert np.abs(expected).max() > 0.1


def test_a_pluck_keeps_its_energy():
    drum = ps.Membrane(DISC, 1 / 16)
    drum.pluck((0.25, 0), 0.1, radius=0.3)
    assert drum.sample(0.25, 0) == pytest.approx(0.1)
    assert not drum.velocity.any()
    energy = drum.energy
    drum.step(1000)
    assert drum.energy == pytest.approx(energy, rel=1e-12)
    assert energy > 0.01


def test_profiles_may_be_functions_arrays_or_numbers():
    drum = ps.Membrane(SQUARE, 1 / 16)
    values = lowest_mode(*np.meshgrid(drum.x, drum.y))
    drum.add_pressure(1, lowest_mode)
    drum.add_pressure(lambda t: 2, values)
    drum.add_pressure(-4, 0.5)
    drum.add_pressure(ps.Sinusoid(1, 1, offset=2))
    eigenvalue = 8 * (16 * np.sin(np.pi / 32)) ** 2
    assert drum.sag() == pytest.approx(3 * values / eigenvalue, abs=1e-14)


def test_a_relief_is_not_transposed():
    drum = ps.Membrane(ps.Shape.rectangle(-1, 2, 1, 3), 1 / 8)
    relief = np.add.outer(3 * drum.y, drum.x)
    drum.add_ceiling(-20, relief)
    drum.step()
    assert np.array_equal(drum.height, np.where(drum.inside, relief - 20, 0))

"""Ensembles: input, interruption, pickling, and running on other processes."""

import copy
import gc
import math
import os
import pickle
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import physsim as ps
from physsim import Billiard, Fate, Shape

ROOT = Path(__file__).resolve().parents[2]
SQUARE = Shape.rectangle(-1, -1, 1, 1)


def squircle(x, y):
    return 1 - x**4 - y**4


def jitter(impact):
    normal = impact.normal
    return normal + (impact.random[0] - 0.5) * np.array([normal[1], -normal[0]])


def rough_table():
    billiard = Billiard(Shape.sinai(), magnetic_field=0.3)
    billiard.set_wall_law("diffuse")
    billiard.set_wall_law(jitter, wall=4)
    billiard.set_wall_law("mirror", wall=1)
    billiard.add_hole((0, -1), 0.1)
    billiard.seed = 5
    return billiard


def assert_same_ensemble(first, second):
    np.testing.assert_array_equal(first.particles, second.particles)
    np.testing.assert_array_equal(first.collisions, second.collisions)
    np.testing.assert_array_equal(first.fates, second.fates)


def test_particles_fly_stop_and_are_counted():
    billiard = Billiard(SQUARE)
    billiard.set_wall_law("absorbing", wall=2)
    billiard.particles = [(0, 0, 1, 0), (0, 0, 0, -1)]
    billiard.advance(4.5)
    assert billiard.particles.tolist() == [[0.5, 0, 1, 0], [0, 1, 0, 1]]
    assert billiard.collisions.tolist() == [2, 2]
    assert np.array(billiard.fates).tolist() == [[0, Fate.ABSORBED], [math.inf, 3], [-1, 2]]
    assert billiard.counters == {"collisions": 4, "flying": 1, "absorbed": 1, "stuck": 0, "lost": 0}

    billiard.set_range(1, (0, 0, -1, 0))
    billiard.set_time(0)
    billiard.advance(0.25)
    assert billiard.get_range(0, 2).tolist() == [[0.75, 0, 1, 0], [-0.25, 0, -1, 0]]
    with pytest.raises(ValueError, match="read-only"):
        billiard.particles[0, 0] = 0
    with pytest.raises(ps.ArgumentError, match="of 2 particles"):
        billiard.get_range(1, 10**15)


def test_any_layout_of_input_gives_the_same_particles():
    rows = np.array([(0.5, 0, 1, 2), (0, 0.25, -1, 0)])
    billiard = Billiard(SQUARE)
    for given in (rows.astype(np.float32), np.asfortranarray(rows), np.repeat(rows, 2, 0)[::2]):
        billiard.particles = given
        np.testing.assert_array_equal(billiard.particles, rows)
    with pytest.raises(ps.ArgumentError, match=r"\(n, 4\), not \(4, 2\)"):
        billiard.particles = rows.T


def test_a_refused_scatter_keeps_the_seed_and_the_particles():
    billiard = Billiard(SQUARE)
    billiard.scatter(10, seed=3, speed=2)
    with pytest.raises(ps.LimitError):
        billiard.scatter(2**40, seed=4)
    assert (billiard.seed, billiard.count) == (3, 10)
    assert np.hypot(*billiard.particles[:, 2:].T) == pytest.approx(2, abs=1e-15)


@pytest.mark.parametrize(
    "work",
    [
        lambda b: b.advance(1e12),
        lambda b: b.lyapunov(duration=1e12),
        lambda b: b.occupancy(1e10),
        lambda b: b.section((0, 5), (1, 0), 1, 1e12),
        lambda b: b.diffusion(1, 1e12),
        lambda b: b.trace_frames((0, 0), (1, 0.3), 1e11, 3),
    ],
)
def test_ctrl_c_stops_long_work_and_leaves_the_billiard_usable(work):
    billiard = Billiard(Shape.stadium(), threads=2)
    billiard.scatter(100)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work(billiard)
    billiard.advance(billiard.time + 1)
    assert billiard.shape.contains(billiard.particles[:, :2]).all()


def test_a_billiard_outlives_its_shape_and_its_callbacks():
    billiard = Billiard(Shape.implicit(lambda x, y: squircle(x, y), (-1, -1, 1, 1)))
    billiard.set_wall_law(lambda impact: -impact.velocity)
    gc.collect()
    assert billiard.trace((0, 0), (1, 0), 2).t == pytest.approx([0, 1, 3], abs=1e-12)
    billiard.close()
    assert repr(billiard) == "<Billiard: closed>"
    for action in (lambda: billiard.advance(1), lambda: billiard.lyapunov(1)):
        with pytest.raises(ps.ArgumentError, match="closed"):
            action()


def test_pickles_copies_and_files_continue_with_the_same_bits(tmp_path):
    billiard, restored = rough_table(), rough_table()
    billiard.scatter(50, seed=9)
    billiard.advance(7)
    billiard.save(tmp_path / "state")
    restored.restore(tmp_path / "state")
    twins = [pickle.loads(pickle.dumps(billiard)), copy.deepcopy(billiard), restored]
    billiard.advance(40)
    for twin in twins:
        assert (twin.time, twin.seed) == (7, 9)
        twin.advance(40)
        assert_same_ensemble(twin, billiard)


def test_an_executor_gives_the_bits_of_one_process(executor):
    billiard, reports = rough_table(), []
    billiard.set_time(2)
    billiard.first_index = 1000
    spread = ps.advance_ensemble(executor, billiard, 101, 30, parts=7, progress=reports.append)
    assert reports[-1] == 1
    assert billiard.count == 0
    billiard.scatter(101)
    billiard.advance(30)
    assert_same_ensemble(spread, billiard)
    assert 0 < billiard.counters["absorbed"] < 101


def exponents(part):
    return part.lyapunov(collisions=20).each


def test_an_executor_measures_given_or_drawn_starts(executor):
    billiard = Billiard(Shape.implicit(squircle, (-1, -1, 1, 1)))
    beam = partial(Billiard.scatter_beam, position=(0, 0), velocity=(1, 0), spread=3)
    beam(billiard, 6)
    for starts in (billiard.particles, 6):
        parts = ps.map_ensemble(executor, exponents, billiard, starts, scatter=beam, parts=3)
        np.testing.assert_array_equal(np.concatenate(parts), exponents(billiard))


def test_a_workers_failure_reaches_the_caller(executor):
    with pytest.raises(ps.ArgumentError, match="outside"):
        ps.advance_ensemble(executor, Billiard(SQUARE), [(0, 0, 1, 0), (5, 0, 1, 0)], 1)


def test_an_ensemble_may_have_fewer_particles_than_parts():
    with ThreadPoolExecutor(2) as threads:
        for count in (0, 1):
            result = ps.advance_ensemble(threads, Billiard(SQUARE), count, 1, parts=5)
            assert result.particles.shape == (count, 4)


@pytest.mark.skipif(not (shutil.which("mpicc") and shutil.which("mpiexec")), reason="needs MPI")
def test_two_mpi_ranks_give_the_bits_of_one_process(tmp_path):
    library = Path(ps._library.library._name).resolve()
    sources = [ROOT / "examples/billiard_mpi.c", f"-I{ROOT / 'include'}"]
    linking = [library, f"-Wl,-rpath,{library.parent}"]
    subprocess.run(["mpicc", *sources, *linking, "-o", tmp_path / "ranks"], check=True)
    # MPICH's ranks then talk through shared memory and loopback alone.
    local = {"UCX_TLS": "self,sm", "HYDRA_IFACE": "lo", "HYDRA_LAUNCHER": "fork"}
    run = subprocess.run(
        ["mpiexec", "-n", "2", "./ranks"],
        cwd=tmp_path,
        env=os.environ | local,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "on 2 ranks" in run.stdout, run.stderr

    billiard = Billiard(Shape.sinai())
    billiard.set_wall_law("diffuse", wall=4)
    billiard.scatter(10_001, seed=1)
    billiard.advance(100)
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "billiard_mpi.txt"), billiard.particles)

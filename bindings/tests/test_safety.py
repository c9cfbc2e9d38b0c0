"""Nothing that a Python program does to a simulator may crash it or leave it unusable."""

import gc
import multiprocessing
import os
import pickle
import resource
import signal
import sys
import threading
import traceback
import zlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import physsim as ps

FOREVER = 1e7


class Hook:
    """Runs `action`, if one is set, from inside a simulator's callbacks."""

    action = None

    def __call__(self):
        if self.action:
            self.action()

    def reflect(self, impact):
        self()
        return impact.velocity - 2 * (impact.velocity @ impact.normal) * impact.normal

    def rotation(self, t, y):
        self()
        return [y[1], -y[0]]

    def height(self, t):
        self()
        return 0.1 * np.sin(t)


def billiard(hook=None, threads=1):
    simulator = ps.Billiard(ps.Shape.stadium(1, 2), threads=threads)
    if hook:
        simulator.set_wall_law(hook.reflect)
    simulator.scatter(20 if hook else 5000, seed=1)
    return simulator


def ode(hook=None, threads=1):
    return ps.ODE((hook or Hook()).rotation, [1, 0], threads=threads, step_limit=10**12)


def membrane(hook=None, threads=1):
    simulator = ps.Membrane(ps.Shape.circle(1), spacing=1 / 100, gravity=1, threads=threads)
    simulator.add_rod((0, 0), height=hook.height if hook else 0.1)
    return simulator


def state_of(simulator):
    name = {ps.Billiard: "particles", ps.ODE: "state", ps.Membrane: "height"}[type(simulator)]
    return getattr(simulator, name)


def state_at(simulator, t):
    simulator.advance(t)
    return state_of(simulator)


@pytest.fixture(params=[billiard, ode, membrane])
def make(request):
    return request.param


@pytest.mark.parametrize("threads", [1, 2])
def test_a_callbacks_exception_arrives_with_its_traceback_and_the_run_resumes(make, threads):
    hook = Hook()
    simulator = make(hook, threads)
    hook.action = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError) as caught:
        simulator.advance(3)
    assert traceback.extract_tb(caught.tb)[-1].name == "<lambda>"
    hook.action = None
    np.testing.assert_array_equal(state_at(simulator, 3), state_at(make(Hook()), 3))


@pytest.mark.parametrize("action", [lambda s: s.close(), lambda s: s.advance(9), state_of])
def test_a_callback_cannot_enter_its_own_simulator(make, action):
    hook = Hook()
    simulator = make(hook)
    hook.action = lambda: action(simulator)
    with pytest.raises(ps.BusyError):
        simulator.advance(3)
    assert not simulator.closed


def test_a_busy_simulator_has_a_repr(make):
    hook = Hook()
    simulator, seen = make(hook), set()
    hook.action = lambda: seen.add(repr(simulator))
    simulator.advance(0.5)
    assert ["busy" in text for text in seen] == [True]


def test_a_second_thread_is_refused(make):
    hook = Hook()
    simulator = make(hook)
    refusals = []
    with ThreadPoolExecutor(1) as other:

        def close_from_elsewhere():
            hook.action = None
            refusals.append(other.submit(simulator.close).exception())

        hook.action = close_from_elsewhere
        simulator.advance(3)
    assert [type(refusal) for refusal in refusals] == [ps.BusyError]


@pytest.mark.parametrize("hook", [None, Hook()], ids=["plain", "with callbacks"])
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_an_endless_run_and_leaves_it_usable(make, hook, threads):
    simulator = make(hook, threads)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer = threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012 - it may arrive in either line
            timer.start()
            simulator.advance(FOREVER)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)
    end = simulator.time + 0.1
    np.testing.assert_allclose(state_at(simulator, end), state_at(make(hook), end), atol=1e-3)


def test_arrays_outlive_a_closed_simulator_which_refuses_calls(make):
    with make() as simulator:
        state = state_at(simulator, 1)
        copy = state.copy()
    simulator.close()
    state_at(make(), 2)  # reuses the freed memory
    np.testing.assert_array_equal(state, copy)
    with pytest.raises(ps.ArgumentError, match="closed"):
        simulator.advance(2)
    assert "closed" in repr(simulator)


def test_callbacks_live_as_long_as_the_simulator_and_a_cycle_is_collected(make):
    hook = Hook()
    simulator = hook.owner = make(hook)
    handle = simulator._handle
    del hook
    gc.collect()
    simulator.advance(1)
    del simulator
    gc.collect()
    assert not handle


@pytest.mark.parametrize(
    ("make", "use"), [(ps.Shape.circle, lambda shape: shape.bounds), (billiard, state_of)]
)
def test_a_del_in_the_same_garbage_cannot_reach_freed_memory(make, use):
    class Owner:
        def __del__(self):
            survivors.append(self.owned)

    owner, survivors = Owner(), []
    owner.owned, owner.cycle = make(), owner
    del owner
    gc.collect()
    with pytest.raises(ps.ArgumentError, match=r"closed|NULL"):
        use(survivors[0])


def test_a_pickle_continues_with_the_same_bits(make):
    simulator = make(Hook(), threads=2)
    simulator.advance(1)
    twin = pickle.loads(pickle.dumps(simulator))
    np.testing.assert_array_equal(state_at(twin, 2), state_at(simulator, 2))


def test_a_forked_child_continues_a_threaded_run(make):
    simulator = make(threads=2)
    simulator.advance(1)
    context = multiprocessing.get_context("fork")
    queue = context.Queue()
    child = context.Process(target=lambda: queue.put(state_at(simulator, 2)))
    child.start()
    np.testing.assert_array_equal(queue.get(timeout=60), state_at(simulator, 2))
    child.join()


def test_a_checkpoint_file_has_the_documented_envelope_and_restores(make, tmp_path):
    simulator, twin, path = make(), make(), tmp_path / "run.ckpt"
    simulator.advance(1)
    simulator.save(path)
    data = path.read_bytes()
    assert data[:12] == b"\x89PHYSSIM\1\0\0\0"
    assert int.from_bytes(data[-4:], "little") == zlib.crc32(data[:-4])
    with pytest.raises(ps.CheckpointError, match="truncated"):
        twin.restore(data[:-1])
    twin.restore(path)
    np.testing.assert_array_equal(state_at(twin, 2), state_at(simulator, 2))


@pytest.mark.parametrize("platform", [sys.platform, "win32"])
def test_a_full_disk_keeps_the_old_checkpoint(tmp_path, monkeypatch, platform):
    monkeypatch.setattr("physsim._files.sys", SimpleNamespace(platform=platform))
    path = tmp_path / "run.ckpt"
    path.write_bytes(b"old")
    simulator = membrane()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            simulator.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"
    simulator.save(path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], simulator.checkpoint())


def test_killed_saves_leave_one_temporary_file_which_the_next_save_takes_over(tmp_path):
    def killed_while_saving():
        os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)
        membrane().save(path)

    path = tmp_path / "run.ckpt"
    path.write_bytes(b"old")
    path.chmod(0o440)
    for _ in range(3):
        child = multiprocessing.get_context("fork").Process(target=killed_while_saving)
        child.start()
        child.join()
        assert child.exitcode == -signal.SIGKILL
    assert path.read_bytes() == b"old"
    assert len(list(tmp_path.iterdir())) == 2
    ode().save(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == ode().checkpoint()
    assert path.stat().st_mode & 0o777 == 0o440


def test_saves_to_one_path_take_turns(tmp_path):
    def save_and_read(size):
        ps.ODE(Hook().rotation, np.ones(size)).save(path)
        return path.read_bytes()

    path, sizes = tmp_path / "run.ckpt", range(1, 4000, 200)
    whole = {ps.ODE(Hook().rotation, np.ones(size)).checkpoint() for size in sizes}
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(save_and_read, sizes)) <= whole
    assert list(tmp_path.iterdir()) == [path]


def test_progress_shows_a_bar_or_calls_a_function(make, capsys):
    make().advance(2, progress=True)
    assert "100%" in capsys.readouterr().err

    def give_up(fraction):
        raise TimeoutError(fraction)

    with pytest.raises(TimeoutError) as caught:
        make().advance(FOREVER, progress=give_up)
    assert 0 <= caught.value.args[0] < 1

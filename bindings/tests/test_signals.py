"""The exception of any signal handler reaches the caller, whenever the signal comes."""

import ctypes
import faulthandler
import gc
import inspect
import itertools
import math
import operator
import os
import random
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import physsim as ps
from physsim._declarations import _converters
from physsim._library import library

LIBC = ctypes.CDLL(None)
BOUNDS = (-1, -1, 1, 1)
FOREVER = 1e7
SPRING = "x' = v; v' = -x"

PYTHON = SimpleNamespace(
    squircle=lambda x, y: 1 - x**4 - y**4,
    reverse=lambda impact: -impact.velocity,
    sine=math.sin,
    rotation=lambda t, y: [y[1], -y[0]],
)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path = tmp_path_factory.mktemp("callbacks") / "callbacks.so"
    source = Path(__file__).with_name("callbacks.c")
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", path, "-lm"], check=True)
    loaded, double, pointer = ctypes.CDLL(path), ctypes.c_double, ctypes.c_void_p
    counts = ctypes.c_uint64, ctypes.c_int64, ctypes.c_size_t
    return SimpleNamespace(
        squircle=ctypes.CFUNCTYPE(double, double, double, pointer)(("squircle", loaded)),
        reverse=ctypes.CFUNCTYPE(ctypes.c_int, *counts, *[pointer] * 3)(("reverse", loaded)),
        sine=ctypes.CFUNCTYPE(double, double, pointer)(("sine", loaded)),
        rotation=ctypes.CFUNCTYPE(ctypes.c_int, double, *[pointer] * 3)(("rotation", loaded)),
    )


@pytest.fixture
def handle():
    """Makes a signal raise an exception, until the test is over. Returns a list of its arrivals."""

    def install(number, exception):
        def handler(*_):
            arrivals.append(number)
            raise exception

        arrivals = []
        before.setdefault(number, signal.signal(number, handler))
        return arrivals

    before = {}
    gc.disable()  # Python drops an exception that is raised within another package's finalizer
    yield install
    signal.setitimer(signal.ITIMER_REAL, 0)
    gc.enable()
    for number, handler in before.items():
        signal.signal(number, handler)


def billiard(functions, threads=1):
    simulator = ps.Billiard(ps.Shape.implicit(functions.squircle, BOUNDS), threads=threads)
    simulator.set_wall_law(functions.reverse)
    simulator.scatter(16, seed=1)
    return simulator


def chaotic():
    simulator = ps.Billiard(ps.Shape.stadium())
    simulator.scatter(100, seed=1)
    return simulator


def ode(functions, threads=1):
    return ps.ODE(functions.rotation, [1, 0], threads=threads, rtol=1e-10, step_limit=10**12)


def membrane(functions, threads=1):
    simulator = ps.Membrane(ps.Shape.circle(1), 1 / 30, gravity=1, threads=threads)
    simulator.add_rod((0, 0), functions.sine)
    return simulator


def particles_keep_their_speed(simulator):
    simulator.advance(simulator.time + 0.1)
    np.testing.assert_allclose(np.hypot(*simulator.particles[:, 2:].T), 1, rtol=1e-9)


def state_is_on_the_circle(simulator):
    t = simulator.time + 0.1
    simulator.advance(t)
    np.testing.assert_allclose(simulator.state, [np.cos(t), -np.sin(t)], atol=1e-8 * (1 + t))


def rod_follows_its_signal(simulator):
    simulator.step(3)
    assert np.isfinite(simulator.energy)
    assert simulator.attachments[0].value == pytest.approx(math.sin(simulator.time))


GOES_ON = {
    billiard: particles_keep_their_speed,
    ode: state_is_on_the_circle,
    membrane: rod_follows_its_signal,
}

# Calls that would take hours, and so must not return.
ENDLESS = {
    "billiard": (billiard, lambda b, f: b.advance(FOREVER)),
    "billiard on threads": (partial(billiard, threads=2), lambda b, f: b.advance(FOREVER)),
    "ode": (ode, lambda o, f: o.advance(FOREVER)),
    "solve": (ode, lambda o, f: o.solve([FOREVER])),
    "record": (ode, lambda o, f: o.record(FOREVER)),
    "sweep": (partial(ode, threads=2), lambda o, f: o.sweep([FOREVER], np.eye(2))),
    "solve_ivp": (ode, lambda o, f: ps.solve_ivp(f.rotation, (0, 1e9), [1, 0], step_limit=10**12)),
    "lanes": (ode, lambda o, f: ps.ODE(SPRING, [1, 0], step_limit=10**12).sweep([1e9], np.eye(2))),
    "sensitivities": (ode, lambda o, f: o.sensitivities([FOREVER], by="y0")),
    "membrane": (membrane, lambda m, f: m.advance(FOREVER)),
}

# Calls that are made again and again, so that the signal may fall anywhere in or between them.
REPEATED = {
    "shape": (ode, lambda o, f: ps.Shape.implicit(f.squircle, BOUNDS).contains(np.zeros((9, 2)))),
    "constructors": (ode, lambda o, f: (ps.Billiard(ps.Shape.circle(1)), ode(f))),
    "trace": (billiard, lambda b, f: b.trace((0, 0), (1, 0.3), 20)),
    "lyapunov": (ode, lambda o, f: chaotic().lyapunov(5)),
    "time": (ode, lambda o, f: o.time),
    "step": (ode, lambda o, f: o.step(FOREVER)),
    "short solve_ivp": (ode, lambda o, f: ps.solve_ivp(f.rotation, (0, 1), [1, 0])),
    "checkpoint": (membrane, lambda m, f: m.restore(m.checkpoint())),
    "spectrum": (ode, lambda o, f: ps.spectrum(ps.Shape.ellipse(1, 0.7), count=20)),
    "modes": (membrane, lambda m, f: m.modes(4)),
    "follow": (membrane, lambda m, f: m.attachments[0].follow(f.sine)),
}


@pytest.mark.parametrize("kind", ["python", "compiled"])
@pytest.mark.parametrize("name", ENDLESS | REPEATED)
def test_a_signal_at_a_random_moment_ends_the_call_and_the_run_goes_on(
    name, kind, compiled, handle
):
    functions = compiled if kind == "compiled" else PYTHON
    make, action = (ENDLESS | REPEATED)[name]
    simulator, draws = make(functions), random.Random(name + kind)
    for _ in range(int(os.environ.get("PHYSSIM_TEST_SIGNALS", 4))):
        sent = draws.choice([KeyboardInterrupt, SystemExit, TimeoutError, ValueError])()
        arrivals = handle(signal.SIGALRM, sent)
        with pytest.raises(type(sent)) as caught:  # noqa: PT012 - it may arrive in any line
            signal.setitimer(signal.ITIMER_REAL, 10 ** draws.uniform(-4.5, -2))
            action(simulator, functions)
            while name in REPEATED and not arrivals:
                action(simulator, functions)
        assert caught.value is sent
        GOES_ON[getattr(make, "func", make)](simulator)


def send_as_c_starts(monkeypatch, name, *numbers):
    """No Python code runs between the signals and the C function's first callback."""
    function = getattr(library, name)
    sends = [partial(LIBC["raise"], number) for number in numbers]
    monkeypatch.setattr(
        library, name, lambda *a: [*map(operator.call, [*sends, partial(function, *a)])][-1]
    )


def test_two_signals_at_once_both_arrive(handle, monkeypatch):
    simulator = ode(PYTHON)
    handle(signal.SIGALRM, TimeoutError)
    handle(signal.SIGTERM, SystemExit)
    send_as_c_starts(monkeypatch, "ps_ode_advance", signal.SIGALRM, signal.SIGTERM)
    with pytest.raises((TimeoutError, SystemExit)) as caught:
        simulator.advance(FOREVER)
    monkeypatch.undo()
    assert {caught.type, type(caught.value.__context__)} == {TimeoutError, SystemExit}
    state_is_on_the_circle(simulator)


def first_call_of_a_c_function():
    _converters.cache_clear()
    assert ps.Shape.rectangle(0, 0, 1, 2).bounds == (0, 0, 1, 2)


@pytest.mark.parametrize(
    "action",
    [first_call_of_a_c_function, lambda: chaotic().lyapunov(1), lambda: chaotic().escape(1)],
)
@pytest.mark.usefixtures("handle")
def test_an_interrupt_at_the_start_of_any_python_function_arrives(action):
    """A handler may run there, and numpy drops the exceptions of some functions that it calls."""

    def interrupt(frame, *_):
        if not frame.f_code.co_flags & inspect.CO_GENERATOR and next(calls) == moment:
            raise KeyboardInterrupt

    tracer = sys.gettrace()
    for moment in itertools.count():
        calls = itertools.count()
        try:
            sys.settrace(interrupt)
            action()
        except KeyboardInterrupt:
            continue
        finally:
            sys.settrace(tracer)
        assert 0 < next(calls) <= moment  # it returned only because it had no such function
        break


def test_a_stop_that_was_not_asked_for_is_an_error(monkeypatch):
    monkeypatch.setattr(library, "ps_membrane_get_sag", lambda *_: 1)  # PS_STOPPED
    with pytest.raises(ps.CallbackError, match="stopped early"):
        membrane(PYTHON).sag()


def test_a_hosts_own_handler_survives_a_call():
    def c_handler():
        action = (ctypes.c_void_p * 32)()
        LIBC.sigaction(signal.SIGINT, None, action)
        return action[0]

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    faulthandler.register(signal.SIGINT, sys.__stderr__, chain=True)
    try:
        hosts = c_handler()
        ode(PYTHON).advance(1)
        assert c_handler() == hosts
    finally:
        faulthandler.unregister(signal.SIGINT)
        signal.signal(signal.SIGINT, before)


def test_a_call_does_not_visit_the_callbacks_that_are_held():
    """If it did, adding n driven rods would take n^2."""

    class Counted(list):
        def __iter__(self):
            next(visits)
            return super().__iter__()

    drum, visits = membrane(PYTHON), itertools.count()
    drum._slots["watched"] = Counted()
    drum.add_rod((0.5, 0), math.sin)
    drum.step(2)
    assert next(visits) == 0

"""Ctrl-C ends any long call, and wherever it falls it leaves C and Python in agreement."""

import ctypes
import itertools
import operator
import os
import pickle
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

import physsim as ps
from physsim._library import library

BOUNDS = (-1, -1, 1, 1)
DISC = ps.Shape.circle(1)
LIBC = ctypes.CDLL(None)


@pytest.fixture(autouse=True)
def usual_handler():
    """A shell ignores SIGINT for the jobs that it starts in the background."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, handler) is signal.default_int_handler


def squircle(x, y):
    return 1 - x**4 - y**4


def c_was_stopped(action, monkeypatch, name):
    """Press Ctrl-C just as the C function `name` starts, and say whether it gave up."""
    function, statuses = getattr(library, name), []

    def interrupted(*arguments):
        steps = partial(LIBC.kill, os.getpid(), signal.SIGINT), partial(function, *arguments)
        statuses.extend(map(operator.call, steps))  # with no Python code in between
        return statuses[-1]

    monkeypatch.setattr(library, name, interrupted)
    with pytest.raises(KeyboardInterrupt):
        action()
    monkeypatch.undo()
    return [library.ps_status_name(status) for status in statuses[1:]] == [b"PS_ECALLBACK"]


def many_discs():
    centers = np.indices((700, 700)).reshape(2, -1).T + 0.5
    return partial(ps.Shape.rectangle(0, 0, 700, 700).with_discs, centers, 0.25)


@pytest.mark.parametrize(
    ("name", "prepare"),
    [
        ("ps_shape_create_regular_polygon", lambda: partial(ps.Shape.regular_polygon, 500_000)),
        ("ps_shape_create_with_discs", many_discs),
        ("ps_membrane_create", lambda: partial(ps.Membrane, ps.Shape.cardioid(), 1 / 2000)),
    ],
)
def test_ctrl_c_stops_a_constructor(name, prepare, monkeypatch):
    """Each would take many times the 20 ms after which C first reports."""
    assert c_was_stopped(prepare(), monkeypatch, name)


def test_ctrl_c_stops_contains_for_a_compiled_boundary(monkeypatch):
    boundary = ctypes.CFUNCTYPE(*[ctypes.c_double] * 3, ctypes.c_void_p)
    shape = ps.Shape.implicit(boundary(lambda x, y, user: squircle(x, y)), BOUNDS)
    points = np.full((2_000_000, 2), 0.3)
    assert c_was_stopped(partial(shape.contains, points), monkeypatch, "ps_shape_contains")
    assert (0.3, 0.3) in shape


def test_ctrl_c_abandons_a_factorisation_and_the_run_resumes():
    """With a constant Jacobian and df/dt = 0, no callback follows f until the step is done."""
    size, presses = 400, [signal.SIGINT]
    slopes = np.full(size, -1.0)

    @ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double, *[ctypes.c_void_p] * 3)
    def at_one(t, y, dydt, user):
        ctypes.memmove(dydt, slopes.ctypes.data, slopes.nbytes)
        if presses:
            time.sleep(0.03)  # so that a report is due
            signal.raise_signal(presses.pop())
        return 0

    options = {"method": "LinearizedEuler", "step": 1, "autonomous": True, "jac": -np.eye(size)}
    solver = ps.ODE(at_one, np.ones(size), **options)
    with pytest.raises(KeyboardInterrupt):
        solver.advance(1)
    assert solver.time == 0
    solver.advance(1)
    np.testing.assert_allclose(solver.state, 0.5, rtol=1e-14)  # 1 / (1 + h)


def test_ctrl_c_ends_a_python_callback_that_would_not_return():
    def asleep(t, y):
        threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
        time.sleep(30)
        woke.append(t)

    woke = []
    with pytest.raises(KeyboardInterrupt):
        ps.solve_ivp(asleep, (0, 1), [1])
    assert not woke


def test_a_billiard_is_made_with_the_threads_callback_in_place(monkeypatch):
    calls = []
    for name in ("ps_set_thread_progress", "ps_billiard_create"):
        function = getattr(library, name)
        monkeypatch.setattr(library, name, lambda *a, f=function: (calls.append(f), f(*a))[1])
    ps.Billiard(DISC)
    assert [function.__name__ for function in calls[:2]] == [
        "ps_set_thread_progress",
        "ps_billiard_create",
    ]


def test_the_threads_callback_is_set_once_for_nested_calls_and_then_removed(monkeypatch):
    function, changes = library.ps_set_thread_progress, []

    def spy(callback, user):
        changes.append((threading.get_ident(), callback is not None))
        return function(callback, user)

    def nesting(x, y):
        if len(changes) == 1:
            ps.Shape.circle(1)
            other.submit(ps.Shape.circle, 1).result()
        return squircle(x, y)

    monkeypatch.setattr(library, "ps_set_thread_progress", spy)
    with ThreadPoolExecutor(1) as other:
        here, there = threading.get_ident(), other.submit(threading.get_ident).result()
        ps.Shape.implicit(nesting, BOUNDS)
    assert changes == [(here, True), (there, True), (there, False), (here, False)]


def interrupt_at(moment, action):
    """Python runs signal handlers as a function starts or returns. Say whether it got that far."""
    countdown = itertools.count(moment, -1)

    def profile(frame, event, _):
        if event in ("call", "c_return") and next(countdown) == 0:
            signal.getsignal(signal.SIGINT)(signal.SIGINT, frame)

    try:
        sys.setprofile(profile)
        action()
        sys.setprofile(None)
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    assert next(countdown) >= 0, "Ctrl-C was lost"
    return False


def slowed(factor, impact):
    return factor * impact.normal


def decay(t, y):
    return -y


def slope(value, t, y):
    return np.full((1, 1), value)


def falls_to(level, t, y):
    return y[0] - level


def ramp(rate, t):
    return rate * t


def billiard():
    simulator = ps.Billiard(DISC)
    simulator.set_wall_law(partial(slowed, 0.9))
    simulator.particles = [0.1, 0.2, 0.6, 0.8]
    return simulator


def ode():
    options = {"jac": partial(slope, -1), "events": ps.Event(partial(falls_to, 0.5), 0, True)}
    return ps.ODE(decay, [1], method="Rodas5P", **options)


def membrane():
    simulator = ps.Membrane(DISC, 0.25)
    simulator.add_force((0, 0), partial(ramp, 1))
    return simulator


CHANGES = {
    "law": (billiard, lambda b: b.set_wall_law(partial(slowed, 0.5))),
    "mirror": (billiard, lambda b: b.set_wall_law("mirror")),
    "gravity": (billiard, lambda b: setattr(b, "gravity", (0, -1))),
    "hole": (billiard, lambda b: b.add_hole((0, 1), 3)),
    "jac": (ode, lambda o: o.configure(jac=partial(slope, -0.9))),
    "events": (ode, lambda o: o.configure(events=ps.Event(partial(falls_to, 0.3), 0, True))),
    "signal": (membrane, lambda m: m.attachments[0].follow(partial(ramp, 2))),
    "addition": (membrane, lambda m: m.add_force((0.3, 0), partial(ramp, 3))),
    "removal": (membrane, lambda m: m.attachments[0].remove()),
}


def outcome(simulator):
    simulator.advance(2)
    name = {ps.Billiard: "particles", ps.ODE: "state", ps.Membrane: "height"}[type(simulator)]
    return getattr(simulator, name).tobytes()


@pytest.mark.parametrize("kind", CHANGES)
def test_an_interrupted_change_is_made_wholly_or_not_at_all(kind):
    """A pickle is built from Python's records, so it shows whether they agree with C."""
    make, change = CHANGES[kind]
    changed = make()
    change(changed)
    possible, seen = {outcome(make()), outcome(changed)}, set()
    for moment in itertools.count():
        simulator = make()
        interrupted = interrupt_at(moment, partial(change, simulator))
        twin = pickle.loads(pickle.dumps(simulator))
        found = outcome(simulator)
        assert found == outcome(twin)
        seen.add(found)
        if not interrupted:
            break
    assert seen == possible


@pytest.mark.parametrize(
    ("prefix", "make"), [("ps_shape", ps.Shape.circle), ("ps_billiard", partial(ps.Billiard, DISC))]
)
def test_an_interrupted_constructor_frees_its_handle(prefix, make, monkeypatch):
    name = "ps_shape_create_circle" if prefix == "ps_shape" else "ps_billiard_create"
    create, destroy, alive = getattr(library, name), getattr(library, f"{prefix}_destroy"), []

    def created(result, *arguments):
        status = create(result, *arguments)
        alive.append(ctypes.cast(result, ctypes.POINTER(ctypes.c_void_p))[0])
        signal.raise_signal(signal.SIGINT)
        return status

    monkeypatch.setattr(library, name, created)
    monkeypatch.setattr(library, f"{prefix}_destroy", lambda h: (alive.remove(h.value), destroy(h)))
    with pytest.raises(KeyboardInterrupt):
        make()
    assert alive == []

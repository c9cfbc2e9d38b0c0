"""Input, errors, callbacks and pickling."""

import copy
import ctypes
import math
import pickle

import numpy as np
import pytest

import physsim as ps

DISC = ps.Shape.circle(1)


def busy_drum(signal=math.sin):
    drum = ps.Membrane(DISC, 1 / 12, (1, 2), lambda x, y: 2 + x, drag=0.2, gravity=1)
    drum.add_probe((0, 0)).remove()
    drum.add_rod((0.3, 0), signal, radius=0.2)
    drum.add_force((-0.4, 0.2), signal)
    drum.add_floor(-0.1, lambda x, y: 0.05 * x)
    drum.step(40)
    return drum


def finish(drum):
    drum.step(60)
    return drum.checkpoint()


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda values: values.astype(np.int16),
        lambda values: values.astype(np.float32),
        lambda values: np.repeat(values, 2, axis=1)[:, ::2],
        lambda values: np.broadcast_to(values, values.shape),
    ],
)
def test_any_kind_of_array_is_accepted(convert):
    drum = ps.Membrane(ps.Shape.rectangle(0, 0, 6, 4), 1)
    values = np.arange(35.0).reshape(5, 7)
    drum.velocity = convert(values)
    assert np.array_equal(drum.velocity, values * drum.inside)
    window = drum.window(slice(1, 3), slice(-3, None), "velocity", np.float32)
    assert (window.dtype, window.tolist()) == (np.float32, [[11, 12, 0], [18, 19, 0]])


def test_samples_broadcast():
    drum = ps.Membrane(DISC, 1 / 8)
    drum.height = lambda x, y: x + 2 * y
    assert drum.sample([0.1, 0.2], [[0], [0.3]]) == pytest.approx(np.array([[1, 2], [7, 8]]) / 10)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda drum: ps.Membrane("disc", 0.1), "must be a Shape"),
        (lambda drum: ps.Membrane(DISC, 3), "too coarse"),
        (lambda drum: ps.Membrane(DISC, 0.1, dtype=int), "float32"),
        (lambda drum: ps.Membrane(DISC, 0.1, dt=1), "the limit is 0.0707"),
        (lambda drum: ps.Membrane(DISC, 0.1, tension=(1, 2, 3)), r"shape \(2,\), not \(3,\)"),
        (lambda drum: ps.Membrane(DISC, 0.1, damping="forward"), "'backward'"),
        (lambda drum: setattr(drum, "height", np.zeros((3, 3))), r"\(25, 25\), not \(3, 3\)"),
        (lambda drum: setattr(drum, "density", lambda x, y: x), "positive"),
        (lambda drum: drum.add_rod((2, 0)), "outside the shape"),
        (lambda drum: drum.add_rod((0, 0), pushes="left"), "'down'"),
        (lambda drum: drum.add_rod((0, 0), "high"), "height"),
        (lambda drum: drum.add_rod((0, 0), ps.Sinusoid(1, math.nan)), "omega is nan"),
        (lambda drum: drum.sample(1, 1), "outside the shape"),
        (lambda drum: drum.step(-1), "steps"),
        (lambda drum: drum.modes(0), "0 modes"),
        (lambda drum: drum.window(slice(0, 4, 2)), "step 1"),
        (lambda drum: drum.record(busy_drum().attachments, 5), "of this membrane"),
        (lambda drum: drum.record([], 5, {drum.attachments[1]: [1, 2]}), r"\(5,\), not \(2,\)"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(action, words):
    drum = busy_drum()
    before = drum.checkpoint()
    with pytest.raises(ps.ArgumentError, match=words):
        action(drum)
    assert drum.checkpoint() == before


def test_writing_into_a_field_is_not_lost_in_silence():
    with pytest.raises(ValueError, match="read-only"):
        busy_drum().height[3, 4] = 1


def test_attachments_are_steered_during_a_run():
    drum = ps.Membrane(DISC, 1 / 8)
    rod = drum.add_rod((0, 0), math.cos, radius=0.1, pushes="both")
    assert (rod.kind, rod.position, rod.radius, rod.value) == ("rod_holding", (0, 0), 0.1, 1)
    drum.set_time(2)
    drum.step()
    assert drum.sample(0, 0) == math.cos(2 + drum.dt)
    rod.move((0.5, 0.25))
    rod.follow(-3)
    drum.step()
    assert drum.sample(0.5, 0.25) == -3
    assert (drum.attachments, repr(rod)) == ([rod], "<Attachment 1: rod_holding at (0.5, 0.25)>")
    rod.remove()
    with pytest.raises(ps.ArgumentError, match="no attachment"):
        rod.follow(math.sin)
    assert "17 x 17 nodes, float64" in repr(drum)


def test_the_step_is_automatic_until_it_is_set():
    drum = ps.Membrane(DISC, 0.1, tension=0.5)
    assert (drum.stability_limit, drum.dt) == pytest.approx((0.1, 0.099))
    drum.dt = 0.08
    with pytest.raises(ps.ArgumentError, match="unstable"):
        drum.tension = 2
    drum.dt = None
    drum.tension = 2
    assert drum.dt == pytest.approx(0.0495)


def test_a_run_continues_after_an_exception_in_a_signal():
    failures = [ZeroDivisionError("mine")]

    def signal(time):
        if time > 4 and failures:
            raise failures.pop()
        return math.sin(time)

    drum, plain = busy_drum(signal), busy_drum()
    with pytest.raises(ZeroDivisionError, match="mine"):
        drum.advance(6)
    assert 4 - drum.dt < drum.time <= 4
    fractions = []
    drum.advance(6, progress=fractions.append)
    plain.advance(6)
    assert drum.checkpoint() == plain.checkpoint()
    assert 0 < fractions[0] < 1


def test_an_overflow_is_an_error():
    drum = ps.Membrane(DISC, 1 / 8, dtype="float32")
    drum.add_force((0, 0), 1e300)
    with pytest.raises(ps.Error, match="no longer finite"):
        drum.step()


def test_compiled_callbacks_give_the_bits_of_python_ones():
    numba = pytest.importorskip("numba")
    scipy = pytest.importorskip("scipy")
    signal = numba.cfunc("float64(float64, voidptr)")(lambda t, _: t / (1 + t))
    expected = finish(busy_drum(lambda t: t / (1 + t)))
    assert finish(busy_drum(signal)) == finish(busy_drum(signal.ctypes)) == expected

    profile = numba.cfunc("float64(float64, float64, CPointer(float64))")(lambda x, y, c: c[0] * x)
    factor = ctypes.c_double(3)
    drum = ps.Membrane(ps.Shape.rectangle(0, 0, 4, 4), 1)
    drum.height = scipy.LowLevelCallable(profile.ctypes, ctypes.c_void_p(ctypes.addressof(factor)))
    assert drum.sample(2.5, 2) == 7.5
    with pytest.raises(ps.ArgumentError, match="signature"):
        drum.add_rod((2, 2), profile)


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda drum: pickle.loads(pickle.dumps(drum))]
)
def test_a_copy_continues_with_the_same_bits(duplicate):
    drum = busy_drum()
    twin, rod = duplicate((drum, drum.attachments[0]))
    assert rod.membrane is twin
    assert finish(twin) == finish(drum)


def test_a_callback_that_a_restore_replaced_does_not_come_back():
    drum = busy_drum(0.05)
    before = drum.checkpoint()
    drum.attachments[0].follow(lambda t: 1)
    drum.restore(before)
    assert finish(pickle.loads(pickle.dumps(drum))) == finish(drum)


def test_another_process_continues_with_the_same_bits(process_pool):
    drum = busy_drum()
    probe = drum.add_probe((0.1, 0.5))
    elsewhere = process_pool.submit(drum.record, probe, 60).result()
    assert np.array_equal(elsewhere, drum.record(probe, 60))

"""Input as people have it."""

import numpy as np
import pytest

import physsim as ps
from physsim._arrays import as_array, as_count

CLEAN = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])


@pytest.mark.parametrize(
    "value",
    [
        [[1, 2, 3], (4, 5, 6)],
        CLEAN.astype(np.float32),
        CLEAN.astype(">f8"),
        CLEAN.astype(object),
        np.asfortranarray(CLEAN),
        np.repeat(CLEAN, 2, axis=1)[:, ::2],
        np.frombuffer(b"\0" + CLEAN.tobytes(), offset=1).reshape(2, 3),
    ],
)
def test_any_layout_gives_the_bytes_of_clean_input(value):
    array = as_array("a", value, (None, 3))
    assert array.flags.c_contiguous
    assert array.flags.aligned
    assert array.tobytes() == CLEAN.tobytes()


@pytest.mark.parametrize("value", [None, "1.5", [1j], [[1, 2], [3]], [1, None], [10**400]])
def test_what_is_not_real_numbers_is_refused(value):
    with pytest.raises(ps.ArgumentError, match="a must hold real numbers"):
        as_array("a", value)


def test_a_wrong_shape_names_both():
    with pytest.raises(ValueError, match=r"shape \(n, 4\), not \(2, 3\)"):
        as_array("a", CLEAN, (None, 4))


@pytest.mark.parametrize("value", [[1.5], [-1]])
def test_indices_are_not_rounded_or_wrapped(value):
    with pytest.raises(ps.ArgumentError, match="whole numbers"):
        as_array("a", value, dtype=np.uint64)


@pytest.mark.parametrize("value", [-1, 1.5, float("nan"), 2**64, "3", None])
def test_a_bad_count_is_refused(value):
    with pytest.raises(ps.ArgumentError, match="steps"):
        as_count("steps", value)

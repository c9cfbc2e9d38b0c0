import math
import pickle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pytest

import physsim as ps
from physsim import plot

RECTANGLE = ps.Shape.rectangle(0, 0, 2, 1)


def rectangle_levels(first_m: int = 1, first_n: int = 1, step: int = 1) -> np.ndarray:
    m, n = np.mgrid[first_m:40:step, first_n:20:step]
    return np.sort(np.pi * np.hypot(m / 2, n), axis=None)


@pytest.fixture(scope="module")
def lowest() -> ps.Spectrum:
    return ps.spectrum(RECTANGLE, count=30, threads=2)


def test_the_lowest_levels_repeat_as_they_should(lowest: ps.Spectrum) -> None:
    assert lowest.k == pytest.approx(rectangle_levels()[:30], rel=1e-7)
    assert np.all((lowest.error > 0) & (lowest.error < 1e-6))
    assert abs(lowest.weyl_excess) < 0.1
    assert lowest.unfolded == pytest.approx((lowest.k - 3) * lowest.k / (2 * np.pi) + 0.25)
    assert lowest.weyl_count(3) == pytest.approx(0.25)


def test_a_range_may_be_empty() -> None:
    exact = rectangle_levels()
    assert ps.spectrum(RECTANGLE, between=(10, 12)).k == pytest.approx(exact[abs(exact - 11) <= 1])
    assert repr(ps.spectrum(RECTANGLE, between=(1, 2))) == "<Spectrum of 0 levels>"


@pytest.mark.parametrize("symmetry", [{"x": "odd", "y": "even"}, {0: "even", math.pi / 2: "odd"}])
def test_a_symmetry_keeps_one_class(symmetry: Any) -> None:
    found = ps.spectrum(RECTANGLE, 5, symmetry=symmetry)
    assert found.k == pytest.approx(rectangle_levels(2, 1, step=2)[:5])


def test_eigenfunctions_broadcast_and_vanish_outside(lowest: ps.Spectrum) -> None:
    x, y = np.linspace(-0.5, 2, 11), np.linspace(0, 1, 5)[:, None]
    exact = math.sqrt(2) * np.sin(np.pi * x / 2) * np.sin(np.pi * y) * (x >= 0)
    assert np.abs(lowest.eigenfunction(0, x, y)) == pytest.approx(exact, abs=1e-4)
    assert lowest.eigenfunction(-1, 0.3, 0.4) == lowest.eigenfunction(29, 0.3, 0.4)
    with pytest.raises(ps.ArgumentError, match="no level 30"):
        lowest.eigenfunction(30, 0, 0)
    with pytest.raises(ps.ArgumentError, match="broadcast"):
        lowest.eigenfunction(0, [1, 2], [1, 2, 3])


def test_a_pickle_finds_its_eigenfunctions_again(lowest: ps.Spectrum) -> None:
    copy = pickle.loads(pickle.dumps(lowest))
    assert np.array_equal(copy.k, lowest.k)
    assert copy.eigenfunction(7, 0.3, 0.4) == lowest.eigenfunction(7, 0.3, 0.4)


def test_progress_is_reported_and_can_stop_it() -> None:
    fractions = []

    def stop(fraction: float) -> None:
        fractions.append(fraction)
        if fraction > 0:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ps.spectrum(RECTANGLE, 5000, progress=stop)
    assert 0 < fractions[-1] < 1


@pytest.mark.parametrize(
    ("shape", "keywords", "words"),
    [
        (RECTANGLE, {}, "either count or between"),
        (RECTANGLE, {"count": 1, "between": (1, 2)}, "either count or between"),
        (RECTANGLE, {"count": 0}, "count"),
        (RECTANGLE, {"count": 10**6}, "limit"),
        (RECTANGLE, {"count": 1, "symmetry": "odd"}, "symmetry"),
        (RECTANGLE, {"count": 1, "symmetry": {"z": "odd"}}, "mirror"),
        (RECTANGLE, {"count": 1, "symmetry": {"x": -1}}, "parity"),
        (RECTANGLE, {"count": 1, "symmetry": {1: "odd"}}, "not symmetric"),
        (ps.Shape.sinai(2, 0.5), {"count": 1}, "holes.*grid modes"),
        ("disc", {"count": 1}, "Shape"),
    ],
)
def test_a_bad_request_is_refused(shape: Any, keywords: dict[str, Any], words: str) -> None:
    with pytest.raises(ps.ArgumentError, match=words):
        ps.spectrum(shape, **keywords)


def test_the_class_names_the_function_that_makes_it() -> None:
    with pytest.raises(ps.ArgumentError, match=r"physsim\.spectrum"):
        ps.Spectrum(RECTANGLE, 5)


def test_the_pictures_are_normalised(lowest: ps.Spectrum) -> None:
    figure, (left, right) = plt.subplots(1, 2)
    image = plot.eigenfunction(lowest, 3, left, squared=True)
    xmin, xmax, ymin, ymax = image.get_extent()
    mean = np.mean(np.asarray(image.get_array()))
    assert mean * (xmax - xmin) * (ymax - ymin) == pytest.approx(1, abs=1e-3)
    values, edges, _ = plot.spacings(lowest, right).get_data()
    assert values @ np.diff(edges) == pytest.approx(1)
    plt.close(figure)

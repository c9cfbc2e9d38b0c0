"""What the membrane's pictures hold."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import physsim as ps
from physsim.plot import membrane, membrane_animation, membrane_surface, modes
from physsim.plot._surface import _facets

plt.switch_backend("Agg")


@pytest.fixture
def drum():
    drum = ps.Membrane(ps.Shape.ellipse(2, 1, center=(5, 0)), 1 / 8, gravity=1)
    drum.add_rod((5.5, 0), ps.Sinusoid(0.1, 2), radius=0.2)
    drum.advance(1)
    yield drum
    plt.close("all")


def test_the_colour_map_is_centred_and_in_place(drum):
    ax = plt.figure().add_subplot()
    image = membrane(drum, ax)
    assert np.array_equal(image.get_array(), drum.height)
    assert image.get_clim() == (drum.height.min(), -drum.height.min())
    assert list(image.get_extent()) == [3 - 1 / 16, 7 + 1 / 16, -1 - 1 / 16, 1 + 1 / 16]
    assert (image.origin, ax.get_aspect(), ax.get_xlabel()) == ("lower", 1, "x")
    assert ax.lines[0].get_xydata().tolist() == [[5.5, 0]]


def test_the_surface_shows_its_rods(drum):
    with_rod = membrane_surface(drum, limit=2)
    drum.attachments[0].remove()
    without = membrane_surface(drum, limit=2)
    assert len(with_rod.get_facecolor()) > len(without.get_facecolor()) > drum.free_nodes
    assert without.axes.get_zlim() == (-2, 2)
    with pytest.raises(ps.ArgumentError, match="3d"):
        membrane_surface(drum, plt.figure().add_subplot())


@pytest.mark.parametrize("surface", [False, True])
def test_an_animation_plays_the_same_twice(drum, surface, tmp_path):
    movie = membrane_animation(drum, [1, 1.5, 2], surface=surface)
    for name in ("first.gif", "second.gif"):
        movie.save(tmp_path / name, writer="pillow", dpi=30)
        assert 2 - drum.dt < drum.time <= 2
    assert (tmp_path / "first.gif").read_bytes() == (tmp_path / "second.gif").read_bytes()
    with pytest.raises(ps.ArgumentError, match="ascend"):
        membrane_animation(drum, [1, 3])


def test_each_mode_gets_a_panel(drum):
    found = drum.modes(5)
    images = modes(found)
    assert [image.get_array().tolist() for image in images] == found.shapes.tolist()
    assert f"{found.omega[4]:.5g}" in images[4].axes.get_title()
    assert len(modes(found, plt.subplots(1, 2)[1])) == 2


def test_a_surface_ends_at_the_rim_and_shows_a_ball():
    pond = ps.Membrane(ps.Shape.circle(1), 0.13, rim="free")
    pond.add_mallet((0.2, 0), mass=1, stiffness=1, radius=0.25, height=0.1)
    ax = plt.figure().add_subplot(projection="3d")
    bare = len(membrane_surface(ps.Membrane(pond.shape, 0.13, rim="free")).get_facecolor())
    assert len(membrane_surface(pond, ax, limit=1).get_facecolor()) > bare
    assert np.hypot(*_facets(pond, pond.height)[..., :2].T).max() == pytest.approx(1, abs=1e-3)
    plt.close("all")

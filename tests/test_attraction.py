"""The forward model, against another program and against integrals."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate

from curvecast import Gravity, Image, InputError, Stations, blank_section
from curvecast.attraction import Attraction, G
from curvecast.placing import voxel_grid
from curvecast.polylines import fill_polygons
from curvecast.survey import Survey

BLOCK = blank_section(-1_000, 1_000, 1_500, top=500, cell=50)
XS = np.array([-6_000, -1_000, -320, 0, 1_025, 2_500.0])
REFERENCES = "cylinder rectangle rectangle_500m_above two_bodies sigsbee2a seg_eage_2d bp2004_centre"


def readings(image, gravity, cover=None):
    return Attraction.on(image, gravity).of(np.ones(image.values.shape) if cover is None else cover, voxel_grid(image))


def integral(pull, top=500, elevations=0 * XS):
    """Over the block, of a function of the offset and depth from a station, and of the depth itself."""
    (across, wide), (down, tall) = (np.polynomial.legendre.leggauss(80) for _ in range(2))
    x, z = 1_000 * across, (top + 500 + 500 * down)[:, None]
    return np.array([G * 5e5 * tall @ pull(x - at, z + up, z) @ wide for at, up in zip(XS, elevations, strict=True)])


def error_against_talwani(folder, name):
    """The largest, as a share of the peak."""
    (x, wanted), found = np.loadtxt(folder / f"{name}_gz.txt").T, 0
    level = json.loads((folder / "cases.json").read_text())["cases"][name]["observation_z_m"]
    for body in (folder / f"{name}_model.txt").read_text().split(">")[1:]:
        contrast, *rows = body.strip().splitlines()
        corners = np.loadtxt(rows)
        (left, top), (right, bottom) = corners.min(0), corners.max(0)
        image = blank_section(left, right, bottom, top)
        cover = fill_polygons([image.to_indices(corners) * image.array_spacing], [0, 1], voxel_grid(image))
        found += readings(image, Gravity(Stations(x, 0, elevation=-level), float(contrast)), cover)
    return np.abs(found - wanted).max() / np.abs(wanted).max()


@pytest.mark.parametrize("name", REFERENCES.split())
def test_it_agrees_with_talwani2d(real_data, name):
    assert error_against_talwani(real_data / "gravity" / "talwani2d_reference", name) < 0.005


def test_a_light_cylinder_gives_the_low_of_a_line_mass():
    image = blank_section(-500, 500, 2_500, top=1_500, cell=5)
    disc = np.hypot(*(np.indices(image.values.shape) - 99.5)) < 100
    wanted = 2 * np.pi * G * -200 * 500**2 * 2_000 / (XS**2 + 2_000**2)
    assert readings(image, Gravity(Stations(XS, 0), -200), disc) == pytest.approx(wanted, rel=1e-3)
    assert wanted.min() == pytest.approx(-1.048, abs=1e-3)


def test_each_station_has_its_own_elevation():
    elevations = np.array([0, 900, -300, 40, 250, -2_000])
    wanted = integral(lambda x, z, _: 300 * 2 * z / (x**2 + z**2), elevations=elevations)
    assert readings(BLOCK, Gravity(Stations(XS, 0, elevation=elevations), 300)) == pytest.approx(wanted, rel=1e-3)


@pytest.mark.parametrize("strike", [200, 3_000, 1e6])
def test_finite_strike_is_the_integral_of_point_masses(strike):
    def pull(x, z, _):
        return 2 * integrate.quad_vec(lambda y: z / (x**2 + y**2 + z**2) ** 1.5, 0, strike / 2, epsrel=1e-5)[0]

    found = readings(BLOCK, Gravity(Stations(XS, 0, elevation=-200), 300, strike=strike))
    assert found == pytest.approx(300 * integral(pull, elevations=0 * XS - 200), rel=2e-3)


def test_the_contrast_follows_its_law_in_depth():
    wanted = integral(lambda x, z, depth: (-80 - 420 * np.exp(-0.8 * depth / 1_000)) * 2 * z / (x**2 + z**2))
    gravity = Gravity(Stations(XS, 0), -500, deep_contrast=-80, contrast_decay=0.8)
    assert readings(BLOCK, gravity) == pytest.approx(wanted, rel=1e-3)


def test_the_vector_kernel_is_the_inverse_square_in_the_plane():
    down = integral(lambda x, z, _: z / np.hypot(x, z) ** 3, elevations=0 * XS - 200)
    along = integral(lambda x, z, _: x / np.hypot(x, z) ** 3, elevations=0 * XS - 200)
    found = readings(BLOCK, Gravity(Stations(XS, 0, elevation=-200, gx=0), 300, kernel="vector", strike=100))
    assert found == pytest.approx(300 * 100 * np.r_[down, along], rel=2e-3, abs=1e-6)


@pytest.mark.parametrize("strike", [None, 1e7])
def test_stations_may_stand_on_the_corners_of_voxels(strike):
    def under(x):
        return integrate.quad(lambda z: 2 * (np.arctan2(1_000 - x, z) + np.arctan2(1_000 + x, z)), 0, 1_000)[0]

    found = readings(blank_section(-1_000, 1_000, 1_000, cell=50), Gravity(Stations(XS, 0), 300, strike=strike))
    assert found == pytest.approx([300 * G * under(x) for x in XS], rel=1e-3)


def test_a_time_section_with_a_velocity_is_the_depth_section():
    in_time = replace(BLOCK, spacing=(50, 40), origin=(-975, 420), survey=Survey("time"))
    law = {"deep_contrast": -50, "contrast_decay": 0.5}
    found = readings(in_time, Gravity(Stations(XS, 0, elevation=120), -300, velocity=2_500, **law))
    assert found == pytest.approx(readings(BLOCK, Gravity(Stations(XS, 0, elevation=120), -300, **law)), rel=1e-5)


def test_cells_share_the_attraction_as_they_share_the_voxels():
    attraction, voxels, rng = (
        Attraction.on(BLOCK, Gravity(Stations(XS, 0), 300)),
        voxel_grid(BLOCK),
        np.random.default_rng(0),
    )
    cells = voxels.coarsened(230)
    cover, free = rng.random(cells.shape), rng.random(voxels.shape) < 0.7
    found = (attraction.by_cell(free, voxels, cells) * cover).sum((1, 2))
    assert found == pytest.approx(attraction.of(free * cells.resample(cover, voxels), voxels), rel=1e-4)


@pytest.mark.parametrize(
    ("image", "physics", "cause"),
    [
        (replace(BLOCK, survey=Survey("time")), {}, "needs the average velocity"),
        (replace(BLOCK, survey=Survey(None)), {}, "time or in depth"),
        (Image.from_array(np.zeros((4, 4, 4))), {}, "works on a section"),
        (BLOCK, {"velocity": 3_000}, "for a time section"),
        (BLOCK, {"contrast": -0.2}, "kg/m³"),
        (BLOCK, {"contrast_error": 150}, "sign is in doubt"),
        (BLOCK, {"deep_contrast": -50}, "rate of decay"),
        (BLOCK, {"kernel": "vector"}, "strike length"),
    ],
)
def test_physics_that_is_not_stated_is_not_guessed(image, physics, cause):
    with pytest.raises(InputError, match=cause):
        Attraction.on(image, Gravity(Stations(XS, 0), **{"contrast": -200} | physics))


@pytest.mark.parametrize(
    ("columns", "cause"),
    [((XS[:4], 0), "from 5"), ((XS, [1, 2]), "gz needs"), ((XS, np.nan), "finite"), ((XS, 0, 0), "above 0")],
)
def test_unusable_stations_are_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        Stations(*columns)

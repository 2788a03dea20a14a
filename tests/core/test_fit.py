import tracemalloc
from itertools import combinations, product

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from planewright.core.errors import GeometryError
from planewright.core.fit import fit, fit_plane
from planewright.core.fitting import minimum_zone
from planewright.core.fitting.extremes import Extremes

METHODS = ["LEAST_SQUARES", "ROBUST", "MINIMUM_ZONE"]
SITE = np.array([4e5, 5e6, 120])


def turned(points, seed):
    """The points after a random rotation, and where +Z went."""
    rotation = Rotation.random(random_state=seed).as_matrix()
    return points @ rotation.T, rotation[:, 2]


def angle(a, b):
    return np.linalg.norm(np.cross(a, b))


def floor(random, count, noise, size=5):
    return np.column_stack([random.uniform(-size, size, (count, 2)), random.normal(0, noise, count)])


def on_sphere(random, count):
    points = random.normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


@pytest.mark.parametrize("seed", range(10))
def test_least_squares_agrees_with_a_full_svd(seed):
    random = np.random.default_rng(seed)
    points, _ = turned(random.normal(size=(4 + seed**4, 3)) * (3, 2, 0.3) + 7, seed)
    centred = points - points.mean(0)
    normal = np.linalg.svd(centred, full_matrices=False)[2][2]
    result = fit(points)
    assert angle(result.plane.normal, normal) < 1e-12
    assert result.center == pytest.approx(points.mean(0))
    assert (result.rms, result.flatness) == pytest.approx(((centred @ normal).std(), np.ptp(centred @ normal)))
    assert result.inliers.all()
    assert fit_plane(points) == result.plane


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_a_strip_of_a_kilometre_by_a_millimetre(self, method):
        strip, normal = turned(np.random.default_rng(0).random((500, 3)) * (1000, 0.001, 0), 1)
        assert angle(fit_plane(strip, method).normal, normal) < 1e-8
        assert angle(fit_plane(strip + SITE, method).normal, normal) < 1e-5

    def test_map_coordinates(self, method):
        points, normal = turned(floor(np.random.default_rng(0), 500, 0), 2)
        result = fit(points + SITE, method)
        assert angle(result.plane.normal, normal) < 1e-9
        assert np.abs(result.plane.distance_to_point(points + SITE)).max() < 1e-8
        assert result.inliers.all()

    @pytest.mark.parametrize("scale", [1e-200, 1e-6, 1e200])
    def test_any_scale(self, method, scale):
        points, _ = turned(floor(np.random.default_rng(0), 200, 0.01), 3)
        result, scaled = fit(points, method), fit(points * scale, method)
        assert scaled.plane.normal == pytest.approx(result.plane.normal)
        assert scaled.flatness / scale == pytest.approx(result.flatness)

    @pytest.mark.parametrize("normal", [(0, 0, 1), (-3, -4, 0.1), (-3, 4, 0), (0, 1, 0), (1, 0, 0)])
    def test_three_points_and_which_way_is_up(self, method, normal):
        u, v = np.linalg.svd([normal])[2][1:]
        for corners in [u, v, -u], [v, u, -u]:
            assert fit_plane(corners, method).normal == pytest.approx(normal / np.linalg.norm(normal))

    def test_memory_is_linear(self, method):
        points = floor(np.random.default_rng(0), 200_000, 0.01)
        tracemalloc.start()
        fit(points, method)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 8 * points.nbytes

    @pytest.mark.parametrize("dtype", [np.float32, np.float64])
    def test_collinear_within_rounding(self, method, dtype):
        for seed in range(30):
            random = np.random.default_rng(seed)
            line = random.normal(size=3) * 10.0 ** (seed % 5) + random.normal(size=(50, 1)) * random.normal(size=3)
            with pytest.raises(GeometryError, match="collinear"):
                fit(line.astype(dtype), method)

    @pytest.mark.parametrize(
        ("points", "cause"),
        [
            ([], "Too few"),
            ([(0, 0, 0), (1, 0, 0)], "Too few"),
            (np.ones((5, 3)), "coincident"),
            (np.zeros((5, 3)), "coincident"),
            ([(0, 0, 0), (1, 0, 0), (1, 0, 0), (0, 0, 0)], "collinear"),
            ([(0, 0, 0), (1, 0, 0), (0, np.nan, 0)], "NaN"),
            (np.ones((5, 2)), "shape"),
        ],
    )
    def test_bad_points(self, method, points, cause):
        with pytest.raises(GeometryError, match=cause):
            fit(points, method)


def test_rounding_speaks_for_converted_points():
    line, _ = turned((np.linspace(0, 1, 20)[:, None] * (1, 0.7, 0.3)).astype(np.float32), 0)
    fit(line)
    with pytest.raises(GeometryError, match="collinear"):
        fit(line, rounding=1e-7)


def test_a_coarse_northing_does_not_hide_a_narrow_float32_strip():
    strip = np.float32([(0, 5e6, 0), (0.01, 5e6, 0), (0, 5e6 + 100, 0), (0.01, 5e6 + 100, 0)])
    assert fit_plane(strip).normal == pytest.approx((0, 0, 1))


def test_bad_options():
    with pytest.raises(GeometryError, match="LEAST_SQUARES"):
        fit(np.eye(3), "BEST")
    with pytest.raises(GeometryError, match="negative"):
        fit(np.eye(3), rounding=-1)


def boxes(random, count):
    """The tops and sides of five boxes that stand on the floor."""
    points = random.random((count, 3))
    side = random.integers(0, 5, count)
    points[np.arange(count), side // 2] = np.where(side == 4, 1, side % 2)
    which = random.integers(0, 5, count)
    return points * random.uniform(0.5, 2, (5, 3))[which] + (random.uniform(-4, 2, (5, 3)) * (1, 1, 0))[which]


def walls(random, count):
    points = random.uniform((-5, -5, 0), (5, 5, 3), (count, 3))
    points[np.arange(count), random.integers(0, 2, count)] = random.choice([-5, 5], count)
    return points


CLUTTER = {
    "all round": lambda random, count: random.uniform(-5, 5, (count, 3)),
    "above": lambda random, count: random.uniform((-5, -5, 0), (5, 5, 4), (count, 3)),
    "low": lambda random, count: random.uniform((-5, -5, 0), (5, 5, 0.4), (count, 3)),
    "heap": lambda random, count: random.normal((2, 1, 1.5), 0.4, (count, 3)),
    "far": lambda random, count: random.normal(size=(count, 3)) * 10.0 ** random.uniform(0, 2, (count, 1)),
    "copies": lambda random, count: np.tile((1.0, 2, 3), (count, 1)),
    "boxes": boxes,
    "walls": walls,
}


@pytest.mark.parametrize("kind", CLUTTER)
@pytest.mark.parametrize("share", [0.4, 0.7])
@pytest.mark.parametrize("noise", [0, 0.003])
def test_robust_finds_the_floor(kind, share, noise):
    random = np.random.default_rng(5)
    count = round(3000 * (1 - share))
    scene = np.vstack([floor(random, count, noise), CLUTTER[kind](random, 3000 - count)])
    points, normal = turned(scene, 5)
    result = fit(points.astype(np.float32), "ROBUST")
    assert angle(result.plane.normal, normal) < 1e-6 + noise / 10
    assert abs(result.plane.constant) < 1e-6 + noise / 2
    assert result.inliers[:count].mean() > (0.98 if noise else 0.9999)
    assert np.abs(scene[result.inliers, 2]).max() < 1e-4 + 5 * noise
    assert result.rms == pytest.approx(noise, rel=0.3, abs=1e-5)


def test_robust_prefers_a_large_rough_floor_to_a_small_exact_top():
    random = np.random.default_rng(0)
    points = np.vstack([floor(random, 1400, 0.02), floor(random, 600, 0, size=2) + np.array([0, 0, 3])])
    assert abs(fit_plane(points, "ROBUST").constant) < 0.005


def test_robust_is_repeatable_and_samples_a_large_scene_fairly():
    random = np.random.default_rng(0)
    points = np.vstack([boxes(random, 60_000), floor(random, 40_000, 0.002)])
    first, second = fit(points, "ROBUST"), fit(points, "ROBUST")
    assert first.plane == second.plane
    assert np.array_equal(first.inliers, second.inliers)
    assert first.inliers[60_000:].mean() > 0.99


def test_robust_sees_past_a_flood_of_copies():
    points = np.vstack([np.tile((1.0, 2, 3), (100_000, 1)), floor(np.random.default_rng(0), 30, 0)])
    assert np.flatnonzero(fit(points, "ROBUST").inliers).tolist() == list(range(100_000, 100_030))


def test_robust_drops_one_stray_of_five():
    points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0.4, 0.7, 0.8)]
    assert fit(points, "ROBUST").inliers.tolist() == [True] * 4 + [False]


@pytest.mark.parametrize("count", [4, 8, 20, 100, 3000])
def test_robust_keeps_a_clean_plane_whole(count):
    kept = [fit(floor(np.random.default_rng(seed), count, 0.01), "ROBUST").inliers.mean() for seed in range(8)]
    assert np.mean(kept) > 0.95


def test_robust_takes_neither_a_row_nor_a_rounded_height_for_the_plane():
    random = np.random.default_rng(0)
    rows = np.column_stack([np.mgrid[:50, :3].reshape(2, -1).T, random.normal(0, 0.01, 150)])
    for points in rows, floor(random, 3000, 0.001).round(3):
        assert fit(points, "ROBUST").inliers.mean() > 0.95


def exhaustive_width(points):
    """The narrowest slab is parallel to two of the segments between the points."""
    segments = np.array([b - a for a, b in combinations(points, 2)])
    normals = np.cross(segments[:, None], segments).reshape(-1, 3)
    sizes = np.linalg.norm(normals, axis=1)
    return np.ptp(normals[sizes > 1e-12] / sizes[sizes > 1e-12, None] @ points.T, axis=1).min()


SMALL_SETS = {
    "flat": lambda random, count: floor(random, count, 0.01),
    "fat": lambda random, count: random.normal(size=(count, 3)),
    "needle": lambda random, count: random.normal(size=(count, 3)) * (100, 0.01, 0.01),
    "sphere": on_sphere,
    "lattice": lambda random, count: np.vstack([np.eye(3), random.integers(0, 3, (count, 3))]),
}


@pytest.mark.parametrize("kind", SMALL_SETS)
def test_minimum_zone_agrees_with_exhaustive_search(kind):
    for seed in range(40):
        points = SMALL_SETS[kind](np.random.default_rng(seed), 4 + seed % 11)
        points = turned(points, seed)[0] if seed % 2 else points
        result = fit(points, "MINIMUM_ZONE")
        distances = result.plane.distance_to_point(points)
        half = exhaustive_width(points) / 2
        assert (-distances.min(), distances.max(), result.flatness / 2) == pytest.approx([half] * 3, abs=1e-11)
        assert result.plane.distance_to_point(result.center) == pytest.approx(0, abs=1e-12)


def test_minimum_zone_of_a_cube_and_a_tetrahedron():
    cube = np.array(list(product([-1, 1], repeat=3)))
    for solid in cube, cube[cube.prod(1) > 0]:  # The tetrahedron is narrowest between opposite edges.
        assert fit(turned(solid, 0)[0], "MINIMUM_ZONE").flatness == pytest.approx(2, abs=1e-13)


def test_minimum_zone_of_a_large_ball_agrees_with_qhull():
    points = np.random.default_rng(0).normal(size=(40_000, 3))
    hull = points[ConvexHull(points).vertices]
    differences = ConvexHull((hull[:, None] - hull).reshape(-1, 3))
    assert fit(points, "MINIMUM_ZONE").flatness == pytest.approx(-differences.equations[:, 3].max(), abs=1e-12)


def test_minimum_zone_refuses_past_its_limit(monkeypatch):
    monkeypatch.setattr(minimum_zone, "MAX_STEPS", 50)
    with pytest.raises(GeometryError, match="too round"):
        fit(on_sphere(np.random.default_rng(0), 2000), "MINIMUM_ZONE")


def test_extremes_stay_right_once_sorted_into_blocks():
    random = np.random.default_rng(0)
    points = on_sphere(random, 40_001)
    extremes = Extremes(points.T)
    for direction in on_sphere(random, 200):
        assert extremes.span(direction) @ direction == pytest.approx(np.ptp(points @ direction), abs=1e-14)

import pickle
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planewright.core.errors import GeometryError
from planewright.core.plane import Plane
from planewright.core.triangle import Triangle

CORNERS = np.array([(0, 0, 0), (4, 0, 0), (0, 3, 0)], float)


def rationally_inside(corners, point):
    """By barycentric coordinates."""
    (ax, ay), (bx, by), (cx, cy), (x, y) = ([Fraction(float(v)) for v in each] for each in [*corners, point])
    whole = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
    u = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / whole
    v = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / whole
    return u >= 0 and v >= 0 and u + v <= 1


def on_edges(corners, count=40):
    share = np.linspace(0, 1, count)[:, None]
    return np.vstack([corners[i - 1] * share + corners[i] * (1 - share) for i in range(3)])


def random_matrix(seed, shear=0.0):
    random = np.random.default_rng(seed)
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.random(random_state=seed).as_matrix() @ (np.eye(3) + shear * random.normal(size=(3, 3)))
    matrix[:3, 3] = random.normal(size=3) * 3
    return matrix


def moved(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


@pytest.mark.parametrize("corners", list(permutations([(0, 0), (6, 0), (0, 6)])))
def test_flat_triangle_includes_its_boundary_in_any_order(corners):
    grid = np.mgrid[-2:9, -2:9].reshape(2, -1).T
    assert np.array_equal(Triangle(*corners).contains(grid), (grid >= 0).all(1) & (grid.sum(1) <= 6))


@pytest.mark.parametrize("scale", [1e-318, 1e-160, 1, 1e160, 1.7e308])
@pytest.mark.parametrize("seed", range(3))
def test_flat_triangle_is_exact(scale, seed):
    random = np.random.default_rng(seed)
    corners = random.uniform(-1, 1, (3, 2)) * scale
    edge = on_edges(corners)
    points = np.vstack([edge, np.nextafter(edge, 0), random.uniform(-1, 1, (50, 2)) * scale])
    assert Triangle(*corners).contains(points).tolist() == [rationally_inside(corners, point) for point in points]


def test_flat_sliver_is_a_triangle():
    sliver = Triangle((0, 0), (1, 1), (0.5, np.nextafter(0.5, 1)))
    assert sliver.contains([(0.5, 0.5), (2, 2), (0.5, np.nextafter(0.5, 0))]).tolist() == [True, False, False]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("slanted", [False, True])
def test_prism_agrees_with_barycentric_coordinates(seed, slanted):
    random = np.random.default_rng(seed)
    corners, matrix = random.normal(size=(3, 3)), random_matrix(seed, shear=1)
    triangle = Triangle(*corners)
    direction = random.normal(size=3) if slanted else None
    axis = direction if slanted else triangle.plane.normal
    weights, travel = random.uniform(-0.3, 1, (9000, 2)), random.normal(size=(9000, 1))
    weights = np.column_stack([weights, 1 - weights.sum(1)])
    points = weights @ corners + travel * axis
    height = np.abs(travel[:, 0] * (axis @ triangle.plane.normal))
    clear = (np.abs(weights).min(1) > 1e-3) & (np.abs(height - 0.5) > 1e-3)
    inside = weights.min(1) > 0

    assert np.array_equal(triangle.contains(points, direction=direction)[clear], inside[clear])
    local = moved(np.linalg.inv(matrix), points)
    found = triangle.contains(local, direction=direction, depth=0.5, matrix=matrix)
    assert np.array_equal(found[clear], (inside & (height < 0.5))[clear])
    above_walls = np.all([wall.distance_to_point(points) > 0 for wall in triangle.walls(direction)], axis=0)
    assert np.array_equal(above_walls, inside)


@pytest.mark.parametrize("scale", [1e-6, 1e-3, 1, 1e4])
@pytest.mark.parametrize("away", [0, 5, 300])
def test_float32_points_on_an_edge_are_in(scale, away):
    for seed in range(20):
        random = np.random.default_rng(seed)
        exact = (random.normal(size=(3, 3)) + away * random.normal(size=3)) * scale
        corners, edge = exact.astype(np.float32), on_edges(exact).astype(np.float32)
        beyond = (edge + (edge - exact.mean(0)) * 0.05).astype(np.float32)
        for dtype in (np.float32, np.float64):
            triangle = Triangle(*corners.astype(dtype))
            assert triangle.contains(edge.astype(dtype), depth=0).all()
            assert not triangle.contains(beyond.astype(dtype)).any()

        matrix = random_matrix(seed, shear=0.3)
        matrix[:3, 3] *= scale
        triangle = Triangle(*moved(matrix, corners))
        assert triangle.contains(edge, matrix=matrix, depth=0).all()
        assert triangle.contains(moved(matrix, edge), depth=0).all()
        assert not triangle.contains(beyond, matrix=matrix).any()


@pytest.mark.parametrize("seed", range(20))
def test_the_far_end_of_a_long_turned_bar_is_in(seed):
    matrix = random_matrix(seed)
    triangle = Triangle(*moved(matrix, CORNERS).astype(np.float32))
    far_end = on_edges(CORNERS) - (0, 0, 500)
    assert triangle.contains(moved(matrix, far_end).astype(np.float32)).all()
    assert not triangle.contains(moved(matrix, np.array([1, -0.01, -500])).astype(np.float32))


def test_a_northing_blurs_only_northings():
    site = np.array([0, 5e6, 0])
    triangle = Triangle(*(CORNERS * 10 + site).astype(np.float32))
    points = np.array([(5, 0, 0), (5, -1, 0), (-0.01, 5, 0), (5, 5, 0.01)]) + site
    assert triangle.contains(points.astype(np.float32), depth=0).tolist() == [True, False, False, False]


def test_a_survey_keeps_its_precision():
    site = np.array([4e5, 5e6, 100])
    triangle = Triangle(*CORNERS + site)
    assert triangle.contains(np.array([(1.1, 0, 0), (1.1, -0.01, 0)]) + site).tolist() == [True, False]
    matrix = np.eye(4)
    matrix[:3, 3] = site
    assert triangle.contains(np.float32([(1.1, 0, 0), (1.1, -1e-4, 0)]), matrix=matrix).tolist() == [True, False]


@pytest.mark.parametrize("corners", list(permutations([(0, 0, 1), (1, 0, 1), (1, 1e-6, 1)])))
def test_a_sharp_corner_grows_no_spike(corners):
    assert Triangle(*corners).contains([(0, 0, 1), (-1e-5, 0, 1)]).tolist() == [True, False]


def test_one_point_or_none():
    for triangle, point in (Triangle(*CORNERS), (1, 1, 9)), (Triangle(*CORNERS[:, :2]), (1, 1)):
        assert triangle.contains(point) is True
        assert triangle.contains([]).shape == (0,)


def test_is_an_immutable_value():
    corners = CORNERS.copy()
    triangle = Triangle(*corners)
    corners += 1
    assert triangle.plane == Plane((0, 0, 1))
    assert {triangle} == {Triangle(*CORNERS), pickle.loads(pickle.dumps(triangle))}
    assert triangle != Triangle(*corners)
    with pytest.raises(AttributeError):
        triangle.corners = corners
    with pytest.raises(ValueError, match="read-only"):
        triangle.corners[0, 0] = 1


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([(0, 0), (1, 1), (3, 3)], "collinear"),
        ([(0, 0), (1, 1), (0, 0)], "coincident"),
        (np.float32([(0.1, 0.2, 0.3), (0.2, 0.4, 0.6), (0.7, 1.4, 2.1)]), "collinear"),
        ([(1, 1, 1), (1, 1, 1), (0, 0, 0)], "coincident"),
        ([(0, 0), (1, 0), (0, np.nan)], "NaN"),
        ([(0, 0), (1, 0, 0), (0, 1)], "shape"),
        ([(0, (1, 2)), (1, 0), (0, 1)], "numbers"),
    ],
)
def test_bad_corners(corners, cause):
    with pytest.raises(GeometryError, match=cause):
        Triangle(*corners)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"direction": (1, 1, 0)}, "parallel"),
        ({"direction": (0, 0, 0)}, "zero"),
        ({"depth": -1}, "negative"),
        ({"depth": np.nan}, "NaN"),
        ({"matrix": np.diag([1, 0, 1, 1])}, "zero scale"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(GeometryError, match=cause):
        Triangle(*CORNERS).contains((0, 0, 0), **options)


def test_a_flat_triangle_has_no_prism():
    triangle = Triangle(*CORNERS[:, :2])
    with pytest.raises(GeometryError, match="3-D"):
        triangle.contains((0, 0), depth=1)
    with pytest.raises(GeometryError, match="2-D"):
        triangle.walls()

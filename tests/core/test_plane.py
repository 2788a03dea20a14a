import copy
import pickle
from itertools import product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from planewright.core.errors import GeometryError
from planewright.core.plane import Plane

SHELF = Plane((0, 0, 1), -2)


@pytest.fixture(params=range(8))
def random(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def plane(random):
    return Plane(random.normal(size=3), random.normal())


def test_every_constructor_normalises():
    assert Plane((0, 0, 5), -10) == SHELF
    assert Plane.from_components(0, 0, 0.5, -1) == SHELF
    assert Plane.from_normal_and_point((0, 0, 3), (7, 8, 2)) == SHELF
    assert Plane.from_points((0, 0, 2), (3, 0, 2), (0, 3, 2)) == SHELF
    assert Plane((3, 0, 4), 10).components == pytest.approx((0.6, 0, 0.8, 2))


@pytest.mark.parametrize("scale", [1e-200, 1e-6, 1, 1e200])
def test_three_points_lie_on_their_plane_and_winding_sets_the_side(random, scale):
    a, b, c = corners = random.normal(size=(3, 3))
    plane = Plane.from_points(*corners * scale)
    assert plane.distance_to_point(corners * scale) / scale == pytest.approx([0] * 3, abs=1e-13)
    assert np.linalg.det([b - a, c - a, plane.normal]) > 0
    assert Plane.from_points(*corners[::-1] * scale).normal == pytest.approx(-plane.normal)


def test_collinear_means_within_the_rounding_of_the_type(random):
    strip = Rotation.random(random_state=random).apply([(0, 0, 0), (1000, 0, 0), (500, 1e-5, 0)]) + 1000
    Plane.from_points(*strip)
    with pytest.raises(GeometryError, match="collinear"):
        Plane.from_points(*strip.astype(np.float32))


def test_is_an_immutable_value(plane):
    for twin in copy.deepcopy(plane), pickle.loads(pickle.dumps(plane)), Plane(plane.normal, plane.constant):
        assert {twin} == {plane}
        assert not twin.normal.flags.writeable
    assert plane not in (-plane, plane.offset(1e-12), plane.components)
    assert plane.is_close(plane.offset(1e-12))
    assert not plane.is_close(plane.offset(1e-6))
    with pytest.raises(AttributeError):
        plane.constant = 0


def test_leaves_the_callers_array_alone():
    normal = np.array([0.0, 0, 1])
    plane = Plane(normal)
    normal[2] = 5
    assert plane.normal.tolist() == [0, 0, 1]


def test_negation_swaps_the_sides(plane, random):
    points = random.normal(size=(20, 3))
    assert np.array_equal(plane.negated().distance_to_point(points), -plane.distance_to_point(points))
    assert -plane.negated() == plane


def test_distances():
    assert SHELF.distance_to_point((9, 9, 5)) == 3
    assert SHELF.distance_to_point([(0, 0, 0), (1, 1, 2)]).tolist() == [-2, 0]
    assert SHELF.distance_to_point([]).shape == (0,)
    assert SHELF.distance_to_sphere([(0, 0, 5), (0, 0, -5)], 1).tolist() == [2, -8]


def test_float32_points_are_measured_in_float64(plane, random):
    points = random.normal(5e6, 100, (40_000, 3)).astype(np.float32)
    assert np.abs(plane.distance_to_point(points) - (points.astype(float) @ plane.normal + plane.constant)).max() < 1e-8


def test_projection_and_perpendicular(plane, random):
    points = random.normal(size=(20, 3))
    feet = plane.project_point(points)
    assert plane.distance_to_point(feet) == pytest.approx(np.zeros(20), abs=1e-14)
    assert np.cross(points - feet, plane.normal) == pytest.approx(np.zeros((20, 3)), abs=1e-14)
    assert feet + plane.perpendicular_to_point(points) == pytest.approx(points)
    assert plane.project_point(points[0]) == pytest.approx(feet[0])
    assert plane.coplanar_point == pytest.approx(plane.project_point((0, 0, 0)))


@pytest.mark.parametrize(
    ("start", "end", "hit"),
    [
        ((0, 0, 0), (4, 8, 8), [1, 2, 2]),
        ((4, 8, 8), (0, 0, 0), [1, 2, 2]),
        ((0, 0, 0), (1, 1, 2), [1, 1, 2]),
        ((5, 0, 2), (6, 0, 2), [5, 0, 2]),
        ((5, 0, 2), (5, 0, 2), [5, 0, 2]),
        ((0, 0, 0), (0, 0, 1), None),
        ((0, 0, 3), (1, 0, 3), None),
    ],
)
def test_segments(start, end, hit):
    found = SHELF.intersect_segment(start, end)
    assert (found if found is None else found.tolist()) == hit
    assert SHELF.intersects_segment(start, end) == (hit is not None)


def test_a_box_meets_the_plane_when_its_corners_do_not_all_lie_on_one_side(plane, random):
    a, b = random.normal(size=(2, 100, 3))
    distances = np.array([plane.distance_to_point(np.where(pick, a, b)) for pick in product([0, 1], repeat=3)])
    assert np.array_equal(plane.intersects_box(a, b), (distances.min(0) <= 0) & (distances.max(0) >= 0))


def test_touching_counts():
    assert SHELF.intersects_box((0, 0, 0), (1, 1, 2))
    heights = [-0.1, 0, 2, 4, 4.1]
    assert SHELF.intersects_sphere([(0, 0, z) for z in heights], 2).tolist() == [False, True, True, True, False]


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_matrix_keeps_points_on_their_side(plane, random, mirror):
    matrix = np.vstack([random.normal(size=(3, 4)) * (mirror, 10, 0.1, 1), (0, 0, 0, 1)])
    points = random.normal(size=(50, 3))
    feet = plane.project_point(points)
    moved = plane.transformed(matrix)
    points_after, feet_after = (each @ matrix[:3, :3].T + matrix[:3, 3] for each in (points, feet))
    assert np.linalg.norm(moved.normal) == pytest.approx(1)
    assert moved.distance_to_point(feet_after) == pytest.approx(np.zeros(50), abs=1e-11)
    assert np.array_equal(moved.distance_to_point(points_after) > 0, plane.distance_to_point(points) > 0)
    assert moved.in_space_of(matrix).is_close(plane)


def test_translation_and_offset():
    assert SHELF.translated((5, 6, 1)) == SHELF.offset(1) == Plane((0, 0, 1), -3)


@pytest.mark.parametrize(
    ("normal", "dip", "direction"),
    [((0, 0, 1), 0, None), ((0, 1, 1), 45, 0), ((1, 0, 1), 45, 90), ((0, 1, -1), 45, 180), ((-1, 0, 0), 90, 270)],
)
def test_dip(normal, dip, direction):
    assert (Plane(normal).dip, Plane(normal).dip_direction) == (pytest.approx(dip), direction)


def test_two_planes():
    assert SHELF.angle_to(Plane((0, 1, -1))) == pytest.approx(45)
    assert SHELF.distance_to_plane(Plane((0, 0, -1), 5)) == 3
    assert SHELF.distance_to_plane(Plane((0, 1, 1))) is None


@pytest.mark.parametrize("normal", [(0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (1e-9, 0, -1), (1, 2, 3)])
def test_frame_is_rigid_and_lies_on_the_plane(normal):
    plane = Plane(normal, 2)
    frame = plane.frame((1, 2, 3))
    assert frame[:3, :3].T @ frame[:3, :3] == pytest.approx(np.eye(3))
    assert np.linalg.det(frame) == pytest.approx(1)
    assert frame[:3, 2] == pytest.approx(plane.normal)
    assert frame[:3, 3] == pytest.approx(plane.project_point((1, 2, 3)))
    assert plane.flatten((frame @ (4, 5, 6, 1))[None, :3], (1, 2, 3))[0] == pytest.approx((4, 5))


def test_mathutils_agrees(random):
    mathutils = pytest.importorskip("mathutils")
    a, b, c, point = map(mathutils.Vector, random.normal(size=(4, 3)).tolist())
    plane, normal = Plane.from_points(a, b, c), mathutils.geometry.normal(a, b, c)
    assert plane.normal == pytest.approx(list(normal), abs=1e-4)
    distance = mathutils.geometry.distance_point_to_plane(point, a, normal)
    assert plane.distance_to_point(point) == pytest.approx(distance, abs=1e-4)
    across = a + (a - point) + (b - a)
    hit = mathutils.geometry.intersect_line_plane(point, across, a, normal)
    assert plane.intersect_segment(point, across) == pytest.approx(list(hit), abs=1e-3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Plane((0, 0, 0)), "zero"),
        (lambda: Plane((0, np.nan, 1)), "NaN"),
        (lambda: Plane((0, 0, 1), np.inf), "infinite"),
        (lambda: Plane((0, 1)), "shape"),
        (lambda: Plane("up"), "numbers"),
        (lambda: Plane.from_points((0, 0, 0), (1, 1, 1), (2, 2, 2)), "collinear"),
        (lambda: Plane.from_points((0, 0, 0), (1, 1, 1), (1, 1, 1)), "coincident"),
        (lambda: SHELF.distance_to_point(np.zeros((2, 2))), "shape"),
        (lambda: SHELF.intersects_sphere((0, 0, 0), -1), "negative"),
        (lambda: SHELF.transformed(np.diag([1, 1, 0, 1])), "zero scale"),
        (lambda: SHELF.transformed(np.ones((4, 4))), "affine"),
        (lambda: SHELF.frame(x_axis=(0, 0, 1)), "X axis"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(GeometryError, match=cause):
        call()

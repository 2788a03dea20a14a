import numpy as np
import pytest
from judging import (
    areas,
    volume,
    volume_above,
)
from solids import (
    SOLIDS,
    box,
    cone,
    inside_out,
    joined,
    level,
    moved,
    planes_through,
    prism,
    sheared,
    sphere,
    terrain,
    tube,
    unwelded,
    voxels,
)

from planewright.core import GeometryError, Mesh, Plane, Triangle, measure


def figures(found):
    distance = found.distance
    return [
        distance.min,
        distance.max,
        distance.mean,
        distance.rms,
        found.area_above,
        found.area_below,
        found.volume_above,
        found.volume_below,
        found.section_area,
        found.section_perimeter,
    ]


def test_a_cube():
    found = measure(box((-1, -1, -1), (1, 1, 1)), level(0.5))
    square = (4 * 0.5**2 + 4 * 1.5**2 + 8 * (0.5**3 + 1.5**3) / 3) / 24
    assert figures(found) == pytest.approx([-1.5, 0.5, -0.5, square**0.5, 8, 16, 2, 6, 4, 8])
    assert (found.vertices, found.closed, found.section_loops, found.section_holes) == (8, True, 1, 0)


def test_a_cone_and_a_spherical_cap():
    base = 100 * np.sin(2 * np.pi / 50)
    found = measure(cone(2, 3, 50), level(1))
    assert (found.volume_above, found.volume_below) == pytest.approx((base * 8 / 27, base * 19 / 27))
    found = measure(sphere(1, 200, 100), level(0.4))
    cap = (np.pi * 0.6**2 * (3 - 0.6) / 3, 2 * np.pi * 0.6, np.pi * (1 - 0.4**2))
    assert (found.volume_above, found.area_above, found.section_area) == pytest.approx(cap, rel=1e-3)


@pytest.mark.parametrize("name", SOLIDS)
def test_solids_agree_with_manifold_however_they_are_wound_or_welded(name):
    random = np.random.default_rng(0)
    mesh = sheared(SOLIDS[name](random), random)
    for plane in planes_through(mesh, random, 5):
        found, above = measure(mesh, plane), abs(volume_above(mesh, plane))
        assert found.closed
        assert (found.volume_above, found.volume_below) == pytest.approx((above, abs(volume(mesh)) - above), abs=1e-7)
        assert found.area_above + found.area_below == pytest.approx(areas(mesh).sum())
        in_world = Mesh.from_faces(mesh.world_vertices(), mesh.faces)
        for same in (in_world, inside_out(mesh), unwelded(mesh)):
            assert figures(measure(same, plane))[:9] == pytest.approx(figures(found)[:9], abs=1e-7)


def test_a_face_on_the_plane_counts_for_the_half_that_it_bounds():
    assert figures(measure(box(), level(0)))[4:] == pytest.approx([6, 0, 1, 0, 1, 4])
    assert figures(measure(box(), level(1)))[4:] == pytest.approx([0, 6, 0, 1, 1, 4])


@pytest.mark.parametrize("seed", range(3))
def test_cut_and_fill_do_not_depend_on_winding_or_patches(seed):
    random = np.random.default_rng(seed)
    heights = random.integers(1, 6, (7, 7))
    ground, plane = terrain(heights), level(2.5)
    near, far = terrain(heights[:4]), moved(terrain(heights[3:]), (3, 0, 0))
    scrambled = Mesh.from_faces(ground.vertices, [face[:: random.choice([1, -1])] for face in ground.faces])
    # Each triangle's column, by the midpoint rule over its heights.
    grid = (np.indices((300, 300)).reshape(2, -1).T + 0.5) / 300
    grid[grid.sum(1) > 1] = 1 - grid[grid.sum(1) > 1]
    depths = (ground.vertices[ground.faces, 2] - 2.5) @ np.c_[grid, 1 - grid.sum(1)].T
    expected = [np.maximum(side * depths, 0).mean(1).sum() / 2 for side in (1, -1)]
    for same in (
        ground,
        inside_out(ground),
        unwelded(ground),
        scrambled,
        unwelded(scrambled),
        joined(near, inside_out(far)),
        joined(near, inside_out(moved(far, (5, 0, 0)))),
    ):
        found = measure(same, plane)
        assert not found.closed
        assert [found.volume_above, found.volume_below] == pytest.approx(expected, rel=1e-3)
        assert figures(found)[:8] == pytest.approx(figures(measure(ground, plane))[:8])


def test_a_sheet_on_the_plane_measures_alike_either_way_up():
    sheet = terrain(np.zeros((3, 3)))
    assert figures(measure(inside_out(sheet), level(0))) == pytest.approx(figures(measure(sheet, level(0))))


def test_the_mean_does_not_depend_on_how_the_surface_is_divided():
    assert figures(measure(voxels(np.ones((3, 3, 3), bool)), level(1.25))) == pytest.approx(
        figures(measure(box((0, 0, 0), (3, 3, 3)), level(1.25)))
    )


def test_faces_are_clipped_at_the_walls_of_the_prism():
    triangle = Triangle((0.5, 0.5, 0), (3.5, 0.5, 0), (0.5, 2.5, 0))
    found = measure(terrain(np.indices((5, 5))[0]), level(0), triangle)
    assert figures(found)[:3] == pytest.approx([0.5, 3.5, 1.5])
    assert (found.area_above, found.volume_above, found.volume_below) == pytest.approx((3 * 2**0.5, 3 * 1.5, 0))
    assert figures(measure(box((0, 0, -1), (5, 5, 2)), level(0), triangle))[4:] == pytest.approx([3, 3, 6, 3, 3, 0])


@pytest.mark.parametrize("name", SOLIDS)
def test_prisms_that_tile_the_plane_add_up_to_the_whole(name):
    random = np.random.default_rng(1)
    mesh = sheared(SOLIDS[name](random), random)
    centre = mesh.world_vertices().mean(0) + random.normal(size=3) / 9
    plane = Plane.from_normal_and_point(random.normal(size=3), centre)
    a, b, c = centre + [(99, 0), (-50, 90), (-50, -90)] @ plane.frame()[:3, :2].T
    parts = [figures(measure(mesh, plane, Triangle(centre, *ends)))[4:] for ends in ((a, b), (c, b), (c, a))]
    assert np.sum(parts, axis=0) == pytest.approx(figures(measure(mesh, plane))[4:], rel=1e-5)


def test_a_prism_over_a_face_takes_in_the_walls_on_its_sides():
    wedge = prism([(0, 0), (4, 0), (0, 3)], 2)
    found = measure(wedge, level(0.5), Triangle(*wedge.vertices[:3]))
    assert figures(found) == pytest.approx(figures(measure(wedge, level(0.5))))


def test_a_point_cloud_is_measured_by_point():
    points = np.random.default_rng(0).normal(size=(100, 3))
    cloud, heights = Mesh.from_faces(points, []), points[:, 2] - 0.25
    found = measure(cloud, level(0.25))
    assert figures(found) == pytest.approx(
        [heights.min(), heights.max(), heights.mean(), np.sqrt((heights**2).mean())] + [0] * 6
    )
    assert (found.lowest_vertex, found.highest_vertex, found.closed) == (heights.argmin(), heights.argmax(), False)
    inside = (points[:, :2] >= 0).all(1)
    found = measure(cloud, level(0.25), Triangle((0, 0, 0), (99, 0, 0), (0, 99, 0)))
    assert (found.vertices, found.distance.mean) == pytest.approx((inside.sum(), heights[inside].mean()))


def test_map_coordinates_cost_no_precision():
    mesh = tube()
    assert figures(measure(moved(mesh, (5e6, 4e5, 0)), level(0.3))) == pytest.approx(
        figures(measure(mesh, level(0.3))), rel=1e-8
    )


def test_nothing_to_measure_is_named():
    with pytest.raises(GeometryError, match="empty"):
        measure(Mesh.from_faces([], []), level(0))
    with pytest.raises(GeometryError, match="within the triangle"):
        measure(box(), level(0), Triangle((5, 5, 0), (6, 5, 0), (5, 6, 0)))

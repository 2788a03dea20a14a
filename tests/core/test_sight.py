import numpy as np
import pytest
import trimesh
from cameras import camera
from solids import box, sheared, torus

from planewright.core import Mesh
from planewright.core.tessellation import vertex_triangles
from planewright.core.viewing.sight import Scenery, Standing, look

CUBE = box((-1, -1, -1), (1, 1, 1))


def corner(*point):
    return int(np.abs(CUBE.vertices - point).sum(1).argmin())


def standing(mesh, opaque=True, **hidden):
    return Standing(Scenery(mesh, **hidden), mesh.matrix, opaque)


@pytest.mark.parametrize("perspective", [True, False])
def test_the_nearest_visible_vertex_is_that_of_ray_casting(perspective):
    random = np.random.default_rng(1)
    mesh = sheared(torus(2, 0.8, 30, 14), random)
    points = mesh.world_vertices()
    view = camera(points.mean(0) + np.array([9, -12, 6]), points.mean(0), perspective)
    ways = np.array([view.towards_eye(point) for point in points])
    solid = trimesh.Trimesh(points, vertex_triangles(mesh), process=False)
    is_visible = ~solid.ray.intersects_any(points + 0.003 * ways, ways)
    pixels, scene = np.array([view.pixel(point) for point in points]), [standing(mesh)]
    assert 0.2 < is_visible.mean() < 0.8
    for mouse in pixels[::3] + random.uniform(-9, 9, pixels[::3].shape):
        distances = np.where(is_visible, np.linalg.norm(pixels - mouse, axis=1), np.inf)
        found = look(scene, view, mouse, 12).vertex
        assert (distances[found[1]] if found else 12) == pytest.approx(min(distances.min(), 12), abs=0.01)


def test_a_vertex_behind_shows_once_nothing_hides_it():
    view, behind = camera(), corner(-1, 1, -1)
    mouse = view.pixel(CUBE.vertices[behind])
    hidden = look([standing(CUBE)], view, mouse, 10)
    assert hidden.vertex is None
    assert np.abs(view.point_at(mouse, hidden.depth)).max() == pytest.approx(1)
    assert look([standing(CUBE, opaque=False)], view, mouse, 10).vertex == (0, behind)
    assert look([standing(CUBE, hidden_faces=np.ones(6, bool))], view, mouse, 10).vertex == (0, behind)
    assert look([standing(CUBE, False, hidden_vertices=np.arange(8) == behind)], view, mouse, 10).vertex is None


@pytest.mark.parametrize("opaque", [True, False])
def test_of_vertices_in_line_the_front_one_is_taken(opaque):
    view = camera(eye=(0, 0, 5), perspective=False)
    assert look([standing(CUBE, opaque)], view, view.pixel(np.ones(3)) + 3, 10).vertex == (0, corner(1, 1, 1))


def test_a_floor_that_reaches_behind_the_eye_hides_what_is_under_it():
    floor = Mesh.from_faces([(-99, -99, 0), (99, -99, 0), (99, 99, 0), (-99, 99, 0)], [[0, 1, 2, 3]])
    cloud, view = Mesh.from_faces([(0, 0, -1), (2, 0, 1), (0, 2, 0)], []), camera()
    found = [look([standing(floor), standing(cloud)], view, view.pixel(point), 10).vertex for point in cloud.vertices]
    assert found == [None, (1, 1), (1, 2)]


def test_a_corner_is_found_in_front_of_a_crowd_of_hidden_vertices():
    crowd = Mesh.from_faces(np.random.default_rng(0).uniform(-0.99, 0.99, (200_000, 3)), [])
    view, front = camera(), corner(1, -1, 1)
    mouse = view.pixel(CUBE.vertices[front]) + 12
    assert look([standing(crowd), standing(CUBE)], view, mouse, 20).vertex == (1, front)


def test_nothing_is_found_in_nothing():
    for scene in ([], [standing(Mesh.from_faces([], []))]):
        sight = look(scene, camera(), np.array([600, 400]), 20)
        assert (sight.vertex, sight.depth) == (None, None)

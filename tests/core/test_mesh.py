from dataclasses import replace

import numpy as np
import pytest
from judging import (
    areas,
)
from solids import (
    box,
    comb,
    inside_out,
    joined,
    level,
    moved,
    nested_shells,
    prism,
    sheared,
    sphere,
    turned,
    unwelded,
)

from planewright.core import GeometryError, Mesh, Plane, measure, sections, slice_mesh
from planewright.core.bodies import Bodies
from planewright.core.cutting.levels import vertices_on_side
from planewright.core.proximity import coincident
from planewright.core.tessellation import vertex_triangles

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def test_an_array_and_lists_give_the_same_mesh():
    cube = box()
    assert Mesh.from_faces(cube.vertices, np.array(cube.faces, np.uint32)).faces == cube.faces


@pytest.mark.parametrize(
    ("vertices", "faces", "matrix", "cause"),
    [
        ([(0, 0, np.nan), *CORNERS], [(0, 1, 2)], None, "NaN"),
        ([(0, 0), (1, 0), (0, 1)], [(0, 1, 2)], None, "shape"),
        (CORNERS[0], [], None, "shape"),
        (CORNERS, [(0, 1)], None, "fewer than three"),
        (CORNERS, [(0, 1, 3)], None, "outside"),
        (CORNERS, [(0, 1, -1)], None, "outside"),
        (CORNERS, [(0, 1, 1.5)], None, "integer"),
        (CORNERS, [0, 1, 2], None, "list of lists"),
        (CORNERS, [(0, 1, 2)], np.diag([1, 0, 1, 1]), "zero scale"),
    ],
)
def test_bad_input_is_named(vertices, faces, matrix, cause):
    with pytest.raises(GeometryError, match=cause):
        Mesh.from_faces(vertices, faces, matrix)


@pytest.mark.parametrize("job", [slice_mesh, measure, sections])
def test_a_mesh_that_is_built_directly_is_checked_when_it_is_used(job):
    with pytest.raises(GeometryError, match="NaN"):
        job(moved(box(), (np.nan, 0, 0)), level(0.5))
    with pytest.raises(GeometryError, match="zero scale"):
        job(replace(box(), matrix=np.diag([1.0, 0, 1, 1])), level(0.5))


@pytest.mark.parametrize("seed", range(5))
def test_the_triangles_of_concave_faces_do_not_overlap(seed):
    random = np.random.default_rng(seed)
    mesh = turned(joined(comb(random), prism([(0, 0), (1, 1), (2, 0), (1, 3)])), random)
    assert areas(Mesh.from_faces(mesh.vertices, vertex_triangles(mesh))).sum() == pytest.approx(areas(mesh).sum())


@pytest.mark.parametrize("form", [lambda mesh: mesh, unwelded, inside_out])
def test_bodies_know_their_cavities(form):
    bodies = Bodies(form(joined(nested_shells(4), box((20, 0, 0), (21, 1, 1)))))
    assert bodies.closed
    first, second, third, fourth, apart = bodies.of_face[::6]
    assert bodies.host[[first, second, third, fourth, apart]].tolist() == [-1, first, -1, third, -1]
    assert (bodies.facing == (-1 if form is inside_out else 1)).all()


def test_sides_are_in_world_units():
    mesh = sheared(sphere(), np.random.default_rng(0))
    plane = Plane.from_points(*mesh.world_vertices([0, 5, 9]))
    heights = plane.distance_to_point(mesh.world_vertices())
    assert (vertices_on_side(mesh, plane, "ABOVE") == (heights > 1e-9)).all()
    assert (vertices_on_side(mesh, plane, "BELOW", 0.1) == (heights < -0.1)).all()
    assert (vertices_on_side(mesh, plane, "ON", 0.3) == (np.abs(heights) <= 0.3)).all()


def test_coincident_points_share_a_leader():
    random = np.random.default_rng(0)
    place = random.integers(50, size=300)
    points = random.normal(size=(50, 3))[place]
    for leaders in (coincident(points), coincident(points + random.uniform(0, 1e-7, points.shape), 1e-6)):
        assert ((leaders[:, None] == leaders) == (place[:, None] == place)).all()

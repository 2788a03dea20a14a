"""However senseless a valid mesh is, what is cut from it is valid too."""

from itertools import product

import numpy as np
import pytest
from judging import assert_solid, assert_valid, volume
from solids import box, level, with_edges

from planewright.core import Mesh, Plane, slice_mesh
from planewright.core.part import Elements
from planewright.core.slicing import Slicer

NORMALS = [(0, 0, 1), (1, 1, 0), (1, 1, 1), (1, 2, 3)]


def tangle(random):
    """Random faces and wires between a few points of a lattice, some of which may coincide."""
    lattice = np.array(list(product((-1, 0, 1), repeat=3)))
    count = random.integers(7, 28)
    points = random.choice(lattice, count, replace=random.random() < 0.3)
    faces = [random.choice(count, random.choice((3, 3, 4, 5, 7)), replace=False) for _ in range(random.integers(2, 20))]
    mesh = Mesh.from_faces(points, list({frozenset(face): face for face in faces}.values()))
    wires = {tuple(sorted(random.choice(count, 2, replace=False))) for _ in range(6)}
    return with_edges(mesh, sorted(wires - set(map(tuple, with_edges(mesh).edges))))


def some_hidden(mesh, random):
    vertices = random.random(len(mesh.vertices)) < 0.1
    faces = mesh.over_faces(np.logical_or, vertices) | (random.random(mesh.face_count) < 0.1)
    return Elements(vertices, vertices[mesh.edges].any(1), faces)


@pytest.mark.parametrize("seed", range(150))
def test_the_parts_of_a_tangle_are_valid(seed):
    random = np.random.default_rng(seed)
    mesh = tangle(random)
    assert_valid(mesh)
    for mode in ("SPLIT", "KEEP_ABOVE", "KEEP_BELOW", "CUT_ONLY"):
        slicer = Slicer(
            mesh,
            Plane(NORMALS[random.integers(4)], random.choice((0, 0, 0.2, 1))),
            mode,
            fill=random.choice(["NGONS", "TRIANGLES", None]),
            gap=random.choice((0, 0, 0.3, 2)),
            within=random.random(len(mesh.vertices)) < 0.3 if random.random() < 0.4 else None,
            hidden=some_hidden(mesh, random) if random.random() < 0.3 else None,
        )
        outcome = slicer.run()
        for part in filter(None, (outcome.remainder, outcome.split_off)):
            assert_valid(part)


def test_a_film_that_a_cut_would_make_is_left_out():
    """Vertex 4 has two edges, and the plane passes through both its neighbours."""
    points = [(-1, 0, 0), (1, 0, 0), (0, -1, -1), (0, 1, -1), (0, 0, 1)]
    mesh = with_edges(Mesh.from_faces(points, [(0, 2, 1, 4), (1, 3, 0, 4), (0, 3, 2), (1, 2, 3)]))
    result = slice_mesh(mesh, level(0))
    assert result.above.face_count == 0
    assert_solid(result.below)
    assert volume(result.below) == pytest.approx(2 / 3)
    assert_solid(Slicer(mesh, level(0), "CUT_ONLY").run().remainder)


def test_faces_that_were_doubled_before_the_cut_stay_so():
    walls = box().faces[:1]
    mesh = Mesh.from_faces(box().vertices, [*walls, walls[0][::-1]])
    assert slice_mesh(mesh, level(0.5)).above.face_count == 2

import numpy as np
import pytest
from judging import (
    areas,
    assert_valid,
)
from solids import (
    SOLIDS,
    box,
    level,
    planes_through,
    with_edges,
)

from planewright.core import slice_mesh
from planewright.core.cutting.assembly import submesh
from planewright.core.slicing import Slicer


def parts_of(mesh, plane, random):
    some = random.random(len(mesh.vertices)) < 0.5
    for options in ({}, {"gap": 0.3}, {"within": some}, {"within": some, "gap": 0.3}, {"mode": "CUT_ONLY", "gap": 0.3}):
        outcome = Slicer(mesh, plane, **options).run()
        yield from (part for part in (outcome.remainder, outcome.split_off) if part is not None)


@pytest.mark.parametrize("name", ["comb", "hills", "grooved", "nested shells"])
def test_every_element_knows_where_it_came_from(name):
    random = np.random.default_rng(0)
    mesh = with_edges(SOLIDS[name](random))
    for plane in planes_through(mesh, random, 3):
        for part in parts_of(mesh, plane, random):
            assert part.vertex_origin.carry(mesh.vertices) == pytest.approx(part.vertices, abs=1e-5)
            assert part.corner_origin.carry(mesh.vertices[mesh.corners]) == pytest.approx(
                part.vertices[part.corners], abs=1e-5
            )

            faces = part.face_origin.carry(np.arange(mesh.face_count))
            corner_faces = part.corner_origin.carry(np.repeat(np.arange(mesh.face_count), mesh.sizes))
            assert (corner_faces == np.repeat(faces, part.sizes))[np.repeat(~part.caps, part.sizes)].all()
            assert (np.bincount(faces, areas(part) * ~part.caps, mesh.face_count) < areas(mesh) + 1e-4).all()

            edges = part.edge_origin.carry(np.arange(len(mesh.edges)) + 1) - 1
            a, b = mesh.vertices[mesh.edges[edges[edges >= 0]].T]
            for end in part.vertices[part.edges[edges >= 0].T]:
                detour = np.linalg.norm([end - a, b - end], axis=2).sum(0) - np.linalg.norm(b - a, axis=1)
                assert detour.max() < 1e-4


def test_integers_and_booleans_take_the_nearer_end():
    mesh = with_edges(box())
    is_top = mesh.vertices[:, 2] == 1
    for height in (0.25, 0.75):
        part = slice_mesh(mesh, level(height)).below
        new = part.vertices[:, 2] == height
        assert (part.vertex_origin.carry(is_top)[new] == (height > 0.5)).all()
        assert (part.vertex_origin.carry(is_top * 7 + 3)[new] == (10 if height > 0.5 else 3)).all()


def test_both_parts_of_an_edge_keep_its_data_and_new_edges_have_none():
    mesh = with_edges(box())
    result = slice_mesh(mesh, level(0.5))
    for part in (result.above, result.below):
        assert (part.edge_origin.carry(np.ones(len(mesh.edges), np.float32)) == ~part.cut_edges).all()
        assert part.cut_edges.sum() == 4


def test_a_submesh_has_the_chosen_faces_and_points():
    mesh = with_edges(box())
    part = submesh(mesh, np.arange(6) == 5, (mesh.vertices[:, 2] == 1) | (np.arange(8) == 0))
    assert_valid(part)
    assert (part.face_count, len(part.edges), len(part.vertices)) == (1, 4, 5)
    assert (part.vertex_origin.carry(mesh.vertices) == part.vertices).all()

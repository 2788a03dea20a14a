"""What a clean mesh is, worked out without the code under test."""

from collections import Counter

import manifold3d
import numpy as np


def sides(mesh, welded=False):
    """How often each directed edge is used."""
    names = list(range(len(mesh.vertices)))
    if welded:
        gaps = np.abs(mesh.vertices[:, None] - mesh.vertices).max(2, initial=0)
        names = [int(row.argmax()) for row in gaps <= 1e-6 * mesh.diagonal]
    pairs = ((names[face[i - 1]], names[face[i]]) for face in mesh.faces for i in range(len(face)))
    return Counter((a, b) for a, b in pairs if a != b)


def border(mesh, welded=False):
    """The directed edges that no opposite one cancels."""
    used = sides(mesh, welded)
    return [edge for edge, count in used.items() if count > used[edge[::-1]]]


def fan_triangles(mesh):
    return np.array([(f[0], f[i], f[i + 1]) for f in mesh.faces for i in range(1, len(f) - 1)], int).reshape(-1, 3)


def area_vectors(mesh):
    a, b, c = mesh.world_vertices()[fan_triangles(mesh).T]
    vectors = np.zeros((mesh.face_count, 3))
    np.add.at(vectors, np.repeat(np.arange(mesh.face_count), mesh.sizes - 2), np.cross(b - a, c - a) / 2)
    return vectors


def areas(mesh):
    return np.linalg.norm(area_vectors(mesh), axis=1)


def volume(mesh):
    """Negative for a solid that is inside out in the world."""
    if not mesh.face_count:
        return 0.0
    points = mesh.world_vertices()
    return float(((points[mesh.corners[mesh.starts[:-1]]] - points.mean(0)) * area_vectors(mesh)).sum() / 3)


def volume_above(mesh, plane):
    """By manifold3d, for a welded mesh with flat faces. Each shell counts with the sign of its winding."""
    centre = mesh.world_vertices().mean(0)
    whole = manifold3d.Manifold(manifold3d.Mesh64(mesh.world_vertices() - centre, fan_triangles(mesh).astype("u8")))
    total = 0.0
    for shell in whole.decompose():
        sign, arrays = np.sign(shell.volume()), shell.to_mesh64()
        triangles = np.array(arrays.tri_verts[:, :: int(sign)], order="C")
        solid = manifold3d.Manifold(manifold3d.Mesh64(np.array(arrays.vert_properties), triangles))
        total += sign * solid.trim_by_plane(tuple(plane.normal), -plane.distance_to_point(centre)).volume()
    return total


def assert_valid(mesh):
    """What Blender's `Mesh.validate` asks."""
    faces = mesh.faces
    assert all(len(set(face)) == len(face) >= 3 for face in faces), "a face repeats a vertex"
    assert len({frozenset(face) for face in faces}) == len(faces), "two faces have the same vertices"
    if mesh.edges is not None:
        edges = [frozenset(edge) for edge in mesh.edges.tolist()]
        assert len(set(edges)) == len(edges), "two edges have the same vertices"
        following = [face[(i + 1) % len(face)] for face in faces for i in range(len(face))]
        expected = [frozenset(pair) for pair in zip(mesh.corners.tolist(), following, strict=True)]
        assert [edges[i] for i in mesh.corner_edges] == expected, "a corner names the wrong edge"


def assert_solid(mesh, welded=False):
    """Closed and valid, with nothing loose. Unless vertices are `welded` by place, each edge has two faces."""
    assert_valid(mesh)
    assert not border(mesh, welded), "it is open"
    assert welded or max(sides(mesh).values(), default=1) == 1, "an edge has more than two faces"
    assert len(set(mesh.corners.tolist())) == len(mesh.vertices), "it has loose vertices"
    assert not len(mesh.loose_edges), "it has loose edges"
    assert (areas(mesh) > 1e-14 * mesh.diagonal**2).all(), "a face has no area"


def assert_clean_halves(mesh, plane, result, expected_above, welded=False):
    total, size = volume(mesh), np.linalg.norm(np.ptp(mesh.world_vertices(), axis=0))
    reach = 1e-5 * size + 8 * np.spacing(np.abs(mesh.vertices).max())
    for half, side, expected in ((result.above, 1, expected_above), (result.below, -1, total - expected_above)):
        assert_solid(half, welded)
        heights = plane.distance_to_point(half.world_vertices()) * side
        assert heights.min(initial=0) >= -reach, "it reaches past the plane"
        assert abs(volume(half) - expected) <= reach * size**2 / 4, "its volume is wrong"
        on_plane = np.array([(np.abs(heights[face]) < 1e-6 * size).all() for face in half.faces], bool)
        inward = area_vectors(half)[on_plane] @ plane.normal * side * np.sign(total)
        assert (inward < reach * size).all(), "it has a film"
    assert result.open_rims == 0

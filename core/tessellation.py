"""The triangles that a mesh's faces stand for, divided as Blender divides them."""

import numpy as np

from .indices import NO_INDICES, next_in_run, owners_of, pick_runs, ranges, starts_of
from .mending import mend
from .mesh import RELATIVE_TOLERANCE, Mesh
from .points import CHUNK, Floats, Ints, cross, dot
from .triangulation import fans, triangulate


def area_vectors(points: Floats, starts: Ints) -> Floats:
    """Each polygon's normal, as long as its area. `points` holds the polygons' corners end to end."""
    spokes = points - np.repeat(points[starts[:-1]].astype(np.float64), np.diff(starts), axis=0)
    doubled: Floats = np.add.reduceat(cross(spokes, spokes[next_in_run(starts)]), starts[:-1])
    return doubled / 2


def vertex_triangles(mesh: Mesh) -> Ints:
    """The `(n, 3)` vertices of every face's triangles: face by face, two fewer than it has corners."""
    if mesh.face_size == 3:
        return mesh.corners.reshape(-1, 3)
    if mesh.face_size == 4:
        return _divide_quads(mesh.vertices, mesh.corners.reshape(-1, 4), mesh.corners.reshape(-1, 4)).reshape(-1, 3)
    return mesh.corners.take(corner_triangles(mesh, np.arange(mesh.face_count)))


def corner_triangles(mesh: Mesh, faces: Ints) -> Ints:
    """The `(n, 3)` corners of these faces' triangles, in the faces' order."""
    first, sizes = mesh.starts[faces], mesh.sizes[faces]
    rows = starts_of(sizes - 2)
    triangles = np.empty((rows[-1], 3), np.intp)
    triangles[rows[:-1][sizes == 3]] = first[sizes == 3, None] + np.arange(3)
    quads = first[sizes == 4, None] + np.arange(4)
    halves = _divide_quads(mesh.vertices, mesh.corners.take(quads), quads)
    triangles[rows[:-1][sizes == 4, None] + np.arange(2)] = halves.reshape(-1, 2, 3)
    if (larger := sizes > 4).any():
        triangles[ranges(rows[:-1][larger], sizes[larger] - 2)] = _divide_ngons(mesh, faces[larger])
    return triangles


def _divide_quads(vertices: Floats, quads: Ints, labels: Ints) -> Ints:
    """Six labels for each quad: divided from its first corner, unless that would fold it."""
    halves = labels.take([0, 1, 2, 0, 2, 3], axis=1)
    for start in range(0, len(quads), CHUNK):
        a, b, c, d = vertices.take(quads[start : start + CHUNK].T, axis=0)
        diagonal = c - a
        folded = start + np.flatnonzero(dot(cross(b - a, diagonal), cross(d - a, diagonal)) > 0)
        halves[folded] = labels[folded].take([0, 1, 3, 1, 2, 3], axis=1)
    return halves


def _divide_ngons(mesh: Mesh, faces: Ints) -> Ints:
    counts = mesh.sizes[faces] - 2
    if mesh.own_triangles:
        return mesh.own_triangles()[ranges(mesh.starts[faces] - 2 * faces, counts)]
    corners, starts = pick_runs(mesh.starts, faces)
    points = mesh.vertices[mesh.corners[corners]].astype(np.float64)
    normals, triangles, rows = area_vectors(points, starts), fans(starts), starts_of(counts)
    a, b, c = points[triangles.T]
    face = owners_of(rows)
    for concave in np.unique(face[dot(cross(b - a, c - a), normals[face]) <= 0]).tolist():
        start, end = starts[concave : concave + 2]
        axis = np.abs(normals[concave]).argmax()
        flat = points[start:end, [axis - 2, axis - 1] if normals[concave, axis] > 0 else [axis - 1, axis - 2]]
        loop, numbers = np.array([0, end - start]), np.arange(end - start)
        tolerance = RELATIVE_TOLERANCE * float(np.ptp(flat, axis=0).max())
        inside = triangulate(flat, loop, np.array([0, 1]), tolerance)
        sound, added, _ = mend(flat, inside, next_in_run(loop), numbers, NO_INDICES, tolerance)
        filled = np.vstack([sound, added])
        if len(filled) == counts[concave]:
            triangles[rows[concave] : rows[concave + 1]] = filled + start
    return corners[triangles]

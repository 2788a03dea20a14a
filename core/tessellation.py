"""The triangles that a mesh's faces stand for, divided as Blender divides them."""

import numpy as np

from .cutting.mending import mend
from .indices import NO_INDICES, chunks, next_in_run, owners_of, pick_runs, ranges, starts_of
from .mesh import RELATIVE_TOLERANCE, Mesh
from .points import CHUNK, Floats, Ints, cross, dot
from .triangulation import fans, triangulate


def area_vectors(points: Floats, starts: Ints) -> Floats:
    """Each polygon's normal, as long as its area. `points` holds the polygons' corners end to end."""
    areas = np.empty((len(starts) - 1, 3))
    for rows in chunks(len(areas), CHUNK // 4):
        first, runs = starts[rows.start], starts[rows.start : rows.stop + 1] - starts[rows.start]
        corners = points[first : first + runs[-1]].T.astype(np.float64, order="C")
        spokes = corners - corners.take(runs[:-1], axis=1).repeat(np.diff(runs), axis=1)
        doubled = cross(spokes.T, spokes.take(next_in_run(runs), axis=1).T).T
        areas[rows] = np.add.reduceat(doubled, runs[:-1], axis=1).T / 2
    return areas


def vertex_triangles(mesh: Mesh) -> Ints:
    """The `(n, 3)` vertices of every face's triangles: face by face, two fewer than it has corners."""
    if mesh.face_size == 3:
        return mesh.corners.reshape(-1, 3)
    if mesh.face_size == 4:
        return _divide_quads(mesh.vertices, mesh.corners.reshape(-1, 4), mesh.corners.reshape(-1, 4)).reshape(-1, 3)
    triangles = np.empty((len(mesh.corners) - 2 * mesh.face_count, 3), mesh.corners.dtype)
    for faces in chunks(mesh.face_count):
        first, last = (mesh.starts[face] - 2 * face for face in (faces.start, faces.stop))
        triangles[first:last] = mesh.corners.take(corner_triangles(mesh, np.arange(faces.start, faces.stop)))
    return triangles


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
    for rows in chunks(len(quads), CHUNK):
        a, b, c, d = vertices.take(quads[rows].T, axis=0)
        diagonal = c - a
        folded = rows.start + np.flatnonzero(dot(cross(b - a, diagonal), cross(d - a, diagonal)) > 0)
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

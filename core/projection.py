"""Move vertices onto a plane."""

import numpy as np
from numpy.typing import ArrayLike

from .errors import GeometryError
from .indices import mask_of, next_in_run, owners_of, pick_runs
from .mesh import RELATIVE_TOLERANCE, Mesh
from .plane import Plane
from .points import Floats, Ints, Mask, as_number, dot, lengths, unit
from .proximity import coincident
from .tessellation import area_vectors

# A direction that climbs less than this for each unit of its length runs along the plane.
_LEAST_CLIMB = 1e-5


def projection_matrix(plane: Plane, matrix: Floats, direction: ArrayLike | None = None, factor: float = 1.0) -> Floats:
    """The 4x4 matrix that moves local points this share of the way to the plane, along a world direction."""
    along = plane.normal if direction is None else unit(direction, "direction")
    if abs(climb := float(along @ plane.normal)) < _LEAST_CLIMB:
        raise GeometryError("The direction is parallel to the plane, so it never reaches it; choose another direction")
    step = np.linalg.solve(matrix[:3, :3], along) * as_number(factor, "factor") / climb
    return np.eye(4) - np.outer(np.r_[step, 0], np.array(plane.components) @ matrix)


def holds_in_float32(mesh: Mesh, matrix: Floats) -> bool:
    """Whether this projection, worked out in float32, leaves the vertices well within the plane's tolerance."""
    errors = 2.0**-23 * (np.abs(matrix[:3, :3]) @ np.abs(mesh.box).max(0) + np.abs(matrix[:3, 3]))
    return bool(errors.max() <= RELATIVE_TOLERANCE * mesh.diagonal / 2)


def slide_along_edges(mesh: Mesh, plane: Plane, selected: Mask, moving: Ints, factor: float = 1.0) -> Floats:
    """New local positions. Each vertex with an edge to the unselected mesh moves along it, so walls keep their slope.

    Of several edges it takes the one that bends the walls least, then the steepest. Others move along the normal.
    """
    is_wall = mesh.over_faces(np.logical_or, selected) & ~mesh.over_faces(np.logical_and, selected)
    corners, starts = pick_runs(mesh.starts, np.flatnonzero(is_wall))
    vertex = mesh.corners[corners]
    tail, head = np.r_[vertex, mesh.wires[:, 0]], np.r_[vertex[next_in_run(starts)], mesh.wires[:, 1]]
    tail, head = np.r_[tail, head], np.r_[head, tail]
    leads_out = selected[tail] & ~selected[head]
    if not leads_out.any():
        raise GeometryError("No edge leads from the selection to the rest of the mesh; select only the part to move")
    # Unwelded copies of a vertex must slide as one.
    chosen, place = np.flatnonzero(selected), np.zeros(len(selected), np.intp)
    place[chosen] = coincident(mesh.vertices[chosen])
    tail, edges = tail[leads_out], mesh.world_vertices(head[leads_out]) - mesh.world_vertices(tail[leads_out])
    edges /= np.maximum(lengths(edges), 1e-300)[:, None]

    normals = area_vectors(mesh.world_vertices(vertex), starts)
    normals = (normals / np.maximum(lengths(normals), 1e-300)[:, None])[owners_of(starts)[selected[vertex]]]
    at, slot = np.unique(np.r_[place[tail], place[vertex[selected[vertex]]]], return_inverse=True)
    walls = np.zeros((len(at), 3, 3))
    np.add.at(walls, slot[len(tail) :], normals[:, :, None] * normals[:, None])
    climb = edges @ plane.normal
    bending = dot(edges, np.einsum("ijk,ik->ij", walls[slot[: len(tail)]], edges))
    usable = np.flatnonzero(np.abs(climb) >= _LEAST_CLIMB)
    usable = usable[np.argsort(-(bending[usable] + 1e-6) / climb[usable] ** 2)]

    steps = np.tile(plane.normal, (len(chosen), 1))
    steps[place[tail[usable]]] = edges[usable] / climb[usable, None]  # The best is written last.
    heights = mesh.distances(plane)[moving]
    stuck = mask_of(place[tail], len(chosen)) & ~mask_of(place[tail[usable]], len(chosen))
    if count := int((stuck[place[moving]] & (np.abs(heights) > mesh.tolerance(plane))).sum()):
        raise GeometryError(f"The edges at {count} of the vertices are parallel to the plane; project along the normal")
    moves = steps[place[moving]] * (heights * as_number(factor, "factor"))[:, None]
    moved: Floats = mesh.vertices[moving] - moves @ np.linalg.inv(mesh.matrix[:3, :3]).T
    return moved


def hold_on_mirrors(
    mesh: Mesh, plane: Plane, before: Floats, after: Floats, mirrors: list[tuple[Plane, float]]
) -> Floats:
    """Slide moved local points along the plane, back onto each local mirror that they were within reach of."""
    normals = np.array([mirror.normal for mirror, _ in mirrors])
    was, now = (np.transpose([mirror.distance_to_point(points) for mirror, _ in mirrors]) for points in (before, after))
    on_mirror, held = np.abs(was) <= [reach for _, reach in mirrors], after.copy()
    for pattern in np.unique(on_mirror[on_mirror.any(1)], axis=0):
        rows = (on_mirror == pattern).all(1)
        conditions = np.vstack([normals[pattern], plane.in_space_of(mesh.matrix).normal])
        # A mirror that is parallel to the plane can't be kept to; the plane weighs more.
        conditions[-1] *= 1e4
        held[rows] += (was - now)[rows][:, pattern] @ np.linalg.pinv(conditions)[:, :-1].T
    return held

"""Vertices as they are seen from one side, or from one point."""

import numpy as np

from .errors import GeometryError
from .mesh import Mesh
from .points import Floats, Mask, lengths, unit
from .proximity import coincident
from .triangle import Triangle


def inside_as_seen_from(mesh: Mesh, triangle: Triangle, eye: Floats, depth: float | None = None) -> Mask:
    """The vertices that the triangle covers, or that cover it, in a perspective view from this world point."""
    plane, heights = triangle.plane, mesh.distances(triangle.plane)
    eye_height, tolerance = plane.distance_to_point(eye), mesh.tolerance(plane)
    if abs(eye_height) <= tolerance:
        raise GeometryError("The view is parallel to the triangle's plane; turn the view")
    inside: Mask = (eye_height - heights) / eye_height > 0
    if depth is not None:
        inside &= np.abs(heights) <= depth + tolerance
    for start, end, opposite in (np.roll(triangle.corners, -turn, axis=0) for turn in range(3)):
        wall = plane.from_points(eye, start, end)
        inside &= mesh.distances(wall) * np.sign(wall.distance_to_point(opposite)) >= -mesh.tolerance(wall)
    return inside


def facing_towards(mesh: Mesh, normals: Floats, among: Mask, direction: Floats) -> Mask:
    """Those of these vertices where the surface faces this world direction, or where there is no surface."""
    chosen = np.flatnonzero(among)
    normals = normals[chosen] @ np.linalg.inv(mesh.matrix[:3, :3])
    place = coincident(mesh.vertices[chosen])  # Unwelded copies of a vertex decide together.
    along, sizes = (np.bincount(place, each)[place] for each in (normals @ unit(direction), lengths(normals)))
    facing = np.zeros_like(among)
    facing[chosen] = along >= 1e-4 * sizes
    return facing

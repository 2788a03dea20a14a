"""The one classification of a mesh's vertices: above, on or below a plane."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..bodies import Bodies
from ..mesh import Mesh
from ..plane import Plane
from ..points import Floats, Ints, Mask
from ..proximity import close_pairs

ABOVE, ON, BELOW = 1, 0, -1

# A piece is smaller than the mesh that it was cut from, so its tolerance is too: by up to this much.
_SHRINKAGE = 64


@dataclass(frozen=True, eq=False)
class Levels:
    """A mesh's vertices against a plane, in the mesh's local space."""

    bodies: Bodies
    plane: Plane
    heights: Floats
    tolerance: float

    @classmethod
    def of(cls, bodies: Bodies, plane: Plane, old_rims: Ints | None = None) -> Self:
        """`old_rims` are the vertices of earlier caps, which a cut in the same plane must not shave."""
        mesh = bodies.mesh
        local = plane.in_space_of(mesh.matrix)
        heights, tolerance = local.distance_to_point(mesh.vertices), mesh.tolerance(plane) / mesh.stretch(plane)
        if old_rims is not None:
            near = old_rims[np.abs(heights[old_rims]) <= _SHRINKAGE * tolerance]
            if (np.abs(heights[near]) <= tolerance).any():
                # An unwelded mesh has copies of the rim's vertices, which the caps do not use.
                close = np.flatnonzero(np.abs(heights) <= _SHRINKAGE * tolerance)
                copies, _ = close_pairs(mesh.vertices[close], mesh.vertices[np.unique(near)], tolerance)
                heights[close[copies]] = 0
        return cls(bodies, local, heights, tolerance)

    @property
    def mesh(self) -> Mesh:
        return self.bodies.mesh

    def side_of(self, heights: Floats) -> Ints:
        return (heights > self.tolerance).view(np.int8) - (heights < -self.tolerance).view(np.int8)

    @cached_property
    def vertex_sides(self) -> Ints:
        return self.side_of(self.heights)

    @cached_property
    def face_sides(self) -> Ints:
        """`ON` for each face that crosses or touches the plane."""
        # Above is 1 and below is 2, so that only a face that is wholly on one side keeps a bit.
        bits = (self.vertex_sides > 0).view(np.int8) + 2 * (self.vertex_sides < 0).view(np.int8)
        shared = self.mesh.over_faces(np.bitwise_and, bits)
        sides: Ints = (shared & 1) - (shared >> 1)
        return sides

    @property
    def touching(self) -> Ints:
        return np.flatnonzero(self.face_sides == ON)


def vertices_on_side(mesh: Mesh, plane: Plane, side: str, distance: float = 0.0) -> Mask:
    """The vertices more than `distance` `"ABOVE"` or `"BELOW"` the plane, or `"ON"` it within that distance."""
    heights, reach = mesh.distances(plane), distance + mesh.tolerance(plane)
    return {"ABOVE": heights > reach, "BELOW": heights < -reach, "ON": np.abs(heights) <= reach}[side]

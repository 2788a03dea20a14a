"""A mesh prepared once, so that its section and volumes can follow a moving plane."""

from dataclasses import dataclass

import numpy as np

from .bodies import Bodies
from .indices import pick_runs, rank_in_group, starts_of
from .integrals import Integrals, in_frame, plane_frame, solid_volumes
from .levels import Levels
from .mesh import Mesh
from .plane import Plane
from .points import CHUNK, Floats, Ints, cross
from .section import Section
from .sectioning import section_of, section_rim

_FACES_PER_BLOCK = 32


@dataclass(frozen=True, eq=False)
class Glance:
    section: Section
    volume_above: float
    volume_below: float


class Preview:
    """Groups neighbouring faces into blocks. A plane visits the faces only of the blocks that it meets;
    the volume under any other block follows from that block's moments.
    """

    def __init__(self, mesh: Mesh) -> None:
        self.mesh, self._bodies = mesh, Bodies(mesh)
        body = self._bodies.of_face
        cell = _z_order(mesh).take(mesh.corners.take(mesh.starts[:-1]))
        self._faces = np.argsort((body << 32) | cell)
        self._starts = np.r_[np.flatnonzero(rank_in_group(body[self._faces]) % _FACES_PER_BLOCK == 0), len(body)]
        self._body = body[self._faces[self._starts[:-1]]]
        self._triangle_starts = starts_of(mesh.sizes - 2)
        self._origin = mesh.box.mean(0)
        self._heights = np.zeros(len(mesh.vertices))

        count, step = len(self._body), CHUNK // _FACES_PER_BLOCK
        self._low, self._high, self._areas = np.empty((3, count, 3))
        self._moments = np.empty((count, 9))
        for first in range(0, count, step):
            self._summarise(np.arange(first, min(first + step, count)))

    def at(self, plane: Plane) -> Glance:
        """The same figures as `measure` gives."""
        mesh, bodies = self.mesh, self._bodies
        local, tolerance = plane.in_space_of(mesh.matrix), mesh.tolerance(plane) / mesh.stretch(plane)
        normal, constant = local.normal, local.distance_to_point(self._origin)
        rising, falling = np.maximum(normal, 0), np.minimum(normal, 0)
        is_above = self._low @ rising + self._high @ falling + constant > 2 * tolerance
        is_below = self._high @ rising + self._low @ falling + constant < -2 * tolerance
        determinant = np.linalg.det(mesh.matrix)
        # Volumes reach the plane along the world's normal, which a shear turns away from the local one.
        down = np.linalg.solve(mesh.matrix[:3, :3], plane.normal) * mesh.stretch(plane)
        whole = (self._moments @ np.outer(down, normal).ravel() + self._areas @ down * constant) * determinant
        whole *= is_above | is_below

        faces = self._faces[pick_runs(self._starts, np.flatnonzero(~is_above & ~is_below))[0]]
        triangles, _ = pick_runs(self._triangle_starts, faces)
        vertices = bodies.triangles.take(triangles, axis=0).ravel()
        points = mesh.vertices.take(vertices, axis=0)
        rows = in_frame(points, mesh.matrix, plane_frame(mesh, plane))
        near, signs = Integrals.of(rows, np.arange(len(vertices)).reshape(-1, 3), 0.0), bodies.triangle_signs[triangles]
        volumes = solid_volumes(
            bodies,
            np.r_[self._body, bodies.of_triangle[triangles]],
            np.r_[whole, near.volume * signs],
            np.r_[whole * is_above, near.volume_above * signs],
        )

        self._heights[vertices] = heights = local.distance_to_point(points)
        levels = Levels(bodies, local, self._heights, tolerance)
        first, second, third = levels.side_of(heights).reshape(-1, 3).T
        met = np.unique(bodies.face_of_triangle[triangles[np.abs(first + second + third) < 3]])
        return Glance(section_of(section_rim(levels, met)), *volumes)

    def _summarise(self, blocks: Ints) -> None:
        rows, face_starts = pick_runs(self._starts, blocks)
        triangles, starts = pick_runs(self._triangle_starts, self._faces[rows])
        starts = starts[face_starts[:-1]]
        a, b, c = self.mesh.vertices.take(self._bodies.triangles.take(triangles, axis=0).T, axis=0) - self._origin
        self._low[blocks] = np.minimum.reduceat(np.minimum(np.minimum(a, b), c), starts)
        self._high[blocks] = np.maximum.reduceat(np.maximum(np.maximum(a, b), c), starts)
        areas: Floats = cross(b - a, c - a).T * self._bodies.triangle_signs[triangles] / 2
        self._areas[blocks] = np.add.reduceat(areas, starts, axis=1).T
        moments = (areas[:, None] * np.ascontiguousarray((a + b + c).T / 3)).reshape(9, -1)
        self._moments[blocks] = np.add.reduceat(moments, starts, axis=1).T


def _z_order(mesh: Mesh) -> Ints:
    """For each vertex its place on a curve that fills the mesh's box, so that near vertices get near numbers."""
    spread = sum(((np.arange(1024) >> bit) & 1) << (3 * bit) for bit in range(10))
    scale = 1023 / (np.ptp(mesh.box, axis=0).max() or 1)
    x, y, z = (
        np.take(spread, ((column - low) * scale).astype(np.intp), mode="clip")
        for column, low in zip(mesh.vertices.T, mesh.box[0], strict=True)
    )
    places: Ints = x | y << 1 | z << 2
    return places

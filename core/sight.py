"""Find the visible vertex under the mouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .blocks import boxes_reaching, z_order
from .camera import Camera
from .indices import mask_of
from .mesh import Mesh
from .points import Floats, Ints, Mask, cross, dot
from .tessellation import vertex_triangles

_TRIANGLES_PER_BLOCK = 64
# On a dense mesh a small search succeeds, and spares the large one.
_SHARES_OF_REACH = (0.1, 0.3, 1.0)
# How many of each mesh's vertices one search tries: those nearest the mouse, and those nearest the eye.
_MOST_TRIED = 16
# In pixels. A surface hides a vertex only from farther in front than this.
_CLEARANCE = 0.05


class Scenery:
    """A mesh prepared once, for any view and any placement. A loose vertex counts as a triangle with no area."""

    def __init__(self, mesh: Mesh, hidden_vertices: Mask | None = None, hidden_faces: Mask | None = None) -> None:
        self.vertices, triangles = mesh.vertices, vertex_triangles(mesh)
        if hidden_faces is not None:
            triangles = triangles[np.repeat(~hidden_faces, mesh.sizes - 2)]
        is_loose = ~mask_of(triangles.ravel(), len(self.vertices))
        loose = np.flatnonzero(is_loose if hidden_vertices is None else is_loose & ~hidden_vertices)
        triangles = np.vstack([triangles, np.repeat(loose, 3).reshape(-1, 3)], dtype=np.int32)
        order = np.argsort(z_order(mesh).take(triangles[:, 0]))
        order = np.r_[order, order[-1:].repeat(-len(order) % _TRIANGLES_PER_BLOCK)]
        self._blocks = triangles.take(order, axis=0).reshape(-1, 3 * _TRIANGLES_PER_BLOCK)
        self._low, self._high = np.empty((2, len(self._blocks), 3))
        for axis, column in enumerate(self.vertices.T):
            values = column.take(self._blocks)
            self._low[:, axis], self._high[:, axis] = values.min(1), values.max(1)

    def corners_near(self, walls: Floats) -> Ints:
        """The vertices, three by three, of the triangles that may reach above all these local planes."""
        corners: Ints = self._blocks[boxes_reaching(self._low, self._high, walls)].ravel()
        return corners


class Standing(NamedTuple):
    """Scenery in its place in the world."""

    scenery: Scenery
    matrix: Floats
    opaque: bool = True


@dataclass(frozen=True, eq=False)
class Sight:
    vertex: tuple[int, int] | None
    """The number of the mesh, and of its vertex."""
    depth: float | None
    """Of the nearest surface under the mouse, where there is no vertex."""


def look(meshes: Sequence[Standing], camera: Camera, pixel: ArrayLike, reach: float) -> Sight:
    """The vertex nearest to a pixel and within `reach` of it, among those that no opaque mesh hides."""
    if not meshes:
        return Sight(None, None)
    for share in _SHARES_OF_REACH:
        patches = [_Patch(mesh, camera, pixel, share * reach) for mesh in meshes]
        found = [patch.candidates() for patch in patches]
        owners = np.repeat(np.arange(len(meshes)), [len(vertices) for vertices, _ in found])
        vertices, (x, y, depths) = np.concatenate([each for each, _ in found]), np.hstack([each for _, each in found])
        rays = np.array([np.r_[x, 0], np.r_[y, 0], np.ones(len(x) + 1)])
        covers = np.min([patch.depths_along(rays) for patch in patches], axis=0)
        clearance = _CLEARANCE * camera.pixel_size(camera.point_at(pixel, 1)) * (depths if camera.is_perspective else 1)
        visible = np.flatnonzero(depths <= covers[:-1] + clearance)
        if len(visible):
            # Of vertices in line with the eye, the front one.
            distances = np.hypot(x, y)[visible]
            nearest = visible[distances <= distances.min() + 0.01]
            best = nearest[depths[nearest].argmin()]
            return Sight((int(owners[best]), int(vertices[best])), None)
    return Sight(None, float(covers[-1]) if np.isfinite(covers[-1]) else None)


class _Patch:
    """The triangles of one mesh that appear near a pixel, with that pixel as the origin."""

    def __init__(self, mesh: Standing, camera: Camera, pixel: ArrayLike, reach: float) -> None:
        self._reach, self._opaque, self._depth_range = reach, mesh.opaque, camera.depth_range
        vertices = mesh.scenery.corners_near(camera.walls(pixel, reach) @ mesh.matrix)
        to_screen = camera.to_screen @ mesh.matrix
        to_screen[:2] -= np.outer(pixel, to_screen[3])
        rows = to_screen[:, :3] @ mesh.scenery.vertices.take(vertices, axis=0).T + to_screen[:, 3:]
        x, y, _, w = rows
        outside = np.array([x > reach * w, x < -reach * w, y > reach * w, y < -reach * w])
        kept = np.flatnonzero(np.repeat(~(outside[:, ::3] & outside[:, 1::3] & outside[:, 2::3]).any(0), 3))
        self._vertices, self._rows = vertices.take(kept), rows.take(kept, axis=1)

    def candidates(self) -> tuple[Ints, Floats]:
        """Some vertices within reach, and their rows of x, y and depth."""
        (x, y, depths, w), (near, far) = self._rows, self._depth_range
        within = np.flatnonzero((np.hypot(x, y) <= self._reach * w) & (depths >= near) & (depths <= far))
        vertices, first = np.unique(self._vertices[within], return_index=True)
        x, y, depths, w = self._rows[:, within[first]]
        tried = np.union1d(np.argsort(np.hypot(x, y) / w)[:_MOST_TRIED], np.argsort(depths)[:_MOST_TRIED])
        return vertices[tried], np.array([x / w, y / w, depths])[:, tried]

    def depths_along(self, rays: Floats) -> Floats:
        """For each column `(x, y, 1)`, the depth of the nearest triangle there, or infinity."""
        nearest = np.full(rays.shape[1], np.inf)
        if not self._opaque:
            return nearest
        # Homogeneous coordinates serve for triangles that reach behind the eye, too.
        a, b, c = self._rows[[0, 1, 3]].T.reshape(-1, 3, 3).transpose(1, 0, 2)
        edges = np.array([cross(b, c), cross(c, a), cross(a, b)])
        turn = dot(a, edges[0])
        has_area = np.abs(turn) > 1e-6 * np.abs(a[:, 2] * b[:, 2] * c[:, 2])
        weights = (edges[:, has_area] / turn[has_area, None]) @ rays
        total = weights.sum(0)
        triangle, ray = np.nonzero((weights.min(0) >= -1e-9 * total) & (total > 0))
        corner_depths = self._rows[2].reshape(-1, 3)[has_area]
        depths = dot(weights[:, triangle, ray].T, corner_depths[triangle]) / total[triangle, ray]
        shown = (depths >= self._depth_range[0]) & (depths <= self._depth_range[1])
        np.minimum.at(nearest, ray[shown], depths[shown])
        return nearest

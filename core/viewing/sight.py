"""Find the visible vertex under the mouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..mesh import Mesh
from ..points import Floats, Ints, Mask
from ..tessellation import vertex_triangles
from .blocks import boxes_reaching, times, z_order
from .camera import Camera

_BLOCK = 64
# How many blocks of a mesh's vertices are opened, and how many vertices are tried, by each of several criteria.
_MOST_OPENED, _MOST_TRIED = 40, 10
# In pixels. A surface hides a vertex only from farther in front than this.
_CLEARANCE = 0.05


class _Blocks:
    """Rows of vertex numbers, in blocks of neighbours, each with its box."""

    def __init__(self, points: Floats, rows: Ints, places: Ints) -> None:
        order = np.argsort(places.take(rows[:, 0]))
        order = np.r_[order, order[-1:].repeat(-len(order) % _BLOCK)]
        self.vertices = rows.astype(np.int32).take(order, axis=0).reshape(-1, _BLOCK * rows.shape[1])
        self._low, self._high = np.empty((2, 3, len(self.vertices)))
        for axis, column in enumerate(points.T):
            values = column.take(self.vertices)
            self._low[axis], self._high[axis] = values.min(1), values.max(1)

    def near(self, walls: Floats, to_screen: Floats) -> tuple[Ints, Floats, Floats]:
        """The blocks that reach above these planes, and the rows of their least and greatest x, y and depth."""
        blocks = np.flatnonzero(boxes_reaching(self._low, self._high, walls))
        low, high = self._low.take(blocks, axis=1), self._high.take(blocks, axis=1)
        middle = times(to_screen[:, :3] / 2, low + high) + to_screen[:, 3:]
        spread = times(np.abs(to_screen[:, :3]) / 2, high - low)
        least, most = middle - spread, middle + spread
        w = np.maximum([least[3], most[3]], 1e-30)[:, None]
        least[:2], most[:2] = (least[:2] / w).min(0), (most[:2] / w).max(0)
        return blocks, least[:3], most[:3]


class Scenery:
    """A mesh prepared once, for any view and any placement."""

    def __init__(self, mesh: Mesh, hidden_vertices: Mask | None = None, hidden_faces: Mask | None = None) -> None:
        triangles, places = vertex_triangles(mesh), z_order(mesh)
        if hidden_faces is not None:
            triangles = triangles[np.repeat(~hidden_faces, mesh.sizes - 2)]
        shown = np.arange(len(places)) if hidden_vertices is None else np.flatnonzero(~hidden_vertices)
        self.points = mesh.vertices
        self.vertices = _Blocks(mesh.vertices, shown[:, None], places)
        self.triangles = _Blocks(mesh.vertices, triangles, places)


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


def look(meshes: Sequence[Standing], camera: Camera, pixel: Floats, reach: float) -> Sight:
    """The vertex nearest to a pixel and within `reach` of it, among those that no opaque mesh hides.

    Where a crowd of hidden vertices is nearer, it may be a visible one that is not the very nearest.
    """
    if not meshes:
        return Sight(None, None)
    patches = [_Patch(mesh, camera, pixel, reach) for mesh in meshes]
    found = [patch.candidates() for patch in patches]
    owners = np.repeat(np.arange(len(meshes)), [len(vertices) for vertices, _ in found])
    vertices, (x, y, depths) = np.concatenate([each for each, _ in found]), np.hstack([each for _, each in found])
    rays = np.array([np.r_[x, 0], np.r_[y, 0]])
    covers = np.min([patch.depths_at(rays) for patch in patches], axis=0)
    clearance = _CLEARANCE * camera.pixel_size(camera.point_at(pixel, 1)) * (depths if camera.is_perspective else 1)
    visible = np.flatnonzero(depths <= covers[:-1] + clearance)
    if not len(visible):
        return Sight(None, float(covers[-1]) if np.isfinite(covers[-1]) else None)
    distances = np.hypot(x, y)[visible]
    in_line = visible[distances <= distances.min() + 0.01]
    best = in_line[depths[in_line].argmin()]
    return Sight((int(owners[best]), int(vertices[best])), None)


class _Patch:
    """What appears of one mesh near a pixel, with that pixel as the origin."""

    def __init__(self, mesh: Standing, camera: Camera, pixel: Floats, reach: float) -> None:
        self._scenery, self._opaque, self._reach = mesh.scenery, mesh.opaque, reach
        self._walls, self._depth_range = camera.walls(pixel, reach) @ mesh.matrix, camera.depth_range
        self._to_screen = camera.to_screen @ mesh.matrix
        self._to_screen[:2] -= np.outer(pixel, self._to_screen[3])

    def candidates(self) -> tuple[Ints, Floats]:
        """The likeliest vertices within reach, and their rows of x, y and depth."""
        blocks, least, most = self._scenery.vertices.near(self._walls, self._to_screen)
        gaps = np.hypot(*np.maximum(np.maximum(least[:2], -most[:2]), 0))
        vertices = np.unique(self._scenery.vertices.vertices[blocks[_likeliest(gaps, most[2], _MOST_OPENED)]])
        x, y, depths, w = self._projected(vertices)
        within = (np.hypot(x, y) <= self._reach * w) & self._is_shown(depths)
        rows = np.array([x[within] / w[within], y[within] / w[within], depths[within]])
        tried = _likeliest(np.hypot(*rows[:2]), rows[2], _MOST_TRIED)
        return vertices[within][tried], rows[:, tried]

    def depths_at(self, pixels: Floats) -> Floats:
        """For each column `(x, y)`, the depth of the nearest triangle there, or infinity."""
        nearest = np.full(pixels.shape[1], np.inf)
        if not self._opaque:
            return nearest
        blocks, (left, bottom, _), (right, top, _) = self._scenery.triangles.near(self._walls, self._to_screen)
        x, y = pixels[:, :, None]
        ray, block = np.nonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
        # Homogeneous coordinates serve for triangles that reach behind the eye, too.
        corners = self._scenery.triangles.vertices[blocks[block]].reshape(-1, 3).T
        (x, y, depths, w), ray = self._projected(corners.ravel()).reshape(4, 3, -1), ray.repeat(_BLOCK)
        x, y = x - pixels[0, ray] * w, y - pixels[1, ray] * w
        weights = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
        total = weights.sum(0)
        has_area = np.abs(total) > 1e-7 * w[0] ** 2
        hit = np.flatnonzero(has_area & ((weights * total).min(0) >= -1e-9 * total**2))
        found = (weights[:, hit] * depths[:, hit]).sum(0) / total[hit]
        np.minimum.at(nearest, ray[hit], np.where(self._is_shown(found), found, np.inf))
        return nearest

    def _projected(self, vertices: Ints) -> Floats:
        points = self._scenery.points.take(vertices, axis=0).T.astype(np.float64, order="C")
        return times(self._to_screen[:, :3], points) + self._to_screen[:, 3:]

    def _is_shown(self, depths: Floats) -> Mask:
        return (depths >= self._depth_range[0]) & (depths <= self._depth_range[1])


def _likeliest(distances: Floats, depths: Floats, count: int) -> Ints:
    """Those nearest to the mouse, the front ones of those fairly near, and the front ones of all."""
    order = np.argsort(distances)
    near = order[: 20 * count]
    return np.unique(np.r_[order[:count], near[np.argsort(depths[near])[:count]], np.argsort(depths)[:count]])

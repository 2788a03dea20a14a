"""A mesh prepared once, so that its section and volumes can follow a moving plane."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ..bodies import Bodies
from ..cutting.levels import Levels
from ..indices import ranges, starts_of
from ..integrals import part_above, solid_volumes
from ..mesh import Mesh
from ..plane import Plane
from ..points import CHUNK, Floats, Ints, Mask, as_affine, transform
from ..section import Section
from ..sectioning import section_of, section_rim
from .blocks import times, z_order

_TRIANGLES_PER_BLOCK = 32


@dataclass(frozen=True, eq=False)
class Glance:
    """The same figures as `measure` gives, in world space."""

    segments: Floats
    """The section in no order: the two ends of each segment, one after the other."""
    area: float
    volume_above: float
    volume_below: float
    _chained: Callable[[], Section]

    @property
    def section(self) -> Section:
        """As ordered loops, which take longer. They lie where the mesh was before any `move`."""
        return self._chained()


class Preview:
    """Groups neighbouring triangles into blocks. A plane visits the triangles only of the blocks that it meets;
    the volume under any other block follows from that block's moments.
    """

    def __init__(self, mesh: Mesh) -> None:
        triangles = Bodies(mesh).triangles
        self.mesh = mesh = Mesh(mesh.vertices, triangles.ravel(), np.arange(0, triangles.size + 1, 3), mesh.matrix)
        self._bodies, self._origin = Bodies(mesh), mesh.box.mean(0)
        self._heights = np.zeros(len(mesh.vertices))
        self._triangles, is_padding = _in_blocks(self._bodies)
        self._body = self._bodies.of_triangle[self._triangles[:, 0]]
        self._corners = np.empty((3, 3, *self._triangles.shape), mesh.vertices.dtype)
        """By axis, corner, block and triangle."""
        self._boxes, self._moments = np.empty((6, len(self._body))), np.empty((4, 3, len(self._body)))
        if not self._bodies.closed:
            self._bodies.is_sheet  # noqa: B018  Chaining needs it, and it is too slow for the middle of a drag.
        step = CHUNK // self._triangles.shape[1]
        for first in range(0, len(self._body), step):
            self._summarise(np.s_[first : first + step], is_padding[first : first + step])

    def at(self, plane: Plane, move: Floats | None = None) -> Glance:
        """`move` is a world matrix that has been applied to the mesh since it was prepared."""
        move = np.eye(4) if move is None else as_affine(move)
        mesh, unmoved, matrix = self.mesh, plane.in_space_of(move), move @ self.mesh.matrix
        local, tolerance = unmoved.in_space_of(mesh.matrix), mesh.tolerance(unmoved) / mesh.stretch(unmoved)
        normal, constant = local.normal, local.distance_to_point(self._origin)
        middle, spread = times(normal, self._boxes[:3]) + constant, times(np.abs(normal), self._boxes[3:])
        is_near = np.abs(middle) <= spread + 2 * tolerance
        near = np.flatnonzero(is_near)

        # Volumes reach the plane along the world's normal, which a shear turns away from the local one.
        stretch = float(np.linalg.norm(plane.normal @ matrix[:3, :3]))
        down = np.linalg.solve(matrix[:3, :3], plane.normal) * np.linalg.det(matrix[:3, :3])
        shadows = times(down, self._moments[3])
        whole = times(np.outer(normal, down).ravel(), self._moments[:3].reshape(9, -1)) + shadows * constant
        above, shadows_above = whole * (middle > 0), shadows * (middle > 0)

        corners = self._corners.take(near, axis=2).reshape(3, 3, -1).astype(np.float64)
        heights = times(normal, corners) + local.constant
        low, high, shadows = heights.min(0), heights.max(0), times(down, _area_vectors(corners))
        crossing = np.flatnonzero((low <= 0) & (high > 0))
        share = (low > 0).astype(np.float64)
        mean_above = heights.sum(0) / 3 * share
        share[crossing], mean_above[crossing] = part_above(heights.take(crossing, axis=1))
        by_block = shadows.reshape(-1, self._triangles.shape[1])
        shadows_above[near], above[near] = (
            np.einsum("ij,ij->i", by_block, each.reshape(by_block.shape)) for each in (share, mean_above)
        )
        volumes = solid_volumes(self._bodies, self._body, whole * stretch, above * stretch)

        met = np.flatnonzero((low <= tolerance) & (high >= -tolerance))
        chained = cache(partial(self._section, local, tolerance, self._triangles[near].ravel()[met]))
        if not len(met):
            return Glance(np.empty((0, 3)), 0.0, *volumes, chained)
        has_edge_on_plane = ((np.abs(heights.take(met, axis=1)) <= tolerance).sum(0) > 1).any()
        if self._bodies.closed and not has_edge_on_plane:
            # A closed body's section is the shadow of its part above, so no loop need be chained.
            area, _ = solid_volumes(self._bodies, self._body, shadows_above, shadows_above)
            segments = _segments(corners.take(crossing, axis=2), heights.take(crossing, axis=1))
            return Glance(transform(matrix, segments), area, *volumes, chained)
        growth = abs(np.linalg.det(move)) / np.linalg.norm(plane.normal @ move[:3, :3])
        section = chained()
        segments = transform(move, section.points.take(section.edges.ravel(), axis=0))
        return Glance(segments, section.area * float(growth), *volumes, chained)

    def _section(self, local: Plane, tolerance: float, triangles: Ints) -> Section:
        triangles = np.sort(triangles)
        triangles = triangles[np.diff(triangles, prepend=-1) > 0]
        vertices = self._bodies.triangles.take(triangles, axis=0).ravel()
        self._heights[vertices] = local.distance_to_point(self.mesh.vertices.take(vertices, axis=0))
        return section_of(section_rim(Levels(self._bodies, local, self._heights, tolerance), triangles))

    def _summarise(self, blocks: slice, is_padding: Mask) -> None:
        triangles = self._triangles[blocks]
        vertices = self._bodies.triangles.take(triangles, axis=0)
        is_turned = self._bodies.triangle_signs[triangles] < 0
        vertices[is_turned] = vertices[is_turned][:, ::-1]
        vertices[is_padding] = vertices[is_padding][:, :1]
        self._corners[:, :, blocks] = self.mesh.vertices.take(vertices, axis=0).transpose(3, 2, 0, 1)
        corners = self._corners[:, :, blocks] - self._origin[:, None, None, None]
        low, high = corners.min(1).min(2), corners.max(1).max(2)
        self._boxes[:, blocks] = np.vstack([high + low, high - low]) / 2
        areas = _area_vectors(corners)
        self._moments[:3, :, blocks] = np.einsum("ibt,jbt->ijb", corners.sum(1) / 3, areas)
        self._moments[3, :, blocks] = areas.sum(2)


def _in_blocks(bodies: Bodies) -> tuple[Ints, Mask]:
    """Rows of neighbouring triangles of one body. A body's last row is padded with its last triangle."""
    body = bodies.of_triangle
    order = np.argsort((body << 32) | z_order(bodies.mesh).take(bodies.triangles[:, 0]))
    counts = np.bincount(body)
    size = int(np.clip(len(body) // max(int(np.count_nonzero(counts)), 1), 1, _TRIANGLES_PER_BLOCK))
    starts, padded = starts_of(counts), counts + -counts % size
    places, lasts = ranges(starts[:-1], padded), np.repeat(starts[1:] - 1, padded)
    return order.take(np.minimum(places, lasts)).astype(np.int32).reshape(-1, size), (places > lasts).reshape(-1, size)


def _area_vectors(corners: Floats) -> Floats:
    """From corners by axis and corner, each triangle's normal as long as its area, by axis."""
    (ux, uy, uz), (vx, vy, vz) = (corners[:, 1] - corners[:, 0]) / 2, corners[:, 2] - corners[:, 0]
    return np.array([uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx])


def _segments(corners: Floats, heights: Floats) -> Floats:
    """Where triangles with corners on both sides cross the plane."""
    count, is_above = heights.shape[1], heights > 0
    triangle, edge = np.divmod(np.flatnonzero((is_above != is_above[[1, 2, 0]]).T), 3)
    tail, head = edge * count + triangle, (edge + 1) % 3 * count + triangle
    start, end = (corners.reshape(3, -1).take(each, axis=1) for each in (tail, head))
    ends: Floats = start + (end - start) * (heights.take(tail) / (heights.take(tail) - heights.take(head)))
    return ends.T

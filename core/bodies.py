"""A mesh's separate bodies, whether they are closed, and which way their faces look."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from .indices import (
    NO_INDICES,
    chunks,
    components,
    edge_keys,
    gather,
    group,
    mask_of,
    numbering,
    owners_of,
    pair_keys,
    run_sums,
    sums_by,
    unbalanced,
)
from .mesh import RELATIVE_TOLERANCE, Mesh
from .points import CHUNK, Floats, Ints, Mask, cross, dot, lengths
from .proximity import stab
from .tessellation import vertex_triangles
from .welding import Welded, weld

# Rays run this way, which no modelled edge or row of parts is likely to follow.
_RAY_AXES = np.linalg.qr([[0.74, 0.23, -0.41], [-0.37, 0.83, 0.19], [0.31, 0.47, 0.89]])[0]

# A sheet's shadow is at least this share of its area. A half sphere's is 0.5, and an open box's 0.2.
_SHEET_SHADOW = 0.4


class Bodies:
    """Reads a mesh as if it were welded and wound alike. Each answer is worked out when first asked for.

    Vertices with different `labels` are never welded to each other.
    """

    def __init__(self, mesh: Mesh, labels: Ints | None = None) -> None:
        self.mesh, self._labels = mesh, labels

    @cached_property
    def triangles(self) -> Ints:
        return vertex_triangles(self.mesh)

    @cached_property
    def face_of_triangle(self) -> Ints:
        return np.repeat(np.arange(self.mesh.face_count), self.mesh.sizes - 2)

    @cached_property
    def _welded(self) -> Welded:
        return weld(self.mesh, RELATIVE_TOLERANCE * self.mesh.diagonal, self._labels)

    @property
    def stand_in(self) -> Ints:
        """For each vertex, the one that it is welded to."""
        return self._welded.stand_in

    @cached_property
    def turned(self) -> Mask | None:
        """The faces that are wound against most of their neighbours, or None if there is none."""
        _, tail, head, on_border = self._welded
        if not on_border.any():
            return None
        suspects = np.flatnonzero(gather(on_border, tail) & gather(on_border, head) & (tail != head))
        if not len(_edges_between_two(tail[suspects], head[suspects], same_way_only=True)[0]):
            return None
        one, other = _edges_between_two(tail, head)
        face, count = owners_of(self.mesh.starts), self.mesh.face_count
        # Node f is face f as it is, and node f + count is the same face turned over.
        a, b, clash = face[one], face[other], tail[one] == tail[other]
        part = components(np.r_[a, a + count], np.r_[b + count * clash, b + count * ~clash], 2 * count)
        votes = np.bincount(part[:count], minlength=2 * count) + np.linspace(0.5, 0, 2 * count)
        turned: Mask = votes[part[:count]] < votes[part[count:]]
        return turned

    @cached_property
    def closed(self) -> bool:
        _, tail, head, on_border = self._welded
        if self.turned is not None:
            back = np.repeat(self.turned, self.mesh.sizes)
            on_border = unbalanced(np.where(back, head, tail), np.where(back, tail, head), len(on_border))
        return bool(len(tail)) and not on_border.any()

    @cached_property
    def of_vertex(self) -> Ints:
        """Each vertex's body. A loose vertex is a body of its own."""
        stand_in, tail, head, on_border = self._welded
        # An edge between two faces is here once in each direction; one will do.
        needed = tail > head
        if on_border.any():
            needed |= gather(on_border, tail)
        wires = stand_in[self.mesh.wires]
        a, b = (
            np.concatenate([*(ends[rows].compress(needed[rows]) for rows in chunks(len(ends))), wire_ends])
            for ends, wire_ends in zip((tail, head), wires.T, strict=True)
        )
        if (is_leader := mask_of(stand_in, len(stand_in))).all():
            return components(a, b, len(stand_in))
        number = numbering(is_leader)
        part = components(gather(number, a, out=a), gather(number, b, out=b), int(is_leader.sum()))
        return gather(part, gather(number, stand_in))

    @cached_property
    def count(self) -> int:
        return int(self.of_vertex.max(initial=-1)) + 1

    @cached_property
    def of_face(self) -> Ints:
        return gather(self.of_vertex, self.mesh.corners.take(self.mesh.starts[:-1]))

    @cached_property
    def of_triangle(self) -> Ints:
        if self.count == 1:
            return np.broadcast_to(0, len(self.triangles))
        return gather(self.of_vertex, self.triangles[:, 0])

    @cached_property
    def triangle_signs(self) -> Floats:
        """-1 for the triangles of turned faces, and 1 for the others."""
        if self.turned is None:
            return np.broadcast_to(1.0, len(self.triangles))
        return np.where(self.turned[self.face_of_triangle], -1.0, 1.0)

    @cached_property
    def _volumes(self) -> Floats:
        """Each body's signed volume, taken about its own centre so that it means something for open ones too."""
        points = self.mesh.vertices
        centres = np.array([sums_by(self.of_vertex, column) for column in points.T]) / np.bincount(self.of_vertex)
        # From a little below, so that a flat sheet has a sign too, which turns with its winding.
        centres -= _RAY_AXES[2, :, None] * np.sign(_RAY_AXES[2, 2]) * RELATIVE_TOLERANCE * self.mesh.diagonal

        def cones(body: Ints, corner: Floats, normal: Floats) -> Floats:
            return dot(corner - centres.take(body, axis=1).T, normal)[None] / 6

        volumes: Floats = self._sums(cones, 1)[0]
        return volumes

    @cached_property
    def is_sheet(self) -> Mask:
        """The bodies that mostly face one way, as a terrain does and nothing that wraps a solid can."""
        sums = self._sums(lambda _body, _corner, normal: np.vstack([normal.T, lengths(normal)]), 4)
        is_sheet: Mask = lengths(sums[:3].T) > _SHEET_SHADOW * sums[3]
        return is_sheet

    def _sums(self, figures: Callable[[Ints, Floats, Floats], Floats], count: int) -> Floats:
        """For each body, the sums of `count` figures of its triangles: of their body, a corner and their normal."""
        bodies, sums = [NO_INDICES], list[Floats]([np.empty((count, 0))])
        for rows in chunks(len(self.triangles), CHUNK):
            corners = self.mesh.vertices.take(self.triangles[rows].T, axis=0)
            a, b, c = corners.transpose(0, 2, 1).astype(np.float64, order="C").transpose(0, 2, 1)
            body, normal = self.of_triangle[rows], cross(b - a, c - a) * self.triangle_signs[rows, None]
            body, run = run_sums(body, figures(body, a, normal))
            bodies.append(body)
            sums.append(run)
        return np.array([sums_by(np.concatenate(bodies), row, self.count) for row in np.hstack(sums)])

    @cached_property
    def host(self) -> Ints:
        """For each body that is a cavity, the body that it hollows out; -1 for the others."""
        host = np.full(self.count, -1)
        if self.count < 2 or not (self._volumes > 0).any() or not (self._volumes < 0).any():
            return host
        inner, outer = self.enclosures
        signs = np.sign(self._volumes)
        is_cavity = np.bincount(inner, signs[outer], self.count) * signs < 0
        candidates = np.flatnonzero(is_cavity[inner] & (signs[inner] != signs[outer]))
        candidates = candidates[np.argsort(-np.abs(self._volumes[outer[candidates]]))]
        host[inner[candidates]] = outer[candidates]  # The smallest is written last.
        return host

    @cached_property
    def facing(self) -> Ints:
        """For each face, 1 if its normal points out of the solid and -1 if into it."""
        inside_out = (self._volumes < 0) != (self.host >= 0)
        inward = inside_out.take(self.of_face)
        return np.where(inward if self.turned is None else inward != self.turned, np.int8(-1), np.int8(1))

    @cached_property
    def enclosures(self) -> tuple[Ints, Ints]:
        """Pairs of bodies where two rays from the first both leave the second, which is larger and boxes it in."""
        points = (self.mesh.vertices - self.mesh.box.mean(0)) @ _RAY_AXES
        body, sizes = self.of_triangle, np.abs(self._volumes)
        solids, samples = np.unique(body, return_index=True)
        probes = points[self.triangles[samples]].mean(1)
        first, second, third = points[:, 0].take(self.triangles.T)
        low, high = np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)
        hits = []
        for near_probe, near_triangle in stab(probes[:, 0], low, high):
            larger = sizes[body[near_triangle]] > sizes[solids[near_probe]]
            probe, triangle = near_probe[larger], near_triangle[larger]
            a, b, c = points[self.triangles[triangle].T] - probes[probe]
            weights = np.array([cross(b, c)[:, 2], cross(c, a)[:, 2], cross(a, b)[:, 2]])
            turn = np.sign(weights.sum(0)) * self.triangle_signs[triangle]
            ahead = (weights * [a[:, 2], b[:, 2], c[:, 2]]).sum(0) * weights.sum(0) > 0
            through = (weights > 0).all(0) | (weights < 0).all(0)
            hits.append(np.array([solids[probe], body[triangle], turn * ahead, turn * ~ahead], np.intp)[:, through])
        inner, outer, forward, backward = np.hstack(hits)
        pair, pairs = group(pair_keys(inner, outer))
        enclosed = pairs[np.bincount(pair, forward) * np.bincount(pair, backward) < 0]
        inner, outer = inner[enclosed], outer[enclosed]
        order = np.argsort(self.of_vertex, kind="stable")
        starts = np.searchsorted(self.of_vertex[order], np.arange(self.count))
        reach = np.maximum.reduceat(np.hstack([self.mesh.vertices, -self.mesh.vertices])[order], starts)
        boxed = (reach[inner] <= reach[outer] + RELATIVE_TOLERANCE * self.mesh.diagonal).all(1)
        return inner[boxed], outer[boxed]


def _edges_between_two(tail: Ints, head: Ints, same_way_only: bool = False) -> tuple[Ints, Ints]:
    """The pairs of half-edges that are alone on their edge."""
    edge, samples = group(edge_keys(tail, head))
    paired = (np.bincount(edge)[edge] == 2) & (samples[edge] != np.arange(len(edge)))
    if same_way_only:
        paired &= tail == tail[samples[edge]]
    return np.flatnonzero(paired), samples[edge[paired]]

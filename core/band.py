"""The faces that a plane crosses or touches, with the points and chords where it does so."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .flats import is_thin, settle
from .indices import (
    NO_INDICES,
    group,
    inverse,
    mask_of,
    next_in_run,
    owners_of,
    pair_keys,
    pick_runs,
    starts_of,
    sums_by,
    twins,
)
from .levels import ABOVE, BELOW, ON, Levels
from .points import Floats, Ints, Mask, cross, dot, lengths
from .tessellation import area_vectors, corner_triangles

# In tolerances: how far a face may be out of flat, or its points on the plane out of line, and be cut whole.
_WARP = 4


@dataclass(frozen=True)
class Polygons:
    """Faces of the mesh, or triangles of them."""

    corners: Ints
    starts: Ints
    faces: Ints


class Band:
    """Polygons with a corner added wherever an edge crosses the plane.

    A *node* is a point on the plane: a vertex, or the crossing of an edge. A *slot* is a corner, old or added.
    A *chord* joins two slots across a polygon. *Half-edges* are numbered: first the one that leaves each slot,
    then each chord as the part above runs along it, then each chord as the part below does.
    """

    def __init__(self, levels: Levels, polygons: Polygons, offset: float, to_cut: bool) -> None:
        self.levels, self.mesh, self.polygons, self.offset, self.to_cut = levels, levels.mesh, polygons, offset, to_cut
        vertex, following = self.mesh.corners[polygons.corners], next_in_run(polygons.starts)
        side = self.side_of(vertex)
        crosses = side * side[following] < 0

        first_slot = starts_of(crosses + 1)
        corner = owners_of(first_slot)
        added = first_slot[:-1][crosses] + 1
        self.starts = first_slot[polygons.starts]
        self.next = next_in_run(self.starts)
        self.polygon = owners_of(self.starts)
        self.side = side[corner]
        self.side[added] = ON
        self.corner, self.next_corner = polygons.corners[corner], polygons.corners[following[corner]]
        self.vertex = vertex[corner]

        self.on_slots = np.flatnonzero(self.side == ON)
        wires = self.mesh.wires if to_cut else NO_INDICES.reshape(0, 2)
        wire_sides = self.side_of(wires)
        crossing_wires = np.flatnonzero(wire_sides[:, 0] * wire_sides[:, 1] < 0)
        here = self.vertex[self.on_slots]
        there = np.where(crosses[corner[self.on_slots]], self.mesh.corners[self.next_corner[self.on_slots]], here)
        nodes = self._place_nodes(np.r_[here, wires[crossing_wires, 0]], np.r_[there, wires[crossing_wires, 1]])
        self.node, self.wire_node = np.full(len(corner), -1), np.full(len(wires), -1)
        self.node[self.on_slots], self.wire_node[crossing_wires] = nodes[: len(here)], nodes[len(here) :]

        self.has_above = mask_of(self.polygon[self.side > 0], len(polygons.faces))
        self.has_below = mask_of(self.polygon[self.side < 0], len(polygons.faces))
        self.is_flat = ~self.has_above & ~self.has_below
        self.tangled = np.zeros(len(polygons.faces), bool)
        self._find_chords()

    @classmethod
    def of(cls, levels: Levels, faces: Ints, offset: float = 0.0, *, to_cut: bool, whole: Mask | None = None) -> "Band":
        """The band of these faces, with those that cannot be cut as they are replaced by their triangles.

        A cut keeps a warped face in two parts where it can; a section follows its triangles. Faces in `whole`
        are never replaced.
        """
        mesh = levels.mesh
        band = cls(levels, Polygons(*pick_runs(mesh.starts, faces), faces), offset, to_cut)
        if mesh.face_size == 3:
            return band
        awkward = (band.tangled | (band._films() if to_cut else band._warped())) & (mesh.sizes[faces] > 3)
        if whole is not None:
            awkward &= ~whole[faces]
        if not awkward.any():
            return band
        corners, starts = pick_runs(mesh.starts, faces[~awkward])
        triangles = corner_triangles(mesh, faces[awkward])
        polygons = Polygons(
            np.r_[corners, triangles.ravel()],
            np.r_[starts, starts[-1] + 3 * np.arange(1, len(triangles) + 1)],
            np.r_[faces[~awkward], np.repeat(faces[awkward], mesh.sizes[faces[awkward]] - 2)],
        )
        return cls(levels, polygons, offset, to_cut)

    def side_of(self, vertices: Ints) -> Ints:
        return self.levels.side_of(self.levels.heights[vertices] - self.offset)

    @cached_property
    def flat_points(self) -> Floats:
        """Each node in the plane's own two axes."""
        return self.levels.plane.flatten(self.points, self.mesh.box.mean(0))

    @cached_property
    def normals(self) -> Floats:
        """Each polygon's normal, as long as its area."""
        return area_vectors(self._corner_points, self.polygons.starts)

    @cached_property
    def facing(self) -> Ints:
        return self.levels.bodies.facing[self.polygons.faces]

    @cached_property
    def tail(self) -> Ints:
        """The slot that each half-edge leaves."""
        return np.concatenate([np.arange(len(self.side)), self.chords[0], self.chords[1]])

    @cached_property
    def head(self) -> Ints:
        return np.concatenate([self.next, self.chords[1], self.chords[0]])

    @cached_property
    def half(self) -> Ints:
        """For each half-edge, the half that the part of a polygon beside it belongs to."""
        half = np.sign(self.side + self.side[self.next])
        along = np.flatnonzero(half == ON)
        half[along] = np.where(self.has_above[self.polygon[along]], ABOVE, BELOW)
        half[self._edges_over_interior] = BELOW
        if self.is_flat.any():
            half[along] = self._with_flat_halves(along, half[along])
        return np.concatenate([half, np.repeat(np.array([ABOVE, BELOW], np.int8), self.chords.shape[1])])

    @cached_property
    def _corner_points(self) -> Floats:
        return self.mesh.vertices.take(self.mesh.corners[self.polygons.corners], axis=0)

    def _place_nodes(self, here: Ints, there: Ints) -> Ints:
        heights = self.levels.heights
        # From the lower end to the higher, so that unwelded copies of an edge give the very same point.
        falls = heights[here] > heights[there]
        low, high = np.where(falls, there, here), np.where(falls, here, there)
        nodes, samples = group(pair_keys(low, high))
        low, high = low[samples], high[samples]
        self.ends = np.column_stack([low, high])
        self.is_vertex = low == high
        self.fraction = (self.offset - heights[low]) / np.where(self.is_vertex, np.inf, heights[high] - heights[low])
        start = self.mesh.vertices.take(low, axis=0).astype(np.float64)
        self.points = start + (self.mesh.vertices.take(high, axis=0) - start) * self.fraction[:, None]
        return nodes

    def _find_chords(self) -> None:
        slots = self.on_slots[(self.has_above & self.has_below)[self.polygon[self.on_slots]]]
        is_simple = np.bincount(self.polygon[slots])[self.polygon[slots]] == 2
        one, other = slots[is_simple].reshape(-1, 2).T
        descends = self.side[self.next[one]] < 0
        self.chords = np.array([np.where(descends, one, other), np.where(descends, other, one)])
        self._edges_over_interior = NO_INDICES
        if not is_simple.all():
            self._pair_along_line(slots[~is_simple])

    def _pair_along_line(self, slots: Ints) -> None:
        """Chords for polygons that meet the plane more than twice: the stretches with polygon on both sides."""
        up, polygon = self.levels.plane.normal, self.polygon[slots]
        direction, points = cross(up, self.normals[polygon]), self.points[self.node[slots]]
        points -= points[np.searchsorted(polygon, polygon)]
        distance = dot(points, direction)
        out_of_line = np.abs(dot(points, cross(up, direction))) >= _WARP * self.levels.tolerance * lengths(direction)
        self.tangled[polygon[out_of_line]] = True

        slots = slots[np.lexsort((distance, polygon))]
        before, after = self.side[inverse(self.next)[slots]], self.side[self.next[slots]]
        above = np.cumsum((before > 0).astype(int) - (after > 0))
        below = np.cumsum((after < 0).astype(int) - (before < 0))
        onward = np.roll(slots, -1)
        over, under = (above == 0) & (below == 1), (above == 1) & (below == 0)
        is_chord = (above == 1) & (below == 1)
        # A stretch with polygon on one side only must be one of its edges, and each edge such a stretch.
        explained = mask_of(np.r_[slots[under & (self.next[slots] == onward)], onward[over]], len(self.side))
        wrong = (above | below) >> 1 != 0
        wrong |= (under & (self.next[slots] != onward)) | (over & (self.next[onward] != slots))
        wrong |= (after == ON) & ~explained[slots]
        wrong |= is_chord & (self.points[self.node[slots]] == self.points[self.node[onward]]).all(1)
        self.tangled[polygon[wrong]] = True
        is_chord &= ~self.tangled[polygon]
        self.chords = np.hstack([self.chords, [slots[is_chord], onward[is_chord]]])
        self._edges_over_interior = onward[over]

    def _with_flat_halves(self, slots: Ints, halves: Ints) -> Ints:
        """The halves of the edges on the plane. A cut gives a polygon on the plane to the half that it bounds.

        A section gives it to the other, so that the rim goes round it: it is part of where solid and plane meet.
        """
        bodies, polygon, tolerance = self.levels.bodies, self.polygon[slots], self.levels.tolerance
        rises: Floats = self.normals @ self.levels.plane.normal * self.facing * (-1 if self.to_cut else 1)
        is_flat, following = self.is_flat[polygon], self.next[slots]
        halves = np.where(is_flat, np.where(rises[polygon] > 0, ABOVE, BELOW), halves)
        steps = lengths(self.points[self.node[following]] - self.points[self.node[slots]])
        unsure = self.is_flat & is_thin(rises, sums_by(polygon, steps, len(rises)), tolerance)
        if self.to_cut:  # A body with no thickness is not parted.
            is_thick = mask_of(bodies.of_vertex[self.levels.vertex_sides != ON], bodies.count)
            unsure |= ~is_thick[bodies.of_face[self.polygons.faces]]
        if not unsure.any():
            return halves
        twin = twins(bodies.stand_in[self.vertex[slots]], bodies.stand_in[self.vertex[following]])
        rises = settle(rises, unsure, polygon, twin, steps, halves, tolerance)
        return np.where(is_flat, np.where(rises[polygon] > 0, ABOVE, BELOW), halves)

    def _warped(self) -> Mask:
        starts, points = self.polygons.starts, self._corner_points
        polygon = owners_of(starts)
        heights = np.abs(dot(points - points[starts[:-1]][polygon], self.normals[polygon]))
        bent = heights > (self.levels.tolerance * lengths(self.normals))[polygon]
        return mask_of(polygon[bent], len(starts) - 1) & ~self.is_flat

    def _films(self) -> Mask:
        """Warped faces on one side, of which a triangle lies on the plane and bounds the other half."""
        count, up = len(self.is_flat), self.levels.plane.normal
        touches = np.bincount(self.polygon[self.on_slots], minlength=count)
        suspects = np.flatnonzero((touches >= 3) & (self.has_above != self.has_below))
        faces = self.polygons.faces[suspects]
        triangles = self.mesh.corners[corner_triangles(self.mesh, faces)]
        polygon = np.repeat(suspects, self.mesh.sizes[faces] - 2)
        a, b, c = self.mesh.vertices[triangles.T].astype(np.float64)
        upward = cross(b - a, c - a) @ up
        has_width = np.abs(upward) > self.levels.tolerance * np.maximum(lengths(b - a), lengths(c - a))
        lying = ~self.side_of(triangles).any(1) & has_width
        if lying.any():
            lying &= (upward * self.facing[polygon] > 0) == self.has_above[polygon]
        return mask_of(polygon[lying], count)

"""The faces that a plane crosses or touches, with the points and chords where it does so."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..indices import (
    NO_INDICES,
    group,
    inverse,
    mask_of,
    next_in_run,
    owners_of,
    pick_runs,
    starts_of,
    sums_by,
    twins,
)
from ..points import Floats, Ints, Mask, cross, dot, lengths
from ..tessellation import area_vectors, corner_triangles
from .flats import is_thin, settle
from .levels import ABOVE, BELOW, ON, Levels

# In tolerances: how far a face may be out of flat, or its points on the plane out of line, and be cut whole.
_WARP = 4


@dataclass(frozen=True)
class Polygons:
    """Faces of the mesh, or triangles of them."""

    corners: Ints
    starts: Ints
    faces: Ints
    layers: Ints
    """Which of the band's planes each is met by."""


class Band:
    """Polygons with a corner added wherever an edge crosses the plane.

    A *node* is a point on the plane: a vertex, or the crossing of an edge. A *slot* is a corner, old or added.
    A *chord* joins two slots across a polygon. *Half-edges* are numbered: first the one that leaves each slot,
    then each chord as the part above runs along it, then each chord as the part below does.

    A band can hold several *layers*, which share nothing: parallel planes at `offsets`, many tolerances apart.
    """

    def __init__(self, levels: Levels, polygons: Polygons, offsets: Floats, to_cut: bool) -> None:
        self.levels, self.mesh, self.polygons = levels, levels.mesh, polygons
        self.offsets, self.to_cut = offsets, to_cut
        vertex, following = self._corner_vertices, next_in_run(polygons.starts)
        polygon = owners_of(polygons.starts)
        side = levels.side_of(levels.heights[vertex] - offsets[polygons.layers][polygon])
        crosses = side * side[following] < 0

        self._first_slot = starts_of(crosses + 1)
        self.starts = self._first_slot[polygons.starts]
        self.next = next_in_run(self.starts)
        self.polygon = owners_of(self.starts)
        self.side = np.full(len(self.next), ON, np.int8)
        self.side[self._first_slot[:-1]] = side

        meets = np.flatnonzero(crosses | (side == ON))
        self.on_slots = self._first_slot[meets + 1] - 1
        wires = self.mesh.wires if to_cut else NO_INDICES.reshape(0, 2)
        crossing_wires = np.flatnonzero(self._side_of(wires[:, 0]) * self._side_of(wires[:, 1]) < 0)
        nodes = self._place_nodes(
            np.append(polygons.layers[polygon[meets]], np.zeros_like(crossing_wires)),
            np.append(vertex[meets], wires[crossing_wires, 0]),
            np.append(vertex[np.where(crosses[meets], following[meets], meets)], wires[crossing_wires, 1]),
        )
        self.node, self.wire_node = np.full(len(self.next), -1), np.full(len(wires), -1)
        self.node[self.on_slots], self.wire_node[crossing_wires] = nodes[: len(meets)], nodes[len(meets) :]

        self.has_above = mask_of(polygon.compress(side > 0), len(polygons.faces))
        self.has_below = mask_of(polygon.compress(side < 0), len(polygons.faces))
        self.is_flat = ~self.has_above & ~self.has_below
        self.tangled = np.zeros(len(polygons.faces), bool)
        self._find_chords()

    @classmethod
    def of(
        cls, levels: Levels, faces: list[Ints], offsets: Floats, *, to_cut: bool, whole: Mask | None = None
    ) -> "Band":
        """The band of each layer's faces, with those that cannot be cut as they are replaced by their triangles.

        A cut keeps a warped face in two parts where it can; a section follows its triangles. Faces in `whole`
        are never replaced.
        """
        mesh, met = levels.mesh, np.concatenate(faces)
        layers = np.repeat(np.arange(len(faces)), list(map(len, faces)))
        band = cls(levels, Polygons(*pick_runs(mesh.starts, met), met, layers), offsets, to_cut)
        sizes = np.diff(band.polygons.starts)
        if (sizes == 3).all():
            return band
        awkward = (band.tangled | (band._films() if to_cut else band._warped())) & (sizes > 3)
        if whole is not None:
            awkward &= ~whole[met]
        if not awkward.any():
            return band
        corners, starts = pick_runs(mesh.starts, met[~awkward])
        triangles = corner_triangles(mesh, met[awkward])
        source = np.append(np.flatnonzero(~awkward), np.repeat(np.flatnonzero(awkward), sizes[awkward] - 2))
        starts = np.append(starts, starts[-1] + 3 * np.arange(1, len(triangles) + 1))
        del band
        return cls(
            levels, Polygons(np.append(corners, triangles), starts, met[source], layers[source]), offsets, to_cut
        )

    @cached_property
    def corner(self) -> Ints:
        """The mesh's corner that each slot is, or comes after."""
        return np.repeat(self.polygons.corners, np.diff(self._first_slot))

    @cached_property
    def next_corner(self) -> Ints:
        return np.repeat(self.polygons.corners[next_in_run(self.polygons.starts)], np.diff(self._first_slot))

    @cached_property
    def vertex(self) -> Ints:
        return self.mesh.corners[self.corner]

    @cached_property
    def flat_points(self) -> Floats:
        """Each node in the plane's own two axes. The layers lie in a row, further apart than they are wide."""
        points = self.levels.plane.flatten(self.points, self.mesh.box.mean(0))
        points[:, 1] += self.layer * (3 * self.mesh.diagonal)
        return points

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
    def _corner_vertices(self) -> Ints:
        return self.mesh.corners[self.polygons.corners].astype(np.intp, copy=False)

    @cached_property
    def _corner_points(self) -> Floats:
        return self.mesh.vertices.take(self._corner_vertices, axis=0)

    def _side_of(self, vertices: Ints) -> Ints:
        return self.levels.side_of(self.levels.heights[vertices])

    def _place_nodes(self, layer: Ints, here: Ints, there: Ints) -> Ints:
        heights = self.levels.heights
        ends = layer, np.minimum(here, there), np.maximum(here, there)
        nodes, samples = group((ends[0] * len(heights) + ends[1]) * len(heights) + ends[2])
        self.layer, here, there = (each[samples] for each in ends)
        # From the lower end to the higher, so that unwelded copies of an edge give the very same point.
        falls = heights[here] > heights[there]
        low, high = np.where(falls, there, here), np.where(falls, here, there)
        self.ends = np.column_stack([low, high])
        self.is_vertex = low == high
        rise = np.where(self.is_vertex, np.inf, heights[high] - heights[low])
        self.fraction = (self.offsets[self.layer] - heights[low]) / rise
        start = self.mesh.vertices.take(low, axis=0).astype(np.float64)
        self.points = start + (self.mesh.vertices.take(high, axis=0) - start) * self.fraction[:, None]
        return nodes

    def _find_chords(self) -> None:
        slots = self.on_slots[(self.has_above & self.has_below)[self.polygon[self.on_slots]]]
        polygon = self.polygon[slots]
        is_simple = (np.bincount(polygon) == 2)[polygon]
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
        spokes = points - points.take(starts[polygon], axis=0)
        heights = np.abs(dot(spokes, self.normals.take(polygon, axis=0)))
        bent = heights > (self.levels.tolerance * lengths(self.normals))[polygon]
        return mask_of(polygon.compress(bent), len(starts) - 1) & ~self.is_flat

    def _films(self) -> Mask:
        """Warped faces on one side, of which a triangle lies on the plane and bounds the other half."""
        count, up = len(self.is_flat), self.levels.plane.normal
        touches = np.bincount(self.polygon[self.on_slots], minlength=count)
        suspects = np.flatnonzero((touches >= 3) & (self.has_above != self.has_below))
        if not len(suspects):
            return np.zeros(count, bool)
        faces = self.polygons.faces[suspects]
        triangles = self.mesh.corners[corner_triangles(self.mesh, faces)]
        polygon = np.repeat(suspects, self.mesh.sizes[faces] - 2)
        a, b, c = self.mesh.vertices[triangles.T].astype(np.float64)
        upward = cross(b - a, c - a) @ up
        has_width = np.abs(upward) > self.levels.tolerance * np.maximum(lengths(b - a), lengths(c - a))
        lying = ~self._side_of(triangles).any(1) & has_width
        if lying.any():
            lying &= (upward * self.facing[polygon] > 0) == self.has_above[polygon]
        return mask_of(polygon[lying], count)

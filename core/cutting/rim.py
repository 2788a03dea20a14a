"""The loops along which a half of the mesh ends at the plane."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..indices import (
    cycles,
    edge_keys,
    group,
    inverse,
    mask_of,
    next_in_run,
    owners_of,
    pick_runs,
    rank_in_group,
    unbalanced,
)
from ..mesh import RELATIVE_TOLERANCE, Mesh
from ..points import Floats, Ints, Mask, cross, dot, lengths
from ..proximity import coincident
from ..welding import weld
from .band import Band
from .chaining import dangling, link, span_gaps
from .nesting import nest, signed_areas

# Shares of a loop's length: the widest gap that is bridged, and the most that all its gaps may add up to.
WIDEST_GAP, ALL_GAPS = 0.15, 1 / 3
# An open chain that bows less than this share of its span is the edge of a sheet, with nothing to close.
_SHEET_BOW = 0.15
# As a share of a loop's width, which is taken as twice its area over its length.
_WIDEST_GAP_IN_SHEET = 0.3


@dataclass(frozen=True, eq=False)
class Traces:
    """The half-edges that lie in the plane, between nodes that are welded across the mesh's seams."""

    band: Band
    edges: Ints
    tail: Ints
    head: Ints
    half: Ints
    stand_in: Ints
    """For each node, the one that it is welded to."""

    @classmethod
    def of(cls, band: Band) -> Self:
        tail, head, count = band.node[band.tail], band.node[band.head], len(band.points)
        edges = np.flatnonzero((tail >= 0) & (head >= 0))
        stand_in = _welded_corners(band)
        tail, head, half = stand_in[tail[edges]], stand_in[head[edges]], band.half[edges]
        for radius in (0.0, band.levels.tolerance):
            ends_chain = np.bincount(tail, half, count) != np.bincount(head, half, count)
            if len(edges) > 2 * band.chords.shape[1]:
                ends_chain |= unbalanced(tail, head, count)
            if not len(loose := np.flatnonzero(ends_chain)):
                break
            step = np.arange(count)
            step[loose] = loose[coincident(band.points[loose], radius)]
            tail, head, stand_in = step[tail], step[head], step[stand_in]
        real = tail != head
        return cls(band, edges[real], tail[real], head[real], half[real], stand_in)

    @cached_property
    def polygon(self) -> Ints:
        return self.band.polygon[self.band.tail[self.edges]]

    def with_borders_below(self) -> Self:
        """Let the lower rim follow every border that lies in the plane, whichever side its face is on."""
        if len(self.edges) == 2 * self.band.chords.shape[1]:
            return self
        edge, _ = group(edge_keys(self.tail, self.head))
        lone = (np.bincount(edge)[edge] == 1) & (self.half > 0)
        tail, head = np.where(lone, self.head, self.tail), np.where(lone, self.tail, self.head)
        return replace(self, tail=tail, head=head, half=np.where(lone, -self.half, self.half))

    def nodes_between_halves(self) -> Mask:
        count = len(self.stand_in)
        above, below = (
            mask_of(np.append(self.tail[side], self.head[side]), count) for side in (self.half > 0, self.half < 0)
        )
        return above & below


@dataclass(frozen=True, eq=False)
class Rim:
    """Loops of *steps*. Each step follows a half-edge, or spans a gap from the end of one chain to the next.

    Seen from above, the solid is on a step's left, unless its body is inside out. Loops are in the order of layers.
    """

    band: Band
    edge: Ints
    """The half-edge that each step follows, or that a gap comes after."""
    against: Mask
    """Whether the step runs against its half-edge."""
    is_gap: Mask
    node: Ints
    """Where each step begins."""
    starts: Ints

    @classmethod
    def of(cls, traces: Traces, half: int, among: Mask | None = None) -> Self:
        """The rim of one half, made of those of its traces that `among` allows."""
        band, points = traces.band, traces.band.flat_points
        mine: Ints = np.flatnonzero(traces.half == half if among is None else (traces.half == half) & among)
        mine = mine[np.argsort(band.layer[traces.tail[mine]], kind="stable")]
        against = np.full(len(mine), half < 0)
        is_crowded = (
            np.maximum(*(np.bincount(end[mine], minlength=len(points)) for end in (traces.tail, traces.head))) > 1
        )
        if is_crowded.any():
            tangled = mask_of(band.layer[is_crowded], len(band.offsets))[band.layer[traces.tail[mine]]]
            keep = ~tangled
            keep[tangled], against[tangled] = _untangle(traces, mine[tangled], half)
            mine, against = mine[keep], against[keep]
        tail, head = _ends(traces, mine, against)
        successor = link(points, tail, head)

        step = np.arange(len(mine))
        if (successor < 0).any():
            ends, beginnings = span_gaps(points, tail, head, successor, band.levels.tolerance)
            successor[ends] = len(mine) + np.arange(len(ends))
            successor, step, tail = np.r_[successor, beginnings], np.r_[step, ends], np.r_[tail, head[ends]]
        order, starts = cycles(successor)
        return cls(band, traces.edges[mine[step[order]]], against[step[order]], order >= len(mine), tail[order], starts)

    @property
    def count(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def loop(self) -> Ints:
        return owners_of(self.starts)

    @cached_property
    def next(self) -> Ints:
        return next_in_run(self.starts)

    @cached_property
    def points(self) -> Floats:
        return self.band.flat_points.take(self.node, axis=0)

    @cached_property
    def faces(self) -> Ints:
        """The mesh's face beside each step."""
        return self.band.polygons.faces[self.band.polygon[self.band.tail[self.edge]]]

    @cached_property
    def areas(self) -> Floats:
        return signed_areas(self.points, self.starts)

    @cached_property
    def _step_lengths(self) -> Floats:
        return lengths(self.points.take(self.next, axis=0) - self.points)

    @cached_property
    def _gap_shares(self) -> tuple[Floats, Floats]:
        """The widest gap of each loop and the sum of its gaps, as shares of its length."""
        if not self.is_gap.any():
            return np.zeros(self.count), np.zeros(self.count)
        steps = self._step_lengths
        gaps = steps * self.is_gap / np.maximum(np.bincount(self.loop, steps), 1e-300)[self.loop]
        return np.maximum.reduceat(gaps, self.starts[:-1]), np.add.reduceat(gaps, self.starts[:-1])

    @cached_property
    def is_sheet(self) -> Mask:
        """The loops that only follow an open sheet, or the two sides of one."""
        span = self._gap_shares[0] * np.bincount(self.loop, self._step_lengths)
        is_straight = np.abs(self.areas) < _SHEET_BOW * span**2 * 2 / 3
        return (np.diff(self.starts) < 3) | is_straight | self._ends_at_border_of_sheet

    @cached_property
    def _ends_at_border_of_sheet(self) -> Mask:
        """The loops on a sheet with a gap that is too wide, beside the loop's own width, to be a hole in it."""
        if not self.is_gap.any():
            return np.zeros(self.count, bool)
        widest = self._gap_shares[0] * np.bincount(self.loop, self._step_lengths) ** 2
        is_wide: Mask = widest > _WIDEST_GAP_IN_SHEET * 2 * np.abs(self.areas)
        if not is_wide.any():
            return is_wide
        bodies = self.band.levels.bodies
        return is_wide & ~self.any_step(~bodies.is_sheet[bodies.of_face[self.faces]])

    @cached_property
    def outline(self) -> Ints:
        """For each loop, the loop that it is a hole in, or -1."""
        wraps = (self._gap_shares[1] <= ALL_GAPS) & (np.diff(self.starts) >= 3) & ~self._ends_at_border_of_sheet
        bodies = self.band.levels.bodies
        return nest(self.points, self.starts, self.areas, wraps, lambda: bodies.of_face[self.faces[self.starts[:-1]]])

    @cached_property
    def region(self) -> Ints:
        """For each loop, its outline: itself, unless it is a hole."""
        return np.where(self.outline < 0, np.arange(self.count), self.outline)

    @cached_property
    def encloses(self) -> Mask:
        """The loops of each region whose gaps, if any, are small enough to bridge."""
        widest, total = self._gap_shares
        is_open = (widest > WIDEST_GAP) | (total > ALL_GAPS) | self._ends_at_border_of_sheet
        return ~self.whole_regions(is_open | self._spans_a_mouth | (np.diff(self.starts) < 3))

    @cached_property
    def _spans_a_mouth(self) -> Mask:
        """The loops with a gap as wide as they are, across which they turn back: a tube's end, and not a hole."""
        gaps = np.flatnonzero(self.is_gap)
        if not len(gaps):
            return np.zeros(self.count, bool)
        before, after, size = inverse(self.next)[gaps], self.next[gaps], self._step_lengths
        arriving, leaving = self.points[gaps] - self.points[before], self.points[self.next[after]] - self.points[after]
        turns_back = dot(arriving, leaving) < -0.9 * size[before] * size[after]
        is_wide = size[gaps] * np.bincount(self.loop, size)[self.loop[gaps]] > 2 * np.abs(self.areas[self.loop[gaps]])
        return mask_of(self.loop[gaps[turns_back & is_wide]], self.count)

    def any_step(self, values: Mask) -> Mask:
        """The loops that have one of these steps."""
        return mask_of(self.loop[values], self.count)

    def whole_regions(self, loops: Mask) -> Mask:
        """These loops, with their outlines and all the holes in those."""
        return mask_of(self.region[loops], self.count)[self.region]


def _welded_corners(band: Band) -> Ints:
    """For each node the one that stands for it, where unwelded faces meet the plane at copies of one vertex."""
    stand_in, corners = np.arange(len(band.points)), np.flatnonzero(band.is_vertex)
    # Most meshes have no two vertices in one place.
    if len(corners) and (coincident(band.points[corners], band.levels.tolerance) != np.arange(len(corners))).any():
        # The band has every face round these vertices, so the rest of the mesh need not be welded.
        mesh = band.mesh
        rows, starts = pick_runs(mesh.starts, np.unique(band.polygons.faces))
        vertices, renumbered = np.unique(mesh.corners[rows], return_inverse=True)
        welded = weld(Mesh(mesh.vertices[vertices], renumbered, starts), RELATIVE_TOLERANCE * mesh.diagonal)
        number, samples = group(welded.stand_in[np.searchsorted(vertices, band.ends[corners, 0])])
        stand_in[corners] = corners[samples[number]]
    return stand_in


def _ends(traces: Traces, mine: Ints, against: Mask) -> tuple[Ints, Ints]:
    tail, head = traces.tail[mine], traces.head[mine]
    return np.where(against, head, tail), np.where(against, tail, head)


def _untangle(traces: Traces, mine: Ints, half: int) -> tuple[Mask, Mask]:
    """Which traces to keep, since the half's surface ends there, and which to turn to have the solid on their left.

    Two traces stay if the solid passes between their faces: the half is pinched there, as under a groove.
    """
    band, polygon = traces.band, traces.polygon[mine]
    against = band.facing[polygon] * half < 0
    tail, head = _ends(traces, mine, against)
    edge, samples = group(edge_keys(tail, head))
    way = np.where(tail < head, 1, -1)
    surplus = np.bincount(edge, way).astype(np.intp)
    is_flat = band.is_flat[polygon]
    # Of several that run one way, walls stay before flat faces do.
    order = np.argsort(is_flat, kind="stable")
    keep = np.zeros(len(mine), bool)
    keep[order] = rank_in_group((2 * edge + (way > 0))[order]) < (surplus[edge] * way)[order]

    is_crease = (surplus == 0) & (np.bincount(edge) == 2) & (np.bincount(edge, is_flat) == 0)
    creases = np.flatnonzero(is_crease[edge])
    if band.to_cut and len(creases):
        up = band.levels.plane.normal
        normals = band.normals[polygon[creases]] * band.facing[polygon[creases], None]
        right = cross(band.points[head[creases]] - band.points[tail[creases]], up)
        # How far each face leans over the outside: two that lean apart leave solid between and beyond them.
        lean = np.arctan2(normals @ up * half * lengths(right), dot(normals, right))
        keep[creases] = np.bincount(edge[creases], lean, len(samples))[edge[creases]] > -1e-4
        keep[keep] = ~dangling(tail[keep], head[keep], is_crease[edge][keep])
    return keep, against

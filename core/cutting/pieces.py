"""The band's polygons, split along their chords, and the vertex that each of their corners gets."""

import numpy as np

from ..indices import (
    NO_INDICES,
    components,
    cycles,
    edge_keys,
    group,
    mask_of,
    pair_keys,
    pick_runs,
    rank_in_group,
    set_keys,
    starts_of,
)
from ..points import Ints, Mask
from .assembly import Patch
from .band import Band
from .repeats import repeated_faces
from .rim import Rim
from .rounding import stored_points


class Pieces:
    """A piece's corners are the half-edges that leave them.

    Only the `nodes` that are cut become vertices, and polygons that stay `whole` gain those without being split.
    """

    def __init__(self, band: Band, nodes: Mask, whole: Mask) -> None:
        self.band, self.node = band, band.node[band.tail]
        slots, count = len(band.side), len(band.mesh.vertices)
        is_chord = np.arange(len(band.tail)) >= slots
        is_cut = np.append(nodes, False)[self.node]
        splits = is_chord & is_cut & ~whole[band.polygon[band.tail]]

        chord_from = np.full((2, slots), -1)
        chord_from[(band.half[splits] > 0).astype(int), band.tail[splits]] = np.flatnonzero(splits)
        chord = chord_from[(band.half > 0).astype(int), band.head]
        # Where a notch touches the plane, the chords on both sides of it belong to different pieces.
        at_notch = is_chord & (band.half[band.head] == band.half)
        self.successor = np.where((chord >= 0) & ~at_notch, chord, band.head)
        self.successor[is_chord & ~splits] = np.flatnonzero(is_chord & ~splits)

        order, starts = cycles(self.successor)
        is_old = ~is_chord & np.append(band.is_vertex, True)[self.node]
        stays = (is_old | splits | (is_cut & ~is_chord))[order]
        self.corners = order[stays]
        self.starts = np.append(0, np.cumsum(stays)[starts[1:] - 1][np.diff(starts) > 1])
        first = self.corners[self.starts[:-1]]
        self.half, self.polygon = band.half[first], band.polygon[band.tail[first]]

        self._node_of_new = np.arange(len(band.points))
        self.node_vertex = np.where(band.is_vertex, band.ends[:, 0], count + self._node_of_new)
        self.vertex = np.where(self.node >= 0, np.append(self.node_vertex, 0)[self.node], band.vertex[band.tail])

    def copy_nodes(self, nodes: Ints) -> Ints:
        """New vertices at these nodes."""
        first = len(self.band.mesh.vertices) + len(self._node_of_new)
        self._node_of_new = np.r_[self._node_of_new, nodes]
        return first + np.arange(len(nodes))

    def corners_of(self, rim: Rim) -> tuple[Ints, Ints]:
        """The corner at which each step of the rim begins, and that at which its half-edge ends."""
        tail, head = rim.edge, self.successor[rim.edge]
        end = np.where(rim.against, tail, head)
        return np.where(rim.is_gap, end, np.where(rim.against, head, tail)), end

    def unpinch(self, rim: Rim, half: int, capped: Mask) -> None:
        """Where the caps meet a vertex more than once, give each sheet of faces there its own vertex."""
        steps = np.flatnonzero(capped[rim.loop])
        begin, end = self.corners_of(rim)
        pinched = self.vertex[begin[steps]][rank_in_group(self.vertex[begin[steps]]) > 0]
        if not len(pinched):
            return
        in_half = mask_of(self.corners, len(self.vertex)) & (self.band.half == half)
        at_pinch = in_half & np.isin(self.vertex, pinched)
        inner = np.flatnonzero(in_half & ~mask_of(rim.edge[steps], len(self.vertex)))
        here, there = np.r_[inner, self.successor[inner]], np.r_[self.successor[inner], inner]
        here, there = here[at_pinch[here]], there[at_pinch[here]]
        edge, samples = group(pair_keys(self.vertex[here], self.vertex[there]))
        a, b = np.r_[here, end[steps]], np.r_[here[samples[edge]], begin[rim.next[steps]]]
        joined = self.vertex[a] == self.vertex[b]

        corners = np.flatnonzero(at_pinch)
        sheet, samples = group(components(a[joined], b[joined], len(self.vertex))[corners])
        vertices = self.vertex[corners[samples]]
        extra = rank_in_group(vertices) > 0
        vertices[extra] = self.copy_nodes(self.node[corners[samples[extra]]])
        self.vertex[corners] = vertices[sheet]

    def edges_on_plane(self, half: int) -> Ints:
        """The `edge_keys` of the half's edges between two nodes."""
        tail = self.corners[self.band.half[self.corners] == half]
        tail = tail[(self.node[tail] >= 0) & (self.node[self.successor[tail]] >= 0)]
        return edge_keys(self.vertex[tail], self.vertex[self.successor[tail]])

    def backs_of(self, corners: Ints, starts: Ints, half: int) -> Ints:
        """For each cap, the half's piece that has the same vertices, or -1."""
        flat = np.flatnonzero(self.band.is_flat[self.polygon] & (self.half == half))
        backs = np.full(len(starts) - 1, -1)
        if not len(flat):
            return backs
        rows, flat_starts = pick_runs(self.starts, flat)
        keys = set_keys(self.vertex[corners], starts), set_keys(self.vertex[self.corners[rows]], flat_starts)
        _, cap, piece = np.intersect1d(*keys, return_indices=True)
        backs[cap] = flat[piece]
        return backs

    def patch(
        self, kept: Mask, pieces: Mask, caps: list[tuple[Ints, Ints]], cut: Ints, left_open: Ints = NO_INDICES
    ) -> Patch:
        """These pieces, then caps given as corners and starts, to go with the `kept` faces of the mesh.

        `cut` and `left_open` are half-edges to mark.
        """
        band, mesh = self.band, self.band.mesh
        corners, sizes, piece_count = self._distinct_faces(kept, np.flatnonzero(pieces), caps)
        own = corners[: sizes[:piece_count].sum()]
        slots, node = band.tail[corners], self.node[corners]
        faces = band.polygons.faces[band.polygon[slots]]

        fraction, low = np.append(band.fraction, 0)[node], np.append(band.ends[:, 0], 0)[node]
        source_edges = np.full(len(corners), -1)
        if mesh.corner_edges is not None:
            # The diagonal of a triangulated face skips corners, and is no edge of the source.
            skipped = (band.next_corner[slots] - band.corner[slots]) % mesh.sizes[faces] - 1
            along = np.flatnonzero((own < len(band.side)) & (skipped[: len(own)] == 0))
            source_edges[along] = mesh.corner_edges[band.corner[slots[along]]]
        patch = Patch(
            points=band.points[self._node_of_new],
            point_ends=band.ends[self._node_of_new],
            point_fractions=band.fraction[self._node_of_new],
            corners=self.vertex[corners],
            corner_ends=np.column_stack([band.corner[slots], band.next_corner[slots]]),
            corner_fractions=np.where((node < 0) | (band.vertex[slots] == low), fraction, 1 - fraction),
            sizes=sizes,
            source_faces=faces[np.cumsum(sizes) - 1],
            cap_count=len(sizes) - piece_count,
            source_edges=source_edges,
            cut_corners=np.flatnonzero(mask_of(cut, len(self.vertex))[own]),
            open_corners=np.flatnonzero(mask_of(left_open, len(self.vertex))[own]),
        )
        patch.points = stored_points(mesh, patch, band.levels.plane)
        return patch

    def _distinct_faces(self, kept: Mask, pieces: Ints, caps: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints, int]:
        """The corners and sizes of the pieces and caps that repeat no other face, and how many are pieces."""
        band, mesh = self.band, self.band.mesh
        rows, starts = pick_runs(self.starts, pieces)
        corners = np.concatenate([self.corners[rows], *(corners for corners, _ in caps)])
        sizes = np.concatenate([np.diff(starts), *(np.diff(cap_starts) for _, cap_starts in caps)])
        starts, vertices = starts_of(sizes), self.vertex[corners]
        faces = band.polygons.faces[band.polygon[band.tail[corners[starts[:-1]]]]]
        is_new = (sizes != mesh.sizes[faces]) | (np.maximum.reduceat(vertices, starts[:-1]) >= len(mesh.vertices))
        is_new[len(pieces) :] = True
        stays = ~repeated_faces(mesh, kept, vertices, starts, faces, is_new)
        return corners[np.repeat(stays, sizes)], sizes[stays], int(stays[: len(pieces)].sum())

"""One plane through one mesh, and the parts that can be made of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..indices import NO_INDICES, mask_of, pick_runs
from ..part import Elements, Part
from ..points import Ints, Mask
from .assembly import Patch, assemble
from .band import Band
from .caps import Fill, caps
from .levels import ABOVE, BELOW, ON, Levels
from .pieces import Pieces
from .rim import Rim, Traces


@dataclass
class Rims:
    """How many rims were closed, how many of those across gaps, and how many were left open."""

    capped: int = 0
    bridged: int = 0
    left_open: int = 0

    def __add__(self, other: "Rims") -> "Rims":
        return Rims(self.capped + other.capped, self.bridged + other.bridged, self.left_open + other.left_open)


class Cut:
    """`hidden` elements are not cut. They, and loose ones on the plane, stay with the `home` half."""

    def __init__(self, levels: Levels, hidden: Elements, home: int = BELOW) -> None:
        self.levels, self.mesh, self.hidden, self.home = levels, levels.mesh, hidden, home
        self.band = band = Band.of(levels, [levels.touching], np.zeros(1), to_cut=True, whole=hidden.faces)
        self.traces = Traces.of(band)
        self.rims = {ABOVE: Rims(), BELOW: Rims()}
        self._hidden_polygons = hidden.faces[band.polygons.faces]
        self._hidden_wires = hidden.edges[self.mesh.loose_edges]
        self._wire_sides = levels.vertex_sides[self.mesh.wires]
        slots = band.on_slots[~self._hidden_polygons[band.polygon[band.on_slots]]]
        wire_nodes = band.wire_node[(band.wire_node >= 0) & ~self._hidden_wires]
        self.visible_nodes = mask_of(np.append(band.node[slots], wire_nodes), len(band.points))

    def has(self, half: int) -> bool:
        """Whether anything visible lies in this half."""
        band, mesh = self.band, self.mesh
        loose = mesh.loose_vertices[~self.hidden.vertices[mesh.loose_vertices]]
        if band.is_flat.any() and not (self.levels.vertex_sides == half).any() and self.levels.bodies.closed:
            return False  # A solid has no part without thickness, even where a fold lies on the plane.
        return bool(
            ((self.levels.face_sides == half) & ~self.hidden.faces).any()
            or (band.half[~self._hidden_polygons[band.polygon[band.tail]]] == half).any()
            or (self._wire_sides[~self._hidden_wires] == half).any()
            or (self._owners(self._wire_sides.sum(1), self._hidden_wires)[~self._hidden_wires] == half).any()
            or (self._owners(self.levels.vertex_sides[loose], self.hidden.vertices[loose]) == half).any()
        )

    def half(self, half: int, fill: Fill | None) -> Part:
        """All that lies on one side."""
        mesh, hidden, loose = self.mesh, self.hidden, self.mesh.loose_vertices
        pieces = Pieces(self.band, self.visible_nodes, self._hidden_polygons)
        mine = self._owners(pieces.half, self._hidden_polygons[pieces.polygon]) == half
        faces = self.levels.face_sides == half
        if hidden.faces.any():
            faces = np.where(hidden.faces, (self.levels.face_sides != ON) & (half == self.home), faces)
        patch = self._capped(pieces, faces, mine, [half], fill, self.visible_nodes)
        split = self._split_wires(self.visible_nodes)
        self._add_wires(patch, split, {half: pieces.node_vertex})
        wires = mesh.loose_edges[~split & (self._owners(self._wire_sides.sum(1), self._hidden_wires) == half)]
        points = loose[self._owners(self.levels.vertex_sides[loose], hidden.vertices[loose]) == half]
        return assemble(mesh, faces, wires, points, patch)

    def adds_anything(self, nodes: Mask) -> bool:
        """Whether a loop through these nodes needs a vertex or an edge that the mesh does not have."""
        band, nodes = self.band, nodes & self.visible_nodes
        chords = band.chords[0][~self._hidden_polygons[band.polygon[band.chords[0]]]]
        return bool((nodes & ~band.is_vertex).any() or nodes[band.node[chords]].any())

    def with_loop(self, nodes: Mask) -> Part:
        """The whole mesh, with edges through these nodes."""
        nodes = nodes & self.visible_nodes
        pieces = Pieces(self.band, nodes, self._hidden_polygons)
        traces, replaced = self.traces, self._faces_at(nodes)
        between = traces.nodes_between_halves() & nodes
        on_loop = between[traces.tail] & between[traces.head] & ~self._hidden_polygons[traces.polygon]
        patch = pieces.patch(~replaced, replaced[self.band.polygons.faces[pieces.polygon]], [], traces.edges[on_loop])
        return self._with_the_rest(patch, replaced, nodes, {ABOVE: pieces.node_vertex, BELOW: pieces.node_vertex})

    def severed(self, nodes: Mask, fill: Fill | None, capped: list[int]) -> tuple[Part, Ints]:
        """The whole mesh, parted at these nodes; and for each vertex, the half whose rim it is on, or `ON`."""
        band, nodes = self.band, nodes & self.visible_nodes
        pieces, replaced = Pieces(band, nodes, self._hidden_polygons), self._faces_at(nodes)
        upper = pieces.node_vertex.copy()
        upper[nodes] = pieces.copy_nodes(np.flatnonzero(nodes))
        is_visible = ~self._hidden_polygons[band.polygon[band.tail]]
        on_rim = np.flatnonzero(np.r_[nodes, False][pieces.node] & is_visible)
        lifted = on_rim[band.half[on_rim] == ABOVE]
        pieces.vertex[lifted] = upper[pieces.node[lifted]]
        patch = self._capped(pieces, ~replaced, replaced[band.polygons.faces[pieces.polygon]], capped, fill, nodes)
        part = self._with_the_rest(patch, replaced, nodes, {ABOVE: upper, BELOW: pieces.node_vertex})

        marks = np.zeros(len(self.mesh.vertices) + len(patch.points), np.int8)
        marks[pieces.node_vertex[nodes]], marks[upper[nodes]] = BELOW, ABOVE
        marks[pieces.vertex[on_rim]] = band.half[on_rim]
        used = np.unique(np.r_[patch.corners, patch.wires.ravel()])
        return part, marks[np.r_[part.vertex_origin.kept, used[used >= len(self.mesh.vertices)]]]

    def rim(self, half: int, nodes: Mask | None = None) -> Rim:
        return Rim.of(
            self.traces, half, None if nodes is None else nodes[self.band.node[self.band.tail[self.traces.edges]]]
        )

    def _capped(
        self, pieces: Pieces, kept: Mask, mine: Mask, halves: list[int], fill: Fill | None, nodes: Mask
    ) -> Patch:
        faces, cut, left_open = [], [NO_INDICES], [NO_INDICES]
        for half in halves:
            rim = self.rim(half, nodes | ~self.visible_nodes)
            # A border that merely lies in the plane was open before, and stays so.
            is_cut = rim.whole_regions(rim.any_step((self.traces.nodes_between_halves() & nodes)[rim.node]))
            cut.append(rim.edge[is_cut[rim.loop]])
            if fill is None:
                continue
            interrupted = rim.whole_regions(rim.any_step(self._nodes_held_by_hidden_faces[rim.node]))
            closes = is_cut & rim.encloses & ~interrupted
            is_open = is_cut & ~closes & ~rim.is_sheet
            pieces.unpinch(rim, half, closes)
            corners, _ = pieces.corners_of(rim)
            steps, starts = caps(rim, closes, pieces.vertex[corners], pieces.edges_on_plane(half), fill)
            # A face on the plane with a cap on its back is a film, and both go.
            backs = pieces.backs_of(corners[steps], starts, half)
            mine = mine & ~mask_of(backs[backs >= 0], len(mine))
            rows, starts = pick_runs(starts, np.flatnonzero(backs < 0))
            faces.append((corners[steps[rows]], starts))
            left_open.append(rim.edge[is_open[rim.loop]])
            self.rims[half] = Rims(
                int(closes.sum()), int((closes & rim.any_step(rim.is_gap)).sum()), int(is_open.sum())
            )
        return pieces.patch(kept, mine, faces, np.concatenate(cut), np.concatenate(left_open))

    @cached_property
    def _nodes_held_by_hidden_faces(self) -> Mask:
        """The nodes of hidden faces that would have left the home half."""
        band = self.band
        polygon = band.polygon[band.tail]
        leaves = mask_of(polygon[band.half != self.home], len(band.is_flat)) & self._hidden_polygons
        return mask_of(
            self.traces.stand_in[band.node[band.on_slots[leaves[band.polygon[band.on_slots]]]]], len(band.points)
        )

    def _owners(self, sides: Ints, hidden: Mask) -> Ints:
        return np.where(hidden | (sides == ON), self.home, np.sign(sides))

    def _faces_at(self, nodes: Mask) -> Mask:
        band = self.band
        slots = band.on_slots[nodes[band.node[band.on_slots]]]
        return mask_of(band.polygons.faces[band.polygon[slots]], self.mesh.face_count)

    def _split_wires(self, nodes: Mask) -> Mask:
        split: Mask = np.append(nodes, False)[self.band.wire_node]
        return split

    def _add_wires(self, patch: Patch, split: Mask, node_vertices: dict[int, Ints]) -> None:
        if not split.any():
            return
        nodes = self.band.wire_node[split]
        for half, vertex in node_vertices.items():
            wires = np.column_stack([self.band.ends[nodes, int(half == ABOVE)], vertex[nodes]])
            patch.wires = np.vstack([patch.wires, wires])
            patch.source_edges = np.r_[patch.source_edges, self.mesh.loose_edges[split]]

    def _with_the_rest(self, patch: Patch, replaced: Mask, nodes: Mask, node_vertices: dict[int, Ints]) -> Part:
        split = self._split_wires(nodes)
        self._add_wires(patch, split, node_vertices)
        return assemble(self.mesh, ~replaced, self.mesh.loose_edges[~split], self.mesh.loose_vertices, patch)

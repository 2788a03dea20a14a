"""Put a part together from the source's untouched elements and a small patch of new ones."""

from dataclasses import dataclass, field

import numpy as np

from ..indices import NO_INDICES, edge_keys, gather, group, mask_of, next_in_run, numbering, starts_of, take_with_room
from ..mesh import Mesh
from ..part import Origin, Part
from ..points import Floats, Ints, Mask
from .repeats import existing_edges


@dataclass
class Patch:
    """New faces and loose edges. A vertex numbered past the source's own is a row of `points`."""

    points: Floats = field(default_factory=lambda: np.empty((0, 3)))
    point_ends: Ints = field(default_factory=lambda: NO_INDICES.reshape(0, 2))
    point_fractions: Floats = field(default_factory=lambda: np.empty(0))

    corners: Ints = field(default_factory=NO_INDICES.copy)
    corner_ends: Ints = field(default_factory=lambda: NO_INDICES.reshape(0, 2))
    corner_fractions: Floats = field(default_factory=lambda: np.empty(0))
    sizes: Ints = field(default_factory=NO_INDICES.copy)
    source_faces: Ints = field(default_factory=NO_INDICES.copy)
    cap_count: int = 0
    """The last faces are caps."""

    wires: Ints = field(default_factory=lambda: NO_INDICES.reshape(0, 2))
    source_edges: Ints = field(default_factory=NO_INDICES.copy)
    """The edge that each corner's side lies along, or -1; then that of each wire."""
    cut_corners: Ints = field(default_factory=NO_INDICES.copy)
    open_corners: Ints = field(default_factory=NO_INDICES.copy)


def assemble(mesh: Mesh, faces: Mask, wires: Ints, loose_vertices: Ints, patch: Patch) -> Part:
    """The part that has these faces, loose edges and loose vertices of the mesh as they are, and the patch."""
    count, kept_faces = len(mesh.vertices), np.flatnonzero(faces)
    kept_corners = np.flatnonzero(np.repeat(faces, mesh.face_size or mesh.sizes))
    corners = take_with_room(mesh.corners, kept_corners, len(patch.corners))
    corners[len(kept_corners) :] = patch.corners
    starts = starts_of(np.append(mesh.sizes[kept_faces], patch.sizes))

    used = mask_of(corners, count + len(patch.points))
    used[patch.wires] = used[loose_vertices] = True
    if mesh.edges is not None:
        used[mesh.edges[wires]] = True
    kept_vertices, new_vertices = np.flatnonzero(used[:count]), np.flatnonzero(used[count:])
    vertices = take_with_room(mesh.vertices, kept_vertices, len(new_vertices))
    vertices[len(kept_vertices) :] = patch.points[new_vertices]
    renumbered = numbering(used)

    edges, corner_edges, edge_origin = _edges(mesh, kept_corners, wires, patch)
    cut_edges, open_edges = (
        np.zeros(0, bool)
        if corner_edges is None
        else mask_of(corner_edges[len(kept_corners) + marked], len(edge_origin))
        for marked in (patch.cut_corners, patch.open_corners)
    )
    caps = np.zeros(len(starts) - 1, bool)
    caps[len(caps) - patch.cap_count :] = True
    return Part(
        vertices,
        gather(renumbered, corners, out=corners),
        starts,
        mesh.matrix,
        None if edges is None else gather(renumbered, edges, out=edges),
        corner_edges,
        vertex_origin=Origin.blending(
            kept_vertices, patch.point_ends[new_vertices], patch.point_fractions[new_vertices]
        ),
        edge_origin=edge_origin,
        corner_origin=Origin.blending(kept_corners, patch.corner_ends, patch.corner_fractions),
        face_origin=Origin.copying(kept_faces, patch.source_faces),
        caps=caps,
        cut_edges=cut_edges,
        open_edges=open_edges,
    )


def submesh(mesh: Mesh, faces: Mask, vertices: Mask, edges: Mask | None = None) -> Part:
    """These faces, and of the loose elements these vertices and edges: by default the edges between the vertices."""
    wires = mesh.loose_edges[vertices[mesh.wires].all(1) if edges is None else edges[mesh.loose_edges]]
    return assemble(mesh, faces, wires, np.flatnonzero(vertices), Patch())


def _edges(mesh: Mesh, kept_corners: Ints, wires: Ints, patch: Patch) -> tuple[Ints | None, Ints | None, Origin]:
    """The part's edges, between the patch's vertex numbers, and the edge at each of its corners."""
    if mesh.edges is None or mesh.corner_edges is None:
        return None, None, Origin.copying(NO_INDICES)
    following = patch.corners[next_in_run(starts_of(patch.sizes))]
    sides = np.vstack([np.column_stack([patch.corners, following]), patch.wires])
    edge, samples = group(edge_keys(*sides.T))
    source = np.full(len(samples), -1)
    source[edge[patch.source_edges >= 0]] = patch.source_edges[patch.source_edges >= 0]
    corner_edges = take_with_room(mesh.corner_edges, kept_corners, len(patch.corners))
    used = mask_of(corner_edges[: len(kept_corners)], len(mesh.edges) + len(samples))
    used[wires] = True
    is_between_old = np.maximum(*sides.T)[samples] < len(mesh.vertices)
    across = np.flatnonzero((source < 0) & is_between_old)
    source[across] = existing_edges(mesh.edges, used[: len(mesh.edges)], sides[samples[across]], len(mesh.vertices))
    is_new = (source < 0) | ~is_between_old
    number = np.where(is_new, len(mesh.edges) + np.cumsum(is_new) - 1, source)

    corner_edges[len(kept_corners) :] = number[edge[: len(patch.corners)]]
    used[number] = True
    kept = np.flatnonzero(used[: len(mesh.edges)])
    edges = take_with_room(mesh.edges, kept, int(is_new.sum()))
    edges[len(kept) :] = sides[samples[is_new]]
    return edges, gather(numbering(used), corner_edges, out=corner_edges), Origin.copying(kept, source[is_new])

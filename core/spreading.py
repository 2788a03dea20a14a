"""Sets of vertices, edges and faces that agree with each other, as a selection or the visible part must."""

import numpy as np

from .errors import GeometryError
from .indices import mask_of, pick_runs
from .mesh import Mesh
from .part import Elements, Part
from .points import Ints, Mask


def edges_among(mesh: Mesh, vertices: Mask) -> Mask:
    first, second = vertices.take(_edges(mesh)[0]).T
    both: Mask = first & second
    return both


def faces_among(mesh: Mesh, vertices: Mask) -> Mask:
    return mesh.over_faces(np.logical_and, vertices)


def from_vertices(mesh: Mesh, vertices: Mask) -> Elements:
    return Elements(vertices, edges_among(mesh, vertices), faces_among(mesh, vertices))


def from_edges(mesh: Mesh, chosen: Mask) -> Elements:
    edges, corner_edges = _edges(mesh)
    faces = np.logical_and.reduceat(chosen[corner_edges], mesh.starts[:-1])
    return Elements(mask_of(edges[chosen], len(mesh.vertices)), chosen, faces)


def from_faces(mesh: Mesh, chosen: Mask) -> Elements:
    edges, corner_edges = _edges(mesh)
    corners = np.repeat(chosen, mesh.sizes)
    vertices = mask_of(mesh.corners[corners], len(mesh.vertices))
    return Elements(vertices, mask_of(corner_edges[corners], len(edges)), chosen)


def carry_selection(selected: Elements, part: Part) -> Elements:
    return _with_their_borders(selected.carried_to(part), part)


def carry_hiding(hidden: Elements, part: Part) -> Elements:
    """A new element is hidden where what it came from was, unless a visible one needs it."""
    vertices = part.vertex_origin.carry(hidden.vertices)
    vertices[len(part.vertex_origin.kept) :] = hidden.vertices[part.vertex_origin.sources].any(1)
    edges = part.edge_origin.carry(hidden.edges)
    edges[len(part.edge_origin.kept) :] |= ~part.edge_origin.weights.any(1)
    faces = np.where(part.caps, faces_among(part, vertices), part.face_origin.carry(hidden.faces))
    visible = _with_their_borders(Elements(~vertices, ~edges, ~faces), part)
    return Elements(~visible.vertices, ~visible.edges, ~visible.faces)


def _with_their_borders(elements: Elements, part: Part) -> Elements:
    """Add the edges of the new faces among them, and the vertices of the new edges. The kept ones have theirs."""
    (edges, corner_edges), first_face, first_edge = _edges(part), len(part.face_origin.kept), len(part.edge_origin.kept)
    corners, _ = pick_runs(part.starts, first_face + np.flatnonzero(elements.faces[first_face:]))
    touched = mask_of(corner_edges[corners], len(edges))
    touched[first_edge:] |= elements.edges[first_edge:]
    vertices = elements.vertices | mask_of(edges[np.flatnonzero(touched)], len(part.vertices))
    return Elements(vertices, elements.edges | touched, elements.faces)


def _edges(mesh: Mesh) -> tuple[Ints, Ints]:
    if mesh.edges is None or mesh.corner_edges is None:
        raise GeometryError("The mesh was made without its edges")
    return mesh.edges, mesh.corner_edges

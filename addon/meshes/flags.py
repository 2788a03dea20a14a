"""Carry selection and hiding into a part, consistent between vertices, edges and faces as Blender requires."""

from typing import Any

import bpy
import numpy as np

from ...core import Part
from ...core.indices import mask_of, pick_runs
from ...core.part import Elements
from ...core.points import Mask
from .attributes import HIDE, write_flags
from .reading import Source
from .selection import write_selection


def carry_selection(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    old = Elements(source.selected("POINT"), source.selected("EDGE"), source.selected("FACE"))
    if old.vertices.any():
        write_selection(data, _with_their_borders(old.carried_to(part), part))


def select_edges(data: bpy.types.Mesh, part: Part, edges: Mask) -> None:
    chosen = Elements(np.zeros(len(part.vertices), bool), edges.copy(), np.zeros(part.face_count, bool))
    chosen.vertices[_edges_of(part)[edges]] = True
    write_selection(data, chosen)


def carry_hiding(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    if (old := source.hidden()) is None:
        return
    vertices = part.vertex_origin.carry(old.vertices)
    vertices[len(part.vertex_origin.kept) :] = old.vertices[part.vertex_origin.sources].any(1)
    edges = part.edge_origin.carry(old.edges)
    edges[len(part.edge_origin.kept) :] |= ~part.edge_origin.weights.any(1)
    faces = np.where(part.caps, part.over_faces(np.logical_and, vertices), part.face_origin.carry(old.faces))
    visible = _with_their_borders(Elements(~vertices, ~edges, ~faces), part)
    for (domain, name), flags in zip(HIDE.items(), (visible.vertices, visible.edges, visible.faces), strict=True):
        write_flags(data, name, domain, ~flags)


def _with_their_borders(elements: Elements, part: Part) -> Elements:
    """Add the edges of the new faces among them, and the vertices of the new edges. The kept ones have theirs."""
    first_face, corner_edges = len(part.face_origin.kept), _corner_edges_of(part)
    corners, _ = pick_runs(part.starts, first_face + np.flatnonzero(elements.faces[first_face:]))
    touched = mask_of(corner_edges[corners], len(elements.edges))
    touched[len(part.edge_origin.kept) :] |= elements.edges[len(part.edge_origin.kept) :]
    vertices = elements.vertices | mask_of(_edges_of(part)[np.flatnonzero(touched)], len(part.vertices))
    return Elements(vertices, elements.edges | touched, elements.faces)


def _edges_of(part: Part) -> Any:
    return part.edges


def _corner_edges_of(part: Part) -> Any:
    return part.corner_edges

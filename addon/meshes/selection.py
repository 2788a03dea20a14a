"""Read and change which parts of a mesh are selected, in either mode and every select mode."""

from collections.abc import Callable
from typing import Any

import bpy
import bmesh
import numpy as np

from ...core import Part
from ...core.assembly import submesh
from ...core.indices import mask_of
from ...core.part import Elements
from ...core.points import Mask
from .attributes import HIDE, SELECT, read_flags, write_flags
from .reading import Source, mesh_of

_SEQUENCES = {"POINT": "verts", "EDGE": "edges", "FACE": "faces"}
COMBINE: dict[str, Callable[[Mask, Mask], Mask]] = {
    "SET": lambda _old, new: new,
    "ADD": lambda old, new: old | new,
    "SUB": lambda old, new: old & ~new,
    "AND": lambda old, new: old & new,
}


def select_domain(scene: bpy.types.Scene) -> str:
    """The smallest kind of element that the select mode allows. The others' selection follows from it."""
    return next(domain for domain, on in zip(SELECT, scene.tool_settings.mesh_select_mode, strict=True) if on)


def selected_part(source: Source, domain: str) -> Part:
    selection = flushed(source, domain, source.selected(domain))
    return submesh(source.mesh, selection.faces, selection.vertices, selection.edges)


def selectable(source: Source, domain: str, vertices: Mask) -> Mask:
    """The elements that these vertices span, except those that are hidden in Edit Mode."""
    spanned = _spanned(source, domain, vertices)
    return spanned & ~read_flags(source.data, HIDE[domain], domain) if mesh_of(source.obj).is_editmode else spanned


def change_selection(source: Source, domain: str, old: Mask, new: Mask) -> None:
    data = mesh_of(source.obj)
    if data.is_editmode:
        _select_in_edit_mode(data, domain, old, new)
    else:
        write_selection(data, flushed(source, domain, new))
        data.update_tag()


def write_selection(data: bpy.types.Mesh, selection: Elements) -> None:
    for (domain, name), flags in zip(
        SELECT.items(), (selection.vertices, selection.edges, selection.faces), strict=True
    ):
        write_flags(data, name, domain, flags)


def flushed(source: Source, domain: str, chosen: Mask) -> Elements:
    """The whole selection that follows from that of one kind of element."""
    mesh: Any = source.mesh
    if domain == "POINT":
        return Elements(chosen, _spanned(source, "EDGE", chosen), _spanned(source, "FACE", chosen))
    if domain == "EDGE":
        edges, faces = chosen, np.logical_and.reduceat(chosen[mesh.corner_edges], mesh.starts[:-1])
    else:
        edges, faces = mask_of(mesh.corner_edges[np.repeat(chosen, mesh.sizes)], len(mesh.edges)), chosen
    return Elements(mask_of(mesh.edges[edges], len(mesh.vertices)), edges, faces)


def _spanned(source: Source, domain: str, vertices: Mask) -> Mask:
    if domain == "POINT":
        return vertices
    if domain == "FACE":
        return source.surface.over_faces(np.logical_and, vertices)
    first, second = vertices.take(source.mesh.edges).T  # type: ignore[arg-type]
    both: Mask = first & second
    return both


def _select_in_edit_mode(data: bpy.types.Mesh, domain: str, old: Mask, new: Mask) -> None:
    edit = bmesh.from_edit_mesh(data)
    elements = getattr(edit, _SEQUENCES[domain])
    elements.ensure_lookup_table()
    for state, changed in ((False, old & ~new), (True, new & ~old)):
        for index in np.flatnonzero(changed).tolist():
            elements[index].select = state
    edit.select_flush_mode()
    edit.select_history.validate()
    bmesh.update_edit_mesh(data, loop_triangles=False, destructive=False)

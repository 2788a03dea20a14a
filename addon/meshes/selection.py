"""Read and change which parts of a mesh are selected, in either mode and every select mode."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import bpy
import bmesh
import numpy as np

from ...core import Mesh
from ...core.cutting.assembly import submesh
from ...core.part import Elements
from ...core.points import Mask
from ...core.spreading import edges_among, faces_among, from_edges, from_faces, from_vertices
from .attributes import HIDE, SELECT, read_flags, write_elements
from .reading import Source, editable, mesh_of

_SEQUENCES = {"POINT": "verts", "EDGE": "edges", "FACE": "faces"}
_SPREAD: dict[str, Callable[[Mesh, Mask], Elements]] = {"POINT": from_vertices, "EDGE": from_edges, "FACE": from_faces}
COMBINE: dict[str, Callable[[Mask, Mask], Mask]] = {
    "SET": lambda _old, new: new,
    "ADD": lambda old, new: old | new,
    "SUB": lambda old, new: old & ~new,
    "AND": lambda old, new: old & new,
}


def select_domain(scene: bpy.types.Scene) -> str:
    """The smallest kind of element that the select mode allows. The others' selection follows from it."""
    return next(domain for domain, on in zip(SELECT, scene.tool_settings.mesh_select_mode, strict=True) if on)


@contextmanager
def selected_part(obj: bpy.types.Object, domain: str) -> Iterator[Mesh]:
    with editable(obj) as source:
        # Edit Mode keeps its selection consistent. In Object Mode a script may have set only one kind of element.
        is_consistent = mesh_of(obj).is_editmode
        chosen = source.selection() if is_consistent else _SPREAD[domain](source.mesh, source.selected(domain))
        yield submesh(source.mesh, chosen.faces, chosen.vertices, chosen.edges)


def selectable(source: Source, domain: str, vertices: Mask) -> Mask:
    """The elements that these vertices span, except those that are hidden in Edit Mode."""
    spanned = (
        vertices if domain == "POINT" else {"EDGE": edges_among, "FACE": faces_among}[domain](source.mesh, vertices)
    )
    return spanned & ~read_flags(source.data, HIDE[domain], domain) if mesh_of(source.obj).is_editmode else spanned


def change_selection(source: Source, domain: str, old: Mask, new: Mask) -> None:
    data = mesh_of(source.obj)
    if data.is_editmode:
        _select_in_edit_mode(data, domain, old, new)
    else:
        write_elements(data, SELECT, _SPREAD[domain](source.mesh, new))
        data.update_tag()


def select_edges(data: bpy.types.Mesh, mesh: Mesh, edges: Mask) -> None:
    """Select only these, in Object Mode."""
    write_elements(data, SELECT, replace(from_edges(mesh, edges), faces=np.zeros(mesh.face_count, bool)))


def _select_in_edit_mode(data: bpy.types.Mesh, domain: str, old: Mask, new: Mask) -> None:
    edit = bmesh.from_edit_mesh(data)
    elements = getattr(edit, _SEQUENCES[domain])
    elements.ensure_lookup_table()
    for state, changed in ((False, old & ~new), (True, new & ~old)):
        for index in np.flatnonzero(changed).data:  # Gives Python's integers without a list of them.
            elements[index].select = state
    edit.select_flush_mode()
    edit.select_history.validate()
    bmesh.update_edit_mesh(data, loop_triangles=False, destructive=False)

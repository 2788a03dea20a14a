"""The selected vertices that a plane or a triangle is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from operator import attrgetter
from typing import Any

import bpy
import bmesh
import numpy as np

from ...core.picking import Picks
from ...core.points import Floats, Ints
from ..transforms import world_matrix
from .reading import Source, editable, mesh_of, require_finite
from .scratch import new_bmesh

# Up to this many are read one by one. It is also the most unwelded copies that can stand for three vertices.
FEW = 1000


@dataclass(frozen=True, eq=False)
class Selected:
    """One object's selected vertices, in its local space."""

    obj: bpy.types.Object
    positions: Floats
    normals: Floats
    clicked: Floats
    """The positions of those that were clicked, in that order."""


def few_selected(edit: bmesh.types.BMesh, count: int) -> list[bmesh.types.BMVert]:
    """The `count` selected vertices, without a search where they were all clicked."""
    clicked = _clicked(edit)
    vertices: Any = edit.verts
    return clicked if len(clicked) == count else list(islice(filter(attrgetter("select"), vertices), count))


def positions_of(vertices: Sequence[bmesh.types.BMVert], obj: bpy.types.Object) -> Floats:
    return require_finite(np.array([vertex.co[:] for vertex in vertices], np.float32).reshape(-1, 3), obj)


def selected_vertices(objects: Sequence[bpy.types.Object]) -> list[Selected]:
    """For each object that has any."""
    return [selected for obj in objects if len((selected := _selected_in(obj)).positions)]


def three_selected(objects: Sequence[bpy.types.Object]) -> list[Selected] | None:
    """Edit Mode's selection, if it is in exactly three places. A large one is turned down without being read."""
    if not 3 <= sum(mesh_of(obj).total_vert_sel for obj in objects) <= FEW:
        return None
    selection = selected_vertices(objects)
    return selection if as_picks(selection).corners is not None else None


def three_among(sources: Sequence[Source], *, with_normals: bool) -> Picks | None:
    """As `three_selected`, from meshes that have been read already, and with no click order."""
    chosen = {source: rows for source in sources if len(rows := np.flatnonzero(source.selected()))}
    if not 3 <= sum(map(len, chosen.values())) <= FEW:
        return None
    picks = Picks(
        [
            (
                source.positions[rows],
                source.normals[rows] if with_normals else np.zeros((len(rows), 3)),
                source.cloud.matrix,
            )
            for source, rows in chosen.items()
        ]
    )
    return None if picks.corners is None else picks


def as_picks(selection: Sequence[Selected]) -> Picks:
    clicked = selection[0].clicked if len(selection) == 1 else None
    return Picks([(each.positions, each.normals, world_matrix(each.obj)) for each in selection], clicked)


def _selected_in(obj: bpy.types.Object) -> Selected:
    data = mesh_of(obj)
    if data.is_editmode and data.total_vert_sel <= FEW:
        edit = bmesh.from_edit_mesh(data)
        vertices = few_selected(edit, data.total_vert_sel)
        normals = np.array([vertex.normal[:] if vertex.link_faces else (0, 0, 0) for vertex in vertices])
        return Selected(obj, positions_of(vertices, obj), normals.reshape(-1, 3), positions_of(_clicked(edit), obj))
    with editable(obj) as source:
        chosen = np.flatnonzero(source.selected())
        clicked = _stored_clicks(data) if len(chosen) == 3 else chosen[:0]
        positions = source.positions
        return Selected(obj, positions.take(chosen, axis=0), source.normals.take(chosen, axis=0), positions[clicked])


def _clicked(edit: bmesh.types.BMesh) -> list[bmesh.types.BMVert]:
    history: Any = edit.select_history
    # Its iterator is not itself iterable, which a comprehension demands in some releases of Python 3.13.
    return [element for element in history[:] if isinstance(element, bmesh.types.BMVert) and element.select]


def _stored_clicks(data: bpy.types.Mesh) -> Ints:
    """A mesh keeps its click order in Object Mode too, but shows it only to a BMesh."""
    with new_bmesh() as copy:
        copy.from_mesh(data, face_normals=False, vertex_normals=False)
        return np.array([vertex.index for vertex in _clicked(copy)], np.intp)

"""Move a mesh's vertices, so that it shows whatever shape keys the mesh has."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import bmesh
import numpy as np

from ...core import Mesh, Plane
from ...core.points import Floats, Ints
from ..refusal import RefusalError
from ..transforms import as_matrix, world_matrix
from .attributes import read_topology, write
from .picks import FEW, few_selected, positions_of
from .reading import cloud_of, editable, edited_key, key_positions, mesh_of, showing_edit_mesh


def require_unlocked(obj: bpy.types.Object) -> None:
    if (key := edited_key(obj)) and key.lock_shape:
        raise RefusalError(f'The shape key "{key.name}" of "{obj.name}" is locked; unlock it')


def clipping_mirrors(obj: bpy.types.Object) -> list[tuple[Plane, float]]:
    """The local planes that Mirror modifiers keep vertices on, each with its reach."""
    mirrors = []
    for modifier in obj.modifiers:
        if isinstance(modifier, bpy.types.MirrorModifier) and modifier.use_clip and modifier.show_viewport:
            to_local = np.linalg.solve(world_matrix(obj), world_matrix(modifier.mirror_object or obj))
            axes = np.eye(3)[list(modifier.use_axis)]
            mirrors += [(Plane(axis).transformed(to_local), modifier.merge_threshold) for axis in axes]
    return mirrors


@contextmanager
def held_open(obj: bpy.types.Object) -> Iterator[object]:
    """Blender lays out every vertex's data anew each time that Python takes up or lets go of a BMesh."""
    data = mesh_of(obj)
    edit = bmesh.from_edit_mesh(data) if data.is_editmode else None
    yield edit


def movable(obj: bpy.types.Object) -> tuple[Ints, Mesh]:
    """The selected vertices, or in Object Mode all: their indices, and a mesh of them alone."""
    data = mesh_of(obj)
    if data.is_editmode and data.total_vert_sel <= FEW:
        edit = bmesh.from_edit_mesh(data)
        edit.verts.index_update()
        few = few_selected(edit, data.total_vert_sel)
        return np.array([vertex.index for vertex in few], np.intp), cloud_of(positions_of(few, obj), obj)
    with editable(obj) as source:
        if not data.is_editmode or data.total_vert_sel == len(source.positions):
            return np.arange(len(source.positions)), source.cloud
        chosen = np.flatnonzero(source.selected())
        return chosen, cloud_of(source.positions.take(chosen, axis=0), obj)


def known_box(obj: bpy.types.Object) -> Mesh | None:
    """The corners of Blender's own box round a mesh in Edit Mode, or None if the mesh must be read instead."""
    edit, evaluated = bmesh.from_edit_mesh(mesh_of(obj)), showing_edit_mesh(obj)
    if evaluated and edit.faces:
        box = np.array(evaluated.bound_box, np.float32)
        # The box passes over NaN. In a face it spoils the volume, and reading refuses it; a loose one stays NaN.
        if np.isfinite(box).all() and np.isfinite(edit.calc_volume(signed=True)):
            return cloud_of(box, obj)
    return None


def move(obj: bpy.types.Object, vertices: Ints, positions: Floats) -> None:
    """In Edit Mode the active shape key moves, and otherwise the basis. Keys relative to it keep their offsets."""
    data = mesh_of(obj)
    if data.is_editmode:
        edit = bmesh.from_edit_mesh(data)
        edit.verts.ensure_lookup_table()
        sequence = edit.verts
        numbers = iter(positions.ravel().data)  # Gives Python's numbers without a list of them.
        for index, position in zip(vertices.data, zip(numbers, numbers, numbers, strict=True), strict=True):
            sequence[index].co = position
        _show_moves(data, edit, [sequence[index] for index in vertices.tolist()] if len(vertices) <= FEW else None)
        return
    basis = edited_key(obj)
    moved = key_positions(basis) if basis else read_topology(data, "position")
    rows = vertices if len(vertices) < len(moved) else np.s_[:]
    if basis:
        steps = positions - moved[rows]
        for key in _relative_to(basis, data.shape_keys):
            shape = key_positions(key)
            shape[rows] += steps
            key.points.foreach_set("co", shape.ravel())
    moved[rows] = positions
    if basis:
        basis.points.foreach_set("co", moved.ravel())
    write(data, "position", "FLOAT_VECTOR", "POINT", moved)
    data.update()


def transform_selected(obj: bpy.types.Object, matrix: Floats) -> None:
    """Many times faster than `move` in Edit Mode, but worked out in float32, and with no way back."""
    edit = bmesh.from_edit_mesh(mesh_of(obj))
    edit.transform(as_matrix(matrix), filter={"SELECT"})
    _show_moves(mesh_of(obj), edit)


def _show_moves(data: bpy.types.Mesh, edit: bmesh.types.BMesh, few: list[Any] | None = None) -> None:
    if few is None:
        edit.normal_update()
    else:
        faces = {face for vertex in few for face in vertex.link_faces}
        for element in (*faces, *{vertex for face in faces for vertex in face.verts}):
            element.normal_update()
    bmesh.update_edit_mesh(data, destructive=False)


def _relative_to(basis: bpy.types.ShapeKey, keys: bpy.types.Key | None) -> list[bpy.types.ShapeKey]:
    found = [basis]
    for known in found if keys and keys.use_relative else ():
        found += [key for key in keys.key_blocks if key.relative_key == known and key != basis]  # type: ignore[union-attr]
    return found[1:]

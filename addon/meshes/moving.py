"""Move a mesh's vertices, so that it shows whatever shape keys the mesh has."""

import bpy
import bmesh
import numpy as np

from ...core import Plane
from ...core.points import Floats, Ints
from ..refusal import RefusalError
from ..transforms import as_matrix, world_matrix
from .attributes import read_topology, write
from .reading import edited_key, key_positions, mesh_of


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


def move(obj: bpy.types.Object, vertices: Ints, positions: Floats) -> None:
    """In Edit Mode the active shape key moves, and otherwise the basis. Keys relative to it keep their offsets."""
    data = mesh_of(obj)
    if data.is_editmode:
        edit = bmesh.from_edit_mesh(data)
        edit.verts.ensure_lookup_table()
        sequence = edit.verts
        for index, position in zip(vertices.tolist(), positions.tolist(), strict=True):
            sequence[index].co = position
        _show_moves(data, edit)
        return
    basis = edited_key(obj)
    moved = key_positions(basis) if basis else read_topology(data, "position")
    if basis:
        steps = positions - moved[vertices]
        for key in _relative_to(basis, data.shape_keys):
            shape = key_positions(key)
            shape[vertices] += steps
            key.points.foreach_set("co", shape.ravel())
    moved[vertices if len(vertices) < len(moved) else np.s_[:]] = positions
    if basis:
        basis.points.foreach_set("co", moved.ravel())
    write(data, "position", "FLOAT_VECTOR", "POINT", moved)
    data.update()


def transform_selected(obj: bpy.types.Object, matrix: Floats) -> None:
    """Many times faster than `move` in Edit Mode, but worked out in float32."""
    edit = bmesh.from_edit_mesh(mesh_of(obj))
    edit.transform(as_matrix(matrix), filter={"SELECT"})
    _show_moves(mesh_of(obj), edit)


def _show_moves(data: bpy.types.Mesh, edit: bmesh.types.BMesh) -> None:
    edit.normal_update()
    bmesh.update_edit_mesh(data, destructive=False)


def _relative_to(basis: bpy.types.ShapeKey, keys: bpy.types.Key | None) -> list[bpy.types.ShapeKey]:
    found = [basis]
    for known in found if keys and keys.use_relative else ():
        found += [key for key in keys.key_blocks if key.relative_key == known and key != basis]  # type: ignore[union-attr]
    return found[1:]

"""Put the outcome of a cut into the scene, so that it can be taken back."""

from collections import defaultdict
from functools import cached_property
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core import Part, Plane
from ...core.slicing import Outcome
from ..job import Job, is_shared
from ..meshes.caps import finish_caps
from ..meshes.normals import write_custom_normals
from ..meshes.reading import Source, mesh_of, shown_modifiers
from ..meshes.scratch import discard
from ..meshes.writing import restore, write_part


class PieceWriter:
    """Make it before the meshes are read.

    Its backups then share the arrays that leaving Edit Mode made. While those live, the memory of the old BMesh
    stays with the process, and the new one is built in it a third faster.
    """

    def __init__(self, job: Job, plane: Plane, cap_material: bpy.types.Material | None) -> None:
        self.job, self.plane, self.cap_material = job, plane, cap_material
        self._backups = {data: job.scratch(data.copy()) for data in set(map(mesh_of, job.targets))}
        for backup in self._backups.values():
            backup.name = "Scratch"  # Leaves the next number free for a linked duplicate's own mesh.

    def write(self, source: Source, outcome: Outcome) -> list[tuple[bpy.types.Object, Part]]:
        """Each object that was written, with its part."""
        if outcome.remainder is None:
            return []
        job, obj = self.job, source.obj
        is_applied, hooks = source.data != mesh_of(obj), _hooked_vertices(obj)
        pieces = [(obj, outcome.remainder)]
        if outcome.split_off is not None:
            pieces.append((self._new_object(source), outcome.split_off))
        if is_applied or is_shared(obj):
            job.on_success(_retire, mesh_of(obj), obj)
            job.assign(obj, "data", job.new(source.data.copy()))
        else:
            source = self._set_aside(source)

        for piece, part in reversed(pieces):
            data = mesh_of(piece)
            write_part(data, source, part)
            finish_caps(data, part, self.plane, self.cap_material)
            data.update()
            write_custom_normals(data, source, part)
            if is_applied:
                job.on_success(_remove_shown_modifiers, piece)
            else:
                job.on_success(_renumber_hooks, piece, part, hooks)
        job.on_success(_renumber_children, self._vertex_children[obj], [] if is_applied else pieces)
        return pieces

    @cached_property
    def _vertex_children(self) -> dict[Any, list[tuple[bpy.types.Object, Matrix]]]:
        """By parent: the objects that hang on its vertices, and where they are."""
        children = defaultdict(list)
        for obj in bpy.data.objects:
            if obj.parent_type in ("VERTEX", "VERTEX_3") and obj.is_editable:
                children[obj.parent].append((obj, obj.matrix_world.copy()))
        return children

    def _new_object(self, source: Source) -> bpy.types.Object:
        data = self.job.new(source.data.copy())
        piece = self.job.new(source.obj.copy())
        piece.data = data
        piece.name = data.name = f"{source.obj.name} Above"
        self.job.link(piece, source.obj.users_collection)
        piece.select_set(True)
        return piece

    def _set_aside(self, source: Source) -> Source:
        """The mesh is rewritten in place, so that whatever points at it still does. A copy is read instead."""
        backup: Any = self._backups[source.data]
        self.job.on_failure(restore, source.data, backup)
        return Source(source.obj, backup, source.key and backup.shape_keys.key_blocks[source.key.name])


def _retire(old: bpy.types.Mesh, obj: bpy.types.Object) -> None:
    if not old.users:
        name = old.name
        discard(old)
        mesh_of(obj).name = name


def _remove_shown_modifiers(obj: bpy.types.Object) -> None:
    for modifier in shown_modifiers(obj):
        obj.modifiers.remove(modifier)
    if obj.parent_type in ("ARMATURE", "LATTICE"):  # Such a parent deforms as a modifier does.
        obj.parent_type, obj.matrix_parent_inverse = "OBJECT", obj.matrix_parent_inverse.copy()


def _hooked_vertices(obj: bpy.types.Object) -> dict[str, list[int]]:
    return {each.name: list(each.vertex_indices) for each in obj.modifiers if isinstance(each, bpy.types.HookModifier)}


def _renumber_hooks(obj: bpy.types.Object, part: Part, hooks: dict[str, list[int]]) -> None:
    for name, vertices in hooks.items():
        hook: Any = obj.modifiers[name]
        hook.vertex_indices_set(np.flatnonzero(np.isin(part.vertex_origin.kept, vertices)).tolist())


def _renumber_children(children: list[tuple[Any, Matrix]], pieces: list[tuple[bpy.types.Object, Part]]) -> None:
    """Each follows its vertices to the piece that has them, or is left where it is."""
    for child, matrix in children:
        vertices = child.parent_vertices[:] if child.parent_type == "VERTEX_3" else child.parent_vertices[:1] * 3
        for piece, part in pieces:
            if np.isin(vertices, part.vertex_origin.kept).all():
                kind, inverse = child.parent_type, child.matrix_parent_inverse.copy()
                child.parent, child.parent_type, child.matrix_parent_inverse = piece, kind, inverse
                child.parent_vertices = np.searchsorted(part.vertex_origin.kept, vertices).tolist()
                break
        else:
            child.parent, child.matrix_basis = None, matrix

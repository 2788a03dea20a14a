"""Lay a plane, or the cut faces of pieces, on the floor."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...core import Part, Plane
from ...core.levelling import lay_in_a_row, levelling
from ...core.points import Floats
from .. import planes
from ..job import Job
from ..lookup import KEY, stored_on
from ..meshes.reading import shown_modifiers
from ..refusal import RefusalError
from ..transforms import ancestors, as_array, move_rigidly, pose_properties, world_matrix
from ..words import counted, listed
from .plane import chosen


def run(job: Job, options: Any) -> None:
    job.require_local(meshes=False)
    placed = chosen(job, options.plane, "ALL")
    plane_object = job.scene.objects[placed.name]
    if not plane_object.is_editable:
        raise RefusalError(f'"{placed.name}" is linked from a library, so it can\'t move; make it local first')
    move = levelling(-placed.plane if options.flip else placed.plane, placed.matrix[:3, 3])
    moving = _with_what_shapes_them(job, plane_object)
    is_free = plane_object not in moving and set(moving).isdisjoint(ancestors(plane_object))
    _remember_pose(job, plane_object)
    if is_free and stored_on(plane_object) and not plane_object.children and not plane_object.constraints:
        _move_all(job, dict.fromkeys(moving, move))
        planes.place(plane_object, placed.moved(move))
    else:
        _move_all(job, dict.fromkeys([*moving, plane_object], move))
    if options.flip and plane_object.type == "EMPTY":
        planes.flip(plane_object)
    elif options.flip:
        job.warnings.append(f'"{placed.name}" is not an Empty, so it turned over too, and its above is now down')
    job.keep_for_undo()
    job.remarks.append(f'Levelled {counted(len(job.targets), "mesh")} on "{placed.name}"')


def lay_on_cuts(job: Job, pieces: list[tuple[bpy.types.Object, Part]], plane: Plane) -> None:
    parts = {obj: part for obj, part in pieces if len(part.vertices)}
    job.view_layer.update()
    _move_all(job, dict(zip(parts, lay_in_a_row(list(parts.values()), plane), strict=True)))


def _with_what_shapes_them(job: Job, plane_object: bpy.types.Object) -> list[bpy.types.Object]:
    """The targets, and the objects that their modifiers go by, such as an armature. Alone, a mesh would deform."""
    moving = dict.fromkeys(job.targets)
    for obj in job.targets:
        for user, other in _shapers(obj):
            is_related = other in ancestors(obj) or other.select_get() or other == plane_object
            if is_related and other.is_editable:
                moving[other] = None
            elif moving.keys().isdisjoint([other, *ancestors(other)]):
                raise RefusalError(f'{user} of "{obj.name}" goes by "{other.name}", which would stay; select it too')
    return list(moving)


def _shapers(obj: bpy.types.Object) -> Iterator[tuple[str, bpy.types.Object]]:
    if obj.parent and obj.parent_type in ("ARMATURE", "LATTICE"):
        yield "The deformation", obj.parent
    for modifier in shown_modifiers(obj):
        for each in modifier.bl_rna.properties:
            # An array's caps lend only their shape.
            is_pointer = each.type == "POINTER" and each.identifier not in ("start_cap", "end_cap")
            if is_pointer and isinstance(other := getattr(modifier, each.identifier), bpy.types.Object):
                yield f'The modifier "{modifier.name}"', other


def _move_all(job: Job, moves: dict[bpy.types.Object, Floats]) -> None:
    """Parents first. A child that its parent has carried to the right place is left as it is."""
    wanted = {obj: move @ world_matrix(obj) for obj, move in moves.items()}
    depths = {obj: sum(parent in moves for parent in ancestors(obj)) for obj in moves}
    for depth in sorted(set(depths.values())):
        for obj in (obj for obj in moves if depths[obj] == depth):
            if not depth or not _is_at(obj, wanted[obj]):
                _remember_pose(job, obj)
                move_rigidly(obj, wanted[obj] @ np.linalg.inv(world_matrix(obj)))
        job.view_layer.update()
    for obj, matrix in wanted.items():
        is_held = obj.constraints or (obj.animation_data and obj.animation_data.drivers)
        if is_held and not _is_at(obj, matrix):
            raise RefusalError(f'A constraint or a driver keeps "{obj.name}" from moving; disable it')
    if keyed := [f'"{obj.name}"' for obj in moves if obj.animation_data and obj.animation_data.action]:
        job.warnings.append(f"Insert keys for {listed(keyed)}, or the next change of frame may undo the move")


def _is_at(obj: bpy.types.Object, matrix: Floats) -> bool:
    error = np.abs(as_array(obj.matrix_world) - matrix)[:3]
    size = np.abs(matrix[:3, :3]).max()
    return bool(error[:, :3].max() <= 1e-5 * size and error[:, 3].max() <= 1e-5 * (size + np.abs(matrix[:3, 3]).max()))


def _remember_pose(job: Job, obj: bpy.types.Object) -> None:
    for name, value in pose_properties(obj).items():
        job.on_failure(setattr, obj, name, value)
    if stored := stored_on(obj):
        job.on_failure(obj.__setitem__, KEY, stored.to_dict())

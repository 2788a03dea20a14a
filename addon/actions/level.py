"""Lay a plane, or the cut faces of pieces, on the floor."""

from typing import Any

import bpy
import numpy as np

from ...core import Part, Plane
from ...core.points import Floats
from ...core.projection import lay_in_a_row, levelling
from .. import planes
from ..job import Job
from ..lookup import KEY, stored_on
from ..refusal import RefusalError
from ..transforms import ancestors, as_array, move_rigidly, pose_properties, world_matrix
from ..words import counted
from .plane import chosen


def run(job: Job, options: Any) -> None:
    job.require_local(meshes=False)
    placed = chosen(job, options.plane, "ALL")
    plane_object = job.scene.objects[placed.name]
    if not plane_object.is_editable:
        raise RefusalError(f'"{placed.name}" is linked from a library, so it can\'t move; make it local first')
    move = levelling(-placed.plane if options.flip else placed.plane, placed.matrix[:3, 3])
    _remember_pose(job, plane_object)
    is_carried = plane_object in job.targets or not set(job.targets).isdisjoint(ancestors(plane_object))
    if stored_on(plane_object) and not is_carried and not any(plane_object in ancestors(obj) for obj in job.targets):
        _move_all(job, dict.fromkeys(job.targets, move))
        planes.carry(plane_object, placed.matrix, move)
    else:
        _move_all(job, dict.fromkeys([*job.targets, plane_object], move))
    if options.flip and plane_object.type == "EMPTY" and not plane_object.children:
        planes.flip(plane_object)
    job.keep_for_undo()
    job.remarks.append(f'Levelled {counted(len(job.targets), "mesh")} on "{placed.name}"')


def lay_on_cuts(job: Job, pieces: list[tuple[bpy.types.Object, Part]], plane: Plane) -> None:
    objects, resting = [], []
    for obj, part in pieces:
        if len(part.vertices):
            heights = part.distances(plane)
            # It rests on the end that is at the plane, or at the kerf's wall.
            lowest, highest = float(heights.min()), float(heights.max())
            objects.append(obj)
            resting.append((part, plane.offset(lowest) if lowest + highest > 0 else -plane.offset(highest)))
    job.view_layer.update()
    _move_all(job, dict(zip(objects, lay_in_a_row(resting), strict=True)))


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


def _is_at(obj: bpy.types.Object, matrix: Floats) -> bool:
    error = np.abs(as_array(obj.matrix_world) - matrix)[:3]
    size = np.abs(matrix[:3, :3]).max()
    return bool(error[:, :3].max() <= 1e-5 * size and error[:, 3].max() <= 1e-5 * (size + np.abs(matrix[:3, 3]).max()))


def _remember_pose(job: Job, obj: bpy.types.Object) -> None:
    for name, value in pose_properties(obj).items():
        job.on_failure(setattr, obj, name, value)
    if stored := stored_on(obj):
        job.on_failure(obj.__setitem__, KEY, stored.to_dict())

"""Objects' matrices in float64, and rigid moves that change nothing else."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..core import GeometryError
from ..core.points import Floats, as_affine
from .refusal import RefusalError

_POSE = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale", "matrix_parent_inverse")


def as_array(matrix: Matrix) -> Floats:
    return np.array(matrix, np.float64)


def as_matrix(array: Floats) -> Matrix:
    return Matrix(array.tolist())


def checked(matrix: Floats, obj: bpy.types.Object) -> Floats:
    if not np.isfinite(matrix).all():
        raise RefusalError(f'The transform of "{obj.name}" holds NaN or infinity; reset it')
    try:
        return as_affine(matrix)
    except GeometryError as error:
        raise RefusalError(f'"{obj.name}" has zero scale on an axis; give it, and its parents, a scale') from error


def world_matrix(obj: bpy.types.Object) -> Floats:
    if _is_evaluated(obj):
        return checked(as_array(obj.matrix_world), obj)
    if obj.constraints or obj.animation_data or not _follows_plainly(obj):
        raise RefusalError(f'"{obj.name}" is disabled, so Blender does not work out where it is; enable it')
    return checked(parent_space(obj) @ pose(obj), obj)


def pose(obj: bpy.types.Object) -> Floats:
    """The object's matrix in its parent's space, before constraints."""
    basis = as_array(obj.matrix_basis)
    return as_array(obj.matrix_parent_inverse) @ basis if obj.parent else basis


def parent_space(obj: bpy.types.Object) -> Floats:
    """The matrix that takes `pose` to the world, before constraints."""
    if obj.parent is None:
        return np.eye(4)
    if _follows_plainly(obj):
        return world_matrix(obj.parent)
    return world_matrix(obj) @ np.linalg.inv(checked(pose(obj), obj))


def pose_properties(obj: bpy.types.Object) -> dict[str, object]:
    """Copies of all that a move can change, to set back exactly."""
    values = {name: getattr(obj, name) for name in _POSE}
    return {name: value.copy() if hasattr(value, "copy") else value[:] for name, value in values.items()}


def _is_evaluated(obj: bpy.types.Object) -> bool:
    """An object that is disabled or excluded keeps an old `matrix_world`, or after a load none."""

    def is_within(layer: Any) -> bool:
        is_enabled = not layer.exclude and not layer.collection.hide_viewport
        return is_enabled and (layer.collection.objects.get(obj.name) == obj or any(map(is_within, layer.children)))

    view_layer: Any = bpy.context.view_layer
    return obj.visible_get() or (not obj.hide_viewport and is_within(view_layer.layer_collection))


def _follows_plainly(obj: bpy.types.Object) -> bool:
    if obj.parent is None:
        return True
    return obj.parent_type in ("OBJECT", "ARMATURE", "LATTICE") and not getattr(obj.parent.data, "use_path", False)


def ancestors(obj: bpy.types.Object) -> Iterator[bpy.types.Object]:
    parent = obj.parent
    while parent:
        yield parent
        parent = parent.parent


def move_rigidly(obj: bpy.types.Object, move: Floats) -> None:
    """Apply a rigid world matrix. The scale stays as it was typed, mirrored or not."""
    above = parent_space(obj)
    basis = as_array(obj.matrix_basis)
    outer = above @ pose(obj) @ np.linalg.inv(basis)
    step = np.linalg.solve(outer, move @ outer)
    if not np.allclose(step[:3, :3].T @ step[:3, :3], np.eye(3), rtol=0, atol=2e-6):
        # Under a stretched parent this takes a shear, which only the parent inverse can hold.
        obj.matrix_parent_inverse = as_matrix(np.linalg.solve(above, move @ outer))
        return
    scale = obj.scale.copy()
    wanted = step @ basis
    obj.matrix_basis = as_matrix(wanted * np.r_[np.sign(np.multiply(scale[:], obj.delta_scale[:])), 1])
    obj.scale = scale
    # Rounding the rotation swings a mesh that lies far from its origin; bring its middle back.
    middle = np.r_[np.mean(obj.bound_box, axis=0), 1]
    obj.location += Vector(((wanted - as_array(obj.matrix_basis)) @ middle)[:3])

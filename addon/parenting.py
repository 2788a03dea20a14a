"""Keep a plane in its place when its parent is deleted, or has its transform applied.

Blender lets a child jump in the first case, and drops its shear in the second.
"""

from contextlib import suppress
from dataclasses import dataclass

import bpy
import numpy as np

from ..core.points import Floats
from . import changes, memory, planes
from .lookup import stored_on
from .refusal import RefusalError
from .settings import settings_of
from .transforms import as_array, parent_space


@dataclass(frozen=True, eq=False)
class _Sighting:
    placed: planes.Placed
    parent: int
    parent_space: Floats
    basis: Floats
    era: int


# Where each plane that has a parent was last seen, by session_uid.
_sightings: dict[int, _Sighting] = memory.cache()


def watch(obj: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """Call after each update, for any object that serves as a plane."""
    seen, stored = _sightings.get(obj.session_uid), stored_on(obj)
    with suppress(RefusalError):  # Whoever uses such a plane is told why not.
        if obj.parent is None:
            if seen and obj.is_editable and (stored is None or stored["attached"]):
                _settle_orphan(obj, seen, scene)
            return
        if stored and obj.is_editable:
            if seen and _was_compensated(obj, seen):
                planes.place(obj, seen.placed)
            if not stored["attached"]:
                stored["attached"] = True
        _sightings[obj.session_uid] = _Sighting(
            planes.read(obj),
            obj.parent.session_uid,
            parent_space(obj),
            as_array(obj.matrix_basis),
            changes.era(),
        )


def _was_compensated(obj: bpy.types.Object, seen: _Sighting) -> bool:
    """Whether the parent's transform has just changed, and Blender has offset the plane's to leave it in place."""
    if seen.era != changes.era() or not obj.parent or obj.parent.session_uid != seen.parent or planes.is_unmoved(obj):
        return False
    if np.array_equal(parent_space(obj), seen.parent_space):
        return False
    was, now = seen.placed.matrix[:3], as_array(obj.matrix_world)[:3]
    sizes = np.linalg.norm(was[:, :3], axis=0)
    was_sheared = not np.allclose((was[:, :3] / sizes).T @ (was[:, :3] / sizes), np.eye(3), atol=1e-5)
    return bool(
        np.allclose(now[:, 3], was[:, 3], rtol=1e-5, atol=1e-4 * obj.empty_display_size)
        and np.allclose(np.linalg.norm(now[:, :3], axis=0), sizes, rtol=1e-4, atol=0)
        and (was_sheared or np.allclose(now[:, :3] / sizes, was[:, :3] / sizes, atol=1e-5))
    )


def _settle_orphan(obj: bpy.types.Object, seen: _Sighting, scene: bpy.types.Scene) -> None:
    """One that can't be put back is left marked as attached, and so is refused."""
    basis, stored = as_array(obj.matrix_basis), stored_on(obj)
    has_stayed = np.allclose(basis, seen.placed.matrix, rtol=1e-6, atol=1e-6)
    was_cleared = any(each.session_uid == seen.parent for each in bpy.data.objects)
    can_go_back = obj.type == "EMPTY" and not obj.animation_data and np.array_equal(basis, seen.basis)
    if was_cleared and not has_stayed:  # The user has put it where it is.
        if stored:
            stored["attached"] = False
            planes.place(obj, planes.read(obj))
    elif can_go_back or has_stayed:
        if stored or not has_stayed:
            planes.place(obj, seen.placed)
    elif not stored:
        settings_of(scene).plane = None
    if not stored:
        del _sightings[obj.session_uid]

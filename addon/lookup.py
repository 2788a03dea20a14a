"""Find the plane objects and the meshes that an action is about."""

from typing import Any, cast

import bpy

from .refusal import RefusalError
from .settings import settings_of

KEY = "planewright"


def scene_of(context: bpy.types.Context) -> bpy.types.Scene:
    """Only a context at start-up has none."""
    return cast("bpy.types.Scene", context.scene)


def targets(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The meshes in Edit Mode, or the selected ones in Object Mode; the active one first."""
    objects = context.objects_in_mode_unique_data if context.mode == "EDIT_MESH" else context.selected_objects
    return sorted((obj for obj in objects if obj.type == "MESH"), key=lambda obj: obj != context.active_object)


def active_plane(scene: bpy.types.Scene) -> bpy.types.Object | None:
    """The active plane's object. One that was deleted lives on through the pointer, but is in no scene."""
    obj: bpy.types.Object | None = settings_of(scene).plane
    return obj if obj and is_in(scene, obj) else None


def is_in(scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    return scene.objects.get(obj.name) == obj


def find_plane(scene: bpy.types.Scene, name: str = "") -> bpy.types.Object:
    """The object of this name, or else the active plane's."""
    if obj := scene.objects.get(name) if name else active_plane(scene):
        return obj
    if name:
        raise RefusalError(f'The scene has no plane named "{name}"; give the name of an object in it')
    cause = "The active plane was deleted" if settings_of(scene).plane else "There is no plane yet"
    raise RefusalError(f"{cause}; select three vertices and add a plane")


def every_plane(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The scene's objects that were made as planes."""
    return [obj for obj in scene.objects if obj.type == "EMPTY" and stored_on(obj)]


def stored_on(obj: Any) -> Any:
    """What an object that was made as a plane has stored on it, or None."""
    stored = obj.get(KEY)
    return stored if hasattr(stored, "to_dict") and "version" in stored else None

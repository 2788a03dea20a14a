"""What the add-on does when Blender evaluates, undoes or loads."""

import bpy
from bpy.app.handlers import persistent

from . import changes, memory, shading
from .lookup import active_plane, every_plane, scene_of


def _after_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.mode == "VIEWPORT" and depsgraph.id_type_updated("OBJECT"):
        changes.note_updates(depsgraph)
        _watch_planes(scene)


def _after_undo(*_: object) -> None:
    changes.note_everything()
    shading.follow_map(scene_of(bpy.context))


def _after_load(*_: object) -> None:
    memory.forget()
    changes.note_everything()
    _watch_planes(scene_of(bpy.context))


def _watch_planes(scene: bpy.types.Scene) -> None:
    for obj in filter(None, {*every_plane(scene), active_plane(scene)}):
        from .parenting import watch

        watch(obj, scene)


_HANDLERS = (
    ("depsgraph_update_post", _after_update),
    ("frame_change_post", _after_update),
    ("undo_post", _after_undo),
    ("redo_post", _after_undo),
    ("load_post", _after_load),
)


def register() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(persistent(handler))


def unregister() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    memory.forget()

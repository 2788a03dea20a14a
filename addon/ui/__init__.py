"""The sidebar and the menus."""

import bpy

from . import menus, panels

_CLASSES = (*menus.CLASSES, *panels.CLASSES)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    for name, entries in menus.ENTRIES:
        getattr(bpy.types, name).append(entries)


def unregister() -> None:
    for name, entries in menus.ENTRIES:
        getattr(bpy.types, name).remove(entries)
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)

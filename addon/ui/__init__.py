"""The sidebar and the menus."""

import bpy

from . import menus, panels

_register_classes, _unregister_classes = bpy.utils.register_classes_factory((*menus.CLASSES, *panels.CLASSES))


def register() -> None:
    _register_classes()
    for name, entries in menus.ENTRIES:
        getattr(bpy.types, name).append(entries)


def unregister() -> None:
    for name, entries in menus.ENTRIES:
        getattr(bpy.types, name).remove(entries)
    _unregister_classes()

"""What is drawn and dragged in the 3D Viewport: the pick tool, the overlay, the gizmos and the live section.

The modules imported here are declarations. They load NumPy and `core` only when there is something to show.
"""

import bpy

from . import callbacks, gizmos, move_operator, pick_operators, state, tool

_CLASSES = (*pick_operators.CLASSES, move_operator.PLANEWRIGHT_OT_plane_move, gizmos.PLANEWRIGHT_GGT_plane)


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    tool.register()
    callbacks.register()


def unregister() -> None:
    callbacks.unregister()
    tool.unregister()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
    state.clear()

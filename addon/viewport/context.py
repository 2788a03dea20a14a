"""The type of a context inside a 3D Viewport, where none of these members is ever None."""

from typing import TYPE_CHECKING, Any

import bpy

if TYPE_CHECKING:

    class ViewContext(bpy.types.Context):
        window_manager: bpy.types.WindowManager
        workspace: bpy.types.WorkSpace
        scene: bpy.types.Scene
        view_layer: bpy.types.ViewLayer
        area: bpy.types.Area
        region: bpy.types.Region
        space_data: Any

else:
    ViewContext = bpy.types.Context


def windows() -> list[bpy.types.Window]:
    manager = bpy.context.window_manager
    return list(manager.windows) if manager else []

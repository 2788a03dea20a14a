"""The pick tool, in the toolbars of Object Mode and Edit Mode."""

from pathlib import Path
from typing import Any

import bpy

from .context import windows

ID = "planewright.pick_tool"


class _ObjectModeTool(bpy.types.WorkSpaceTool):
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_idname = ID
    bl_label = "Pick Plane"
    bl_description = "Click three vertices to make the plane through them, or to select inside their triangle"
    bl_icon = str(Path(__file__).with_name("pick_tool"))  # Blender adds the suffix.
    bl_cursor = "CROSSHAIR"
    bl_keymap = (
        ("planewright.pick", {"type": "LEFTMOUSE", "value": "PRESS"}, None),
        ("planewright.pick_hover", {"type": "MOUSEMOVE", "value": "ANY", "any": True}, None),
    )

    @staticmethod
    def draw_settings(_context: bpy.types.Context, layout: bpy.types.UILayout, tool: Any) -> None:
        options = tool.operator_properties("planewright.pick")
        layout.row().prop(options, "action", expand=True)
        layout.prop(options, "attach" if options.action == "PLANE" else "extend")


class _EditModeTool(_ObjectModeTool):
    bl_context_mode = "EDIT_MESH"


def is_active(context: Any) -> bool:
    tool = context.workspace.tools.from_space_view3d_mode(context.mode)
    return tool is not None and tool.idname == ID


def register() -> None:
    for tool in (_ObjectModeTool, _EditModeTool):
        bpy.utils.register_tool(tool, after={"builtin.measure"})


def unregister() -> None:
    # Blender would leave the viewport with a tool that does nothing.
    for window in windows():
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                with bpy.context.temp_override(window=window, area=area):
                    if is_active(bpy.context):
                        bpy.ops.wm.tool_set_by_id(name="builtin.select_box")
    for tool in (_ObjectModeTool, _EditModeTool):
        bpy.utils.unregister_tool(tool)

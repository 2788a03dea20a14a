"""Blender's draw callbacks. They decide, cheaply, whether there is anything to draw."""

from typing import TYPE_CHECKING, Any

import bpy

from ..lookup import active_plane
from ..settings import settings_of
from . import state, tool
from .context import ViewContext

if TYPE_CHECKING:
    from .picker import Picker

_handles: list[object] = []


def visible_plane(context: ViewContext) -> bpy.types.Object | None:
    """The active plane, if this viewport shows it."""
    plane, space = active_plane(context.scene), context.space_data
    if plane and context.mode in ("OBJECT", "EDIT_MESH") and plane.visible_get(viewport=space):
        return plane
    return None


def shown_picker(context: ViewContext) -> "Picker | None":
    """The picker stays behind when the user takes another tool."""
    picker = state.picker_of(context)
    return picker if picker and (picker.is_running or tool.is_active(context)) and not state.drag_of(context) else None


def _has_overlay(context: ViewContext) -> bool:
    settings = settings_of(context.scene)
    return bool(
        context.space_data.overlay.show_overlays
        and (settings.map_limit or ((settings.show_plane or settings.show_section) and visible_plane(context)))
    )


def _draw(on_screen: bool) -> None:
    context: Any = bpy.context
    has_overlay = _has_overlay(context)
    # Like Blender's own tools, ours show what they are doing even with the overlays off.
    if has_overlay or shown_picker(context) or state.drag_of(context):
        from . import overlay
        from .region import camera_of

        draw = overlay.draw_on_screen if on_screen else overlay.draw_in_space
        draw(context, camera_of(context), has_overlay)


def register() -> None:
    add = bpy.types.SpaceView3D.draw_handler_add
    _handles.extend([add(_draw, (False,), "WINDOW", "POST_VIEW"), add(_draw, (True,), "WINDOW", "POST_PIXEL")])


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")

"""What the user is in the middle of. It holds no Blender data, and goes with the file and the add-on."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy

from .. import memory
from .context import ViewContext, windows

if TYPE_CHECKING:
    from .drag import Drag
    from .picker import Picker

# Each has at most one entry, by the scene's session_uid.
pickers: dict[int, "Picker"] = memory.cache()
drags: dict[int, "Drag"] = memory.cache()
# Whether the mouse is on one of the plane's handles, by the region's address.
on_handle: dict[int, bool] = memory.cache()

_timers: set[Callable[[], float | None]] = set()


def picker_of(context: ViewContext) -> "Picker | None":
    return pickers.get(context.scene.session_uid)


def drag_of(context: ViewContext) -> "Drag | None":
    return drags.get(context.scene.session_uid)


def is_busy(context: ViewContext) -> bool:
    picker = picker_of(context)
    return bool(drag_of(context) or (picker and picker.is_running))


def start_timer(function: Callable[[], float | None], seconds: float) -> None:
    _timers.add(function)
    if not bpy.app.timers.is_registered(function):
        bpy.app.timers.register(function, first_interval=seconds)


def show_keys(context: bpy.types.Context, keys: tuple[tuple[Any, str], ...]) -> None:
    """List icons and what they do in the status bar. With none, give it back to Blender."""

    def draw(header: Any, _context: bpy.types.Context) -> None:
        for icon, text in keys:
            row = header.layout.row(align=True)
            row.label(icon=icon)
            if icon in ("EVENT_ESC", "EVENT_CTRL", "EVENT_BACKSPACE") and bpy.app.version >= (4, 3):
                row.separator(factor=1.5)  # These icons are wider than their place.
            if text:
                row.label(text=text)
                row.separator(factor=2)

    if context.workspace:
        context.workspace.status_text_set(draw if keys else None)


def redraw() -> None:
    for window in windows():
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def clear() -> None:
    """Blender drops a running operator without a word when its class goes."""
    for drag in drags.values():
        drag.take_back()
    if drags or any(picker.is_running for picker in pickers.values()):
        for window in windows():
            with bpy.context.temp_override(window=window):
                show_keys(bpy.context, ())
    for function in _timers:
        if bpy.app.timers.is_registered(function):
            bpy.app.timers.unregister(function)
    redraw()

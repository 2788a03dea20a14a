"""Switch viewports to show the deviation map's colours, and back.

Undo leaves screens alone, so each screen keeps its own earlier shading.
"""

from collections.abc import Iterator
from typing import Any

import bpy

from .settings import settings_of

_SAVED = "planewright_shading"
# Lighting would darken the colours as distance does, and the outline round each hole in a scan is orange too.
_FOR_MAP = (
    ("shading", "type", "SOLID"),
    ("shading", "color_type", "VERTEX"),
    ("shading", "light", "FLAT"),
    ("overlay", "show_outline_selected", False),
)


def follow_map(scene: bpy.types.Scene) -> None:
    screen: Any = bpy.context.screen
    if not settings_of(scene).map_limit:
        for each in bpy.data.screens:
            _restore(each)
    elif screen:
        saved = screen[_SAVED].to_dict() if _SAVED in screen else {}
        for key, owner, name, value in _switches(screen):
            saved.setdefault(key, getattr(owner, name))
            setattr(owner, name, value)
        screen[_SAVED] = saved


def _restore(screen: Any) -> None:
    if _SAVED not in screen:
        return
    saved = screen.pop(_SAVED)
    for key, owner, name, value in reversed(list(_switches(screen))):
        if key in saved and getattr(owner, name) == value:  # Otherwise the user has chosen since.
            setattr(owner, name, saved[key])


def _switches(screen: Any) -> Iterator[tuple[str, Any, str, object]]:
    spaces = [area.spaces.active for area in screen.areas if area.type == "VIEW_3D"]
    for place, space in enumerate(spaces):
        for part, name, value in _FOR_MAP:
            yield f"{place} {name}", getattr(space, part), name, value

"""Switch viewports to show the deviation map's colours, and back.

Undo leaves screens alone, so each screen keeps its own earlier shading.
"""

from typing import Any

import bpy

from .settings import settings_of

_SAVED = "planewright_shading"
# Flat, since lighting would darken the colours as distance does.
_FOR_MAP = {"type": "SOLID", "color_type": "VERTEX", "light": "FLAT"}


def follow_map(scene: bpy.types.Scene) -> None:
    screen: Any = bpy.context.screen
    if not settings_of(scene).map_limit:
        for each in bpy.data.screens:
            _restore(each)
    elif screen:
        saved = screen[_SAVED].to_dict() if _SAVED in screen else {}
        for place, shading in _viewports(screen).items():
            earlier = saved.setdefault(place, {})
            for name, value in _FOR_MAP.items():
                earlier.setdefault(name, getattr(shading, name))
                setattr(shading, name, value)
        screen[_SAVED] = saved


def _restore(screen: Any) -> None:
    if _SAVED not in screen:
        return
    saved = screen[_SAVED].to_dict()
    del screen[_SAVED]
    for place, shading in _viewports(screen).items():
        for name in reversed(_FOR_MAP) if place in saved else ():
            if getattr(shading, name) == _FOR_MAP[name]:  # Otherwise the user has chosen since.
                setattr(shading, name, saved[place][name])


def _viewports(screen: bpy.types.Screen) -> dict[str, Any]:
    spaces: list[Any] = [area.spaces.active for area in screen.areas if area.type == "VIEW_3D"]
    return {str(place): space.shading for place, space in enumerate(spaces)}

"""Colours and sizes, from the user's preferences."""

from typing import Any, TypeAlias

import bpy

Colour: TypeAlias = tuple[float, float, float, float]

_SOURCES = {
    "above": "user_interface.gizmo_secondary",
    "below": "view_3d.face_back",
    "section": "user_interface.gizmo_primary",
    "triangle": "user_interface.gizmo_secondary",
    "picked": "view_3d.vertex_select",
    "hovered": "user_interface.gizmo_hi",
    "refused": "user_interface.axis_x",
    "X": "user_interface.axis_x",
    "Y": "user_interface.axis_y",
    "NORMAL": "user_interface.axis_z",
    "outline": "view_3d.wire",
    "panel": "user_interface.wcol_tooltip.inner",
    "text": "user_interface.wcol_tooltip.text",
    "warning": "view_3d.object_active",
}


def _preferences() -> Any:
    return bpy.context.preferences


def colour(role: str, alpha: float = 1.0) -> Colour:
    red, green, blue = _preferences().themes[0].path_resolve(_SOURCES[role])[:3]
    return red, green, blue, alpha


def ui_scale() -> float:
    return float(_preferences().system.ui_scale) or 1.0  # Zero where there is no window.


def font_size() -> float:
    return float(_preferences().ui_styles[0].widget.points) * ui_scale()


def gizmo_radius() -> float:
    """In pixels, of a gizmo whose scale is one."""
    return float(_preferences().view.gizmo_size) * ui_scale()

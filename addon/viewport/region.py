"""A viewport's camera and free space."""

from typing import Any

import bpy
import numpy as np

from ...core.points import Floats
from ...core.viewing.camera import Camera
from ..transforms import as_array
from .context import ViewContext


def camera_of(context: ViewContext) -> Camera:
    view: Any = context.region_data
    region = context.region
    return Camera(as_array(view.view_matrix), as_array(view.window_matrix), (region.width, region.height))


def mouse_in(context: ViewContext, event: bpy.types.Event) -> Floats:
    return np.array([event.mouse_x - context.region.x, event.mouse_y - context.region.y], np.float64)


def uncovered(context: ViewContext) -> tuple[int, int, int, int]:
    """The left, bottom, right and top of what the toolbar, the sidebar and the headers leave of the region."""
    own = context.region
    left, bottom, right, top = own.x, own.y, own.x + own.width, own.y + own.height
    for other in context.area.regions:
        if other.type in ("WINDOW", "HUD") or min(other.width, other.height) <= 1:
            continue
        if other.alignment == "LEFT":
            left = max(left, other.x + other.width)
        elif other.alignment == "RIGHT":
            right = min(right, other.x)
        elif other.alignment == "BOTTOM":
            bottom = max(bottom, other.y + other.height)
        elif other.alignment == "TOP":
            top = min(top, other.y)
    return left - own.x, bottom - own.y, right - own.x, top - own.y


def is_uncovered(context: ViewContext, pixel: Floats) -> bool:
    left, bottom, right, top = uncovered(context)
    return bool(left <= pixel[0] < right and bottom <= pixel[1] < top)

"""The scene's unit of length, and figures written in it."""

import bpy
import numpy as np

from ..core.formats.report import Unit

_UNITS = {
    "KILOMETERS": ("km", 1000.0),
    "METERS": ("m", 1.0),
    "CENTIMETERS": ("cm", 0.01),
    "MILLIMETERS": ("mm", 0.001),
    "MICROMETERS": ("um", 1e-6),
    "MILES": ("mi", 1609.344),
    "FEET": ("ft", 0.3048),
    "INCHES": ("in", 0.0254),
    "THOU": ("thou", 0.0000254),
}


def as_typed(value: float) -> float:
    """The decimal number behind a float32 property: 0.001, and not 0.0010000000475."""
    return float(str(np.float32(value)))


def metres_per_unit(scene: bpy.types.Scene) -> float:
    settings = scene.unit_settings
    return 1.0 if settings.system == "NONE" else as_typed(settings.scale_length)


def scene_unit(scene: bpy.types.Scene) -> Unit:
    settings = scene.unit_settings
    adaptive = _UNITS["FEET" if settings.system == "IMPERIAL" else "METERS"]
    symbol, metres = adaptive if settings.system == "NONE" else _UNITS.get(settings.length_unit, adaptive)
    return Unit(symbol, metres_per_unit(scene) / metres)

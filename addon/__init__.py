"""Planewright in Blender.

Registering imports only declarations. NumPy and `core` load with the first action, so Blender starts no slower.
"""

from . import handlers, operators, settings, ui, viewport

_PARTS = (settings, operators, ui, handlers, viewport)


def register() -> None:
    for part in _PARTS:
        part.register()


def unregister() -> None:
    for part in reversed(_PARTS):
        part.unregister()

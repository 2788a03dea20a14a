"""Planewright: select, project, slice and measure against a plane through three vertices.

`addon` is imported late, so that `planewright.core` works where there is no Blender.
"""


def register() -> None:
    from . import addon

    addon.register()


def unregister() -> None:
    from . import addon

    addon.unregister()

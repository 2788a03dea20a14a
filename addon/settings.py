"""What a scene remembers: `scene.planewright`. The names are stored in users' files, so they never change."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty

WITHIN = (
    ("ALL", "All", "The whole mesh"),
    ("SELECTION", "Selection", "Only where the mesh is selected"),
    ("TRIANGLE", "Triangle", "Only within the prism over the plane's triangle"),
)
FITS = (
    ("LEAST_SQUARES", "Least Squares", "The plane that is nearest to all the vertices"),
    ("ROBUST", "Robust", "The dominant plane, such as a floor, whatever clutter stands on it"),
    ("MINIMUM_ZONE", "Minimum Zone", "Midway between the closest two parallel planes that enclose the vertices"),
)


class Settings(bpy.types.PropertyGroup):
    plane: PointerProperty(type=bpy.types.Object, name="Plane", description="The active plane: this object's XY")
    other_plane: PointerProperty(
        type=bpy.types.Object, name="Compare", description="A plane whose angle and distance to show"
    )
    fit: EnumProperty(items=FITS, name="Fit", description="How to fit a plane to more than three vertices")
    slice_within: EnumProperty(items=WITHIN, name="Within", description="Which of the plane's loops to cut")
    measure_within: EnumProperty(items=WITHIN, name="Within", description="What to measure")
    tolerance: FloatProperty(
        name="Tolerance",
        description="The deviation map shows distances up to this in a neutral colour",
        subtype="DISTANCE",
        min=0,
        precision=4,
    )
    # The scale of the deviation map that is shown. With none, the limit is zero.
    map_limit: FloatProperty(options={"HIDDEN"})
    map_tolerance: FloatProperty(options={"HIDDEN"})
    show_plane: BoolProperty(name="Plane", description="Draw the active plane in the viewport", default=True)
    show_gizmos: BoolProperty(name="Gizmos", description="Show handles that slide and tilt the plane", default=True)
    show_section: BoolProperty(
        name="Section", description="Draw where the plane cuts, with the area and the volumes", default=True
    )


def settings_of(scene: bpy.types.Scene) -> Any:
    return scene.planewright  # type: ignore[attr-defined]


def register() -> None:
    bpy.utils.register_class(Settings)
    bpy.types.Scene.planewright = PointerProperty(type=Settings)  # type: ignore[attr-defined, func-returns-value]


def unregister() -> None:
    del bpy.types.Scene.planewright  # type: ignore[attr-defined]
    bpy.utils.unregister_class(Settings)

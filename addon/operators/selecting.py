"""Operators that select."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty

from .base import FRESH, Action, distance_property, plane_property, within_property

if TYPE_CHECKING:
    from ..job import Job


def _mode_property() -> Any:
    return EnumProperty(
        name="Mode",
        description="How to combine with the selection",
        items=(
            ("SET", "Set", "Replace the selection", "SELECT_SET", 0),
            ("ADD", "Extend", "Add to the selection", "SELECT_EXTEND", 1),
            ("SUB", "Subtract", "Take from the selection", "SELECT_SUBTRACT", 2),
            ("AND", "Intersect", "Keep only what is in both", "SELECT_INTERSECT", 3),
        ),
        options=FRESH,
    )


class PLANEWRIGHT_OT_select_in_triangle(Action):
    """Select what lies inside the triangle of three selected vertices, or of the plane"""

    bl_idname = "planewright.select_in_triangle"
    bl_label = "Select in Triangle"

    triangle: EnumProperty(
        name="Triangle",
        description="Where the triangle comes from",
        items=(
            ("AUTO", "Automatic", "The selected vertices if there are exactly three, or else the plane's triangle"),
            ("SELECTION", "Selection", "The three selected vertices"),
            ("PLANE", "Plane", "The triangle that made the plane"),
        ),
        options=FRESH,
    )
    direction: EnumProperty(
        name="Direction",
        description="Which way to look through the triangle",
        items=(("NORMAL", "Normal", "At right angles to it"), ("VIEW", "View", "As the viewport shows it")),
    )
    use_depth: BoolProperty(name="Limit Depth", description="Select only near the triangle")
    depth: distance_property("Depth", "How far to reach on each side of the triangle", default=0.1, min=0)
    front_only: BoolProperty(name="Front Only", description="Leave out where the surface faces away")
    mode: _mode_property()
    plane: plane_property()

    def unused(self) -> list[str]:
        return ["depth"] * (not self.use_depth) + ["plane"] * (self.triangle == "SELECTION")

    def run(self, job: "Job") -> None:
        from ..actions.select import in_triangle

        in_triangle(job, self)


class PLANEWRIGHT_OT_select_by_plane(Action):
    """Select what lies above, below or on the plane"""

    bl_idname = "planewright.select_by_plane"
    bl_label = "Select by Plane"

    side: EnumProperty(
        name="Side",
        description="What to select",
        items=(
            ("ABOVE", "Above", "What is more than the distance above the plane"),
            ("BELOW", "Below", "What is more than the distance below the plane"),
            ("ON", "On", "What is within the distance of the plane"),
        ),
        options=FRESH,
    )
    distance: distance_property("Distance", "Half the thickness of what counts as on the plane", min=0, options=FRESH)
    mode: _mode_property()
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.select import by_plane

        by_plane(job, self)


class PLANEWRIGHT_OT_select_extreme(Action):
    """Select the vertex that is highest above the plane, or lowest, in Edit Mode"""

    bl_idname = "planewright.select_extreme"
    bl_label = "Select Extreme Vertex"

    side: EnumProperty(
        name="Vertex",
        description="Which extreme",
        items=(
            ("HIGHEST", "Highest", "The greatest signed distance"),
            ("LOWEST", "Lowest", "The least signed distance"),
        ),
    )
    within: within_property()
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.select import extreme

        extreme(job, self)

"""Operators that change a mesh."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from .base import FRESH, Action, distance_property, offset_property, plane_property, within_property

if TYPE_CHECKING:
    from ..job import Job


class PLANEWRIGHT_OT_project(Action):
    """Move the selected vertices onto the plane; in Object Mode, all of them"""

    bl_idname = "planewright.project"
    bl_label = "Project onto Plane"

    direction: EnumProperty(
        name="Direction",
        description="Which way the vertices move",
        items=(
            ("NORMAL", "Normal", "Straight to the plane"),
            ("X", "X", "Along the world's X"),
            ("Y", "Y", "Along the world's Y"),
            ("Z", "Z", "Along the world's Z"),
            ("VIEW", "View", "The way that the view looks"),
            ("EDGES", "Edges", "Along the edges to the unselected mesh, so that sloped walls keep their angle"),
        ),
        options=FRESH,
    )
    side: EnumProperty(
        name="Side",
        description="Which vertices move",
        items=(
            ("BOTH", "Both", "All of them"),
            ("ABOVE", "Above", "Only those above the plane"),
            ("BELOW", "Below", "Only those below the plane"),
        ),
        options=FRESH,
    )
    factor: FloatProperty(
        name="Factor",
        description="How much of the way to go",
        subtype="FACTOR",
        default=1,
        min=-10,
        max=10,
        soft_min=0,
        soft_max=1,
        options=FRESH,
    )
    offset: offset_property()
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.project import run

        run(job, self)


class PLANEWRIGHT_OT_slice(Action):
    """Cut the mesh with the plane, and close the cut"""

    bl_idname = "planewright.slice"
    bl_label = "Slice with Plane"

    mode: EnumProperty(
        name="Mode",
        description="What becomes of the two sides",
        items=(
            ("SPLIT", "Split", "Keep both; the part above becomes a new object"),
            ("KEEP_ABOVE", "Keep Above", "Remove the part below"),
            ("KEEP_BELOW", "Keep Below", "Remove the part above"),
            ("CUT_ONLY", "Cut Only", "Add the edge loop and select it"),
        ),
        options=FRESH,
    )
    use_fill: BoolProperty(name="Cap", description="Close the cut with faces", default=True)
    fill: EnumProperty(
        name="Cap With",
        description="The kind of face that closes the cut",
        items=(("NGONS", "N-gons", "As few faces as can be"), ("TRIANGLES", "Triangles", "Only triangles")),
    )
    cap_material: StringProperty(
        name="Cap Material",
        description="The name of the caps' material. Leave it empty for that of a face on the rim",
        options=FRESH,
        search=lambda _self, _context, _text: [each.name for each in bpy.data.materials if not each.is_grease_pencil],
    )
    offset: offset_property()
    gap: distance_property("Gap", "The width of a kerf to take out, half on each side", min=0, options=FRESH)
    within: within_property()
    apply_modifiers: BoolProperty(
        name="Apply Modifiers",
        description="Cut the mesh as it is shown. Its visible modifiers and its shape keys are applied",
        options=FRESH,
    )
    lay_flat: BoolProperty(
        name="Lay on Cut", description="Stand each piece on its cut face, side by side on the floor", options=FRESH
    )
    plane: plane_property()

    def unused(self) -> list[str]:
        if self.mode == "CUT_ONLY":
            return ["use_fill", "fill", "cap_material", "lay_flat"]
        return [] if self.use_fill else ["fill", "cap_material"]

    def run(self, job: "Job") -> None:
        from ..actions.slice import run

        run(job, self)

"""Operators that make and move planes."""

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty

from ..settings import FITS
from .base import FRESH, Action, offset_property, plane_property

if TYPE_CHECKING:
    from ..job import Job


class PLANEWRIGHT_OT_plane_add(Action):
    """Add a plane through three selected vertices, or fitted to more, and make it the active plane"""

    bl_idname = "planewright.plane_add"
    bl_label = "Add Plane"
    needs_mesh = False

    source: EnumProperty(
        name="From",
        description="What gives the plane",
        items=(
            ("SELECTION", "Selected Vertices", "Exactly through three vertices, or fitted to more"),
            ("CURSOR", "3D Cursor", "The XY plane of the 3D cursor"),
            ("VIEW", "View", "Through the 3D cursor, facing the viewer"),
            ("POINT_NORMAL", "Point and Normal", "Through a point, across a direction"),
        ),
        options=FRESH,
    )
    point: FloatVectorProperty(name="Point", description="A point on the plane", subtype="TRANSLATION", options=FRESH)
    normal: FloatVectorProperty(
        name="Normal", description="The direction of above", subtype="XYZ", default=(0, 0, 1), options=FRESH
    )
    fit: EnumProperty(items=FITS, name="Fit", description="How to fit more than three vertices", options=FRESH)
    flip: BoolProperty(name="Flip", description="Swap above and below", options=FRESH)
    offset: offset_property()
    attach: BoolProperty(name="Attach", description="Parent the plane to the mesh that it came from", default=True)

    def unused(self) -> list[str]:
        of_source = {"SELECTION": ["fit", "attach"], "POINT_NORMAL": ["point", "normal"]}
        return [name for source, names in of_source.items() if source != self.source for name in names]

    def run(self, job: "Job") -> None:
        from ..actions.plane import add

        add(job, self)


class PLANEWRIGHT_OT_plane_flip(Action):
    """Swap the plane's above and below"""

    bl_idname = "planewright.plane_flip"
    bl_label = "Flip Plane"
    needs_mesh = False

    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.plane import flip

        flip(job, self)


class PLANEWRIGHT_OT_level(Action):
    """Move the meshes and the plane together, rigidly, until the plane is the floor"""

    bl_idname = "planewright.level"
    bl_label = "Level on Plane"

    flip: BoolProperty(name="Flip", description="Turn the plane's underside up", options=FRESH)
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.level import run

        run(job, self)


class PLANEWRIGHT_OT_align(Action):
    """Align the view, the 3D cursor or a transform orientation to the plane"""

    bl_idname = "planewright.align"
    bl_label = "Align to Plane"
    needs_mesh = False

    target: EnumProperty(
        name="Align",
        description="What to align",
        items=(
            ("VIEW", "View", "Look straight down on the plane"),
            ("CURSOR", "3D Cursor", "Put the 3D cursor on the plane, with Z along its normal"),
            ("ORIENTATION", "Orientation", "Transform in the plane's axes"),
        ),
    )
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.align import run

        run(job, self)

"""The operator behind the gizmos."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import EnumProperty, FloatProperty

from ..operators.base import FRESH, Action, distance_property, plane_property
from ..refusal import RefusalError
from . import state

if TYPE_CHECKING:
    from ..job import Job

_KEYS = (("EVENT_CTRL", "Snap"), ("EVENT_SHIFT", "Precision"), ("MOUSE_RMB", ""), ("EVENT_ESC", "Cancel"))


class PLANEWRIGHT_OT_plane_move(Action):
    """Slide the plane along its normal, or tilt it"""

    bl_idname = "planewright.plane_move"
    bl_label = "Move Plane"
    bl_options = {"REGISTER", "UNDO", "BLOCKING"}
    needs_mesh = False

    axis: EnumProperty(
        name="Move",
        description="How to move the plane",
        items=(
            ("NORMAL", "Slide", "Slide the plane along its normal"),
            ("X", "Tilt X", "Tilt the plane about its X axis"),
            ("Y", "Tilt Y", "Tilt the plane about its Y axis"),
        ),
    )
    distance: distance_property("Distance", "How far to slide, positive towards above", options=FRESH)
    angle: FloatProperty(
        name="Angle", description="How far to tilt", subtype="ANGLE", step=100, precision=2, options=FRESH
    )
    plane: plane_property()

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        return str(properties.bl_rna.properties["axis"].enum_items[properties.axis].description)

    def unused(self) -> list[str]:
        return ["plane", "angle" if self.axis == "NORMAL" else "distance"]

    def run(self, job: "Job") -> None:
        from .drag import move

        move(job, self)

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        from ...core import GeometryError
        from .drag import Drag

        if context.region_data is None:
            return self.execute(context)
        try:
            state.drags[context.scene.session_uid] = Drag(context, event, self.plane, self.axis)
        except (RefusalError, GeometryError) as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        state.show_keys(context, _KEYS)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        drag = state.drag_of(context)
        if (
            drag is None
            or drag.plane_object() is None
            or (event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS")
        ):
            self.cancel(context)
            return {"CANCELLED"}
        if (event.type, event.value) in (("LEFTMOUSE", "RELEASE"), ("RET", "PRESS"), ("NUMPAD_ENTER", "PRESS")):
            # The drag was a preview. The move itself is made as the redo panel will make it.
            self.cancel(context)
            setattr(self, "distance" if self.axis == "NORMAL" else "angle", drag.amount)
            return self.execute(context) if drag.amount else {"CANCELLED"}
        if event.type == "MOUSEMOVE" or event.type.endswith(("_CTRL", "_SHIFT")):
            drag.follow(context, event)
            state.redraw()
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        while state.drags:
            state.drags.popitem()[1].take_back()
        state.show_keys(context, ())
        state.redraw()

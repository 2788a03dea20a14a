"""The pick tool's operators: one that follows the mouse until the first click, and one that takes the clicks."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatVectorProperty

from ..operators.base import FRESH, Action
from . import state
from .context import ViewContext

if TYPE_CHECKING:
    from ..job import Job
    from .picker import Picker

_STORED: set[Any] = {"HIDDEN", "SKIP_SAVE"}
_NAVIGATION = tuple(f"view3d.{name}" for name in ("rotate", "move", "zoom", "dolly", "view_", "ndof", "toggle_xray"))
_MOVES = ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE")


def _picker(context: ViewContext) -> "Picker":
    from .picker import Picker

    return state.pickers.setdefault(context.scene.session_uid, Picker())


def _follow(context: ViewContext, event: bpy.types.Event) -> "Picker":
    from .region import camera_of, is_uncovered, mouse_in

    picker, pixel = _picker(context), mouse_in(context, event)
    is_free = is_uncovered(context, pixel) and (
        picker.is_running or not state.on_handle.get(context.region.as_pointer())
    )
    if picker.follow(context, camera_of(context), pixel if is_free else None):
        state.redraw()
    return picker


class PLANEWRIGHT_OT_pick_hover(bpy.types.Operator):
    """Light up the vertex under the mouse"""

    bl_idname = "planewright.pick_hover"
    bl_label = "Highlight Vertex"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.region_data is not None and not state.is_busy(context)

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        _follow(context, event)
        return {"PASS_THROUGH"}


class PickedVertex(bpy.types.PropertyGroup):
    """Its `name` is its object's."""

    position: FloatVectorProperty(name="Position", description="In the object's local space")


class PLANEWRIGHT_OT_pick(Action):
    """Click three vertices to make the plane through them, or to select inside their triangle"""

    bl_idname = "planewright.pick"
    bl_label = "Pick Three Vertices"
    needs_mesh = False

    action: EnumProperty(
        name="Action",
        description="What the third click does",
        items=(
            ("PLANE", "Plane", "Make the plane through the three vertices"),
            ("SELECT", "Select", "Select the vertices inside the triangle"),
        ),
    )
    flip: BoolProperty(name="Flip", description="Swap above and below", options=FRESH)
    attach: BoolProperty(name="Attach", description="Parent the plane to the mesh that it came from", default=True)
    extend: BoolProperty(name="Extend", description="Add to the selection")
    front_only: BoolProperty(name="Front Only", description="Leave out where the surface faces away", options=FRESH)
    corners: CollectionProperty(type=PickedVertex, name="Corners", description="In click order", options=_STORED)
    towards_eye: FloatVectorProperty(name="Front", description="The way to the viewer", options=_STORED)

    def unused(self) -> list[str]:
        return ["extend", "front_only"] if self.action == "PLANE" else ["flip", "attach"]

    def run(self, job: "Job") -> None:
        from .picker import finish

        finish(job, self)

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if context.region_data is None:
            self.report({"ERROR"}, "There is no view to pick in; run this from a 3D Viewport")
            return {"CANCELLED"}
        if state.is_busy(context):
            return {"CANCELLED"}
        # The tool's first click is a pick. From a menu, picking begins with the next one.
        self._from_tool = (event.type, event.value) == ("LEFTMOUSE", "PRESS")
        self._gave_click_away = False
        picker = _follow(context, event)
        if self._from_tool and picker.hovered is None:
            return {"CANCELLED"}
        picker.is_running, picker.makes_plane = True, self.action == "PLANE"
        if self._from_tool:
            self._take(context, picker)
        self._show_keys(context, picker)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        picker = state.picker_of(context)
        is_press = event.value == "PRESS"
        if picker is None or context.region_data is None:
            return self._end(context, {"CANCELLED"})
        if event.type == "MOUSEMOVE":
            _follow(context, event)
        if event.type in _MOVES or event.type.startswith("TIMER") or _navigates(context, event):
            return {"PASS_THROUGH"}
        if event.type == "LEFTMOUSE" and not is_press:
            return {"PASS_THROUGH"} if self._gave_click_away else {"RUNNING_MODAL"}
        if is_press and event.type in ("ESC", "RIGHTMOUSE"):
            return self._end(context, {"CANCELLED"})
        if is_press and event.type == "BACK_SPACE":
            del picker.taken[-1:]
            if self._from_tool and not picker.taken:
                return self._end(context, {"CANCELLED"})
            _follow(context, event).refresh(context)
        elif is_press and event.type == "LEFTMOUSE":
            self._gave_click_away = not _follow(context, event).hovered and self._may_be_on_gizmo(context, event)
            if self._gave_click_away:
                return {"PASS_THROUGH"}
            if self._take(context, picker):
                return self._end(context, self.execute(context))
        self._show_keys(context, picker)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Any) -> None:
        self._end(context, set())

    def _take(self, context: ViewContext, picker: "Picker") -> bool:
        """Take the hovered vertex unless it is refused. Returns whether there are three."""
        from .region import camera_of

        if picker.refusal or picker.hovered is None:
            return False
        picker.taken.append(picker.hovered)
        point, picker.hovered = picker.hovered.world(context), None
        if len(picker.taken) < 3 or point is None:
            return False
        self.towards_eye = camera_of(context).towards_eye(point).tolist()
        self.corners.clear()
        for vertex in picker.taken:
            corner = self.corners.add()
            corner.name, corner.position = vertex.name, vertex.local.tolist()
        return True

    def _may_be_on_gizmo(self, context: ViewContext, event: bpy.types.Event) -> bool:
        """Whether a click on nothing can go on to the navigation gizmos. Another tool would act on it."""
        from .region import is_uncovered, mouse_in

        return self._from_tool and is_uncovered(context, mouse_in(context, event))

    def _show_keys(self, context: ViewContext, picker: "Picker") -> None:
        keys = (
            ("MOUSE_LMB", f"Pick {('First', 'Second', 'Third')[len(picker.taken)]} Vertex"),
            ("EVENT_BACKSPACE" if bpy.app.version >= (4, 3) else "BACK", "Take Back"),
            ("MOUSE_MMB", "Orbit"),
            ("MOUSE_RMB", ""),
            ("EVENT_ESC", "Cancel"),
        )
        state.show_keys(context, keys)
        state.redraw()

    def _end(self, context: ViewContext, result: set[Any]) -> set[Any]:
        state.pickers.clear()
        state.show_keys(context, ())
        state.redraw()
        return result


def _navigates(context: ViewContext, event: bpy.types.Event) -> bool:
    """Whether the user's keymap moves the view with this event."""
    configurations: Any = context.window_manager.keyconfigs
    keymap = configurations.user.keymaps.get("3D View")
    item = keymap and keymap.keymap_items.match_event(event)
    return event.type == "MIDDLEMOUSE" or bool(item and item.idname.startswith(_NAVIGATION))


CLASSES = (PickedVertex, PLANEWRIGHT_OT_pick_hover, PLANEWRIGHT_OT_pick)

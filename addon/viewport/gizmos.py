"""The handles on the active plane: an arrow that slides it, and two rings that tilt it."""

from typing import Any

import bpy
from mathutils import Matrix

from ..refusal import RefusalError
from ..settings import settings_of
from . import state
from .callbacks import visible_plane
from .context import ViewContext
from .theme import colour

# In units of the user's gizmo size.
RING_RADIUS, ARROW_LENGTH = 0.75, 1.5
# Each handle acts along or about its own Z, which is this axis of the plane.
_TURNS = {
    "NORMAL": Matrix.Identity(4),
    "X": Matrix(((0, 0, 1, 0), (1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, 1))),
    "Y": Matrix(((0, 1, 0, 0), (0, 0, 1, 0), (1, 0, 0, 0), (0, 0, 0, 1))),
}


def can_move(plane: bpy.types.Object) -> bool:
    """Any object can serve as the plane, but moving it would move more than a plane."""
    return plane.type == "EMPTY" and plane.is_editable and not any(each.enabled for each in plane.constraints)


def has_handles(context: ViewContext) -> bool:
    plane, picker = settings_of(context.scene).show_gizmos and visible_plane(context), state.picker_of(context)
    return bool(plane and context.space_data.show_gizmo and can_move(plane) and not (picker and picker.is_running))


class PLANEWRIGHT_GGT_plane(bpy.types.GizmoGroup):
    bl_label = "Planewright Plane"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not (is_shown := has_handles(context)):
            state.on_handle.clear()
        return is_shown

    def setup(self, _context: bpy.types.Context) -> None:
        for axis in _TURNS:
            handle: Any = self.gizmos.new("GIZMO_GT_arrow_3d" if axis == "NORMAL" else "GIZMO_GT_dial_3d")
            handle.target_set_operator("planewright.plane_move").axis = axis
            if axis == "NORMAL":
                # The operator moves the plane and so the arrow, which must not add an offset of its own.
                handle.target_set_handler("offset", get=lambda: 0.0, set=lambda _value: None)
                handle.length, handle.line_width = ARROW_LENGTH - 0.25, 2
            else:
                handle.scale_basis, handle.line_width, handle.draw_options = RING_RADIUS, 3, {"CLIP"}

    def draw_prepare(self, context: Any) -> None:
        from ...core import GeometryError
        from ..planes import read
        from ..transforms import as_matrix

        plane = visible_plane(context)
        try:
            frame = as_matrix(read(plane).frame) if plane else None
        except (RefusalError, GeometryError):
            frame = None
        for handle, (axis, turn) in zip(self.gizmos, _TURNS.items(), strict=True):
            if plane is None or frame is None or any(plane.lock_location if axis == "NORMAL" else plane.lock_rotation):
                handle.hide = True
                continue
            handle.hide, handle.matrix_basis = False, frame @ turn
            handle.color = handle.color_highlight = colour(axis)[:3]
            handle.alpha, handle.alpha_highlight = 0.7, 1.0
        state.on_handle[context.region.as_pointer()] = any(handle.is_highlight for handle in self.gizmos)

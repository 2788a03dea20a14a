"""Slide or tilt a plane: by a given amount, or with the mouse."""

from math import degrees
from typing import Any

import bpy
import numpy as np

from ...core.points import Floats
from ...core.viewing.camera import Camera
from ...core.viewing.dragging import round_step, slid_by, slide, tilt, turned_by
from .. import planes
from ..job import Job
from ..lookup import find_plane
from ..refusal import RefusalError
from ..transforms import move_rigidly, pose_properties
from ..units import as_typed, scene_unit
from .context import ViewContext
from .gizmos import RING_RADIUS, can_move
from .pointing import point_at
from .region import camera_of, mouse_in
from .theme import gizmo_radius, ui_scale

_COLUMNS = {"X": 0, "Y": 1, "NORMAL": 2}
_PRECISION = 0.1
_LEAST_PIXELS_PER_STEP = 6


def move(job: Job, options: Any) -> None:
    obj = _movable(job.scene, options.plane)
    _move(
        obj,
        planes.read(obj).frame,
        options.axis,
        as_typed(options.distance if options.axis == "NORMAL" else options.angle),
    )
    job.keep_for_undo()


class Drag:
    """A plane that follows the mouse until it is taken back. It holds no Blender data."""

    def __init__(self, context: ViewContext, event: bpy.types.Event, name: str, axis: str) -> None:
        obj = _movable(context.scene, name)
        self._name, self._start = obj.name, planes.read(obj)
        self._pose = pose_properties(obj)
        self.axis, self.frame = axis, self._start.frame
        self.mouse = mouse_in(context, event)
        if event.value == "CLICK_DRAG":
            self.mouse += (event.mouse_prev_press_x - event.mouse_x, event.mouse_prev_press_y - event.mouse_y)
        self.amount = self._unsnapped = 0.0
        """A distance or an angle."""
        self.snapped_to: Floats | None = None

    @property
    def direction(self) -> Floats:
        return self.frame[:3, _COLUMNS[self.axis]]

    def plane_object(self) -> bpy.types.Object | None:
        return bpy.data.objects.get((self._name, None))

    def text(self, scene: bpy.types.Scene) -> str:
        if self.axis == "NORMAL":
            return f"Slide {scene_unit(scene).text(self.amount, 1, 100 * abs(self.amount))}"
        return f"Tilt {round(degrees(self.amount), 2) + 0.0:g}°"

    def follow(self, context: ViewContext, event: bpy.types.Event) -> None:
        camera, origin, before = camera_of(context), self.frame[:3, 3], self.mouse
        self.mouse = mouse_in(context, event)
        if self.axis == "NORMAL":
            step = slid_by(camera, origin, self.direction, before, self.mouse)
        else:
            step = turned_by(camera, origin, self.direction, RING_RADIUS * gizmo_radius(), before, self.mouse)
        self._unsnapped += step * (_PRECISION if event.shift else 1)
        self.amount, self.snapped_to = self._unsnapped, None
        if event.ctrl != context.scene.tool_settings.use_snap:
            self._snap(context, camera, event.shift)
        self.take_back()
        if obj := self.plane_object():
            _move(obj, self.frame, self.axis, self.amount)

    def take_back(self) -> None:
        """To the last bit, so that the plane is again the exact one that was stored."""
        if obj := self.plane_object():
            for name, value in self._pose.items():
                setattr(obj, name, value)

    def _snap(self, context: ViewContext, camera: Camera, is_fine: bool) -> None:
        tools = context.scene.tool_settings
        if self.axis != "NORMAL":
            step = tools.snap_angle_increment_3d_precision if is_fine else tools.snap_angle_increment_3d
        else:
            vertex = point_at(context, camera, self.mouse)[0] if "VERTEX" in tools.snap_elements else None
            if vertex and (point := vertex.world(context)) is not None:
                self.amount, self.snapped_to = self._start.plane.distance_to_point(point), point
                return
            scale = scene_unit(context.scene).scale
            least = _LEAST_PIXELS_PER_STEP * ui_scale() * float(camera.pixel_size(self.frame[:3, 3]))
            step = round_step(least * scale) / scale * (_PRECISION if is_fine else 1)
        if step:
            self.amount = float(np.round(self.amount / step)) * step


def _movable(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    obj = find_plane(scene, name)
    if not can_move(obj):
        raise RefusalError(f'"{obj.name}" is not a local Empty free of constraints; move it with Blender\'s own tools')
    return obj


def _move(obj: bpy.types.Object, frame: Floats, axis: str, amount: float) -> None:
    # Moved as G and R would move it, so that it is still known as the plane of the three vertices that made it.
    if amount:
        move_rigidly(obj, slide(frame, amount) if axis == "NORMAL" else tilt(frame, _COLUMNS[axis], amount))

"""Three clicks on vertices: what has been taken, what the mouse is on, and what the next click would give."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import bpy
import numpy as np

from ...core import GeometryError, Triangle
from ...core.points import Floats, transform
from ...core.viewing.camera import Camera
from .. import planes
from ..actions.plane import from_selection
from ..actions.select import select_inside
from ..job import Job
from ..lookup import targets
from ..meshes.picks import Selected, as_picks
from ..refusal import RefusalError
from ..transforms import world_matrix
from .callbacks import visible_plane
from .context import ViewContext
from .pointing import Vertex, point_at, shape_in_view

# Of a denser mesh a sample is tested and lit, which looks the same.
_MOST_TESTED, _MOST_LIT = 200_000, 20_000
_NO_POINTS = np.empty((0, 3))


class Picker:
    """It holds no Blender data."""

    def __init__(self) -> None:
        self.is_running = False
        self.makes_plane = True
        self.taken: list[Vertex] = []
        self.hovered: Vertex | None = None
        self.refusal = ""
        """Why the hovered vertex can't be taken."""
        self.loose_end: Floats | None = None
        """The world point that follows the mouse where there is no vertex."""
        self.is_over_triangle = False
        self._lit: Floats = _NO_POINTS
        self._lit_corners: Floats | None = None

    def corners(self, context: ViewContext) -> Floats | None:
        """The world points taken, and then the one at the mouse. None if a mesh has changed under them."""
        points = [vertex.world(context) for vertex in (*self.taken, self.hovered) if vertex]
        if any(point is None for point in points):
            return None
        return np.reshape([point for point in (*points, self.loose_end) if point is not None], (-1, 3))

    def follow(self, context: ViewContext, camera: Camera, pixel: Floats | None) -> bool:
        """Follow the mouse, which with None is off the viewport. Returns whether anything looks different."""
        before, was_over = self.hovered, self.is_over_triangle
        self._drop_changed(context)
        self.hovered, depth = (None, None) if pixel is None else point_at(context, camera, pixel)
        self.is_over_triangle = pixel is not None and not self.taken and _is_over_triangle(context, camera, pixel)
        self.loose_end = None
        if self.hovered is None and pixel is not None and self.taken:
            last: Any = self.taken[-1].world(context)
            self.loose_end = camera.point_at(pixel, camera.depth(last) if depth is None else depth)
        is_same = self.hovered.is_same(before) if self.hovered else before is None and not self.taken
        if not is_same:
            self.refresh(context)
        return not is_same or was_over != self.is_over_triangle

    def refresh(self, context: ViewContext) -> None:
        self.refusal, self._lit = self._why_refused(context), _NO_POINTS
        corners = self.corners(context)
        if corners is not None and len(corners) == 3 and not self.refusal:
            with suppress(GeometryError, RefusalError):
                self._lit, self._lit_corners = self._inside(context, Triangle(*corners)), corners

    def lit_inside(self, corners: Floats) -> Floats:
        """The world vertices inside the triangle; none if its objects have moved since the mouse did."""
        return self._lit if self._lit_corners is not None and np.array_equal(corners, self._lit_corners) else _NO_POINTS

    def _drop_changed(self, context: ViewContext) -> None:
        for vertex in self.taken:
            obj = context.scene.objects.get(vertex.name)
            if obj and obj.type == "MESH":
                with suppress(RefusalError):
                    shape_in_view(context, obj)
        if any(vertex.world(context) is None for vertex in self.taken):
            self.taken, self.hovered = [], None

    def _why_refused(self, context: ViewContext) -> str:
        corners = self.corners(context)
        if self.hovered is None or corners is None:
            return ""
        if (corners[:-1] == corners[-1]).all(1).any():
            return "Already picked"
        if len(corners) == 3:
            try:
                vertices = [*self.taken, self.hovered]
                as_picks(_selection(context.scene, [(each.name, each.local) for each in vertices])).plane()
            except GeometryError:
                return "In line with the first two"
        return ""

    def _inside(self, context: ViewContext, triangle: Triangle) -> Floats:
        names = [vertex.name for vertex in (*self.taken, self.hovered) if vertex]
        found: list[Floats] = [_NO_POINTS]
        for obj in _meshes_to_select(context, names):
            shape, matrix = shape_in_view(context, obj), world_matrix(obj)
            step = len(shape.mesh.vertices) // _MOST_TESTED + 1
            points = shape.mesh.vertices[::step]
            inside = triangle.contains(points, matrix=matrix)
            if shape.hidden:
                inside &= ~shape.hidden.vertices[::step]
            chosen = np.flatnonzero(inside)
            found.append(transform(matrix, points.take(chosen[:: len(chosen) // _MOST_LIT + 1], axis=0)))
        return np.vstack(found)


def finish(job: Job, options: Any) -> None:
    """Make the plane through the operator's corners, or select inside them."""
    clicks = [(corner.name, np.array(corner.position, np.float32)) for corner in options.corners]
    if len(clicks) != 3:
        raise RefusalError("Three vertices are needed; click them in a 3D Viewport")
    selection = _selection(job.scene, clicks)
    normal = as_picks(selection).plane().plane.normal
    triangle = Triangle(*(transform(world_matrix(job.scene.objects[name]), local) for name, local in clicks))
    if options.action == "PLANE":
        is_reversed = bool(normal @ triangle.plane.normal < 0)
        obj = from_selection(job, selection, flip=is_reversed != options.flip, attach=options.attach)
        job.remarks.append(f'Added "{obj.name}"')
    else:
        job.targets = _meshes_to_select(job.context, [name for name, _ in clicks])
        front = normal if normal @ np.array(options.towards_eye) >= 0 else -normal
        select_inside(job, triangle, "ADD" if options.extend else "SET", front=front if options.front_only else None)


def _selection(scene: bpy.types.Scene, clicks: Sequence[tuple[str, Floats]]) -> list[Selected]:
    selection: list[Selected] = []
    for name in dict(clicks):
        obj = scene.objects.get(name)
        if obj is None or obj.type != "MESH":
            raise RefusalError(f'The scene has no mesh named "{name}"; pick the vertices again')
        positions = np.array([local for owner, local in clicks if owner == name])
        selection.append(Selected(obj, positions, np.zeros_like(positions), positions))
    return selection


def _meshes_to_select(context: Any, picked: Sequence[str]) -> list[bpy.types.Object]:
    if context.mode == "EDIT_MESH":
        return targets(context)
    return [context.scene.objects[name] for name in dict.fromkeys(picked)]


def _is_over_triangle(context: ViewContext, camera: Camera, pixel: Floats) -> bool:
    if plane := visible_plane(context):
        with suppress(RefusalError, GeometryError):
            triangle = planes.read(plane).triangle
            point = camera.point_on(triangle.plane, pixel)
            return point is not None and bool(triangle.contains(point))
    return False

"""Tells whether a result still describes the scene."""

import zlib
from dataclasses import dataclass

import bpy
import numpy as np

from ..core import Mesh
from ..core.points import Floats
from . import changes, planes
from .lookup import active_plane, scene_of
from .meshes.instances import all_that_is_shown
from .refusal import RefusalError
from .transforms import as_array


@dataclass
class _Watched:
    name: str
    matrix: Floats
    revision: int
    fingerprint: int | None
    """Of the shown mesh. None where the result rests on the selection."""


class Watch:
    """Holds no Blender data. Once a mesh has changed, the result stays out of date."""

    def __init__(self, scene: bpy.types.Scene, placed: planes.Placed) -> None:
        self._placed, self._active = placed, _active_name(scene)
        self._objects: list[_Watched] = []
        self._reshaped = False

    def add(self, obj: bpy.types.Object, shown_mesh: Mesh | None) -> None:
        fingerprint = None if shown_mesh is None else _fingerprint(shown_mesh)
        revision = changes.last_touched(obj) if shown_mesh is None else changes.revision(obj)
        self._objects.append(_Watched(obj.name, as_array(obj.matrix_world), revision, fingerprint))

    def is_current(self, context: bpy.types.Context) -> bool:
        scene = scene_of(context)
        plane = scene.objects.get(self._placed.name)
        if self._reshaped or plane is None or self._active != _active_name(scene):
            return False
        try:
            return np.array_equal(planes.read(plane).matrix, self._placed.matrix) and all(
                self._is_unchanged(watched, context) for watched in self._objects
            )
        except RefusalError:
            return False

    def _is_unchanged(self, watched: _Watched, context: bpy.types.Context) -> bool:
        obj = scene_of(context).objects.get(watched.name)
        if obj is None or obj.type != "MESH" or not np.array_equal(as_array(obj.matrix_world), watched.matrix):
            return False
        if watched.fingerprint is None:
            return changes.last_touched(obj) == watched.revision
        # Switching modes evaluates a mesh anew without changing it.
        if changes.revision(obj) != watched.revision:
            self._reshaped = True
            with all_that_is_shown(obj, context.evaluated_depsgraph_get(), live=False) as mesh:
                self._reshaped = _fingerprint(mesh) != watched.fingerprint
            watched.revision = changes.revision(obj)
        return not self._reshaped


def _active_name(scene: bpy.types.Scene) -> str:
    return plane.name if (plane := active_plane(scene)) else ""


def _fingerprint(mesh: Mesh) -> int:
    return zlib.crc32(mesh.corners.data, zlib.crc32(mesh.vertices.data, mesh.face_count))

"""Meshes kept as arrays between redraws, in their local space, and read again when they change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...core import Mesh, Plane
from ...core.part import Elements
from ...core.points import Floats, transform
from ...core.viewing.preview import Glance, Preview
from ...core.viewing.sheet import outermost
from ...core.viewing.sight import Scenery
from .. import changes, memory
from ..meshes.reading import Source, differences, editable, mesh_of, shown
from ..refusal import RefusalError
from ..transforms import as_array, world_matrix


class Shape:
    """One state of one mesh. It holds no Blender data."""

    def __init__(self, mesh: Mesh, hidden: Elements | None) -> None:
        self.mesh, self.hidden = mesh, hidden
        self.is_prepared = not mesh.face_count
        self._preview: Preview | None = None
        self._glance: tuple[object, Glance] | None = None

    def prepare(self) -> None:
        """Do the slow part of `glance`, once. It counts as done even if it fails, so that no timer tries for ever."""
        if not self.is_prepared:
            self.is_prepared = True
            self._preview = Preview(self.mesh)

    @cached_property
    def outermost(self) -> Floats:
        return outermost(self.mesh.vertices)

    @cached_property
    def scenery(self) -> Scenery:
        return Scenery(self.mesh, self.hidden.vertices, self.hidden.faces) if self.hidden else Scenery(self.mesh)

    def glance(self, matrix: Floats, plane: Plane) -> Glance | None:
        """Worked out only when the mesh or the plane has moved. None where there are no faces."""
        self.prepare()
        if self._preview is None:
            return None
        placement = matrix.tobytes(), plane
        if self._glance is None or self._glance[0] != placement:
            self._glance = placement, self._preview.at(plane, matrix)
        return self._glance[1]

    def equals(self, other: "Shape") -> bool:
        ours, theirs = self._arrays(), other._arrays()
        return len(ours) == len(theirs) and all(map(np.array_equal, ours, theirs))

    def _arrays(self) -> Sequence[np.ndarray]:
        flags = (self.hidden.vertices, self.hidden.faces) if self.hidden else ()
        return self.mesh.vertices, self.mesh.corners, self.mesh.starts, *flags


@dataclass(frozen=True, eq=False)
class _Reading:
    revision: int
    shape: Shape | None
    refusal: str = ""


# By session_uid, and whether it is the editable mesh of an object that shows another.
_readings: dict[tuple[int, bool], _Reading] = memory.cache()
_swept_at: dict[int, bool] = memory.cache()


def known(obj: bpy.types.Object, *, as_shown: bool = False) -> Shape | None:
    """The shape as it is now, or None if it has to be read. Raises if it could not be."""
    reading = _readings.get(_key(obj, as_shown))
    if reading is None or reading.revision != changes.revision(obj):
        return None
    if reading.shape is None:
        raise RefusalError(reading.refusal)
    return reading.shape


def world_corners(obj: bpy.types.Object) -> Floats:
    """The corners of the box round what an object shows, which takes no reading."""
    return transform(as_array(obj.matrix_world), np.array(obj.bound_box))


def last_face_count(obj: bpy.types.Object) -> int:
    """Of the editable mesh. In Edit Mode Blender's own count is of the mesh as it was on entering."""
    reading = _readings.get(_key(obj, False))
    if reading and reading.shape and mesh_of(obj).is_editmode:
        return reading.shape.mesh.face_count
    return len(mesh_of(obj).polygons)


def can_read_while_drawing(obj: bpy.types.Object) -> bool:
    """Reading the editable mesh out of Edit Mode's own makes Blender evaluate the object again."""
    return not (mesh_of(obj).is_editmode and differences(obj))


def read(obj: bpy.types.Object, view_layer: Any, *, as_shown: bool = False) -> Shape:
    if shape := known(obj, as_shown=as_shown):
        return shape
    key = _key(obj, as_shown)
    world_matrix(obj)  # A bad transform is refused here, and not remembered as a fault of the mesh.
    _forget_deleted()
    refusal, earlier = "", _readings.get(key)
    try:
        with editable(obj) if key[1] else shown(obj, view_layer.depsgraph) as source:
            shape = _shape_of(source)
    except RefusalError as error:
        refusal = str(error)
    if key[1] and mesh_of(obj).is_editmode:
        view_layer.update()  # So that the evaluation which reading has caused is not taken for an edit.
    # A change of mode or an undo step evaluates a mesh anew without changing it.
    if shape and earlier and earlier.shape and shape.equals(earlier.shape):
        shape = earlier.shape
    _readings[key] = _Reading(changes.revision(obj), shape, refusal)
    if shape is None:
        raise RefusalError(refusal)
    return shape


def _key(obj: bpy.types.Object, as_shown: bool) -> tuple[int, bool]:
    return obj.session_uid, not as_shown and bool(differences(obj))


def _shape_of(source: Source) -> Shape:
    hidden = source.hidden() if source.obj.mode == "EDIT" else None
    return Shape(replace(source.lasting_surface(), matrix=np.eye(4)), hidden)


def _forget_deleted() -> None:
    # Only when the number of objects has changed, since a scene can have thousands to read.
    if (count := len(bpy.data.objects)) not in _swept_at:
        _swept_at.clear()
        _swept_at[count] = True
        present = {obj.session_uid for obj in bpy.data.objects}
        for key in [key for key in _readings if key[0] not in present]:
            del _readings[key]

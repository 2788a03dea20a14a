"""The vertex under the mouse, among all the meshes that a viewport shows."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core.points import Floats, bounds, transform
from ...core.viewing.blocks import boxes_reaching
from ...core.viewing.camera import Camera
from ...core.viewing.sight import Standing, look
from .. import changes, memory
from ..lookup import targets
from ..refusal import RefusalError
from ..transforms import world_matrix
from . import shapes
from .context import ViewContext
from .theme import ui_scale

_REACH = 20

# Each object's world box and when it was taken, by session_uid.
_boxes: dict[int, tuple[int, Floats]] = memory.cache()


@dataclass(frozen=True, eq=False)
class Vertex:
    """It holds no Blender data."""

    name: str
    """Of its object."""
    shape: shapes.Shape
    index: int

    @property
    def local(self) -> Floats:
        position: Floats = self.shape.mesh.vertices[self.index]
        return position

    def is_same(self, other: "Vertex | None") -> bool:
        return other is not None and (self.name, self.shape, self.index) == (other.name, other.shape, other.index)

    def world(self, context: ViewContext) -> Floats | None:
        """None once its mesh has changed or gone."""
        obj = context.scene.objects.get(self.name)
        with suppress(RefusalError):
            if obj and obj.type == "MESH" and shapes.known(obj, as_shown=not _is_edited(context, obj)) is self.shape:
                return transform(world_matrix(obj), self.local)
        return None


def shape_in_view(context: ViewContext, obj: bpy.types.Object) -> shapes.Shape:
    """The mesh whose vertices can be picked: in Edit Mode the editable one, and otherwise the one that is shown."""
    return shapes.read(obj, context.view_layer, as_shown=not _is_edited(context, obj))


def point_at(context: ViewContext, camera: Camera, pixel: Floats) -> tuple[Vertex | None, float | None]:
    """The nearest visible vertex; where there is none, the depth of the surface under the mouse, if any."""
    reach, sees_through = _REACH * ui_scale(), _sees_through(context.space_data)
    found, standing = [], []
    context.evaluated_depsgraph_get()  # The event before this one may have changed the scene.
    for obj in _meshes_near(context, camera.walls(pixel, reach)):
        with suppress(RefusalError):  # A mesh with NaN, or with no scale, has nothing to pick.
            shape, opaque = shape_in_view(context, obj), not sees_through and obj.display_type != "WIRE"
            standing.append(Standing(shape.scenery, world_matrix(obj), opaque))
            found.append((obj.name, shape))
    sight = look(standing, camera, pixel, reach)
    return sight.vertex and Vertex(*found[sight.vertex[0]], sight.vertex[1]), sight.depth


def _is_edited(context: ViewContext, obj: bpy.types.Object) -> bool:
    """Of linked duplicates in Edit Mode only one counts: reading one's editable mesh makes the others look changed."""
    return obj.mode == "EDIT" and obj in targets(context)


def _meshes_near(context: ViewContext, walls: Floats) -> list[bpy.types.Object]:
    # Modifiers can take a mesh's box away from its editable vertices.
    edited = targets(context) if context.mode == "EDIT_MESH" else []
    others = [
        obj
        for obj in context.visible_objects
        if obj.type == "MESH" and not _is_edited(context, obj) and obj.display_type != "BOUNDS"
    ]
    low, high = np.reshape([_box(obj) for obj in others], (-1, 2, 3)).transpose(1, 2, 0)
    with np.errstate(invalid="ignore"):
        return edited + [others[index] for index in np.flatnonzero(boxes_reaching(low, high, walls))]


def _box(obj: bpy.types.Object) -> Floats:
    touched, known = changes.last_touched(obj), _boxes.get(obj.session_uid)
    if known is None or known[0] != touched:
        known = _boxes[obj.session_uid] = touched, bounds(shapes.world_corners(obj))
    return known[1]


def _sees_through(space: Any) -> bool:
    shading = space.shading
    return bool(
        shading.show_xray_wireframe if shading.type == "WIREFRAME" else shading.show_xray and shading.type == "SOLID"
    )

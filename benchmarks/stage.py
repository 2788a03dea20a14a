"""Sets up what a timed run starts from: a fresh scene, in a mode, with a selection and a plane."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .shapes import Array, Shape, torus

# The stubs know neither the add-on's operators nor those of later Blenders.
ops: Any = bpy.ops
context: Any = bpy.context

CORNERS = (1.3, 0, 0.25), (-0.7, 1.1, 0.2), (-0.6, -1.2, -0.1)
"""Of a triangle that takes in a good part of the torus."""
_LAYERS = 8


def everything(shape: Shape) -> Array:
    return np.arange(len(shape.vertices))


def three(shape: Shape) -> Array:
    return np.array([np.linalg.norm(shape.vertices - place, axis=1).argmin() for place in CORNERS])


def few(shape: Shape) -> Array:
    """A patch of a hundred vertices."""
    return np.argsort(np.linalg.norm(shape.vertices - CORNERS[0], axis=1))[:100]


def front(shape: Shape) -> Array:
    """Half of the mesh, across the plane."""
    return np.flatnonzero(shape.vertices[:, 1] < 0)


def top(shape: Shape) -> Array:
    return np.flatnonzero(shape.distances(shape.vertices) > 0)


def uv_maps(obj: Any) -> None:
    for _ in range(_LAYERS - 1):
        obj.data.uv_layers.new()


def shape_keys(obj: Any) -> None:
    for _ in range(_LAYERS):
        obj.shape_key_add(from_mix=False).value = 0


def vertex_groups(obj: Any) -> None:
    for first in range(_LAYERS):
        obj.vertex_groups.new().add(range(first, len(obj.data.vertices), _LAYERS // 2), 0.5, "REPLACE")


def custom_normals(obj: Any) -> None:
    obj.data.shade_smooth()
    obj.data.normals_split_custom_set_from_vertices(read(obj.data.vertex_normals, "vector", 3).tolist())


@dataclass(frozen=True)
class Setting:
    shape: Callable[[int], Shape] = torus
    editing: bool = False
    select: Callable[[Shape], Array] = everything
    plane_from_three: bool = False
    """Make the plane from `three`, in place of the shape's own, so that it has a triangle."""
    extra: Callable[[Any], None] | None = None
    copies: int = 1
    """How many objects share the faces between them."""

    def shape_of(self, faces: int) -> Shape:
        return _latest_shape(self.shape, faces // self.copies)


@dataclass
class Stage:
    setting: Setting
    shape: Shape
    folder: Path
    objects: list[Any] = field(default_factory=list)
    prepared: Any = None

    def build_scene(self) -> None:
        setting, shape = self.setting, self.shape
        along_plane = np.cross(shape.normal, (0, 1, 0))
        for copy in range(setting.copies):
            obj = add_object(shape)
            obj.location = along_plane * copy * 0.01
            if setting.extra:
                setting.extra(obj)
            self.objects.append(obj)
        if setting.plane_from_three:
            self._select(three(shape))
            ops.object.mode_set(mode="EDIT")
            ops.planewright.plane_add()
            ops.object.mode_set(mode="OBJECT")
        else:
            ops.planewright.plane_add(source="POINT_NORMAL", point=shape.point, normal=shape.normal)
        self._select(setting.select(shape))
        if setting.editing:
            ops.object.mode_set(mode="EDIT")
        context.view_layer.update()

    def _select(self, vertices: Array) -> None:
        chosen = np.zeros(len(self.shape.vertices), bool)
        chosen[vertices] = True
        for obj in self.objects:
            obj.data.vertices.foreach_set("select", chosen)
            for elements in (obj.data.edges, obj.data.polygons):  # Edit Mode selects these from their vertices.
                elements.foreach_set("select", np.zeros(len(elements), bool))


def empty_scene() -> None:
    ops.wm.read_homefile(use_factory_startup=True, use_empty=True)


def add_object(shape: Shape) -> Any:
    """Add the shape with a UV map, selected and active."""
    mesh: Any = bpy.data.meshes.new("Mesh")
    corners = np.concatenate([block.ravel() for block in shape.blocks], dtype=np.int32)
    sizes = np.concatenate([np.full(len(block), block.shape[1]) for block in shape.blocks])
    vertices = shape.vertices.astype(np.float32)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(sizes))
    mesh.attributes["position"].data.foreach_set("vector", vertices.ravel())
    mesh.loops.foreach_set("vertex_index", corners)
    mesh.polygons.foreach_set("loop_start", (sizes.cumsum() - sizes).astype(np.int32))
    mesh.update(calc_edges=True)
    mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", vertices[corners, :2].ravel())
    obj = bpy.data.objects.new("Mesh", mesh)
    context.scene.collection.objects.link(obj)
    obj.select_set(True)
    context.view_layer.objects.active = obj
    return obj


def read(elements: Any, name: str, width: int) -> Array:
    values = np.empty(len(elements) * width, np.float32)
    elements.foreach_get(name, values)
    return values.reshape(-1, width)


@lru_cache(maxsize=2)
def _latest_shape(make: Callable[[int], Shape], faces: int) -> Shape:
    return make(faces)

"""An object's mesh as arrays: the editable one, or the one that is shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import bpy
import numpy as np

from ...core import Mesh
from ...core.part import Elements
from ...core.points import Floats, Ints, Mask
from ..refusal import RefusalError
from ..transforms import world_matrix
from .attributes import HIDE, SELECT, column, read_flags, read_topology

MAX_VERTICES = 100_000_000


@dataclass(frozen=True, eq=False)
class Source:
    """One of Blender's meshes, placed as `obj` is. Each array is read when it is first asked for."""

    obj: bpy.types.Object
    data: bpy.types.Mesh
    key: bpy.types.ShapeKey | None = None
    """The shape key that gives the positions."""

    @cached_property
    def positions(self) -> Floats:
        if len(self.data.vertices) > MAX_VERTICES:
            raise RefusalError(f'"{self.obj.name}" has more than {MAX_VERTICES:,} vertices; decimate or split it')
        positions = key_positions(self.key) if self.key else read_topology(self.data, "position")
        return require_finite(positions, self.obj)

    @cached_property
    def cloud(self) -> Mesh:
        """The vertices alone."""
        return cloud_of(self.positions, self.obj)

    @cached_property
    def surface(self) -> Mesh:
        """The vertices and faces. It may ask Blender for triangles, so it lasts only as long as `data`."""
        data = self.data
        corners, starts = read_topology(data, ".corner_vert"), np.empty(len(data.polygons) + 1, np.intp)
        starts[:-1], starts[-1] = column(data.polygons, "loop_start", "u4"), len(corners)

        @cache
        def triangles() -> Ints:
            return column(data.loop_triangles, "loops", "u4", 3).view(np.int32)

        # Blender's triangles follow the positions in the mesh itself, which a shape key's may differ from.
        follows_mesh = not self.key or np.array_equal(self.positions, read_topology(data, "position"))
        return replace(self.cloud, corners=corners, starts=starts, own_triangles=triangles if follows_mesh else None)

    @cached_property
    def mesh(self) -> Mesh:
        """`surface`, with its edges."""
        edges, corner_edges = read_topology(self.data, ".edge_verts"), read_topology(self.data, ".corner_edge")
        return replace(self.surface, edges=edges, corner_edges=corner_edges)

    @property
    def normals(self) -> Floats:
        """Local unit normals, and zero for the vertices that are in no face."""
        normals = column(self.data.vertex_normals, "vector", "f4", 3)
        normals[self.surface.loose_vertices] = 0
        return normals

    def selected(self, domain: str = "POINT") -> Mask:
        return read_flags(self.data, SELECT[domain], domain)

    def selection(self) -> Elements:
        return Elements(*map(self.selected, SELECT))

    def hidden(self) -> Elements | None:
        """None where nothing is hidden."""
        flags = [read_flags(self.data, name, domain) for domain, name in HIDE.items()]
        return Elements(*flags) if any(each.any() for each in flags) else None

    def lasting_surface(self) -> Mesh:
        """`surface`, holding no Blender data."""
        surface = self.surface
        if surface.own_triangles is None or surface.sizes.max(initial=0) <= 4:
            return replace(surface, own_triangles=None)
        triangles = surface.own_triangles()
        return replace(surface, own_triangles=lambda: triangles)


@contextmanager
def editable(obj: bpy.types.Object) -> Iterator[Source]:
    """The mesh without modifiers: in Edit Mode the active shape key, and otherwise the basis."""
    data = mesh_of(obj)
    if not data.is_editmode:
        yield Source(obj, data, edited_key(obj))
    elif evaluated := showing_edit_mesh(obj):
        with _temporary_mesh(evaluated) as copy:
            yield Source(obj, copy)
    else:
        obj.update_from_editmode()
        # A mesh in Edit Mode withholds its attributes. This copy shares them.
        with _temporary_mesh(obj) as copy:
            yield Source(obj, copy, edited_key(obj))


@contextmanager
def shown(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Iterator[Source]:
    """The mesh with its modifiers and shape keys."""
    with _temporary_mesh(obj.evaluated_get(depsgraph)) as copy:
        yield Source(obj, copy)


def mesh_of(obj: bpy.types.Object) -> bpy.types.Mesh:
    data: Any = obj.data
    return data  # type: ignore[no-any-return]


def cloud_of(positions: Floats, obj: bpy.types.Object) -> Mesh:
    return Mesh(positions, np.empty(0, np.int32), np.zeros(1, np.intp), world_matrix(obj))


def edited_key(obj: bpy.types.Object) -> bpy.types.ShapeKey | None:
    keys = mesh_of(obj).shape_keys
    if keys is None:
        return None
    return (mesh_of(obj).is_editmode and obj.active_shape_key) or keys.reference_key


def key_positions(key: bpy.types.ShapeKey) -> Floats:
    return column(key.points, "co", "f4", 3)


def shown_modifiers(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    editing = mesh_of(obj).is_editmode
    shaping = (each for each in obj.modifiers if each.type not in ("PARTICLE_SYSTEM", "COLLISION"))
    return [each for each in shaping if each.show_viewport and (each.show_in_editmode or not editing)]


def differences(obj: bpy.types.Object) -> list[str]:
    """The modifiers and shape keys that make what is shown differ from the editable mesh."""
    found = [f'modifier "{modifier.name}"' for modifier in shown_modifiers(obj)]
    if obj.parent and obj.parent_type in ("ARMATURE", "LATTICE"):
        found.append(f'the deforming parent "{obj.parent.name}"')
    data = mesh_of(obj)
    if data.shape_keys is None or (data.is_editmode and not obj.use_shape_key_edit_mode):
        return found
    keys, edited = list(data.shape_keys.key_blocks)[1:], edited_key(obj)
    if obj.show_only_shape_key:
        keys = [key for key in keys if key == obj.active_shape_key and key != edited]
    elif data.shape_keys.use_relative:
        keys = [key for key in keys if key.value * (not key.mute) != (key == edited)]
    return found + [f'shape key "{key.name}"' for key in keys]


def require_finite(positions: Floats, obj: bpy.types.Object) -> Floats:
    if not np.isfinite(positions).all():
        raise RefusalError(f'"{obj.name}" has vertices at NaN or infinity; delete or move them')
    return positions


def showing_edit_mesh(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The evaluated object, if it only wraps the BMesh. That is the quicker to read, and marks nothing as changed."""
    if differences(obj) or obj.use_shape_key_edit_mode or not obj.visible_get():
        return None
    view_layer: Any = bpy.context.view_layer
    evaluated = obj.evaluated_get(view_layer.depsgraph)  # Evaluating anew could free a mesh that is being read.
    # A wrapper has no vertices of its own. Once something has needed them it has, and its selection is frozen.
    return None if len(mesh_of(evaluated).vertices) else evaluated


@contextmanager
def _temporary_mesh(obj: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    try:
        yield obj.to_mesh()
    finally:
        obj.to_mesh_clear()

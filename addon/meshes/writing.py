"""Write a part into a Blender mesh, with all the data of the mesh that it was cut from."""

from typing import Any

import bpy
import numpy as np

from ...core import Part
from ...core.carrying import carry_rotations
from ...core.part import Origin
from ...core.spreading import carry_hiding, carry_selection
from . import attributes
from .attributes import HIDE, SELECT, TOPOLOGY, column
from .reading import Source, key_positions
from .scratch import new_bmesh
from .vertices import reset_to_vertices

_WRITTEN_APART = {*TOPOLOGY, *SELECT.values(), *HIDE.values()}
_SKIN = (("radius", "f4", 2), ("use_root", "?", 1), ("use_loose", "?", 1))


def write_part(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    """`data` must be a copy of the source's mesh, or the other way round. Its keys and materials stay."""
    old, origins = source.data, _origins(part)
    reset_to_vertices(data, old, part.vertex_origin, weighted=len(source.obj.vertex_groups) > 0)
    write_topology(data, part)
    _write_shape_keys(data, source, part)
    for attribute in old.attributes:
        if attribute.name not in _WRITTEN_APART:
            carry = carry_rotations if attribute.data_type == "QUATERNION" else Origin.carry
            values = carry(origins[attribute.domain], attributes.read(attribute))
            attributes.write(data, attribute.name, attribute.data_type, attribute.domain, values)
    _write_other_layers(data, source, part)
    if source.selected().any():
        attributes.write_elements(data, SELECT, carry_selection(source.selection(), part))
    if hidden := source.hidden():
        attributes.write_elements(data, HIDE, carry_hiding(hidden, part))
    copy_active_layers(data, old)


def restore(data: bpy.types.Mesh, backup: bpy.types.Mesh) -> None:
    """Put back the geometry of a copy that was made earlier."""
    with new_bmesh() as whole:
        whole.from_mesh(backup)
        whole.to_mesh(data)
    if data.shape_keys and backup.shape_keys:
        for key, saved in zip(data.shape_keys.key_blocks, backup.shape_keys.key_blocks, strict=True):
            key.points.foreach_set("co", key_positions(saved).ravel())
    copy_active_layers(data, backup)
    data.update()


def copy_active_layers(data: bpy.types.Mesh, old: bpy.types.Mesh) -> None:
    for flag in ("active", "active_render", "active_clone"):
        for name in [layer.name for layer in old.uv_layers if getattr(layer, flag)]:
            if name in data.uv_layers:
                setattr(data.uv_layers[name], flag, True)
    for role in ("active_color_name", "default_color_name"):
        if name := getattr(old.attributes, role):
            setattr(data.attributes, role, name)
    if (active := old.attributes.active) and active.name in data.attributes:
        data.attributes.active = data.attributes[active.name]


def copy_properties(data: Any, old: Any) -> None:
    """Give a mesh that was made from an evaluated one the custom properties, with their keyframes and drivers."""
    for name, value in old.items():
        data[name] = value
    if animation := old.animation_data:
        copy = data.animation_data_create()
        copy.action = animation.action
        if slot := getattr(animation, "action_slot", None):  # From Blender 4.4 on.
            copy.action_slot = slot
        for driver in animation.drivers:
            copy.drivers.from_existing(src_driver=driver)


def _origins(part: Part) -> dict[str, Origin]:
    return {
        "POINT": part.vertex_origin,
        "EDGE": part.edge_origin,
        "FACE": part.face_origin,
        "CORNER": part.corner_origin,
    }


def write_topology(data: bpy.types.Mesh, part: Part) -> None:
    data.edges.add(len(part.edge_origin))
    data.loops.add(len(part.corners))
    data.polygons.add(part.face_count)
    data.polygons.foreach_set("loop_start", part.starts[:-1].astype(np.uint32))
    arrays: Any = (part.vertices, part.edges, part.corners, part.corner_edges)
    for (name, kind), values in zip(TOPOLOGY.items(), arrays, strict=True):
        if len(values):
            attributes.write(data, name, *kind, values)


def _write_shape_keys(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    if not data.shape_keys or not source.data.shape_keys:
        return
    for index, (key, old) in enumerate(zip(data.shape_keys.key_blocks, source.data.shape_keys.key_blocks, strict=True)):
        # Blending the offsets keeps a key exactly on the cut wherever it does not move the mesh.
        shape = key_positions(old)
        offsets = part.vertex_origin.blend((shape - source.positions)[part.vertex_origin.sources])
        kept = len(part.vertex_origin.kept)
        shape = np.vstack([shape.take(part.vertex_origin.kept, axis=0), part.vertices[kept:] + offsets], dtype="f4")
        key.points.foreach_set("co", shape.ravel())
        if index == 0:
            attributes.write(data, "position", *TOPOLOGY["position"], shape)


def _write_other_layers(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    """Skin radii, and Freestyle's marks in the versions where those are not yet attributes."""
    old = source.data
    if old.skin_vertices and data.skin_vertices:
        for field, dtype, width in _SKIN:
            values = part.vertex_origin.carry(column(old.skin_vertices[0].data, field, dtype, width))
            data.skin_vertices[0].data.foreach_set(field, values.ravel())
    for items, origin in (("edges", part.edge_origin), ("polygons", part.face_origin)):
        if _has_freestyle_marks(old, items):
            marks = origin.carry(column(getattr(old, items), "use_freestyle_mark", "?"))
            if marks.any():
                getattr(data, items).foreach_set("use_freestyle_mark", marks)


def _has_freestyle_marks(data: bpy.types.Mesh, items: str) -> bool:
    elements = getattr(data, items)
    return len(elements) > 0 and hasattr(elements[0], "use_freestyle_mark")

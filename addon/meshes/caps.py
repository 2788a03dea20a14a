"""Give a part's caps flat shading, planar UVs, a material and a mark."""

import bpy
import numpy as np

from ...core import Part, Plane
from ...core.carrying import unwrap_caps
from . import attributes

CAP_ATTRIBUTE = "planewright_cap"


def finish_caps(data: bpy.types.Mesh, part: Part, plane: Plane, material: bpy.types.Material | None) -> None:
    if not part.caps.any():
        return
    for name in (CAP_ATTRIBUTE, "sharp_face"):
        attributes.write_flags(data, name, "FACE", attributes.read_flags(data, name, "FACE") | part.caps)
    if data.uv_layers:
        _unwrap(data, part, plane)
    if material:
        slots = data.attributes.get("material_index")
        indices = attributes.read(slots) if slots else np.zeros(part.face_count, np.int32)
        indices[part.caps] = _slot_of(data, material)
        attributes.write(data, "material_index", "INT", "FACE", indices)


def _unwrap(data: bpy.types.Mesh, part: Part, plane: Plane) -> None:
    corners, flat = unwrap_caps(part, plane)
    for name in data.uv_layers.keys():  # noqa: SIM118
        coordinates = attributes.read(data.attributes[name])
        coordinates[corners] = flat
        attributes.write(data, name, "FLOAT2", "CORNER", coordinates)


def _slot_of(data: bpy.types.Mesh, material: bpy.types.Material) -> int:
    if material not in data.materials[:]:
        if not data.materials:
            data.materials.append(None)  # Otherwise the other faces would take the cap's material too.
        data.materials.append(material)
    return data.materials[:].index(material)

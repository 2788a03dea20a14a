"""Give a part's caps flat shading, planar UVs, a material and a mark."""

import bpy
import numpy as np

from ...core import Part, Plane
from ...core.indices import pick_runs
from ...core.nesting import signed_areas
from ...core.points import bounds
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
    """True to shape, as seen from outside, and scaled into the unit square."""
    faces = np.flatnonzero(part.caps)
    corners, starts = pick_runs(part.starts, faces)
    points = part.world_vertices(part.corners[corners])
    flat = plane.flatten(points, points[0])
    box = bounds(flat)
    flat = (flat - box.mean(0)) / (np.ptp(box, axis=0).max() or 1)
    flat[:, 0] *= np.where(signed_areas(flat, starts) < 0, -1, 1).repeat(np.diff(starts))
    for name in data.uv_layers.keys():  # noqa: SIM118
        coordinates = attributes.read(data.attributes[name])
        coordinates[corners] = flat + 0.5
        attributes.write(data, name, "FLOAT2", "CORNER", coordinates)


def _slot_of(data: bpy.types.Mesh, material: bpy.types.Material) -> int:
    if material not in data.materials[:]:
        if not data.materials:
            data.materials.append(None)  # Otherwise the other faces would take the cap's material too.
        data.materials.append(material)
    return data.materials[:].index(material)

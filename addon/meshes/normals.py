"""Bring custom normals through a cut. Caps get their own flat normal."""

from typing import Any

import bpy
import numpy as np

from ...core import Part
from ...core.cutting.assembly import submesh
from ...core.indices import mask_of
from ...core.points import Floats, Ints, Mask, lengths
from . import attributes
from .attributes import column
from .reading import Source
from .scratch import scratch
from .writing import write_topology

_NAME = "custom_normal"


def write_custom_normals(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    """Comes last, since Blender stores most custom normals relative to the smooth shading round each vertex."""
    if not source.data.has_custom_normals or not part.face_count:
        return
    stored = source.data.attributes.get(_NAME)
    if stored is None:  # Before Blender 4.5 they are no attribute, and can only be set all at once.
        _set(data, _wanted(source, part))
    elif str(stored.data_type) == "INT16_2D":
        _encode_along_the_cut(data, source, part)
    elif part.caps.any():
        data.attributes.remove(data.attributes[_NAME])
        normals, flat = _wanted(source, part), column(data.polygon_normals, "vector", "f4", 3)
        normals[np.repeat(part.caps, part.sizes)] = flat[part.caps].repeat(part.sizes[part.caps], axis=0)
        attributes.write(data, _NAME, "FLOAT_VECTOR", "CORNER", normals)


def _wanted(source: Source, part: Part, corners: Ints | slice = np.s_[:]) -> Floats:
    """Zero on the caps, which stands for no custom normal."""
    normals = part.corner_origin.carry(column(source.data.corner_normals, "vector", "f4", 3))[corners]
    normals /= np.maximum(lengths(normals), 1e-30)[:, None]
    normals[np.repeat(part.caps, part.sizes)[corners]] = 0
    return normals


def _set(data: Any, normals: Floats) -> None:
    numbers = iter(normals.ravel().tolist())
    data.normals_split_custom_set(list(zip(numbers, numbers, numbers, strict=True)))


def _encode_along_the_cut(data: bpy.types.Mesh, source: Source, part: Part) -> None:
    """The carried codes still hold wherever a vertex has the faces that it had. The rest are made in a small mesh."""
    changed = _with_other_faces(source, part)
    band = submesh(part, part.over_faces(np.logical_or, changed), np.zeros_like(changed))
    if not band.face_count:
        return
    corners, edges = band.corner_origin.kept, band.edge_origin.kept
    sharp = attributes.read_flags(data, "sharp_edge", "EDGE")
    with scratch(bpy.data.meshes.new("Scratch")) as small:
        small.vertices.add(len(band.vertices))
        write_topology(small, band)
        flat = attributes.read_flags(data, "sharp_face", "FACE")
        attributes.write_flags(small, "sharp_face", "FACE", flat[band.face_origin.kept])
        attributes.write_flags(small, "sharp_edge", "EDGE", sharp[edges])
        small.update()
        _set(small, _wanted(source, part, corners))
        codes, renewed = attributes.read(data.attributes[_NAME]), changed[part.corners[corners]]
        codes[corners[renewed]] = attributes.read(small.attributes[_NAME])[renewed]
        sharp[edges] = attributes.read_flags(small, "sharp_edge", "EDGE")
    attributes.write(data, _NAME, "INT16_2D", "CORNER", codes)
    attributes.write_flags(data, "sharp_edge", "EDGE", sharp)
    data.update()


def _with_other_faces(source: Source, part: Part) -> Mask:
    """The part's vertices that have gained or lost a face."""
    changed = mask_of(part.corners[len(part.corner_origin.kept) :], len(part.vertices))
    old = source.surface
    lost = mask_of(old.corners[~mask_of(part.corner_origin.kept, len(old.corners))], len(old.vertices))
    changed[: len(part.vertex_origin.kept)] |= lost[part.vertex_origin.kept]
    return changed

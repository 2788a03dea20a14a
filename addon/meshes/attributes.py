"""A mesh's attributes as arrays, moved in bulk."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...core.part import Elements
from ...core.points import Mask
from ..refusal import RefusalError

# The field, the dtype and the width of each type. With any other dtype Blender converts item by item.
_TYPES = {
    "FLOAT": ("value", "f4", 1),
    "INT": ("value", "i4", 1),
    "INT8": ("value", "i1", 1),
    "BOOLEAN": ("value", "?", 1),
    "FLOAT2": ("vector", "f4", 2),
    "FLOAT_VECTOR": ("vector", "f4", 3),
    "FLOAT4": ("vector", "f4", 4),
    "FLOAT_COLOR": ("color", "f4", 4),
    "BYTE_COLOR": ("color_srgb", "f4", 4),
    "QUATERNION": ("value", "f4", 4),
    "FLOAT4X4": ("value", "f4", 16),
    "INT16_2D": ("value", "i2", 2),
    "INT32_2D": ("value", "i4", 2),
}
_ELEMENTS = {"POINT": "vertices", "EDGE": "edges", "FACE": "polygons", "CORNER": "loops"}

TOPOLOGY = {
    "position": ("FLOAT_VECTOR", "POINT"),
    ".edge_verts": ("INT32_2D", "EDGE"),
    ".corner_vert": ("INT", "CORNER"),
    ".corner_edge": ("INT", "CORNER"),
}
SELECT = {"POINT": ".select_vert", "EDGE": ".select_edge", "FACE": ".select_poly"}
HIDE = {"POINT": ".hide_vert", "EDGE": ".hide_edge", "FACE": ".hide_poly"}


def column(items: Any, field: str, dtype: str, width: int = 1) -> NDArray[Any]:
    """One field of every item in one of Blender's collections."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(field, values)
    return values if width == 1 else values.reshape(-1, width)


def read(attribute: Any) -> NDArray[Any]:
    if attribute.data_type == "STRING":
        return np.array([item.value for item in attribute.data], np.bytes_)
    if attribute.data_type not in _TYPES:
        raise RefusalError(f'The attribute "{attribute.name}" is of a type that can\'t be kept; remove or convert it')
    return column(attribute.data, *_TYPES[attribute.data_type])


def read_topology(data: bpy.types.Mesh, name: str) -> NDArray[Any]:
    """A mesh with no faces or no edges may lack their attributes."""
    field, dtype, width = _TYPES[TOPOLOGY[name][0]]
    if attribute := data.attributes.get(name):
        return column(attribute.data, field, dtype, width)
    return np.empty(0 if width == 1 else (0, width), dtype)


def read_flags(data: bpy.types.Mesh, name: str, domain: str) -> Mask:
    """A boolean attribute. Blender leaves out one that is false everywhere."""
    attribute = data.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) == ("BOOLEAN", domain):
        return read(attribute)
    return np.zeros(len(getattr(data, _ELEMENTS[domain])), bool)


def write(data: bpy.types.Mesh, name: str, data_type: Any, domain: Any, values: NDArray[Any]) -> None:
    attribute: Any = data.attributes.get(name)
    if attribute and (attribute.data_type, attribute.domain) != (data_type, domain):
        raise RefusalError(f'The mesh "{data.name}" has an attribute "{name}" of another type; rename it')
    attribute = attribute or data.attributes.new(name, data_type, domain)
    if data_type == "STRING":
        for item, text in zip(attribute.data, values.tolist(), strict=True):
            item.value = text
    elif len(values):
        field, dtype, _ = _TYPES[data_type]
        attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def write_flags(data: bpy.types.Mesh, name: str, domain: str, flags: Mask) -> None:
    if name in data.attributes or flags.any():
        write(data, name, "BOOLEAN", domain, flags)


def write_elements(data: bpy.types.Mesh, names: dict[str, str], elements: Elements) -> None:
    """`names` is `SELECT` or `HIDE`."""
    for (domain, name), flags in zip(names.items(), (elements.vertices, elements.edges, elements.faces), strict=True):
        write_flags(data, name, domain, flags)

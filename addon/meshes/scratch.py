"""Data that is made for a moment, and removed whatever happens."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import bmesh


@contextmanager
def new_bmesh() -> Iterator[bmesh.types.BMesh]:
    made = bmesh.new()
    try:
        yield made
    finally:
        made.free()


@contextmanager
def scratch(datablock: Any) -> Iterator[Any]:
    try:
        yield datablock
    finally:
        discard(datablock)


def discard(datablock: Any) -> None:
    """Remove a datablock. Removing a mesh by its own collection takes its shape keys too."""
    collection: Any = {
        "MESH": bpy.data.meshes,
        "OBJECT": bpy.data.objects,
        "SCENE": bpy.data.scenes,
        "NODETREE": bpy.data.node_groups,
    }[datablock.id_type]
    collection.remove(datablock)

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
    """Remove a datablock, with the shape keys that Blender 4 would leave behind."""
    keys = getattr(datablock, "shape_keys", None)
    bpy.data.batch_remove([datablock, keys] if keys else [datablock])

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


def discard(*datablocks: Any) -> None:
    """Remove datablocks, with the shape keys that Blender 4 would leave behind. Each call searches the whole file."""
    if datablocks:
        keys = filter(None, (getattr(each, "shape_keys", None) for each in datablocks))
        bpy.data.batch_remove([*datablocks, *keys])

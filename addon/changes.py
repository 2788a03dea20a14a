"""Tells whether an object may have changed since it was last read."""

from itertools import count

import bpy

from . import memory

_EVERYTHING = -1
_clock = count(1)
# By session_uid, which lasts through a rename and an undo.
_reshaped_at: dict[int, int] = memory.cache()
_touched_at: dict[int, int] = memory.cache()


def revision(obj: bpy.types.Object) -> int:
    """Rises whenever the geometry is evaluated anew. Moving the object, or selecting in it, leaves it as it is."""
    return max(_reshaped_at.get(obj.session_uid, 0), era())


def last_touched(obj: bpy.types.Object) -> int:
    """Rises with any update, that of the selection too."""
    return max(_touched_at.get(obj.session_uid, 0), revision(obj))


def era() -> int:
    """Rises with each undo, redo and load."""
    return _reshaped_at.get(_EVERYTHING, 0)


def note_updates(depsgraph: bpy.types.Depsgraph) -> None:
    for update in depsgraph.updates:
        if isinstance(update.id, bpy.types.Object):
            record = _reshaped_at if update.is_updated_geometry else _touched_at
            record[(update.id.original or update.id).session_uid] = next(_clock)


def note_everything() -> None:
    _reshaped_at[_EVERYTHING] = next(_clock)

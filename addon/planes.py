"""A plane as an Empty: what is stored on it, and how it is read back.

An Empty's transform is float32, which is too coarse for a plane through a mesh's own vertices. So the exact
frame is stored too, in the parent's space, and stands for as long as the Empty has not been moved.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import bpy
import numpy as np

from ..core import Plane, Triangle
from ..core.points import Floats, transform
from . import memory
from .lookup import KEY, stored_on
from .refusal import RefusalError
from .transforms import as_array, as_matrix, checked, parent_space, pose, world_matrix

FORMAT_VERSION = 1
_XY = Plane((0, 0, 1))


@dataclass(frozen=True, eq=False)
class Placed:
    """A plane object as it stands now, in world space. It holds no Blender data."""

    name: str
    matrix: Floats
    """The object's own: its XY is the plane. It can have scale and shear."""
    corners: Floats | None
    """The triangle that made it."""

    @cached_property
    def plane(self) -> Plane:
        return _XY.transformed(self.matrix)

    @property
    def frame(self) -> Floats:
        """`matrix`, made rigid."""
        return self.plane.frame(self.matrix[:3, 3], self.matrix[:3, 0])

    @property
    def triangle(self) -> Triangle:
        if self.corners is None:
            raise RefusalError(f'"{self.name}" has no triangle; make a plane from exactly three vertices')
        return Triangle(*self.corners)


def read(obj: bpy.types.Object) -> Placed:
    stored = stored_on(obj)
    if not stored:
        return Placed(obj.name, world_matrix(obj), None)
    if stored["version"] > FORMAT_VERSION:
        raise RefusalError(f'"{obj.name}" was made by a newer Planewright; update the add-on')
    if _is_orphan(obj):
        matrix = _where_it_was(obj)
    elif any(constraint.enabled for constraint in obj.constraints):
        matrix = world_matrix(obj)
    else:
        local, stamp = checked(pose(obj), obj), np.reshape(stored["stamp"], (4, 4))
        # Sines differ in the last bit from one machine to another.
        unmoved = np.allclose(local, stamp, rtol=0, atol=4e-7 * np.abs(stamp[:3, :3]).max())
        matrix = parent_space(obj) @ (np.reshape(stored["frame"], (4, 4)) if unmoved else local)
    if "triangle" not in stored:
        return Placed(obj.name, matrix, None)
    return Placed(obj.name, matrix, np.reshape(stored["triangle"], (3, 2)) @ matrix[:3, :2].T + matrix[:3, 3])


def set_up(
    obj: bpy.types.Object, frame: Floats, size: float, corners: Floats | None, parent: bpy.types.Object | None
) -> None:
    """Make a new Empty the plane with this rigid world frame, made from these world corners."""
    obj.empty_display_type, obj.empty_display_size = "SINGLE_ARROW", size
    obj[KEY] = {"version": FORMAT_VERSION}
    obj.parent = parent
    if corners is not None:
        obj[KEY]["triangle"] = ((corners - frame[:3, 3]) @ frame[:3, :2]).ravel().tolist()
        obj[KEY]["picked"] = transform(np.linalg.inv(parent_space(obj)), corners).ravel().tolist()
    place(obj, frame)


def flip(obj: bpy.types.Object) -> None:
    """Swap above and below. The triangle stays where it is."""
    half_turn, stored = np.array([1.0, -1.0, -1.0, 1.0]), stored_on(obj)
    place(obj, read(obj).matrix * half_turn)
    if stored and "triangle" in stored:
        stored["triangle"] = (np.reshape(stored["triangle"], (3, 2)) * half_turn[:2]).ravel().tolist()


def carry(obj: bpy.types.Object, matrix: Floats, move: Floats) -> None:
    """Take a plane that was at `matrix` along with meshes that are not its parents, and have had this rigid move."""
    stored, above = stored_on(obj), parent_space(obj)
    place(obj, move @ matrix)
    if "picked" in stored:
        step = np.linalg.solve(above, move @ above)
        stored["picked"] = transform(step, np.reshape(stored["picked"], (3, 3))).ravel().tolist()


def place(obj: bpy.types.Object, matrix: Floats) -> None:
    """Put a plane exactly here in the world. Its triangle goes with it."""
    above = parent_space(obj)
    inverse, basis = np.linalg.inv(above), matrix.copy()
    # At map coordinates float32 moves in coarse steps, so there the location counts from the parent's.
    if np.abs(above[:3, 3]).max() > 1000 * obj.empty_display_size:
        inverse[:3, 3], basis[:3, 3] = 0, matrix[:3, 3] - above[:3, 3]
    obj.matrix_parent_inverse, obj.matrix_basis = as_matrix(inverse), as_matrix(basis)
    if stored := stored_on(obj):
        stored["frame"] = np.linalg.solve(above, matrix).ravel().tolist()
        stored["stamp"] = pose(obj).ravel().tolist()
        stored["attached"] = obj.parent is not None


def is_made_from(obj: bpy.types.Object, corners: Floats) -> bool:
    """Whether these world points are the three that made the plane, wherever it has been dragged since."""
    stored = stored_on(obj)
    try:
        if not stored or "picked" not in stored:
            return False
        places = transform(parent_space(obj), np.reshape(stored["picked"], (3, 3))), read(obj).corners
    except RefusalError:
        return False
    # A mesh that was levelled along with the plane has had its location rounded.
    reach = 1e-5 * np.ptp(corners, axis=0).max() + (0 if obj.parent else 2.0**-22 * np.abs(corners).max(0))
    return any(own is not None and (np.abs(own[:, None] - corners) <= reach).all(2).any(0).all() for own in places)


@dataclass(frozen=True, eq=False)
class _Sighting:
    parent: int
    basis: Floats
    matrix: Floats


# Where each attached plane was last seen, by session_uid.
_sightings: dict[int, _Sighting] = memory.cache()


def _is_orphan(obj: bpy.types.Object) -> bool:
    return obj.parent is None and bool(obj[KEY].get("attached"))


def _where_it_was(orphan: bpy.types.Object) -> Floats:
    """Blender lets a child jump when its parent is deleted. Where the user cleared the parent, it is where it is."""
    seen, basis = _sightings.get(orphan.session_uid), checked(pose(orphan), orphan)
    if seen is None:
        raise RefusalError(f'"{orphan.name}" lost its parent, so it may have jumped; make the plane again')
    parent_is_gone = all(obj.session_uid != seen.parent for obj in bpy.data.objects)
    return seen.matrix if parent_is_gone and np.array_equal(basis, seen.basis) else basis


def watch_parent(obj: bpy.types.Object) -> None:
    """Note where an attached plane is, or put it back there if its parent has been deleted."""
    with suppress(RefusalError):  # Whoever uses such a plane is told why not.
        if obj.parent:
            seen = _Sighting(obj.parent.session_uid, as_array(obj.matrix_basis), read(obj).matrix)
            _sightings[obj.session_uid] = seen
            if not obj[KEY].get("attached") and obj.is_editable:
                obj[KEY]["attached"] = True
        elif _is_orphan(obj) and obj.is_editable:
            place(obj, read(obj).matrix)

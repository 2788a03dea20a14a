"""A plane as an Empty: what is stored on it, and how it is read back.

An Empty's transform is float32, which is too coarse for a plane through a mesh's own vertices. So the exact
frame is stored too, in the parent's space, and stands for as long as the Empty has not been moved.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import bpy
import numpy as np

from ..core import Plane, Triangle
from ..core.points import Floats, transform
from .lookup import KEY, stored_on
from .refusal import RefusalError
from .transforms import as_array, as_matrix, checked, parent_space, pose, world_matrix

FORMAT_VERSION = 1
_XY = Plane((0, 0, 1))


@dataclass(frozen=True, eq=False)
class Placed:
    """A plane object as it stands, in world space. It holds no Blender data."""

    name: str
    matrix: Floats
    """The object's own: its XY is the plane. It can have scale and shear."""
    corners: Floats | None = None
    """The triangle, which moves with the plane."""
    picked: Floats | None = None
    """The three vertices that made it, which stay when the plane is dragged."""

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

    def flipped(self) -> "Placed":
        return replace(self, matrix=self.matrix * (1, -1, -1, 1))

    def moved(self, move: Floats) -> "Placed":
        """Along with the vertices that made it."""
        points = (None if each is None else transform(move, each) for each in (self.corners, self.picked))
        return Placed(self.name, move @ self.matrix, *points)


def read(obj: bpy.types.Object) -> Placed:
    stored, matrix = stored_on(obj), world_matrix(obj)
    if not stored:
        return Placed(obj.name, matrix)
    if stored["version"] > FORMAT_VERSION:
        raise RefusalError(f'"{obj.name}" was made by a newer Planewright; update the add-on')
    if stored["attached"] and obj.parent is None:
        raise RefusalError(f'"{obj.name}" lost its parent, so it may have jumped; make the plane again')
    above = parent_space(obj)
    if not any(constraint.enabled for constraint in obj.constraints):
        matrix = above @ (np.reshape(stored["frame"], (4, 4)) if is_unmoved(obj) else checked(pose(obj), obj))
    if "triangle" not in stored:
        return Placed(obj.name, matrix)
    corners = np.reshape(stored["triangle"], (3, 2)) @ matrix[:3, :2].T + matrix[:3, 3]
    return Placed(obj.name, matrix, corners, transform(above, np.reshape(stored["picked"], (3, 3))))


def is_unmoved(obj: bpy.types.Object) -> bool:
    """Whether a plane's own transform is as it was last placed."""
    stamp = np.reshape(obj[KEY]["stamp"], (4, 4))
    # Sines differ in the last bit from one machine to another.
    return bool(np.abs(pose(obj) - stamp).max() <= 4e-7 * np.abs(stamp[:3, :3]).max())


def set_up(obj: bpy.types.Object, placed: Placed, size: float, parent: bpy.types.Object | None) -> None:
    """Make a new Empty this plane."""
    obj.empty_display_type, obj.empty_display_size = "SINGLE_ARROW", size
    obj[KEY] = {"version": FORMAT_VERSION}
    obj.parent = parent
    place(obj, placed)


def place(obj: bpy.types.Object, placed: Placed) -> None:
    """Put a plane exactly here in the world."""
    above, frame = parent_space(obj), placed.frame
    inverse, basis = np.linalg.inv(above), frame.copy()
    if stored := stored_on(obj):
        stored["frame"], stored["attached"] = (inverse @ frame).ravel().tolist(), obj.parent is not None
        if placed.corners is not None and placed.picked is not None:
            stored["triangle"] = ((placed.corners - frame[:3, 3]) @ frame[:3, :2]).ravel().tolist()
            stored["picked"] = transform(inverse, placed.picked).ravel().tolist()
    # At map coordinates float32 moves in coarse steps, so there the location counts from the parent's.
    if np.abs(above[:3, 3]).max() > 1000 * obj.empty_display_size:
        inverse[:3, 3], basis[:3, 3] = 0, frame[:3, 3] - above[:3, 3]
    obj.matrix_parent_inverse, obj.matrix_basis = as_matrix(inverse), as_matrix(basis)
    if stored:
        stored["stamp"] = pose(obj).ravel().tolist()


def flip(obj: bpy.types.Object) -> None:
    """Swap above and below. The triangle and any children stay where they are."""
    if not obj.is_editable or obj.type != "EMPTY":
        raise RefusalError(f'"{obj.name}" is not a local Empty, so it can\'t be flipped alone; add a plane')
    before = pose(obj)
    place(obj, read(obj).flipped())
    for child in obj.children:
        back = np.linalg.solve(pose(obj), before)
        child.matrix_parent_inverse = as_matrix(back @ as_array(child.matrix_parent_inverse))


def is_made_from(obj: bpy.types.Object, corners: Floats) -> bool:
    """Whether these world points are the three that made the plane, wherever it has been dragged since."""
    try:
        placed = read(obj)
    except RefusalError:
        return False
    # A mesh that was levelled along with the plane has had its location rounded.
    reach = 1e-5 * np.ptp(corners, axis=0).max() + (0 if obj.parent else 2.0**-22 * np.abs(corners).max(0))
    places = (own for own in (placed.picked, placed.corners) if own is not None)
    return any((np.abs(own[:, None] - corners) <= reach).all(2).any(0).all() for own in places)

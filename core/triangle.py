"""An immutable triangle, and the points inside it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .errors import GeometryError
from .plane import Plane, stack_corners, triangle_normal
from .points import CHUNK, Floats, Mask, as_affine, as_number, as_points, unit
from .predicates import orientation, rounding_bound
from .prism import inside_prism, wall_normals

# The sine of the least angle between a prism and its base. Blender's float32 directions are good to about 1e-7.
_LEAST_SLANT = 1e-6


@dataclass(frozen=True, eq=False, init=False)
class Triangle:
    """Three 2-D or 3-D corners that are not in line, in either winding."""

    corners: Floats
    """Float64, of shape `(3, 2)` or `(3, 3)`."""
    _given: Floats = field(repr=False)

    def __init__(self, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> None:
        given = stack_corners(a, b, c, _width_of(a))
        corners = given.astype(np.float64)
        if given.shape[1] == 3:
            triangle_normal(given)
        elif (corners == np.roll(corners, 1, 0)).all(1).any():
            raise GeometryError("Two of the three points are coincident; pick three distinct points")
        elif not orientation(*corners):
            raise GeometryError("The three points are collinear; pick three that are not on one line")
        corners.flags.writeable = False
        object.__setattr__(self, "corners", corners)
        object.__setattr__(self, "_given", given)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Triangle) and np.array_equal(self.corners, other.corners)

    def __hash__(self) -> int:
        return hash(tuple(self.corners.ravel().tolist()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Triangle, tuple(self._given)

    @cached_property
    def plane(self) -> Plane:
        """The plane from above which the corners run counter-clockwise."""
        if self.corners.shape[1] == 2:
            raise GeometryError("A 2-D triangle has no plane; give its corners three coordinates")
        return Plane.from_points(*self.corners)

    def walls(self, direction: ArrayLike | None = None) -> tuple[Plane, Plane, Plane]:
        """The sides of the prism, over the edges ab, bc and ca. The inside is above all three."""
        axis = self.plane.normal if direction is None else self._upward(direction)
        ab, bc, ca = map(Plane.from_normal_and_point, wall_normals(self.corners, axis), self.corners)
        return ab, bc, ca

    def contains(
        self,
        points: ArrayLike,
        *,
        depth: float | None = None,
        direction: ArrayLike | None = None,
        matrix: ArrayLike | None = None,
    ) -> Any:
        """Whether each point is inside, edges and corners included: a bool, or one for each of `(n, k)` points.

        In 2-D this is exact. In 3-D it means inside the prism along the normal, or along `direction`, to within the
        rounding of float32. `depth` limits the distance from the plane, on both sides. With a 4x4 `matrix` the points
        are in the local space that it takes to the world, and all else is in world space.
        """
        width = self.corners.shape[1]
        given = as_points(points, width=width)
        rows = given.reshape(-1, width)
        if width == 2:
            if not (depth is None and direction is None and matrix is None):
                raise GeometryError("A depth, a direction or a matrix needs a 3-D triangle")
            inside = _inside_flat_triangle(rows, self.corners)
        else:
            if depth is not None and as_number(depth, "depth") < 0:
                raise GeometryError("The depth is negative; give zero or more")
            axis = None if direction is None else self._upward(direction)
            to_world = np.eye(4) if matrix is None else as_affine(matrix)
            inside = inside_prism(rows, self._given, self.plane.normal, axis, depth, to_world)
        return inside if given.ndim == 2 else bool(inside[0])

    def _upward(self, direction: ArrayLike) -> Floats:
        axis = unit(direction, "direction")
        slant = float(axis @ self.plane.normal)
        if abs(slant) < _LEAST_SLANT:
            raise GeometryError("The direction is parallel to the triangle's plane; choose one that crosses it")
        return axis if slant > 0 else -axis


def _width_of(corner: ArrayLike) -> int:
    try:
        return 2 if np.shape(corner) == (2,) else 3
    except ValueError:  # Ragged, which the check of the corners reports.
        return 3


def _inside_flat_triangle(points: Floats, corners: Floats) -> Mask:
    a, b, c = corners if orientation(*corners) > 0 else corners[::-1]
    edges = (a, b), (b, c), (c, a)
    (left, bottom), (right, top) = corners.min(0), corners.max(0)
    inside, doubtful = np.empty(len(points), np.bool_), np.empty(len(points), np.bool_)
    with np.errstate(all="ignore"):  # After an overflow the bound is infinite, and every point is in doubt.
        # One bound serves every point in the triangle's box, and those outside the box need none.
        bound = rounding_bound(2 * (right - left) * (top - bottom))
        for start in range(0, len(points), CHUNK):
            x, y = points[start : start + CHUNK].T.astype(np.float64, order="C")
            in_box = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            ab, bc, ca = ((q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]) for p, q in edges)
            least = np.minimum(np.minimum(ab, bc), ca)
            inside[start : start + CHUNK] = in_box & (least > bound)
            doubtful[start : start + CHUNK] = in_box & ~(np.abs(least) > bound)
    if doubtful.any():
        near = points[doubtful]
        inside[doubtful] = np.all([orientation(p, q, near) >= 0 for p, q in edges], axis=0)
    return inside

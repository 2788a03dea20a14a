"""An immutable plane."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .errors import GeometryError
from .points import CHUNK, Floats, Mask, as_affine, as_number, as_points, as_vector, cross, spacing, unit


def triangle_normal(corners: Floats) -> Floats:
    """The unit normal of three counter-clockwise points that are not in line within their type's rounding."""
    a, b, c = corners.astype(np.float64)
    edges = np.array([b - a, c - b, a - c])
    if not edges.any(axis=1).all():
        raise GeometryError("Two of the three points are coincident; pick three distinct points")
    scale = np.abs(edges).max()
    edges /= scale
    longest = int(np.linalg.norm(edges, axis=1).argmax())
    normal = cross(edges[longest - 2], edges[longest - 1])
    # How far each component of the normal can move when every coordinate is off by half a step.
    reach, steps = np.abs(edges).sum(0), spacing(corners, corners.dtype) / scale / 2
    doubt = reach[[1, 2, 0]] * steps[[2, 0, 1]] + reach[[2, 0, 1]] * steps[[1, 2, 0]]
    if np.linalg.norm(normal) < 1e-3:
        doubt *= 4  # Points that were worked out along a line, as by subdividing, are off by more than half a step.
    if (np.abs(normal) <= doubt + 4 * np.finfo(np.float64).eps).all():
        raise GeometryError("The three points are collinear; pick three that are not on one line")
    return unit(normal)


def stack_corners(a: ArrayLike, b: ArrayLike, c: ArrayLike, width: int = 3) -> Floats:
    corners = [as_points(corner, "corners", width) for corner in (a, b, c)]
    if any(corner.ndim != 1 for corner in corners):
        raise GeometryError(f"Each corner must be one point, of shape ({width},)")
    return np.array(corners)


@dataclass(frozen=True, eq=False, init=False)
class Plane:
    """The points `p` where `normal · p + constant = 0`. *Above* is the side that the unit normal points to.

    Methods that take points take one, or an `(n, 3)` array.
    """

    normal: Floats
    constant: float

    def __init__(self, normal: ArrayLike, constant: float = 0.0) -> None:
        given = as_vector(normal, "normal")
        direction = unit(given)
        length = float(direction @ given)
        if abs(length - 1) < 1e-15:  # Normalising again would make copies differ in the last bit.
            direction, length = given, 1.0
        direction += 0.0  # Turns -0.0 into 0.0.
        direction.flags.writeable = False
        object.__setattr__(self, "normal", direction)
        object.__setattr__(self, "constant", as_number(constant, "constant") / length + 0.0)

    @classmethod
    def from_components(cls, x: float, y: float, z: float, constant: float) -> Self:
        return cls((x, y, z), constant)

    @classmethod
    def from_normal_and_point(cls, normal: ArrayLike, point: ArrayLike) -> Self:
        direction = unit(normal)
        return cls(direction, -float(direction @ as_vector(point, "point")))

    @classmethod
    def from_points(cls, a: ArrayLike, b: ArrayLike, c: ArrayLike) -> Self:
        """The plane through three points that run counter-clockwise as seen from above."""
        corners = stack_corners(a, b, c)
        return cls.from_normal_and_point(triangle_normal(corners), corners[0])

    @property
    def components(self) -> tuple[float, float, float, float]:
        x, y, z = self.normal.tolist()
        return x, y, z, self.constant

    @property
    def coplanar_point(self) -> Floats:
        """The plane's nearest point to the origin."""
        return -self.constant * self.normal

    @property
    def dip(self) -> float:
        """The slope from the horizontal, from 0 to 90 degrees."""
        return float(np.degrees(np.arctan2(np.hypot(*self.normal[:2]), abs(self.normal[2]))))

    @property
    def dip_direction(self) -> float | None:
        """The bearing downhill, in degrees clockwise from +Y; None for a level plane."""
        east, north = self.normal[:2] if self.normal[2] >= 0 else -self.normal[:2]
        if np.hypot(east, north) < _PARALLEL:
            return None
        return round(float(np.degrees(np.arctan2(east, north))), 12) % 360

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plane) and self.components == other.components

    def __hash__(self) -> int:
        return hash(self.components)

    def __reduce__(self) -> tuple[Any, ...]:
        return Plane.from_components, self.components

    def __neg__(self) -> "Plane":
        return self.negated()

    def is_close(self, other: "Plane", tolerance: float = 1e-9) -> bool:
        return np.allclose(self.components, other.components, rtol=0, atol=tolerance)

    def negated(self) -> "Plane":
        """The same points, with above and below swapped."""
        return Plane(-self.normal, -self.constant)

    def offset(self, distance: float) -> "Plane":
        """The parallel plane this far above."""
        return Plane(self.normal, self.constant - distance)

    def translated(self, offset: ArrayLike) -> "Plane":
        return self.offset(float(self.normal @ as_vector(offset, "offset")))

    def transformed(self, matrix: ArrayLike) -> "Plane":
        """The plane after a 4x4 matrix. What was above stays above, under shear and mirror too."""
        affine = as_affine(matrix)
        normal = np.linalg.solve(affine[:3, :3].T, self.normal)
        return Plane(normal, self.constant - float(normal @ affine[:3, 3]))

    def in_space_of(self, matrix: ArrayLike) -> "Plane":
        """The plane in the local space of an object that has this matrix: the inverse of `transformed`."""
        affine = as_affine(matrix)
        return Plane(self.normal @ affine[:3, :3], self.constant + float(self.normal @ affine[:3, 3]))

    def distance_to_point(self, points: ArrayLike) -> Any:
        """The signed distance, positive above: a float, or one for each point."""
        given = as_points(points)
        if given.ndim == 1:
            return float(given @ self.normal + self.constant)
        distances = np.empty(len(given))
        for start in range(0, len(given), CHUNK):
            # Not a matrix product: BLAS can round equal points differently.
            x, y, z = given[start : start + CHUNK].T.astype(np.float64, order="C")
            distances[start : start + CHUNK] = (
                x * self.normal[0] + y * self.normal[1] + z * self.normal[2] + self.constant
            )
        return distances

    def distance_to_sphere(self, center: ArrayLike, radius: float) -> Any:
        """The centre's signed distance, less the radius."""
        if as_number(radius, "radius") < 0:
            raise GeometryError("The radius is negative")
        return self.distance_to_point(center) - radius

    def perpendicular_to_point(self, points: ArrayLike) -> Floats:
        """The vector from the plane to each point, along the normal."""
        vectors: Floats = np.multiply.outer(self.distance_to_point(points), self.normal)
        return vectors

    def project_point(self, points: ArrayLike) -> Floats:
        return as_points(points) - self.perpendicular_to_point(points)

    def intersects_segment(self, start: ArrayLike, end: ArrayLike) -> Mask:
        """Whether the segment crosses or touches the plane."""
        meets: Mask = np.sign(self.distance_to_point(start)) * np.sign(self.distance_to_point(end)) <= 0
        return meets

    def intersect_segment(self, start: ArrayLike, end: ArrayLike) -> Floats | None:
        """Where one segment meets the plane: its start if it lies in the plane, None if it misses."""
        a, b = as_vector(start, "start"), as_vector(end, "end")
        if not self.intersects_segment(a, b):
            return None
        from_a, from_b = float(self.distance_to_point(a)), float(self.distance_to_point(b))
        return a + (b - a) * (from_a / (from_a - from_b) if from_a else 0.0)

    def intersects_box(self, low: ArrayLike, high: ArrayLike) -> Mask:
        """Whether the axis-aligned box between two opposite corners crosses or touches the plane."""
        a, b = as_points(low, "box"), as_points(high, "box")
        rising = (b - a) * self.normal > 0
        return self.intersects_segment(np.where(rising, a, b), np.where(rising, b, a))

    def intersects_sphere(self, center: ArrayLike, radius: float) -> Mask:
        gap = np.maximum(self.distance_to_sphere(center, radius), (-self).distance_to_sphere(center, radius))
        meets: Mask = gap <= 0
        return meets

    def angle_to(self, other: "Plane") -> float:
        """The angle between two planes, from 0 to 90 degrees."""
        sine = np.linalg.norm(cross(self.normal, other.normal))
        return float(np.degrees(np.arctan2(sine, abs(self.normal @ other.normal))))

    def distance_to_plane(self, other: "Plane", near: ArrayLike = (0, 0, 0)) -> float | None:
        """How far above a parallel plane lies, taken near a point; None where the planes are not parallel."""
        if np.radians(self.angle_to(other)) > _PARALLEL:
            return None
        return float(self.distance_to_point(other.project_point(near)))

    def frame(self, origin: ArrayLike = (0, 0, 0), x_axis: ArrayLike | None = None) -> Floats:
        """A rigid 4x4 matrix whose XY is the plane and whose +Z is the normal.

        Its origin and X axis are the nearest to those given. By default X is the world's X after the least turn.
        """
        if x_axis is None:
            x, y, z = self.normal if self.normal[2] >= 0 else -self.normal
            x_axis = (1 - x * x / (1 + z), -x * y / (1 + z), -x)
        v = unit(cross(self.normal, as_vector(x_axis, "X axis")), "X axis within the plane")
        matrix = np.eye(4)
        matrix[:3] = np.transpose([cross(v, self.normal), v, self.normal, self.project_point(origin)])
        return matrix

    def flatten(self, points: Floats, origin: ArrayLike = (0, 0, 0)) -> Floats:
        """The `(n, 2)` coordinates of points in `frame(origin)`."""
        frame = self.frame(origin)
        return (points - frame[:3, 3]) @ frame[:3, :2]


# In radians. Directions that have been through Blender's float32 differ by a few times 1e-7.
_PARALLEL = 1e-6

"""How a viewport maps the world to its pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..plane import Plane
from ..points import Floats, transform


@dataclass(frozen=True, eq=False)
class Camera:
    """A perspective or orthographic view. Pixels count from its lower left corner."""

    view: Floats
    """From the world to the eye's space, in which it looks down -Z."""
    projection: Floats
    size: tuple[int, int]

    @property
    def is_perspective(self) -> bool:
        return bool(self.projection[3, 2])

    @cached_property
    def to_screen(self) -> Floats:
        """Takes a world point to `(x w, y w, depth, w)`, where `x` and `y` are its pixel."""
        (width, height), (x, y, _, w) = self.size, self.projection @ self.view
        return np.array([(x + w) * width / 2, (y + w) * height / 2, -self.view[2], w])

    @cached_property
    def depth_range(self) -> tuple[float, float]:
        """The nearest and the farthest that is shown."""
        _, _, z, w = np.linalg.solve(self.projection, [[0, 0], [0, 0], [-1, 1], [1, 1]])
        return -z[0] / w[0], -z[1] / w[1]

    def pixel(self, point: Floats) -> Floats | None:
        """Where a world point appears; None if it is behind the eye."""
        x, y, _, w = self.to_screen @ np.r_[point, 1]
        return np.array([x, y]) / w if w > 0 else None

    def depth(self, point: Floats) -> float:
        return float(self.to_screen[2] @ np.r_[point, 1])

    def pixel_size(self, points: Floats) -> Floats:
        """The length that one pixel covers at a point, or at each of several."""
        w = points @ self.to_screen[3, :3] + self.to_screen[3, 3]
        sizes: Floats = np.abs(w) * 2 / (self.projection[0, 0] * self.size[0])
        return sizes

    def point_at(self, pixel: ArrayLike, depth: float) -> Floats:
        """The world point that appears at this pixel, this far away."""
        w = depth if self.is_perspective else 1.0
        wanted = np.r_[np.multiply(pixel, w), depth] - self.to_screen[:3, 3]
        return np.linalg.solve(self.to_screen[:3, :3], wanted)

    def towards_eye(self, point: Floats) -> Floats:
        local = -transform(self.view, point) if self.is_perspective else np.array([0.0, 0.0, 1.0])
        return local @ self.view[:3, :3] / (np.linalg.norm(local) or 1)

    def point_on(self, plane: Plane, pixel: ArrayLike) -> Floats | None:
        """The point of a plane that appears at this pixel, if one does."""
        return plane.intersect_segment(*(self.point_at(pixel, depth) for depth in self.depth_range))

    def walls(self, pixel: ArrayLike, reach: float) -> Floats:
        """Six rows `(x, y, z, constant)`: the planes above which lies what is shown within `reach` of a pixel."""
        (x, y, depth, w), (near, far) = self.to_screen, self.depth_range
        (left, bottom), (right, top) = np.subtract(pixel, reach), np.add(pixel, reach)
        one = np.array([0, 0, 0, 1])
        return np.array(
            [x - left * w, right * w - x, y - bottom * w, top * w - y, depth - near * one, far * one - depth]
        )

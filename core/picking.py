"""The plane that a user means by some picked vertices."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .errors import GeometryError
from .fit import Fit, Method, fit
from .plane import Plane
from .points import Floats, bounds, lengths, spacing, transform

# Picks closer than this share of their spread are unwelded copies of one vertex.
_SAME_PLACE = 1e-5


@dataclass(frozen=True, eq=False)
class Picks:
    groups: Sequence[tuple[Floats, Floats, Floats]]
    """For each mesh: local points, the surface's local normals there (zero for none), and its matrix."""
    clicked: Floats | None = None
    """Local points of the first mesh, in the order in which they were clicked."""

    @cached_property
    def points(self) -> Floats:
        return np.vstack([np.empty((0, 3)), *(transform(matrix, points) for points, _, matrix in self.groups)])

    @cached_property
    def corners(self) -> Floats | None:
        """The world points, if they are in exactly three places."""
        return None if self._three is None else self.points[self._three]

    def plane(self, method: Method = "LEAST_SQUARES") -> Fit:
        """Exact for three places, else fitted. Its normal follows the clicks, else the surface, else points up."""
        if len(self.points) < 3:
            raise GeometryError(f"Too few vertices: select at least three, not {len(self.points)}")
        found = fit(self.points, method, rounding=self._rounding) if self._three is None else self._exact(self._three)
        side = self._clicked_side(found.plane) or self._surface_side(found)
        return found if side >= 0 else Fit(-found.plane, found.inliers, found.center, found.rms, found.flatness)

    @cached_property
    def _three(self) -> list[int] | None:
        found: list[int] = []
        # A few points are nearly always enough to show a fourth place.
        for points in (self.points[:: len(self.points) // 64 + 1], self.points):
            reach = _SAME_PLACE * np.ptp(bounds(self.points), axis=0).max()
            found, left = [], np.arange(len(points))
            while len(left) and len(found) <= 3:
                found.append(int(left[0]))
                left = left[np.abs(points[left] - points[left[0]]).max(1) > reach]
            if len(found) > 3:
                return None
        return [0, 1, 2] if len(self.points) == 3 else found if len(found) == 3 else None

    @cached_property
    def _rounding(self) -> float:
        """How far storage may have put a point off. The coarsest axis is left out: it may be a northing."""
        steps = (np.abs(matrix[:3, :3]) @ spacing(bounds(points), points.dtype) for points, _, matrix in self.groups)
        return float(max(np.median(each) for each in steps))

    def _exact(self, three: list[int]) -> Fit:
        if len(self.groups) == 1:  # In its own type and space, where it is known how finely each axis is stored.
            points, _, matrix = self.groups[0]
            plane = Plane.from_points(*points[three]).transformed(matrix)
        else:
            plane = Plane.from_points(*self.points[three])
            fit(self.points[three], rounding=self._rounding)  # Raises if only rounding keeps them out of line.
        leading = next(component for component in plane.normal[::-1] if abs(component) > 1e-6)
        everything = np.ones(len(self.points), bool)
        return Fit(plane if leading > 0 else -plane, everything, self.points[three].mean(0), 0.0, 0.0)

    def _clicked_side(self, plane: Plane) -> float:
        if self.clicked is None or len(self.clicked) != 3 or self._three is None:
            return 0.0
        a, b, c = transform(self.groups[0][2], self.clicked)
        return float(np.cross(b - a, c - a) @ plane.normal)

    def _surface_side(self, found: Fit) -> float:
        normals = np.vstack([normals @ np.linalg.inv(matrix[:3, :3]) for _, normals, matrix in self.groups])
        sizes = lengths(normals)
        counted = found.inliers & (sizes > 0)
        agreement = float(((normals @ found.plane.normal)[counted] / sizes[counted]).sum())
        return agreement if abs(agreement) > 1e-3 * counted.sum() else 0.0

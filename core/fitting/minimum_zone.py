"""The direction in which a set of points is narrowest.

The differences between the points fill a convex body about the origin, and the set's width is the distance to that
body's nearest facet, whether a face and a vertex or two edges give rise to it. A polytope is grown inside the body,
always at its own nearest facet, until that facet can't be pushed out: then no other direction can be narrower.
"""

import heapq
from math import hypot
from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import GeometryError
from ..points import Floats, cross, unit
from .extremes import Extremes

MAX_STEPS = 10_000
"""Flat sets take tens of steps. Only finely divided round ones, as wide one way as another, take thousands."""

# The polytope's corners are integers on this grid, so coplanar facets can't make it contradict itself.
_GRID = 2.0**60
_PRECISION = 16 * float(np.finfo(np.float64).eps)

_Vector: TypeAlias = tuple[int, int, int]


def narrowest_direction(columns: Floats, axes: Floats) -> Floats:
    """The unit normal of the thinnest slab round `(3, n)` points within ±1 that have these principal axes."""
    extremes = Extremes(columns)
    if extremes.span(axes[2]) @ axes[2] <= _PRECISION:
        return np.array(axes[2])
    first = extremes.span(axes[0])
    second = extremes.span(unit(cross(first, axes[2])))
    normal = _Facet.through(0, 0, 0, (0, 0, 0), _on_grid(first), _on_grid(second)).direction
    third = extremes.span(normal)
    if third @ normal <= _PRECISION:
        return normal

    polytope = _Polytope(*map(_on_grid, (first, second, third)))
    for _ in range(MAX_STEPS):
        facet = polytope.nearest_facet()
        normal = facet.direction
        span = extremes.span(normal)
        if span @ normal <= facet.distance + _PRECISION:
            return normal
        polytope.grow(facet, _on_grid(span))
    raise GeometryError(
        "The points are too round for a minimum zone, being about as wide in thousands of directions; "
        "select a flatter part or fewer points, or use least squares"
    )


def _on_grid(vector: Floats) -> _Vector:
    x, y, z = (vector * _GRID).tolist()
    return int(x), int(y), int(z)


class _Facet(NamedTuple):
    distance: float
    corners: tuple[int, int, int]
    """Counter-clockwise from outside."""
    normal: _Vector
    level: int

    @staticmethod
    def through(i: int, j: int, k: int, a: _Vector, b: _Vector, c: _Vector) -> "_Facet":
        ux, uy, uz, vx, vy, vz = b[0] - a[0], b[1] - a[1], b[2] - a[2], c[0] - a[0], c[1] - a[1], c[2] - a[2]
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        level = x * a[0] + y * a[1] + z * a[2]
        return _Facet(level / hypot(x, y, z) / _GRID, (i, j, k), (x, y, z), level)

    @property
    def direction(self) -> Floats:
        return np.array(self.normal, np.float64) / hypot(*self.normal)

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        i, j, k = self.corners
        return (i, j), (j, k), (k, i)

    def faces(self, point: _Vector) -> bool:
        x, y, z = self.normal
        return x * point[0] + y * point[1] + z * point[2] > self.level


class _Polytope:
    """A convex hull about the origin. Corner `i ^ 1` is opposite corner `i`."""

    def __init__(self, a: _Vector, b: _Vector, c: _Vector) -> None:
        """The octahedron on three right-handed vectors."""
        self._corners: list[_Vector] = []
        self._left_of: dict[tuple[int, int], _Facet] = {}
        self._queue: list[_Facet] = []
        for corner in (a, b, c):
            self._add_opposite_corners(corner)
        for i, j in (0, 2), (2, 1), (1, 3), (3, 0):
            self._add_facet(i, j, 4)
            self._add_facet(j, i, 5)

    def nearest_facet(self) -> _Facet:
        while self._left_of.get(self._queue[0].corners[:2]) is not self._queue[0]:
            heapq.heappop(self._queue)
        return self._queue[0]

    def grow(self, facet: _Facet, point: _Vector) -> None:
        """Take in a point beyond a facet, and its opposite too if the opposite facet is there to start from."""
        corner = self._add_opposite_corners(point)
        self._take_in(corner, facet)
        i, j, _ = facet.corners
        opposite = self._left_of.get((j ^ 1, i ^ 1))
        if opposite and opposite.faces(self._corners[corner + 1]):
            self._take_in(corner + 1, opposite)

    def _add_opposite_corners(self, point: _Vector) -> int:
        self._corners += [point, (-point[0], -point[1], -point[2])]
        return len(self._corners) - 2

    def _add_facet(self, i: int, j: int, k: int) -> None:
        facet = _Facet.through(i, j, k, self._corners[i], self._corners[j], self._corners[k])
        self._left_of[i, j] = self._left_of[j, k] = self._left_of[k, i] = facet
        heapq.heappush(self._queue, facet)

    def _take_in(self, corner: int, start: _Facet) -> None:
        """Replace every facet that faces the corner with a cone from their rim to it."""
        point, rim, pending = self._corners[corner], [], [start]
        for edge in start.edges:
            del self._left_of[edge]
        while pending:
            for i, j in pending.pop().edges:
                neighbour = self._left_of.get((j, i))
                if neighbour and neighbour.faces(point):
                    pending.append(neighbour)
                    for edge in neighbour.edges:
                        del self._left_of[edge]
                elif neighbour:
                    rim.append((i, j))
        for i, j in rim:
            self._add_facet(i, j, corner)

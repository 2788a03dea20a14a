"""What is left of triangles and segments on the upper side of some planes."""

from collections.abc import Sequence

import numpy as np

from .mesh import Mesh
from .plane import Plane
from .points import Floats, Ints
from .triangle import Triangle


def wall_tolerance(mesh: Mesh, triangle: Triangle) -> float:
    """How far outside a triangle's prism a vertex still counts as on its wall: never a visible share of it."""
    size = float(np.ptp(triangle.corners, axis=0).max())
    return min(max(map(mesh.tolerance, triangle.walls())), 1e-5 * size)


def clip_triangles(triangles: Floats, walls: Sequence[Plane], tolerance: float = 0.0) -> tuple[Floats, Ints]:
    """`(n, 3, 3)` triangles cut down to what is on or above every wall, and the triangle that each came from."""
    source = np.arange(len(triangles))
    for wall in walls:
        heights = _heights(triangles, wall, tolerance)
        whole = (heights >= 0).all(1)
        crossing = np.flatnonzero(~whole & (heights > 0).any(1))
        inside = heights[crossing] > 0
        tip_is_inside = inside.sum(1) == 1
        # Turn each triangle so that its first corner is the one that is alone on its side.
        turn = (inside == tip_is_inside[:, None]).argmax(1) + np.arange(3)[:, None]
        (a, b, c), (at_a, at_b, at_c) = triangles[crossing, turn % 3], heights[crossing, turn % 3, None]
        ab, ac = a + (b - a) * at_a / (at_a - at_b), a + (c - a) * at_a / (at_a - at_c)
        parts = [((a, ab, ac), tip_is_inside), ((ab, b, c), ~tip_is_inside), ((ab, c, ac), ~tip_is_inside)]
        triangles = np.vstack([triangles[whole], *(np.stack(corners, 1)[kept] for corners, kept in parts)])
        source = np.concatenate([source[whole], *(source[crossing[kept]] for _, kept in parts)])
    return triangles, source


def share_within(start: Floats, end: Floats, walls: Sequence[Plane], tolerance: float) -> Floats:
    """How much of each segment is on or above every wall: 0 where it only touches, negative where it misses."""
    enter, leave = np.zeros(len(start)), np.ones(len(start))
    for wall in walls:
        a, b = _heights(start, wall, tolerance), _heights(end, wall, tolerance)
        crossing = a / np.where(a == b, 1, a - b)
        enter = np.where(a < 0, np.maximum(enter, np.where(b < 0, 2, crossing)), enter)
        leave = np.where(b < 0, np.minimum(leave, crossing), leave)
    return leave - enter


def _heights(points: Floats, wall: Plane, tolerance: float) -> Floats:
    heights: Floats = wall.distance_to_point(points.reshape(-1, 3)).reshape(points.shape[:-1])
    heights[np.abs(heights) <= tolerance] = 0
    return heights

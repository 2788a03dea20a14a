"""The prism over a 3-D triangle, and how far outside it rounding can put a point that belongs on its surface."""

import numpy as np

from .points import CHUNK, Floats, Mask, cross, dot, spacing, unit

_FLOAT32_EPSILON = 2.0**-23
# In radians: the most that the walls are let lean outwards, where rounded corners leave the normal in doubt.
_MOST_LEAN = 1e-4


def wall_normals(corners: Floats, direction: Floats) -> Floats:
    """The inward unit normal of the wall over each edge, for corners that run counter-clockwise round `direction`."""
    return np.array([unit(cross(direction, edge)) for edge in _edges(corners)])


def inside_prism(
    points: Floats, corners: Floats, normal: Floats, direction: Floats | None, depth: float | None, matrix: Floats
) -> Mask:
    """Which of `(n, 3)` local points are in the prism over world `corners`, given in the type that they came in."""
    exact = corners.astype(np.float64)
    axis = normal if direction is None else direction
    faces = _bounding_faces(exact, normal, axis, depth)
    linear, shift = matrix[:3, :3], matrix[:3, 3]
    local_steps = _point_steps(points, np.linalg.solve(linear, (exact - shift).T).T)
    corner_steps = spacing(corners, corners.dtype)

    def rounding_along(directions: Floats) -> Floats:
        # Each axis counts only as far as it leans this way: a coarse northing says nothing about heights.
        steps: Floats = np.maximum(np.abs(directions @ linear) @ local_steps, np.abs(directions) @ corner_steps)
        return steps

    inward = faces[:, :3]
    faces[:, 3] += rounding_along(inward) + _drift(exact) + 8 * np.abs(inward) @ spacing(exact, exact.dtype)

    # Far along the prism, points are stored more coarsely and a doubtful normal has strayed further.
    lean = _FLOAT32_EPSILON * np.abs(inward @ linear) @ np.abs(np.linalg.solve(linear, axis)) + 1e-14
    if direction is None:
        slopes = inward[:3] / dot(inward[:3], np.roll(exact, 1, 0) - exact)[:, None]
        lean += np.minimum(rounding_along(normal) * np.abs(inward @ slopes.T).sum(1), _MOST_LEAN)

    # Divided by its lean, every face has the same test: `value >= -|travel|`.
    travel = np.append(normal, -normal @ exact[0]) / (normal @ axis)
    return _passes(points, np.vstack([travel, faces / lean[:, None]]) @ matrix)


def _edges(corners: Floats) -> Floats:
    return np.roll(corners, -1, 0) - corners


def _edge_lengths(edges: Floats) -> Floats:
    sizes: Floats = np.hypot.reduce(edges, axis=1)
    return sizes


def _bounding_faces(corners: Floats, normal: Floats, axis: Floats, depth: float | None) -> Floats:
    """Rows of inward unit normal and constant, the three walls first."""
    walls = wall_normals(corners, axis)
    # Widened walls meet far beyond a sharp corner. Only the longest edge can have one, so stop at its two ends.
    longest = int(_edge_lengths(cross(_edges(corners), axis)).argmax())
    along = cross(walls[longest], axis)
    inward = np.array([*walls, along, -along, normal, -normal])
    faces = np.column_stack([inward, -dot(inward, corners[[0, 1, 2, longest, longest - 2, 0, 0]])])
    if depth is None:
        return faces[:5]
    faces[5:, 3] += min(depth, 1e200)  # Leaves room to divide by the lean.
    return faces


def _float32_steps(points: Floats) -> Floats:
    return spacing(points, np.dtype(np.float64)) * 2.0**29


def _point_steps(points: Floats, corners: Floats) -> Floats:
    """For each axis, how coarsely points near these corners are stored."""
    steps = _float32_steps(corners)
    # Float64 points may be float32 ones that were moved, or a survey that is as fine as it looks. Give them
    # float32's steps only while those are small beside the triangle.
    limited = np.minimum(steps, 1e-3 * np.ptp(corners, axis=0).max())
    if points.dtype == np.float32 or (limited == steps).all():
        return steps
    with np.errstate(over="ignore"):
        return steps if (points.astype(np.float32) == points).all() else limited


def _drift(corners: Floats) -> float:
    """An allowance in every direction, since a rotation carries one axis's rounding into the others."""
    edges = _edges(corners)
    sizes = _edge_lengths(edges)
    size = sizes.max()
    width = _edge_lengths(cross(edges, edges[sizes.argmax()] / size)).max()
    return float(min(np.clip(4 * _float32_steps(corners).max(), 1e-6 * size, 1e-5 * size), width / 100))


def _passes(points: Floats, rows: Floats) -> Mask:
    inside = np.empty(len(points), np.bool_)
    homogeneous = np.ones((4, min(len(points), step := CHUNK // 2)))
    for start in range(0, len(points), step):
        chunk = points[start : start + step]
        homogeneous[:3, : len(chunk)] = chunk.T
        values = rows @ homogeneous[:, : len(chunk)]
        inside[start : start + step] = values[1:].min(0) >= -np.abs(values[0])
    return inside

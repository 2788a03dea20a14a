"""Triangles for flat regions with holes, from a library: Blender's own where it is, manifold3d elsewhere."""

from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np

from .indices import next_in_run, owners_of, pair_keys, ranges
from .nesting import winding_numbers
from .points import Floats, Ints

delaunay_2d_cdt: Any
try:
    delaunay_2d_cdt = import_module("mathutils.geometry").delaunay_2d_cdt
except (ImportError, AttributeError):  # PyPI's mathutils lacks it.
    delaunay_2d_cdt = None

# A triangle no taller than this share of its base is three points in line.
_SLIVER = 1e-5


def triangulate(points: Floats, loop_starts: Ints, region_starts: Ints, tolerance: float) -> Ints:
    """Fill regions with `(n, 3)` counter-clockwise triangles that use every point and add none.

    A region is a run of loops: a counter-clockwise outline, then clockwise holes. Where loops cross or points
    coincide, the triangles can leave gaps, which `mend` closes.
    """
    if delaunay_2d_cdt is None:
        return _flip_slivers(points, _fill_by_ear_clipping(points, loop_starts, region_starts, tolerance))
    return _flip_slivers(points, _fill_by_delaunay(points, loop_starts, region_starts))


def fans(starts: Ints) -> Ints:
    """Triangles from each run's first element: right for convex polygons."""
    counts = np.maximum(np.diff(starts) - 2, 0)
    second = ranges(starts[:-1] + 1, counts)
    return np.column_stack([np.repeat(starts[:-1], counts), second, second + 1])


def _fill_by_delaunay(points: Floats, loop_starts: Ints, region_starts: Ints) -> Ints:
    found, following, loop = [np.empty((0, 3), np.intp)], next_in_run(loop_starts), owners_of(loop_starts)
    for first, last in pairwise(region_starts.tolist()):
        start, end = loop_starts[[first, last]]
        local = points[start:end] - points[start]
        local /= np.abs(local).max() or 1
        edges = list(enumerate((following[start:end] - start).tolist()))
        _, _, faces, sources, _, _ = delaunay_2d_cdt(local.tolist(), edges, [], 0, 1e-12)
        source = np.array([start + given[0] if given else -1 for given in sources])
        hull = source[np.array(faces, np.intp).reshape(-1, 3)]
        a, b, c = hull.T
        # A triangle on one loop is inside only if its corners are in the loop's order, as long as no loops cross.
        inside = (loop[a] != loop[b]) | (loop[b] != loop[c]) | ((a < b) ^ (b < c) ^ (c > a))
        if source.min() < 0 or len(source) != len(local) or inside.sum() != len(local) + 2 * (last - first) - 4:
            hull = hull[(hull >= 0).all(1)]
            inside = winding_numbers(local[hull - start].mean(1), local, loop_starts[first : last + 1] - start) > 0
        found.append(hull[inside])
    return np.vstack(found)


def _fill_by_ear_clipping(points: Floats, loop_starts: Ints, region_starts: Ints, tolerance: float) -> Ints:
    import manifold3d

    found = [np.empty((0, 3), np.intp)]
    for first, last in pairwise(region_starts.tolist()):
        starts = loop_starts[first : last + 1].tolist()
        loops = [points[start:end] - points[starts[0]] for start, end in pairwise(starts)]
        found.append(
            np.reshape(manifold3d.triangulate(loops, epsilon=tolerance, allow_convex=False), (-1, 3)) + starts[0]
        )
    return np.vstack(found)


def _flip_slivers(points: Floats, triangles: Ints) -> Ints:
    """Swap the long side of each triangle of three points in line for the other diagonal."""
    for _ in range(64):
        tail, head, apex = triangles.ravel(), triangles[:, [1, 2, 0]].ravel(), triangles[:, [2, 0, 1]].ravel()
        base, rise = points[head] - points[tail], points[apex] - points[tail]
        along, squared = (base * rise).sum(1), (base * base).sum(1)
        flat = np.abs(base[:, 0] * rise[:, 1] - base[:, 1] * rise[:, 0]) <= _SLIVER * squared
        suspects = np.flatnonzero(flat & (along > 0) & (along < squared))
        if not len(suspects):
            break
        sides = dict(zip(pair_keys(tail, head).tolist(), range(len(tail)), strict=True))
        flipped, busy = triangles.copy(), set[int]()
        for side in suspects.tolist():
            a, b, c = int(tail[side]), int(head[side]), int(apex[side])
            twin = sides.get(b << 32 | a)
            if twin is None or side // 3 in busy or twin // 3 in busy:
                continue
            d = int(apex[twin])
            before = min(_plumpness(points, a, b, c), _plumpness(points, b, a, d))
            after = min(_plumpness(points, a, d, c), _plumpness(points, d, b, c))
            if after > max(before, 0) and (c << 32 | d) not in sides:
                flipped[side // 3], flipped[twin // 3] = (a, d, c), (d, b, c)
                busy |= {side // 3, twin // 3}
        if not busy:
            break
        triangles = flipped
    return triangles


def _plumpness(points: Floats, a: int, b: int, c: int) -> float:
    """A triangle's signed height over its longest side, as a share of that side."""
    (ux, uy), (vx, vy) = (points[b] - points[a]).tolist(), (points[c] - points[a]).tolist()
    longest = max(ux * ux + uy * uy, vx * vx + vy * vy, (ux - vx) ** 2 + (uy - vy) ** 2)
    return float((ux * vy - uy * vx) / longest) if longest else 0.0

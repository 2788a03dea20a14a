"""Triangles for flat regions with holes, from a library: Blender's own where it is, manifold3d elsewhere."""

from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np

from .cutting.nesting import nest, signed_areas, winding_numbers
from .indices import cycles, next_in_run, owners_of, pair_keys, pick_runs, ranges
from .points import Floats, Ints

delaunay_2d_cdt: Any
try:
    delaunay_2d_cdt = import_module("mathutils.geometry").delaunay_2d_cdt
except (ImportError, AttributeError):  # PyPI's mathutils lacks it.
    delaunay_2d_cdt = None

# A triangle no taller than this share of its base is three points in line.
_SLIVER = 1e-5
_GRID = 2**24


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
    found = [np.empty((0, 3), np.intp)]
    for first, last in pairwise(region_starts.tolist()):
        start, end = loop_starts[[first, last]]
        local, starts = points[start:end] - points[start], loop_starts[first : last + 1] - start
        # Blender reads float32. An even grid makes points coincide alike wherever they are.
        local = np.round(local / (np.abs(local).max() or 1) * _GRID) / _GRID
        triangles, crossings = _delaunay(local, starts)
        if crossings:
            layers = _layers(local, starts, crossings)
            triangles = np.vstack([triangles[:0], *(rows[_delaunay(local[rows], runs)[0]] for rows, runs in layers)])
            # Right at a crossing, only a flipped triangle could close the gap: leave room round it.
            ends = np.concatenate(crossings)
            triangles = triangles[~np.isin(triangles, [ends, next_in_run(starts)[ends]]).any(1)]
        found.append(start + triangles)
    return np.vstack(found)


def _delaunay(points: Floats, starts: Ints) -> tuple[Ints, list[list[int]]]:
    """One region's triangles, and where it covers itself, the points that each set of crossing edges leave."""
    edges = list(enumerate(next_in_run(starts).tolist()))
    _, pieces, faces, sources, piece_sources, _ = delaunay_2d_cdt(points.tolist(), edges, [], 0, 1e-12)
    source = np.array([given[0] if given else -1 for given in sources], np.intp)
    hull, loop = source[np.array(faces, np.intp).reshape(-1, 3)], owners_of(starts)
    a, b, c = hull.T
    # A triangle on one loop is inside only if its corners are in the loop's order, as long as no loops touch.
    inside = (loop[a] != loop[b]) | (loop[b] != loop[c]) | ((a < b) ^ (b < c) ^ (c > a))
    if source.min() >= 0 and len(source) == len(points) and inside.sum() == len(points) + 2 * len(starts) - 6:
        return hull[inside], []
    crossings: dict[int, set[int]] = {place: set() for place in np.flatnonzero(source < 0).tolist()}
    for ends, given in zip(pieces, piece_sources, strict=True):
        for place in crossings.keys() & ends:
            crossings[place].update(given)
    hull = hull[(hull >= 0).all(1)]
    depth = winding_numbers(points[hull].mean(1), points, starts)
    meetings = [*crossings.values(), *sources, *piece_sources] if (depth > 1).any() else []
    return hull[depth > 0], [sorted(meeting) for meeting in meetings if len(meeting) > 1]


def _layers(points: Floats, starts: Ints, crossings: list[list[int]]) -> Iterator[tuple[Ints, Ints]]:
    """The points and loop starts of the regions that lie on top of each other, once crossing edges swap ends."""
    following = next_in_run(starts)
    for one, other, *_ in crossings:
        following[[one, other]] = following[[other, one]]
    order, starts = cycles(following)
    areas = signed_areas(points[order], starts)
    outline = nest(points[order], starts, areas, np.diff(starts) >= 3, lambda: np.zeros(len(areas), np.intp))
    region = np.where(outline < 0, np.arange(len(areas)), outline)
    in_order = np.argsort(region, kind="stable")
    for loops in np.split(in_order, np.flatnonzero(np.diff(region[in_order])) + 1):
        if areas[region[loops[0]]] > 0:
            rows, runs = pick_runs(starts, loops)
            yield order[rows], runs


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

"""Which flat loops are outlines, and which are holes in them."""

from collections.abc import Callable

import numpy as np

from ..indices import group, next_in_run, owners_of, pair_keys, ranges
from ..points import Floats, Ints, Mask, lengths
from ..proximity import stab

# Rays run at this slant, so that a row of holes does not line up behind one ray.
_SLANT = np.array([[np.cos(0.4), -np.sin(0.4)], [np.sin(0.4), np.cos(0.4)]])


def signed_areas(points: Floats, starts: Ints) -> Floats:
    """Each loop's area, positive if it runs counter-clockwise."""
    loop = owners_of(starts)
    x, y = (points - points.take(starts[loop], axis=0)).T
    following = next_in_run(starts)
    return np.bincount(loop, x * y[following] - y * x[following]) / 2


def loops_around(probes: Floats, points: Floats, starts: Ints) -> tuple[Ints, Ints]:
    """Every probe and loop where the loop winds round the probe, as two arrays of indices."""
    probe, loop, direction = _ray_crossings(probes, points, starts)
    pair, samples = group(pair_keys(probe, loop))
    around = samples[np.bincount(pair, direction) != 0]
    return probe[around], loop[around]


def winding_numbers(probes: Floats, points: Floats, starts: Ints) -> Ints:
    """How often the loops together run counter-clockwise round each probe."""
    probe, _, direction = _ray_crossings(probes, points, starts)
    return np.bincount(probe, direction, len(probes)).astype(np.intp)


def _ray_crossings(probes: Floats, points: Floats, starts: Ints) -> Ints:
    """Rows of probe, loop and direction, with a column for each edge that a ray from a probe crosses."""
    (x, y), (probe_x, probe_y) = (points @ _SLANT).T, (probes @ _SLANT).T
    following, loop = next_in_run(starts), owners_of(starts)
    left, right = np.minimum.reduceat(x, starts[:-1])[loop], np.maximum.reduceat(x, starts[:-1])[loop]
    # A ray is tried only on the loops that reach its strip. The strips, as wide as a typical loop, are put end to end.
    width, height = max(float((right - left).mean()), np.ptp(x) / len(x)) or 1.0, 2 * np.ptp(y)
    first, last, probe_strip = (np.floor((each - x.min()) / width).astype(np.intp) for each in (left, right, probe_x))
    shift, edges = height * ranges(first, last - first + 1), np.repeat(np.arange(len(x)), last - first + 1)
    low, high = np.minimum(y, y[following])[edges] + shift, np.maximum(y, y[following])[edges] + shift
    crossings = []
    for level, row in stab(np.clip(probe_y, y.min() - height / 4, y.max()) + height * probe_strip, low, high):
        edge = edges[row]
        within = np.flatnonzero((left[edge] <= probe_x[level]) & (probe_x[level] <= right[edge]))
        probe, a = level[within], edge[within]
        b = following[a]
        ahead = x[a] + (x[b] - x[a]) * (probe_y[probe] - y[a]) / (y[b] - y[a]) > probe_x[probe]
        crossings.append(np.array([probe, loop[a], np.where(y[b] > y[a], 1, -1)])[:, ahead])
    return np.hstack(crossings)


def nest(points: Floats, starts: Ints, areas: Floats, usable: Mask, bodies: Callable[[], Ints]) -> Ints:
    """For each loop, the loop that it is a hole in, or -1.

    A hole runs against the loops round it, so an inside-out body nests like any other. Where bodies overlap,
    a hole belongs to its own; `bodies` gives each loop's, and is called only then.
    """
    outline, signs = np.full(len(areas), -1), np.sign(areas) * usable
    if not (signs > 0).any() or not (signs < 0).any():
        return outline
    inner, outer = loops_around(_points_inside(points, starts, signs), points, starts)
    larger = (np.abs(areas[outer]) > np.abs(areas[inner]) * (1 + 1e-9)) & usable[outer]
    inner, outer = inner[larger], outer[larger]
    depth = np.bincount(inner, signs[outer], len(areas)) * signs
    is_hole = depth < 0
    possible = is_hole[inner] & ~is_hole[outer] & (signs[inner] != signs[outer])
    inner, outer = inner[possible], outer[possible]

    reach = np.maximum.reduceat(np.hstack([points, -points]), starts[:-1])
    boxed = (reach[inner] <= reach[outer] + 1e-5 * np.sqrt(np.abs(areas[outer, None]))).all(1)
    related = np.zeros(len(inner), bool)
    if (depth < -1).any() or not boxed.all():
        body = bodies()
        related = body[inner] == body[outer]
    order = np.lexsort((-np.abs(areas[outer]), boxed, related))
    order = order[(boxed | related)[order]]
    outline[inner[order]] = outer[order]  # The best is written last.
    return outline


def _points_inside(points: Floats, starts: Ints, signs: Floats) -> Floats:
    """For each loop, a point just inside the middle of its longest edge."""
    steps, loop = points.take(next_in_run(starts), axis=0) - points, owners_of(starts)
    # Edges that are equal but for rounding go by number.
    length, longest = lengths(steps).astype(np.float32), starts[:-1].copy()
    candidates = np.flatnonzero(length == np.maximum.reduceat(length, starts[:-1])[loop])
    longest[loop[candidates]] = candidates
    inside: Floats = points[longest] + steps[longest] / 2 + steps[longest][:, ::-1] * (-1e-5, 1e-5) * signs[:, None]
    return inside

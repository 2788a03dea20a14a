"""The faces that close a rim."""

from typing import Literal, TypeAlias

import numpy as np

from ..indices import (
    edge_keys,
    group,
    inverse,
    next_in_run,
    owners_of,
    pair_keys,
    pick_runs,
    rank_in_group,
    reverse_runs,
    starts_of,
)
from ..points import Floats, Ints, Mask, lengths
from ..triangulation import triangulate
from .mending import mend
from .ngons import join_triangles
from .rim import Rim

Fill: TypeAlias = Literal["NGONS", "TRIANGLES"]


def caps(rim: Rim, loops: Mask, vertex: Ints, taken: Ints, fill: Fill) -> tuple[Ints, Ints]:
    """The faces that close these loops, as runs of the rim's steps and their starts.

    `vertex` is each step's, and `taken` has the `edge_keys` of the edges that the half has on the plane.
    """
    region = rim.region[rim.loop]
    edge, _ = group(edge_keys(vertex, vertex[rim.next]))
    is_repeated = (rank_in_group(pair_keys(region, vertex)) > 0) | (np.bincount(edge, loops[rim.loop]) > 1)[edge]
    divided = (rim.outline >= 0) | rim.any_step(is_repeated)
    if fill == "TRIANGLES":
        divided |= np.diff(rim.starts) > 3
    divided = rim.whole_regions(divided) & loops
    steps, starts = pick_runs(rim.starts, np.flatnonzero(loops & ~divided))
    if divided.any():
        more, more_starts = _divide(rim, np.flatnonzero(divided), vertex, taken, fill)
        steps, starts = np.r_[steps, more], np.r_[starts, starts[-1] + more_starts[1:]]
    # A cap runs against the faces round it, whichever way those are wound.
    is_backward = np.bincount(region, rim.against - 0.5, rim.count) < 0
    return steps[reverse_runs(starts, is_backward[region[steps[starts[:-1]]]])], starts


def _divide(rim: Rim, loops: Ints, vertex: Ints, taken: Ints, fill: Fill) -> tuple[Ints, Ints]:
    loops = loops[np.lexsort((rim.outline[loops], rim.region[loops]))]
    steps, loop_starts = pick_runs(rim.starts, loops)
    region_starts = np.r_[np.flatnonzero(rim.outline[loops] < 0), len(loops)]
    points, tolerance = _untouching(rim)[steps], rim.band.levels.tolerance / 4
    points[rim.areas[rim.region[rim.loop[steps]]] < 0, 0] *= -1
    triangles = triangulate(points, loop_starts, region_starts, tolerance)
    sound, added, polygons = mend(points, triangles, next_in_run(loop_starts), vertex[steps], taken, tolerance)
    triangles = np.vstack([sound, added])
    if fill == "TRIANGLES" or not len(triangles):
        corners, sizes = triangles.ravel(), np.full(len(triangles), 3)
    else:
        loop = owners_of(loop_starts)
        region = region_starts[owners_of(region_starts)][loop]
        mended = np.concatenate([added.ravel(), *polygons])
        corners, starts = join_triangles(points, triangles, loop, region, vertex[steps], mended)
        sizes = np.diff(starts)
    all_sizes = np.r_[sizes, np.array([len(polygon) for polygon in polygons], np.intp)]
    return steps[np.concatenate([corners, *polygons])], starts_of(all_sizes)


def _untouching(rim: Rim) -> Floats:
    """The rim's points, drawn a hair inwards where a region touches itself, so that none coincide."""
    region = rim.region[rim.loop]
    place, _ = group(pair_keys(region, rim.node))
    shared = np.flatnonzero(np.bincount(place)[place] > 1)
    points = rim.points.copy()
    if len(shared):
        ahead, behind = points[rim.next[shared]] - points[shared], points[inverse(rim.next)[shared]] - points[shared]
        start, inward = np.arctan2(ahead[:, 1], ahead[:, 0]), np.sign(rim.areas[region[shared]])
        middle = start + inward * ((np.arctan2(behind[:, 1], behind[:, 0]) - start) * inward % (2 * np.pi)) / 2
        hair = np.minimum(rim.band.levels.tolerance, np.minimum(lengths(ahead), lengths(behind)) / 8)
        points[shared] += np.column_stack([np.cos(middle), np.sin(middle)]) * hair[:, None]
    return points

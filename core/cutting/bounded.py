"""Which of a plane's loops a bounded cut takes: those that a selection or a triangle touches."""

from typing import TypeAlias

import numpy as np

from ..clipping import share_within
from ..indices import components, mask_of
from ..points import Floats, Mask, transform
from ..proximity import close_pairs
from ..triangle import Triangle
from .cut import Cut
from .levels import ABOVE, BELOW
from .nesting import loops_around

Within: TypeAlias = Mask | Triangle
"""Selected vertices, or the prism over a triangle in world space."""


def nodes_within(cut: Cut, within: Within) -> Mask:
    band, traces, mesh = cut.band, cut.traces, cut.mesh
    if not isinstance(within, Triangle):
        return _whole_loops(cut, within[band.ends].any(1))
    points, walls = transform(mesh.matrix, band.points), within.walls()
    tolerance = max(map(mesh.tolerance, walls))
    touched = share_within(points, points, walls, tolerance) >= 0
    touched[traces.tail[share_within(points[traces.tail], points[traces.head], walls, tolerance) >= 0]] = True

    # A triangle that lies wholly inside a section touches none of its loops, but means that section.
    rim, plane = cut.rim(BELOW), band.levels.plane
    if rim.count:
        on_plane = plane.transformed(mesh.matrix).project_point(within.corners.mean(0))
        centre = transform(np.linalg.inv(mesh.matrix), on_plane[None])
        _, around = loops_around(plane.flatten(centre, mesh.box.mean(0)), rim.points, rim.starts)
        is_solid = rim.encloses & (np.bincount(rim.region[around], minlength=rim.count) == 1)
        touched[rim.node[is_solid[rim.loop]]] = True
    return _whole_loops(cut, touched)


def nodes_near(cut: Cut, seeds: Floats) -> Mask:
    """The nodes of every loop that passes through one of these local points."""
    near, _ = close_pairs(cut.band.points, seeds, 2 * cut.levels.tolerance)
    return _whole_loops(cut, mask_of(near, len(cut.band.points)))


def _whole_loops(cut: Cut, touched: Mask) -> Mask:
    """Spread from the touched nodes along their loops, and between outlines and their holes."""
    traces, count = cut.traces, len(touched)
    a, b = [traces.tail, np.arange(count)], [traces.head, traces.stand_in]
    for rim in (cut.rim(ABOVE), cut.rim(BELOW)):
        steps = np.flatnonzero(rim.encloses[rim.loop])
        a.append(rim.node[steps])
        b.append(rim.node[rim.starts[rim.region[rim.loop[steps]]]])
    cluster = components(np.concatenate(a), np.concatenate(b), count)
    parts_something = traces.nodes_between_halves() | ~cut.band.is_vertex
    chosen: Mask = (mask_of(cluster[touched], count) & mask_of(cluster[parts_something], count))[cluster]
    return chosen

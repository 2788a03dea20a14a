"""Values for a part's new elements where a plain blend would be wrong: rotations, and the caps' UVs."""

import numpy as np

from .cutting.nesting import signed_areas
from .indices import pick_runs
from .part import Origin, Part
from .plane import Plane
from .points import Floats, Ints, bounds, lengths


def carry_rotations(origin: Origin, quaternions: Floats) -> Floats:
    """A quaternion and its negative are one rotation, so each is turned to agree with the first before blending."""
    carried, ends = origin.carry(quaternions), quaternions[origin.sources]
    ends *= np.where((ends * ends[:, :1]).sum(2, keepdims=True) < 0, -1, 1)
    blended = origin.blend(ends)
    blended[~blended.any(1), 0] = 1
    carried[len(origin.kept) :] = blended / lengths(blended)[:, None]
    return carried


def unwrap_caps(part: Part, plane: Plane) -> tuple[Ints, Floats]:
    """The caps' corners and their UVs: true to shape, as seen from outside, and scaled into the unit square."""
    corners, starts = pick_runs(part.starts, np.flatnonzero(part.caps))
    points = part.world_vertices(part.corners[corners])
    flat = plane.flatten(points, points[0])
    box = bounds(flat)
    flat = (flat - box.mean(0)) / (np.ptp(box, axis=0).max() or 1)
    flat[:, 0] *= np.where(signed_areas(flat, starts) < 0, -1, 1).repeat(np.diff(starts))
    return corners, flat + 0.5

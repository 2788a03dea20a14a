"""The rectangle that stands for an endless plane."""

from itertools import product

import numpy as np

from ..points import Floats, bounds

_MARGIN = 0.1
_MOST_POINTS = 50_000
_DIRECTIONS = np.array(list(product((-1, 0, 1), repeat=3)), np.float64)


def outermost(points: Floats) -> Floats:
    """A few of the points that span nearly as much as they all do, in any direction."""
    sample = points[:: len(points) // _MOST_POINTS + 1]
    chosen: Floats = sample[(_DIRECTIONS @ sample.T).argmax(1)] if len(sample) else sample
    return chosen


def sheet_under(frame: Floats, points: Floats) -> Floats:
    """Four counter-clockwise corners in a rigid frame's XY, round its origin and the feet of these world points."""
    feet = np.vstack([(points - frame[:3, 3]) @ frame[:3, :2], (0, 0)])
    low, high = bounds(feet)
    margin = _MARGIN * (high - low).max()
    (left, bottom), (right, top) = low - margin, high + margin
    corners: Floats = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]) @ frame[:3, :2].T
    return corners + frame[:3, 3]

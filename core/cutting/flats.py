"""Which way the faces that lie on the plane look, even those that are too thin to tell."""

import numpy as np

from ..indices import components, sums_by
from ..points import Floats, Ints, Mask


def is_thin(areas: Floats, perimeters: Floats, tolerance: float) -> Mask:
    """Whether shapes are no wider than the tolerance."""
    thin: Mask = 4 * np.abs(areas) <= tolerance * perimeters
    return thin


def settle(
    rises: Floats, unsure: Mask, polygon: Ints, twin: Ints, lengths: Floats, halves: Ints, tolerance: float
) -> Floats:
    """`rises` again, once the unsure polygons go together in patches, and thin patches with their neighbours.

    A polygon's rise is its area, positive if it belongs above. The other arrays describe the half-edges on the plane.
    """
    count = len(rises)
    is_inner = unsure[polygon] & (twin >= 0) & unsure[polygon[twin]]
    patch = components(polygon[is_inner], polygon[twin[is_inner]], count)
    border = np.flatnonzero(unsure[polygon] & ~is_inner)
    owner, length = patch[polygon[border]], lengths[border]
    # A sliver goes with its long side, so that the rim runs through its tip and not past it.
    pull = sums_by(owner, length**2 * halves[twin[border]] * (twin[border] >= 0), count)
    area = sums_by(patch, rises, count)
    settled = np.where(is_thin(area, sums_by(owner, length, count), tolerance) & (pull != 0), pull, area)
    return np.where(unsure, settled[patch], rises)

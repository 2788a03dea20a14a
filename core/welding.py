"""Read faces that were split at seams, or never joined, as one surface."""

from typing import NamedTuple

import numpy as np

from .indices import gather, group, pair_keys, unbalanced
from .mesh import Mesh
from .points import Ints, Mask
from .proximity import coincident


class Welded(NamedTuple):
    stand_in: Ints
    """For each vertex, the one that it is welded to."""
    tail: Ints
    """The stand-in at each corner."""
    head: Ints
    """The stand-in at the next corner of the same face."""
    on_border: Mask
    """The stand-ins that are still on a border."""


def weld(mesh: Mesh, tolerance: float, labels: Ints | None = None) -> Welded:
    """Join the border vertices that coincide, then those within the tolerance, but never two with different labels."""
    count = len(mesh.vertices)
    stand_in, tail, head = np.arange(count, dtype=mesh.corners.dtype), mesh.corners, mesh.next_vertices()
    on_border = unbalanced(tail, head, count)
    for radius in (0.0, tolerance):
        if not len(loose := np.flatnonzero(on_border)):
            break
        leaders = coincident(mesh.vertices.take(loose, axis=0), radius)
        if labels is not None:
            numbers, samples = group(pair_keys(labels[loose], leaders))
            leaders = samples[numbers]
        if (leaders != np.arange(len(loose))).any():
            step = np.arange(count, dtype=stand_in.dtype)
            step[loose] = loose[leaders]
            stand_in, tail, head = (gather(step, each) for each in (stand_in, tail, head))
            on_border = unbalanced(tail, head, count)
    return Welded(stand_in, tail, head, on_border)

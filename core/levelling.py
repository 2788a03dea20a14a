"""Rigid moves that lay a plane, or pieces, on the floor."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Mesh
from .plane import Plane
from .points import Floats, bounds, transform


def levelling(plane: Plane, pivot: ArrayLike = (0, 0, 0)) -> Floats:
    """The rigid 4x4 matrix that lays the plane on the world's XY, normal up, by the least turn about the pivot."""
    x, y, _ = plane.normal
    hinge = (y, -x, 0) if np.hypot(x, y) > 1e-12 else (1, 0, 0)
    frame, level = plane.frame(pivot, hinge), Plane((0, 0, 1)).frame(x_axis=hinge)
    level[:2, 3] = frame[:2, 3]
    moved: Floats = level @ np.linalg.inv(frame)
    return moved


def lay_in_a_row(pieces: Sequence[Mesh], plane: Plane) -> list[Floats]:
    """For each piece, the rigid matrix that stands it on its end at the plane, beside the one before."""
    moves, end, gap = [], None, 0.0
    for mesh in pieces:
        heights = mesh.distances(plane)
        lowest, highest = float(heights.min()), float(heights.max())
        base = plane.offset(lowest) if lowest + highest > 0 else -plane.offset(highest)
        move = levelling(base, transform(mesh.matrix, mesh.box.mean(0)))
        low, high = bounds(transform(move @ mesh.matrix, mesh.vertices))
        if end is not None:
            shift = end - (low[0] - gap, (low[1] + high[1]) / 2)
            move[:2, 3], low[:2], high[:2] = move[:2, 3] + shift, low[:2] + shift, high[:2] + shift
        end, gap = np.array([high[0], (low[1] + high[1]) / 2]), float((high - low)[:2].max()) / 10
        moves.append(move)
    return moves

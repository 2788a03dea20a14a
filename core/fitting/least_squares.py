"""The axes along which points spread most and least."""

from typing import NamedTuple

import numpy as np

from ..points import CHUNK, Floats


class PrincipalAxes(NamedTuple):
    centroid: Floats
    axes: Floats
    """Unit rows, from the widest spread to the narrowest. The last is the least-squares normal."""
    spreads: Floats
    """The RMS distance from the centroid along each axis."""


def principal_axes(columns: Floats) -> PrincipalAxes:
    """For `(3, n)` points. Goes by QR, since a covariance matrix squares away the width of a thin strip."""
    count = columns.shape[1]
    factors: list[Floats] = [np.zeros((4, 4))]
    # Short blocks stay in the cache, and keep LAPACK from starting threads.
    for start in range(0, count, step := CHUNK // 8):
        block = np.ones((4, min(step, count - start)))
        block[1:] = columns[:, start : start + step] - columns[:, :1]
        factors.append(_triangular_factor(block.T))
    # The column of ones takes up the mean, and leaves the factor of the centred points.
    factor = _triangular_factor(np.vstack(factors))
    _, sizes, axes = np.linalg.svd(factor[1:, 1:])
    return PrincipalAxes(columns[:, 0] + factor[0, 1:] / factor[0, 0], axes, sizes / np.sqrt(count))


def _triangular_factor(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.qr(matrix, mode="r"))

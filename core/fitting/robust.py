"""The dominant plane among clutter, found with no threshold given.

Planes through sampled triples are ranked by how unlikely it is that so many points lie so near them by chance. The
best is refitted, and its thickness is taken from its own points. That slab may be a whole low scene, so the search is
repeated inside it for as long as it finds a much thinner one. Points are `(3, n)` columns throughout.
"""

from math import comb, log
from typing import NamedTuple

import numpy as np

from ..points import Floats, Ints, Mask, cross, dot, lengths
from .least_squares import principal_axes

_SAMPLE = 8192
# Enough to draw three points of a plane that holds an eighth of the points, in all but one scene in 3,000.
_TRIALS = 4096
_SCREENING_SAMPLE = 256
_FINALISTS = 12
# The slabs tried, as shares of the scene's depth. With thinner ones, a small exact face would beat a large rough one.
_SHARES = 0.5 ** np.arange(2, 9)
# Three standard deviations of normal noise, in median absolute distances.
_CUTOFF = 3 * 1.4826


class _Slab(NamedTuple):
    normal: Floats
    point: Floats
    half_width: float

    def heights(self, columns: Floats) -> Floats:
        heights: Floats = self.normal @ columns - self.normal @ self.point
        return heights

    def holds(self, columns: Floats) -> Mask:
        return np.abs(self.heights(columns)) <= self.half_width

    def refitted(self, columns: Floats) -> "_Slab":
        held = columns.compress(self.holds(columns), axis=1)
        if held.shape[1] < 3:
            return self
        centroid, axes, _ = principal_axes(held)
        return _Slab(axes[2], centroid, self.half_width)


def dominant_plane_inliers(columns: Floats, steps: Floats) -> Mask:
    """Which points lie on the dominant plane; all, where none stands out. `steps` is each axis's rounding."""
    # Unlike a Generator's methods, the raw stream is the same in every version of NumPy.
    random = np.random.PCG64(0)
    sample = members = _distinct_sample(columns, random)
    depth = float(np.median(lengths(sample.T - np.median(sample, axis=1))))
    found = None
    while candidate := _most_unlikely_slab(members, depth, random):
        candidate, is_exact = _settle(candidate, sample, steps)
        held = sample.compress(candidate.holds(sample), axis=1)
        if held.shape[1] < 4 or (found and _is_layer_of_noise(candidate, members)):
            break
        new_depth = 2 * float(np.median(np.abs(candidate.heights(held))))
        if new_depth >= 0.7 * depth:
            break
        found, members, depth = candidate, held, new_depth
        if is_exact or not depth:
            break
    return found.holds(columns) if found else np.ones(columns.shape[1], np.bool_)


def _indices(random: np.random.PCG64, below: int, count: int) -> Ints:
    return (np.asarray(random.random_raw(count)) % np.uint64(below)).astype(np.intp)


def _distinct(columns: Floats) -> Floats:
    ordered = columns.take(np.lexsort(columns), axis=1)
    distinct: Floats = ordered.compress(np.append(True, np.diff(ordered).any(0)), axis=1)
    return distinct


def _distinct_sample(columns: Floats, random: np.random.PCG64) -> Floats:
    """Copies of a point count once, or any plane through it would seem well supported."""

    def sample_of(source: Floats) -> Floats:
        count = source.shape[1]
        return source.take(_indices(random, count, _SAMPLE), axis=1) if count > _SAMPLE else source

    sample = _distinct(sample_of(columns))
    if sample.shape[1] < _SAMPLE // 8 < columns.shape[1]:
        sample = _distinct(sample_of(_distinct(columns)))
    return sample


def _most_unlikely_slab(columns: Floats, depth: float, random: np.random.PCG64) -> _Slab | None:
    count = columns.shape[1]
    if count < 5:
        return None
    a, b, c = columns.T[_indices(random, count, 3 * _TRIALS).reshape(3, -1)]
    normals = cross(b - a, c - a)
    sizes = lengths(normals)
    usable = sizes > 1e-14 * lengths(b - a) * lengths(c - a)
    _, axes, spreads = principal_axes(columns)
    if spreads[2] < 0.1 * spreads[1]:
        # In a thin sheet, an upright plane is a row of a grid or a scan line.
        usable &= np.abs(normals @ axes[2]) > 0.8 * sizes
    if not usable.any():
        return None
    normals, anchors = normals[usable] / sizes[usable, None], a[usable]

    few = columns.take(_indices(random, count, _SCREENING_SAMPLE), axis=1) if count > _SCREENING_SAMPLE else columns
    surprise = _surprise(normals, anchors, few, depth)
    finalists = [
        _Slab(normals[i], anchors[i], 2 * depth * _SHARES[surprise[i].argmax()]).refitted(columns).refitted(columns)
        for i in np.argsort(-surprise.max(1), kind="stable")[:_FINALISTS]
    ]
    normals, anchors = np.array([slab.normal for slab in finalists]), np.array([slab.point for slab in finalists])
    surprise = _surprise(normals, anchors, columns, depth)
    best, share = divmod(int(surprise.argmax()), len(_SHARES))
    # Among many trials, one is bound to look a little unlikely.
    if surprise.max() < log(min(_TRIALS, comb(count, 3))) + 1.5:
        return None
    return finalists[best]._replace(half_width=depth * _SHARES[share])


def _surprise(normals: Floats, anchors: Floats, columns: Floats, depth: float) -> Floats:
    """For each plane and each slab about it, the log-likelihood ratio against points spread evenly through `depth`."""
    levels = dot(normals, anchors)
    counts = np.empty((len(normals), len(_SHARES)))
    for start in range(0, len(normals), step := 128):
        distances = np.abs(normals[start : start + step] @ columns - levels[start : start + step, None])
        for index, share in enumerate(_SHARES):
            counts[start : start + step, index] = (distances <= share * depth).sum(1, dtype=np.uint16)
    # Any plane can pass through three points.
    free = columns.shape[1] - 3
    held = np.clip((counts - 3) / free, _SHARES, 1 - 1e-12)
    ratio: Floats = free * (held * np.log(held / _SHARES) + (1 - held) * np.log((1 - held) / (1 - _SHARES)))
    return ratio


def _settle(slab: _Slab, columns: Floats, steps: Floats) -> tuple[_Slab, bool]:
    """Refit, and resize to the noise of the points held, until they stay the same. Says if that noise is rounding."""
    held, is_exact = slab.holds(columns), False
    for _ in range(40):
        count = int(held.sum())
        if count < 4:
            break
        inliers = columns.compress(held, axis=1)
        centroid, axes, spreads = principal_axes(inliers)
        # A fit to few points is closer to them than their noise is.
        noise = _CUTOFF * (1 + 8 / (count - 3)) * np.median(np.abs(axes[2] @ inliers - axes[2] @ centroid))
        rounding = np.abs(axes[2]) @ steps + 1e-6 * spreads[1]
        slab, is_exact = _Slab(axes[2], centroid, float(max(noise, rounding))), bool(noise <= rounding)
        held, before = slab.holds(columns), held
        if np.array_equal(held, before):
            break
    return slab, is_exact


def _is_layer_of_noise(slab: _Slab, columns: Floats) -> bool:
    """Whether the slab is in the midst of a very thin sheet, as when a scanner rounds heights to a few values."""
    spreads = principal_axes(columns).spreads
    heights = slab.heights(columns)
    fewer, more = sorted([int((heights > slab.half_width).sum()), int((heights < -slab.half_width).sum())])
    return bool(spreads[2] < 0.01 * spreads[1]) and 4 * fewer > more

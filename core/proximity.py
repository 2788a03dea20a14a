"""Which points coincide, lie near each other or lie in intervals, without comparing all pairs."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from .indices import NO_INDICES, components, group, mask_of, ranges
from .points import Floats, Ints, lengths

_PAIRS_AT_ONCE = 1 << 20
_PRIMES = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


def stab(values: Floats | Ints, low: Floats | Ints, high: Floats | Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every (value, interval) with `low <= value < high`, as indices, in batches of bounded size."""
    order = np.argsort(values)
    first = np.searchsorted(values[order], low)
    counts = np.searchsorted(values[order], high) - first
    hit = np.flatnonzero(counts > 0)
    batch = np.cumsum(counts[hit]) // _PAIRS_AT_ONCE
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(batch)) + 1), len(hit)]):
        intervals = hit[start:end]
        yield order[ranges(first[intervals], counts[intervals])], np.repeat(intervals, counts[intervals])


def close_pairs(a: Floats, b: Floats, radius: float) -> tuple[Ints, Ints]:
    """The indices of every point of `a` and point of `b` that are no more than `radius` apart."""
    if not len(a) or not len(b):
        return NO_INDICES, NO_INDICES
    a, b = a - a[0].astype(np.float64), b - a[0].astype(np.float64)
    cells = _hash_rows(np.floor(a / (2 * radius)))
    lowest = np.floor(b / (2 * radius) - 0.5)
    shifts = np.array(list(product((0.0, 1.0), repeat=a.shape[1])))
    around = _hash_rows((lowest + shifts[:, None]).reshape(-1, a.shape[1]))
    found = []
    # Most cells round a point are empty, which a small table tells much sooner than a search.
    size = 1 << (16 * len(a)).bit_length()
    likely = np.flatnonzero(mask_of(cells >> 8 & size - 1, size)[around >> 8 & size - 1])
    likely = likely[np.argsort(around[likely])]
    for in_a, in_likely in stab(cells, around[likely], around[likely] + 1):
        in_b = likely[in_likely] % len(b)
        found.append(np.array([in_a, in_b])[:, lengths(a[in_a] - b[in_b]) <= radius])
    in_a, in_b = np.hstack(found)
    return in_a, in_b


def coincident(points: Floats, radius: float = 0.0) -> Ints:
    """For each point, the one that stands for all that equal it or are chained to it by steps of `radius`."""
    numbers, samples = group(_hash_rows(points))
    if radius:
        cluster, leaders = group(components(*close_pairs(points[samples], points[samples], radius), len(samples)))
        samples = samples[leaders[cluster]]
    return samples[numbers]


def _hash_rows(rows: Floats) -> Ints:
    hashes = np.zeros(len(rows), np.uint64)
    for column, prime in zip(rows.T, _PRIMES, strict=False):
        hashes ^= np.add(column, 0.0, dtype=np.float64).view(np.uint64)  # Adding zero turns -0.0 into 0.0.
        for _ in range(2):
            hashes ^= hashes >> np.uint64(32)
            hashes *= prime
    return (hashes >> np.uint64(1)).view(np.int64)

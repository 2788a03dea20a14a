"""The one way of chaining directed segments into loops."""

from collections import defaultdict

import numpy as np

from ..indices import mask_of
from ..points import Floats, Ints, Mask, lengths
from ..proximity import close_pairs

# In radians. A segment that turns back along the one before is taken last, however it was rounded.
_U_TURN = 1e-4


def link(points: Floats, tail: Ints, head: Ints) -> Ints:
    """Each segment's successor, or -1. Where loops meet, each keeps to the inside on its left."""
    leaving = np.full(len(points), -1)
    leaving[tail] = np.arange(len(tail))
    successor = leaving[head]
    crowded = (np.bincount(tail, minlength=len(points)) > 1) | (np.bincount(head, minlength=len(points)) > 1)
    if not crowded.any():
        return successor
    arriving, departing = np.flatnonzero(crowded[head]), np.flatnonzero(crowded[tail])
    successor[arriving] = -1
    x, y = np.vstack(
        [points[tail[arriving]] - points[head[arriving]], points[head[departing]] - points[tail[departing]]]
    ).T
    is_arrival = np.arange(len(x)) < len(arriving)
    angle = (np.arctan2(y, x) - _U_TURN * is_arrival) % (2 * np.pi)
    node, segment = np.r_[head[arriving], tail[departing]], np.r_[arriving, departing]
    order = np.lexsort((-angle, node))
    # Clockwise round a node, an arrival opens a wedge of inside and a departure closes it, like brackets.
    opened, early = defaultdict[int, list[int]](list), []
    for at, this, arrives in zip(
        node[order].tolist(), segment[order].tolist(), is_arrival[order].tolist(), strict=True
    ):
        if arrives:
            opened[at].append(this)
        elif opened[at]:
            successor[opened[at].pop()] = this
        else:
            early.append((at, this))
    for at, this in early:
        if opened[at]:
            successor[opened[at].pop()] = this
    return successor


def span_gaps(points: Floats, tail: Ints, head: Ints, successor: Ints, tolerance: float) -> tuple[Ints, Ints]:
    """Pair each segment that ends a chain with one that begins a chain, the nearest pairs first."""
    ends = np.flatnonzero(successor < 0)
    beginnings = np.flatnonzero(~mask_of(successor[successor >= 0], len(successor)))
    partner, taken = np.full(len(ends), -1), np.zeros(len(ends), bool)
    radius = max(tolerance, 1e-300)
    while (partner < 0).any():
        free_ends, free_beginnings = np.flatnonzero(partner < 0), np.flatnonzero(~taken)
        a, b = points[head[ends[free_ends]]], points[tail[beginnings[free_beginnings]]]
        in_a, in_b = close_pairs(a, b, radius) if len(a) > 32 else np.indices((len(a), len(b))).reshape(2, -1)
        # Gaps that are equal but for rounding go by number.
        order = np.lexsort((in_b, in_a, lengths(a[in_a] - b[in_b]).astype(np.float32)))
        for end, beginning in zip(free_ends[in_a[order]].tolist(), free_beginnings[in_b[order]].tolist(), strict=True):
            if partner[end] < 0 and not taken[beginning]:
                partner[end], taken[beginning] = beginning, True
        radius *= 4
    return ends, beginnings[partner]


def dangling(tail: Ints, head: Ints, optional: Mask) -> Mask:
    """The optional segments, given in both directions, that lead to a dead end."""
    degree = np.bincount(np.r_[tail, head]).tolist()
    neighbours = defaultdict[int, set[int]](set)
    for a, b in zip(tail[optional].tolist(), head[optional].tolist(), strict=True):
        neighbours[a].add(b)
    tips, dead = list(neighbours), []
    while tips:
        tip = tips.pop()
        if degree[tip] == 2 and neighbours[tip]:
            stem = neighbours[tip].pop()
            neighbours[stem].discard(tip)
            degree[tip], degree[stem] = 0, degree[stem] - 2
            dead.append(tip)
            tips.append(stem)
    is_dead = mask_of(np.array(dead, np.intp), len(degree))
    return optional & (is_dead[tail] | is_dead[head])

"""Runs, groups, cycles and components of integers, without a Python loop over the elements."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .points import Floats, Ints, Mask

NO_INDICES: Ints = np.empty(0, np.intp)


def starts_of(sizes: Ints) -> Ints:
    """Where each of these consecutive runs starts, then where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, out=starts[1:])
    return starts


def owners_of(starts: Ints) -> Ints:
    """For each element, the run that it is in."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def ranges(first: Ints, sizes: Ints) -> Ints:
    """`range(first[i], first[i] + sizes[i])` for every `i`, end to end."""
    starts = starts_of(sizes)
    indices: Ints = np.repeat(first - starts[:-1], sizes) + np.arange(starts[-1])
    return indices


def pick_runs(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The elements of the chosen runs, and where each run starts among them."""
    first = starts[chosen]
    sizes = starts[chosen + 1] - first
    return ranges(first, sizes), starts_of(sizes)


def next_in_run(starts: Ints) -> Ints:
    """For each element the following one, where the last of each run is followed by its first."""
    following = np.arange(1, starts[-1] + 1)
    following[starts[1:] - 1] = starts[:-1]
    return following


def reverse_runs(starts: Ints, chosen: Mask) -> Ints:
    """The order of the elements once the chosen runs are reversed."""
    run, elements = owners_of(starts), np.arange(starts[-1])
    return np.where(chosen[run], (starts[:-1] + starts[1:] - 1)[run] - elements, elements)


def inverse(permutation: Ints) -> Ints:
    undone = np.empty_like(permutation)
    undone[permutation] = np.arange(len(permutation))
    return undone


def mask_of(indices: Ints, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[indices] = True
    return mask


def take_with_room(values: NDArray[Any], rows: Ints, room: int) -> NDArray[Any]:
    """These rows, followed by `room` more that the caller fills."""
    taken = np.empty((len(rows) + room, *values.shape[1:]), values.dtype)
    values.take(rows, axis=0, out=taken[: len(rows)], mode="clip")  # Without "clip", NumPy copies through a buffer.
    return taken


def pair_keys(a: Ints, b: Ints) -> Ints:
    """One integer for each ordered pair of indices."""
    return (a.astype(np.int64) << 32) | b


def edge_keys(a: Ints, b: Ints) -> Ints:
    """One integer for each unordered pair of indices."""
    return pair_keys(np.minimum(a, b), np.maximum(a, b))


def set_keys(values: Ints, starts: Ints) -> Ints:
    """One integer for each run, which does not depend on the order within it."""
    mixed = values.astype(np.uint64) + np.uint64(1)
    for _ in range(3):
        mixed *= np.uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> np.uint64(29)
    keys: Ints = np.add.reduceat(mixed, starts[:-1])
    return keys


def sums_by(numbers: Ints, values: NDArray[Any], count: int = 0) -> Floats:
    """The sum of the values that have each number."""
    return np.bincount(numbers, values, count).astype(np.float64, copy=False)


def group(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in rising order: each element's number, and one element for each number."""
    order = np.argsort(keys)
    in_order = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = in_order[1:] != in_order[:-1]
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = np.cumsum(is_new) - 1
    return numbers, order[is_new]


def rank_in_group(numbers: Ints) -> Ints:
    """For each element, how many earlier ones have the same number."""
    order = np.argsort(numbers, kind="stable")
    ranks = np.empty(len(numbers), np.intp)
    ranks[order] = np.arange(len(numbers)) - np.searchsorted(numbers[order], numbers[order])
    return ranks


def twins(tail: Ints, head: Ints) -> Ints:
    """For each directed edge, the opposite one where the two are alone on their edge; else -1."""
    edge, _ = group(edge_keys(tail, head))
    twin = np.bincount(edge, np.arange(len(edge))).astype(np.intp)[edge] - np.arange(len(edge))
    return np.where((np.bincount(edge) == 2)[edge] & (np.bincount(edge, tail < head) == 1)[edge], twin, -1)


def cycles(successor: Ints) -> tuple[Ints, Ints]:
    """The elements of a permutation in cycle order, each cycle from its lowest, and where the cycles start."""
    count = len(successor)
    # Pointer doubling. The high half of `best` is the lowest element seen ahead; the low half, the steps to it.
    best, jump, stride = np.arange(count, dtype=np.int64) << 32, successor, 1
    while True:
        ahead = best[jump] + stride
        if not (ahead < best).any():
            break
        best, jump, stride = np.minimum(best, ahead), jump[jump], stride * 2
    lowest, steps = best >> 32, best & 0xFFFFFFFF
    is_first = steps == 0
    cycle = (np.cumsum(is_first) - 1)[lowest]
    starts = starts_of(np.bincount(cycle))
    return inverse(np.where(is_first, starts[cycle], starts[cycle + 1] - steps)), starts


def follow(pointer: Ints) -> Ints:
    """Where each element ends up by following pointers, up to one that points at itself."""
    for _ in range(len(pointer).bit_length()):
        further = pointer.take(pointer)
        if np.array_equal(further, pointer):
            break
        pointer = further
    return pointer


def components(a: Ints, b: Ints, count: int) -> Ints:
    """Number the connected parts of the graph on `count` nodes that has an edge from each `a` to its `b`."""
    if not (apart := a != b).all():
        a, b = a[apart], b[apart]
    if not len(a):
        return np.arange(count)
    parent = np.arange(count)
    parent[np.maximum(a, b)] = np.minimum(a, b)
    # A node that is lower than all its neighbours joins one too, or a star would lose one arm a round.
    alone = parent == np.arange(count)
    alone[parent[~alone]] = False
    for these, others in ((a, b), (b, a)) if alone.any() else ():
        joins = np.flatnonzero(alone[these])
        parent[these[joins]] = others[joins]
    root = follow(parent)
    is_root = root == np.arange(count)
    part = (np.cumsum(is_root, dtype=np.int32) - 1).take(root)
    return components(part.take(a), part.take(b), int(is_root.sum())).take(part)


def unbalanced(tail: Ints, head: Ints, count: int) -> Mask:
    """The nodes at the end of a directed edge that no opposite edge cancels.

    Every node gets a random weight, so that the sums at a node agree only where its neighbours do.
    """
    weights = np.random.default_rng(0).integers(1 << 30, size=count).astype(np.float64)
    differ: Mask = np.bincount(tail, weights.take(head), count) != np.bincount(head, weights.take(tail), count)
    return differ

"""Runs, groups, cycles and components of integers, without a Python loop over the elements."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .points import CHUNK, Floats, Ints, Mask

NO_INDICES: Ints = np.empty(0, np.intp)


def chunks(count: int, size: int = 4 * CHUNK) -> Iterator[slice]:
    """Slices that cover this many rows, so that temporaries stay in the cache and need no fresh memory."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def gather(values: NDArray[Any], indices: Ints, out: NDArray[Any] | None = None) -> NDArray[Any]:
    """`values.take(indices)`, without its 64-bit copy of all the indices. `out` may be `indices` itself."""
    if out is None:
        out = np.empty(indices.shape, values.dtype)
    for rows in chunks(len(indices)):
        out[rows] = values.take(indices[rows])
    return out


def starts_of(sizes: Ints) -> Ints:
    """Where each of these consecutive runs starts, then where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.intp)
    sizes.cumsum(out=starts[1:])
    return starts


def owners_of(starts: Ints) -> Ints:
    """For each element, the run that it is in."""
    return np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])


def ranges(first: Ints, sizes: Ints) -> Ints:
    """`range(first[i], first[i] + sizes[i])` for every `i`, end to end."""
    return _ranges(first, sizes)[0]


def pick_runs(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The elements of the chosen runs, and where each run starts among them."""
    first = starts[chosen]
    return _ranges(first, starts[chosen + 1] - first)


def _ranges(first: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    starts = starts_of(sizes)
    indices = np.arange(starts[-1])
    indices += (first - starts[:-1]).repeat(sizes)
    return indices, starts


def next_in_run(starts: Ints) -> Ints:
    """For each element the following one, where the last of each run is followed by its first."""
    following = np.arange(1, starts[-1] + 1)
    following[starts[1:] - 1] = starts[:-1]
    return following


def reverse_runs(starts: Ints, chosen: Mask) -> Ints:
    """The order of the elements once the chosen runs are reversed."""
    if not chosen.any():
        return np.arange(starts[-1])
    run, elements = owners_of(starts), np.arange(starts[-1])
    return np.where(chosen[run], (starts[:-1] + starts[1:] - 1)[run] - elements, elements)


def inverse(permutation: Ints) -> Ints:
    undone = np.empty_like(permutation)
    undone[permutation] = np.arange(len(permutation))
    return undone


def mask_of(indices: Ints, size: int) -> Mask:
    mask = np.zeros(size, bool)
    for rows in chunks(len(indices)):
        mask[indices[rows].astype(np.intp, copy=False)] = True
    return mask


def numbering(chosen: Mask) -> Ints:
    """For each chosen element, how many come before it."""
    numbers = chosen.astype(np.int32)
    numbers.cumsum(out=numbers)
    numbers -= 1
    return numbers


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


def run_sums(numbers: Ints, values: Floats) -> tuple[Ints, Floats]:
    """For each run of equal numbers, its number and its sum in each row of values."""
    first = np.append(0, np.flatnonzero(numbers[1:] != numbers[:-1]) + 1)
    return numbers[first], np.add.reduceat(values, first, axis=-1)


def group(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in rising order: each element's number, and one element for each number."""
    order = keys.argsort()
    in_order = keys[order]
    is_new = np.ones(len(keys), bool)
    is_new[1:] = in_order[1:] != in_order[:-1]
    numbers = np.empty(len(keys), np.intp)
    numbers[order] = numbering(is_new)
    return numbers, order.compress(is_new)


def rank_in_group(numbers: Ints) -> Ints:
    """For each element, how many earlier ones have the same number."""
    order = np.argsort(numbers, kind="stable")
    ranks = np.empty(len(numbers), np.intp)
    in_order, places = numbers[order], np.arange(len(numbers))
    ranks[order] = places - np.maximum.accumulate(places * (in_order != in_order[places - 1]))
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
    cycle = numbering(is_first)[lowest].astype(np.intp)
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
    parent, is_linked = np.arange(count), np.zeros(count, bool)
    for one, other in _links(a, b):
        low, high = np.minimum(one, other), np.maximum(one, other)
        parent[high], is_linked[high] = low, True
    if not is_linked.any():
        return parent
    # A node that is lower than all its neighbours joins one too, or a star would lose one arm a round.
    is_alone = ~is_linked & ~mask_of(parent.compress(is_linked), count)
    for one, other in _links(a, b) if is_alone.any() else ():
        low = np.minimum(one, other)
        joins = np.flatnonzero(is_alone[low])
        parent[low[joins]], is_linked[low[joins]] = np.maximum(one[joins], other[joins]), True
    part = numbering(~is_linked).take(follow(parent))
    del parent
    left = np.hstack([np.array(pair, np.int32) for pair in _links(a, b, part)])
    return gather(components(left[0], left[1], count - int(is_linked.sum())), part)


def _links(a: Ints, b: Ints, part: Ints | None = None) -> Iterator[tuple[Ints, Ints]]:
    """In chunks, the edges between two different nodes, or between their parts."""
    for rows in chunks(len(a)):
        one, other = (ends[rows].astype(np.intp) if part is None else part.take(ends[rows]) for ends in (a, b))
        apart = one != other
        yield (one, other) if apart.all() else (one.compress(apart), other.compress(apart))


def unbalanced(tail: Ints, head: Ints, count: int) -> Mask:
    """The nodes at the end of a directed edge that no opposite edge cancels.

    Every node gets a random weight, so that the sums at a node agree only where its neighbours do.
    """
    weights, balance = np.random.default_rng(0).random(count), np.zeros(count)
    np.floor(np.multiply(weights, 1 << 30, out=weights), out=weights)  # Whole numbers add up exactly.
    # Each chunk costs a pass over all the nodes, so there are only a few.
    for rows in chunks(len(tail), max(count, CHUNK)):
        these, those = tail[rows].astype(np.intp, copy=False), head[rows].astype(np.intp, copy=False)
        balance += np.bincount(these, weights.take(those), count)
        balance -= np.bincount(those, weights.take(these), count)
    differ: Mask = balance != 0
    return differ

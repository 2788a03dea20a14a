"""Make a fill's border exactly its loops, with no edge used twice, however the loops cross or coincide."""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import pairwise

import numpy as np

from ..indices import cycles, edge_keys, group, pair_keys
from ..points import Floats, Ints
from .chaining import link


def mend(
    points: Floats, triangles: Ints, following: Ints, vertex: Ints, taken: Ints, tolerance: float
) -> tuple[Ints, Ints, list[list[int]]]:
    """The triangles that can stay, triangles for the gaps, and polygons for any gap that has no free diagonal.

    `following` is each point's successor in its loop, and `vertex` what it stands for. `taken` has the
    `edge_keys` of the vertex pairs that an edge joins already.
    """
    triangles = _sound(triangles, following, vertex, taken)
    tail, head = _gaps(triangles, following, vertex)
    patches: list[list[int]] = []
    if len(tail):
        sides = edge_keys(*_sides(vertex[triangles]))
        used = set(np.r_[taken, sides, edge_keys(vertex, vertex[following])].tolist())
        order, starts = cycles(link(points, tail, head))
        for start, end in pairwise(starts.tolist()):
            for loop in _simple_loops(tail[order[start:end]].tolist()):
                patches += _clip_ears(loop, points[loop], vertex[loop].tolist(), used, tolerance)
    added = np.array([patch for patch in patches if len(patch) == 3], np.intp).reshape(-1, 3)
    return triangles, added, [patch for patch in patches if len(patch) > 3]


def _sides(triangles: Ints) -> tuple[Ints, Ints]:
    return triangles.ravel(), triangles[:, [1, 2, 0]].ravel()


def _sound(triangles: Ints, following: Ints, vertex: Ints, taken: Ints) -> Ints:
    """Leave out the triangles that would give an edge a third face, and those that touch nothing."""
    tail, head = _sides(vertex[triangles])
    count = len(tail)
    # The faces round the fill run against its loops.
    tail, head = np.r_[tail, vertex[following]], np.r_[head, vertex]
    edge, _ = group(edge_keys(tail, head))
    directed, _ = group(pair_keys(tail, head))
    is_border = np.bincount(edge[count:], minlength=len(edge))[edge] > 0
    clashes = (np.bincount(directed)[directed] > 1) | (tail == head)
    clashes |= ~is_border & np.isin(edge_keys(tail, head), taken)
    sound = ~clashes[:count].reshape(-1, 3).any(1)
    users = np.bincount(edge, np.r_[np.repeat(sound, 3), np.ones(len(vertex))])
    return triangles.compress(sound & (users[edge[:count]] > 1).reshape(-1, 3).any(1), axis=0)


def _gaps(triangles: Ints, following: Ints, vertex: Ints) -> tuple[Ints, Ints]:
    """The edges round what the triangles leave unfilled, between one point for each vertex."""
    number, points = group(vertex)
    ends, beginnings = _sides(triangles)
    tail, head = points[number[np.r_[np.arange(len(vertex)), beginnings]]], points[number[np.r_[following, ends]]]
    edge, samples = group(edge_keys(tail, head))
    surplus = np.bincount(edge, np.sign(head - tail)).astype(np.intp)
    low, high = np.minimum(tail, head)[samples], np.maximum(tail, head)[samples]
    rising, times = surplus > 0, np.abs(surplus)
    return np.repeat(np.where(rising, low, high), times), np.repeat(np.where(rising, high, low), times)


def _simple_loops(walk: list[int]) -> Iterator[list[int]]:
    """Part a closed walk wherever it comes back to a point."""
    path: list[int] = []
    place: dict[int, int] = {}
    for point in [*walk, walk[0]]:
        if point in place:
            loop = path[place[point] :]
            del path[place[point] :]
            for visited in loop:
                del place[visited]
            yield loop
        place[point] = len(path)
        path.append(point)


def _clip_ears(
    loop: list[int], points: Floats, vertices: list[int], used: set[int], tolerance: float
) -> list[list[int]]:
    """Cut off true ears while there are any, and else the corners that matter least. Adds its edges to `used`."""
    count, places = len(loop), points[:, 0] + 1j * points[:, 1]
    before, after = [(i - 1) % count for i in range(count)], [(i + 1) % count for i in range(count)]
    remains = np.ones(count, bool)
    is_reflex = ((places - places[before]).conj() * (places[after] - places)).imag <= 0

    def ear(b: int) -> tuple[bool, float, int, int, int]:
        a, c = before[b], after[b]
        corners = places[[a, b, c]]
        sides = np.roll(corners, -1) - corners
        area = float((sides[0].conj() * sides[1]).imag)
        is_reflex[b] = area <= 0
        others = is_reflex & remains
        others[[a, b, c]] = False
        depths = (sides.conj() * (places[others, None] - corners)).imag
        is_false = area <= 0 or bool((depths >= -tolerance * np.abs(sides)).all(1).any())
        return is_false, abs(area) if is_false else float(abs(sides[2])), a, b, c

    waiting, found = [ear(corner) for corner in range(count)], list[list[int]]()
    heapify(waiting)
    while waiting and len(found) < count - 3:
        _, _, a, b, c = heappop(waiting)
        diagonal = min(vertices[a], vertices[c]) << 32 | max(vertices[a], vertices[c])
        if remains[b] and (before[b], after[b]) == (a, c) and diagonal not in used:
            used.add(diagonal)
            found.append([loop[a], loop[b], loop[c]])
            remains[b], after[a], before[c] = False, c, a
            heappush(waiting, ear(a))
            heappush(waiting, ear(c))
    return [*found, [loop[corner] for corner in np.flatnonzero(remains)]]

"""Join the triangles of a region with holes into as few simple polygons as can readily be found."""

from collections import defaultdict, deque
from itertools import product

import numpy as np

from ..indices import cycles, follow, group, mask_of, pair_keys, rank_in_group, starts_of, twins
from ..points import Floats, Ints, Mask, lengths

# How many of the shortest diagonals between two loops are tried as bridges.
_CANDIDATES = 6


def join_triangles(
    points: Floats, triangles: Ints, loop: Ints, region: Ints, vertex: Ints, mended: Ints
) -> tuple[Ints, Ints]:
    """The polygons' points, end to end, and where each polygon starts.

    `loop`, `region` and `vertex` describe each point; a region is named by its outline's loop. No polygon
    has one vertex twice, even in the regions of the `mended` points, whose triangles need not be a flat sheet.
    """
    tail, head = triangles.ravel(), triangles[:, [1, 2, 0]].ravel()
    twin, length = twins(tail, head), lengths(points[head] - points[tail])
    diagonals = np.flatnonzero(twin >= 0)
    diagonals = diagonals[np.argsort(length[diagonals], kind="stable")]

    ears = _Ears(points, tail, head, loop, diagonals[loop[tail[diagonals]] != loop[head[diagonals]]])
    bridges = np.array(ears.connect(np.unique(region).tolist()), np.intp)
    keep = (twin < 0) | mask_of(np.r_[bridges, twin[bridges]], len(tail))

    unreached = ~mask_of(np.array(list(ears.connected), np.intp), int(loop.max()) + 1)[loop]
    is_shared = np.bincount(number := group(vertex)[0])[number] > 1
    troubled = np.isin(region, region[unreached | is_shared | mask_of(mended, len(loop))])
    if troubled.any():
        removable = diagonals[troubled[tail[diagonals]] & (diagonals < twin[diagonals])][::-1]
        removable = removable[np.argsort(keep[removable], kind="stable")]
        keep[removable] = keep[twin[removable]] = _needed(vertex[triangles], twin, removable)

    # The side after a kept side is the next kept one round their common point.
    after = np.arange(len(tail)) + np.tile([1, 1, -2], len(triangles))
    kept = np.flatnonzero(keep)
    successor = follow(np.where(keep, np.arange(len(tail)), after[twin]))[after[kept]]
    order, starts = cycles(np.searchsorted(kept, successor))
    return tail[kept[order]], starts


def _needed(corners: Ints, twin: Ints, diagonals: Ints) -> Mask:
    """Remove diagonals in turn, and say which had to stay because their two polygons share a third vertex."""
    triangles, numbers = np.unique(np.r_[diagonals, twin[diagonals]] // 3, return_inverse=True)
    owner, vertices = list(range(len(triangles))), list(map(set, zip(*corners[triangles].T.tolist(), strict=True)))
    needed, apart = [], set[tuple[int, int]]()
    for one, other in zip(*numbers.reshape(2, -1).tolist(), strict=True):
        small, large = one, other
        while owner[small] != small:
            small = owner[small]
        while owner[large] != large:
            large = owner[large]
        if len(vertices[small]) > len(vertices[large]):
            small, large = large, small
        # Two large polygons can meet at thousands of diagonals, and are compared only once.
        needed.append(small == large or (small, large) in apart or len(vertices[small] & vertices[large]) > 2)
        if needed[-1]:
            apart.add((small, large))
        else:
            owner[small] = large
            vertices[large] |= vertices[small]
            vertices[small].clear()
    return np.array(needed, bool)


class _Ears:
    """Ties holes to their outline by *ears*: paths of bridges that leave what is tied and come back to it.

    Each ear adds one polygon and keeps all of them simple, so each is led through as many holes as it can be.
    """

    def __init__(self, points: Floats, tail: Ints, head: Ints, loop: Ints, sides: Ints) -> None:
        self.connected: set[int] = set()
        self.tail, self.head, self.loop = tail.tolist(), head.tolist(), loop.tolist()
        pair, samples = group(pair_keys(loop[tail[sides]], loop[head[sides]]))
        rank = rank_in_group(pair)
        # The diagonal farthest from the shortest comes second, so that a ring is halved.
        shortest = np.empty(len(samples), np.intp)
        shortest[pair[rank == 0]] = sides[rank == 0]
        apart = lengths(points[tail[sides]] - points[tail[shortest[pair]]])
        farthest = np.lexsort((apart, pair))[starts_of(np.bincount(pair))[1:] - 1]
        priority = 2 * rank
        priority[farthest] = np.minimum(priority[farthest], 1)
        order = np.argsort(priority, kind="stable")
        self.links: defaultdict[int, dict[int, list[int]]] = defaultdict(dict)
        for side in sides[order[priority[order] < 2 * _CANDIDATES]].tolist():
            self.links[self.loop[self.tail[side]]].setdefault(self.loop[self.head[side]], []).append(side)

    def connect(self, outlines: list[int]) -> list[int]:
        """The sides that serve as bridges."""
        self.connected.update(outlines)
        waiting = deque(hole for outline in outlines for hole in self.links[outline])
        bridges: list[int] = []
        while waiting:
            hole = waiting.popleft()
            if hole in self.connected:
                continue
            ties = [side for other, sides in self.links[hole].items() if other in self.connected for side in sides]
            if pair := self._two_apart(ties, ties, set()):
                ear, holes = self._lengthen(hole, pair)
                bridges += ear
                waiting.extend(other for reached in holes for other in self.links[reached])
        return bridges

    def _lengthen(self, first: int, pair: tuple[int, int]) -> tuple[list[int], list[int]]:
        """Replace a bridge by two, through a hole that sees both its loops, for as long as there is one."""
        holes, ear, untried = [first], [], list(pair)
        self.connected.add(first)
        used = {point for side in pair for point in (self.tail[side], self.head[side])}
        while untried:
            side = untried.pop()
            ends = {self.tail[side], self.head[side]}
            a, b = sorted((self.loop[end] for end in ends), key=lambda loop: len(self.links[loop]))
            used -= ends
            for hole in self.links[a]:
                links = self.links[hole]
                if hole not in self.connected and (detour := self._two_apart(links[a], links.get(b, []), used)):
                    self.connected.add(hole)
                    holes.append(hole)
                    untried += detour
                    used.update(point for step in detour for point in (self.tail[step], self.head[step]))
                    break
            else:
                used |= ends
                ear.append(side)
        return ear, holes

    def _two_apart(self, these: list[int], those: list[int], used: set[int]) -> tuple[int, int] | None:
        for one, other in product(these, those):
            points = {self.tail[one], self.head[one], self.tail[other], self.head[other]}
            if len(points) == 4 and used.isdisjoint(points):
                return one, other
        return None

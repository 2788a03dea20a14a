"""The two outermost points of a set, in one direction after another."""

import numpy as np

from ..points import Floats

_BLOCK = 128
# Sorting the points into blocks costs about as much as this many plain searches.
_PLAIN_SEARCHES = 64


class Extremes:
    """Searches `(3, n)` points within ±1: at first all of them, and later only the blocks that can hold the answer."""

    def __init__(self, columns: Floats) -> None:
        self._columns = columns
        self._searches = 0
        self._blocks: _Blocks | None = None

    def span(self, direction: Floats) -> Floats:
        """The vector from the lowest point to the highest, as seen along a direction."""
        self._searches += 1
        if self._searches == _PLAIN_SEARCHES and self._columns.shape[1] > 256 * _BLOCK:
            self._blocks = _Blocks(self._columns)
        columns = self._blocks.outermost(direction) if self._blocks else self._columns
        heights = direction @ columns
        return columns[:, heights.argmax()] - columns[:, heights.argmin()]


class _Blocks:
    """Runs of neighbouring points, each in a box that is turned to fit, and so lies close on a curved surface."""

    def __init__(self, columns: Floats) -> None:
        ticks = np.arange(1024)
        spread_bits = np.sum([(ticks >> bit & 1) << 3 * bit for bit in range(10)], axis=0)
        x, y, z = spread_bits[((columns + 1) * 511.5).astype(np.intp)]
        order = np.argsort(x | y << 1 | z << 2, kind="stable")
        self._points = columns.take(np.pad(order, (0, -len(order) % _BLOCK), "edge"), axis=1).reshape(3, -1, _BLOCK)

        blocks = self._points.transpose(1, 0, 2)
        offsets = blocks - blocks.mean(2, keepdims=True)
        axes = np.linalg.eigh(offsets @ offsets.transpose(0, 2, 1))[1].transpose(0, 2, 1)
        turned = axes @ blocks
        low, high = turned.min(2)[..., None], turned.max(2)[..., None]
        self._centers = (axes * (low + high) / 2).sum(1).T.copy()
        self._half_edges = (axes * (high - low) / 2).T.reshape(3, -1)

    def outermost(self, direction: Floats) -> Floats:
        """Some of the points, among them the lowest and the highest."""
        middle = direction @ self._centers
        reach = np.abs(direction @ self._half_edges).reshape(3, -1).sum(0) + 1e-14
        known = direction @ self._points[:, [middle.argmin(), middle.argmax()]].reshape(3, -1)
        chosen = np.flatnonzero((middle + reach >= known.max()) | (middle - reach <= known.min()))
        return self._points.take(chosen, axis=1).reshape(3, -1)

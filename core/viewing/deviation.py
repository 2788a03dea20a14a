"""Colours for signed distances."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..points import Floats

# In sRGB, from just outside the tolerance to the limit. Blue against orange, each darkening outwards, can be
# told apart with every common kind of colour blindness.
_BELOW = np.array([[0.72, 0.85, 0.95], [0.27, 0.58, 0.80], [0.03, 0.19, 0.48]])
_ABOVE = np.array([[1.00, 0.86, 0.62], [0.93, 0.52, 0.12], [0.55, 0.18, 0.02]])
_WITHIN = np.array([0.93, 0.93, 0.93])
_STEPS = 127


@dataclass(frozen=True)
class DeviationScale:
    """Blue below, orange above, and neutral within the tolerance."""

    limit: float
    tolerance: float = 0.0

    @classmethod
    def covering(cls, farthest: float, tolerance: float) -> Self:
        return cls(max(farthest, 2 * tolerance) or 1.0, tolerance)

    def colours(self, distances: Floats, *, linear: bool = False) -> Floats:
        """`(n, 4)` float32 RGBA, in sRGB unless `linear`."""
        beyond = np.clip((np.abs(distances) - self.tolerance) / (self.limit - self.tolerance), 0, 1)
        steps = np.copysign(np.ceil(beyond * _STEPS), distances).astype(np.intp)
        table = self._table()
        if linear:
            table = np.where(table <= 0.04045, table / 12.92, ((table + 0.055) / 1.055) ** 2.4)
        colours: Floats = table.astype(np.float32).take(steps + _STEPS, axis=0)
        return colours

    def _table(self) -> Floats:
        # With no tolerance there is no band to mark, so the two ramps fade into the neutral colour.
        at, stops = np.linspace(0, 1, _STEPS), np.linspace(0, 1, 3 if self.tolerance else 4)
        below, above = (
            np.transpose([np.interp(at, stops, channel) for channel in np.vstack([_WITHIN, ramp])[-len(stops) :].T])
            for ramp in (_BELOW, _ABOVE)
        )
        return np.column_stack([np.vstack([below[::-1], _WITHIN, above]), np.ones(2 * _STEPS + 1)])

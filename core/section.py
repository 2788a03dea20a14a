"""The outline of a mesh in one plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from .indices import next_in_run
from .points import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Section(Sequence[Floats]):
    """A sequence of ordered loops, each an `(n, 3)` array that does not repeat its first point.

    Seen from above, outlines run counter-clockwise and holes clockwise. Open chains enclose no area.
    """

    offset: float
    points: Floats
    """Every loop's points, end to end."""
    starts: Ints
    """Loop `i` is `points[starts[i] : starts[i + 1]]`."""
    closed: Mask
    """For each loop, False if it is an open chain."""
    outline: Ints
    """For each loop, the loop that it is a hole in, or -1."""
    area: float
    perimeter: float
    centroid: Floats | None

    @cached_property
    def loops(self) -> list[Floats]:
        return np.split(self.points, self.starts[1:-1]) if len(self) else []

    @property
    def edges(self) -> Ints:
        """The two rows of `points` that each segment joins."""
        pairs = np.column_stack([np.arange(len(self.points)), next_in_run(self.starts)])
        return np.delete(pairs, self.starts[1:][~self.closed] - 1, axis=0)

    @property
    def holes(self) -> int:
        return int((self.outline >= 0).sum())

    def __len__(self) -> int:
        return len(self.closed)

    @overload
    def __getitem__(self, index: int) -> Floats: ...
    @overload
    def __getitem__(self, index: slice) -> list[Floats]: ...
    def __getitem__(self, index: int | slice) -> Floats | list[Floats]:
        return self.loops[index]

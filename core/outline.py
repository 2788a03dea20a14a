"""The live section of a mesh that is prepared in its own space, so that moving it costs nothing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .indices import next_in_run
from .plane import Plane
from .points import Floats, transform
from .preview import Preview


@dataclass(frozen=True, eq=False)
class Outline:
    """In world space."""

    segments: Floats
    """The two ends of each segment, one after the other."""
    area: float
    open_chains: int
    volume_above: float
    volume_below: float

    @classmethod
    def of(cls, preview: Preview, matrix: Floats, plane: Plane) -> Self:
        """`matrix` takes the preview's space to the world."""
        glance = preview.at(plane.in_space_of(matrix))
        section, linear = glance.section, matrix[:3, :3]
        pairs = np.column_stack([np.arange(len(section.points)), next_in_run(section.starts)])
        pairs = np.delete(pairs, section.starts[1:][~section.closed] - 1, axis=0)
        growth = abs(float(np.linalg.det(linear)))
        return cls(
            transform(matrix, section.points).take(pairs.ravel(), axis=0),
            section.area * growth / float(np.linalg.norm(plane.normal @ linear)),
            int((~section.closed).sum()),
            glance.volume_above * growth,
            glance.volume_below * growth,
        )

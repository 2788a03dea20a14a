"""Sections laid flat in their plane's own axes, ready to be written in any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import floor, log10
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import GeometryError
from ..points import Floats, as_affine, as_number, as_points, bounds
from ..section import Section


class Polyline(NamedTuple):
    points: Floats
    """Of shape `(n, 2)`."""
    closed: bool


class Layer(NamedTuple):
    elevation: float
    shapes: list[list[Polyline]]
    """Each is an outline followed by its holes, or one open chain."""


@dataclass(frozen=True, eq=False)
class Drawing:
    layers: list[Layer]
    """One for each offset, in the order given, even where nothing was cut."""
    box: Floats
    """The lowest and the highest X and Y."""

    @classmethod
    def of(cls, sections: Sequence[Section], frame: ArrayLike, scale: float) -> "Drawing":
        """Flatten sections into the XY of a rigid 4x4 `frame`, and multiply every length by `scale`."""
        matrix = _as_rigid(frame)
        if as_number(scale, "scale") <= 0:
            raise GeometryError("The scale must be more than zero")
        layers: dict[float, Layer] = {}
        boxes = []
        for section in sections:
            layer = layers.setdefault(section.offset, Layer(as_number(section.offset, "offset") * scale + 0.0, []))
            flat = (as_points(section.points) - matrix[:3, 3]) @ (matrix[:3, :2] * scale)
            if shapes := _shapes(section, flat):
                layer.shapes.extend(shapes)
                boxes.append(bounds(flat))
        if not boxes or not np.ptp(box := bounds(np.vstack(boxes)), axis=0).any():
            raise GeometryError("There is nothing to draw; move the plane so that it cuts the mesh")
        return cls(list(layers.values()), box)

    @property
    def size(self) -> float:
        """The longer side of the box."""
        return float((self.box[1] - self.box[0]).max())

    def number_format(self, digits: int) -> str:
        """A `%` format with no exponent, that gives the drawing's size this many significant digits."""
        return f"%.{max(1, digits - 1 - floor(log10(self.size)))}f"

    def layer_names(self, unit: str) -> list[str]:
        """Numbered, so that they are distinct and sort in order."""
        width = len(str(len(self.layers)))
        return [
            f"Section {number:0{width}} at {layer.elevation:.7g} {unit}" for number, layer in enumerate(self.layers, 1)
        ]


def format_points(template: str, points: Floats) -> str:
    """The template filled in once for each point. One `%` for all is several times faster than a loop."""
    return template * len(points) % tuple(points.ravel().tolist())


def _as_rigid(frame: ArrayLike) -> Floats:
    matrix = as_affine(frame)
    axes = matrix[:3, :3]
    if not np.allclose(axes.T @ axes, np.eye(3), rtol=0, atol=1e-5) or np.linalg.det(axes) < 0:
        raise GeometryError("The frame must be rigid, with no scale, shear or mirror")
    return matrix


def _shapes(section: Section, flat: Floats) -> list[list[Polyline]]:
    shapes: dict[int, list[Polyline]] = {}
    loops = zip(pairwise(section.starts.tolist()), section.closed.tolist(), section.outline.tolist(), strict=False)
    for index, ((start, end), closed, outline) in enumerate(loops):
        if end - start < 2:
            continue
        polyline = Polyline(flat[start:end], closed)
        if outline < 0:
            shapes.setdefault(index, []).insert(0, polyline)
        else:
            shapes.setdefault(outline, []).append(polyline)
    return list(shapes.values())

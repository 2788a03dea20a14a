"""The plane that best fits a set of points."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from .errors import GeometryError
from .fitting.least_squares import principal_axes
from .fitting.minimum_zone import narrowest_direction
from .fitting.robust import dominant_plane_inliers
from .plane import Plane
from .points import Floats, Mask, as_number, as_points, bounds, spacing

Method: TypeAlias = Literal["LEAST_SQUARES", "ROBUST", "MINIMUM_ZONE"]

# A normal's component below this is rounding, and does not decide which side is up.
_TIE = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    plane: Plane
    inliers: Mask
    """For each point, whether the plane was fitted to it. Only ROBUST leaves any out."""
    center: Floats
    """The inliers' centroid, projected onto the plane."""
    rms: float
    """The inliers' RMS distance from the plane."""
    flatness: float
    """The inliers' peak to valley."""


def fit_plane(points: ArrayLike, method: Method = "LEAST_SQUARES", *, rounding: float = 0.0) -> Plane:
    """The plane of `fit`, without its figures."""
    return fit(points, method, rounding=rounding).plane


def fit(points: ArrayLike, method: Method = "LEAST_SQUARES", *, rounding: float = 0.0) -> Fit:
    """Fit a plane to `(n, 3)` points. Its normal points up, or for an upright plane to +Y, or else to +X.

    LEAST_SQUARES minimises the squared distances. ROBUST does so for the dominant plane among clutter. MINIMUM_ZONE
    is midway between the two closest parallel planes that enclose the points.

    Points count as collinear within the rounding of their own type. For points that were converted from a coarser
    type, `rounding` says how far a coordinate may be off.
    """
    if method not in get_args(Method):
        raise GeometryError(f"The fit must be one of {', '.join(get_args(Method))}, not {method!r}")
    if as_number(rounding, "rounding") < 0:
        raise GeometryError("The rounding is negative; give zero or more")
    given = as_points(points).reshape(-1, 3)
    if len(given) < 3:
        raise GeometryError(f"Too few points: a plane needs at least three, not {len(given)}")

    # Centred and within ±1, so that map coordinates cost no precision and no square overflows.
    box = bounds(given)
    origin, reach = box[0] / 2 + box[1] / 2, box[1] / 2 - box[0] / 2
    steps = spacing(box, given.dtype) + 4 * spacing(box, box.dtype) + 2 * rounding
    if (reach <= steps / 2).all():
        raise GeometryError("The points are coincident; pick at least three distinct points")
    scale = reach.max()
    columns = np.subtract(given.T, origin[:, None], order="C")
    columns /= scale
    steps = steps / scale + 4 * np.finfo(np.float64).eps
    if _in_line(columns, reach / scale, steps):
        raise GeometryError("The points are collinear; pick some that are not on one line")

    inliers = np.ones(len(given), np.bool_)
    if method == "ROBUST":
        inliers = dominant_plane_inliers(columns, steps)
        columns = columns.compress(inliers, axis=1)
    centroid, axes, _ = principal_axes(columns)
    normal = _upward(narrowest_direction(columns, axes) if method == "MINIMUM_ZONE" else axes[2])
    heights = normal @ columns
    low, high = heights.min(), heights.max()
    level = (low + high) / 2 if method == "MINIMUM_ZONE" else normal @ centroid
    heights -= level
    center = origin + scale * (centroid + (level - normal @ centroid) * normal)
    rms = np.sqrt(np.square(heights, out=heights).mean())
    plane = Plane.from_normal_and_point(normal, center)
    return Fit(plane, inliers, center, float(scale * rms), float(scale * (high - low)))


def _in_line(columns: Floats, reach: Floats, steps: Floats) -> bool:
    """Whether moving each coordinate by half a step could put every point on the line between the two ends."""
    axis = int((reach / steps).argmax())
    along = columns[axis]
    start, end = columns[:, along.argmin()], columns[:, along.argmax()]
    slopes = (end - start) / (end - start)[axis]
    return all(
        np.abs(columns[other] - start[other] - slopes[other] * (along - start[axis])).max()
        <= steps[other] + abs(slopes[other]) * steps[axis]
        for other in (axis - 1, axis - 2)
    )


def _upward(normal: Floats) -> Floats:
    leading = next(component for component in normal[::-1] if abs(component) > _TIE)
    return normal if leading > 0 else -normal

"""Exact areas and volumes of triangles on each side of a plane."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .bodies import Bodies
from .indices import NO_INDICES, chunks, run_sums
from .mesh import Mesh
from .plane import Plane
from .points import CHUNK, Floats, Ints, transform


def plane_frame(mesh: Mesh, plane: Plane) -> Floats:
    """A frame in the plane, under the middle of the mesh, where coordinates stay small."""
    return plane.frame((mesh.matrix @ np.r_[mesh.box.mean(0), 1])[:3])


def in_frame(mesh: Mesh, frame: Floats) -> Floats:
    """Each vertex's x, y and height in the frame."""
    to_frame = np.eye(4)
    to_frame[:3] = frame[:3, :3].T @ np.column_stack([mesh.matrix[:3, :3], mesh.matrix[:3, 3] - frame[:3, 3]])
    return transform(to_frame, mesh.vertices)


@dataclass(frozen=True, eq=False)
class Integrals:
    """Of triangles whose third coordinate is their height."""

    area: float
    area_above: float
    """Leaves out the `flat` triangles."""
    height: float
    height_squared: float
    body: Ints
    """The body of each run of triangles."""
    volume: Floats
    """Each run's volume down to the plane, signed by its height and by the way it faces."""
    volume_above: Floats
    flat: Ints
    """The triangles within the tolerance of the plane."""
    flat_shadows: Floats
    """Their areas, negative for those that face down."""

    @classmethod
    def of(cls, points: Floats, triangles: Ints, body: Ints, signs: Floats, tolerance: float) -> Self:
        """Each triangle has a `body`, and a sign that is negative if it counts as turned over."""
        sums, runs, volumes = np.zeros(4), [NO_INDICES], list[Floats]([np.empty((2, 0))])
        flats, flat_shadows = [NO_INDICES], [np.empty(0)]
        for rows in chunks(len(triangles), CHUNK // 2):
            corners = np.ascontiguousarray(points.take(triangles[rows].T, axis=0).transpose(2, 0, 1))
            (x0, x1, x2), (y0, y1, y2), heights = corners
            h0, h1, h2 = heights
            ux, uy, uz, vx, vy, vz = x1 - x0, y1 - y0, h1 - h0, x2 - x0, y2 - y0, h2 - h0
            shadow = (ux * vy - uy * vx) / 2
            area = np.sqrt(((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2) / 4 + shadow**2)
            mean, low, high = (h0 + h1 + h2) / 3, heights.min(0), heights.max(0)

            share = (low >= 0).astype(np.float64)
            mean_above = mean * share
            crossing = np.flatnonzero((low < 0) & (high > 0))
            share[crossing], mean_above[crossing] = part_above(heights[:, crossing])
            flat = np.flatnonzero((low >= -tolerance) & (high <= tolerance))
            share[flat] = 0
            flats.append(rows.start + flat)
            flat_shadows.append(np.copysign(area[flat], shadow[flat]))

            squares = (9 * mean**2 + h0**2 + h1**2 + h2**2) / 12
            sums += area.sum(), *(np.einsum("i,i", area, values) for values in (share, mean, squares))
            run, volume = run_sums(body[rows], np.array([mean, mean_above]) * (shadow * signs[rows]))
            runs.append(run)
            volumes.append(volume)
        area_sum, above, height, squared = sums.tolist()
        run, flat, shadows = np.concatenate(runs), np.concatenate(flats), np.concatenate(flat_shadows)
        volume, volume_above = np.hstack(volumes)
        return cls(area_sum, above, height, squared, run, volume, volume_above, flat, shadows)


def solid_volumes(bodies: Bodies, body: Ints, whole: Floats, above: Floats) -> tuple[float, float]:
    """The volume above and below, from signed shares of these bodies. Each counts however it is wound."""
    if bodies.count == 1:
        return abs(float(above.sum())), abs(float(whole.sum() - above.sum()))
    signs = np.where(bodies.host < 0, 1, -1)
    upper, lower = (np.abs(np.bincount(body, shares, bodies.count)) @ signs for shares in (above, whole - above))
    return max(float(upper), 0.0), max(float(lower), 0.0)


def part_above(heights: Floats) -> tuple[Floats, Floats]:
    """For triangles that cross the plane: the share of area above it, and that share times its mean height."""
    low, middle, high = np.sort(heights, axis=0)
    tip_is_above = middle <= 0
    tip, far = np.where(tip_is_above, high, low), np.where(tip_is_above, low, high)
    share = tip / (tip - far) * tip / (tip - middle)
    return np.where(tip_is_above, share, 1 - share), np.where(
        tip_is_above, share * tip, low + middle + high - share * tip
    ) / 3

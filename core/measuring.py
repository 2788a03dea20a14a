"""A mesh's distances, areas and volumes against a plane."""

from dataclasses import dataclass

import numpy as np

from .bodies import Bodies
from .clipping import clip_triangles, wall_tolerance
from .cutting.levels import Levels
from .errors import GeometryError
from .indices import gather
from .integrals import Integrals, in_frame, plane_frame, solid_volumes
from .mesh import Mesh
from .plane import Plane
from .points import Floats, Ints
from .sectioning import section_of, section_rim
from .triangle import Triangle


class NothingToMeasureError(GeometryError):
    """No part of the mesh lies in the region."""


@dataclass(frozen=True)
class Distance:
    """Signed distances from the plane. `mean` and `rms` are weighted by area; with no faces, by point."""

    min: float
    max: float
    mean: float
    rms: float

    @property
    def peak_to_valley(self) -> float:
        return self.max - self.min


@dataclass(frozen=True)
class Measurement:
    """In world units. For an open surface, the volumes are those between it and the plane."""

    vertices: int
    closed: bool
    distance: Distance
    area_above: float
    area_below: float
    volume_above: float
    volume_below: float
    section_area: float
    section_perimeter: float
    section_centroid: tuple[float, ...] | None
    section_loops: int
    section_holes: int
    section_open_chains: int
    lowest_vertex: int | None
    highest_vertex: int | None


def measure(mesh: Mesh, plane: Plane, within: Triangle | None = None) -> Measurement:
    """Measure the whole mesh, or what lies in the prism over a triangle, clipped at its walls."""
    bodies, frame = Bodies(mesh), plane_frame(mesh, plane)
    # The bodies come first, so that the room that finding them takes is free again for the rest.
    body, signs, triangles = bodies.of_triangle, bodies.triangle_signs, bodies.triangles
    levels = Levels.of(bodies, plane)
    section = section_of(section_rim(levels, levels.touching), within)
    points, heights = in_frame(mesh, frame), levels.heights * mesh.stretch(plane)
    points[:, 2] = extremes = heights
    inside: Ints | range = range(len(heights))
    source: Ints | slice = np.s_[:]
    if within is not None:
        flat_walls, tolerance = [wall.in_space_of(frame) for wall in within.walls()], wall_tolerance(mesh, within)
        outside = _outside(points, flat_walls, tolerance)
        inside = np.flatnonzero(outside == 0)
        points, triangles, source = _clip(points, triangles, outside, flat_walls, tolerance)
        extremes, heights = np.r_[points[:, 2][triangles].ravel(), heights[inside]], heights[inside]
    if not len(extremes):
        raise NothingToMeasureError("No part of the mesh lies within the triangle" if within else "The mesh is empty")

    totals = Integrals.of(points, triangles, body[source], signs[source], mesh.tolerance(plane))
    area_above = totals.area_above
    if len(totals.flat):
        # A face on the plane counts for the half that it bounds.
        facing = bodies.facing[bodies.face_of_triangle[source][totals.flat]] * np.sign(np.linalg.det(mesh.matrix))
        area_above += float(np.maximum(-totals.flat_shadows * facing, 0).sum())
    if totals.area:
        mean, square = totals.height / totals.area, totals.height_squared / totals.area
    else:
        counted = heights if len(heights) else extremes
        mean, square = float(counted.mean()), float((counted**2).mean())
    volume_above, volume_below = (
        solid_volumes(bodies, totals.body, totals.volume, totals.volume_above) if len(triangles) else (0.0, 0.0)
    )
    return Measurement(
        vertices=len(inside),
        closed=bodies.closed,
        distance=Distance(float(extremes.min()), float(extremes.max()), mean, square**0.5),
        area_above=area_above,
        area_below=max(totals.area - area_above, 0.0),
        volume_above=volume_above,
        volume_below=volume_below,
        section_area=section.area,
        section_perimeter=section.perimeter,
        section_centroid=None if section.centroid is None else tuple(section.centroid.tolist()),
        section_loops=int(section.closed.sum()),
        section_holes=section.holes,
        section_open_chains=int((~section.closed).sum()),
        lowest_vertex=int(inside[heights.argmin()]) if len(inside) else None,
        highest_vertex=int(inside[heights.argmax()]) if len(inside) else None,
    )


def _outside(points: Floats, walls: list[Plane], tolerance: float) -> Ints:
    """For each point, a bit for each wall that it is beyond."""
    outside = np.zeros(len(points), np.uint8)
    for bit, wall in enumerate(walls):
        outside |= (wall.distance_to_point(points) < -tolerance).view(np.uint8) << bit
    return outside


def _clip(
    points: Floats, triangles: Ints, outside: Ints, walls: list[Plane], tolerance: float
) -> tuple[Floats, Ints, Ints]:
    """The points and triangles of what lies within the walls, and the triangle that each came from."""
    a, b, c = gather(outside, triangles).T
    whole, crossing = np.flatnonzero((a | b | c) == 0), np.flatnonzero(((a | b | c) != 0) & ((a & b & c) == 0))
    clipped, source = clip_triangles(points[triangles[crossing]], walls, tolerance)
    added = len(points) + np.arange(3 * len(clipped)).reshape(-1, 3)
    return (
        np.vstack([points, clipped.reshape(-1, 3)]),
        np.vstack([triangles[whole], added]),
        np.r_[whole, crossing[source]],
    )

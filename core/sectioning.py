"""Cross-sections of a mesh, one or a stack."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .band import Band
from .bodies import Bodies
from .clipping import clip_triangles, share_within
from .errors import GeometryError
from .indices import NO_INDICES, ranges, reverse_runs, starts_of
from .levels import BELOW, Levels
from .mesh import Mesh
from .plane import Plane
from .points import Floats, Ints, Mask, as_points, cross, lengths, transform
from .rim import Rim, Traces
from .section import Section

MAX_SECTIONS = 10_000
MAX_CROSSINGS = 50_000_000
"""The most faces that the sections of one mesh may cross, added up."""


def sections(mesh: Mesh, plane: Plane, offsets: ArrayLike = (0.0,)) -> list[Section]:
    """The section at each distance above the plane, in the order given and in world space.

    A section is where the solid meets the plane, so it takes in the faces that lie on the plane.
    """
    given = as_points(np.reshape(offsets, (-1, 1)), "offsets", 1)[:, 0].astype(np.float64)
    found = {section.offset: section for section in each_section(mesh, plane, given)}
    return [found[offset] for offset in given.tolist()]


def each_section(mesh: Mesh, plane: Plane, offsets: Floats) -> Iterator[Section]:
    """The sections at the distinct offsets from the lowest up, each made when it is asked for."""
    if len(offsets) > MAX_SECTIONS:
        raise GeometryError(f"{len(offsets):,} sections are too many; ask for {MAX_SECTIONS:,} at most")
    levels, offsets = Levels.of(Bodies(mesh), plane), np.unique(offsets)
    heights = offsets / mesh.stretch(plane)
    for offset, height, faces in zip(offsets.tolist(), heights.tolist(), _faces_met(levels, heights), strict=True):
        yield section_of(section_rim(levels, faces, height), offset)


def section_rim(levels: Levels, faces: Ints, height: float = 0.0) -> Rim:
    return Rim.of(Traces.of(Band.of(levels, faces, height, to_cut=False)).with_borders_below(), BELOW)


def section_of(rim: Rim, offset: float = 0.0, walls: Sequence[Plane] = ()) -> Section:
    """With `walls`, the figures are of what lies above them all, and the loops are those that reach there."""
    mesh = rim.band.mesh
    if not rim.count:
        return Section(offset, np.empty((0, 3)), np.zeros(1, np.intp), np.zeros(0, bool), NO_INDICES, 0.0, 0.0, None)
    points = transform(mesh.matrix, rim.band.points.take(rim.node, axis=0))
    following = points.take(rim.next, axis=0)
    turn = np.sign(rim.areas[rim.region]) * np.sign(np.linalg.det(mesh.matrix))
    steps, shown = lengths(following - points) * ~rim.is_gap, np.ones(rim.count, bool)
    apex, weights = points[rim.starts[:-1]].take(rim.loop, axis=0), (turn * rim.encloses)[rim.loop]
    a, b, c = apex, points, following
    if walls:
        share = share_within(points, following, walls, max(map(mesh.tolerance, walls)))
        steps, shown = steps * np.maximum(share, 0), rim.any_step(share > 0)
        clipped, source = clip_triangles(np.stack([a, b, c], axis=1), walls)
        (a, b, c), weights = clipped.transpose(1, 0, 2), weights[source]
    areas = cross(b - a, c - a) @ rim.band.levels.plane.transformed(mesh.matrix).normal * weights / 2
    area = float(areas.sum())
    centroid = points[0] + areas @ ((a + b + c) / 3 - points[0]) / area if area > 0 else None
    order, starts, closed, outline = _as_drawn(rim, shown, turn < 0)
    return Section(
        offset, points.take(order, axis=0), starts, closed, outline, max(area, 0.0), float(steps.sum()), centroid
    )


def _as_drawn(rim: Rim, shown: Mask, backward: Mask) -> tuple[Ints, Ints, Mask, Ints]:
    """The rim's steps as closed loops and, where it has gaps, open chains."""
    is_open, sizes, first = rim.any_step(rim.is_gap), np.diff(rim.starts), rim.starts[:-1]
    order = reverse_runs(rim.starts, backward & ~is_open)
    if is_open.any():
        # Turn each loop so that a gap comes last: a chain's last point is the one that its gap leaves.
        shift = np.zeros(rim.count, np.intp)
        shift[rim.loop[rim.is_gap]] = np.flatnonzero(rim.is_gap) + 1 - first[rim.loop[rim.is_gap]]
        order = first[rim.loop] + (order - first[rim.loop] + shift[rim.loop]) % sizes[rim.loop]
    is_last = rim.is_gap[order]
    is_last[rim.starts[1:] - 1] = True
    drawn = (shown & (is_open | (sizes >= 3)))[rim.loop]
    order, ends = order[drawn], np.flatnonzero(is_last[drawn])
    loop = rim.loop[order[ends]]
    number = np.full(rim.count + 1, -1)
    number[loop] = np.where(is_open[loop], -1, np.arange(len(loop)))
    return order, np.r_[0, ends + 1], ~is_open[loop], np.where(is_open[loop], -1, number[rim.outline[loop]])


def _faces_met(levels: Levels, heights: Floats) -> list[Ints]:
    """For each of these rising heights, the faces that reach it."""
    # A little wider than the tolerance, so that rounding can only add a face.
    mesh, reach = levels.mesh, 1.01 * levels.tolerance
    first = mesh.over_faces(np.minimum, np.searchsorted(heights + reach, levels.heights).astype(np.int16))
    beyond = mesh.over_faces(np.maximum, np.searchsorted(heights - reach, levels.heights, "right").astype(np.int16))
    faces = np.flatnonzero(beyond > first)
    counts = (beyond[faces] - first[faces]).astype(np.intp)
    if counts.sum() > MAX_CROSSINGS:
        raise GeometryError(f"These sections cross more than {MAX_CROSSINGS:,} faces in all; ask for fewer")
    level = ranges(first[faces], counts).astype(np.int16)
    in_order = np.repeat(faces, counts)[np.argsort(level, kind="stable")]
    return [in_order[start:end] for start, end in pairwise(starts_of(np.bincount(level, minlength=len(heights))))]

"""Cross-sections of a mesh, one or a stack."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from .bodies import Bodies
from .clipping import clip_triangles, share_within, wall_tolerance
from .cutting.band import Band
from .cutting.levels import BELOW, Levels
from .cutting.rim import Rim, Traces
from .errors import GeometryError
from .indices import chunks, ranges, reverse_runs, starts_of, sums_by
from .mesh import Mesh
from .plane import Plane
from .points import Floats, Ints, Mask, as_points, cross, lengths, transform
from .section import Section
from .triangle import Triangle

MAX_SECTIONS = 10_000
MAX_CROSSINGS = 50_000_000
"""The most faces that the sections of one mesh may cross, added up."""

# Sections are made in batches, which share the cost of each NumPy call and still fit in the processor's cache.
_FACES_AT_ONCE, _SECTIONS_AT_ONCE = 1 << 13, 128
# In tolerances. Planes that are closer could share a point, so they go in different batches.
_LEAST_SPACING = 8


def sections(mesh: Mesh, plane: Plane, offsets: ArrayLike = (0.0,)) -> list[Section]:
    """The section at each distance above the plane, in the order given and in world space.

    A section is where the solid meets the plane, so it takes in the faces that lie on the plane.
    """
    given = as_points(np.reshape(offsets, (-1, 1)), "offsets", 1)[:, 0].astype(np.float64)
    found = {section.offset: section for section in each_section(mesh, plane, given)}
    return [found[offset] for offset in given.tolist()]


def each_section(mesh: Mesh, plane: Plane, offsets: Floats) -> Iterator[Section]:
    """The sections at the distinct offsets from the lowest up, made a few at a time as they are asked for."""
    if len(offsets) > MAX_SECTIONS:
        raise GeometryError(f"{len(offsets):,} sections are too many; ask for {MAX_SECTIONS:,} at most")
    levels, offsets = Levels.of(Bodies(mesh), plane), np.unique(offsets)
    heights = offsets / mesh.stretch(plane)
    faces = _faces_met(levels, heights)
    for batch in _batches(faces, heights, levels.tolerance):
        yield from _sections_of(_rim_of(levels, faces[batch], heights[batch]), offsets[batch].tolist())


def section_rim(levels: Levels, faces: Ints) -> Rim:
    return _rim_of(levels, [faces], np.zeros(1))


def section_of(rim: Rim, within: Triangle | None = None) -> Section:
    """With `within`, the figures are of what lies in its prism, and the loops are those that reach there."""
    return next(_sections_of(rim, [0.0], within))


def _batches(faces: list[Ints], heights: Floats, tolerance: float) -> Iterator[slice]:
    first = size = 0
    for layer, spacing in enumerate(np.diff(heights, append=-np.inf).tolist(), 1):
        size += len(faces[layer - 1])
        if size >= _FACES_AT_ONCE or layer - first == _SECTIONS_AT_ONCE or spacing <= _LEAST_SPACING * tolerance:
            yield slice(first, layer)
            first, size = layer, 0


def _rim_of(levels: Levels, faces: list[Ints], heights: Floats) -> Rim:
    return Rim.of(Traces.of(Band.of(levels, faces, heights, to_cut=False)).with_borders_below(), BELOW)


def _sections_of(rim: Rim, offsets: list[float], within: Triangle | None = None) -> Iterator[Section]:
    """A section for each of the rim's layers."""
    mesh, layer = rim.band.mesh, rim.band.layer[rim.node]
    points = transform(mesh.matrix, rim.band.points.take(rim.node, axis=0))
    following = points.take(rim.next, axis=0)
    turn = np.sign(rim.areas[rim.region]) * np.sign(np.linalg.det(mesh.matrix))
    steps, shown = lengths(following - points) * ~rim.is_gap, np.ones(rim.count, bool)
    # Each loop is a fan of triangles from its first point.
    a, b, c, loop = points.take(rim.starts[rim.loop], axis=0), points, following, rim.loop
    if within:
        walls = within.walls()
        share = share_within(points, following, walls, wall_tolerance(mesh, within))
        steps, shown = steps * np.maximum(share, 0), rim.any_step(share > 0)
        clipped, source = clip_triangles(np.stack([a, b, c], axis=1), walls)
        (a, b, c), loop = clipped.transpose(1, 0, 2), loop[source]
    normal = np.linalg.solve(mesh.matrix[:3, :3].T, rim.band.levels.plane.normal)
    fans = cross(b - a, c - a) @ (normal / np.linalg.norm(normal)) * (turn * rim.encloses / 2)[loop]
    origin, fan_layer = transform(mesh.matrix, mesh.box.mean(0)), layer[rim.starts[loop]]
    areas, perimeters = sums_by(fan_layer, fans, len(offsets)), sums_by(layer, steps, len(offsets))
    centres = [(axis / 3 - middle) * fans for axis, middle in zip((a + b + c).T, origin, strict=True)]
    moments = np.column_stack([sums_by(fan_layer, axis, len(offsets)) for axis in centres])

    order, starts, closed, outline = _as_drawn(rim, shown, turn < 0)
    points, firsts = points.take(order, axis=0), np.searchsorted(layer[order[starts[:-1]]], np.arange(len(offsets) + 1))
    outline = np.where(outline < 0, -1, outline - np.repeat(firsts[:-1], np.diff(firsts)))
    for offset, (first, last), area, perimeter, moment in zip(
        offsets, pairwise(firsts.tolist()), areas.tolist(), perimeters.tolist(), moments, strict=True
    ):
        yield Section(
            offset,
            points[starts[first] : starts[last]],
            starts[first : last + 1] - starts[first],
            closed[first:last],
            outline[first:last],
            max(area, 0.0),
            perimeter,
            origin + moment / area if area > 0 else None,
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
    return order, np.append(0, ends + 1), ~is_open[loop], np.where(is_open[loop], -1, number[rim.outline[loop]])


def _faces_met(levels: Levels, heights: Floats) -> list[Ints]:
    """For each of these rising heights, the faces that reach it."""
    # A little wider than the tolerance, so that rounding can only add a face.
    mesh, reach = levels.mesh, 1.01 * levels.tolerance
    passed, reached = np.empty((2, len(mesh.vertices)), np.int16)
    for rows in chunks(len(mesh.vertices)):
        passed[rows] = np.searchsorted(heights + reach, levels.heights[rows])
        reached[rows] = np.searchsorted(heights - reach, levels.heights[rows], "right")
    first, beyond = mesh.over_faces(np.minimum, passed), mesh.over_faces(np.maximum, reached)
    faces = np.flatnonzero(beyond > first)
    counts = (beyond[faces] - first[faces]).astype(np.intp)
    if counts.sum() > MAX_CROSSINGS:
        raise GeometryError(f"These sections cross more than {MAX_CROSSINGS:,} faces in all; ask for fewer")
    level = ranges(first[faces], counts).astype(np.int16)
    in_order = np.repeat(faces, counts)[np.argsort(level, kind="stable")]
    return [in_order[start:end] for start, end in pairwise(starts_of(np.bincount(level, minlength=len(heights))))]

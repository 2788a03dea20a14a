"""Store a cut's new points so that no face is left without an area."""

import numpy as np

from ..indices import group, mask_of, owners_of, pair_keys, pick_runs, starts_of
from ..mesh import Mesh
from ..plane import Plane
from ..points import Floats, Mask, lengths, spacing
from ..proximity import coincident
from ..tessellation import area_vectors
from .assembly import Patch

# As a share of the mesh's diagonal: a face smaller than a square of this side has no area.
_SPECK = 1.2e-7
_TRIES = 24


def stored_points(mesh: Mesh, patch: Patch, plane: Plane) -> Floats:
    """The patch's points in the mesh's own type, those of flattened faces moved a step or two along the plane.

    The cut through the tip of a needle can be narrower than the type can tell. Merging its ends instead would
    change which faces meet, and could open the mesh.
    """
    points = patch.points.astype(mesh.vertices.dtype)
    least = _SPECK * mesh.diagonal
    flattened = _flattened(mesh, patch, points, least**2)
    if not flattened.any():
        return points
    corners, starts = pick_runs(mesh.starts, patch.source_faces)
    had_area = lengths(area_vectors(mesh.vertices[mesh.corners[corners]], starts)) > 0
    movable = np.flatnonzero(np.repeat(had_area, patch.sizes) & (patch.corners >= len(mesh.vertices)))
    face, point = owners_of(starts_of(patch.sizes))[movable], patch.corners[movable] - len(mesh.vertices)
    # Unwelded copies of a point move as one.
    ends = coincident(mesh.vertices[patch.point_ends.ravel()]).reshape(-1, 2)
    place, samples = group(pair_keys(*ends.T))
    step, random = np.maximum(spacing(mesh.box, points.dtype), least), np.random.default_rng(0)
    for attempt in range(_TRIES):
        moving = mask_of(place[point[flattened[face]]], len(samples))[place] & (patch.point_fractions != 0)
        if not moving.any():
            break
        moves = random.uniform(-1, 1, (len(samples), 3)) * step * (0.5 + attempt / 8)
        moves -= np.outer(moves @ plane.normal, plane.normal)
        points[moving] = patch.points[moving] + moves[place[moving]]
        flattened = _flattened(mesh, patch, points, least**2)
    return points


def _flattened(mesh: Mesh, patch: Patch, points: Floats, least_area: float) -> Mask:
    """The faces that have a new point and less than this area."""
    count, starts = len(mesh.vertices), starts_of(patch.sizes)
    is_new = patch.corners >= count
    if not is_new.any():
        return np.zeros(len(patch.sizes), bool)
    corners = mesh.vertices.take(patch.corners, axis=0, mode="clip")
    new = np.flatnonzero(is_new)
    corners[new] = points.take(patch.corners[new] - count, axis=0)
    has_new: Mask = np.logical_or.reduceat(is_new, starts[:-1])
    return has_new & (lengths(area_vectors(corners, starts)) < least_area)

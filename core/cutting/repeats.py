"""Where a cut makes an edge or a face that the mesh has already, which Blender does not allow.

It takes faces that share more than one edge or two vertices, as the two at a vertex with only two edges do.
"""

import numpy as np

from ..indices import NO_INDICES, edge_keys, group, mask_of, next_in_run, pair_keys, pick_runs, rank_in_group, set_keys
from ..mesh import Mesh
from ..points import Ints, Mask


def existing_edges(edges: Ints, among: Mask, pairs: Ints, vertex_count: int) -> Ints:
    """For each distinct pair of vertices, the edge `among` these that joins them, or -1."""
    found = np.full(len(pairs), -1)
    if len(pairs):
        is_end = mask_of(pairs, vertex_count)[edges]
        near = np.flatnonzero(is_end[:, 0] & is_end[:, 1] & among)
        _, pair, edge = np.intersect1d(edge_keys(*pairs.T), edge_keys(*edges[near].T), return_indices=True)
        found[pair] = near[edge]
    return found


def repeated_faces(mesh: Mesh, kept: Mask, corners: Ints, starts: Ints, sources: Ints, is_new: Mask) -> Mask:
    """Which of these faces to leave out, so that none has the vertices of another or of a `kept` face of the mesh.

    Only new faces go. Two that lie back to back are a film, and both go, so that a closed mesh stays closed.
    """
    keys = set_keys(corners, starts)
    is_between_old = is_new & (np.maximum.reduceat(corners, starts[:-1]) < len(mesh.vertices))
    rivals, all_keys = NO_INDICES, keys
    if is_between_old.any():
        vertices = mask_of(corners[np.repeat(is_between_old, np.diff(starts))], len(mesh.vertices))
        rivals = np.flatnonzero(mesh.over_faces(np.logical_and, vertices) & kept)
        all_keys = np.append(keys, _keys_of(mesh, rivals))
    shape, samples = group(all_keys)
    if len(samples) == len(shape):
        return np.zeros(len(keys), bool)

    # Faces that repeated each other before the cut still do.
    faces, source = np.unique(np.r_[sources, rivals], return_inverse=True)
    shape, samples = group(pair_keys(shape, rank_in_group(_keys_of(mesh, faces))[source]))
    shape, rival_shape = shape[: len(keys)], shape[len(keys) :]
    is_taken = mask_of(np.r_[rival_shape, shape[~is_new]], len(samples))
    following = corners[next_in_run(starts)]
    one_way, other_way = (
        set_keys(pair_keys(corners, following), starts),
        set_keys(pair_keys(following, corners), starts),
    )
    is_film = (np.bincount(shape)[shape] == 2) & np.isin(one_way, other_way)
    repeated: Mask = is_new & (is_taken[shape] | is_film | (rank_in_group(shape) > 0))
    return repeated


def _keys_of(mesh: Mesh, faces: Ints) -> Ints:
    corners, starts = pick_runs(mesh.starts, faces)
    return set_keys(mesh.corners[corners], starts)

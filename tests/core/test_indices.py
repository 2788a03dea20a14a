"""The helpers that work in chunks, on more elements than one chunk holds."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from planewright.core.indices import components, gather, mask_of, unbalanced

COUNT = 150_000


@pytest.mark.parametrize("shape", ["random", "path", "star"])
def test_components_agree_with_scipy(shape):
    random = np.random.default_rng(0)
    nodes = random.permutation(COUNT).astype(np.int32)
    a, b = {
        "random": random.integers(COUNT, size=(2, COUNT // 2)),
        "path": (nodes[:-9], nodes[1:-8]),
        "star": (nodes[9:], np.full(COUNT - 9, COUNT - 1)),
    }[shape]
    count, expected = connected_components(coo_matrix((np.ones(len(a)), (a, b)), (COUNT, COUNT)), directed=False)
    found = components(a, b, COUNT)
    assert found.max() + 1 == count == len(set(zip(found.tolist(), expected.tolist(), strict=True)))


def test_gathering_in_place_and_masking():
    random = np.random.default_rng(0)
    values, indices = random.permutation(COUNT), random.integers(COUNT, size=(COUNT, 2))
    assert np.array_equal(np.flatnonzero(mask_of(indices, COUNT)), np.unique(indices))
    expected = values[indices]
    assert np.array_equal(gather(values, indices, out=indices), expected)


def test_only_the_ends_of_an_edge_with_no_opposite_are_unbalanced():
    a, b = np.random.default_rng(0).integers(COUNT, size=(2, COUNT))
    assert np.flatnonzero(unbalanced(np.r_[a, 3, b], np.r_[b, 7, a], COUNT)).tolist() == [3, 7]

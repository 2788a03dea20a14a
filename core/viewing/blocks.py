"""Group what lies close together, so that a search can pass over whole groups."""

import numpy as np

from ..mesh import Mesh
from ..points import Floats, Ints, Mask


def z_order(mesh: Mesh) -> Ints:
    """For each vertex its place on a curve that fills the mesh's box, so that near vertices get near numbers."""
    spread = sum(((np.arange(1024) >> bit) & 1) << (3 * bit) for bit in range(10))
    scale = 1023 / (np.ptp(mesh.box, axis=0).max() or 1)
    x, y, z = (
        np.take(spread, ((column - low) * scale).astype(np.intp), mode="clip")
        for column, low in zip(mesh.vertices.T, mesh.box[0], strict=True)
    )
    places: Ints = x | y << 1 | z << 2
    return places


def boxes_reaching(low: Floats, high: Floats, walls: Floats) -> Mask:
    """Which boxes, given as rows of x, y and z, reach above every plane. Each plane is `(x, y, z, constant)`."""
    normals = walls[:, :3]
    highest = times(np.maximum(normals, 0), high) + times(np.minimum(normals, 0), low) + walls[:, 3:]
    return np.asarray((highest >= 0).all(0))


def times(factors: Floats, rows: Floats) -> Floats:
    """`factors @ rows` for a few long rows, where waking the threads of BLAS takes longer than the arithmetic."""
    product: Floats = np.einsum("ij,j...->i..." if factors.ndim == 2 else "j,j...->...", factors, rows)
    return product

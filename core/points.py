"""Arrays of points: their types, their checks and how finely they are stored."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import GeometryError

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]

# Rows at a time, where a calculation's temporaries should stay in the processor's cache.
CHUNK = 1 << 14


def as_points(values: ArrayLike, name: str = "points", width: int = 3) -> Floats:
    """Check one finite point or an `(n, width)` array. Float32 stays so, since its rounding sets tolerances."""
    try:
        points = np.asarray(values)
        if points.dtype != np.float32:
            points = np.asarray(points, np.float64)
    except (TypeError, ValueError) as error:
        raise GeometryError(f"The {name} must be numbers, {width} for each point") from error
    if points.shape == (0,):
        points = points.reshape(0, width)
    if points.ndim not in (1, 2) or points.shape[-1] != width:
        raise GeometryError(f"The {name} must have shape ({width},) or (n, {width}), not {points.shape}")
    if not np.isfinite(points).all():
        raise GeometryError(f"The {name} must be finite, but a coordinate is NaN or infinite")
    return points


def as_vector(values: ArrayLike, name: str, width: int = 3) -> Floats:
    """Check exactly one finite point or direction, and copy it as float64."""
    vector = as_points(values, name, width)
    if vector.ndim != 1:
        raise GeometryError(f"The {name} must have shape ({width},), not {vector.shape}")
    return vector.astype(np.float64)


def as_number(value: float, name: str) -> float:
    return float(as_vector([value], name, 1)[0])


def as_affine(values: ArrayLike) -> Floats:
    """Check a 4x4 matrix that acts on column vectors and flattens nothing."""
    matrix = as_points(values, "matrix", 4).astype(np.float64)
    if matrix.shape != (4, 4) or np.abs(matrix[3] - (0, 0, 0, 1)).max() > 1e-6:
        raise GeometryError("The matrix must be 4x4 and affine, with a last row of 0, 0, 0, 1")
    linear = matrix[:3, :3]
    if abs(np.linalg.det(linear)) <= 1e-12 * np.linalg.norm(linear, axis=0).prod():
        raise GeometryError("The matrix has zero scale on an axis")
    return matrix


def unit(values: ArrayLike, name: str = "normal") -> Floats:
    vector = as_vector(values, name)
    largest = np.abs(vector).max()
    if largest == 0:
        raise GeometryError(f"The {name} is zero; give it a direction")
    vector /= largest  # Keeps the squares from overflowing.
    return vector / np.linalg.norm(vector)


def transform(matrix: Floats, points: Floats) -> Floats:
    """One point or `(n, 3)` points after a 4x4 matrix, in float64."""
    linear = np.ascontiguousarray(matrix[:3, :3].T, np.float64)
    if len(points) <= CHUNK:
        return points @ linear + matrix[:3, 3]
    # In chunks, BLAS starts no threads; and NumPy adds long rows many times faster than short ones.
    moved, shifts = np.empty(points.shape), np.tile(matrix[:3, 3], (CHUNK, 1))
    for start in range(0, len(points), CHUNK):
        chunk = np.matmul(points[start : start + CHUNK].astype(np.float64), linear, out=moved[start : start + CHUNK])
        chunk += shifts[: len(chunk)]
    return moved


def cross(a: Floats, b: Floats) -> Floats:
    """`np.cross` for 3-D vectors, without its copies and its cost per call."""
    (ax, ay, az), (bx, by, bz) = a.T, b.T
    return np.array([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx]).T


def dot(a: Floats, b: Floats) -> Floats:
    """The dot product of each pair of rows."""
    products: Floats = np.einsum("ij,ij->i", a, b)
    return products


def lengths(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def bounds(points: Floats) -> Floats:
    """The lowest and highest corner of the box round `(n, k)` points; zeros where there are none."""
    count, width = points.shape
    if not count:
        return np.zeros((2, width))
    # NumPy reduces long rows many times faster than short ones.
    whole = count - count % 256
    if whole:
        rows = points[:whole].reshape(-1, 256 * width)
        points = np.vstack([rows.min(0).reshape(-1, width), rows.max(0).reshape(-1, width), points[whole:]])
    return np.array([points.min(0), points.max(0)], np.float64)


def spacing(box: Floats, dtype: np.dtype[Any]) -> Floats:
    """For each axis, the widest step between neighbouring numbers of this type among these points."""
    steps: Floats = np.spacing(np.abs(box).max(0).astype(dtype)).astype(np.float64)
    return steps

"""A polygon mesh as flat arrays, laid out as Blender lays it out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import GeometryError
from .indices import NO_INDICES, chunks, mask_of, starts_of
from .plane import Plane
from .points import CHUNK, Floats, Ints, Mask, as_affine, as_points, bounds, spacing, transform

# Places closer than this share of a mesh's diagonal are the same place.
RELATIVE_TOLERANCE = 1.1e-6


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices in local space, faces of any size, and the matrix that puts them in the world.

    Planes and results are in world space. The arrays are shared, never changed.
    """

    vertices: Floats
    corners: Ints
    """The vertex at each corner of each face, end to end."""
    starts: Ints
    """Face `i` is `corners[starts[i] : starts[i + 1]]`."""
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    edges: Ints | None = None
    """`(n, 2)` vertex pairs. A mesh needs them only to keep loose edges, or data on edges."""
    corner_edges: Ints | None = None
    """The edge that leaves each corner."""
    own_triangles: Callable[[], Ints] | None = None
    """Gives `(n, 3)` corners, face by face, where the mesh's owner has its own way of dividing n-gons."""

    @classmethod
    def from_faces(
        cls, vertices: ArrayLike, faces: Ints | Sequence[Sequence[int]], matrix: ArrayLike | None = None
    ) -> Self:
        """`faces` is an `(n, k)` integer array or a list of lists. With none, the mesh is a point cloud."""
        points = as_points(vertices, "vertices")
        if points.ndim != 2:
            raise GeometryError(f"The vertices must have shape (n, 3), not {points.shape}")
        corners: Ints
        starts: Ints
        try:
            if isinstance(faces, np.ndarray) and faces.ndim == 2:
                corners, starts = faces.ravel(), np.arange(len(faces) + 1)
                starts *= faces.shape[1]
            else:
                corners = np.array(list(chain.from_iterable(faces)))
                starts = starts_of(np.array(list(map(len, faces)), np.intp))
        except (TypeError, ValueError) as error:
            raise GeometryError("The faces must be an (n, k) array or a list of lists of vertex indices") from error
        if len(corners) and (corners.ndim != 1 or corners.dtype.kind not in "iu"):
            raise GeometryError("The faces must hold integer vertex indices")
        corners = corners.astype(np.intp, copy=False)
        mesh = cls(points, corners, starts, np.eye(4) if matrix is None else as_affine(matrix))
        if (mesh.face_size or mesh.sizes.min(initial=3)) < 3:
            raise GeometryError(f"Face {mesh.sizes.argmin()} has fewer than three corners")
        if len(corners) and corners.view(np.uintp).max() >= len(points):  # Unsigned, a negative index is huge.
            raise GeometryError(f"A face names a vertex outside 0 to {len(points) - 1}")
        return mesh

    @property
    def face_count(self) -> int:
        return len(self.starts) - 1

    @property
    def faces(self) -> list[list[int]]:
        corners, starts = self.corners.tolist(), self.starts.tolist()
        return [corners[start:end] for start, end in pairwise(starts)]

    @cached_property
    def sizes(self) -> Ints:
        return np.broadcast_to(self.face_size, self.face_count) if self.face_size else np.diff(self.starts)

    @cached_property
    def face_size(self) -> int | None:
        """The number of corners, if all faces have the same."""
        if not self.face_count:
            return None
        first, last, size = self.starts[:-1], self.starts[1:], int(self.starts[1])
        return size if all((last[rows] - first[rows] == size).all() for rows in chunks(len(first))) else None

    @cached_property
    def box(self) -> Floats:
        return as_points(bounds(self.vertices), "vertices")

    @cached_property
    def diagonal(self) -> float:
        return float(np.linalg.norm(self.box[1] - self.box[0]))

    @cached_property
    def loose_edges(self) -> Ints:
        if self.edges is None or self.corner_edges is None:
            return NO_INDICES
        return np.flatnonzero(~mask_of(self.corner_edges, len(self.edges)))

    @cached_property
    def loose_vertices(self) -> Ints:
        return np.flatnonzero(~mask_of(self.corners if self.edges is None else self.edges.ravel(), len(self.vertices)))

    @property
    def wires(self) -> Ints:
        """The two vertices of each loose edge."""
        return NO_INDICES.reshape(0, 2) if self.edges is None else self.edges[self.loose_edges]

    def world_vertices(self, chosen: Ints | Mask | slice = slice(None)) -> Floats:
        return transform(self.matrix, self.vertices[chosen])

    def distances(self, plane: Plane) -> Floats:
        """Each vertex's signed distance from the plane, in world units."""
        heights: Floats = plane.in_space_of(self.matrix).distance_to_point(self.vertices)
        heights *= self.stretch(plane)
        return heights

    def stretch(self, plane: Plane) -> float:
        """The world distance from the plane of a point that is one local unit from it."""
        return float(np.linalg.norm(plane.normal @ self.matrix[:3, :3]))

    def tolerance(self, plane: Plane) -> float:
        """The world distance within which a vertex counts as on the plane."""
        normal = plane.normal @ self.matrix[:3, :3]
        rounding = float(np.abs(normal) @ spacing(self.box, self.vertices.dtype))
        size = self.diagonal * self.stretch(plane)
        # Where storage is as coarse as the mesh's own detail, two steps would swallow whole faces.
        return max(RELATIVE_TOLERANCE * size, min(2 * rounding, 1e-3 * size), 0.501 * rounding)

    def next_vertices(self) -> Ints:
        """For each corner, the vertex at the next corner of its face."""
        following = np.empty_like(self.corners)
        following[:-1] = self.corners[1:]
        first, beyond = self.starts[:-1], self.starts[1:]
        for faces in chunks(self.face_count):
            following[beyond[faces] - 1] = self.corners[first[faces]]
        return following

    def over_faces(self, combine: np.ufunc, vertex_values: NDArray[Any]) -> NDArray[Any]:
        """Combine the values at each face's vertices."""
        combined = np.empty(self.face_count, vertex_values.dtype)
        for faces in chunks(self.face_count, CHUNK):
            values = vertex_values.take(self.corners[self.starts[faces.start] : self.starts[faces.stop]])
            if self.face_size in (3, 4):
                combined[faces] = reduce(combine, values.reshape(-1, self.face_size).T)
            else:
                combined[faces] = combine.reduceat(values, self.starts[faces] - self.starts[faces.start])
        return combined

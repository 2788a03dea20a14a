"""The meshes to time, as arrays. Each function takes roughly the number of faces wanted."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import manifold3d
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

UP = np.array([0.0, 0.0, 1.0])
_TILTED = np.array([0.8, 0.36, 0.48])
_TUBE_RADIUS = 0.4


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh, and the plane to cut it with: `normal · p = height`."""

    vertices: Array
    blocks: list[Array]
    """The faces, as an `(n, k)` array for each size."""
    triangles: Array
    normal: Array = field(default_factory=_TILTED.copy)
    height: float = 0.0137

    @property
    def point(self) -> Array:
        return self.normal * self.height

    @property
    def face_count(self) -> int:
        return sum(map(len, self.blocks))

    @cached_property
    def volume(self) -> float:
        a, b, c = (self.vertices[corner] for corner in self.triangles.T)
        return float(np.einsum("ij,ij", a, np.cross(b, c))) / 6

    def distances(self, points: Array) -> Array:
        distances: Array = points @ self.normal - self.height
        return distances


def torus(faces: int) -> Shape:
    side = max(round(faces**0.5), 4)
    angles = np.linspace(0, 2 * np.pi, side, endpoint=False)
    around, across = np.meshgrid(angles, angles, indexing="ij")
    radius = 1 + _TUBE_RADIUS * np.cos(across)
    vertices = np.stack([radius * np.cos(around), radius * np.sin(around), _TUBE_RADIUS * np.sin(across)], axis=-1)
    return _of_quads(vertices, _quads(np.pad(np.arange(side * side).reshape(side, side), (0, 1), "wrap")))


def shuffled(faces: int) -> Shape:
    """A torus with its vertices and faces in random order."""
    shape, random = torus(faces), np.random.default_rng(0)
    order = random.permutation(len(shape.vertices))
    return _of_quads(shape.vertices[order], random.permutation(np.argsort(order)[shape.blocks[0]]))


def soup(faces: int) -> Shape:
    """A torus of triangles that share no vertex."""
    shape = torus(faces // 2)
    triangles = np.arange(shape.triangles.size).reshape(-1, 3)
    return Shape(shape.vertices[shape.triangles.ravel()], [triangles], triangles)


def terrace(faces: int) -> Shape:
    """A torus with a tenth of its faces pressed flat, on a plane that cuts the rest."""
    shape, height = torus(faces), 0.328125
    x, _, z = shape.vertices.T
    z[(x > 0) & (z > height)] = height
    return replace(shape, normal=UP, height=height)


def scan(faces: int) -> Shape:
    """An open, noisy floor, with clutter on 40% of it."""
    side, random = round(faces**0.5) + 1, np.random.default_rng(0)
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2, indexing="ij")
    clutter = (x**2 + y**2 < 1.6 / np.pi) * random.uniform(0.02, 0.3, x.shape)
    vertices = np.stack([x, y, clutter + random.normal(0, 1e-3, x.shape)], axis=-1)
    return replace(_of_quads(vertices, _quads(np.arange(side * side).reshape(side, side))), normal=UP, height=0.1)


def gear(faces: int) -> Shape:
    """A prism whose two concave ends have a corner for every ten faces. The plane crosses both."""
    angles = np.linspace(0, 2 * np.pi, faces // 10, endpoint=False)
    return _prisms(_outline(angles, 1 + 0.1 * np.sin(24 * angles)), np.zeros((1, 2)), layers=10)


def pillars(faces: int) -> Shape:
    """A pillar for every hundred faces, and a plane that cuts them all."""
    side = round((faces / 100) ** 0.5)
    centres = (np.indices((side, side)).reshape(2, -1).T + 0.5) * 2 / side - 1
    outline = _outline(np.linspace(0, 2 * np.pi, 14, endpoint=False), 0.7 / side)
    return replace(_prisms(outline, centres, layers=7), normal=UP)


def _outline(angles: Array, radius: Array | float) -> Array:
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def _prisms(outline: Array, centres: Array, layers: int) -> Shape:
    size = len(outline)
    rings = np.arange(size * (layers + 1)).reshape(layers + 1, size)
    one = np.column_stack([np.tile(outline, (layers + 1, 1)), np.linspace(-0.3, 0.3, layers + 1).repeat(size)])
    walls = _quads(np.pad(rings.T, ((0, 1), (0, 0)), "wrap"))
    end = np.asarray(manifold3d.triangulate([outline]))
    ends, triangles = np.array([rings[0, ::-1], rings[-1]]), np.vstack([_halved(walls), end[:, ::-1], rings[-1][end]])

    def repeated(faces: Array) -> Array:
        return np.vstack([faces + copy * len(one) for copy in range(len(centres))])

    vertices = one + np.pad(centres, ((0, 0), (0, 1)))[:, None]
    return Shape(vertices.reshape(-1, 3), [repeated(walls), repeated(ends)], repeated(triangles))


def _quads(grid: Array) -> Array:
    return np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(-1, 4)


def _halved(quads: Array) -> Array:
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _of_quads(vertices: Array, quads: Array) -> Shape:
    return Shape(vertices.reshape(-1, 3), [quads], _halved(quads))

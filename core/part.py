"""A mesh that was cut from another, and where each of its elements came from."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .indices import NO_INDICES, take_with_room
from .mesh import Mesh
from .points import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Origin:
    """One kind of element in a part: first those kept from the source, in their order, then the new ones."""

    kept: Ints
    sources: Ints
    """`(n, k)` source elements for each new one."""
    weights: Floats
    """Their shares, which add up to 1, or to 0 for an element that has no source."""

    @classmethod
    def copying(cls, kept: Ints, sources: Ints = NO_INDICES) -> Self:
        """Each new element copies one source element, or none where that is -1."""
        return cls(kept, np.maximum(sources, 0)[:, None], (sources >= 0)[:, None].astype(np.float64))

    @classmethod
    def blending(cls, kept: Ints, ends: Ints, fraction: Floats) -> Self:
        """Each new element lies this far from its first end to its second."""
        sources = np.column_stack([ends[:, 0], np.where(fraction == 0, ends[:, 0], ends[:, 1])])
        return cls(kept, sources, np.column_stack([1 - fraction, fraction]))

    def __len__(self) -> int:
        return len(self.kept) + len(self.sources)

    def carry(self, values: NDArray[Any]) -> NDArray[Any]:
        """The source's values, one row for each element, as the part has them."""
        carried = take_with_room(values, self.kept, len(self.sources))
        carried[len(self.kept) :] = self.blend(values[self.sources])
        return carried

    def blend(self, values: NDArray[Any]) -> NDArray[Any]:
        """The new elements' values from those at `sources`. Floats are interpolated; others take the nearest."""
        if values.dtype.kind == "f":
            blended: NDArray[Any] = np.einsum("ij,ij...->i...", self.weights, values)
            return blended
        nearest: NDArray[Any] = values[np.arange(len(values)), self.weights.argmax(1)]
        nearest[~self.weights.any(1)] = np.zeros((), values.dtype)
        return nearest

    def then(self, later: "Origin") -> "Origin":
        """The origin, in this one's source, of a part that was cut from this part."""
        still_kept = int(np.searchsorted(later.kept, len(self.kept)))
        moved = later.kept[still_kept:, None].repeat(later.sources.shape[1], axis=1)
        middle = np.vstack([moved, later.sources])
        shares = np.vstack([np.eye(1, moved.shape[1]).repeat(len(moved), axis=0), later.weights])
        is_new, width = middle >= len(self.kept), self.sources.shape[1]
        sources, weights = np.empty((*middle.shape, width), np.intp), np.empty((*middle.shape, width))
        sources[~is_new], weights[~is_new] = self.kept[middle[~is_new], None], np.eye(1, width)
        new = middle[is_new] - len(self.kept)
        sources[is_new], weights[is_new] = self.sources[new], self.weights[new]
        shape = (len(middle), middle.shape[1] * width)
        return Origin(
            self.kept[later.kept[:still_kept]], sources.reshape(shape), (weights * shares[..., None]).reshape(shape)
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Part(Mesh):
    vertex_origin: Origin
    edge_origin: Origin
    corner_origin: Origin
    face_origin: Origin
    """A cap's source is a face on its rim."""
    caps: Mask
    """The faces that close the cut."""
    cut_edges: Mask
    """The edges along the cut."""
    open_edges: Mask
    """The edges of rims that could not be closed."""

    def then(self, later: "Part") -> "Part":
        """A part that was cut from this one, as a part of this one's source."""
        return replace(
            later,
            vertex_origin=self.vertex_origin.then(later.vertex_origin),
            edge_origin=self.edge_origin.then(later.edge_origin),
            corner_origin=self.corner_origin.then(later.corner_origin),
            face_origin=self.face_origin.then(later.face_origin),
            caps=later.caps | later.face_origin.carry(self.caps),
            cut_edges=later.cut_edges | later.edge_origin.carry(self.cut_edges),
            open_edges=later.open_edges | later.edge_origin.carry(self.open_edges),
        )


@dataclass(frozen=True, eq=False)
class Elements:
    """Some of a mesh's vertices, edges and faces: those that are hidden, say."""

    vertices: Mask
    edges: Mask
    faces: Mask

    @classmethod
    def none_of(cls, mesh: Mesh) -> Self:
        edge_count = 0 if mesh.edges is None else len(mesh.edges)
        return cls(np.zeros(len(mesh.vertices), bool), np.zeros(edge_count, bool), np.zeros(mesh.face_count, bool))

    def carried_to(self, part: Part) -> "Elements":
        """The same elements in a part. What the cut made is not among them, except the remains of a face."""
        vertices = part.vertex_origin.carry(self.vertices)
        vertices[len(part.vertex_origin.kept) :] = self.vertices[part.vertex_origin.sources].all(1)
        return Elements(vertices, part.edge_origin.carry(self.edges), part.face_origin.carry(self.faces) & ~part.caps)

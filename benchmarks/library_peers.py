"""The ways of trimesh, manifold3d and NumPy. They are handed arrays of triangles, even in Blender's jobs."""

from collections.abc import Callable
from typing import Any

import manifold3d
import numpy as np
import trimesh

from .ours import Drag
from .shapes import Array, Shape
from .stage import Stage
from .timing import Way


def _way(name: str, work: Callable[[Shape], Any]) -> Way:
    return Way(name, lambda stage: [work(stage.shape) for _ in range(stage.setting.copies)], in_blender=False)


def _trimesh(shape: Shape) -> Any:
    return trimesh.Trimesh(shape.vertices, shape.triangles, process=False)


def _manifold(shape: Shape) -> Any:
    solid = manifold3d.Manifold(manifold3d.Mesh(shape.vertices.astype(np.float32), shape.triangles.astype(np.uint32)))
    if solid.is_empty():
        raise ValueError("not manifold")
    return solid


def _trimesh_halves(shape: Shape) -> Any:
    mesh = _trimesh(shape)
    return [mesh.slice_plane(shape.point, shape.normal * sign, cap=True) for sign in (1, -1)]


def _manifold_halves(shape: Shape) -> Any:
    return [half.to_mesh() for half in _manifold(shape).split_by_plane(shape.normal, shape.height)]


def _trimesh_figures(shape: Shape) -> Any:
    """The least that gives our figures: one capped half, the whole, and the section."""
    mesh, distances = _trimesh(shape), shape.distances(shape.vertices)
    above, section = mesh.slice_plane(shape.point, shape.normal, cap=True), mesh.section(shape.normal, shape.point)
    mean = np.average(shape.distances(mesh.triangles_center), weights=mesh.area_faces)
    return distances.min(), distances.max(), mean, mesh.area, mesh.volume, above.area, above.volume, section.length


def trimesh_sections(offsets: Array) -> Way:
    def work(shape: Shape) -> Any:
        paths = _trimesh(shape).section_multiplane(shape.point, shape.normal, offsets)
        return [path.discrete for path in paths if path is not None]

    return _way("trimesh", work)


def manifold_sections(offsets: Array) -> Way:
    def work(shape: Shape) -> Any:
        to_xy = trimesh.geometry.plane_transform(shape.point, shape.normal)
        solid = _manifold(shape).transform(to_xy[:3])
        return [solid.slice(offset).to_polygons() for offset in offsets]

    return _way("manifold3d", work)


def trimesh_drawing(suffix: str) -> Way:
    def run(stage: Stage) -> None:
        section = _trimesh(stage.shape).section(stage.shape.normal, stage.shape.point)
        section.to_2D()[0].export(f"{stage.folder}/out.{suffix}")

    return Way("trimesh", run, in_blender=False)


def trimesh_live_section(drag: Drag) -> Way:
    def run(stage: Stage) -> Any:
        return [stage.prepared.section(normal, point).discrete for normal, point in drag(stage.shape)]

    return Way("trimesh `section`", run, prepare=lambda stage: _trimesh(stage.shape), in_blender=False)


trimesh_halves = _way("trimesh", _trimesh_halves)
manifold_halves = _way("manifold3d", _manifold_halves)
trimesh_figures = _way("trimesh", _trimesh_figures)
trimesh_section = _way("trimesh `section`", lambda shape: _trimesh(shape).section(shape.normal, shape.point).discrete)
svd = _way("NumPy SVD", lambda shape: np.linalg.svd(shape.vertices - shape.vertices.mean(0), full_matrices=False))

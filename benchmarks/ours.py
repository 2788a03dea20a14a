"""Planewright's way of doing each job, from the installed zip."""

import importlib
from collections.abc import Callable
from typing import Any

from tools.installed import install

import numpy as np

from .shapes import Array, Shape
from .stage import Stage, ops
from .timing import Way

NAME = "Planewright"
STACK = np.linspace(-0.99, 0.99, 100)
"""The offsets of a stack of sections."""
STACK_OPTIONS = {"count": len(STACK), "offset": STACK[0], "spacing": STACK[1] - STACK[0]}

core: Any = importlib.import_module(f"{install().__name__}.core")
_preview: Any = importlib.import_module(f"{core.__name__}.viewing.preview")

Drag = Callable[[Shape], list[tuple[Array, Array]]]
"""Gives a plane's normal and point at each step of a drag."""


def sliding(shape: Shape) -> list[tuple[Array, Array]]:
    return [(shape.normal, shape.normal * height) for height in np.linspace(-0.5, 0.5, 10)]


def tilting(shape: Shape) -> list[tuple[Array, Array]]:
    return [(np.array([np.sin(angle), 0, np.cos(angle)]), shape.point) for angle in np.linspace(0.1, 1.5, 10)]


def operator(name: str, **options: Any) -> Way:
    return Way(NAME, lambda _stage: getattr(ops.planewright, name)(**options))


def export(name: str, suffix: str, **options: Any) -> Way:
    return Way(NAME, lambda stage: getattr(ops.planewright, name)(filepath=f"{stage.folder}/out.{suffix}", **options))


def on_mesh(function: Callable[..., Any], *arguments: Any, **options: Any) -> Way:
    """Build a mesh from triangles, and call `function(mesh, plane, ...)`."""

    def run(stage: Stage) -> Any:
        return function(_mesh(stage), _plane(stage.shape.normal, stage.shape.point), *arguments, **options)

    return Way(NAME, run, in_blender=False)


def on_points(function: Callable[[Array], Any]) -> Way:
    return Way(NAME, lambda stage: function(stage.shape.vertices), in_blender=False)


def fit(method: str) -> Way:
    return on_points(lambda points: core.fit_plane(points, method))


def live_section(drag: Drag) -> Way:
    def run(stage: Stage) -> Any:
        return [stage.prepared.at(_plane(*step)) for step in drag(stage.shape)]

    return Way(NAME, run, prepare=lambda stage: _preview.Preview(_mesh(stage)), in_blender=False)


first_live_section = on_mesh(lambda mesh, plane: [_preview.Preview(mesh).at(plane)])
hide_deviation = Way(NAME, operator("deviation_hide").run, prepare=operator("deviation_show").run)


def _mesh(stage: Stage) -> Any:
    return core.Mesh.from_faces(stage.shape.vertices, stage.shape.triangles)


def _plane(normal: Array, point: Array) -> Any:
    return core.Plane.from_normal_and_point(normal, point)

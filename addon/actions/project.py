"""Move vertices onto the plane."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from ...core import Mesh, Plane
from ...core.cutting.levels import vertices_on_side
from ...core.points import Floats, Ints, transform
from ...core.projection import hold_on_mirrors, holds_in_float32, projection_matrix, slide_along_edges
from ..job import Job
from ..meshes import moving
from ..meshes.picks import FEW
from ..meshes.reading import editable
from ..refusal import RefusalError
from ..transforms import as_array
from ..units import as_typed
from ..words import counted
from .plane import chosen

_AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}


@dataclass(frozen=True, eq=False)
class _Move:
    obj: bpy.types.Object
    vertices: Ints
    before: Floats
    after: Floats | None = None
    matrix: Floats | None = None
    """Stands for `after` where it moves the whole selection."""


def run(job: Job, options: Any) -> None:
    placed = chosen(job, options.plane)
    plane = placed.plane.offset(as_typed(options.offset))
    job.require_local()
    objects = [obj for obj in job.targets if not job.editing or obj.data.total_vert_sel]  # type: ignore[union-attr]
    if not objects:
        raise RefusalError("No vertex is selected; select those to project")
    if options.direction == "EDGES" and not job.editing:
        raise RefusalError("Projecting along edges needs a selection, and edges that lead from it; use Edit Mode")
    moves = []
    for obj in objects:
        moving.require_unlocked(obj)
        job.enter_context(moving.held_open(obj))
        moves.append(
            _along_edges(obj, plane, options) if options.direction == "EDGES" else _straight(job, obj, plane, options)
        )
    moves = [move for move in moves if len(move.vertices)]
    if not moves:
        job.warnings.append(f'Nothing to project: no vertex lies on that side of "{placed.name}"')
        return

    job.unshare(move.obj for move in moves)
    for move in moves:
        job.on_failure(_take_back, move)
        if move.matrix is not None:
            moving.transform_selected(move.obj, move.matrix)
        elif move.after is not None:
            moving.move(move.obj, move.vertices, move.after)
    count = sum(len(move.vertices) for move in moves)
    job.remarks.append(f'Projected {counted(count, "vertex")} onto "{placed.name}"')
    job.name_differences(warn=True)


def _straight(job: Job, obj: bpy.types.Object, plane: Plane, options: Any) -> _Move:
    vertices, cloud = moving.movable(obj)
    direction: Any = _AXES.get(options.direction)
    if options.direction == "VIEW":
        direction = as_array(job.view().view_rotation.to_matrix())[:, 2]
    matrix, before = projection_matrix(plane, cloud.matrix, direction, options.factor), cloud.vertices
    if options.side != "BOTH":
        rows = np.flatnonzero(vertices_on_side(cloud, plane, options.side))
        vertices, before = vertices[rows], before.take(rows, axis=0)
    elif job.editing and len(vertices) > FEW and not moving.clipping_mirrors(obj) and holds_in_float32(cloud, matrix):
        return _Move(obj, vertices, before, matrix=matrix)
    return _held(_Move(obj, vertices, before), transform(matrix, before), cloud, plane)


def _along_edges(obj: bpy.types.Object, plane: Plane, options: Any) -> _Move:
    with editable(obj) as source:
        mesh, selected = source.mesh, source.selected()
        vertices = np.flatnonzero(
            selected if options.side == "BOTH" else selected & vertices_on_side(mesh, plane, options.side)
        )
        after = slide_along_edges(mesh, plane, selected, vertices, options.factor)
        return _held(_Move(obj, vertices, mesh.vertices.take(vertices, axis=0)), after, mesh, plane)


def _held(move: _Move, after: Floats, mesh: Mesh, plane: Plane) -> _Move:
    if np.abs(after).max(initial=0) > np.finfo(np.float32).max:
        raise RefusalError("That would move vertices further than Blender can store; bring the plane nearer")
    mirrors = moving.clipping_mirrors(move.obj)
    return replace(move, after=hold_on_mirrors(mesh, plane, move.before, after, mirrors) if mirrors else after)


def _take_back(move: _Move) -> None:
    moving.move(move.obj, move.vertices, move.before)

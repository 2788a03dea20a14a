"""Move vertices onto the plane."""

from dataclasses import dataclass, replace
from functools import cache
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
from ..meshes.reading import editable, mesh_of
from ..refusal import RefusalError
from ..transforms import as_array, world_matrix
from ..units import as_typed
from ..words import counted
from .plane import chosen

_AXES = {"X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}


@dataclass(frozen=True, eq=False)
class _Move:
    obj: bpy.types.Object
    vertices: Ints
    before: Floats
    after: Floats

    def __len__(self) -> int:
        return len(self.vertices)

    def make(self, job: Job) -> None:
        job.on_failure(moving.move, self.obj, self.vertices, self.before)
        moving.move(self.obj, self.vertices, self.after)


@dataclass(frozen=True, eq=False)
class _Transform:
    """Moves the whole selection, once nothing else can fail."""

    obj: bpy.types.Object
    matrix: Floats

    def __len__(self) -> int:
        return mesh_of(self.obj).total_vert_sel

    def make(self, job: Job) -> None:
        job.on_success(moving.transform_selected, self.obj, self.matrix)


def run(job: Job, options: Any) -> None:
    placed = chosen(job, options.plane)
    plane = placed.plane.offset(as_typed(options.offset))
    job.require_local()
    objects = [obj for obj in job.targets if not job.editing or mesh_of(obj).total_vert_sel]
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
    moves = [move for move in moves if len(move)]
    if not moves:
        job.warnings.append(f'Nothing to project: no vertex lies on that side of "{placed.name}"')
        return

    job.remarks.append(f'Projected {counted(sum(map(len, moves)), "vertex")} onto "{placed.name}"')
    job.unshare(move.obj for move in moves)
    for move in moves:
        move.make(job)
    job.name_differences(warn=True)


def _straight(job: Job, obj: bpy.types.Object, plane: Plane, options: Any) -> _Move | _Transform:
    direction: Any = _AXES.get(options.direction)
    if options.direction == "VIEW":
        direction = as_array(job.view().view_rotation.to_matrix())[:, 2]
    matrix = projection_matrix(plane, world_matrix(obj), direction, options.factor)
    moves_many_alike = job.editing and mesh_of(obj).total_vert_sel > FEW and options.side == "BOTH"
    read = cache(lambda: moving.movable(obj))
    if moves_many_alike and not moving.clipping_mirrors(obj):
        extent = moving.known_box(obj) or read()[1]
        if holds_in_float32(extent, matrix):
            return _Transform(obj, matrix)
    vertices, cloud = read()
    before = cloud.vertices
    if options.side != "BOTH":
        rows = np.flatnonzero(vertices_on_side(cloud, plane, options.side))
        vertices, before = vertices[rows], before.take(rows, axis=0)
    return _held(_Move(obj, vertices, before, transform(matrix, before)), cloud, plane)


def _along_edges(obj: bpy.types.Object, plane: Plane, options: Any) -> _Move:
    with editable(obj) as source:
        mesh, selected = source.mesh, source.selected()
        vertices = np.flatnonzero(
            selected if options.side == "BOTH" else selected & vertices_on_side(mesh, plane, options.side)
        )
        after = slide_along_edges(mesh, plane, selected, vertices, options.factor)
        return _held(_Move(obj, vertices, mesh.vertices.take(vertices, axis=0), after), mesh, plane)


def _held(move: _Move, mesh: Mesh, plane: Plane) -> _Move:
    if np.abs(move.after).max(initial=0) > np.finfo(np.float32).max:
        raise RefusalError("That would move vertices further than Blender can store; bring the plane nearer")
    mirrors = moving.clipping_mirrors(move.obj)
    return replace(move, after=hold_on_mirrors(mesh, plane, move.before, move.after, mirrors)) if mirrors else move

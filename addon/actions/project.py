"""Move vertices onto the plane."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...core import Plane
from ...core.points import Floats, Ints
from ...core.projection import hold_on_mirrors, holds_in_float32, project, projection_matrix, slide_along_edges
from ..job import Job, is_shared
from ..meshes import moving
from ..meshes.reading import Source, editable
from ..meshes.scratch import discard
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
    """Of every vertex."""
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
        with editable(obj) as source:
            moves.append(_plan(job, source, plane, options))
    moves = [move for move in moves if len(move.vertices)]
    if not moves:
        job.warnings.append(f'Nothing to project: no vertex lies on that side of "{placed.name}"')
        return

    if any(is_shared(move.obj) for move in moves):
        _unshare(job, [move.obj for move in moves])
    for move in moves:
        job.on_failure(_take_back, move)
        if move.matrix is not None:
            moving.transform_selected(move.obj, move.matrix)
        elif move.after is not None:
            moving.move(move.obj, move.vertices, move.after)
    count = sum(len(move.vertices) for move in moves)
    job.remarks.append(f'Projected {counted(count, "vertex")} onto "{placed.name}"')
    job.name_differences(warn=True)


def _plan(job: Job, source: Source, plane: Plane, options: Any) -> _Move:
    obj, cloud, factor = source.obj, source.cloud, options.factor
    selected = source.selected() if job.editing else np.ones(len(cloud.vertices), bool)
    if options.side == "BOTH":
        vertices = np.flatnonzero(selected)
    else:
        vertices = np.flatnonzero(selected & (cloud.distances(plane) * (1 if options.side == "ABOVE" else -1) > 0))
    mirrors = moving.clipping_mirrors(obj)
    if options.direction == "EDGES":
        after = slide_along_edges(source.mesh, plane, selected, vertices, factor)
    else:
        direction: Any = _AXES.get(options.direction)
        if options.direction == "VIEW":
            direction = as_array(job.view().view_rotation.to_matrix())[:, 2]
        matrix = projection_matrix(plane, cloud.matrix, direction, factor)
        if job.editing and options.side == "BOTH" and not mirrors and holds_in_float32(cloud, matrix):
            return _Move(obj, vertices, cloud.vertices, matrix=matrix)
        after = project(cloud, plane, vertices, direction, factor)
    if mirrors:
        after = hold_on_mirrors(cloud, plane, cloud.vertices[vertices], after, mirrors)
    return _Move(obj, vertices, cloud.vertices, after)


def _unshare(job: Job, objects: list[bpy.types.Object]) -> None:
    # Meshes can be swapped only in Object Mode, and that goes for swapping them back too.
    with job.object_mode():
        shared = {obj: obj.data for obj in objects}
        job.on_failure(_share_again, job, shared)
        for obj in filter(is_shared, objects):
            obj.data = obj.data.copy()  # type: ignore[union-attr]


def _share_again(job: Job, shared: dict[bpy.types.Object, Any]) -> None:
    with job.object_mode():
        for obj, data in shared.items():
            copy, obj.data = obj.data, data
            if copy != data:
                discard(copy)


def _take_back(move: _Move) -> None:
    moving.move(move.obj, move.vertices, move.before[move.vertices])

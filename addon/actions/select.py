"""Select by a triangle or by a plane."""

from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

from ...core import Triangle
from ...core.cutting.levels import vertices_on_side
from ...core.facing import facing_towards, inside_as_seen_from
from ...core.points import Floats, Mask
from ..job import Job
from ..lookup import active_plane
from ..meshes.picks import three_among
from ..meshes.reading import Source, editable
from ..meshes.selection import COMBINE, change_selection, select_domain, selectable
from ..planes import Placed
from ..refusal import RefusalError
from ..transforms import as_array
from ..words import ELEMENTS, counted
from .plane import chosen


def in_triangle(job: Job, options: Any) -> None:
    triangle, front = _triangle_and_front(job, options)
    select_inside(
        job,
        triangle,
        options.mode,
        depth=options.depth if options.use_depth else None,
        front=front if options.front_only else None,
        along_view=options.direction == "VIEW",
    )


def select_inside(
    job: Job,
    triangle: Triangle,
    mode: str = "SET",
    *,
    depth: float | None = None,
    front: Floats | None = None,
    along_view: bool = False,
) -> None:
    """With `front`, only where the surface faces that way, or the viewer."""
    eye, direction = None, None
    if along_view:
        eye, direction = _eye_and_direction(job.view())
        if front is not None:
            front = direction if eye is None else eye - triangle.corners.mean(0)

    def inside(source: Source) -> Mask:
        cloud = source.cloud
        if eye is None:
            found: Mask = triangle.contains(cloud.vertices, depth=depth, direction=direction, matrix=cloud.matrix)
        else:
            found = inside_as_seen_from(cloud, triangle, eye, depth)
        return found if front is None else facing_towards(cloud, source.normals, found, front)

    _select(job, inside, mode, "inside the triangle")


def by_plane(job: Job, options: Any) -> None:
    placed = chosen(job, options.plane)

    def on_side(source: Source) -> Mask:
        return vertices_on_side(source.cloud, placed.plane, options.side, options.distance)

    _select(job, on_side, options.mode, f'{options.side.lower()} "{placed.name}"')


def extreme(job: Job, options: Any) -> None:
    placed, sign = chosen(job, options.plane), 1 if options.side == "HIGHEST" else -1
    job.require_local()
    candidates = []
    for obj in job.targets:
        with editable(obj) as source:
            allowed = _allowed(source, placed, options.within)
            if allowed.any():
                heights = np.where(allowed, sign * source.cloud.distances(placed.plane), -np.inf)
                candidates.append((heights.max(), obj.name, heights.argmax()))
    if not candidates:
        raise RefusalError("There is no visible vertex in what is measured; measure within All")
    _, name, index = max(candidates)
    if not job.editing:
        job.view_layer.objects.active = job.targets[0]
        job.enter_edit_mode(job.targets)
    bpy.ops.mesh.select_mode(type="VERT")

    def only_that(source: Source) -> Mask:
        found: Mask = np.arange(len(source.positions)) == (index if source.obj.name == name else -1)
        return found

    _select(job, only_that, "SET", f"at the {options.side.lower()} point")


def _eye_and_direction(view: bpy.types.RegionView3D) -> tuple[Floats | None, Floats]:
    """The direction points at the viewer. An orthographic view has no eye."""
    direction = as_array(view.view_rotation.to_matrix())[:, 2]
    if view.view_perspective == "PERSP":
        return np.add(view.view_location[:], view.view_distance * direction), direction
    through_lens = view.view_perspective == "CAMERA" and view.is_perspective
    return np.linalg.inv(as_array(view.view_matrix))[:3, 3] if through_lens else None, direction


def _allowed(source: Source, placed: Placed, within: str) -> Mask:
    cloud, hidden = source.cloud, source.hidden()
    allowed = ~hidden.vertices if hidden else np.ones(len(cloud.vertices), bool)
    if within == "TRIANGLE":
        allowed &= placed.triangle.contains(cloud.vertices, matrix=cloud.matrix)
    return allowed & source.selected() if within == "SELECTION" else allowed


def _triangle_and_front(job: Job, options: Any) -> tuple[Triangle, Floats]:
    picks = None if options.triangle == "PLANE" else three_among(job.sources, with_normals=options.front_only)
    if picks and picks.corners is not None:
        front = picks.plane().plane.normal  # The surface's, whichever way round the corners were clicked.
        return Triangle(*picks.corners), front
    if options.triangle == "SELECTION":
        raise RefusalError("A triangle needs exactly three selected vertices; select three")
    if options.triangle == "AUTO" and not options.plane and not active_plane(job.scene):
        raise RefusalError("There is no plane with a triangle; select exactly three vertices")
    placed = chosen(job, options.plane)
    return placed.triangle, placed.plane.normal


def _select(job: Job, find: Callable[[Source], Mask], mode: str, where: str) -> None:
    job.require_local()
    domain = select_domain(job.scene)
    found = {source: selectable(source, domain, find(source)) for source in job.sources}
    for source, elements in found.items():
        old = source.selected(domain)
        new = COMBINE[mode](old, elements)
        job.on_failure(change_selection, source, domain, new, old)
        change_selection(source, domain, old, new)
    count = sum(map(np.count_nonzero, found.values()))
    (job.remarks if count else job.warnings).append(f"Found {counted(count, ELEMENTS[domain])} {where}")
    job.name_differences()

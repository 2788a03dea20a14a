"""Make planes, and choose the one that an action uses."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core import Plane
from ...core.fit import Method
from ...core.points import Floats, bounds
from .. import planes
from ..job import Job
from ..lookup import active_plane, find_plane
from ..meshes.picks import Selected, as_picks, selected_vertices, three_selected
from ..refusal import RefusalError
from ..transforms import as_array
from ..units import as_typed, scene_unit


def add(job: Job, options: Any) -> None:
    offset = as_typed(options.offset)
    if options.source == "SELECTION":
        if not job.targets:
            raise RefusalError("There is no mesh to take vertices from; select a mesh, and three of its vertices")
        selection = selected_vertices(job.targets)
        obj = from_selection(job, selection, options.fit, flip=options.flip, offset=offset, attach=options.attach)
        job.name_differences()
    else:
        point, normal, x_axis = _point_normal_and_x(job, options)
        plane = Plane.from_normal_and_point(normal, point)
        frame = (-plane if options.flip else plane).offset(offset).frame(point, x_axis)
        obj = _add(job, frame, max((obj.dimensions.length / 4 for obj in job.targets), default=0) or 1)
    job.remarks.insert(0, f'Added "{obj.name}"')


def from_selection(
    job: Job,
    selection: Sequence[Selected],
    method: Method = "LEAST_SQUARES",
    *,
    flip: bool = False,
    offset: float = 0.0,
    attach: bool = True,
) -> bpy.types.Object:
    picks = as_picks(selection)
    fitted = picks.plane(method)
    if picks.corners is None:
        unit, inliers, count = scene_unit(job.scene), int(fitted.inliers.sum()), len(picks.points)
        share = f"{inliers:,} inliers of {count:,}" if method == "ROBUST" else f"{count:,}"
        figures = f"RMS {unit.text(fitted.rms)}, flatness {unit.text(fitted.flatness)}"
        job.remarks.append(f"Fitted to {share} vertices: {figures}")
    frame = (-fitted.plane if flip else fitted.plane).offset(offset).frame(fitted.center)
    size = float(np.linalg.norm(np.ptp(bounds(picks.points), axis=0))) / 4
    return _add(job, frame, size, picks.corners, selection[0].obj if attach and len(selection) == 1 else None)


def chosen(job: Job, name: str, within: str | None = None) -> planes.Placed:
    """The named plane, or the active one. With `within` = ALL, three selected vertices make theirs first."""
    if not name and within == "ALL" and job.editing and (three := three_for_new_plane(job.scene, job.targets)):
        obj = from_selection(job, three)
        job.remarks.append(f'Added "{obj.name}" through the three selected vertices')
        job.name_differences()
        return planes.read(obj)
    obj = find_plane(job.scene, name)
    # A mesh that serves as the plane is often selected along with those that it is meant for.
    job.targets = [target for target in job.targets if target != obj] or job.targets
    return planes.read(obj)


def three_for_new_plane(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object]) -> list[Selected] | None:
    """The selection, if it is three vertices that are not the active plane's own."""
    three, current = three_selected(objects), active_plane(scene)
    corners = None if three is None else as_picks(three).corners
    return None if corners is None or (current and planes.is_made_from(current, corners)) else three


def flip(job: Job, options: Any) -> None:
    obj = find_plane(job.scene, options.plane)
    planes.flip(obj)
    job.keep_for_undo()


def _add(
    job: Job, frame: Floats, size: float, corners: Floats | None = None, parent: bpy.types.Object | None = None
) -> bpy.types.Object:
    obj = job.new(bpy.data.objects.new("Plane", None))
    planes.set_up(obj, planes.Placed(obj.name, frame, corners, corners), size, parent)
    job.link(obj)
    job.assign(job.settings, "plane", obj)
    job.view_layer.update()
    return obj


def _point_normal_and_x(job: Job, options: Any) -> tuple[Any, Any, Any]:
    if options.source == "POINT_NORMAL":
        return tuple(options.point), tuple(options.normal), None
    cursor = as_array(job.scene.cursor.matrix)
    axes = cursor if options.source == "CURSOR" else as_array(job.view().view_rotation.to_matrix())
    return cursor[:3, 3], axes[:3, 2], axes[:3, 0]

"""Turn the view, the 3-D cursor or a transform orientation to the plane."""

from typing import Any

import bpy
from mathutils import Matrix

from ..job import Job
from ..transforms import as_matrix
from .plane import chosen


def run(job: Job, options: Any) -> None:
    placed = chosen(job, options.plane)
    frame = as_matrix(placed.frame)
    if options.target == "CURSOR":
        job.scene.cursor.matrix = frame
    elif options.target == "VIEW":
        view = job.view()
        view.view_perspective = "ORTHO"
        view.view_rotation, view.view_location = frame.to_quaternion(), frame.translation
    else:
        _set_orientation(job, placed.name, frame.to_3x3())
    job.keep_for_undo()


def _set_orientation(job: Job, name: str, axes: Matrix) -> None:
    """Only an operator can add an orientation, and it needs a view to start from."""
    job.view()
    area: Any = job.context.area
    with job.context.temp_override(region=next(region for region in area.regions if region.type == "WINDOW")):
        bpy.ops.transform.create_orientation(name=name, use_view=True, use=True, overwrite=True)
    orientation: Any = job.scene.transform_orientation_slots[0].custom_orientation
    orientation.matrix = axes

"""Turn the view, the 3-D cursor or a transform orientation to the plane."""

from typing import Any

import bpy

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
        job.view()
        # Only this operator can add an orientation; the view gives it something to start from.
        region = next(region for region in job.context.area.regions if region.type == "WINDOW")
        with job.context.temp_override(region=region):
            bpy.ops.transform.create_orientation(name=placed.name, use_view=True, use=True, overwrite=True)
        job.scene.transform_orientation_slots[0].custom_orientation.matrix = frame.to_3x3()
    job.keep_for_undo()

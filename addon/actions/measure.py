"""Measure meshes against the plane, for the sidebar, the clipboard or a file."""

from dataclasses import dataclass
from typing import Any

import bpy

from ...core import Measurement, Plane, measure
from ...core.formats.report import report, to_csv, to_json
from ...core.measuring import NothingToMeasureError
from .. import memory
from ..files import export_path, write_text
from ..job import Job
from ..meshes.instances import all_that_is_shown
from ..meshes.selection import select_domain, selected_part
from ..refusal import RefusalError
from ..units import scene_unit
from ..watching import Watch
from ..words import counted, listed
from .plane import chosen

_NOTHING = {
    "ALL": "The mesh is empty; select one that has vertices",
    "SELECTION": "Nothing is selected; select what to measure, or measure within All",
    "TRIANGLE": "No part of the mesh lies within the plane's triangle; measure within All",
}


@dataclass(frozen=True, eq=False)
class Figures:
    plane_name: str
    plane: Plane
    within: str
    of_object: dict[str, Measurement]
    watch: Watch

    def report(self, scene: bpy.types.Scene) -> dict[str, Any]:
        return report(self.plane, self.of_object, scene_unit(scene))


# By the scene's session_uid.
_latest: dict[int, Figures] = memory.cache()


def latest(scene: bpy.types.Scene) -> Figures | None:
    return _latest.get(scene.session_uid)


def run(job: Job, options: Any) -> None:
    figures, unit = _measure(job, options), scene_unit(job.scene)
    above = sum(each.volume_above for each in figures.of_object.values())
    below = sum(each.volume_below for each in figures.of_object.values())
    volumes = f"{unit.text(above, 3, above + below)} above, {unit.text(below, 3, above + below)} below"
    job.remarks.append(f'Measured {counted(len(figures.of_object), "mesh")} against "{figures.plane_name}": {volumes}')


def export(job: Job, options: Any) -> None:
    path = export_path(options.filepath, (".json", ".csv"))
    figures = _measure(job, options)
    if path.suffix.lower() == ".json":
        write_text(path, to_json(figures.report(job.scene)))
    else:
        text = to_csv(figures.report(job.scene))
        write_text(path, text, "ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to read UTF-8.
    job.remarks.append(f'Wrote the figures against "{figures.plane_name}" to {path}')


def copy(job: Job, _options: Any) -> None:
    figures = latest(job.scene)
    if figures is None or not figures.watch.is_current(job.context):
        raise RefusalError("There are no current figures; measure first")
    job.window_manager.clipboard = to_csv(figures.report(job.scene), delimiter="\t")
    job.remarks.append("Copied the figures, ready to paste into a spreadsheet")


def _measure(job: Job, options: Any) -> Figures:
    placed = chosen(job, options.plane, options.within)
    triangle = placed.triangle if options.within == "TRIANGLE" else None
    of_selection, depsgraph = options.within == "SELECTION", job.context.evaluated_depsgraph_get()
    found, missed, watch = {}, [], Watch(job.scene, placed)
    for obj in job.with_progress(job.targets, len(job.targets)):
        with (
            selected_part(obj, select_domain(job.scene)) if of_selection else all_that_is_shown(obj, depsgraph) as mesh
        ):
            try:
                found[obj.name] = measure(mesh, placed.plane, triangle)
            except NothingToMeasureError:
                missed.append(f'"{obj.name}"')
            if not of_selection:
                watch.add(obj, mesh)
    if not found:
        raise RefusalError(_NOTHING[options.within])
    if of_selection:
        job.name_differences()
        job.view_layer.update()  # Reading in Edit Mode counts as a change, which must come before the watch.
        for obj in job.targets:
            watch.add(obj, None)
    elif missed:
        job.warnings.append(f"There was nothing to measure of {listed(missed)}")
    figures = Figures(placed.name, placed.plane, options.within, found, watch)
    job.on_success(_latest.__setitem__, job.scene.session_uid, figures)
    return figures

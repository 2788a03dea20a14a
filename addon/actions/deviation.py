"""Colour meshes by their distance from the plane, and take the colours away."""

from typing import Any

import bpy
import numpy as np

from ...core.points import Floats
from ...core.viewing.deviation import DeviationScale
from .. import memory, shading
from ..job import Job
from ..lookup import scene_of
from ..meshes import attributes
from ..meshes.instances import all_that_is_shown
from ..meshes.reading import differences, editable, mesh_of
from ..meshes.writing import restore
from ..planes import Placed
from ..settings import settings_of
from ..units import scene_unit
from ..watching import Watch
from ..words import listed
from .plane import chosen

COLOURS, DISTANCES = "planewright_deviation", "planewright_distance"
# On a mesh that has the map: the name of the colour attribute that was active before.
_EARLIER = "planewright_active_colour"

# By the scene's session_uid.
_watches: dict[int, Watch] = memory.cache()


def shown_scale(scene: bpy.types.Scene) -> DeviationScale | None:
    settings = settings_of(scene)
    return DeviationScale(settings.map_limit, settings.map_tolerance) if settings.map_limit else None


def is_current(context: bpy.types.Context) -> bool:
    watch = _watches.get(scene_of(context).session_uid)
    return watch is not None and watch.is_current(context)


def show(job: Job, options: Any) -> None:
    job.require_local()
    placed = chosen(job, options.plane)
    job.enter_context(job.object_mode())
    watch = Watch(job.scene, placed)
    distances = {obj: _distances(job, obj, placed, watch) for obj in job.targets}
    farthest = max(float(np.abs(each).max(initial=0)) for each in distances.values())
    scale = DeviationScale.covering(options.limit or farthest, job.settings.tolerance)
    job.unshare(job.targets)
    for obj, values in distances.items():
        data: Any = mesh_of(obj)
        job.on_failure(restore, data, job.scratch(data.copy()))
        earlier = data.get(_EARLIER, data.attributes.active_color_name)
        attributes.write(data, DISTANCES, "FLOAT", "POINT", values)
        attributes.write(data, COLOURS, "FLOAT_COLOR", "POINT", scale.colours(values, linear=True))
        data[_EARLIER], data.attributes.active_color_name = earlier, COLOURS
        data.update()
    # One legend has to serve every mesh that shows colours.
    for data in _mapped_meshes(job.scene) - {mesh_of(obj) for obj in job.targets}:
        _remove_colours(data)
    _set_scale(job, scale.limit, scale.tolerance)
    _watches[job.scene.session_uid] = watch
    job.remarks.append(f'Mapped the distance from "{placed.name}", up to {scene_unit(job.scene).text(farthest)}')


def hide(job: Job, _options: Any) -> None:
    with job.object_mode():
        for data in _mapped_meshes(job.scene):
            _remove_colours(data)
    _set_scale(job, 0, 0)


def _distances(job: Job, obj: bpy.types.Object, placed: Placed, watch: Watch) -> Floats:
    """Of the mesh as it is shown, where that has the editable mesh's vertices."""
    with all_that_is_shown(obj, job.context.evaluated_depsgraph_get()) as mesh:
        watch.add(obj, mesh)
        if len(mesh.vertices) == len(mesh_of(obj).vertices):
            return mesh.distances(placed.plane)
    job.warnings.append(f"Used the editable mesh, without {listed(differences(obj))}")
    with editable(obj) as source:
        return source.cloud.distances(placed.plane)


def _mapped_meshes(scene: bpy.types.Scene) -> set[bpy.types.Mesh]:
    meshes = (mesh_of(obj) for obj in scene.objects if obj.type == "MESH")
    return {data for data in meshes if data.is_editable and COLOURS in data.attributes}


def _remove_colours(data: Any) -> None:
    layers, earlier = data.attributes, data.pop(_EARLIER, "")
    roles = [role for role in ("active_color_name", "default_color_name") if getattr(layers, role) == COLOURS]
    layers.remove(layers[COLOURS])
    for role in roles:
        setattr(layers, role, earlier if earlier in layers else next(iter(data.color_attributes.keys()), ""))
    data.update()


def _set_scale(job: Job, limit: float, tolerance: float) -> None:
    job.settings.map_limit, job.settings.map_tolerance = limit, tolerance
    shading.follow_map(job.scene)
    job.keep_for_undo()

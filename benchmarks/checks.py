"""Cheap signs that a run did its job, so that doing nothing can never win. The tests judge correctness."""

import json
import math
from typing import Any

import numpy as np

from .shapes import Array
from .stage import Stage, context, ops, read
from .timing import Check

_NEAR = 1e-4


def cut(stage: Stage, _result: Any) -> bool:
    """Each object reaches the plane from below, and no farther."""
    return all(abs(_heights(obj).max()) < _NEAR for obj in stage.objects)


def capped(stage: Stage, result: Any) -> bool:
    """Cut, with two faces at every edge."""
    return cut(stage, result) and all(len(obj.data.loops) == 2 * len(obj.data.edges) for obj in stage.objects)


def split(stage: Stage, _result: Any) -> bool:
    pieces = [obj for obj in context.scene.objects if obj.type == "MESH"]
    return len(pieces) == 2 * len(stage.objects) and all(_heights(obj).max() < _NEAR for obj in stage.objects)


def remeshed(stage: Stage, _result: Any) -> bool:
    return all(len(_heights(obj)) != len(stage.shape.vertices) for obj in stage.objects)


def projected(stage: Stage, _result: Any) -> bool:
    return all(np.abs(_heights(obj)[stage.setting.select(stage.shape)]).max() < _NEAR for obj in stage.objects)


def selected_some(stage: Stage, _result: Any) -> bool:
    return bool(3 < stage.objects[0].data.total_vert_sel < len(stage.shape.vertices))


def selected_one(stage: Stage, _result: Any) -> bool:
    return bool(stage.objects[0].data.total_vert_sel == 1)


def added_object(stage: Stage, _result: Any) -> bool:
    return len(context.scene.objects) == len(stage.objects) + 2


def found_floor(stage: Stage, result: Any) -> bool:
    return added_object(stage, result) and abs(_plane_matrix()[2, 2]) > 0.99


def levelled(stage: Stage, _result: Any) -> bool:
    return bool(_plane_matrix()[2, 2] > 1 - _NEAR and not stage.objects[0].matrix_world.is_identity)


def measured(stage: Stage, _result: Any) -> bool:
    """The operator returns no figures, so these come from an export."""
    return all(_adds_up(stage, each["volume_above"], each["volume_below"]) for each in _figures(stage, "ALL"))


def measured_part(within: str) -> Check:
    def check(stage: Stage, _result: Any) -> bool:
        return all(0 < each["vertices"] < len(stage.shape.vertices) for each in _figures(stage, within))

    return check


def wrote_file(stage: Stage, _result: Any) -> bool:
    return any(path.stat().st_size > 100 for path in stage.folder.iterdir())


def coloured(stage: Stage, _result: Any) -> bool:
    ops.object.mode_set(mode="OBJECT")
    return all(len(obj.data.color_attributes) for obj in stage.objects)


def uncoloured(stage: Stage, result: Any) -> bool:
    return not coloured(stage, result)


def has_halves(_stage: Stage, result: Any) -> bool:
    return bool(result.above.face_count and result.below.face_count and not result.open_rims)


def has_volumes(stage: Stage, result: Any) -> bool:
    return _adds_up(stage, result.volume_above, result.volume_below)


def has_areas(_stage: Stage, result: Any) -> bool:
    return bool(result.area_above > 0 and result.area_below > 0)


def has_sections(_stage: Stage, result: Any) -> bool:
    return len(result) > 0 and all(section.area > 0 for section in result)


def is_floor(_stage: Stage, plane: Any) -> bool:
    return bool(plane.normal[2] > 0.99)


def has_some(_stage: Stage, mask: Array) -> bool:
    return bool(mask.any() and not mask.all())


def _adds_up(stage: Stage, above: float, below: float) -> bool:
    return min(above, below) > 0 and math.isclose(above + below, stage.shape.volume, rel_tol=1e-2)


def _figures(stage: Stage, within: str) -> Any:
    path = stage.folder / "check.json"
    ops.planewright.measure_export(filepath=str(path), within=within)
    return json.loads(path.read_text(encoding="utf-8"))["objects"]


def _plane_matrix() -> Array:
    return np.array(context.scene.planewright.plane.matrix_world, float)


def _heights(obj: Any) -> Array:
    if context.mode != "OBJECT":
        ops.object.mode_set(mode="OBJECT")
    to_plane = np.linalg.inv(_plane_matrix()) @ np.array(obj.matrix_world)
    heights: Array = read(obj.data.vertices, "co", 3) @ to_plane[2, :3] + to_plane[2, 3]
    return heights

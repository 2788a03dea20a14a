"""Where the active plane cuts, kept up to date. A large mesh is prepared again only once it has come to rest."""

from contextlib import suppress
from dataclasses import dataclass, field

import bpy
import numpy as np

from ...core import GeometryError, Plane
from ...core.points import Floats, transform
from ...core.viewing.preview import Glance
from .. import changes, memory
from ..lookup import targets
from ..meshes.reading import differences
from ..refusal import RefusalError
from ..settings import settings_of
from ..transforms import world_matrix
from ..words import listed
from . import shapes, state
from .context import ViewContext, windows

# How much one redraw may prepare, and what an object costs apart from its faces.
_FACES_PER_REDRAW, _FACES_PER_OBJECT = 20_000, 2_000
_SECONDS_AT_REST = 0.2

# The session_uids of the meshes that each plane was last shown with.
_last_meshes: dict[int, set[int]] = memory.cache()
# For each mesh that waits to be prepared, its revision when the timer last looked.
_waiting: dict[int, int] = memory.cache()


@dataclass
class LiveSection:
    glances: list[Glance] = field(default_factory=list)
    extent: list[Floats] = field(default_factory=list)
    """For each mesh, world points that span it."""
    is_complete: bool = True
    notes: list[str] = field(default_factory=list)


def meshes_for(context: ViewContext, plane: bpy.types.Object) -> list[bpy.types.Object]:
    """The targets. With none, as when the plane itself is selected: its parent, or else the last targets."""
    if found := targets(context):
        _last_meshes[plane.session_uid] = {obj.session_uid for obj in found}
    elif plane.parent and plane.parent.type == "MESH":
        found = [plane.parent]
    elif last := _last_meshes.get(plane.session_uid):
        found = [obj for obj in context.view_layer.objects if obj and obj.session_uid in last and obj.type == "MESH"]
    return [obj for obj in found if obj.visible_get(viewport=context.space_data)]


def section_of(context: ViewContext, meshes: list[bpy.types.Object], plane: Plane) -> LiveSection:
    """Safe to call while drawing. A mesh that is not prepared is left out, and the section is then incomplete.

    With the section switched off, this finds only the extent.
    """
    section, allowance, is_on = LiveSection(), _FACES_PER_REDRAW, settings_of(context.scene).show_section
    left_out = []
    for obj in meshes:
        try:
            shape, matrix, differing = shapes.known(obj), world_matrix(obj), differences(obj)
            if shape is None or (is_on and not shape.is_prepared):
                allowance -= shapes.last_face_count(obj) + _FACES_PER_OBJECT
                if allowance >= 0 and shapes.can_read_while_drawing(obj):
                    shape = shapes.read(obj, context.view_layer)
                else:
                    _wait_for(obj)
                    shape, section.is_complete = None, False
            extent = transform(matrix, shape.outermost) if shape and not differing else shapes.world_corners(obj)
            section.extent += [extent] if len(extent) and np.isfinite(extent).all() else []
            left_out += differing
            if is_on and shape and (glance := shape.glance(matrix, plane)):
                section.glances.append(glance)
        except (RefusalError, GeometryError) as refusal:
            section.notes[:] = [str(refusal).partition(";")[0]]
    if left_out:
        section.notes.append(f"Without {listed(left_out, 2)}")
    return section


def catch_up() -> float | None:
    """A timer: prepares the waiting meshes that have not changed since it last ran."""
    running = [each.bl_idname for window in windows() for each in window.modal_operators]
    is_reshaping = any(name.startswith(("TRANSFORM_OT", "MESH_OT")) for name in running)
    waiting = _waiting.copy()
    _waiting.clear()
    for scene, view_layer in {(window.scene, window.view_layer) for window in windows()}:
        for obj in [obj for obj in view_layer.objects if obj and obj.session_uid in waiting and obj.type == "MESH"]:
            if changes.revision(obj) != waiting[obj.session_uid] or (is_reshaping and obj.mode == "EDIT"):
                _waiting[obj.session_uid] = changes.revision(obj)
                continue
            with suppress(RefusalError):  # The next redraw says why.
                shape = shapes.read(obj, view_layer)
                if settings_of(scene).show_section:
                    shape.prepare()
    if len(_waiting) < len(waiting):
        state.redraw()
    return _SECONDS_AT_REST if _waiting else None


def _wait_for(obj: bpy.types.Object) -> None:
    _waiting.setdefault(obj.session_uid, changes.revision(obj))
    state.start_timer(catch_up, _SECONDS_AT_REST)

"""The buttons in the sidebar's panels."""

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ...core import GeometryError
from .. import changes, memory, planes
from ..actions import deviation
from ..actions.measure import latest
from ..actions.plane import three_for_new_plane
from ..lookup import active_plane, is_in, scene_of, targets
from ..meshes.picks import FEW
from ..meshes.reading import mesh_of
from ..refusal import RefusalError
from ..settings import settings_of
from ..units import scene_unit
from .figures import degrees, draw_figures, figure

# The last answer of `_makes_new_plane`, by all that it rests on.
_new_plane: dict[object, bool] = memory.cache()


def draw_plane(layout: UILayout, context: Context) -> None:
    settings = settings_of(scene_of(context))
    row = layout.row(align=True)
    row.scale_y = 1.25
    _button(row, "plane_add", "Plane from Selection", icon="ORIENTATION_NORMAL", fit=settings.fit)
    row.menu("PLANEWRIGHT_MT_add", text="", icon="DOWNARROW_HLT")
    _labelled(layout, settings, "fit")
    row = layout.row(align=True)
    row.prop_search(settings, "plane", scene_of(context), "objects", text="", icon="EMPTY_SINGLE_ARROW")
    _button(row, "plane_flip", "", icon="ARROW_LEFTRIGHT")
    if settings.plane and not active_plane(scene_of(context)):
        layout.label(text="This plane was deleted", icon="ERROR")
    row = layout.row(align=True)
    for name in ("show_plane", "show_gizmos", "show_section"):
        row.prop(settings, name, toggle=True)


def draw_orientation(layout: UILayout, context: Context) -> None:
    scene, settings = scene_of(context), settings_of(scene_of(context))
    placed = _read(active_plane(scene))
    if placed is None:
        layout.label(text="No plane to use", icon="INFO")
        return
    column = layout.column(align=True)
    figure(column, "Dip", degrees(placed.plane.dip))
    figure(column, "Dip Direction", degrees(placed.plane.dip_direction))
    row = layout.row()
    row.use_property_split, row.use_property_decorate = True, False
    row.prop_search(settings, "other_plane", scene, "objects", icon="EMPTY_SINGLE_ARROW")
    if settings.other_plane and is_in(scene, settings.other_plane) and (other := _read(settings.other_plane)):
        distance = placed.plane.distance_to_plane(other.plane, placed.matrix[:3, 3])
        column = layout.column(align=True)
        figure(column, "Angle", degrees(placed.plane.angle_to(other.plane)))
        figure(column, "Distance", "Not parallel" if distance is None else scene_unit(scene).text(distance))
    layout.operator_menu_enum("planewright.align", "target")


def draw_edit(layout: UILayout, context: Context) -> None:
    settings = settings_of(scene_of(context))
    if context.mode == "EDIT_MESH":
        column = layout.column(align=True)
        _button(column, "select_in_triangle", "Select in Triangle", icon="SELECT_SET")
        _buttons(column, "select_by_plane", "side", {"ABOVE": "Above", "ON": "On", "BELOW": "Below"})
        _buttons(layout, "project", "direction", {"NORMAL": "Project", "EDGES": "Along Edges"})
    else:
        _button(layout, "project", "Project")
    within = settings.slice_within
    column = layout.column(align=True)
    _button(column, "slice", f"Slice with {_plane_name(context, within)}", icon="MOD_BOOLEAN", within=within)
    _buttons(column, "slice", "mode", {"KEEP_ABOVE": "Keep Above", "KEEP_BELOW": "Keep Below"}, within=within)
    _labelled(layout, settings, "slice_within")
    _button(layout, "level", f"Level on {_plane_name(context)}", icon="AXIS_TOP")


def draw_measure(layout: UILayout, context: Context) -> None:
    settings = settings_of(scene_of(context))
    within = settings.measure_within
    _button(layout, "measure", f"Measure to {_plane_name(context, within)}", icon="DRIVER_DISTANCE", within=within)
    _labelled(layout, settings, "measure_within")
    if figures := latest(scene_of(context)):
        draw_figures(layout, context, figures)
    row = layout.row(align=True)
    if figures:
        _button(row, "measure_copy", "Copy", icon="COPYDOWN")
    _button(row, "measure_export", "Export...", icon="EXPORT", within=within)


def draw_map_and_sections(layout: UILayout, context: Context) -> None:
    settings, scale = settings_of(scene_of(context)), deviation.shown_scale(scene_of(context))
    row = layout.row(align=True)
    if scale is None:
        _button(row, "deviation_show", "Show Deviation Map", icon="COLOR")
    else:
        _button(row, "deviation_hide", "Hide Deviation Map", icon="COLOR")
        _button(row, "deviation_show", "", icon="FILE_REFRESH")
        if not deviation.is_current(context) or scale.tolerance != settings.tolerance:
            layout.label(text="The map is out of date", icon="ERROR")
    layout.prop(settings, "tolerance")
    column = layout.column(align=True)
    _button(column, "section", f"Section at {_plane_name(context)}", icon="MESH_CIRCLE")
    _button(column, "section_export", "Export Sections...", icon="EXPORT")


def _button(layout: UILayout, operator: str, text: str, icon: Any = "NONE", **options: object) -> None:
    properties = layout.operator(f"planewright.{operator}", text=text, icon=icon)
    for name, value in options.items():
        setattr(properties, name, value)


def _buttons(layout: UILayout, operator: str, option: str, texts: dict[str, str], **options: Any) -> None:
    row = layout.row(align=True)
    for value, text in texts.items():
        _button(row, operator, text, **{option: value}, **options)


def _labelled(layout: UILayout, settings: Any, name: str) -> None:
    split = layout.split(factor=0.3)
    split.label(text=settings.bl_rna.properties[name].name)
    split.prop(settings, name, text="")


def _read(obj: bpy.types.Object | None) -> planes.Placed | None:
    try:
        return planes.read(obj) if obj else None
    except RefusalError:
        return None


def _plane_name(context: Context, within: str = "ALL") -> str:
    """The plane that a button would use."""
    if within == "ALL" and context.mode == "EDIT_MESH" and _makes_new_plane(context):
        return "3 Vertices"
    return plane.name if (plane := active_plane(scene_of(context))) else "Plane"


def _makes_new_plane(context: Context) -> bool:
    """Finding the selected vertices can take a search of the mesh, so the answer is kept between redraws."""
    objects, plane = targets(context), active_plane(scene_of(context))
    count = sum(mesh_of(obj).total_vert_sel for obj in objects)
    if not 3 <= count <= FEW:
        return False
    state = count, *((obj.session_uid, changes.last_touched(obj)) for obj in filter(None, [*objects, plane]))
    if state not in _new_plane:
        _new_plane.clear()
        try:
            _new_plane[state] = three_for_new_plane(scene_of(context), objects) is not None
        except (RefusalError, GeometryError):
            _new_plane[state] = True  # The action will try them, and say what is wrong.
    return _new_plane[state]

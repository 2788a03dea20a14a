"""Draws the active plane, its section, and what the pick tool and the gizmos are doing."""

from contextlib import suppress

import bpy
import numpy as np

from ...core import GeometryError, Plane
from ...core.points import Floats, transform
from ...core.viewing.camera import Camera
from ...core.viewing.sheet import sheet_under
from .. import planes
from ..actions import deviation
from ..refusal import RefusalError
from ..settings import settings_of
from ..units import scene_unit
from . import readout, state
from .callbacks import shown_picker, visible_plane
from .canvas import Screen, Space, in_space, label, on_screen, text_width
from .context import ViewContext
from .drag import Drag
from .gizmos import ARROW_LENGTH, RING_RADIUS, has_handles
from .live_section import meshes_for, section_of
from .picker import Picker
from .region import uncovered
from .theme import Colour, colour, font_size, gizmo_radius

# In units of the font's size: the figures, the legend, and over them Blender's navigation gizmos.
_HEIGHT_TO_STACK = 50


def draw_in_space(context: ViewContext, camera: Camera, has_overlay: bool = True) -> None:
    picker, drag = shown_picker(context), state.drag_of(context)
    with in_space(camera) as space:
        # The triangle that is being picked stands out better without the plane that it will replace.
        if has_overlay and not (picker and picker.taken) and (plane := visible_plane(context)):
            with suppress(RefusalError, GeometryError):  # The readout says why.
                _draw_plane(context, space, plane, is_hovered=bool(picker and picker.is_over_triangle))
        if picker:
            _draw_picks(space, picker, picker.corners(context))
        if drag:
            _draw_guide(space, drag)


def draw_on_screen(context: ViewContext, camera: Camera, has_overlay: bool = True) -> None:
    picker, drag = shown_picker(context), state.drag_of(context)
    _, _, right, _ = uncovered(context)
    with on_screen() as screen:
        if has_overlay:
            rows = [] if picker and picker.taken else _label_plane(context, screen, camera)
            _draw_plates(context, screen, rows)
        if picker and picker.refusal and (corners := picker.corners(context)) is not None:
            _remark(screen, picker.refusal, camera.pixel(corners[-1]), right)
        if drag:
            _remark(screen, drag.text(context.scene), drag.mouse, right)


def _draw_plates(context: ViewContext, screen: Screen, rows: list[readout.Row]) -> None:
    """In the lower right corner. The figures go under the legend, or beside it in a low viewport."""
    (_, bottom, right, top), size = uncovered(context), font_size()
    right_edge, foot, scale = right - size, bottom + size, deviation.shown_scale(context.scene)
    if rows and (scale is None or top - bottom > _HEIGHT_TO_STACK * size):
        rows, foot = [], readout.draw_rows(screen, rows, right_edge, foot) + size / 2
    if scale:
        is_current = deviation.is_current(context) and scale.tolerance == settings_of(context.scene).tolerance
        left = readout.draw_legend(screen, scale, scene_unit(context.scene), is_current, right_edge, foot)
        if rows:
            readout.draw_rows(screen, rows, left - size / 2, foot)


def _remark(screen: Screen, text: str, pixel: Floats | None, right: float) -> None:
    """Up and to the right of the mouse, or to the left where there is no room."""
    if pixel is not None:
        has_room = pixel[0] + text_width(text) + 3 * font_size() < right
        label(screen, text, pixel, np.array([1.0 if has_room else -1.0, 1.0]))


def _label_plane(context: ViewContext, screen: Screen, camera: Camera) -> list[readout.Row]:
    """Names the side that the normal points to, and returns what there is to say about the plane."""
    plane, settings = visible_plane(context), settings_of(context.scene)
    if plane is None or not (settings.show_plane or settings.show_section):
        return []
    try:
        placed = planes.read(plane)
        frame = placed.frame
    except (RefusalError, GeometryError) as refusal:
        return [readout.Row(str(refusal).partition(";")[0], role="warning")]
    if settings.show_plane and not state.drag_of(context):
        _name_above(screen, camera, frame)
    if not settings.show_section:
        return []
    return readout.section_rows(
        section_of(context, meshes_for(context, plane), placed.plane), scene_unit(context.scene)
    )


def _name_above(screen: Screen, camera: Camera, frame: Floats) -> None:
    """Beyond the arrow's tip, clear of the handles."""
    foot, tip = (camera.pixel(frame[:3, 3] + frame[:3, 2] * reach) for reach in (0, _arrow_length(camera, frame)))
    if foot is not None and tip is not None:
        length = float(np.linalg.norm(tip - foot))
        way = (tip - foot) / length if length > 1 else np.array([0.0, 1.0])
        label(screen, "Above", foot + way * max(length, RING_RADIUS * gizmo_radius()), way)


def _draw_plane(context: ViewContext, space: Space, plane: bpy.types.Object, is_hovered: bool) -> None:
    settings, placed = settings_of(context.scene), planes.read(plane)
    if not (settings.show_plane or settings.show_section):
        return
    section, frame = section_of(context, meshes_for(context, plane), placed.plane), placed.frame
    if settings.show_plane:
        fill = 0.0 if settings.map_limit else 0.06  # A tint would falsify the deviation map's colours.
        own = transform(frame, np.array([(-1, -1, 0), (1, 1, 0)]) * plane.empty_display_size)
        extent = [*(section.extent or [own]), *([] if placed.corners is None else [placed.corners])]
        _draw_sheet(space, frame, np.vstack(extent), fill)
        if placed.corners is not None:
            _draw_triangle(space, placed.corners, "picked" if is_hovered else "triangle", 0.25 if is_hovered else fill)
    if section.glances and not settings.map_limit:  # On a rough floor the line would bury the map.
        ends = np.vstack([glance.segments for glance in section.glances])
        for opacity in space.passes(behind=0.4):
            space.lines(ends, colour("section", opacity), 2.5 if opacity == 1 else 1.5)
    if settings.show_plane and not has_handles(context):
        _draw_arrow(space, frame, colour("NORMAL"))


def _draw_sheet(space: Space, frame: Floats, extent: Floats, fill: float) -> None:
    corners = sheet_under(frame, extent)
    side = "above" if space.camera.towards_eye(frame[:3, 3]) @ frame[:3, 2] >= -1e-6 else "below"
    for opacity in space.passes(behind=0.2):
        space.polygon(corners, colour(side, fill * opacity))
        space.loop(corners, colour(side, 0.7 * opacity), 1.5)


def _draw_triangle(space: Space, corners: Floats, role: str, fill: float) -> None:
    space.polygon(corners, colour(role, fill))
    space.loop(corners, colour(role, 0.8))
    space.dots(corners, colour(role), 3)


def _arrow_length(camera: Camera, frame: Floats) -> float:
    return ARROW_LENGTH * gizmo_radius() * float(camera.pixel_size(frame[:3, 3]))


def _draw_arrow(space: Space, frame: Floats, tint: Colour) -> None:
    """Along a frame's Z, as large as the gizmo that takes its place."""
    turns = np.linspace(0, 2 * np.pi, 13)
    rim = np.column_stack([0.05 * np.cos(turns), 0.05 * np.sin(turns), np.full(13, 0.8)])
    points = transform(frame, np.vstack([(0, 0, 0), (0, 0, 0.8), (0, 0, 1), rim]) * _arrow_length(space.camera, frame))
    space.lines(points[:2], tint, 2)
    space.polygon(points[2:], tint)


def _draw_picks(space: Space, picker: Picker, corners: Floats | None) -> None:
    if corners is None:
        return
    role = "refused" if picker.refusal else "picked"
    if len(corners) == 3 and not picker.refusal:
        space.polygon(corners, colour(role, 0.2))
        lit = picker.lit_inside(corners)
        for opacity in space.passes(behind=0.3):
            space.dots(lit, colour(role, opacity), 3.6 if len(lit) < 2000 else 1.8, sides=4)
        if picker.makes_plane:
            with suppress(GeometryError):
                _draw_arrow(space, Plane.from_points(*corners).frame(corners.mean(0)), colour("NORMAL"))
    if len(corners) > 1:
        space.loop(corners, colour(role), 2)
    taken, hovered = corners[: len(picker.taken)], corners[len(picker.taken) :]
    _draw_marks(space, taken, "picked")
    if picker.hovered:
        _draw_marks(space, hovered, "refused" if picker.refusal else "hovered")


def _draw_marks(space: Space, points: Floats, role: str) -> None:
    space.dots(points, colour("outline", 0.8), 6.5)
    space.dots(points, colour(role), 5)


def _draw_guide(space: Space, drag: Drag) -> None:
    """The line that the plane slides along or turns about, from where the drag began."""
    origin = drag.frame[:3, 3]
    reach = drag.direction * sum(space.camera.size) * space.camera.pixel_size(origin)
    space.lines([origin - reach, origin, origin, origin + reach], colour(drag.axis, 0.8), 1.5)
    space.dots(origin[None], colour(drag.axis), 3)
    if drag.snapped_to is not None:
        _draw_marks(space, drag.snapped_to[None], "hovered")

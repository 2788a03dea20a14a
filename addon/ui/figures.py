"""The measured figures in the sidebar."""

from typing import Any

from bpy.types import Context, UILayout

from ...core import Measurement
from ...core.formats.report import Unit
from ..actions.measure import Figures
from ..lookup import scene_of
from ..units import scene_unit

_MOST_OBJECTS = 12


def figure(layout: UILayout, label: str, text: str) -> UILayout:
    """One line. Returns the row that holds its value."""
    split = layout.split(factor=0.42, align=True)
    split.label(text=label)
    row = split.row(align=True)
    row.alignment = "RIGHT"
    row.label(text=text, translate=False)
    return row


def degrees(angle: float | None) -> str:
    return "None" if angle is None else f"{angle:.3f}°"


def draw_figures(layout: Any, context: Context, figures: Figures) -> None:
    is_current = figures.watch.is_current(context)
    if not is_current:
        row = layout.row()
        row.alert = True
        row.label(text="Out of date: measure again", icon="ERROR")
    shown = list(figures.of_object.items())[:_MOST_OBJECTS]
    for place, (name, measurement) in enumerate(shown):
        header, body = layout.panel(f"planewright_figures_{place}", default_closed=place > 0)
        header.label(text=f"{name} to {figures.plane_name}", translate=False)
        if body:
            body.enabled = is_current
            _draw_measurement(body, measurement, scene_unit(scene_of(context)), figures)
    if more := len(figures.of_object) - len(shown):
        layout.label(text=f"Copy or export for {more} more")


def _draw_measurement(layout: UILayout, measured: Measurement, unit: Unit, figures: Figures) -> None:
    distance, reach = measured.distance, max(abs(measured.distance.min), abs(measured.distance.max))
    column = _group(layout, "Distance")
    for label, value, side in (("Max", distance.max, "HIGHEST"), ("Min", distance.min, "LOWEST")):
        row = figure(column, label, unit.text(value, 1, reach))
        button = row.operator("planewright.select_extreme", text="", icon="RESTRICT_SELECT_OFF")
        button.side, button.within, button.plane = side, figures.within, figures.plane_name
    for label, value in (("Mean", distance.mean), ("RMS", distance.rms), ("Peak to Valley", distance.peak_to_valley)):
        figure(column, label, unit.text(value, 1, reach))

    if measured.area_above + measured.area_below:
        volumes = "Volume" if measured.closed else "Volume to the Open Surface"
        _draw_sides(_group(layout, volumes), measured.volume_above, measured.volume_below, unit, 3)
        _draw_sides(_group(layout, "Surface Area"), measured.area_above, measured.area_below, unit, 2)
    if measured.section_loops or measured.section_open_chains:
        column = _group(layout, "Section")
        figure(column, "Area", unit.text(measured.section_area, 2))
        figure(column, "Perimeter", unit.text(measured.section_perimeter))
        figure(column, "Loops, Holes", f"{measured.section_loops:,}, {measured.section_holes:,}")
        if measured.section_open_chains:
            figure(column, "Open Chains", f"{measured.section_open_chains:,}")
        for label, value in zip(("Centroid X", "Y", "Z"), measured.section_centroid or (), strict=False):
            figure(column, label, unit.text(value, 1, measured.section_perimeter))


def _group(layout: UILayout, title: str) -> UILayout:
    column = layout.column(align=True)
    column.scale_y = 0.85
    heading = column.row()
    heading.active = False
    heading.label(text=title)
    return column


def _draw_sides(layout: UILayout, above: float, below: float, unit: Unit, power: int) -> None:
    figure(layout, "Above", unit.text(above, power, above + below))
    figure(layout, "Below", unit.text(below, power, above + below))

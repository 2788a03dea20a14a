"""Operators that measure, map and draw."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty

from .base import (
    FRESH,
    Action,
    Export,
    distance_property,
    file_property,
    offset_property,
    plane_property,
    within_property,
)

if TYPE_CHECKING:
    from ..job import Job


def _count_property() -> Any:
    return IntProperty(name="Count", description="How many sections", default=1, min=1, soft_max=200, options=FRESH)


def _spacing_property() -> Any:
    return distance_property("Spacing", "The distance from each section to the next, along the normal", default=0.1)


class PLANEWRIGHT_OT_measure(Action):
    """Measure distances, areas and volumes against the plane, and show them in the sidebar"""

    bl_idname = "planewright.measure"
    bl_label = "Measure against Plane"

    within: within_property()
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.measure import run

        run(job, self)


class PLANEWRIGHT_OT_measure_copy(Action):
    """Copy the figures, as rows for a spreadsheet"""

    bl_idname = "planewright.measure_copy"
    bl_label = "Copy Figures"
    bl_options: set[Any] = set()
    needs_mesh = False

    def run(self, job: "Job") -> None:
        from ..actions.measure import copy

        copy(job, self)


class PLANEWRIGHT_OT_measure_export(Export):
    """Measure against the plane, and write the figures as CSV or JSON"""

    bl_idname = "planewright.measure_export"
    bl_label = "Export Figures"

    filepath: file_property()
    format: EnumProperty(
        name="Format",
        description="The suffix that the file browser gives the file",
        items=(("CSV", "CSV", "A row for each object"), ("JSON", "JSON", "For scripts")),
    )
    within: within_property()
    plane: plane_property()
    filter_glob: StringProperty(default="*.csv;*.json", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, job: "Job") -> None:
        from ..actions.measure import export

        export(job, self)


class PLANEWRIGHT_OT_section(Action):
    """Add the mesh's outline in the plane, or a stack of them, as a new object"""

    bl_idname = "planewright.section"
    bl_label = "Add Sections"

    count: _count_property()
    spacing: _spacing_property()
    offset: offset_property()
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.section import add

        add(job, self)


class PLANEWRIGHT_OT_section_export(Export):
    """Write the mesh's outline in the plane, or a stack of them, as SVG or DXF at true size"""

    bl_idname = "planewright.section_export"
    bl_label = "Export Sections"

    filepath: file_property()
    format: EnumProperty(
        name="Format",
        description="The suffix that the file browser gives the file",
        items=(("SVG", "SVG", "In millimetres, for drawing and cutting"), ("DXF", "DXF", "In scene units, for CAD")),
    )
    count: _count_property()
    spacing: _spacing_property()
    offset: offset_property()
    plane: plane_property()
    filter_glob: StringProperty(default="*.svg;*.dxf", options={"HIDDEN"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    def run(self, job: "Job") -> None:
        from ..actions.section import export

        export(job, self)


class PLANEWRIGHT_OT_deviation_show(Action):
    """Colour the mesh by its distance from the plane: blue below, orange above"""

    bl_idname = "planewright.deviation_show"
    bl_label = "Show Deviation Map"

    limit: distance_property(
        "Limit", "The distance that gets the darkest colour. Zero takes the farthest vertex", min=0, options=FRESH
    )
    plane: plane_property()

    def run(self, job: "Job") -> None:
        from ..actions.deviation import show

        show(job, self)


class PLANEWRIGHT_OT_deviation_hide(Action):
    """Take the deviation map away, and restore the viewport's shading"""

    bl_idname = "planewright.deviation_hide"
    bl_label = "Hide Deviation Map"
    bl_options: set[Any] = {"UNDO"}
    needs_mesh = False

    def run(self, job: "Job") -> None:
        from ..actions.deviation import hide

        hide(job, self)

"""`bpy.ops.planewright`: names, properties and tooltips. The work is in `actions`."""

import bpy

from . import editing, inspecting, planes, selecting

register, unregister = bpy.utils.register_classes_factory(  # type: ignore[func-returns-value, misc]
    (
        planes.PLANEWRIGHT_OT_plane_add,
        planes.PLANEWRIGHT_OT_plane_flip,
        planes.PLANEWRIGHT_OT_level,
        planes.PLANEWRIGHT_OT_align,
        selecting.PLANEWRIGHT_OT_select_in_triangle,
        selecting.PLANEWRIGHT_OT_select_by_plane,
        selecting.PLANEWRIGHT_OT_select_extreme,
        editing.PLANEWRIGHT_OT_project,
        editing.PLANEWRIGHT_OT_slice,
        inspecting.PLANEWRIGHT_OT_measure,
        inspecting.PLANEWRIGHT_OT_measure_copy,
        inspecting.PLANEWRIGHT_OT_measure_export,
        inspecting.PLANEWRIGHT_OT_section,
        inspecting.PLANEWRIGHT_OT_section_export,
        inspecting.PLANEWRIGHT_OT_deviation_show,
        inspecting.PLANEWRIGHT_OT_deviation_hide,
    )
)

"""The sidebar's tab. What each panel holds is in `sidebar`, which loads when the tab is first opened."""

import bpy


class _Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Planewright"
    layout: bpy.types.UILayout

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode in ("OBJECT", "EDIT_MESH")


class PLANEWRIGHT_PT_plane(_Panel):
    bl_label = "Plane"

    def draw(self, context: bpy.types.Context) -> None:
        from .sidebar import draw_plane

        draw_plane(self.layout, context)


class PLANEWRIGHT_PT_orientation(_Panel):
    bl_label = "Orientation"
    bl_parent_id = "PLANEWRIGHT_PT_plane"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        from .sidebar import draw_orientation

        draw_orientation(self.layout, context)


class PLANEWRIGHT_PT_edit(_Panel):
    bl_label = "Edit"

    def draw(self, context: bpy.types.Context) -> None:
        from .sidebar import draw_edit

        draw_edit(self.layout, context)


class PLANEWRIGHT_PT_measure(_Panel):
    bl_label = "Measure"

    def draw(self, context: bpy.types.Context) -> None:
        from .sidebar import draw_measure

        draw_measure(self.layout, context)


class PLANEWRIGHT_PT_draw(_Panel):
    bl_label = "Map and Sections"

    def draw(self, context: bpy.types.Context) -> None:
        from .sidebar import draw_map_and_sections

        draw_map_and_sections(self.layout, context)


CLASSES = (
    PLANEWRIGHT_PT_plane,
    PLANEWRIGHT_PT_orientation,
    PLANEWRIGHT_PT_edit,
    PLANEWRIGHT_PT_measure,
    PLANEWRIGHT_PT_draw,
)

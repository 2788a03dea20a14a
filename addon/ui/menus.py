"""Entries in Blender's menus, which are also where its search looks."""

import bpy


class _Menu(bpy.types.Menu):
    layout: bpy.types.UILayout


class PLANEWRIGHT_MT_add(_Menu):
    bl_label = "Planewright Plane"

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.operator_enum("planewright.plane_add", "source")


class PLANEWRIGHT_MT_actions(_Menu):
    bl_label = "Planewright"

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        groups = (
            ("pick", "plane_add", "plane_flip"),
            ("select_in_triangle", "select_by_plane"),
            ("project", "slice", "level"),
            ("measure", "measure_export", "deviation_show", "deviation_hide"),
            ("section", "section_export"),
        )
        for group in groups:
            for name in group:
                layout.operator(f"planewright.{name}")
            layout.separator()
        layout.operator_menu_enum("planewright.align", "target")


def _actions(menu: _Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu("PLANEWRIGHT_MT_actions")


def _add(menu: _Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.menu("PLANEWRIGHT_MT_add", icon="ORIENTATION_NORMAL")


def _add_while_editing(menu: _Menu, context: bpy.types.Context) -> None:
    if context.mode == "EDIT_MESH":  # In Object Mode this is a submenu of one that has the entry.
        _add(menu, context)


def _select(menu: _Menu, _context: bpy.types.Context) -> None:
    menu.layout.separator()
    menu.layout.operator("planewright.select_in_triangle")
    menu.layout.operator_menu_enum("planewright.select_by_plane", "side")


CLASSES = (PLANEWRIGHT_MT_add, PLANEWRIGHT_MT_actions)
ENTRIES = (
    ("VIEW3D_MT_add", _add),
    ("VIEW3D_MT_mesh_add", _add_while_editing),
    ("VIEW3D_MT_select_edit_mesh", _select),
    ("VIEW3D_MT_edit_mesh", _actions),
    ("VIEW3D_MT_edit_mesh_context_menu", _actions),
    ("VIEW3D_MT_object", _actions),
    ("VIEW3D_MT_object_context_menu", _actions),
)

"""Set up the factory scene, whose cube reaches from -1 to 1, and read what the window shows."""

from contextlib import suppress

import numpy as np

with suppress(ImportError):
    import bpy
    import bmesh

# Seen from `User.look`'s default side, these run counter-clockwise, and the last is behind the cube.
A, B, C, BEHIND = (-1, -1, 1), (1, -1, -1), (1, 1, 1), (-1, 1, -1)
SECTION, PICKED, HOVERED, REFUSED = (
    "user_interface.gizmo_primary",
    "view_3d.vertex_select",
    "user_interface.gizmo_hi",
    "user_interface.axis_x",
)
SHEET = "user_interface.gizmo_secondary"


def stage(user, mode="OBJECT"):
    """The cube alone, with nothing else on the screen in the overlay's colours."""
    bpy.data.batch_remove([bpy.data.objects["Light"], bpy.data.objects["Camera"]])
    overlay = user.space.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_cursor = False
    overlay.show_outline_selected = overlay.show_object_origins = user.space.show_gizmo_navigate = False
    bpy.context.preferences.system.viewport_aa = "OFF"
    yield from user.look()
    yield from user.run(bpy.ops.ed.undo_push)
    if mode == "EDIT":
        yield from user.run(bpy.ops.object.mode_set, mode="EDIT")
        yield from user.run(bpy.ops.mesh.select_all, action="DESELECT")
    return bpy.data.objects["Cube"]


def take_tool(user):
    with user.in_viewport():
        bpy.ops.wm.tool_set_by_id(name="planewright.pick_tool")
    yield from user.wait()


def click_points(user, *points):
    for point in points:
        yield from user.click(user.pixel(point))


def add_level_plane(user, height=0.0):
    yield from user.run(bpy.ops.planewright.plane_add, source="POINT_NORMAL", point=(0, 0, height))


def plane():
    return bpy.context.scene.planewright.plane


def frame(user):
    return user.module("addon.planes").read(plane()).frame


def selected(obj):
    """The local positions of the selected vertices, in Edit Mode."""
    return {vertex.co[:] for vertex in bmesh.from_edit_mesh(obj.data).verts if vertex.select}


def is_picking(user):
    return any(each.bl_idname == "PLANEWRIGHT_OT_pick" for each in user.window.modal_operators)


def find(user, image, theme_path):
    """The window positions in the viewport that have this colour of the theme."""
    wanted = np.multiply(bpy.context.preferences.themes[0].path_resolve(theme_path)[:3], 255)
    y, x = np.nonzero((np.abs(image - wanted) < 20).all(2))
    region = user.region
    within = (x > region.x + 200) & (x < region.x + region.width) & (y > region.y + 60)
    return np.column_stack([x, y])[within & (y < region.y + region.height - 60)]


def shows(user, image, theme_path, point):
    return bool((np.abs(find(user, image, theme_path) - user.pixel(point)) <= 2).all(1).any())


def figures(user):
    """The rows of the plate in the viewport's corner."""
    live, readout = user.module("addon.viewport.live_section"), user.module("addon.viewport.readout")
    with user.in_viewport():
        context = bpy.context
        placed = user.module("addon.planes").read(plane())
        section = live.section_of(context, live.meshes_for(context, plane()), placed.plane)
        return {
            row.label: row.value for row in readout.section_rows(section, user.module("core.formats.report").Unit())
        }

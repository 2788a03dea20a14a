from contextlib import suppress

import numpy as np
import pytest

from tests.window import scenes
from tests.window.driver import in_window
from tests.window.scenes import BEHIND, HOVERED, PICKED, REFUSED, A, B, C, shows

with suppress(ImportError):
    import bpy

NORMAL = np.array([1, -1, 1]) / 3**0.5


def pick_undo_and_redo(user, mode):
    cube = yield from scenes.stage(user, mode)
    yield from scenes.take_tool(user)
    yield from user.move(user.pixel(A) + 8)
    assert shows(user, (yield from user.see()), HOVERED, A)
    yield from user.click(user.pixel(A) + 8)
    yield from scenes.click_points(user, B, C)
    assert scenes.frame(user)[:3, 2] == pytest.approx(NORMAL, abs=1e-12)
    assert (scenes.plane().parent, cube.mode, scenes.is_picking(user)) == (cube, mode, False)

    yield from user.press("Z", ctrl=True)
    assert (scenes.plane(), bpy.context.scene.objects.keys()) == (None, ["Cube"])
    assert bpy.data.objects["Cube"].mode == mode
    yield from user.press("Z", ctrl=True, shift=True)
    assert scenes.frame(user)[:3, 2] == pytest.approx(NORMAL, abs=1e-12)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_three_clicks_make_a_plane_in_one_undo_step(window, mode):
    window.run(pick_undo_and_redo, mode)


@in_window
def test_the_redo_panel_flips_the_plane(user):
    yield from scenes.stage(user, "EDIT")
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B, C)
    assert (yield from user.open_redo_panel()).height > 70
    bpy.context.window_manager.operators[-1].properties.flip = True
    yield from user.run(bpy.ops.ed.undo_redo)
    assert sorted(bpy.context.scene.objects.keys()) == ["Cube", "Plane"]
    assert scenes.frame(user)[:3, 2] == pytest.approx(-NORMAL)


@in_window
def test_hidden_vertices_are_picked_only_in_x_ray(user):
    yield from scenes.stage(user)
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, BEHIND)
    assert not scenes.is_picking(user)
    user.space.shading.show_xray = True
    yield from scenes.click_points(user, BEHIND)
    assert shows(user, (yield from user.see()), PICKED, BEHIND)
    yield from user.press("ESC")


@in_window
def test_hidden_geometry_neither_hides_nor_is_picked(user):
    yield from scenes.stage(user, "EDIT")
    front = (1, -1, 1)
    yield from user.click(user.pixel(front))
    yield from user.press("H")
    yield from scenes.take_tool(user)
    for point, is_lit in ((front, False), (BEHIND, True)):
        yield from user.move(user.pixel(point))
        assert shows(user, (yield from user.see()), HOVERED, point) == is_lit


@in_window
def test_the_click_order_counts_across_objects(user):
    yield from scenes.stage(user)
    yield from user.run(bpy.ops.mesh.primitive_cube_add, size=1, location=(2.5, 0, 0.5))
    yield from scenes.take_tool(user)
    corners = [A, (1, -1, 1), (3, 0.5, 1)]
    for order, up in ((corners, 1), (corners[::-1], -1)):
        bpy.context.scene.planewright.show_gizmos = False
        yield from scenes.click_points(user, *order)
        assert scenes.frame(user)[2] == pytest.approx((0, 0, up, 1))
        assert scenes.plane().parent is None


@in_window
def test_a_collinear_point_is_refused_and_picking_goes_on(user):
    yield from scenes.stage(user, "EDIT")
    yield from user.run(bpy.ops.mesh.select_all, action="SELECT")
    yield from user.run(bpy.ops.mesh.subdivide)
    yield from user.run(bpy.ops.mesh.select_all, action="DESELECT")
    yield from scenes.take_tool(user)
    middle = (0, -1, 0)
    yield from scenes.click_points(user, A, A, B, middle)
    assert shows(user, (yield from user.see()), REFUSED, middle)
    assert (scenes.plane(), scenes.is_picking(user)) == (None, True)

    yield from user.press("BACK_SPACE")
    yield from user.drag(user.mouse, np.add(user.mouse, (-25, 0)), "MIDDLEMOUSE")
    yield from user.press("DEL")
    assert user.view.view_rotation.to_euler().z != pytest.approx(np.arctan2(2, 3), abs=0.01)
    yield from scenes.click_points(user, (1, -1, 1), C)
    assert scenes.frame(user)[2] == pytest.approx((0, 0, 1, 1))


@in_window
def test_the_wheel_and_the_navigation_gizmo_work_between_clicks(user):
    yield from user.look()
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A)
    yield from user.event("WHEELUPMOUSE", "PRESS")
    assert user.view.view_distance < 8
    before = user.view.view_rotation.copy()
    axes = np.array([user.region.x + user.region.width - 50, user.region.y + user.region.height - 105])
    yield from user.drag(axes, axes - 10)
    assert user.view.view_rotation != before
    yield from scenes.click_points(user, B, C)
    assert scenes.frame(user)[:3, 2] == pytest.approx(NORMAL)


@in_window
def test_cancelling_changes_nothing(user):
    yield from scenes.stage(user)
    yield from scenes.take_tool(user)
    away = user.pixel((0, 0, 0)) + np.array([400, 0])
    yield from user.move(away)
    before = yield from user.see()
    for key in ("ESC", "RIGHTMOUSE"):
        yield from scenes.click_points(user, A, B)
        yield from user.move(away)
        assert ((yield from user.see())[:25] != before[:25]).any(), "the status bar shows the keys"
        yield from user.press(key)
        assert (scenes.plane(), scenes.is_picking(user)) == (None, False)
        assert not len(scenes.find(user, (yield from user.see()), PICKED))


@in_window
def test_what_lights_up_is_what_is_selected(user):
    cube = yield from scenes.stage(user, "EDIT")
    yield from user.run(bpy.ops.mesh.select_all, action="SELECT")
    yield from user.run(bpy.ops.mesh.subdivide, number_cuts=3)
    yield from user.run(bpy.ops.mesh.select_all, action="DESELECT")
    yield from scenes.take_tool(user)
    tool = user.window.workspace.tools.from_space_view3d_mode("EDIT_MESH")
    tool.operator_properties("planewright.pick").action = "SELECT"
    inside, outside = (0.5, -0.5, 1), (-0.5, 0.5, 1)
    yield from scenes.click_points(user, A, (1, -1, 1))
    yield from user.move(user.pixel(C))
    image = yield from user.see()
    assert (shows(user, image, PICKED, inside), shows(user, image, PICKED, outside)) == (True, False)
    assert not scenes.selected(cube)
    yield from user.press("LEFTMOUSE")
    assert scenes.plane() is None
    assert {inside, outside, (0.5, -0.5, -1)} & scenes.selected(cube) == {inside, (0.5, -0.5, -1)}
    tool.operator_properties("planewright.pick").action = "PLANE"


@in_window
def test_a_triangle_changes_colour_under_the_mouse(user):
    yield from scenes.stage(user)
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B, C)
    for point, is_inside in (((0.7, -0.7, -0.4), True), ((-0.7, -1, -0.5), False)):
        yield from user.move(user.pixel(point))
        assert shows(user, (yield from user.see()), PICKED, A) == is_inside


@in_window
def test_picking_from_the_menu_begins_with_the_next_click(user):
    yield from scenes.stage(user)
    yield from user.move(user.pixel(C))
    with user.in_viewport():
        bpy.ops.planewright.pick("INVOKE_DEFAULT", True, action="PLANE")
    yield from user.click(user.pixel((0, 0, 0)) + np.array([400, 0]))
    assert bpy.data.objects["Cube"].select_get()
    yield from scenes.click_points(user, A, B, C)
    assert scenes.frame(user)[:3, 2] == pytest.approx(NORMAL)


@in_window
def test_picks_go_with_their_mesh(user):
    cube = yield from scenes.stage(user)
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B)
    bpy.data.objects.remove(cube)
    assert not len(scenes.find(user, (yield from user.see()), PICKED))
    yield from scenes.click_points(user, C)
    assert scenes.plane() is None
    yield from user.press("ESC")

"""The viewport's operators and caches, which need no window."""

import bpy
import numpy as np
import pytest
import scenes
from scenes import MODULE, module, ops

CORNERS = [(-1, -1, 1), (1, -1, -1), (1, 1, 1)]


def clicks(obj, positions=CORNERS):
    return [{"name": obj.name, "position": position} for position in positions]


def active_frame():
    bpy.context.view_layer.update()
    return module("addon.planes").read(bpy.context.scene.planewright.plane).frame


def live_section():
    live, plane = module("addon.viewport.live_section"), bpy.context.scene.planewright.plane
    bpy.context.view_layer.update()
    return live.section_of(bpy.context, live.meshes_for(bpy.context, plane), module("addon.planes").read(plane).plane)


@pytest.mark.parametrize("placement", scenes.PLACEMENTS)
def test_the_picked_plane_faces_the_side_from_which_the_clicks_run_counter_clockwise(placement, mode):
    cube = scenes.place(scenes.cube(), placement)
    scenes.set_mode(mode)
    ops.pick(corners=clicks(cube), action="PLANE")
    a, b, c = scenes.to_world(cube, np.array(CORNERS))
    normal = np.cross(b - a, c - a)
    assert active_frame()[:3, 2] == pytest.approx(normal / np.linalg.norm(normal), abs=1e-8)


def test_bad_picks_are_refused():
    cube = scenes.cube()
    for corners, words in (
        (clicks(cube)[:2], "Three vertices"),
        (clicks(cube, [(0, 0, 0), (1, 1, 1), (2, 2, 2)]), "collinear"),
        ([*clicks(cube)[:2], {"name": "Gone", "position": (0, 0, 0)}], "no mesh named"),
    ):
        with scenes.refused(words):
            ops.pick(corners=corners)


def test_picking_selects_the_front_only_and_extends():
    cube = scenes.cube()
    scenes.pick(cube, scenes.at(cube, (-1, 1, -1)))
    top = [(-1, -1, 1), (1, 1, 1), (1, -1, 1)]
    ops.pick(corners=clicks(cube, top), action="SELECT", front_only=True, extend=True, towards_eye=(0, 0, 1))
    assert set(scenes.selected(cube)) == set(scenes.at(cube, *top, (-1, 1, -1)))


@pytest.mark.parametrize("placement", scenes.PLACEMENTS)
def test_a_plane_moves_in_its_own_axes_whatever_its_parent(placement):
    ops.pick(corners=clicks(scenes.place(scenes.cube(), placement)), action="PLANE")
    x, y, z, origin = active_frame()[:3].T
    ops.plane_move(axis="NORMAL", distance=0.25)
    ops.plane_move(axis="Y", angle=np.pi / 2)
    assert pytest.approx(np.array([-z, y, x, origin + z / 4]), abs=1e-5, rel=0) == active_frame()[:3].T


def test_a_slid_plane_is_still_that_of_its_three_vertices():
    cube = scenes.cube()
    scenes.pick(cube, scenes.at(cube, (-1, -1, 1), (1, -1, 1), (1, 1, 1)))
    ops.plane_add()
    ops.plane_move(axis="NORMAL", distance=-0.5)
    assert scenes.report()["objects"][0]["volume_above"] == pytest.approx(2)


def test_a_mesh_that_serves_as_the_plane_is_not_moved():
    bpy.context.scene.planewright.plane = scenes.cube()
    with scenes.refused("not a local Empty"):
        ops.plane_move(distance=1)


@pytest.mark.parametrize("placement", scenes.PLACEMENTS)
def test_the_live_section_gives_the_figures_of_measure(placement, mode):
    monkey = scenes.primitive("monkey")
    scenes.plane()
    live_section()
    scenes.place(monkey, placement)
    scenes.set_mode(mode)
    scenes.plane(monkey.matrix_world.translation, (1, 2, 3))
    [glance], [measured] = live_section().glances, scenes.report()["objects"]
    assert (glance.area, glance.volume_above, glance.volume_below) == pytest.approx(
        (measured["section_area"], measured["volume_above"], measured["volume_below"]), rel=1e-5
    )


def test_reading_the_editable_mesh_is_not_taken_for_an_edit():
    scenes.cube().modifiers.new("Mirror", "MIRROR")
    scenes.set_mode("EDIT")
    scenes.plane()
    assert not live_section().is_complete
    assert module("addon.viewport.live_section").catch_up() is None
    section = live_section()
    assert (section.is_complete, section.notes) == (True, ['Without modifier "Mirror"'])
    assert section.glances[0] is live_section().glances[0]


def test_what_is_picked_from_follows_the_frame():
    grid, shapes = scenes.grid(), module("addon.viewport.shapes")
    grid.modifiers.new("Wave", "WAVE")
    for frame in (1, 9):
        bpy.context.scene.frame_set(frame)
        shape = shapes.read(grid, bpy.context.view_layer, as_shown=True)
        assert np.array_equal(shape.mesh.vertices, scenes.shown_points(grid))


def test_a_change_of_mode_keeps_what_was_prepared():
    scenes.cube()
    scenes.plane()
    [before] = live_section().glances
    scenes.set_mode("EDIT")
    assert live_section().glances[0] is before


def test_a_mesh_that_cannot_be_cut_is_named_and_the_others_are_cut():
    scenes.add([(0, 0, 0), (1, 0, np.nan), (0, 1, 1)], [(0, 1, 2)], name="Broken")
    scenes.add([], name="Nothing")
    scenes.add([(0, 0, 1)], name="Point")
    scenes.cube()
    scenes.plane()
    section = live_section()
    assert ([each.area for each in section.glances], section.notes) == (
        [pytest.approx(4)],
        ['"Broken" has vertices at NaN or infinity'],
    )


def test_disabling_takes_the_tool_and_the_timer():
    from bl_ui.space_toolsystem_toolbar import VIEW3D_PT_tools_active as toolbar

    def modes_with_tool():
        return [mode for mode, tools in toolbar._tools.items() if "planewright.pick_tool" in repr(tools)]

    scenes.grid(200)
    scenes.plane()
    timer = module("addon.viewport.live_section").catch_up
    assert (live_section().is_complete, bpy.app.timers.is_registered(timer)) == (False, True)
    assert sorted(modes_with_tool()) == ["EDIT_MESH", "OBJECT"]
    bpy.ops.preferences.addon_disable(module=MODULE)
    try:
        assert (modes_with_tool(), bpy.app.timers.is_registered(timer)) == ([], False)
    finally:
        bpy.ops.preferences.addon_enable(module=MODULE)

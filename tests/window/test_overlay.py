import sys
from contextlib import suppress

import numpy as np
import pytest

from tests.window import scenes
from tests.window.driver import in_window
from tests.window.scenes import SECTION, A, B, shows

with suppress(ImportError):
    import bpy

MODULE = "bl_ext.user_default.planewright"


def cuts_at(user, point):
    return shows(user, (yield from user.see()), SECTION, point)


def is_blank(user):
    return not len(scenes.find(user, (yield from user.see()), SECTION))


def count_calls(user, *names):
    """Counts calls of the add-on's functions of these names, in a list that grows."""
    calls = []

    def note(frame, event, _argument):
        if event == "call" and frame.f_code.co_name in names and "planewright" in frame.f_code.co_filename:
            calls.append(frame.f_code.co_name)

    sys.setprofile(note)
    try:
        for side in ((2, -3, 2), (3, -2, 1)):
            yield from user.look(side=side)
            yield from user.wait(0.25)
    finally:
        sys.setprofile(None)
    return calls


@in_window
def test_the_section_follows_edits_and_undo(user):
    yield from scenes.stage(user, "EDIT")
    yield from scenes.add_level_plane(user)
    yield from user.run(bpy.ops.mesh.select_all, action="SELECT")
    assert (yield from cuts_at(user, (0, -1, 0)))
    yield from user.run(bpy.ops.transform.resize, value=(1, 1.5, 1))
    assert (yield from cuts_at(user, (0, -1.5, 0)))
    assert scenes.figures(user)["Section Area"] == "6 m²"
    yield from user.press("Z", ctrl=True)
    assert not (yield from cuts_at(user, (0, -1.5, 0)))
    yield from user.press("Z", ctrl=True, shift=True)
    assert (yield from cuts_at(user, (0, -1.5, 0)))


@in_window
def test_the_section_follows_the_frame_and_the_empty(user):
    cube = yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    for frame, cube.location.y in ((1, 0), (2, -0.5)):
        cube.keyframe_insert("location", frame=frame)
    yield from user.press("RIGHT_ARROW")
    assert (yield from cuts_at(user, (0, -1.5, 0)))

    cube.select_set(False)
    scenes.plane().select_set(True)
    bpy.context.view_layer.objects.active = scenes.plane()
    yield from user.press("G")
    yield from user.press("Z")
    yield from user.move(np.add(user.mouse, (0, 60)))
    height = scenes.frame(user)[2, 3]
    assert height > 0.2
    assert (yield from cuts_at(user, (0, -1.5, height)))
    yield from user.press("ESC")


@in_window
def test_a_large_mesh_waits_for_the_end_of_a_drag_and_is_never_stale(user):
    yield from scenes.stage(user, "EDIT")
    yield from user.run(bpy.ops.mesh.select_all, action="SELECT")
    yield from user.run(bpy.ops.mesh.subdivide, number_cuts=60)
    user.space.overlay.show_faces = False
    yield from scenes.add_level_plane(user, 0.01)
    yield from user.wait(0.5)
    assert scenes.figures(user)["Section Area"] == "4 m²"
    for key in ("S", "Y"):
        yield from user.press(key)
    yield from user.press("TWO", unicode="2")
    yield from user.wait(0.5)
    assert list(scenes.figures(user)) == ["Updating the section…"]
    assert (yield from is_blank(user))
    yield from user.press("RET")
    yield from user.wait(0.5)
    assert (yield from cuts_at(user, (0, -2, 0.01)))


@in_window
def test_an_idle_or_hidden_overlay_computes_nothing(user):
    cube = yield from scenes.stage(user, "EDIT")
    cube.modifiers.new("Array", "ARRAY")
    yield from scenes.add_level_plane(user)
    yield from scenes.take_tool(user)
    yield from user.move(user.pixel(A))
    yield from user.wait(0.5)
    figures = scenes.figures(user)
    assert (figures["Volume Above"], list(figures)[-1]) == ("4 m³", 'Without modifier "Array"')
    assert set((yield from count_calls(user, "at", "editable", "shown", "catch_up", "section_of"))) == {"section_of"}

    user.space.overlay.show_overlays = False
    yield from user.run(bpy.ops.planewright.plane_move, distance=0.5)
    assert not (yield from count_calls(user, "at", "section_of"))
    assert (yield from is_blank(user))


@in_window
def test_nothing_is_left_of_what_has_gone(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    for name in ("Plane", "Cube"):
        assert not (yield from is_blank(user))
        yield from user.run(bpy.ops.object.select_pattern, pattern=name, extend=False)
        yield from user.press("DEL")
        assert (yield from is_blank(user))
        yield from user.press("Z", ctrl=True)

    path = str(user.folder / "cut.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B)
    yield from user.start_afresh()
    assert (yield from is_blank(user))
    bpy.ops.wm.open_mainfile(filepath=path)
    yield from user.wait()
    assert (yield from cuts_at(user, (0, -1, 0)))


@in_window
def test_disabling_in_the_middle_of_picking(user):
    yield from scenes.stage(user)
    before = yield from user.see()
    yield from scenes.add_level_plane(user)
    scenes.plane().empty_display_size = 0
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B)
    bpy.ops.preferences.addon_disable(module=MODULE)
    yield from user.move(user.pixel((0, 0, 0)))
    middle = np.s_[200:700, 300:1100]
    assert ((yield from user.see())[middle] != before[middle]).any(2).sum() < 20
    assert user.window.workspace.tools.from_space_view3d_mode("OBJECT").idname == "builtin.select_box"
    bpy.ops.preferences.addon_enable(module=MODULE)
    user.area.tag_redraw()
    assert (yield from cuts_at(user, (0, -1, 0)))


@in_window
def test_the_overlay_is_not_in_a_viewport_render(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    render, pictures = bpy.context.scene.render, []
    render.resolution_percentage, render.filepath = 20, str(user.folder / "render.png")
    bpy.context.preferences.view.render_display_type = "NONE"
    settings = bpy.context.scene.planewright
    for settings.show_plane, settings.show_section in ((True, True), (False, False)):
        with user.in_viewport():
            bpy.ops.render.opengl(write_still=True)
        pictures.append(bpy.data.images.load(render.filepath).pixels[:])
    assert len(set(pictures[0])) > 3
    assert pictures[0] == pictures[1]


@in_window
def test_the_legend_shows_the_scale_and_fades_when_out_of_date(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    bpy.context.scene.planewright.tolerance = 0.25
    yield from user.run(bpy.ops.planewright.deviation_show)
    corner = np.s_[user.region.y : user.region.y + 400, user.region.x + user.region.width - 150 : user.region.width]

    def band_height():
        return (np.abs((yield from user.see())[corner] - 237) <= 2).all(2).sum(0).max()

    assert (yield from band_height()) == pytest.approx(14 * 11 / 4, abs=2)
    yield from user.run(bpy.ops.planewright.plane_move, distance=0.5)
    assert (yield from band_height()) < 12

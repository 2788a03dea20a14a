from contextlib import suppress

import numpy as np
import pytest

from tests.window import scenes
from tests.window.driver import in_window
from tests.window.scenes import SECTION, A, B, C, shows

with suppress(ImportError):
    import bpy


def on_handle(user, local):
    """The world point at this place in the plane's frame, in units of the gizmo's size."""
    frame, right = scenes.frame(user), np.array(user.view.view_matrix)[0, :3]
    origin = frame[:3, 3]
    pixels_per_unit = np.linalg.norm(user.pixel(origin + right) - user.pixel(origin))
    return origin + frame[:3, :3] @ local * bpy.context.preferences.view.gizmo_size / pixels_per_unit


def slide(user, distance, **options):
    grip = on_handle(user, (0, 0, 1.3))
    yield from user.drag(user.pixel(grip), user.pixel(grip + scenes.frame(user)[:3, 2] * distance), **options)


def height(user):
    return scenes.frame(user)[2, 3]


def slide_twice_and_undo(user, mode):
    yield from scenes.stage(user, mode)
    yield from scenes.add_level_plane(user)
    yield from slide(user, 0.5, release=False)
    assert height(user) == pytest.approx(0.5, abs=0.02)
    assert shows(user, (yield from user.see()), SECTION, (0, -1, height(user)))
    yield from user.event("LEFTMOUSE", "RELEASE")
    first = height(user)
    yield from slide(user, -0.8)
    assert height(user) == pytest.approx(-0.3, abs=0.04)

    assert (yield from user.open_redo_panel()).height > 70
    yield from user.move(user.pixel(A))
    bpy.context.window_manager.operators[-1].properties.distance = -1
    yield from user.run(bpy.ops.ed.undo_redo)
    assert height(user) == pytest.approx(first - 1)
    for expected in (first, 0):
        yield from user.press("Z", ctrl=True)
        assert height(user) == expected
    yield from user.press("Z", ctrl=True, shift=True)
    assert (height(user), bpy.data.objects["Cube"].mode) == (first, mode)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_each_slide_is_one_undo_step(window, mode):
    window.run(slide_twice_and_undo, mode)


@in_window
def test_snapping_and_precision(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    yield from slide(user, 0.53, ctrl=True)
    assert scenes.figures(user) == {"Section Area": "4 m²", "Volume Above": "2 m³", "Volume Below": "6 m³"}
    yield from slide(user, -1, shift=True)
    assert height(user) == pytest.approx(0.4, abs=0.01)

    bpy.context.scene.tool_settings.snap_elements = {"VERTEX"}
    yield from user.drag(user.pixel(on_handle(user, (0, 0, 1.3))), user.pixel(B) + 5, ctrl=True)
    assert height(user) == pytest.approx(-1, abs=1e-6)


@in_window
def test_each_ring_tilts_about_its_axis(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    for sideways in (np.array([0, -1, 0]), np.array([1, 0, 0])):
        start, end = (sideways * np.sin(angle) + (0, 0, np.cos(angle)) for angle in np.radians([55, 86]))
        yield from user.drag(*(user.pixel(on_handle(user, 0.75 * each)) for each in (start, end)), ctrl=True)
        assert scenes.frame(user)[:3, 2] == pytest.approx(sideways / 2 + (0, 0, 0.75**0.5), abs=1e-6)
        assert scenes.frame(user)[:3, 3] == pytest.approx((0, 0, 0), abs=1e-6)
        yield from user.press("Z", ctrl=True)


@in_window
def test_a_cancelled_drag_leaves_the_exact_plane(user):
    yield from scenes.stage(user)
    yield from scenes.take_tool(user)
    yield from scenes.click_points(user, A, B, C)
    yield from user.look(side=(3, 1, 1))
    before = scenes.frame(user)
    yield from slide(user, 0.4, release=False)
    assert not np.allclose(scenes.frame(user), before)
    yield from user.press("ESC")
    yield from user.event("LEFTMOUSE", "RELEASE")
    assert np.array_equal(scenes.frame(user), before)
    assert not scenes.is_picking(user)


@in_window
def test_there_is_no_handle_when_hidden_or_locked(user):
    yield from scenes.stage(user)
    yield from scenes.add_level_plane(user)
    settings = bpy.context.scene.planewright
    for settings.show_gizmos, scenes.plane().lock_location[2] in ((False, False), (True, True)):
        user.area.tag_redraw()
        yield from slide(user, 0.5)
        assert height(user) == 0

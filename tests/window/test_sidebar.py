"""The sidebar, the menus, the redo panel and the file browser, which all need a window to be drawn."""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from tests.window.driver import in_window
from tests.window.jobs import begin, search, world_points

with suppress(ImportError):
    import bpy


def redo_with(user, **options):
    """What the redo panel does when a property is changed in it."""
    for name, value in options.items():
        setattr(bpy.context.window_manager.operators[-1].properties, name, value)
    with user.in_viewport():
        bpy.ops.ed.undo_redo("EXEC_DEFAULT", True)
    yield from user.wait()


def heights():
    found = (world_points(obj)[:, 2] for obj in bpy.context.scene.objects if obj.type == "MESH")
    return [(round(each.min(), 4), round(each.max(), 4)) for each in found]


@in_window
def test_the_redo_panel_does_not_compound(user):
    ops = bpy.ops.planewright
    for mode in ("OBJECT", "EDIT"):
        yield from user.start_afresh()
        yield from user.run(bpy.ops.object.mode_set, mode=mode)
        yield from user.run(ops.plane_add, source="CURSOR")
        yield from redo_with(user, offset=0.5)
        assert [obj.location.z for obj in bpy.context.scene.objects if obj.type == "EMPTY"] == [0.5]
        yield from user.run(ops.level)
        yield from redo_with(user, flip=True)
        assert heights() == [(-0.5, 1.5)]
        yield from user.run(ops.project, factor=0.5)
        yield from redo_with(user, side="ABOVE")
        assert heights() == [(-0.5, 0.75)]
        yield from user.run(ops.slice)
        yield from redo_with(user, offset=0.25)
        assert heights() == [(-0.5, 0.25), (0.25, 0.75)]
        yield from user.run(ops.section, offset=-0.1)
        yield from redo_with(user, count=2)
        assert len(heights()) == 3
        yield from user.press("Z", ctrl=True)
        yield from user.press("Z", ctrl=True)
        assert (heights(), bpy.context.object.mode) == ([(-0.5, 0.75)], mode)


@in_window
def test_every_panel_and_menu_draws_in_every_state(user):
    """The driver fails on any traceback that a draw prints."""
    ops, settings = bpy.ops.planewright, bpy.context.scene.planewright
    closed = bpy.types.PLANEWRIGHT_PT_orientation
    bpy.utils.unregister_class(closed)
    closed.bl_options = set()
    bpy.utils.register_class(closed)
    yield from begin(user)
    sidebar = next(region for region in user.area.regions if region.type == "UI")
    pictures = []

    def look():
        sidebar.tag_redraw()
        seen = yield from user.see()
        pictures.append(seen[sidebar.y : sidebar.y + sidebar.height, sidebar.x : sidebar.x + sidebar.width])

    yield from look()
    yield from user.run(ops.plane_add, source="POINT_NORMAL", normal=(1, 2, 3))
    settings.other_plane = bpy.data.objects["Light"]
    yield from look()
    yield from user.run(ops.measure)
    yield from look()
    yield from user.run(ops.deviation_show)
    yield from user.press("TAB")
    yield from look()
    settings.plane.scale.z = 0
    yield from look()
    bpy.data.objects.remove(settings.plane)
    yield from look()
    assert all((before != after).any() for before, after in pairwise(pictures))
    for name in ("PLANEWRIGHT_MT_actions", "PLANEWRIGHT_MT_add", "VIEW3D_MT_select_edit_mesh", "VIEW3D_MT_mesh_add"):
        with user.in_viewport():
            bpy.ops.wm.call_menu(name=name)
        yield from user.wait()
        yield from user.press("ESC")


@in_window
def test_the_file_browser_suggests_a_name_and_writes_it(user):
    bpy.ops.wm.save_as_mainfile(filepath=str(user.folder / "scene.blend"))
    bpy.context.preferences.view.filebrowser_display_type = "SCREEN"
    yield from user.run(bpy.ops.planewright.plane_add, source="CURSOR")
    yield from search(user, "export sections")
    yield from user.wait(0.5)
    browser = next(area for area in user.window.screen.areas if area.type == "FILE_BROWSER")
    assert browser.spaces.active.params.filename == "Cube.svg"
    yield from user.move(np.add((browser.x, browser.y), (browser.width / 2, browser.height / 2)))
    yield from user.press("RET")
    yield from user.wait(0.3)
    assert 'width="2002' in (user.folder / "Cube.svg").read_text()

"""Planes and settings in a .blend. `stored/version_1.blend` is `furnish()`, saved by Blender 4.2; it never changes."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import scenes
from scenes import MODULE, ops, pick, refused, report, set_mode

RELEASED = sorted(Path(__file__).with_name("stored").glob("*.blend"))
PICKED = [0, 3, 5]
SETTINGS = {
    "fit": "ROBUST",
    "slice_within": "TRIANGLE",
    "measure_within": "SELECTION",
    "tolerance": 0.125,
    "show_plane": False,
    "show_gizmos": False,
    "show_section": False,
}


def furnish():
    obj = scenes.place(scenes.cube(), "mirrored")
    settings = bpy.context.scene.planewright
    settings.other_plane = scenes.plane((0, 0, 5), (1, 2, 2))
    settings.other_plane.name = "Datum"
    pick(obj, PICKED)
    ops.plane_add()
    settings.plane.name = "Corner"
    set_mode("OBJECT")
    for name, value in SETTINGS.items():
        setattr(settings, name, value)


def check_plane(plane_name="Corner", mesh_name="Cube"):
    """It passes through its three vertices, more exactly than an Empty's transform could hold, and has its triangle."""
    obj = bpy.data.objects[mesh_name]
    for each in bpy.context.scene.objects:
        each.select_set(each == obj)
    found = report(plane=plane_name)["plane"]
    assert np.abs(scenes.world_points(obj)[PICKED] @ found["normal"] + found["constant"]).max() < 1e-12
    ops.select_in_triangle(triangle="PLANE", plane=plane_name, use_depth=True, depth=0)
    assert scenes.selected(obj) == PICKED


def check_scene():
    settings = bpy.context.scene.planewright
    assert {name: getattr(settings, name) for name in SETTINGS} == SETTINGS
    assert (settings.plane.name, settings.other_plane.name) == ("Corner", "Datum")
    check_plane()
    assert report(plane="Datum")["plane"]["normal"] == pytest.approx([1 / 3, 2 / 3, 2 / 3], abs=1e-15)


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: path.stem)
def test_files_of_every_released_format_open_whole(path):
    bpy.ops.wm.open_mainfile(filepath=str(path), load_ui=False)
    check_scene()


def test_there_is_a_file_of_the_present_format():
    assert f"version_{scenes.module('addon.planes').FORMAT_VERSION}" in [path.stem for path in RELEASED]


def test_a_save_while_the_add_on_is_disabled(tmp_path):
    furnish()
    bpy.ops.preferences.addon_disable(module=MODULE)
    for name in ("first.blend", "second.blend"):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / name))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / name))
    bpy.ops.preferences.addon_enable(module=MODULE)
    check_scene()


def test_appending():
    bpy.ops.wm.append(directory=f"{RELEASED[0]}/Object/", filename="Corner")
    check_plane()


def test_duplicating_and_renaming():
    furnish()
    bpy.data.objects["Corner"].select_set(True)
    bpy.ops.object.duplicate()
    bpy.data.objects["Corner.001"].name, bpy.data.objects["Cube.001"].name = "Copy", "Block"
    scenes.place(bpy.data.objects["Block"], "stretched")
    check_plane("Copy", "Block")
    check_plane()


def test_a_newer_format_is_refused():
    furnish()
    bpy.data.objects["Corner"]["planewright"]["version"] += 1
    with refused("newer Planewright"):
        ops.measure()

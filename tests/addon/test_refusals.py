"""Bad input that every operator must turn down alike."""

import bpy
import numpy as np
import pytest
import scenes
from scenes import cube, ops, pick, plane, refused, set_mode

CHANGING = ["select_by_plane", "project", "slice", "level", "deviation_show"]
ALL = [*CHANGING, "measure", "section"]


@pytest.mark.parametrize("name", [*ALL, "select_in_triangle"])
def test_no_plane_and_no_mesh(name):
    with refused("No mesh is selected"):
        getattr(ops, name)()
    cube()
    with refused("no plane"):
        getattr(ops, name)()
    with refused('no plane named "Gone"'):
        getattr(ops, name)(plane="Gone")


@pytest.mark.parametrize("name", ALL)
def test_a_deleted_plane(name):
    plane().select_set(True)
    bpy.ops.object.delete()
    cube()
    with refused("deleted|no plane"):
        getattr(ops, name)()


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("flat", ["mesh", "plane"])
def test_zero_scale(name, flat, mode):
    good, bad, empty = cube(), cube(), plane()
    (bad if flat == "mesh" else empty).scale.y = 0
    pick(good, range(8))
    pick(bad, range(8))
    set_mode(mode)
    with refused("zero scale"):
        getattr(ops, name)()


@pytest.mark.parametrize("name", [name for name in ALL if name != "level"])
def test_nan_in_one_of_several_meshes(name, mode):
    bad, good = cube(), cube()
    bad.data.vertices[3].co.x = np.nan
    plane()
    pick(good, range(8))
    pick(bad, range(8))
    set_mode(mode)
    with refused(f'"{bad.name}" has vertices at NaN'):
        getattr(ops, name)()


@pytest.mark.parametrize("name", CHANGING)
def test_linked_data_can_be_measured_but_not_changed(name, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "library.blend"), {cube()})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (theirs, ours):
        ours.objects = theirs.objects
    bpy.context.scene.collection.objects.link(ours.objects[0])
    ours.objects[0].select_set(True)
    plane()
    assert scenes.report()["objects"][0]["volume_above"] == pytest.approx(4)
    with refused("linked from a library"):
        getattr(ops, name)()


def test_other_modes():
    cube()
    plane()
    set_mode("VERTEX_PAINT")
    with refused("Object Mode or Edit Mode"):
        ops.slice()


def test_a_mesh_past_the_size_limit(monkeypatch):
    monkeypatch.setattr(scenes.module("addon.meshes.reading"), "MAX_VERTICES", 7)
    cube()
    plane()
    with refused("more than 7 vertices"):
        ops.slice()

import csv
import json
import os

import bpy
import bmesh
import numpy as np
import pytest
import scenes
from mathutils import Matrix
from scenes import PLACEMENTS, at, cube, ops, pick, place, plane, refused, report, set_mode

INTERFACE_EXAMPLE = {
    "name": "Cube",
    "vertices": 8,
    "closed": True,
    "area_above": 8,
    "area_below": 16,
    "volume_above": 2,
    "volume_below": 6,
    "section_area": 4,
    "section_perimeter": 8,
}


def figures():
    return scenes.module("addon.actions.measure").latest(bpy.context.scene)


def is_current():
    bpy.context.view_layer.update()
    return figures().watch.is_current(bpy.context)


def test_the_report_of_a_cube(mode):
    cube()
    plane((0, 0, 0.5))
    set_mode(mode)
    found = report()
    (entry,) = found["objects"]
    assert found["unit"] == "m"
    assert found["plane"] == {"normal": [0, 0, 1], "constant": -0.5, "dip": 0, "dip_direction": None}
    assert {key: entry[key] for key in INTERFACE_EXAMPLE} == pytest.approx(INTERFACE_EXAMPLE)
    expected = {"min": -1.5, "max": 0.5, "mean": -0.5, "rms": (29 / 36) ** 0.5, "peak_to_valley": 2}
    assert entry["distance"] == pytest.approx(expected)


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_the_figures_agree_with_the_pieces_of_a_slice(placement):
    obj = place(scenes.primitive("torus"), placement)
    plane(obj.matrix_world.translation, (1, 2, 3))
    (entry,) = report()["objects"]
    ops.slice()
    volumes = [scenes.volume(piece) for piece in scenes.meshes()]
    assert [entry["volume_below"], entry["volume_above"]] == pytest.approx(volumes, rel=1e-5)


@pytest.mark.parametrize(
    ("system", "scale", "length", "symbol", "per_unit"),
    [
        ("METRIC", 0.001, "MILLIMETERS", "mm", 1),
        ("METRIC", 1, "CENTIMETERS", "cm", 100),
        ("METRIC", 2, "ADAPTIVE", "m", 2),
        ("IMPERIAL", 0.0254, "INCHES", "in", 1),
        ("IMPERIAL", 1, "ADAPTIVE", "ft", 1 / 0.3048),
        ("NONE", 5, "ADAPTIVE", "m", 1),
    ],
)
def test_scene_units(system, scale, length, symbol, per_unit):
    units = bpy.context.scene.unit_settings
    units.system, units.scale_length, units.length_unit = system, scale, length
    cube(size=2)
    plane((0, 0, 0.5))
    found = report()
    entry = found["objects"][0]
    assert (found["unit"], found["plane"]["constant"]) == (symbol, pytest.approx(-0.5 * per_unit, rel=1e-12))
    powers = [entry["distance"]["max"], entry["section_area"], entry["volume_above"]]
    assert powers == pytest.approx([0.5 * per_unit, 4 * per_unit**2, 2 * per_unit**3], rel=1e-12)


def test_it_reads_the_mesh_as_shown_except_for_a_selection(mode, said):
    obj = cube()
    obj.modifiers.new("Twice", "ARRAY").relative_offset_displace = (2, 0, 0)
    plane()
    pick(obj, np.flatnonzero(scenes.local_points(obj)[:, 2] > 0))
    set_mode(mode)
    assert report()["objects"][0]["volume_above"] == pytest.approx(8)
    assert "Twice" not in said()
    (entry,) = report(within="SELECTION")["objects"]
    assert (entry["vertices"], entry["closed"], entry["area_above"], entry["volume_above"]) == (4, False, 4, 4)
    assert "Twice" in said()


def test_cut_and_fill_within_the_triangle():
    terrain = scenes.grid(20, 20)
    terrain.data.vertices[at(terrain, (-2, -2, 0))[0]].co.z = 3
    terrain.data.vertices[at(terrain, (8, 8, 0))[0]].co.z = 5
    terrain.location = (5e5, 5e6, 200)
    bpy.context.view_layer.update()
    with scenes.as_bmesh(terrain) as copy:
        shadows = [
            abs((b.vert.co - a.vert.co).cross(c.vert.co - a.vert.co).z) / 2
            for a, b, c in copy.calc_loop_triangles()
            if 3 in (a.vert.co.z, b.vert.co.z, c.vert.co.z)
        ]
    pick(terrain, at(terrain, (-6, -6, 0), (7, -6, 0), (-6, 7, 0)))
    ops.plane_add()
    (entry,) = report(within="TRIANGLE")["objects"]
    assert (entry["volume_above"], entry["volume_below"]) == pytest.approx((sum(shadows), 0), abs=1e-7)


def test_a_point_cloud_and_an_empty_mesh(said):
    scenes.add([(0, 0, 1), (1, 0, 2), (5, 5, -3)])
    plane()
    empty = scenes.add([], name="Void")
    (entry,) = report()["objects"]
    assert entry["distance"] == pytest.approx(
        {"min": -3, "max": 2, "mean": 0, "rms": (14 / 3) ** 0.5, "peak_to_valley": 5}
    )
    assert "Void" in said()
    bpy.data.objects["Subject"].select_set(False)
    assert bpy.context.selected_objects == [empty]
    with refused("empty"):
        ops.measure()


def move_a_vertex(obj):
    obj.data.vertices[0].co.x += 1


CHANGES = {
    "vertex": move_a_vertex,
    "transform": lambda obj: setattr(obj, "location", (0, 0, 1)),
    "modifier": lambda obj: obj.modifiers.new("Round", "SUBSURF"),
    "plane moved": lambda _: setattr(bpy.context.scene.planewright.plane, "location", (0, 0, 1)),
    "plane deleted": lambda _: bpy.data.objects.remove(bpy.context.scene.planewright.plane),
    "another plane": lambda _: plane((0, 0, 1)),
    "mesh deleted": lambda obj: bpy.data.batch_remove([obj]),
    "frame": lambda _: bpy.context.scene.frame_set(10),
}


@pytest.mark.parametrize("change", CHANGES)
def test_figures_go_out_of_date(change):
    obj = cube()
    bend = obj.modifiers.new("Bend", "SIMPLE_DEFORM")
    for frame in (1, 10):
        bend.angle = frame / 10
        bend.keyframe_insert("angle", frame=frame)
    bpy.context.scene.frame_set(1)
    plane()
    ops.measure()
    set_mode("EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    assert is_current()
    set_mode("OBJECT")
    assert is_current()
    CHANGES[change](obj)
    assert not is_current()
    with refused("no current figures"):
        ops.measure_copy()


def test_figures_of_a_selection_go_out_of_date_with_it():
    pick(cube(), range(4))
    plane()
    ops.measure(within="SELECTION")
    assert is_current()
    bpy.ops.mesh.select_all(action="SELECT")
    assert not is_current()


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-2", "@SUM(A1)", "\t=1", " =1", 'a,"b";=c\nd', "Stütze 柱"])
def test_names_stay_text(name, tmp_path):
    cube().name = name
    plane()
    ops.measure_export(filepath=str(tmp_path / "a.CSV"))
    ops.measure_export(filepath=str(tmp_path / "a.Json"))
    with (tmp_path / "a.CSV").open(newline="", encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert row["name"].removeprefix("'") == name
    assert not row["name"].lstrip().startswith(tuple("=+-@"))
    assert (float(row["volume_above"]), float(row["distance_min"]), row["unit"]) == (4, -1, "m")
    assert json.loads((tmp_path / "a.Json").read_text())["objects"][0]["name"] == name


@pytest.mark.parametrize(("operator", "suffix"), [("measure_export", "csv"), ("section_export", "svg")])
def test_paths(operator, suffix, tmp_path):
    export, folder = getattr(ops, operator), tmp_path / f"folder.{suffix}"
    cube()
    plane()
    folder.mkdir()
    for path, words in [
        (f"//a.{suffix}", "not saved"),
        (tmp_path / "missing" / f"a.{suffix}", "no folder"),
        (tmp_path / "a.txt", f".{suffix}"),
        ("", f".{suffix}"),
        (folder, "Could not write"),
    ]:
        with refused(words):
            export(filepath=str(path))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    export(filepath=f"//a.{suffix}")
    written = (tmp_path / f"a.{suffix}").read_bytes()
    with refused("no plane named"):
        export(filepath=f"//a.{suffix}", plane="Gone")
    assert (tmp_path / f"a.{suffix}").read_bytes() == written
    assert sorted(os.listdir(tmp_path)) == [f"a.{suffix}", folder.name, "scene.blend"]  # noqa: PTH208


def test_instances_are_part_of_what_is_shown(mode):
    scenes.add_instance(cube(location=(0, 0, 0.5)), (5, 0, -1))
    plane()
    set_mode(mode)
    (entry,) = report()["objects"]
    assert [entry[name] for name in ("volume_above", "volume_below", "section_loops")] == pytest.approx([8, 8, 2])
    assert is_current()
    with refused("Realize Instances"):
        ops.slice(apply_modifiers=True)


def test_a_hidden_face_is_no_part_of_the_selection():
    obj = cube()
    plane()
    set_mode("EDIT")
    next(iter(bmesh.from_edit_mesh(obj.data).faces)).hide = True
    bpy.ops.mesh.select_all(action="SELECT")
    (entry,) = report(within="SELECTION")["objects"]
    assert (entry["area_above"] + entry["area_below"], entry["closed"]) == (20, False)


def test_edits_by_a_script_are_seen_at_once():
    obj = cube()
    plane()
    set_mode("EDIT")
    ops.measure()
    for vertex in bmesh.from_edit_mesh(obj.data).verts:
        vertex.co.z += 1
    assert report()["objects"][0]["volume_above"] == pytest.approx(8)


@pytest.mark.parametrize("step", [0.5, 1, 2])
def test_map_coordinates_in_the_vertices_do_not_widen_the_triangle(step):
    terrain = scenes.grid(20, 20 * step)
    corners = np.array([(-4, -3, 0), (5, -2, 0), (-1, 5, 0)]) * step
    pick(terrain, at(terrain, *corners))
    set_mode("OBJECT")
    terrain.data.transform(Matrix.Translation((5e5, 5e6, 0)))
    ops.plane_add(offset=-1)
    area = np.cross(corners[1] - corners[0], corners[2] - corners[0])[2] / 2
    assert report(within="TRIANGLE")["objects"][0]["volume_above"] == pytest.approx(area, rel=1e-6)

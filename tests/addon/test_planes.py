import bpy
import numpy as np
import pytest
import scenes
from mathutils import Euler
from scenes import PLACEMENTS, add, at, cube, ops, pick, place, plane, refused, report, set_mode, world_points

TOP = [(-1, -1, 1), (1, -1, 1), (1, 1, 1)]


def active():
    return bpy.context.scene.planewright.plane


def equation():
    found = report(plane=active().name)["plane"]
    return np.array(found["normal"]), found["constant"]


def normal_of(obj):
    return np.linalg.inv(np.array(obj.matrix_world, float))[2, :3]


@pytest.mark.parametrize("placement", PLACEMENTS)
def test_three_clicks_give_their_exact_plane_and_winding(placement, mode):
    obj = place(scenes.primitive("ico_sphere"), placement)
    for picked in np.random.default_rng(1).permutation(42)[:12].reshape(-1, 3):
        pick(obj, picked)
        set_mode(mode)
        ops.plane_add()
        a, b, c = corners = world_points(obj)[picked]
        normal, constant = equation()
        assert np.abs(corners @ normal + constant).max() < 1e-8
        assert np.cross(b - a, c - a) @ normal > 0
        assert normal_of(active()) @ normal / np.linalg.norm(normal_of(active())) == pytest.approx(1, abs=1e-6)
        assert (active().type, active().parent, bpy.context.object, obj.mode) == ("EMPTY", obj, obj, mode)
        assert scenes.selected(obj) == sorted(picked)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
@pytest.mark.parametrize("height", [1, -1])
def test_with_no_click_order_the_normal_follows_the_surface(height, scale):
    obj = cube()
    obj.scale = scale
    pick(obj, at(obj, *np.multiply(TOP, (1, 1, height))), clicked=False)
    ops.plane_add()
    assert equation()[0] == pytest.approx([0, 0, height])


def test_loose_points_give_an_upward_normal():
    pick(add([(0, 0, -5), (0, 1, -5), (1, 0, -5)]), range(3), clicked=False)
    ops.plane_add()
    assert equation()[0] == pytest.approx([0, 0, 1])


def test_vertices_on_several_objects_give_a_plane_with_no_parent():
    objects = [cube(location=(0, 0, 0)), cube(location=(5, 0, 1)), cube(location=(0, 7, 2))]
    for obj in objects:
        pick(obj, [1])
    ops.plane_add()
    normal, constant = equation()
    assert np.array([world_points(obj)[1] for obj in objects]) @ normal == pytest.approx([-constant] * 3)
    assert active().parent is None


def test_unwelded_copies_of_three_vertices_are_a_triangle():
    obj = cube()
    set_mode("EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.edge_split()
    pick(obj, [i for i, point in enumerate(scenes.local_points(obj)) if tuple(point) in TOP], clicked=False)
    ops.plane_add()
    assert report(within="TRIANGLE")["objects"][0]["volume_below"] == pytest.approx(4)


@pytest.mark.parametrize("fit", ["LEAST_SQUARES", "ROBUST", "MINIMUM_ZONE"])
@pytest.mark.parametrize("count", [200, 3000])
def test_more_vertices_are_fitted(fit, count, mode, said):
    random = np.random.default_rng(2)
    points = random.uniform(-1, 1, (count, 3)) * (5, 5, 1e-3)
    if fit == "ROBUST":
        points[: count * 2 // 5, 2] = random.uniform(0.2, 3, count * 2 // 5)
    obj = add(points)
    obj.matrix_world = scenes.TURNED
    pick(obj, range(count), clicked=False)
    set_mode(mode)
    ops.plane_add(fit=fit)
    assert equation()[0] == pytest.approx(np.array(scenes.TURNED)[:3, 2], abs=2e-4)
    assert ("inliers" in said()) == (fit == "ROBUST")


def test_flip_offset_and_attach():
    obj = cube()
    pick(obj, at(obj, *TOP))
    ops.plane_add(flip=True, offset=0.25, attach=False)
    assert np.r_[equation()] == pytest.approx([0, 0, -1, 0.75])
    assert active().parent is None
    before = report(within="TRIANGLE")["objects"][0]
    ops.plane_flip()
    assert np.r_[equation()] == pytest.approx([0, 0, 1, -0.75])
    assert report(within="TRIANGLE")["objects"][0]["section_centroid"] == pytest.approx(before["section_centroid"])


def test_cursor_and_view():
    cube()
    cursor, turn = bpy.context.scene.cursor, Euler((0.3, 0.2, 0.1))
    cursor.location, cursor.rotation_euler = (1, 2, 3), turn
    ops.plane_add(source="CURSOR")
    assert np.array(active().matrix_world) == pytest.approx(np.array(cursor.matrix), abs=1e-6)
    with scenes.in_viewport() as view:
        view.view_rotation = Euler((np.pi / 2, 0, 0)).to_quaternion()
        ops.plane_add(source="VIEW")
    assert np.r_[equation()] == pytest.approx([0, -1, 0, 2], abs=1e-6)
    with refused("no view"):
        ops.plane_add(source="VIEW")


def test_a_plane_follows_its_mesh_and_its_own_moves():
    obj = cube()
    pick(obj, at(obj, *TOP))
    ops.plane_add()
    set_mode("OBJECT")
    place(obj, "mirrored")
    assert report()["objects"][0]["distance"]["max"] == pytest.approx(0, abs=1e-12)
    active().location.z -= 1
    assert report(within="TRIANGLE")["objects"][0]["volume_above"] == pytest.approx(scenes.volume(obj) / 4, rel=1e-5)


def test_any_object_serves_as_a_plane():
    cube()
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    bpy.context.scene.collection.objects.link(lamp)
    lamp.location.z, bpy.context.scene.planewright.plane = 0.5, lamp
    assert report()["objects"][0]["volume_above"] == pytest.approx(2)
    with refused("has no triangle"):
        ops.measure(within="TRIANGLE")


@pytest.mark.parametrize("by_operator", [True, False])
def test_a_plane_stays_where_it_was_when_its_parent_is_deleted(by_operator):
    obj = cube()
    pick(obj, at(obj, *TOP))
    ops.plane_add()
    set_mode("OBJECT")
    obj.location.z = 10
    bpy.context.view_layer.update()
    bpy.ops.object.delete() if by_operator else bpy.data.objects.remove(obj)
    cube()
    assert equation()[1] == pytest.approx(-11)
    assert active().matrix_world.translation.z == pytest.approx(11)


def test_a_plane_that_lost_its_parent_unseen_is_refused():
    obj = cube()
    pick(obj, at(obj, *TOP))
    ops.plane_add()
    set_mode("OBJECT")
    bpy.ops.preferences.addon_disable(module=scenes.MODULE)
    obj.location.z = 10
    bpy.ops.object.delete()
    bpy.ops.preferences.addon_enable(module=scenes.MODULE)
    cube()
    with refused("lost its parent"):
        ops.measure()


def test_three_new_vertices_make_their_plane_first(said):
    obj = cube()
    first = plane()
    pick(obj, at(obj, *TOP))
    ops.measure(plane=first.name)
    assert active() == first
    ops.measure()
    second = active()
    assert second != first
    assert second.name in said()
    second.location.z -= 0.5
    assert report()["objects"][0]["volume_above"] == pytest.approx(2)
    assert active() == second
    ops.plane_flip()
    assert report()["objects"][0]["volume_below"] == pytest.approx(2)
    assert active() == second


@pytest.mark.parametrize("attach", [True, False])
def test_a_levelled_plane_still_knows_its_vertices(attach):
    obj = place(cube(), "mirrored")
    pick(obj, [0, 3, 5])
    ops.plane_add(attach=attach, offset=0.25)
    made = active()
    ops.level()
    ops.measure()
    assert active() == made


@pytest.mark.parametrize(
    ("points", "words"),
    [
        ([(0, 0, 0), (1, 0, 0)], "at least three"),
        ([(0, 0, 0), (1, 0, 0), (1, 0, 0)], "coincident"),
        ([(0.1, 0.2, 0.3), (0.2, 0.4, 0.6), (0.7, 1.4, 2.1)], "collinear"),
        ([(i / 10, i / 7, i / 3) for i in range(9)], "collinear"),
        ([(0, 0, 0), (1, 0, 0), (0, np.nan, 0)], "NaN"),
    ],
)
def test_bad_vertices_are_refused(points, words, mode):
    obj = add(points)
    obj.matrix_world = scenes.TURNED
    pick(obj, range(len(points)))
    set_mode(mode)
    with refused(words):
        ops.plane_add()


def test_a_zero_normal_is_refused():
    with refused("normal is zero"):
        plane(normal=(0, 0, 0))


def attached_plane():
    obj = cube()
    pick(obj, [0, 3, 5])
    ops.plane_add()
    set_mode("OBJECT")
    return place(obj, "mirrored")


def test_a_disabled_plane_and_parent_after_a_reload(tmp_path):
    obj = attached_plane()
    before = np.r_[equation()]
    obj.hide_viewport = active().hide_viewport = True
    cube()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert np.r_[equation()] == pytest.approx(before, abs=1e-5)
    active().keyframe_insert("location")
    with refused("is disabled"):
        ops.measure()


@pytest.mark.parametrize("dragged", [False, True])
def test_applying_the_parents_transform_leaves_the_plane_in_place(dragged):
    obj = attached_plane()
    made = active()
    made.location.z += 0.25 * dragged
    before = report(within="TRIANGLE")
    bpy.ops.object.transform_apply()
    pick(obj, [0, 3, 5])
    after = report(within="TRIANGLE")
    assert after["plane"]["normal"] == pytest.approx(before["plane"]["normal"], abs=1e-6)
    assert after["objects"][0]["volume_above"] == pytest.approx(before["objects"][0]["volume_above"], rel=1e-5)
    ops.measure()
    assert active() == made


@pytest.mark.parametrize("keep_transform", [False, True])
def test_a_plane_that_the_user_unparents_is_where_it_is_shown(keep_transform):
    obj = attached_plane()
    obj.scale = 1, 1, 1
    with bpy.context.temp_override(selected_editable_objects=[active()]):
        bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM" if keep_transform else "CLEAR")
    assert active().parent is None
    assert equation()[0] == pytest.approx(normal_of(active()), abs=1e-6)


def test_a_keyed_plane_that_loses_its_parent_is_refused():
    obj = attached_plane()
    active().keyframe_insert("location")
    bpy.data.objects.remove(obj)
    cube()
    with refused("lost its parent"):
        ops.measure()


def test_a_plain_empty_does_not_jump_either():
    parent, child = scenes.empty("Parent"), scenes.empty("Child")
    child.parent, parent.location.z, bpy.context.scene.planewright.plane = parent, 2, child
    cube()
    bpy.data.objects.remove(parent)
    assert equation()[1] == pytest.approx(-2)

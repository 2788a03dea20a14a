import bpy
import numpy as np
import pytest
import scenes
from mathutils import Vector
from scenes import PLACEMENTS, cube, ops, pick, place, plane, refused, report, set_mode, world_points


def rigid_move(before, after):
    """The linear part of the affine map between two sets of points, which must be a rotation."""
    linear = np.linalg.lstsq(before - before.mean(0), after - after.mean(0), rcond=None)[0]
    assert linear.T @ linear == pytest.approx(np.eye(3), abs=1e-5)
    assert np.linalg.det(linear) > 0
    return linear


@pytest.mark.parametrize("placement", PLACEMENTS)
@pytest.mark.parametrize("attach", [True, False])
@pytest.mark.parametrize("flip", [False, True])
def test_the_plane_becomes_the_floor(placement, attach, flip, mode):
    obj = place(scenes.primitive("ico_sphere"), placement)
    before, scale, picked = world_points(obj), obj.scale.copy(), [3, 17, 30]
    pick(obj, picked)
    ops.plane_add(attach=attach)
    set_mode(mode)
    ops.level(flip=flip)
    after = world_points(obj)
    rigid_move(before, after)
    a, b, c = after[picked]
    assert after[picked, 2] == pytest.approx(0, abs=2e-5)
    assert (np.cross(b - a, c - a)[2] < 0) == flip
    assert obj.scale == scale
    empty = bpy.context.scene.planewright.plane
    assert report(plane=empty.name)["plane"]["normal"] == pytest.approx([0, 0, 1], abs=1e-6)
    assert empty.matrix_world.translation.z == pytest.approx(0, abs=1e-4)


def test_parents_and_children_move_once():
    parent, child, bystander = cube(), cube(location=(3, 0, 0)), cube(location=(0, 9, 0))
    child.parent, child.rotation_mode, parent.delta_scale = parent, "QUATERNION", (1, -2, 1)
    bystander.select_set(False)
    plane((1, 1, 1), (1, 2, 3))
    before, unmoved = np.vstack([world_points(parent), world_points(child)]), world_points(bystander)
    ops.level()
    after = np.vstack([world_points(parent), world_points(child)])
    rigid_move(before, after)
    assert after[:, 2] == pytest.approx((before - 1) @ (1, 2, 3) / 14**0.5, abs=1e-5)
    assert np.array_equal(world_points(bystander), unmoved)
    assert child.location == Vector((3, 0, 0))


def test_a_constraint_that_holds_the_object_is_refused():
    cube().constraints.new("LIMIT_ROTATION").use_limit_x = True
    plane(normal=(0, 1, 1))
    with refused("constraint"):
        ops.level()


def test_align():
    cube()
    frame = np.array(plane((1, 2, 3), (1, 2, 2)).matrix_world)
    scene = bpy.context.scene
    with scenes.in_viewport() as view:
        for target in ("CURSOR", "VIEW", "ORIENTATION"):
            ops.align(target=target)
    assert np.array(scene.cursor.matrix) == pytest.approx(frame, abs=1e-6)
    assert np.array(view.view_rotation.to_matrix()) == pytest.approx(frame[:3, :3], abs=1e-6)
    orientation = scene.transform_orientation_slots[0].custom_orientation
    assert np.array(orientation.matrix) == pytest.approx(frame[:3, :3], abs=1e-6)


@pytest.mark.parametrize("flip", [False, True])
def test_three_selected_vertices_are_levelled_with_their_new_plane(flip):
    obj = place(cube(), "stretched")
    pick(obj, [1, 2, 4])
    ops.level(flip=flip)
    assert world_points(obj)[[1, 2, 4], 2] == pytest.approx(0, abs=1e-5)
    found = report()["plane"]
    assert [*found["normal"], found["constant"]] == pytest.approx([0, 0, 1, 0], abs=1e-5)


def test_a_mesh_that_hangs_on_the_plane():
    obj, empty = cube(), plane((0, 0, 0.5), (1, 2, 3))
    obj.parent = empty
    before = report()["objects"][0]["volume_above"]
    ops.level(flip=True)
    assert report()["plane"]["normal"] == pytest.approx([0, 0, 1], abs=1e-6)
    assert report()["objects"][0]["volume_below"] == pytest.approx(before, rel=1e-5)


def test_what_a_modifier_goes_by_moves_too():
    obj, mirror = cube(location=(3, 0, 0)), scenes.empty("Mirror Line")
    obj.modifiers.new("Mirror", "MIRROR").mirror_object = mirror
    plane(normal=(1, 2, 3))
    before = scenes.shown_points(obj)
    with refused("Mirror Line"):
        ops.level()
    obj.parent = mirror
    ops.level()
    rigid_move(before, scenes.shown_points(obj))


def test_a_keyed_object_is_named(said):
    cube().keyframe_insert("location")
    plane(normal=(1, 2, 3))
    ops.level()
    assert 'Insert keys for "Cube"' in said()
